from dataclasses import replace
from math import hypot, inf, nan

import pytest

from rules.values.pitch import End, Line, Side
from rules.values.position import Outline
from rules.values.readings import Readings
from tests.rules.positions import PITCH, ball, home, judged, without


@pytest.mark.parametrize(
    ("condition", "x", "y", "verdict", "margin"),
    [
        ("shootable", 315, 0, "yes", 3),
        ("shootable", -315, 200, "yes", 3),
        ("shootable", 312.5, 0, "close", 0.5),
        ("shootable", 310, 0, "no", -2),
        ("shootable", 0, 0, "no", -312),
        ("out", 100, 413, "yes", 2),
        ("out", 100, -409, "no", -2),
        ("out", -611.5, 200, "close", 0.5),
        ("out", 625, 0, "yes", 14),
        ("out", 609, 412, "yes", 4),  # off a corner, the gap is to the corner
        ("out", 609, 409, "yes", hypot(9, 9) - 11),
        ("out", 603, 404, "no", -6),
        ("in_goal", 613, 50, "yes", 2),
        ("in_goal", -640, -50, "yes", 29),
        ("in_goal", 611.2, 0, "close", 0.2),
        ("in_goal", 609, 0, "no", -2),
        ("in_goal", 500, 62, "no", -111),
        ("in_goal", 625, 76, "no", None),  # against the outside of the net
        ("in_goal", 611, 200, "no", None),
        ("in_goal", 690, 0, "no", None),  # behind the deepest goal
        ("in_goal", 665, 0, "close", 5),  # in a deep goal, or behind a shallow one
        ("in_goal", 625, 62, "close", 0.5),
    ],
)
def test_verdict_and_margin(condition, x, y, verdict, margin):
    judgement = getattr(judged(ball(x, y)), condition)
    assert (judgement.verdict, judgement.margin_mm) == (verdict, pytest.approx(margin))


def test_the_line_is_taken_as_painted_at_that_spot():
    bowed = Line((-400.0, 0.0, 400.0), (300.0, 304.0, 300.0), (0.0, 0.0, 0.0), 3.0)
    pitch = replace(PITCH, shooting_lines={**PITCH.shooting_lines, End.RIGHT: bowed})
    margins = [judged(ball(315, y), pitch=pitch).shootable.margin_mm for y in (0, 200, 400)]
    assert margins == pytest.approx([-1.5, 0.5, 2.5])


def test_sigma_combines_outline_line_and_scale():
    pitch = replace(PITCH, shooting_lines={End.RIGHT: Line.straight(300.0, 2.0, 0.4)}, scale_sigma=0.02)
    assert judged(ball(361), pitch=pitch).shootable.sigma_mm == pytest.approx(1.3)  # of 0.3, 0.4 and 1.2


def test_an_uncertain_scale_widens_distance():
    exact, rough = (judged(ball(0), home(114, 0), pitch=replace(PITCH, scale_sigma=s)).distance[1] for s in (0, 0.02))
    assert (exact.verdict, rough.verdict) == ("yes", "close")
    assert exact.margin_mm == rough.margin_mm == pytest.approx(3)


@pytest.mark.parametrize(("x", "verdict"), [(113, "yes"), (111.5, "close"), (109, "no")])
def test_distance_is_from_edge_to_edge(x, verdict):
    judgement = judged(ball(0), home(x, 0)).distance[1]
    assert (judgement.verdict, judgement.margin_mm) == (verdict, pytest.approx(x - 111))


def test_distance_can_be_read_from_centre_to_centre():
    assessment = judged(ball(0), home(95, 0), readings=Readings(distance_between_edges=False))
    assert (assessment.distance[1].verdict, assessment.distance[1].margin_mm, assessment.ring_mm) == ("yes", 5, 90)


def test_a_remembered_figure_has_no_distance():
    assert judged(ball(0), home(500, seen=False)).distance[1].doubt == "figure"


def test_how_many_sigmas_make_a_verdict_sure():
    verdicts = [judged(ball(312.7), readings=Readings(sure_sigmas=k)).shootable.verdict for k in (2, 2.5)]
    assert verdicts == ["yes", "close"]


@pytest.mark.parametrize("sigmas", [1.9, -3, nan, inf])
def test_fewer_than_two_sigmas_are_refused(sigmas):
    with pytest.raises(ValueError, match="sure_sigmas"):
        Readings(sure_sigmas=sigmas)


@pytest.mark.parametrize(
    ("the_ball", "more", "doubt"),
    [
        (None, {}, "ball"),
        (ball(625, seen=False), {}, "ball"),
        (ball(625), {"rival_balls": (Outline(0, 0, 11),)}, "which_ball"),
        (ball(625), {"steady": False}, "camera"),
    ],
)
def test_nothing_rests_on_a_ball_that_is_not_surely_seen(the_ball, more, doubt):
    assessment = judged(the_ball, home(0), **more)
    for judgement in (assessment.shootable, assessment.in_goal, assessment.out, assessment.distance[1]):
        assert (judgement.verdict, judgement.doubt) == ("unseen", doubt)
    assert assessment.ring_mm is None


@pytest.mark.parametrize(
    ("pitch", "condition", "x", "y", "verdict"),
    [
        (without("touchlines", Side.BOTTOM), "out", 0, 0, "no"),
        (without("touchlines", Side.BOTTOM), "out", 0, -340, "unseen"),
        (without("touchlines", Side.BOTTOM), "out", 0, -900, "unseen"),
        (without("touchlines", Side.BOTTOM), "out", 0, 411, "close"),
        (without("touchlines", Side.BOTTOM), "out", 620, -390, "yes"),
        (without("goal_lines", End.RIGHT), "in_goal", 0, 0, "no"),
        (without("goal_lines", End.RIGHT), "in_goal", 630, 0, "unseen"),
        (without("goal_lines", End.RIGHT), "in_goal", 700, 0, "unseen"),
        (without("goal_lines", End.RIGHT), "in_goal", 630, 200, "no"),
        (without("goal_lines", End.RIGHT), "in_goal", -630, 0, "yes"),
        (without("shooting_lines", End.RIGHT), "shootable", 1, 0, "no"),
        (without("shooting_lines", End.RIGHT), "shootable", 280, 0, "unseen"),
        (without("shooting_lines", End.RIGHT), "shootable", 550, 0, "unseen"),
        (without("shooting_lines", End.RIGHT), "shootable", -550, 0, "yes"),
        (without("shooting_lines", *End), "shootable", 0, 0, "unseen"),
        (without("shooting_lines", *End), "shootable", 550, 0, "unseen"),
    ],
)
def test_a_missing_line_leaves_open_just_what_depends_on_it(pitch, condition, x, y, verdict):
    assert getattr(judged(ball(x, y), pitch=pitch), condition).verdict == verdict
