"""What seems to be a flick may be a knock by a hidden figure, and what seems to be a stroke may be a hand."""

from dataclasses import replace

import pytest

from rules.values.facts import Flick
from tests.rules.moves import Move, table
from tests.rules.positions import away, home
from tests.rules.test_hidden_play import lose_ball, out_of_midfield, scores, touched_unseen, unaccounted
from tests.rules.test_obscured import LAST_DEFENDER, OUT, grazed, occluded
from tests.rules.test_overlapping_doubts import GOAL, midfield, passed


def blocks_into_a_figure(attacker_at, seen):
    """Figure 12 goes from (100, 90) to figure 2."""
    move = passed(midfield()).shift(3, *attacker_at, seen=seen)
    return move.flick(12).knock(12, 2)


def out_over_its_own_line(opponent_at, seen):
    move = Move((-300, 100), home(-150, 100), replace(away(*opponent_at), seen=seen), LAST_DEFENDER)
    return move.play(1).roll((-400, 130), (-500, 160))


def with_one_first_seen_sliding(move, number):
    return move._tell(Flick, move.figures[number].outline, figure=number, before=move.position, seen=False)


def after_an_offence():
    move = Move(400, home(200, 0), home(370, 0, 2), away(250, 15), LAST_DEFENDER).flick(1).knock(1, 11)
    return move.stop(1, 235).wait(3)


def played_beside_a_defender():
    return Move((460, 350), home(440, 290), away(485, 340), LAST_DEFENDER).flick(1)


def lifted_and_found_out(flicks):
    move = midfield().play(1).roll(20).rest(30).lift().wait(0.5)
    return (move.flick(12) if flicks else move).wait(0.5).put(200, 450)


CORNER = "out away corner_flick away 15.1.2"
CASES = {
    "a block-flick hits a figure": (blocks_into_a_figure((150, 90), seen=True), ["back away 6.2.7"]),
    "with a hidden attacker beside it": (blocks_into_a_figure((100, 160), seen=False), ["back away 6.2.7"]),
    "or behind it": (blocks_into_a_figure((150, 90), seen=False), ["back? hidden 6.2.7"]),
    "or just after an attacker was lifted": (
        passed(midfield()).take_off(3).wait(1).flick(12).knock(12, 2),
        ["back? hidden 6.2.7"],
    ),
    "a figure plays the ball over its own line": (out_over_its_own_line((-120, 100), True).cross(-611, 190), [CORNER]),
    "with a hidden opponent behind it": (out_over_its_own_line((-120, 100), False).cross(-611, 190), ["out? hidden"]),
    "a ball on the line is lost after an offence, and found just out": (
        lose_ball(Move((400, 399), home(200, 0), away(250, 15)).flick(1).knock(1, 11).stop(1, 235)).put(410, 424),
        ["back home back_and_change 5.3.4", "out? unseen"],
    ),
    "a ball is lost as a figure beside it is flicked, after an offence": (
        lose_ball(after_an_offence().flick(2)).wait(1).put(660, 200),
        ["back home back_and_change 5.3.4", "out? unseen"],
    ),
    "a defender may have grazed the ball just as it was struck": (
        grazed(played_beside_a_defender(), 11, None, 0.4).strike(1).roll((470, 380)).cross(480, 411),
        ["out? last_touch"],
    ),
    "or well before": (
        grazed(played_beside_a_defender(), 11, None, 0.4).wait(0.2).strike(1).roll((470, 380)).cross(480, 411),
        [OUT],
    ),
    "a ball is put aside": (lifted_and_found_out(flicks=False), []),
    "or play goes on until it is out": (lifted_and_found_out(flicks=True), ["out? unseen"]),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_calls(move, told):
    assert move.told() == told


@pytest.mark.parametrize("seen", [True, False])
def test_a_miss_is_sure_only_if_no_hidden_opponent_stood_behind_the_figure(seen):
    move = passed(midfield()).shift(12, -250, -200, seen=seen).slide(3, -50, -200)
    assert move.match().state.play.possession.sure is seen


@pytest.mark.parametrize(("x", "sure"), [(-120, False), (150, True)], ids=["just behind", "elsewhere"])
def test_a_figure_that_is_first_seen_sliding_may_have_knocked_one_that_has_just_set_off(x, sure):
    move = Move((-300, 100), home(-150, 100), away(x, 100), LAST_DEFENDER).flick(1)
    move = with_one_first_seen_sliding(move, 11).strike(1).roll((-400, 130), (-500, 160))
    assert move.cross(-611, 190).told() == [CORNER if sure else "out? hidden"]


@pytest.mark.parametrize("lifted", [False, True])
def test_a_ball_that_is_lifted_after_an_offence_may_be_a_free_flick_whose_taker_is_locked(lifted):
    move = after_an_offence().wait(3)
    move = (move.lift().wait(1).put(400) if lifted else move).pass_(2, 430).wait(1)
    assert scores(move.play(2)).told()[-1] == ("goal? set_piece" if lifted else GOAL)


@pytest.mark.parametrize("seen", [True, False])
def test_a_ball_that_moves_unseen_after_an_offence_may_be_in_a_hand(seen):
    move = after_an_offence().flick(2)
    move = (move.strike(2) if seen else touched_unseen(move, 2, chance=0.999)).roll(410, 420)
    assert move.match().state.play.possession.sure is seen


@pytest.mark.parametrize("stop_y", [None, 150], ids=["slides", "has stopped"])
def test_a_figure_that_set_off_unseen_beside_the_ball_may_have_been_hit_by_it(stop_y):
    move = Move((400, 100), home(370, 100), away(500, 300), LAST_DEFENDER).play(1).roll((420, 110), (440, 120))
    move = with_one_first_seen_sliding(move.shift(11, 450, 140), 11)
    move = move if stop_y is None else move.stop(11, 470, stop_y)
    assert move.roll((500, 150), (560, 180)).cross(611, 205).told() == ["out? last_touch"]


@pytest.mark.parametrize(("lost", "said"), [(False, 1), (True, 0)], ids=["in view", "lost beside a hidden defender"])
def test_shootable_waits_while_the_rolling_ball_may_have_met_a_hidden_figure(lost, said):
    move = Move(280, home(250, 0), replace(away(330, 60), seen=not lost), LAST_DEFENDER).play(1).roll(290)
    move = (occluded(move) if lost else move).roll(*range(318, 334, 4))
    assert len(move.told(shootable=True)) == said


@pytest.mark.parametrize(
    ("flicked", "told"), [(True, "flick_limit home free_flick away 5.2.1"), (False, "flick_limit? count 5.2.1")]
)
def test_a_fourth_touch_with_no_flick_may_be_a_hidden_team_mate(flicked, told):
    move = Move(0, home(-30, 0), LAST_DEFENDER).pass_(1, 30).pass_(1, 60).play(1).rest(90)
    move = move.stop(1, 60).flick(1) if flicked else move
    assert move.strike(1).told() == [told]


@pytest.mark.parametrize(("blocking", "told"), [(False, OUT), (True, "out? hidden")])
def test_a_team_mate_that_moves_unseen_may_run_into_a_block_flick(blocking, told):
    move = out_of_midfield()
    assert unaccounted((move.flick(13) if blocking else move).cross(50, 411), 3).told() == [told]


@pytest.mark.parametrize("doubted", [False, True])
def test_shootable_is_not_said_at_a_shot_that_alone_shows_whose_ball_it_was(doubted):
    move = Move(280, home(250, 0), home(360, 0, 2), LAST_DEFENDER).play(1).roll(290)
    move = (grazed(move, 12, None, 0.3) if doubted else move).roll(350, 380).stop(1, 280).rest(400)
    assert len(move.wait(1).play(2).roll(420, 440, 460).told(shootable=True)) == (not doubted)
