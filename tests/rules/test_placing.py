"""The targets for pieces that must be moved."""

import pytest

from rules.values.calls import Restart
from rules.values.events import AskDistance, AwardRestart, FellOff, Penalise, Surveyed
from rules.values.pitch import Side
from rules.values.position import Team
from tests.rules.moves import Move, table
from tests.rules.positions import away, away_upfield, home
from tests.rules.test_flicks import MARKED, flicks, start
from tests.rules.test_restarts import flick_in


def awarded(restart, near, *figures):
    return Move(0, *figures).tap(Surveyed, MARKED).tap(AwardRestart, restart, Team.HOME, near)


def distance(ball, *figures):
    move = awarded(Restart.FREE_FLICK, ball, *figures).lift().put(*ball)
    return move.tap(AskDistance, move.position)


def block_hits():
    return flicks(1).flick(11).knock(11, 2).shift(2, -120, 230).knock(2, 12).stop(11, -90, 170).stop(12, 120, 260)


CASES = {
    "6.2.7 the blocker, what it hit, and what that hit": (
        block_hits().accept(),
        {11: (-50, -200), 2: (-100, 200), 12: (100, 250)},
    ),
    "6.2.7 nothing until it is given": (block_hits(), {}),
    "6.2.7 on the fly: the ball and its striker too": (
        start().play(1).roll(-150).play(11).accept(),
        {11: (-50, -200), 1: (-240, 0), "ball": (-200, 0)},
    ),
    "6.2.10 both flicks": (
        start().flick(1).flick(11).knock(11, 2).stop(1, -150, 60).accept(),
        {11: (-50, -200), 2: (-100, 200), 1: (-240, 0)},
    ),
    "1.1.2 on the referee's word": (flicks(2).tap(Penalise, Team.HOME, "1.1.2"), {1: (-200, 0), "ball": (-160, 0)}),
    "1.2.2 of the defender": (flicks(1).slide(11, -100, -60).tap(Penalise, Team.AWAY, "1.2.2"), {11: (-50, -200)}),
    "2.1.1 where it went out": (flicks(1).shift(12, 100, 349).slide(12, 200, 449), {12: (150, 399)}),
    "2.1.1 after it has played the ball": (
        Move((100, 349), home(0, 349), away(-300, 0)).play(1).roll((120, 300)).stop(1, 179, 449),
        {1: (129, 399)},
    ),
    "2.1.1 from on the line": (flicks(1).shift(12, 100, 399).slide(12, 250, 449), {12: (100, 399)}),
    "2.1.1 knocked along outside it": (
        flicks(1).shift(12, 100, 349).slide(12, 200, 449).stop(12, 260, 449),
        {12: (150, 399)},
    ),
    "2.1.2 it touches the line": (flicks(1).slide(12, 200, 409), {}),
    "2.1.3 it stays to be done": (flicks(1).shift(12, 100, 349).slide(12, 200, 449).slide(2, -150), {12: (150, 399)}),
    "2.1.4 back off the barrier": (flicks(1).flick(12).barrier(12, 150, 399).stop(12, 200, 350), {12: (150, 399)}),
    "2.1.10 off the table": (flicks(1).tap(FellOff, Team.AWAY, Side.BOTTOM), {None: (0, -399)}),
    "2.2.1 2.2.2 on the goal area's line": (flicks(1).slide(12, 527, 50), {12: (524, 50)}),
    "2.2.2 clear of it": (flicks(1).slide(12, 524, 50), {}),
    "2.2.3 in the goal": (flicks(1).slide(12, 630, -30), {12: (599, -138)}),
    "2.2.3 its place is taken": (flicks(1).shift(2, 599, -139).slide(12, 630, -30), {12: (599, -179)}),
    "2.4.1 nothing moves unasked": (awarded(Restart.FREE_FLICK, (0, 0), away(30, 40)), {"ball": (0, 0)}),
    "2.4.1 only defenders": (distance((0, 0), home(30, 40), away(112, 0)), {"ball": (0, 0)}),
    "2.4.2 straight away": (distance((0, 0), away(30, 40)), {"ball": (0, 0), 11: (67, 89)}),
    "2.4.2 not off the pitch": (distance((0, 350), away(30, 390)), {"ball": (0, 350), 11: (30, 243)}),
    "2.4.2 nor into the goal area": (distance((450, 0), away(500, 10)), {"ball": (450, 0), 11: (500, 99)}),
    "2.4.3 offside stays as it was": (
        distance((350, 0), away(400, 10), home(430, 200), *away_upfield(9)),
        {"ball": (350, 0), 11: (400, 99)},
    ),
    "11.2.2 the area, its arc, and level with the spot": (
        awarded(Restart.PENALTY_FLICK, (0, 0), away(500, 150), away(400, 0, 12), home(550, 300), home(400, 300, 2)),
        {"ball": (475, 0), 11: (409, 150), 12: (374, 0), 1: (464, 300)},
    ),
    "4.2.5 kick-off": (awarded(Restart.KICK_OFF, (300, 90)), {"ball": (0, 0)}),
    "13.2.1 flick-in": (start().play(1).cross(-120, -411), {"ball": (-120, -399)}),
    "14.2.6 goal-flick": (start(400).play(1).cross(611, -200), {"ball": (568, -64)}),
    "15.2.1 corner-flick": (start().play(1).cross(-611, 200), {"ball": (-588, 388)}),
    "12.1.1 offside": (
        start(200, home(450, 100, 3), away(400, -100, 13), *away_upfield(7)).play(1).roll(420).accept(),
        {"ball": (450, 100)},
    ),
    "13.2.10 the taker": (flick_in().stop(1, 130, 420), {1: (100, 399)}),
}


@pytest.mark.parametrize(**table(CASES))
def test_targets(move, told):
    assert move.places() == told


def test_the_millimetres_left_are_told_as_a_hand_moves_the_piece():
    move = flicks(1).slide(12, 550, 50)

    def left():
        [progress] = move.guide().places
        return progress.left_mm and round(progress.left_mm, 1), progress.there

    assert left() == (26.0, False)
    move.shift(12, 530)
    assert left() == (6.0, False)
    move.shift(12, 530, seen=False)
    assert left() == (None, False)
    move.carry(12, 522.5, seen=True)
    assert left() == (1.5, True)
    assert move.pass_(1, -100).places() == {}


def test_a_figure_that_comes_back_under_a_new_id_is_still_followed():
    move = flicks(1).slide(12, 550, 50).take_off(12).bring(away(523, 50, 44))
    assert [(each.left_mm, each.there) for each in move.guide().places] == [(pytest.approx(1.0), True)]
