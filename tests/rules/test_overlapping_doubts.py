"""A call is referred when something seen suggests it, and is never sure when a spoken decision could undo it."""

import pytest

from rules.values.calls import Restart
from rules.values.events import AwardRestart
from rules.values.facts import NearMiss, Touch
from rules.values.position import Team
from tests.rules.moves import UNREFEREED, Move
from tests.rules.positions import away, home
from tests.rules.test_periods import first_half

GOAL = "goal home kick_off away 7.1.1"


def midfield():
    return Move(
        0, home(-40, 0), home(-60, 90, 2), home(-200, -200, 3), away(60, 0), away(100, 90, 12), away(560, 200, 13)
    )


def unsurely(move, figure):
    return move._tell(Touch, figure=figure, struck=False, position=move.position, seen=False, probability=0.7)


def grazed(move, figure, probability):
    return move._tell(NearMiss, figure=figure, other=None, seen=False, probability=probability)


def passed(move):
    return move.pass_(1, 20).wait(1)


def set_down(x):
    return passed(midfield()).lift().put(x).carry(1, x - 30, 0).wait(2)


def brushed(move, figure, other):
    return move._tell(NearMiss, figure=figure, other=other, seen=False, probability=0.2)


def answered(at):
    """Home's 2 misses, and away's 12 is flicked when 2 is `at` that place. 2 stops at (0, 150)."""
    return passed(midfield()).flick(2).wait(0.3).shift(2, *at).flick(12).wait(0.1).stop(2, 0, 150)


def driven(x):
    """Home's 1 runs into away's 11 at the centre spot, and is at `x` when 11 comes to the ball."""
    return Move(40, home(-80, 0), away(0, 0), away(560, 200, 13)).flick(1).knock(1, 11).shift(1, x).shift(11, 19)


def free_flick_at(x):
    move = Move(x, home(x - 30, 0), away(430, 20), away(560, -200, 13))
    return move.tap(AwardRestart, Restart.DIRECT_FREE_FLICK, Team.HOME, (x, 0)).lift().put(x)


def stepped_up(seconds):
    move = Move(250, home(220, 0), home(470, 150, 2), away(500, -150)).pass_(1, 280)
    return move.flick(11).wait(seconds).shift(11, 360)


def shot():
    return Move(400, home(370, 0), away(490, 82), away(560, -200, 12)).play(1).roll((450, 30), (500, 60))


CASES = {
    "played on the fly after a likely interception": (
        unsurely(midfield().play(1).roll(20, 39), 11).roll(35).play(2),
        ["back? possession 5.1.3"],
    ),
    "played from rest long after one": (unsurely(midfield().play(1).roll(20, 39), 11).rest(35).wait(2).play(2), []),
    "a figure hit after a plain miss": (
        passed(midfield()).flick(2).knock(2, 12).stop(2, 80, 90),
        ["back home back_and_change 5.3.3"],
    ),
    "a figure brushed away from the ball": (passed(midfield()).slide(2, -75, 105).play(1), []),
    "a block-flick long after the stroke": (
        passed(midfield()).wait(3).flick(12).knock(12, 2),
        ["back? possession 6.2.7"],
    ),
    "and one soon after it": (passed(midfield()).flick(12).knock(12, 2), ["back away 6.2.7"]),
    "wide, having turned out of sight": (shot().wait(0.2).roll((500, 200)).cross(500, 411), ["out? last_touch"]),
    "a figure hit before the ball goes out": (
        midfield().play(1).wait(0.3).roll((20, 100)).flick(2).roll((30, 200)).knock(2, 12).cross(50, 411),
        ["back home back_and_change 5.3.3", "out away flick_in away 13.1.1"],
    ),
    "wide, with nothing near": (shot().roll((560, 97)).cross(611, 130), ["out away goal_flick away 14.1.1"]),
    "out by the corner flag": (shot().roll((560, 330)).cross(606, 411), ["out? line"]),
    "wide, perhaps off a defender": (grazed(shot(), 11, 0.3).roll((560, 97)).cross(611, 130), ["out? last_touch"]),
    "wide, from against the goalkeeper": (
        Move((575, 24), home(545, 24), away(560, -200)).play(1).roll((590, 70)).cross(611, 130),
        ["out? last_touch"],
    ),
    "a team-mate fouls while the first flick may have missed": (
        passed(midfield()).flick(3).wait(0.05).flick(2).knock(2, 12).wait(0.03).strike(2),
        ["foul? possession 5.3.1"],
    ),
    "the team that lost the ball long ago hits a figure": (
        passed(midfield()).slide(2, -60, 200).wait(2).flick(1).knock(1, 11),
        ["back? possession 5.1.3"],
    ),
    "the team that has just lost it hits a figure": (
        passed(midfield()).slide(2, -60, 200).flick(1).knock(1, 11),
        ["back home 5.1.3"],
    ),
    "an unanswered offence does not hide the next": (
        passed(midfield()).flick(2).knock(2, 12).stop(2, 80, 90).tick(2).flick(13).knock(13, 3).stop(13, -180, -190),
        ["back home back_and_change 5.3.3", "back? possession 5.3.3"],
    ),
    "a flick hits a figure after the ball was put down": (
        passed(midfield()).lift().put(-100, -50).wait(2).flick(12).knock(12, 2).stop(12, -40, 90),
        ["back? set_piece 10.2.5"],
    ),
    "the taker of what may be a free-flick plays again, and scores": (
        set_down(350).pass_(1, 400).play(1).cross(611, 0, True),
        ["goal? set_piece"],
    ),
    "a team-mate scores from it": (set_down(350).pass_(1, 400).shift(2, 370, 30).play(2).cross(611, 0, True), [GOAL]),
    "playing on after a block-flick's offence does not excuse a foul before it": (
        Move(400, home(370, 0), home(380, 60, 2), away(385, -25), away(500, 150, 12), away(560, 200, 13))
        .flick(1)
        .knock(1, 11)
        .wait(-0.01)
        .strike(1)
        .roll(420)
        .flick(12)
        .knock(12, 13)
        .roll(440)
        .play(2)
        .cross(611, 0, True),
        ["foul? contact 5.3.1", "back away 6.2.7", "goal? offence"],
    ),
    "the last defender stepped up so long before the pass that it may have stopped": (
        stepped_up(0.6).play(1).roll(380, 480).rest(490),
        ["offside? position"],
    ),
    "or only just before it": (stepped_up(0.05).play(1).roll(380, 480).rest(490), []),
    "wide, after a block-flick that may have hit a figure": (
        brushed(shot().flick(12), 12, 11).roll((560, 97)).cross(611, 130),
        ["out? hidden"],
    ),
    "wide, after one that passed clear": (
        shot().flick(12).roll((560, 97)).cross(611, 130),
        ["out away goal_flick away 14.1.1"],
    ),
    "the figure that missed plays again, after a block-flick made while it slid": (
        answered(at=(-30, 120)).flick(2).strike(2),
        ["back? possession 5.1.3"],
    ),
    "or after an attack made once it had stopped, which missed too": (
        answered(at=(0, 150)).stop(12, 150, 200).wait(1).flick(2).strike(2),
        [],
    ),
    "a figure that may have grazed the ball plays it again": (
        grazed(passed(midfield()).flick(2), 2, 0.45).stop(2, 60, 10).flick(2).strike(2),
        [],
    ),
    "a figure that surely missed it does": (
        passed(midfield()).flick(2).stop(2, 60, 30).flick(2).strike(2),
        ["back? possession 5.1.3"],
    ),
    "a back near the centre spot, soon after the kick-off, is no sign of a goal": (
        first_half().pass_(6, 90).lift().put(5).wait(1).play(20),
        ["start first_half 3.1.1"],
    ),
    "a flick straight back, away from the ball, may be meant as an onside flick": (
        passed(midfield().shift(3, 450, -200)).slide(3, 250, -200).flick(2).strike(2),
        [],
    ),
    "a figure drives another into the ball, and slides on": (
        driven(-14).strike(11),
        ["foul home free_flick away 5.3.1"],
    ),
    "or hits it squarely, and may have stopped": (driven(-19).strike(11), ["foul? contact 5.3.1"]),
    "a direct free-flick from the shooting line goes out off a defender": (
        free_flick_at(302).play(1).off(11).roll((500, 100)).cross(611, 150),
        ["out? forcing"],
    ),
    "one from inside the area does": (
        free_flick_at(330).play(1).off(11).roll((500, 100)).cross(611, 150),
        ["out home corner_flick home 15.1.1"],
    ),
    "or hits nothing": (passed(midfield()).lift().put(-100, -50).wait(2).slide(12, 0, 90), []),
}


@pytest.mark.parametrize(("move", "told"), CASES.values(), ids=CASES)
def test_the_calls(move, told):
    assert move.told() == told


def test_a_back_on_the_fly_also_undoes_the_flicks_made_after_it():
    move = midfield().play(1).roll(10).flick(11).stop(1, 0).roll(25).flick(1).roll(35).strike(11).roll(30).strike(1)
    move.stop(1, 5).stop(11, 50).rest(45)
    assert move.tick(2).under(UNREFEREED).match().state.play.spell.flicks == 0


@pytest.mark.parametrize(("also_moved", "sure"), [(False, True), (True, False)])
def test_possession_is_in_doubt_if_more_is_put_back_than_the_offence_needs(also_moved, sure):
    move = passed(midfield()).pass_(2, 30).flick(12).knock(12, 3).stop(12, -180, -190).tick(1).carry(12, 100, 90)
    move = move.carry(1, -100, -100) if also_moved else move
    assert move.match().state.play.possession.sure is sure
