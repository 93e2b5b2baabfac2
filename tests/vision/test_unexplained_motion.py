"""Motion that is hidden, or that no contact explains, is reported. So is a ball that may only seem to be out."""

import pytest

from rules.values.facts import Contact, Flick, NearMiss, Occluded, Roll, Touch
from rules.values.position import Figure, Outline, Position, Role, Team
from simulation.studio import path
from tests.vision.scripts import PHASES, RATES, YES, Piece, crossings, detect_events, only, shot
from vision.events.collisions import unsure_if_apart
from vision.events.trajectory import TrackSample, Trajectory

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


def flicked_from(start, to):
    """A figure that a finger sends off at 0.7 s."""
    return Piece(path((0.7, start), (1.1, to, "roll")), handled=lambda t, point: 0.4 < t < 0.74)


@PHASES
@pytest.mark.parametrize(("y", "seen"), [(0, False), (70, True)], ids=["heading for it", "passing it by"])
def test_a_figure_that_sets_off_as_a_lost_one_would_arrive_is_not_surely_flicked(y, seen, phase):
    hidden = {"hidden": lambda t, point: t > 0.6, "handled": lambda t, point: t > 0.6}
    lost = Piece(path((0.45, (-250, y)), (0.7, (-20, y))), **hidden)
    flicks = only(Flick, detect_events(FAR_BALL, flicked_from((0, 0), (150, 0)), lost, phase=phase))
    assert [flick.seen for flick in flicks if flick.figure == 1] == [seen]


@PHASES
@pytest.mark.parametrize(
    ("slide", "seen"),
    [
        (path((0.5, (0, -140)), (0.7, (0, -20)), (0.75, (0, -17), "roll")), True),
        (path((0.5, (-130, -20)), (0.7, (0, -20)), (1.3, (190, -20), "roll")), False),
    ],
    ids=["stops", "goes on"],
)
def test_a_contact_is_sure_only_if_the_mover_gave_up_its_speed(slide, seen, phase):
    mover, other = Piece(slide), Piece(path((0.7, (0, 0)), (1.0, (0, 90), "roll")))
    assert [contact.seen for contact in only(Contact, detect_events(FAR_BALL, mover, other, phase=phase))] == [seen]


@PHASES
def test_a_striker_that_follows_up_its_shot_at_once_may_meet_the_rebound(phase):
    ball = Piece(path((0.5, (0, 0)), (0.62, (80, 0)), (0.78, (60, 75)), (1.2, (42, 170), "roll")))
    striker = Piece(path((0.35, (-70, -60)), (0.5, (-16, -14)), (0.78, (41, 66)), (1.0, (45, 85), "roll")))
    keeper = Piece((106, -4), role=Role.KEEPER)
    facts = only(Touch | NearMiss, detect_events(ball, striker, keeper, phase=phase))
    assert [fact.t for fact in facts if fact.figure == 1 and fact.t > 0.7]


@PHASES
@pytest.mark.parametrize(("rise_mm_s", "sure"), [(0, True), (1200, False)], ids=["rolls", "is chipped"])
def test_a_slow_ball_that_looks_large_may_be_in_the_air(rise_mm_s, sure, phase):
    def flight(t):
        since = min(max(t - 1.0, 0), 0.8)
        return 150 + 150 * min(t, 0.6) + 200 * since, 200, max(rise_mm_s * since - 4905 * since**2, 0)

    striker = Piece(path((0.85, (150, 200)), (1.0, (219, 200)), (1.1, (224, 200), "roll")))
    rolls = only(Roll, detect_events(Piece(flight), striker, phase=phase, sized=True))
    assert {roll.place.sigma < 3 for roll in rolls if 1.09 < roll.t < 1.16} == {sure}


@pytest.mark.parametrize(("gap_mm", "timing_s", "seen"), [(1, 0.002, True), (9, 0.002, False), (9, 0.012, True)])
def test_a_standing_figure_is_surely_touched_only_if_the_ball_turned_against_it(gap_mm, timing_s, seen):
    ball = Trajectory()
    for t in (-0.04, -0.02, 0.0):
        ball.add(TrackSample(t, Outline(600 * t, 0, 11, 0.5), timing_s=timing_s))
    position = Position(0.0, None, (Figure(1, Team.HOME, Outline(21 + gap_mm, 0, 10, 0.3)),))
    touch = Touch(t=0.0, place=Outline(0, 0, 11, 0.5), figure=1, struck=False, position=position)
    assert unsure_if_apart(touch, ball).seen is seen
