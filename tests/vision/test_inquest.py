"""What is concluded about play that an arm hides, and about figures that the ball moves."""

import pytest

from models.training.clips import path
from rules.values.facts import Flick, PickedUp, Touch
from tests.vision.scripts import RATES, Piece, narrate, only


def under_the_arm(t, point):
    return 0.3 < t < 1.1 and point[0] < 100


def covered(where):
    return Piece(where, hidden=under_the_arm, handled=under_the_arm)


BALL = covered(path((0.7, (0, 0)), (1.45, (210, 0), "roll")))
STRIKER = covered(path((0.6, (-60, 0)), (0.7, (-21, 0)), (0.9, (-5, 3), "roll")))


@RATES
def test_a_hidden_strike_is_put_down_to_the_figure_that_moved_through_the_ball(fps):
    facts = narrate(BALL, covered((-30, 70)), STRIKER, fps=fps)
    (touch,) = only(Touch, facts)
    assert (touch.figure, touch.seen, touch.t) == (2, False, pytest.approx(0.7, abs=0.04))
    assert [(flick.figure, flick.seen) for flick in only(Flick, facts)] == [(2, False)]
    assert not only(PickedUp, facts)
    assert [fact.t for fact in facts] == sorted(fact.t for fact in facts)


def test_a_figure_moved_beside_the_hidden_path_deflected_the_ball():
    facts = narrate(BALL, covered(path((0.8, (60, 22)), (1.0, (70, 40), "roll"))), STRIKER)
    assert [(touch.figure, touch.struck) for touch in only(Touch, facts)] == [(2, True), (1, False)]


def test_nobody_is_named_when_two_could_have_struck_it():
    other = covered(path((0.6, (-50, 40)), (0.9, (5, 20), "roll")))
    assert [touch.figure for touch in only(Touch, narrate(BALL, other, STRIKER))] == [None]


@RATES
def test_a_figure_that_the_ball_knocks_was_not_flicked(fps):
    ball = Piece(path((0.2, (-300, 0)), (0.7, (-21, 0)), (1.0, (-10, 0), "roll")))
    facts = narrate(ball, Piece(path((0.7, (0, 0)), (1.1, (70, 0), "roll"))), fps=fps)
    assert [touch.figure for touch in only(Touch, facts) if touch.seen] == [1]
    assert not only(Flick, facts)


def test_a_strike_is_as_good_as_seen_when_only_the_striker_was_hidden():
    (touch,) = only(Touch, narrate(Piece(BALL.where), covered((-30, 70)), STRIKER))
    assert (touch.figure, touch.seen) == (2, True)
