"""What is concluded about play that an arm hides, and about figures that the ball moves."""

import pytest

from rules.values.facts import Flick, PickedUp, Placed, Touch
from rules.values.position import Role
from simulation.studio import path
from tests.vision.scripts import RATES, Piece, detect_events, only, shot


def under_the_arm(t, point):
    return 0.3 < t < 1.1 and point[0] < 100


def covered(where):
    return Piece(where, hidden=under_the_arm, handled=under_the_arm)


BALL = covered(path((0.7, (0, 0)), (1.45, (210, 0), "roll")))
STRIKER = covered(path((0.6, (-60, 0)), (0.7, (-21, 0)), (0.9, (-5, 3), "roll")))


@RATES
def test_a_hidden_strike_is_put_down_to_the_figure_that_moved_through_the_ball(fps):
    facts = detect_events(BALL, covered((-30, 70)), STRIKER, fps=fps)
    (touch,) = only(Touch, facts)
    assert (touch.figure, touch.seen, touch.t) == (2, False, pytest.approx(0.7, abs=0.04))
    assert [(flick.figure, flick.seen) for flick in only(Flick, facts)] == [(2, False)]
    assert not only(PickedUp, facts)
    assert [fact.t for fact in facts] == sorted(fact.t for fact in facts)


def test_a_figure_moved_beside_the_hidden_path_deflected_the_ball():
    facts = detect_events(BALL, covered(path((0.8, (60, 22)), (1.0, (70, 40), "roll"))), STRIKER)
    assert [(touch.figure, touch.struck) for touch in only(Touch, facts)] == [(2, True), (1, False)]


def test_nobody_is_named_when_two_could_have_struck_it():
    other = covered(path((0.6, (-50, 40)), (0.9, (5, 20), "roll")))
    assert [touch.figure for touch in only(Touch, detect_events(BALL, other, STRIKER))] == [None]


@RATES
def test_a_figure_that_the_ball_knocks_was_not_flicked(fps):
    ball = Piece(path((-0.1, (-467, 0)), (0.7, (-21, 0)), (1.0, (-10, 0), "roll")))
    facts = detect_events(ball, Piece(path((0.7, (0, 0)), (1.1, (70, 0), "roll"))), fps=fps)
    assert [touch.figure for touch in only(Touch, facts) if touch.seen] == [1]
    assert not only(Flick, facts)


def test_a_strike_is_as_good_as_seen_when_only_the_striker_was_hidden():
    (touch,) = only(Touch, detect_events(Piece(BALL.where), covered((-30, 70)), STRIKER))
    assert (touch.figure, touch.seen) == (2, True)


@RATES
@pytest.mark.parametrize("phase", [0.0, 0.003, 0.007, 0.011, 0.016, 0.022, 0.028])
@pytest.mark.parametrize("pace", [2500, 7000])
def test_a_rolling_ball_is_struck_by_a_figure_that_reaches_it_between_two_frames(pace, phase, fps):
    ball = Piece(path((0.5, (220, 0)), (1.1, (400, 0)), (1.1 + 230 / pace, (630, -20)), (1.5, (622, -22), "roll")))
    shooter = Piece(path((1.06, (320, 40)), (1.1, (381, 9)), (1.4, (430, -30), "roll")))
    touches = only(Touch, detect_events(ball, shooter, fps=fps, phase=phase, seconds=1.9))
    assert not [touch for touch in touches if touch.figure == 1 and not touch.struck]


def test_a_swerve_at_a_goalkeeper_that_is_a_blur_is_a_touch_by_nobody_known():
    ball, striker = shot((380, 30), (2500, (570, 30)), (1500, (680, 160)))
    keeper = Piece(path((0.5, (590, -25)), (0.57, (588, 18))), hidden=lambda t, point: 0.49 < t < 0.9, role=Role.KEEPER)
    assert [(touch.figure, touch.seen) for touch in only(Touch, detect_events(ball, striker, keeper))][1:] == [
        (None, False)
    ]


def test_a_figure_that_never_leaves_the_hand_is_not_flicked():
    slid = Piece(path((1.0, (100, 420)), (1.25, (100, 399))), handled=lambda t, point: 0.8 < t < 1.4)
    assert [type(fact) for fact in detect_events(Piece((0, 0)), slid)[1:]] == [PickedUp, Placed]
