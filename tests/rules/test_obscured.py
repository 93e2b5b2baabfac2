"""A piece that moves out of sight, or several signs of hidden play together, keep a call from being sure."""

from dataclasses import replace

import pytest

from rules.values.events import SetPossession
from rules.values.facts import NearMiss, Occluded, PickedUp
from rules.values.position import Team
from tests.rules.moves import RIGHT_KEEPER, Move, table
from tests.rules.positions import away, away_upfield, home
from tests.rules.test_hidden_play import (
    hit_unseen,
    out_of_midfield,
    scores,
    shot_with,
    touched_unseen,
    unaccounted,
)
from tests.rules.test_overlapping_doubts import GOAL, midfield

OUT = "out away flick_in away 13.1.1"
LAST_DEFENDER = away(560, -200, 12)


def occluded(move, figure=None):
    place = move.figures[figure].outline if figure else None
    return move._tell(Occluded, place, figure=figure, position=move.position, seen=False)


def grazed(move, figure, other, chance):
    return move._tell(NearMiss, figure=figure, other=other, seen=False, probability=chance)


def with_a_hand_on(number, x, y):
    return midfield().shift(number, x, y, seen=False).play(1).roll((20, 100), (30, 200))


def long_shot():
    return Move(250, home(220, 0), away(100, 200), LAST_DEFENDER)


def volleyed_beside_a_defender(gap_mm):
    return (
        shot_with(home(400, 60, 2), away(450, -21 - gap_mm), LAST_DEFENDER)
        .play(1)
        .roll(420)
        .flick(2)
        .roll(450)
        .strike(2)
    )


def intercepted_and_flicked(after_s):
    move = midfield().play(1).roll(20).off(11).rest(35).wait(after_s)
    return move.flick(3).knock(3, 2)


def intercepted_with_a_figure(gone):
    """Away wins the ball, and one of its figures may then be flicked unseen."""
    move = midfield().shift(12, -300, 200).play(1).roll(20).off(11).roll(40, 60)
    if gone == "lifted":
        move._tell(PickedUp, move.figures[12].outline, figure=12, seen=True)
    return move.shift(12, -300, seen=gone != "hidden").shift(3, 50, -30).play(3)


def from_the_touchline(taker_y):
    move = Move((400, 300), home(370, 270, 3), home(405, taker_y), away(470, 300), *away_upfield(9))
    move = move.pass_(3, 450, 399).carry(1, 405, taker_y).bring(home(530, 250, 2)).wait(1)
    return move.play(1).roll((500, 380), (540, 360)).rest(550, 355)


def played_beside_a_defender():
    return Move((460, 350), home(440, 290), away(485, 340), LAST_DEFENDER).flick(1)


CASES = {
    "a defender may have grazed the ball just as it was struck": (
        grazed(played_beside_a_defender(), 11, None, 0.4).strike(1).roll((470, 380)).cross(480, 411),
        ["out? last_touch"],
    ),
    "or may have grazed it well before": (
        grazed(played_beside_a_defender(), 11, None, 0.4).wait(0.2).strike(1).roll((470, 380)).cross(480, 411),
        [OUT],
    ),
    "the ball is lost from sight with nobody near": (occluded(out_of_midfield()).cross(50, 411), [OUT]),
    "with a defender under a hand nearby": (occluded(with_a_hand_on(12, 150, 300)).cross(50, 411), ["out? hidden"]),
    "with a block-flick on its way": (occluded(out_of_midfield().flick(12)).cross(50, 411), ["out? hidden"]),
    "a shooter is lost from sight after its shot": (scores(occluded(shot_with(LAST_DEFENDER).play(1), 1)), [GOAL]),
    "or on its way to the ball": (scores(occluded(shot_with(LAST_DEFENDER).flick(1), 1).strike(1)), ["goal? hidden"]),
    "a shooter may have grazed a figure first": (
        scores(grazed(shot_with(away(385, 22), LAST_DEFENDER).flick(1), 1, 11, 0.01).strike(1)),
        ["goal? hidden"],
    ),
    "a long shot goes in": (scores(long_shot().play(1)), ["no_goal home goal_flick away 7.2.1"]),
    "and a block-flick may have touched it": (scores(occluded(long_shot().play(1).flick(11), 11)), ["no_goal? hidden"]),
    "and it may have been played again under a hand": (
        scores(touched_unseen(long_shot().flick(1), 1, chance=1.0)),
        ["no_goal? hidden"],
    ),
    "one sign: a team-mate is hidden behind the ball": (with_a_hand_on(2, -70, -30).cross(50, 411), [OUT]),
    "one sign: a team-mate moves unseen": (unaccounted(out_of_midfield().cross(50, 411), 3), [OUT]),
    "both signs": (unaccounted(with_a_hand_on(2, -70, -30).cross(50, 411), 3), ["out? hidden"]),
    "both, a move apart": (
        unaccounted(
            midfield()
            .shift(2, -70, -30, seen=False)
            .rest(0)
            .shift(2, -70, -30, seen=True)
            .wait(2)
            .play(1)
            .roll((20, 100))
            .cross(50, 411),
            3,
        ),
        [OUT],
    ),
    "a hidden defender stands ahead of the ball": (with_a_hand_on(12, 30, 45).cross(50, 411), ["out? last_touch"]),
    "a volley with a defender beside the ball": (scores(volleyed_beside_a_defender(8)), [GOAL]),
    "or against it": (scores(volleyed_beside_a_defender(1)), ["goal? possession"]),
    "the team that lost the ball flicks at once": (intercepted_and_flicked(0.1), ["back home 5.1.3"]),
    "or after a pause": (intercepted_and_flicked(1), ["back? possession 5.1.3"]),
    "it plays the rolling ball": (intercepted_with_a_figure(None), ["back home 5.1.3"]),
    "while a hand hides an opponent far off": (intercepted_with_a_figure("hidden"), ["back? contact 5.1.3"]),
    "or has just lifted one": (intercepted_with_a_figure("lifted"), ["back? possession 5.1.3"]),
    "a pass from the touchline": (from_the_touchline(395), ["offside home free_flick away 12.2.1"]),
    "by a figure from outside, as for a flick-in": (from_the_touchline(414), []),
    "a ball leaves at a shallow angle": (
        Move((100, 350), home(70, 345), LAST_DEFENDER).play(1).roll((300, 380)).cross(480, 411),
        [OUT],
    ),
    "and so near the corner that it may be in the air": (
        Move((100, 350), home(70, 345), LAST_DEFENDER).play(1).roll((400, 385)).cross(590, 411),
        ["out? line"],
    ),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_calls(move, told):
    assert move.told() == told


@pytest.mark.parametrize(("hidden", "referrals"), [(lambda move: move, 1), (occluded, 0)], ids=["in view", "lost"])
def test_a_doubtful_offence_is_presumed_lawful_if_the_ball_was_lost_from_sight(hidden, referrals):
    move = hidden(grazed(midfield().play(1).roll(10), 2, None, 0.3)).flick(12).knock(12, 2)
    assert len([call for call in move.calls() if call.query]) == referrals


@pytest.mark.parametrize(("chance", "sure"), [(0.02, True), (0.3, False)])
def test_a_faint_graze_leaves_possession_sure(chance, sure):
    move = grazed(midfield().play(1).roll(20), 12, None, chance)
    assert move.match().state.play.possession.sure is sure


@pytest.mark.parametrize(("lost", "said"), [(False, 1), (True, 0)], ids=["in view", "lost beside a hidden defender"])
def test_shootable_waits_while_the_rolling_ball_may_have_met_a_hidden_figure(lost, said):
    move = Move(280, home(250, 0), replace(away(330, 60), seen=not lost), LAST_DEFENDER).play(1).roll(290)
    move = (occluded(move) if lost else move).roll(*range(318, 334, 4))
    assert len(move.told(shootable=True)) == said


@pytest.mark.parametrize("doubted", [False, True])
def test_shootable_is_not_said_at_a_shot_that_alone_shows_whose_ball_it_was(doubted):
    move = Move(280, home(250, 0), home(360, 0, 2), LAST_DEFENDER).play(1).roll(290)
    move = (grazed(move, 12, None, 0.3) if doubted else move).roll(350, 380).stop(1, 280).rest(400)
    assert len(move.wait(1).play(2).roll(420, 440, 460).told(shootable=True)) == (not doubted)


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


def test_a_block_flick_that_is_owed_may_not_score_while_possession_is_in_doubt():
    move = Move(-300, home(-330, 0), home(-560, 200, 2), away(-350, 60), away(-200, 90, 12)).play(1).roll(-310)
    move = grazed(move, 12, None, 0.3).stop(1, -300).rest(-400).wait(1.5)
    assert move.play(11).roll(-450, -500, -560).cross(-611, 0, goal=True).told() == ["goal? hidden"]


@pytest.mark.parametrize(("chance", "told"), [(0.99, GOAL), (0.7, "goal? count")], ids=["carried", "perhaps flicked"])
def test_a_figure_that_moved_under_a_hand_beside_the_ball_may_have_used_a_flick(chance, told):
    move = Move(350, home(300, 0), LAST_DEFENDER)
    move._tell(PickedUp, move.figures[1].outline, figure=1, seen=False, probability=chance).bring(home(320, 0))
    assert scores(move.wait(2).pass_(1, 380).pass_(1, 410).play(1)).told() == [told]


@pytest.mark.parametrize(
    ("off_y", "told"), [(330, "out home flick_in home 13.1.2"), (405, "out? forcing")], ids=["steep", "shallow"]
)
def test_where_a_ball_left_is_less_sure_the_shallower_it_went(off_y, told):
    move = Move((450, 360), home(480, 360), away(400, off_y - 21), LAST_DEFENDER).play(1).off(11, 400, off_y)
    assert move.roll((365, (off_y + 411) / 2)).cross(326, 411).told() == [told]


@pytest.mark.parametrize(("after_s", "query"), [(0, None), (0.03, "contact")])
def test_a_figure_that_is_not_measured_after_its_hit_may_have_stopped_before_the_ball_was_met(after_s, query):
    move = Move(0, home(-120, 0), away(-40, 0), LAST_DEFENDER).flick(1).knock(1, 11).wait(after_s).strike(11)
    assert [(call.kind, call.query) for call in move.calls()] == [("foul", query)]


@pytest.mark.parametrize(("ball_seen", "referrals"), [(True, 1), (False, 0)])
def test_a_doubtful_offence_is_presumed_lawful_if_a_hand_hid_both_the_flick_and_the_ball(ball_seen, referrals):
    move = midfield().play(1).roll(20).off(11).rest(35)
    move.ball = replace(move.ball, seen=ball_seen)
    assert len(move.flick(2, seen=False, probability=0.95).strike(2).calls()) == referrals


@pytest.mark.parametrize(("after_s", "sure"), [(0.25, False), (0.6, True)])
def test_a_block_flick_that_seems_to_stand_soon_after_its_flick_may_still_be_sliding(after_s, sure):
    move = midfield().play(1).roll(10).flick(12).shift(12, 60, 45).wait(after_s).roll((30, 35)).off(12)
    assert move.match().state.play.possession.sure is sure


@pytest.mark.parametrize("lost", [False, True])
def test_a_striker_that_went_out_of_sight_may_have_been_flicked_twice_and_leaves_the_count_unsure(lost):
    move = Move(0, home(-30, 0), LAST_DEFENDER)
    for n in range(4):
        move = move.flick(1)
        move = (occluded(move, 1) if lost and n == 0 else move).strike(1).stop(1, 40 * n).rest(40 * n + 40).wait(2)
    assert move.told() == ["flick_limit? count 5.2.1" if lost else "flick_limit home free_flick away 5.2.1"]


@pytest.mark.parametrize(("flicked", "striker"), [(2, 2), (11, None)], ids=["an attacker's", "a block-flick"])
def test_a_flick_that_is_seen_just_after_a_hidden_stroke_has_made_it_only_if_it_is_the_attackers(flicked, striker):
    move = Move(280, home(250, 0), home(340, 60, 2), away(340, -60), LAST_DEFENDER).pass_(1, 300).wait(2)
    play = touched_unseen(move, None).wait(0.03).flick(flicked).match().state.play
    assert (play.stroke.figure, play.attacker) == (striker, "home")


def played_twice():
    return Move(300, home(270, 0), LAST_DEFENDER).pass_(1, 340).wait(1).pass_(1, 380).wait(1)


def test_a_flick_that_seemed_to_miss_may_count_towards_a_fourth():
    move = played_twice().flick(1).stop(1, 372, 40).rest(380).wait(1).shift(1, 350, 0).play(1)
    assert move.match().state.play.stroke.maybe_fourth


def test_a_count_outlasts_a_referral_whose_back_the_camera_did_not_see():
    move = played_twice().pass_(1, 400).wait(1)
    move = hit_unseen(move.flick(12), 12, RIGHT_KEEPER, 0.95).stop(12, 570, -30).wait(1)
    play = touched_unseen(move, None).rest(420).match().state.play
    assert play.highest_counts[1] == 4  # the hidden stroke may be its own


def test_a_hidden_flick_may_count_towards_a_fourth_after_another_figure_has_missed():
    move = Move(300, home(270, 0), away(300, -200), LAST_DEFENDER).tap(SetPossession, Team.AWAY)
    move = move.slide(11, 380, -80).wait(1)
    move._tell(PickedUp, move.figures[1].outline, figure=1, seen=False, probability=0.5).bring(home(272, 0))
    assert scores(move.pass_(1, 340).wait(1).pass_(1, 400).wait(1).play(1)).told() == ["goal? count"]


def test_an_onside_figure_that_is_nudged_back_may_still_shoot():
    move = Move(400, home(370, 0), home(380, 150, 2), away(570, 200), LAST_DEFENDER).pass_(1, 420).wait(2)
    move = move.flick(2, seen=False).stop(2, 360, 170).wait(4)
    assert scores(move.play(2)).told() == [GOAL]


@pytest.mark.parametrize(("turn", "told"), [(0, "out away goal_flick away 14.1.1"), (0.18, "out? last_touch")])
def test_a_ball_that_turns_slightly_within_the_goalkeepers_reach_may_have_touched_it(turn, told):
    before = [(578 - 12 * n, 18 - 12 * n) for n in range(6, -1, -1)]
    after = [(578 + 12 * n * (1 - turn), 18 + 12 * n * (1 + turn)) for n in range(1, 4)]
    move = Move((480, -80), home(460, -100), LAST_DEFENDER).play(1).roll(*before, *after)
    assert move.cross(611, 80).told() == [told]


@pytest.mark.parametrize(("after_s", "told"), [(0, []), (0.3, ["back away 6.2.7"])])
def test_a_defender_that_sets_off_as_the_ball_is_struck_at_it_was_knocked(after_s, told):
    move = Move(0, home(-30, 0), away(50, -4), away(64, -20, 13), LAST_DEFENDER).pass_(1, 0).wait(2).play(1)
    assert move.wait(after_s).flick(11).knock(11, 13).told() == told


@pytest.mark.parametrize(("y", "told"), [(28, "foul? contact 5.3.1"), (45, "foul home free_flick away 5.3.1")])
def test_a_figure_that_passes_close_to_the_ball_on_its_way_to_a_foul_may_have_grazed_it_first(y, told):
    move = Move(0, home(-30, y), away(40, y), LAST_DEFENDER).tap(SetPossession, Team.HOME).wait(2)
    assert move.flick(1).knock(1, 11).wait(0.1).strike(1).told() == [told]


@pytest.mark.parametrize("seen", [True, False])
def test_a_ball_that_rested_on_the_line_and_leaves_unseen_may_have_been_played_again(seen):
    move = midfield().play(1).roll((20, 100), (30, 200), (40, 400)).stop(1, 0).rest(40, 408).wait(0.5).cross(40, 411)
    move.facts[-1] = replace(move.facts[-1], seen=seen)
    assert move.told() == [OUT if seen else "out? last_touch"]


@pytest.mark.parametrize(("seen", "told"), [(True, GOAL), (False, "goal? count")])
def test_a_first_flick_that_was_hidden_may_have_been_two(seen, told):
    move = Move(300, home(270, 0), LAST_DEFENDER).flick(1, seen=seen).strike(1).stop(1, 300).rest(340).wait(1)
    assert scores(move.pass_(1, 400).wait(1).play(1)).told() == [told]


def test_a_block_flick_whose_team_wins_the_ball_on_its_way_may_count_towards_a_fourth():
    move = Move(0, home(-30, 0), away(60, 0), away(100, 150, 13), LAST_DEFENDER).play(1).roll(20).flick(13).off(11)
    play = move.rest(35).stop(13, 40, 30).match().state.play
    assert play.highest_counts[13] == 1
