"""What is wrong with a set-up, and whose figure it is. Each restart is home's."""

import pytest

from rules.values.calls import Restart
from rules.values.events import AwardRestart, Surveyed, Toss
from rules.values.position import Team
from rules.values.terms import Terms
from tests.rules.moves import RIGHT_KEEPER, Move, table
from tests.rules.positions import away, home
from tests.rules.test_flicks import MARKED, start
from tests.rules.test_restarts import given
from tests.rules.test_shoot_out import shoot_out


def kick_off():
    return Move(100).under(Terms()).tap(Surveyed, MARKED).tap(Toss, Team.HOME).line_up()


def goal_flick(ball=(-560, 60)):
    move = Move(100).tap(Surveyed, MARKED).line_up().shift(10, -590, 70)
    return move.tap(AwardRestart, Restart.GOAL_FLICK, Team.HOME, (-611, 200)).lift().put(*ball)


def wall(*places):
    move = given(Restart.DIRECT_FREE_FLICK)
    move.figures |= {30 + n: away(x, y, 30 + n) for n, (x, y) in enumerate(places)}
    return move


def row(count):
    return [(512, 20.5 * (n - (count - 1) / 2)) for n in range(count)]


def moved(move, x, y=0.0):
    return move.lift().put(x, y)


CASES = {
    "4.2 in order": (kick_off(), []),
    "4.2.1 in the wrong half": (kick_off().shift(4, 30), ["4.2.1 wrong_half home 4"]),
    "4.2.1 a defender clear of the circle": (kick_off().shift(20, 103), []),
    "4.2.1 touching it": (kick_off().shift(20, 97), ["4.2.1 in_circle away 20"]),
    "4.2.1 the taker may be in it": (kick_off().shift(10, -30), []),
    "4.2.3 three within 90 mm": (kick_off().shift(7, -99.5), []),
    "4.2.3 two": (kick_off().shift(7, -102.5), ["4.2.3 too_few_forward home"]),
    "4.2.4 clear of the centre line": (kick_off().shift(7, -12.5), []),
    "4.2.4 on it": (kick_off().shift(7, -9.5), ["4.2.4 on_centre_line home 7"]),
    "4.2.4 too close to say": (kick_off().shift(7, -11.2), ["4.2.4 on_centre_line home 7?"]),
    "4.2.5 off the spot": (moved(kick_off(), 6), ["4.2.5 ball_misplaced"]),
    "14.2 in order": (goal_flick(), []),
    "14.2.2 20 mm apart": (goal_flick().shift(16, -109.0 + 0.5, -90).shift(6, -150), []),
    "14.2.2 less": (goal_flick().shift(16, -112, -90), ["14.2.2 crowding away 16"]),
    "14.2.3 too few forward": (goal_flick().shift(7, -103), ["14.2.3 too_few_forward home"]),
    "14.2.4 on the shooting line": (goal_flick().shift(6, 289), []),
    "14.2.4 inside it": (goal_flick().shift(6, 294), ["14.2.4 in_opponents_area home 6"]),
    "14.2.5 the taker on the wrong side": (goal_flick().shift(10, -590, -20), ["14.2.5 taker_misplaced home 10"]),
    "14.2.5 outside the goal area": (goal_flick().shift(10, -530, 90), ["14.2.5 taker_misplaced home 10"]),
    "14.2.6 half on the line": (goal_flick((-538, 60)), []),
    "14.2.6 more": (goal_flick((-532, 60)), ["14.2.6 ball_misplaced"]),
    "15.2.1 in the arc": (given(Restart.CORNER_FLICK), []),
    "15.2.1 outside it": (moved(given(Restart.CORNER_FLICK), 575, 378), ["15.2.1 ball_misplaced"]),
    "15.2.5 too near": (given(Restart.CORNER_FLICK).shift(11, 500, 350), ["15.2.5 too_near away 11"]),
    "13.2.6 in order": (given(Restart.FLICK_IN), []),
    "13.2.6 off the line": (moved(given(Restart.FLICK_IN), 100, 392), ["13.2.6 ball_misplaced"]),
    "13.2.6 the taker touches it": (given(Restart.FLICK_IN).shift(1, 70, 408), ["13.2.6 taker_misplaced home 1"]),
    "13.2.1 not where it crossed": (moved(given(Restart.FLICK_IN), 130, 399), ["13.2.1 ball_misplaced"]),
    "13.2.7 90 mm": (given(Restart.FLICK_IN).shift(11, 100, 287), []),
    "13.2.7 less": (given(Restart.FLICK_IN).shift(11, 100, 290), ["13.2.7 too_near away 11"]),
    "10.2.1 not where it happened": (moved(given(Restart.FREE_FLICK), 420), ["10.2.1 ball_misplaced"]),
    "10.2.6 too near": (given(Restart.FREE_FLICK).shift(11, 480, 0), ["10.2.6 too_near away 11"]),
    "10.2.7 four in a row": (wall(*row(4)), []),
    "10.2.7 five": (wall(*row(5)), ["10.2.7 wall_too_long away 34"]),
    "10.2.7 two rows": (wall((512, -10.5), (512, 10.5), (530, 0)), ["10.2.7 wall_not_a_row away 32"]),
    "11.2.1 in order": (given(Restart.PENALTY_FLICK).shift(RIGHT_KEEPER, 598), []),
    "11.2.1 off the spot": (
        moved(given(Restart.PENALTY_FLICK).shift(RIGHT_KEEPER, 598), 485),
        ["11.2.1 ball_misplaced"],
    ),
    "11.2.2 in the area": (
        given(Restart.PENALTY_FLICK).shift(RIGHT_KEEPER, 598).shift(11, 420, 200),
        ["11.2.2 not_cleared away 11"],
    ),
    "11.2.4 off the line": (given(Restart.PENALTY_FLICK).shift(RIGHT_KEEPER, 575), ["11.2.4 keeper_off_line away 22"]),
    "16.1.5 in order": (shoot_out().put(313, 385), []),
    "16.1.5 on the line": (shoot_out().put(310, 385), ["16.1.5 ball_misplaced"]),
    "16.1.4 the wrong place": (shoot_out().put(313, 0), ["16.1.4 ball_misplaced"]),
    "16.2.3 touching the ball": (shoot_out().put(313, 385).shift(1, 293.5, 385), ["16.2.3 touching_ball home 1"]),
    "16.2.5 the goalkeeper": (shoot_out().put(313, 385).shift(RIGHT_KEEPER, 520), ["16.2.5 keeper_outside away 22"]),
    "2.3.1 2.3.2 a figure to stand up": (start(0, home(50, 90, 3, lying=True)), ["2.3.1 lying home 3"]),
    "2.3.6 touching": (start(0, home(-100, 220, 3)), []),
    "2.3.6 tangled": (start(0, home(-100, 216, 3)), ["2.3.6 tangled home 3"]),
    "8.1.9 the goalkeeper, on request": (start().shift(RIGHT_KEEPER, 520), ["8.1.9 keeper_outside away 22"]),
}


@pytest.mark.parametrize(**table(CASES))
def test_faults_name_the_figure(move, told):
    faults = move.guide().faults
    assert [
        " ".join(map(str, filter(None, (f.rule, f.flaw, f.team, f.figure)))) + "?" * (not f.sure) for f in faults
    ] == told
