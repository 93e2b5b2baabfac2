"""What the camera did not see is referred, and what it did see is still called."""

from dataclasses import replace

import pytest

from rules.values.calls import Kind
from rules.values.facts import Touch
from rules.values.pitch import End
from rules.values.position import Team
from tests.rules.moves import RECORDING, RIGHT_KEEPER, UNREFEREED, Move, table
from tests.rules.positions import away, ball, home

GOAL, NO_GOAL = "goal home kick_off away 7.1.1", "no_goal home goal_flick away 7.2.1"
NET = (611, 0, True)


def rolling(start, *places):
    move = Move(start, home(start - 30, 0), home(380, 60, 2), away(560, 200), away(300, -200, 12))
    return move.play(1).stop(1, start).roll(*places)


def inferred(move, figure=None, struck=False):
    return move._tell(Touch, figure=figure, struck=struck, position=move.position, seen=False)


def hidden(move):
    move.ball = ball(move.ball.outline.x, move.ball.outline.y, seen=False)
    return move


def parried(start):
    return rolling(start, 500, 575).strike(RIGHT_KEEPER).roll((582, 20), (588, 28))


WAYS_OUT = {
    "a pass, and a flick at it": (rolling(250, 320, 380).flick(2).roll(480, 570).cross(*NET), ["no_goal? shot"]),
    "a cut-back, and a flick at it": (rolling(340, 290, 240).flick(2).roll(400, 570).cross(*NET), ["goal? shot"]),
    "that flick stops with the ball hidden": (
        hidden(rolling(250, 320).flick(2)).stop(2, 350, 10).roll(570).cross(*NET),
        ["no_goal? shot"],
    ),
    "a touch by a team-mate, out of sight": (inferred(rolling(250, 320, 370), 2).cross(*NET), ["no_goal? shot"]),
    "a flicked team-mate that seems still": (
        rolling(250, 320).flick(2).wait(0.1).off(2).cross(*NET),
        ["no_goal? shot"],
    ),
    "or flicked only just before": (rolling(250, 320).flick(2).wait(0.03).off(2).cross(*NET), ["no_goal? shot"]),
    "in off a team-mate that stood still": (rolling(250, 320).off(2).cross(*NET), [NO_GOAL]),
    "in off a goalkeeper, out of sight": (inferred(rolling(400, 570), RIGHT_KEEPER).cross(*NET), [GOAL]),
    "a block-flick is no shot": (rolling(400, 450).flick(12).roll(570).cross(*NET), [GOAL]),
    "out off the attacker either way": (
        rolling(250, 320).flick(2).cross(400, 411),
        ["out away flick_in away 13.1.1"],
    ),
    "unwatched on the way": (rolling(250, 320).wait(1).roll(570).cross(*NET), ["no_goal? shot"]),
    "unwatched up to the line": (rolling(250, 320).wait(1).cross(400, 411), ["out? last_touch"]),
    "unwatched before the shot": (rolling(250, 320).wait(1).roll(400).play(2).cross(*NET), [GOAL]),
    "turned in": (inferred(rolling(400, 570)).cross(*NET), [GOAL]),
    "turned wide": (inferred(rolling(400, 570)).cross(611, 150), ["out? last_touch"]),
    "turned over the touchline": (inferred(rolling(400, 570)).cross(500, 411), ["out? last_touch"]),
    "a long shot turned in": (inferred(rolling(200, 570)).cross(*NET), ["no_goal? last_touch"]),
    "turned into the other goal": (inferred(rolling(400, 570)).cross(-611, 0, True), ["goal? last_touch"]),
    "turned in from outside the area": (inferred(rolling(340, 250)).cross(*NET), ["goal? shot"]),
    "a long shot fumbled": (parried(200).wait(0.3).strike(RIGHT_KEEPER).cross(*NET), ["goal? keeper"]),
    "a regular shot fumbled": (
        parried(400).wait(0.3).strike(RIGHT_KEEPER).cross(*NET),
        ["goal home kick_off away 7.3.1"],
    ),
    "a long shot stopped, then played in": (
        parried(200).rest(588, 30).strike(RIGHT_KEEPER).cross(*NET),
        ["goal home kick_off away 7.3.1"],
    ),
}


@pytest.mark.parametrize(**table(WAYS_OUT))
def test_a_way_out_is_sure_only_if_nothing_unseen_could_change_it(move, told):
    assert move.told(Kind.GOAL, Kind.NO_GOAL, Kind.OUT) == told


def attack():
    return Move(0, home(-100, 0), home(100, 420, 2), away(60, 100)).play(1).stop(1, 0).rest(100)


def thrice():
    return Move(0, home(-30, 0), away(560, 200)).pass_(1, 40).pass_(1, 80).play(1).stop(1, 80).roll(100)


def fouling():
    return Move(0, home(-60, 0), away(-30, 18)).flick(1).knock(1, 11)


def flicked_in(y):
    move = Move((200, 300), away(200, 270), away(450, -200, 12), home(250, 430), home(540, -50, 2))
    move.play(11).stop(11, 200, 300).cross(300, 412).lift().wait(3).put(250, y)
    return move.play(1).roll((350, 300), (420, 230), (500, 150)).rest(520, 130)


def past_the_ball():
    return Move(0, home(-60, 40), away(60, 40), away(300, 200, 12))


MARKED = ["the attacker is in doubt"]
MISSES = {
    "clear of the ball": (attack().slide(1, 150, 60), ["possession away 5.1.2"]),
    "it stops against the ball": (attack().slide(1, 79, 0), MARKED),
    "it shaves the ball": (attack().slide(1, 200, 44), MARKED),
    "the ball is hidden": (hidden(attack()).slide(1, 150, 60), []),
    "the flick is not seen": (attack().flick(1, seen=False).stop(1, 150, 60), MARKED),
    "a figure is slid back onto the line": (attack().flick(2, seen=False).stop(2, 100, 399), []),
    "a deflection that is inferred": (inferred(rolling(100, 150), 12).rest(150, 60), MARKED),
    "a turn gives nobody the ball": (inferred(rolling(100, 150)).rest(150, 60), []),
}


@pytest.mark.parametrize(**table(MISSES))
def test_the_ball_surely_changes_hands_only_at_a_plain_miss(move, told):
    assert move.told(Kind.POSSESSION) == ([] if told is MARKED else told)
    if told:
        assert move.in_play().sure == (told is not MARKED)


def test_a_figure_that_is_put_back_leaves_the_attacker_the_ball():
    assert attack().flick(2, seen=False).stop(2, 100, 399).in_play().attacker is Team.HOME


OFFENCES = {
    "a hit after a miss": (past_the_ball().flick(1).knock(1, 11).stop(1, 40), ["back home back_and_change 5.3.3"]),
    "with the ball hidden": (hidden(past_the_ball().flick(1)).knock(1, 11).stop(1, 40), ["back? possession 5.3.3"]),
    "by an unseen flick": (
        past_the_ball().flick(1, seen=False).knock(1, 11).stop(1, 40),
        ["back? possession 5.3.3"],
    ),
    "after a graze": (
        Move(0, home(-60, 21.5), away(60, 21.5)).flick(1).knock(1, 11).stop(1, 40),
        ["back? possession 5.3.3"],
    ),
    "a foul": (fouling().strike(1), ["foul home free_flick away 5.3.1"]),
    "with the touch inferred": (inferred(fouling(), 1, struck=True), ["foul? contact 5.3.1"]),
    "with no touch told": (fouling().wait(0.1).roll(120), ["foul? contact 5.3.1"]),
    "a fourth flick after a turn": (inferred(thrice()).rest(120, 30).play(1), []),
    "a kick-off that turns": (inferred(Move(0).line_up().play(10).roll(8)).rest(9), ["offence? pass 4.2.5"]),
    "a flick-in is exempt from offside": (flicked_in(399), []),
    "so one that was not recognised may be": (flicked_in(380), ["offside? restart"]),
}


@pytest.mark.parametrize(**table(OFFENCES))
def test_an_offence_is_sure_only_if_it_was_seen(move, told):
    assert move.told(Kind.BACK, Kind.FOUL, Kind.FLICK_LIMIT, Kind.OFFSIDE, Kind.OFFENCE) == told


@pytest.mark.parametrize(("known", "told"), [(True, "shootable home 7.1.2"), (False, "shootable? ends")])
def test_shootable_rests_on_the_ends(known, told):
    move = Move(250, home(220, 0), away(300, 200)).under(replace(RECORDING, colours_known=known))
    assert move.pass_(1, 400).told(shootable=True) == [told]


def under_way():
    return Move(0).under(UNREFEREED).kick_off()


def score(move):
    standing = move.match().standing()
    return standing.score[Team.HOME], standing.score[Team.AWAY]


@pytest.mark.parametrize(("off_mm", "end"), [(14, End.RIGHT), (29, End.RIGHT), (40, End.LEFT)])
def test_a_kick_off_a_little_off_the_spot_changes_ends(off_mm, end):
    move = under_way().wait(600).line_up(End.RIGHT)
    del move.facts[-1]
    assert move.put(-off_mm).pass_(10, -90).match().ends.home is end


@pytest.mark.parametrize(("y", "goal", "goals"), [(110, False, 0), (62, None, 1)])
def test_a_kick_off_settles_only_a_doubt_that_could_be_a_goal(y, goal, goals):
    move = under_way().set_up_a_shot().play(9).cross(611, y, goal, across=False).wait(20).line_up()
    assert score(move) == (goals, 0)


def test_a_kick_off_after_a_ball_that_went_wide_proposes_a_goal():
    move = under_way().set_up_a_shot().play(9).cross(611, 110, across=False).wait(20).kick_off(20)
    assert (move.told(Kind.GOAL), score(move)) == (["goal? no_goal_seen"], (0, 0))


def test_a_goal_that_only_a_change_of_ends_follows_is_one_to_review():
    move = under_way().score().kick_off(20).score().wait(60)
    assert score(move) == (2, 0)
    move.kick_off(20, End.RIGHT)
    waiting = [each.call for each in move.match().standing().calls if each.waiting]
    assert (score(move), waiting) == ((1, 0), move.calls(Kind.GOAL)[1:])
    assert score(move.accept(Kind.GOAL)) == (2, 0)


def test_a_line_up_at_the_same_ends_is_enough_to_keep_it():
    assert score(under_way().score().line_up().wait(60).kick_off(20, End.RIGHT)) == (1, 0)
