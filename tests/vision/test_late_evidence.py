"""What a piece did is decided from all that is seen of it, though some of that comes a few frames late."""

import math

import pytest

from rules.values.facts import Contact, Crossing, Flick, NearMiss, PickedUp, Placed, Touch
from rules.values.position import Figure, Outline, Position, Team
from simulation.perfect_camera import PITCH
from simulation.studio import path
from tests.vision.scripts import PHASES, Piece, detect_events, only, shot
from vision.events.figures import FigureMotion
from vision.events.glances import glance_facts
from vision.events.set_off import SetOff
from vision.events.trajectory import TrackSample, Trajectory

FAR_BALL = Piece((0, 300))


def hidden_between(start, stop):
    return {"hidden": lambda t, point: start < t < stop, "handled": lambda t, point: start < t < stop}


@PHASES
@pytest.mark.parametrize(("y", "knocked"), [(0, True), (-60, False)], ids=["glances off it", "passes it by"])
def test_a_figure_that_is_found_again_only_after_it_has_hit_another(y, knocked, phase):
    slide = path((0.62, (-14, y - 110)), (0.7, (-14, y - 14)), (1.2, (-190, y + 162), "roll"))
    mover, other = Piece(slide, **hidden_between(0.64, 0.745)), Piece(path((0.7, (0, 0)), (1.1, (70, 70), "roll")))
    facts = detect_events(FAR_BALL, mover, other, phase=phase)
    assert [(each.figure, each.other) for each in only(Contact, facts)] == [(1, 2)] * knocked
    assert (2 in {each.figure for each in only(Flick, facts)}) is not knocked


def rolled_to_the_centre(start, end):
    """A ball struck at 0.5 s that turns at the centre spot at 0.9 s, and the figure that strikes it."""
    _, striker = shot(start, (math.hypot(*start) / 0.4, (0, 0)))
    return Piece(path((0.5, start), (0.9, (0, 0)), (1.3, end, "roll"))), striker


@PHASES
def test_a_figure_that_stops_as_it_meets_the_rolling_ball_was_moving(phase):
    slide = path((0.786, (-101, 0)), (0.9, (-21, 0)), (0.95, (-21, 0)), (1.2, (-100, 60), "roll"))
    touches = only(Touch, detect_events(*rolled_to_the_centre((0, 150), (30, -60)), Piece(slide), phase=phase))
    assert [each.struck for each in touches if each.figure == 2] == [True]


@PHASES
@pytest.mark.parametrize(("end", "struck"), [((100, 140), True), ((25, 35), False)], ids=["faster", "slower"])
def test_a_ball_that_leaves_a_figure_faster_than_it_came_was_struck(end, struck, phase):
    facts = detect_events(*rolled_to_the_centre((150, -100), end), Piece((-5, -20.4)), phase=phase)
    assert [(each.struck, each.seen) for each in only(Touch, facts) if each.figure == 2] == [(struck, not struck)]


@PHASES
@pytest.mark.parametrize("end", [(-20, 40), (-4, 0), (300, 0)], ids=["swerves", "stops dead", "is driven on"])
def test_a_plain_blow_to_the_ball_is_a_touch_though_no_figure_is_known_to_be_near(end, phase):
    far_off = Piece((0, -150), **hidden_between(0.4, 3))
    touches = only(Touch, detect_events(*rolled_to_the_centre((-160, 0), end), far_off, phase=phase))
    assert [each.t for each in touches if each.t > 0.7] == [pytest.approx(0.9, abs=0.03)]


@PHASES
def test_a_rolling_ball_that_is_driven_on_is_not_surely_struck_by_whichever_figure_has_moved(phase):
    moved_later = Piece(path((1.0, (-50, -40)), (1.2, (30, -10))), **hidden_between(0.4, 1.3))
    touches = only(Touch, detect_events(*rolled_to_the_centre((-160, 0), (300, 0)), moved_later, phase=phase))
    assert [each.seen for each in touches if each.t > 0.7] == [False]


@PHASES
def test_a_ball_that_a_hand_takes_is_not_surely_struck_by_a_figure_that_was_moved_beside_it(phase):
    def carry(t):
        share = min(max((t - 0.9) / 0.4, 0), 1)
        return 45 * share**2 * (3 - 2 * share), 0

    figure = Piece(path((0.5, (-35, 25)), (0.8, (-12, -22))), **hidden_between(0.45, 1.02))
    ball = Piece(carry, handled=lambda t, point: 0.6 < t < 1.4)
    assert [each for each in only(Touch, detect_events(ball, figure, phase=phase)) if each.seen] == []


@PHASES
@pytest.mark.parametrize("in_a_hand", [False, True], ids=["rolls", "is carried"])
def test_a_ball_that_had_seemed_to_be_picked_up_is_followed_once_it_rolls_clear_of_the_hands(in_a_hand, phase):
    where = path((0.5, (300, 0)), (0.9, (380, 0)), (1.3, (420, 0)), (2.3, (640, 0), "roll"))
    ball = Piece(where, hidden=lambda t, point: 0.45 < t < 1.1, handled=lambda t, point: t < 1.35 or in_a_hand)
    facts = detect_events(ball, seconds=3, phase=phase)
    expected = [PickedUp, Placed] if in_a_hand else [PickedUp, Crossing]
    assert [type(each) for each in only(PickedUp | Placed | Touch | Crossing, facts)] == expected


@PHASES
@pytest.mark.parametrize(("y", "seen"), [(-21, True), (-38, False)], ids=["meets it", "passes clear"])
def test_a_figure_that_slides_straight_past_a_turn_of_the_ball_has_not_surely_made_it(y, seen, phase):
    slide = path((0.8, (-150, y)), (0.9, (0, y)), (1.4, (375, y), "roll"))
    touches = only(Touch, detect_events(*rolled_to_the_centre((60, 140), (-30, 60)), Piece(slide), phase=phase))
    assert [each.seen for each in touches if each.t > 0.7] == [seen]


@PHASES
@pytest.mark.parametrize("apex_mm", [0, 90], ids=["rolled", "was chipped"])
def test_a_ball_that_turns_as_it_comes_down_beside_a_figure_has_not_surely_touched_it(apex_mm, phase):
    level, (_, striker) = (
        Piece(path((0.5, (400, 0)), (1.5, (0, 0)), (1.9, (-30, 60), "roll"))),
        shot((400, 0), (400, (0, 0))),
    )

    def flight(t):
        x, y, _ = level.at(t)
        return x, y, max(apex_mm - 4905 * (t - 1.365) ** 2, 0)

    facts = detect_events(Piece(flight), striker, Piece((-13, -16.5)), phase=phase, sized=True)
    assert [each.seen for each in only(Touch, facts) if each.figure == 2] == [not apex_mm]


@PHASES
@pytest.mark.parametrize("falls", [True, False])
def test_two_sliding_figures_have_met_whether_or_not_one_of_them_falls(falls, phase):
    chaser = Piece(path((0.6, (-220, -6)), (0.8, (-20, -6)), (1.2, (60, -30), "roll")))
    chased = Piece(
        path((0.5, (-120, 0)), (0.8, (0, 0)), (1.3, (230, 40), "roll")), lying=lambda t, _: falls and t > 0.86
    )
    facts = only(Contact | NearMiss, detect_events(FAR_BALL, chaser, chased, phase=phase))
    assert [{each.figure, each.other} for each in facts if 0.75 < each.t < 0.85] == [{1, 2}]


@PHASES
def test_a_ball_that_grazes_a_figure_before_it_is_first_seen_to_move_has_touched_it(phase):
    ball = Piece(path((0.5, (0, 0)), (0.52, (12, 0)), (1.3, (240, -30), "roll")), hidden=lambda t, _: 0.5 < t < 0.52)
    _, striker = shot((0, 0), (600, (100, 0)))
    striker = Piece(lambda t, where=striker.where: where(min(t, 0.5)))
    facts = detect_events(ball, striker, Piece(path((0.52, (14, 21)), (0.55, (14.3, 22.6), "roll"))), phase=phase)
    assert [(each.figure, each.struck) for each in only(Touch, facts)] == [(1, True), (2, False)]


@PHASES
def test_a_figure_that_is_driven_into_the_ball_is_hit_before_it_plays_it(phase):
    mover = Piece(path((0.6, (0, -120)), (0.7, (0, -41)), (0.8, (0, -38), "roll")))
    driven = Piece(path((0.7, (0, -21)), (0.85, (3, -12), "roll")))
    facts = detect_events(Piece(path((0.7, (0, 0)), (1.2, (0, 110), "roll"))), mover, driven, phase=phase)
    assert [(type(each), each.figure) for each in only(Contact | Touch, facts)] == [(Contact, 1), (Touch, 2)]


@PHASES
def test_a_figure_that_sets_off_as_fast_as_the_ball_that_passes_it_was_not_surely_touched(phase):
    ball = Piece(path((0.3, (-150, 0)), (1.3, (230, 0))), hidden=lambda t, _: 0.69 < t < 0.75)
    figure = Piece(path((0.7, (20, -17)), (1.05, (80, -67), "roll")))
    assert [each for each in only(Touch, detect_events(ball, figure, phase=phase)) if each.figure and each.seen] == []


@pytest.mark.parametrize(
    ("ball_x", "heading", "sent"),
    [(21, (-3, -5), True), (21, (5, 3), False), (30, (-3, -5), False)],
    ids=["at a wide angle", "towards the ball", "with the ball clear"],
)
def test_a_figure_that_leaves_the_moving_ball_may_have_been_sent_by_it(ball_x, heading, sent):
    ball = Trajectory()
    for t, x in ((0.66, ball_x + 20), (0.68, ball_x + 10), (0.7, ball_x)):
        ball.add(TrackSample(t, Outline(x, 0, 11, 0.3)))
    set_off = SetOff(TrackSample(0.68, Outline(0, 0, 10, 0.3)), [TrackSample(0.7, Outline(*heading, 10, 0.3))])
    assert set_off.moved_away_from(ball) is sent


@PHASES
def test_a_nudge_that_shows_only_after_the_striker_has_hit_a_figure_is_not_surely_the_later(phase):
    ball = Piece(path((0.7, (0, 0)), (0.9, (-3, 0.75), "roll")))
    striker = Piece(path((0.6, (24, 58)), (0.7, (20.7, -3)), (0.707, (20.4, -7)), (1.0, (10, -33), "roll")))
    other = Piece(path((0.707, (39, -14)), (1.0, (46, -18), "roll")))
    touches = only(Touch, detect_events(ball, striker, other, phase=phase))
    assert touches
    assert [each for each in touches if each.seen and each.t > 0.745] == []


def test_a_figure_that_is_lost_as_it_slides_and_found_further_back_has_its_flick_reported_once():
    def sample(t, mm, **flags):
        return TrackSample(t, Outline(mm, 0, 10, 0.3), **flags)

    still = [sample(-0.02, 0), *(sample(t, 0, resting=True) for t in (0, 0.8, 1))]
    times = (0.016, 0.034, 0.087, 0.105, 0.14, 0.158, 0.176)
    slide = [sample(1 + t, 520 * t - 600 * t * t, handled=t < 0.04) for t in times]
    found = [sample(2.16 + n / 56, 45, handled=n < 2) for n in range(5)]
    figure = Figure(1, Team.HOME, still[0].outline)
    motion = FigureMotion(figure, True, PITCH, {}, Trajectory())
    position = Position(0, None, (figure,))
    facts = [fact for each in (*still, *slide, *found) for fact in motion.observe(figure, each, lambda t: position)]
    assert len(only(Flick, facts)) == 1


@pytest.mark.parametrize(("onward_mm_s", "seen"), [(0, True), (480, False)], ids=["stops dead", "rolls on"])
def test_a_figure_that_sets_off_beside_the_ball_was_surely_touched_only_if_the_ball_slowed(onward_mm_s, seen):
    figure, ball = Figure(1, Team.HOME, Outline(21, 0, 10, 0.3)), Trajectory()
    motion = FigureMotion(figure, True, PITCH, {}, ball)
    for t in (n / 25 for n in range(-5, 6)):
        ball.add(TrackSample(t, Outline(t * (500 if t < 0 else onward_mm_s), 0, 11, 0.3)))
        motion.path.add(TrackSample(t, Outline(21 + 300 * max(t, 0), 0, 10, 0.3)))
    (touch,) = glance_facts(motion, 0.0, ball, [], lambda t: Position(t, None, (figure,)))
    assert touch.seen is seen


@PHASES
@pytest.mark.parametrize(("clear_mm", "figures"), [(0, (1,)), (8, ())], ids=["against it", "clear of it"])
def test_a_figure_that_slides_beside_the_ball_as_it_leaves_may_have_touched_it(clear_mm, figures, phase):
    ball, striker = shot((0, 180), (800, (0, 560)))
    blocker = Piece(path((0.66, (-22.5 - clear_mm, 256)), (1.2, (-22.5 - clear_mm, 646), "roll")))
    (crossing,) = only(Crossing, detect_events(ball, blocker, striker, phase=phase))
    assert crossing.unaccounted == figures


def test_a_ball_that_rested_on_the_line_and_is_played_over_it_crosses_again():
    ball = Piece(path((0.3, (0, 350)), (0.9, (0, 410.7), "roll"), (1.6, (0, 410.7)), (1.9, (0, 450), "roll")))
    striker = Piece(path((1.5, (0, 340)), (1.6, (0, 389.7)), (1.8, (0, 400), "roll")))
    facts = detect_events(ball, striker, seconds=3)
    assert [(round(each.t), each.across) for each in only(Crossing, facts)] == [(1, "close"), (2, "yes")]


@PHASES
def test_a_figure_that_barely_reaches_a_resting_ball_has_not_surely_struck_it(phase):
    ball = Piece(path((1.0, (0, 0)), (1.25, (7, 0), "roll")))
    striker = Piece(path((0.5, (-160, 0)), (1.06, (-19.4, 0), "roll")))
    (touch,) = only(Touch, detect_events(ball, striker, phase=phase))
    assert (touch.figure, touch.seen) == (1, False)
