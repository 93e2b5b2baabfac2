"""A figure's slide is told from a carry, despite outliers, and whatever came just before it."""

import pytest

from rules.values.facts import Contact, Flick, NearMiss, PickedUp, Placed, Touch
from rules.values.position import Role
from simulation.studio import path
from tests.vision.scripts import PHASES, Piece, detect_events, only

FAR_BALL = Piece((0, 300))


def held_until(stop):
    return lambda t, point: 0.2 < t < stop


def carried_then_flicked(pause_s):
    """A hand takes a piece from the centre to (60, 0), and it sets off again after a pause."""
    slide = path((1.2 + pause_s, (60, 0)), (1.6 + pause_s, (60, 160), "roll"))
    return lambda t: (60 * min(max((t - 0.4) / 0.8, 0), 1) ** 2, 0) if t < 1.2 else slide(t)


@pytest.mark.parametrize("frame", range(29, 42))
def test_one_displaced_sighting_leaves_one_flick(frame):
    slide = path((0.5, (0, 0)), (0.8, (80, 0), "roll"))
    figure = Piece(lambda t: (slide(t)[0], 7.0 * (round(t * 56) == frame)), handled=held_until(0.52))
    facts = detect_events(FAR_BALL, figure)
    assert (len(only(Flick, facts)), only(PickedUp, facts)) == (1, [])


@PHASES
def test_a_figure_flicked_just_after_it_is_put_down(phase):
    facts = detect_events(FAR_BALL, Piece(carried_then_flicked(0.12), handled=held_until(1.33)), phase=phase)
    (placed,), (flick,) = only(Placed, facts), only(Flick, facts)
    assert (placed.place.x, flick.place.x, flick.t) == pytest.approx((60, 60, 1.32), abs=1)
    assert placed.t <= flick.t == pytest.approx(1.32, abs=0.04)


@PHASES
def test_a_ball_played_just_after_it_is_put_down(phase):
    striker = Piece(path((1.24, (60, -80)), (1.32, (60, -21)), (1.5, (60, -5), "roll")))
    facts = detect_events(Piece(carried_then_flicked(0.12), handled=held_until(1.2)), striker, phase=phase)
    assert [type(fact) for fact in only(PickedUp | Placed | Touch, facts)] == [PickedUp, Placed, Touch]


@PHASES
def test_a_base_that_sets_off_faster_than_the_ball_beside_it_was_flicked(phase):
    ball = Piece(path((0.3, (-60, 0)), (1.1, (20, 0), "roll")))
    figure = Piece(path((0.62, (-4, 20)), (1.0, (40, 180), "roll")))
    facts = detect_events(ball, figure, phase=phase)
    assert [flick.figure for flick in only(Flick, facts)] == [1]
    assert [touch for touch in only(Touch, facts) if touch.figure == 1 and touch.seen] == []


@PHASES
def test_two_sliding_figures_that_meet_between_frames(phase):
    fast = Piece(path((0.4, (-150, 0)), (0.55, (0, 0)), (0.75, (35, 0), "roll")))
    slow = Piece(path((0.4, (-20, -45)), (0.55, (20, 0)), (0.9, (160, 50), "roll")))
    assert [{each.figure, each.other} for each in only(Contact, detect_events(FAR_BALL, fast, slow, phase=phase))] == [
        {1, 2}
    ]


@pytest.mark.parametrize(("y", "suspected"), [(10, [(1, 2)]), (60, [])])
def test_a_slide_that_goes_from_sight_may_hit_what_lies_ahead(y, suspected):
    figure = Piece(path((0.5, (0, 0)), (1.0, (250, 0), "roll")), hidden=lambda t, point: t > 0.65)
    facts = detect_events(FAR_BALL, figure, Piece((200, y)))
    assert [(each.figure, each.other) for each in only(NearMiss, facts)] == suspected


@pytest.mark.parametrize(("x", "suspected"), [(566, [(1, 2)]), (540, [])])
def test_a_slide_that_ends_at_a_goalkeeper_may_have_touched_it(x, suspected):
    facts = detect_events(
        FAR_BALL, Piece(path((0.5, (450, 0)), (0.9, (x, 0), "roll"))), Piece((588, 0), role=Role.KEEPER)
    )
    assert [(each.figure, each.other) for each in only(NearMiss, facts)] == suspected
