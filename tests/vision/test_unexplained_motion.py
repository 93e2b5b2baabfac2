"""Motion that is hidden, or that no contact explains, is reported. So is a ball that may only seem to be out."""

import pytest

from rules.values.facts import Contact, NearMiss, Occluded, Touch
from simulation.studio import path
from tests.vision.scripts import PHASES, RATES, YES, Piece, crossings, detect_events, only, shot

FAR_BALL = Piece((0, 300))


@RATES
@pytest.mark.parametrize(("hidden_s", "reported"), [(0.035, False), (0.2, True)])
def test_a_rolling_ball_that_goes_out_of_sight(fps, hidden_s, reported):
    ball, striker = shot((0, 0), (600, (400, 0), "roll"))
    ball.hidden = lambda t, point: 0.8 < t < 0.8 + hidden_s
    facts = only(Occluded, detect_events(ball, striker, fps=fps))
    assert {fact.figure for fact in facts} == ({None} if reported else set())
    assert all(0.75 < fact.t < 1 for fact in facts)


def test_a_piece_that_is_hidden_at_rest_is_not_reported():
    covered = {"hidden": lambda t, point: 0.8 < t < 1.5, "handled": lambda t, point: 0.8 < t < 1.5}
    assert only(Occluded, detect_events(Piece((0, 0), **covered), Piece((50, 0), **covered))) == []


@PHASES
@pytest.mark.parametrize(("end", "met"), [((130, 90), True), ((190, 0), False)], ids=["swerves", "goes straight"])
def test_a_slide_beside_a_figure_that_a_hand_hides(end, met, phase):
    figure = Piece(path((0.5, (0, 0)), (0.6, (80, 0)), (0.9, end, "roll")))
    other = Piece((90, -40), hidden=lambda t, point: t > 0.3, handled=lambda t, point: t > 0.3)
    facts = only(NearMiss | Contact, detect_events(FAR_BALL, figure, other, phase=phase))
    assert [(fact.figure, fact.other) for fact in facts] == [(1, 2)] * met


@pytest.mark.parametrize("frame", range(31, 44))
def test_one_displaced_sighting_is_no_swerve(frame):
    slide = path((0.5, (0, 0)), (0.9, (160, 0), "roll"))
    figure = Piece(lambda t: (slide(t)[0], 8.0 * (round(t * 56) == frame)))
    assert only(NearMiss, detect_events(FAR_BALL, figure, Piece((80, -45)))) == []


@PHASES
def test_a_slow_chip_along_the_touchline_is_not_surely_out(phase):
    def flight(t):
        since = min(max(t - 0.5, 0), 0.8)
        return 300 * min(since, 0.4), 408 - 60 * since, max(1200 * since - 4905 * since**2, 0)

    striker = Piece(path((0.35, (-90, 408)), (0.5, (-21, 408)), (0.7, (-5, 408), "roll")))
    assert [each for each in crossings(detect_events(Piece(flight), striker, phase=phase)) if each[1] is YES] == []


@PHASES
def test_a_ball_that_is_nudged_over_the_touchline_is(phase):
    facts = detect_events(*shot((0, 400), (120, (20, 435), "roll")), phase=phase)
    assert [across for _, across, _ in crossings(facts)] == [YES]


@PHASES
def test_a_slow_ball_is_touched_before_it_has_visibly_moved(phase):
    ball = Piece(path((0.5, (0, 0)), (0.75, (10, 0), "roll")))
    striker = Piece(path((0.3, (-80, 0)), (0.5, (-21, 0)), (0.6, (-18, 0), "roll")))
    assert [touch.t for touch in only(Touch, detect_events(ball, striker, phase=phase))] == pytest.approx(
        [0.5], abs=0.012
    )
