"""No few bad samples make a call, and a cut in the film is not taken for play."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.values.facts import Contact, Crossing, Cut, Flick, NearMiss, Touch
from rules.values.pitch import End, Side
from rules.values.position import Outline
from simulation.studio import path
from tests.vision.scripts import CLOSE, NO, RATES, YES, Piece, crossings, detect_events, only, shot
from tests.vision.test_motion import lob
from vision.events.close_passes import ClosePassDetector
from vision.events.trajectory import TrackSample, Trajectory


def displaced(ball, fps, shifts):
    """`shifts` gives, by frame, how far the sample is off."""
    where = ball.where

    def seen_at(t):
        (x, y, *lift), shift = where(t), shifts.get(round(t * fps), 0)
        return (x + shift.real, y + shift.imag, *lift)

    return Piece(seen_at)


def surely_crosses(fps, pace, inside_mm, first_s, gaps, shifts, in_goal_mouth=False):
    """The ball rolls along a touchline, or along the goal line between the posts, and is never wholly over it."""
    frames = [round(first_s * fps) + sum(gaps[:n]) for n in range(len(gaps) + 1)]
    if in_goal_mouth:
        x, pace, shifts = 611 - inside_mm, min(pace, 340), [shift * -1j for shift in shifts]
        ball, striker = shot((x, -40), (pace, (x, -40 + pace**2 / 1500), "roll"))
    else:
        ball, striker = shot((-300, 411 - inside_mm), (pace, (-300 + pace**2 / 1500, 411 - inside_mm), "roll"))
    facts = detect_events(displaced(ball, fps, dict(zip(frames, shifts, strict=False))), striker, fps=fps, seconds=1.8)
    return YES in [fact.across for fact in only(Crossing, facts)]


SHIFTS = st.builds(lambda mm, turn: mm * 1j**turn, st.floats(2, 12), st.floats(0, 2))


@settings(max_examples=150)
@given(
    fps=st.sampled_from([30, 56]),
    pace=st.floats(150, 1150),  # any faster, and it really rolls over the goal line
    inside_mm=st.floats(0.5, 4),
    first_s=st.floats(0.5, 1.4),
    gaps=st.lists(st.integers(1, 3), max_size=2),
    shifts=st.tuples(SHIFTS, SHIFTS, SHIFTS) | SHIFTS.map(lambda shift: (shift,) * 3),
    in_goal_mouth=st.booleans(),
)
def test_up_to_three_displaced_samples_make_no_sure_crossing(**case):
    assert not surely_crosses(**case)


@pytest.mark.parametrize(
    ("fps", "pace", "inside_mm", "first_s", "gaps", "shifts"),
    [
        (30, 150, 1.0, 1.0, [3, 3], [2j] * 3),
        (30, 150, 0.5, 0.53, [1, 2], [9.57j] * 3),
        (30, 176, 2.0, 0.9, [1, 1], [9j] * 3),
        (30, 234, 1.0, 0.57, [1], [5.9 + 8.5j] * 2),
        (56, 153, 1.1, 0.53, [2, 1], [-3 + 6.7j, -7.2 + 1.3j, -1.6 + 6.2j]),
    ],
)
def test_nor_do_those_of_a_ball_that_was_softly_struck(fps, pace, inside_mm, first_s, gaps, shifts):
    assert not surely_crosses(fps, pace, inside_mm, first_s, gaps, shifts)


@RATES
def test_a_ball_that_does_drift_across_is_surely_out_for_all_its_outliers(fps):
    ball, striker = shot((-300, 400), (700, (20, 418), "roll"))
    shifts = dict.fromkeys(range(fps, fps + 3), -6j)
    assert crossings(detect_events(displaced(ball, fps, shifts), striker, fps=fps)) == [(Side.TOP, YES, NO)]


@RATES
@pytest.mark.parametrize("height", [0, 60], ids=["in", "on the roof"])
def test_a_lob_whose_whole_flight_is_hidden_is_referred(height, fps):
    ball, striker = lob((450, 10), 110, (620, 10, height), (626, 10, height))
    ball.hidden = ball.handled = lambda t, point: t > 0.45 and point[0] < 621
    assert [(line, goal) for line, _, goal in crossings(detect_events(ball, striker, fps=fps))] == [(End.RIGHT, CLOSE)]


def jumping(before, after):
    return Piece(lambda t: before if t < 1 else after)


@RATES
@pytest.mark.parametrize("ball_after", [(630, 0), (100, 440), (0, 0)], ids=["in the net", "out", "in play"])
def test_pieces_that_jump_are_a_cut_and_no_play(ball_after, fps):
    facts = detect_events(
        jumping((380, 30), ball_after), jumping((300, 30), (200, 100)), jumping((0, 90), (70, 200)), fps=fps
    )
    assert [cut.t for cut in only(Cut, facts)] == [pytest.approx(1, abs=0.04)]
    assert only(Crossing | Touch | Flick, facts) == []


@pytest.mark.parametrize(("gap", "told"), [(-0.3, [NearMiss]), (0.3, [NearMiss]), (4, [])])
def test_a_figure_that_shaves_another_may_have_touched_it(gap, told):
    runner = Piece(path((0.5, (0, 0)), (1.1, (300, 0), "roll")))
    facts = detect_events(Piece((0, 200)), runner, Piece((120, 20 + gap)))
    assert [type(fact) for fact in only(NearMiss | Contact, facts)] == told


def test_two_sliding_figures_that_turn_each_other_aside_have_met():
    def runner(side):
        meeting, stop = (100, 10 * side), (100 + 90 * math.cos(0.5), side * (10 + 90 * math.sin(0.5)))
        return Piece(path((0.5, (0, 65 * side)), (0.68, meeting), (1.0, stop, "roll")))

    (contact,) = only(Contact, detect_events(Piece((0, 300)), runner(1), runner(-1)))
    assert ({contact.figure, contact.other}, contact.seen) == ({1, 2}, False)
    assert contact.t == pytest.approx(0.68, abs=0.02)


@pytest.mark.parametrize("gap", [8, 16])
def test_a_hard_flick_from_rest_touches_no_figure_that_stays_where_it_was(gap):
    runner = Piece(path((0.5, (0, 0)), (0.53, (130, 0)), (0.9, (330, 0), "roll")))
    assert only(NearMiss | Contact, detect_events(Piece((0, 200)), runner, Piece((60, 20 + gap)), fps=56)) == []


def test_a_figure_that_sets_off_beside_a_ball_that_only_draws_away_was_not_surely_touched_by_it():
    ball, striker = shot((0, 0), (500, (-150, -50), "roll"))
    beside = Piece(path((0.55, (0, 28)), (0.9, (15, 110), "roll")))
    assert [fact.figure for fact in only(Touch, detect_events(ball, striker, beside, fps=30)) if fact.seen] == [1]


def test_a_bend_at_the_ball_is_no_sign_of_a_contact_with_a_figure_passed_just_before():
    runner = Piece(path((0.5, (0, 0)), (0.8, (140, 0)), (0.9, (141, -4), "roll")))
    ball = Piece(path((0.8, (161, 0)), (1.4, (260, 4), "roll")))
    assert only(Contact, detect_events(ball, runner, Piece((122, 20.2)))) == []


def test_two_samples_with_one_time_beside_another_piece_are_no_graze():
    paths, detector = {1: Trajectory(), 2: Trajectory()}, ClosePassDetector()
    for x in (0, 1):
        paths[1].add(TrackSample(1.0, Outline(x, 0, 10, 0.3)))
    paths[2].add(TrackSample(1.0, Outline(0, 20, 10, 0.3)))
    detector.moved(1, paths)
    assert detector.undecided_from == 1.0
    assert [*detector.settled(2.0, paths, fallen=set())] == []


@pytest.mark.parametrize(("moved_mm", "told"), [(0.0, NearMiss), (0.28, Contact), (-0.28, None)])
def test_a_shaved_figure_was_touched_if_its_averaged_place_soon_shifts_away(moved_mm, told):
    runner = Piece(path((0.5, (0, 0)), (1.1, (300, 0), "roll")))
    shaved = Piece(lambda t: (120, 20 + moved_mm * (t > 0.85)))
    facts = only(NearMiss | Contact, detect_events(Piece((0, 200)), runner, shaved))
    assert (Contact in map(type, facts)) == (told is Contact)
    assert told is None or [type(fact) for fact in facts] == [told]


def test_a_ball_that_speeds_up_beside_a_hidden_figure_was_touched():
    ball, striker = shot((0, 0), (250, (90, 0), "roll"))
    gentle = ball.where
    ball.where = lambda t: gentle(t) if t < 0.75 else (gentle(0.75)[0] + min(t - 0.75, 0.3) * 1000, 0)
    hidden = Piece((20, 60), hidden=lambda t, point: t > 0.2)
    touches = only(Touch, detect_events(ball, striker, hidden))
    # The script stops the ball dead, which is a further blow.
    assert [(each.figure, each.seen) for each in touches] == [(1, True), (2, False), (None, False)]


def test_a_figure_beside_the_post_is_not_surely_what_the_ball_came_off():
    ball, striker = shot((450, 62), (900, (587, 62)), (500, (480, 62), "roll"))
    _, rebound = only(Touch, detect_events(ball, striker, Piece((606, 72))))
    assert (rebound.figure, rebound.seen) == (2, False)
