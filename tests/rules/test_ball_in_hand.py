"""A ball that seems to be in a hand may be in play, and one that seems to be played may be in a hand."""

import pytest

from rules.values.calls import Restart
from rules.values.events import AwardRestart
from rules.values.position import Team
from tests.rules.moves import Move, table
from tests.rules.positions import away, home
from tests.rules.test_hidden_play import flick_in_set, lose_ball, scores, shot_with, touched_unseen
from tests.rules.test_obscured import LAST_DEFENDER
from tests.rules.test_overlapping_doubts import GOAL, midfield


def after_an_offence():
    move = Move(400, home(200, 0), home(370, 0, 2), away(250, 15), LAST_DEFENDER).flick(1).knock(1, 11)
    return move.stop(1, 235).wait(3)


def lifted_and_found_out(flicks):
    move = midfield().play(1).roll(20).rest(30).lift().wait(0.5)
    return (move.flick(12) if flicks else move).wait(0.5).put(200, 450)


def set_by_hand():
    """The ball is put in a new place, where it may be a free-flick."""
    return Move(100, home(220, 0), home(400, 0, 2), LAST_DEFENDER).lift().wait(2).put(250)


def free_flick_by_the_line():
    move = Move((400, 390), home(370, 390), LAST_DEFENDER)
    return move.tap(AwardRestart, Restart.FREE_FLICK, Team.HOME, (400, 390)).wait(2)


CASES = {
    "a ball on the line is lost after an offence, and found just out": (
        lose_ball(Move((400, 399), home(200, 0), away(250, 15)).flick(1).knock(1, 11).stop(1, 235)).put(410, 424),
        ["back home back_and_change 5.3.4", "out? unseen"],
    ),
    "a ball is lost as a figure beside it is flicked, after an offence": (
        lose_ball(after_an_offence().flick(2)).wait(1).put(660, 200),
        ["back home back_and_change 5.3.4", "out? unseen"],
    ),
    "a ball is lost after an offence, and found far off and out": (
        lose_ball(after_an_offence().wait(1)).wait(1).put(655, 290),
        ["back home back_and_change 5.3.4", "out? unseen"],
    ),
    "a ball that seemed to be picked up rolls into the goal": (
        lose_ball(shot_with(LAST_DEFENDER)).wait(1).roll(500, 540, 580).cross(611, 0, goal=True),
        ["goal? shot"],
    ),
    "or is already out when it is seen to roll": (
        lose_ball(midfield()).wait(1).roll((660, 200), (655, 205)).rest(652, 207),
        ["out? unseen"],
    ),
    "or is rolled back out of the net": (
        lose_ball(shot_with(LAST_DEFENDER)).wait(3).roll(625, 612, 590, 500).rest(480),
        ["goal? unseen"],
    ),
    "or is seen on its way back, and then set for a goal-flick": (
        lose_ball(shot_with(LAST_DEFENDER)).wait(3).roll((500, 100), (480, 100)).lift().wait(2).put(560, 20),
        ["out? unseen"],
    ),
    "or is first seen wide of the goal, and rests in it": (
        lose_ball(shot_with(LAST_DEFENDER)).wait(1).roll((615, 90), (622, 50)).rest(630, 20),
        ["goal? unseen"],
    ),
    "or is only lost for a moment, and rolls into the goal area": (
        lose_ball(shot_with(LAST_DEFENDER)).wait(0.3).roll(420, 480, 540).rest(560),
        [],
    ),
    "or rolls over a line after an offence, and is set there at once": (
        lose_ball(after_an_offence()).wait(1).roll((400, 350), (400, 390)).cross(400, 411).put(400, 400),
        ["back home back_and_change 5.3.4", "out? unseen"],
    ),
    "one that a hand was seen to take is only being returned": (
        shot_with(LAST_DEFENDER).lift().wait(1).roll(500, 540, 580).cross(611, 0, goal=True),
        [],
    ),
    "a ball is put aside": (lifted_and_found_out(flicks=False), []),
    "or play goes on until it is out": (lifted_and_found_out(flicks=True), ["out? unseen"]),
    "a ball that is set for a flick-in is nudged over the line": (lose_ball(flick_in_set()).put(102, 415), []),
    "one that awaits a free-flick is put aside": (lose_ball(free_flick_by_the_line()).wait(1).put(410, 460), []),
    "or is found only just out": (lose_ball(free_flick_by_the_line()).wait(1).put(410, 418), ["out? unseen"]),
    "or is lost as its taker is flicked": (
        lose_ball(free_flick_by_the_line().flick(1)).wait(1).put(410, 460),
        ["out? unseen"],
    ),
    "a possible taker plays twice": (scores(set_by_hand().pass_(1, 400, 60).play(1)), ["goal? set_piece"]),
    "though the ball settled first": (scores(set_by_hand().rest(256).pass_(1, 400, 60).play(1)), ["goal? set_piece"]),
    "a team-mate's touch releases it": (scores(set_by_hand().play(1).off(2).stop(1, 350).rest(378).play(1)), [GOAL]),
    "and so does a hand that sets the ball again": (
        scores(set_by_hand().pass_(1, 290, 60).lift().wait(2).put(420, -100).play(1)),
        [GOAL],
    ),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_calls(move, told):
    assert move.told() == told


def test_a_ball_that_is_rolled_back_after_an_offence_leaves_the_back_standing():
    play = lose_ball(after_an_offence()).accept().wait(2).roll(350, 380, 395).rest(400).match().state.play
    assert play.offence is not None
    assert (play.possession.team, play.possession.sure) == (Team.AWAY, True)


@pytest.mark.parametrize("lifted", [False, True])
def test_a_ball_that_is_lifted_after_an_offence_may_be_a_free_flick_whose_taker_is_locked(lifted):
    move = after_an_offence().wait(3)
    move = (move.lift().wait(1).put(400) if lifted else move).pass_(2, 430).wait(1)
    assert scores(move.play(2)).told()[-1] == ("goal? set_piece" if lifted else GOAL)


@pytest.mark.parametrize(("seconds", "told"), [(3, "goal? set_piece"), (25, GOAL)])
def test_a_free_flick_may_be_set_up_for_a_while_after_play_went_on(seconds, told):
    move = after_an_offence().wait(1).pass_(2, 430).wait(seconds).lift().wait(1).put(430)
    assert scores(move.pass_(2, 460).wait(1).play(2)).told()[-1] == told


@pytest.mark.parametrize("taker", [1, None])
def test_an_unexpected_restart_gives_sure_possession_only_if_its_taker_is_known(taker):
    move = Move((100, 300), home(100, 414), away(120, 414), LAST_DEFENDER).lift().wait(2).put(100, 399).wait(2)
    assert touched_unseen(move, taker).roll((100, 380)).match().state.play.possession.sure is bool(taker)


@pytest.mark.parametrize("seen", [True, False])
def test_a_ball_that_moves_unseen_after_an_offence_may_be_in_a_hand(seen):
    move = after_an_offence().flick(2)
    move = (move.strike(2) if seen else touched_unseen(move, 2, chance=0.999)).roll(410, 420)
    assert move.match().state.play.possession.sure is seen


@pytest.mark.parametrize("unseen", [None, 0, 1])
def test_a_flick_that_was_not_seen_may_have_been_a_hand_and_leaves_the_count_unsure(unseen):
    move = Move(0, home(-30, 0), LAST_DEFENDER)
    for n in range(4):
        move = move.flick(1, seen=n != unseen).strike(1).stop(1, 40 * n).rest(40 * n + 40).wait(2)
    assert move.told() == ["flick_limit home free_flick away 5.2.1" if unseen is None else "flick_limit? count 5.2.1"]
