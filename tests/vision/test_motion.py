"""Facts from scripted samples, with no pictures: each case is a path and what may be concluded from it."""

import math

import pytest

from rules.values.facts import Contact, Crossing, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, Roll, StoodUp, Touch
from rules.values.pitch import End, Side
from rules.values.position import Role
from simulation.studio import path
from tests.vision.scripts import CLOSE, NO, PHASES, RATES, YES, Piece, crossings, detect_events, never, only, shot


def in_the_net(t, point):
    return point[0] > 625


@RATES
@PHASES
@pytest.mark.parametrize("pace", [600, 2500, 7000])
def test_a_ball_that_stays_in_the_net_is_one_sure_goal(pace, phase, fps):
    facts = detect_events(*shot((380, 30), (pace, (645, -20)), (150, (628, -24), "roll")), fps=fps, phase=phase)
    assert crossings(facts) == [(End.RIGHT, YES, YES)]
    assert only(Crossing, facts)[0].t == pytest.approx(0.5 + 235 / pace, abs=0.06)


@RATES
@PHASES
def test_a_flick_and_its_touch_are_timed_between_frames(phase, fps):
    facts = detect_events(*shot((0, 0), (900, (200, 50), "roll")), fps=fps, phase=phase)
    (flick,), (touch,) = only(Flick, facts), only(Touch, facts)
    assert (touch.figure, touch.struck, touch.seen) == (1, True, True)
    assert touch.t == pytest.approx(0.5, abs=0.01)
    assert flick.t == pytest.approx(0.5 - 69 / 540, abs=0.02)
    assert flick.before.figures[0].outline.x == pytest.approx(-87.3, abs=1)
    assert [fact.t for fact in facts] == sorted(fact.t for fact in facts)
    assert [rest.place.x for rest in only(Rest, facts) if rest.figure is None][-1] == pytest.approx(200, abs=1)


@PHASES
@pytest.mark.parametrize("visible", [True, False])
def test_a_ball_that_bounces_out_of_the_net_has_scored(phase, visible):
    ball, striker = shot((380, 30), (6000, (650, -10)), (2200, (300, -50), "roll"))
    ball.hidden = never if visible else in_the_net
    assert crossings(detect_events(ball, striker, phase=phase)) == [(End.RIGHT, YES, YES)]


@RATES
@PHASES
def test_a_ball_off_the_post_has_not(phase, fps):
    facts = detect_events(*shot((380, 30), (3000, (587, 60)), (1500, (300, -80), "roll")), fps=fps, phase=phase)
    assert crossings(facts) == []
    turns = [*(rebound.off for rebound in only(Rebound, facts)), *(touch.figure for touch in only(Touch, facts)[1:])]
    assert turns == [Obstacle.GOAL_FRAME] or (fps == 30 and turns == [None])  # two frames may not show what it met


@RATES
@PHASES
def test_a_ball_off_the_bar_looks_over_the_line_but_is_never_a_sure_goal(phase, fps):
    facts = detect_events(
        *shot((380, 30), (3500, (587, 10, 51)), (1800, (450, 0)), (1500, (250, 0), "roll")), fps=fps, phase=phase
    )
    assert all(across is CLOSE for _, across, _ in crossings(facts))


@RATES
@PHASES
def test_a_chip_over_the_bar_is_out(phase, fps):
    ball, striker = shot((380, 30), (3000, (600, 0, 70)), (3000, (1200, -80, 60)))
    assert crossings(detect_events(ball, striker, fps=fps, phase=phase)) == [(End.RIGHT, YES, NO)]


def lob(start, apex, landing, resting):
    rising_s = math.sqrt(2 * apex / 9810)
    flight_s = rising_s + math.sqrt(2 * (apex - landing[2]) / 9810)
    pace, arc = math.dist(start, landing[:2]) / flight_s, []
    for n in range(1, 41):
        x, y = (a + (b - a) * n / 40 for a, b in zip(start, landing, strict=False))
        arc.append((pace, (x, y, apex - 9810 * (flight_s * n / 40 - rising_s) ** 2 / 2)))
    return shot(start, *arc, (120, resting, "roll"))


def lob_onto_the_roof(start, apex):
    return lob((start, 10), apex, (620, 10, 60), (626, 10, 60))


@RATES
@pytest.mark.parametrize("height", [0, 60], ids=["in", "on the roof"])
@pytest.mark.parametrize(("start", "apex"), [((480, 220), 110), ((520, -200), 80), ((450, 250), 130)])
def test_a_lob_from_the_wing_that_seems_to_cross_wide_is_referred(start, apex, height, fps):
    side = math.copysign(1, start[1])
    facts = detect_events(*lob(start, apex, (612, 25 * side, height), (626, 10 * side, height)), fps=fps, seconds=1.6)
    assert [into_goal for *_, into_goal in crossings(facts)] == [CLOSE]


@RATES
@PHASES
def test_a_shot_from_the_wing_into_the_side_of_the_net_is_out(phase, fps):
    pieces = shot((480, 260), (1500, (640, 74)), (200, (650, 90), "roll"))
    assert crossings(detect_events(*pieces, fps=fps, phase=phase)) == [(End.RIGHT, YES, NO)]


@RATES
def test_a_lob_whose_landing_is_hidden_is_referred(fps):
    ball, striker = lob_onto_the_roof(400, 130)
    ball.hidden = lambda t, point: 0.68 < t < 0.81
    assert [into_goal for *_, into_goal in crossings(detect_events(ball, striker, fps=fps, seconds=1.6))] == [CLOSE]


@RATES
@pytest.mark.parametrize("apex", [80, 110, 160])
@pytest.mark.parametrize("start", [400, 470, 560])
def test_a_lob_that_stops_on_the_roof_of_the_net_is_referred(start, apex, fps):
    facts = detect_events(*lob_onto_the_roof(start, apex), fps=fps, seconds=1.6)
    assert [into_goal for *_, into_goal in crossings(facts)] == [CLOSE]


@RATES
@pytest.mark.parametrize(("height", "verdict"), [(0, YES), (60, CLOSE)], ids=["in", "on the roof"])
def test_a_ball_whose_path_looks_level_is_found_on_the_roof_by_its_size(height, verdict, fps):
    pieces = shot((500, 10), (2400, (622 + 28 * (not height), 10, height)), (20, (622 + 26 * (not height), 10, height)))
    assert [into_goal for *_, into_goal in crossings(detect_events(*pieces, fps=fps))] == [YES]
    assert [into_goal for *_, into_goal in crossings(detect_events(*pieces, fps=fps, sized=True))] == [verdict]


@pytest.mark.parametrize(("fps", "lost"), [(20, None), (30, 18), (30, 19), (30, 20)])
def test_a_lob_is_referred_on_few_frames(fps, lost):
    facts = detect_events(*lob_onto_the_roof(470, 130), fps=fps, seconds=1.6, dropped=lambda t: round(t * fps) == lost)
    assert [into_goal for *_, into_goal in crossings(facts)] == [CLOSE]


@RATES
@PHASES
def test_a_soft_shot_in_off_the_post_is_no_lob(phase, fps):
    pieces = shot((450, 10), (1000, (590, 52)), (600, (640, 10)), (100, (632, 6), "roll"))
    assert crossings(detect_events(*pieces, fps=fps, phase=phase, seconds=1.6)) == [(End.RIGHT, YES, YES)]


@RATES
@pytest.mark.parametrize(("pace", "slowing"), [(700, 750), (1000, 1500), (2200, 2200)])
def test_a_soft_shot_that_slows_on_the_cloth_is_no_lob(pace, slowing, fps):
    legs = [(math.sqrt(pace**2 - slowing * (2 * gone - 5)), (450 + gone, 10)) for gone in range(5, 195, 5)]
    assert crossings(detect_events(*shot((450, 10), *legs, (100, (630, 10), "roll")), fps=fps)) == [
        (End.RIGHT, YES, YES)
    ]


@RATES
@pytest.mark.parametrize(
    ("start", "pace", "climb"),
    [(525, 1300, 1150), (520, 900, 1300), (540, 1000, 1100), (450, 1400, 1030), (550, 1350, 1420)],
)
def test_a_chip_from_close_range_that_is_still_rising_at_the_roof_is_referred(start, pace, climb, fps):
    times = [(622 - start) / pace * n / 20 for n in range(1, 21)]
    arc = [(pace, (start + pace * t, 10, climb * t - 9810 * t * t / 2)) for t in times]
    facts = detect_events(*shot((start, 10), *arc, (120, (624, 10, 62), "roll")), fps=fps, seconds=1.6)
    assert [into_goal for *_, into_goal in crossings(facts)] == [CLOSE]


@RATES
@PHASES
def test_a_shot_past_the_post_is_out(phase, fps):
    ball, striker = shot((380, 30), (4000, (679, 115)), (900, (560, 160), "roll"))
    assert crossings(detect_events(ball, striker, fps=fps, phase=phase))[0] == (End.RIGHT, YES, NO)


@RATES
@PHASES
def test_a_save_is_a_touch_by_the_keeper(phase, fps):
    ball, striker = shot((380, 30), (3000, (575, 0)), (1200, (350, -90), "roll"))
    facts = detect_events(ball, striker, Piece((590, 0), role=Role.KEEPER), fps=fps, phase=phase)
    assert crossings(facts) == []
    assert [(touch.figure, touch.struck) for touch in only(Touch, facts)] == [(1, True), (2, False)]


def test_a_shot_that_vanishes_into_the_goal_is_referred():
    ball, striker = shot((380, 30), (3000, (645, 0)))
    ball.hidden = lambda t, point: point[0] > 590
    assert crossings(detect_events(ball, striker)) == [(End.RIGHT, CLOSE, CLOSE)]


def test_a_ball_covered_just_short_of_the_goal_has_not_scored():
    ball, striker = shot((380, 0), (600, (559, 0), "roll"))
    ball.hidden = ball.handled = lambda t, point: 1.05 < t < 1.8
    facts = detect_events(ball, striker)
    assert crossings(facts) == []
    assert only(PickedUp, facts) == []


def test_a_ball_that_flickers_in_the_net_scores_once():
    ball, striker = shot((380, 30), (2500, (640, 0)))
    ball.hidden = lambda t, point: in_the_net(t, point) and t * 5 % 1 < 0.5
    assert crossings(detect_events(ball, striker, seconds=4)) == [(End.RIGHT, YES, YES)]


def test_frames_lost_at_the_goal_refer_the_call():
    ball, striker = shot((380, 30), (2500, (650, -10)), (1500, (300, -50), "roll"))
    assert crossings(detect_events(ball, striker, dropped=lambda t: 0.57 < t < 0.78)) == [(End.RIGHT, CLOSE, CLOSE)]


@pytest.mark.parametrize(
    ("legs", "expected"),
    [
        (((2500, (650, -10)), (1500, (300, -50), "roll")), [(End.RIGHT, CLOSE, CLOSE)]),
        (((2500, (650, -10)), (400, (560, -20), "roll")), [(End.RIGHT, CLOSE, CLOSE)]),
        (((2500, (645, -20)), (150, (628, -24), "roll")), [(End.RIGHT, YES, CLOSE)]),
        (((600, (400, 300), "roll"),), []),
    ],
)
def test_a_shot_that_is_all_in_lost_frames_is_referred_and_a_pass_is_not(legs, expected):
    assert crossings(detect_events(*shot((380, 30), *legs), dropped=lambda t: 0.48 < t < 0.78)) == expected


@pytest.mark.parametrize(("gap", "expected"), [(4, [YES]), (0.2, [CLOSE]), (-0.2, [CLOSE]), (-3, [])])
def test_a_ball_that_dies_at_the_touchline(gap, expected):
    facts = detect_events(*shot((0, 300), (350, (20, 411 + gap), "roll")))
    assert crossings(facts) == [(Side.TOP, across, NO) for across in expected]


@PHASES
def test_a_ball_back_off_the_barrier_between_two_frames_was_out(phase):
    ball, striker = shot((0, 100), (4000, (60, 479)), (2400, (150, -100), "roll"))
    ball.hidden = lambda t, point: point[1] > 405
    assert crossings(detect_events(ball, striker, phase=phase)) == [(Side.TOP, YES, NO)]


@pytest.mark.parametrize("visible", [True, False])
def test_a_carried_ball_crosses_no_line(visible):
    where = path((0.5, (500, 0)), (0.9, (700, 0, 50)), (1.5, (100, 0, 50)), (1.7, (0, 0)))

    def at_hand(t, point):
        return 0.3 < t < 1.9 and math.dist(point[:2], where(t)[:2]) < 60

    facts = detect_events(Piece(where, never if visible else at_hand, at_hand), Piece((450, 40)), seconds=3)
    assert [type(fact) for fact in facts if not isinstance(fact, Rest)] == [PickedUp, Placed]
    assert facts[-1].place.x == pytest.approx(0, abs=1)


def test_a_ball_that_rolls_out_beside_an_arm_was_not_carried():
    ball, striker = shot((0, 340), (400, (0, 460), "roll"))
    ball.handled = striker.hidden = striker.handled = lambda t, point: t > 0.2
    assert crossings(detect_events(ball, striker)) == [(Side.TOP, YES, NO)]


def test_a_ball_struck_under_the_hand_is_an_inferred_touch():
    ball, striker = shot((0, 0), (800, (300, 0), "roll"))
    for piece in (ball, striker):
        piece.hidden = piece.handled = lambda t, point: 0.2 < t < 1.2 and point[0] < 60
    facts = detect_events(ball, striker)
    assert [(touch.figure, touch.seen) for touch in only(Touch, facts)] == [(1, False)]
    assert only(Roll, facts)
    assert not [fact for fact in only(PickedUp, facts) if fact.figure is None]


@RATES
def test_a_deflection_is_a_touch_by_the_resting_figure(fps):
    ball, striker = shot((0, 0), (900, (150, 0)), (500, (220, 90), "roll"))
    facts = detect_events(ball, striker, Piece((165, -14.7)), fps=fps)
    assert [(touch.figure, touch.struck) for touch in only(Touch, facts)] == [(1, True), (2, False)]


def test_a_ball_that_just_passes_a_figure_has_not_touched_it():
    facts = detect_events(*shot((0, 0), (900, (300, 0), "roll")), Piece((150, 22.5)))
    assert [touch.figure for touch in only(Touch, facts)] == [1]


def test_a_figure_that_is_run_into_was_not_flicked():
    runner = Piece(path((0.5, (0, 0)), (0.6, (80, 0)), (0.8, (90, 0), "roll")))
    facts = detect_events(Piece((0, 200)), runner, Piece(path((0.6, (100, 0)), (1.0, (190, 0), "roll"))))
    assert [flick.figure for flick in only(Flick, facts)] == [1]
    assert [(contact.figure, contact.other) for contact in only(Contact, facts)] == [(1, 2)]


def test_a_figure_raised_by_hand_was_not_flicked():
    def at_hand(t, point):
        return 0.4 < t < 1.2

    fallen = Piece(path((0.7, (0, 0)), (0.9, (12, 0))), at_hand, at_hand, lying=lambda t, _: t < 0.8)
    facts = detect_events(Piece((0, 200)), fallen)
    assert {type(fact) for fact in facts[1:]} == {PickedUp, Placed, StoodUp}


@RATES
@pytest.mark.parametrize(("turns_at", "rebounds"), [(470, 1), (415, 0)])
def test_a_figure_that_comes_back_off_the_barrier_names_where_it_left(turns_at, rebounds, fps):
    slide = path((0.5, (0, turns_at - 170)), (0.7, (170, turns_at)), (1.2, (230, turns_at - 90), "roll"))
    found = only(Rebound, detect_events(Piece((-300, 0)), Piece(slide), fps=fps))
    assert [(fact.off, fact.figure) for fact in found] == [(Obstacle.BARRIER, 1)] * rebounds
    assert [(fact.place.x, fact.place.y) for fact in found] == [pytest.approx((100, 400), abs=2)] * rebounds


def test_one_stray_sample_is_no_ball_out_of_play():
    def stray(t):
        return (-45, -345) if 0.5 < t < 0.52 else (0, -300)

    facts = detect_events(Piece(stray, hidden=lambda t, point: t > 0.52))
    assert YES not in [fact.across for fact in only(Crossing, facts)]
