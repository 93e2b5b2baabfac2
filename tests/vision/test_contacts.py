"""Contacts that are easy to miss or to put in the wrong order, from scripted samples."""

import pytest

from rules.values.facts import Contact, Crossing, Flick, NearMiss, Occluded, Rest, Touch
from rules.values.position import Role
from simulation.studio import path
from tests.vision.scripts import PHASES, Piece, detect_events, only, shot

FAR_BALL = Piece((0, 300))


def at_a_finger(start, stop):
    return lambda t, point: start < t < stop


@PHASES
@pytest.mark.parametrize(("again", "flicks"), [(True, 2), (False, 1)])
def test_a_figure_flicked_again_under_the_finger_has_two_flicks(again, flicks, phase):
    first = (0.5, (0, 0)), (0.8, (80, 0), "roll")
    legs = (*first, (0.85, (80, 0)), (1.1, (80, 55), "roll")) if again else first
    figure = Piece(path(*legs), hidden=lambda t, point: 0.72 < t < 0.89, handled=at_a_finger(0.7, 0.95))
    facts = detect_events(FAR_BALL, figure, phase=phase)
    assert len(only(Flick, facts)) == flicks
    kinds = [type(fact) for fact in facts if getattr(fact, "figure", None) == 1]
    assert kinds == [Flick, Occluded, Rest, *[Flick, Rest] * again]


@PHASES
def test_a_ball_that_lies_against_a_figure_is_struck_first_and_meets_it_second(phase):
    ball = Piece(path((0.5, (0, 0)), (0.55, (1, 0), "roll")))
    striker = Piece(path((0.4, (-80, 0)), (0.5, (-21, 0)), (0.55, (-20, 0), "roll")))
    trapped = Piece(path((0.501, (21.3, 0)), (0.75, (75, 0), "roll")))
    facts = detect_events(ball, striker, trapped, phase=phase)
    assert [(touch.figure, touch.struck) for touch in only(Touch, facts)] == [(1, True), (2, False)]
    assert [flick.figure for flick in only(Flick, facts)] == [1]


@PHASES
@pytest.mark.parametrize(("y", "nudge_mm", "touches"), [(-21, 1.5, [1]), (-22, 0.0, [])])
def test_a_graze_shows_in_where_the_ball_lies_afterwards(y, nudge_mm, touches, phase):
    ball = Piece(path((0.6, (0, 0)), (0.65, (0, nudge_mm), "roll")))
    figure = Piece(path((0.5, (-50, y)), (0.6, (0, y)), (0.8, (40, y), "roll")))
    facts = detect_events(ball, figure, phase=phase)
    assert [touch.figure for touch in only(Touch, facts)] == touches
    assert all(near.probability < 0.5 for near in only(NearMiss, facts))


@PHASES
@pytest.mark.parametrize(("after", "contacts"), [((500, 70), [(1, 2)]), (None, [])])
def test_a_figure_that_turns_at_a_goalkeeper_has_hit_it(after, contacts, phase):
    y = 8 if after else 45
    figure = Piece(
        path(
            (0.5, (330, y)),
            (0.55, (397, y)),
            (0.6, (458, y)),
            (0.65, (514, y)),
            (0.7, (565, y)),
            (1.0, after or (650, y), "roll"),
        )
    )
    facts = detect_events(FAR_BALL, figure, Piece((585, 0), role=Role.KEEPER), phase=phase)
    assert [(each.figure, each.other) for each in only(Contact, facts)] == contacts


@PHASES
@pytest.mark.parametrize("ball_first", [True, False])
def test_a_touch_and_a_contact_in_one_frame_are_ordered_by_where_they_were(ball_first, phase):
    ball_x, base_x = (0, 7) if ball_first else (7, 0)  # of the striker, as it meets each
    ball = Piece(path((0.5 + ball_x / 900, (ball_x + 12.6, 16.8)), (0.9, (ball_x + 72.6, 96.8), "roll")))
    base = Piece(path((0.5 + base_x / 900, (base_x + 12, -16)), (0.7, (base_x + 36, -48), "roll")))
    striker = Piece(path((0.4, (-100, 0)), (0.5, (0, 0)), (0.51, (9, 0)), (0.7, (40, 0), "roll")))
    facts = [fact for fact in detect_events(ball, striker, base, phase=phase) if isinstance(fact, Touch | Contact)]
    assert [type(fact) for fact in facts] == ([Touch, Contact] if ball_first else [Contact, Touch])


@PHASES
def test_a_figure_that_is_flicked_again_may_graze_the_ball_that_it_has_just_played(phase):
    ball = Piece(path((0.5, (0, 0)), (0.6, (12, 0), "roll"), (0.74, (12, 0)), (0.79, (12, 1.5), "roll")))
    first = (0.4, (-50, -12)), (0.5, (-17.2, -12)), (0.58, (-14, -21), "roll")
    figure = Piece(path(*first, (0.69, (-14, -21)), (0.74, (12, -21)), (0.94, (60, -21), "roll")))
    facts = detect_events(ball, figure, phase=phase)
    assert [round(touch.t, 1) for touch in only(Touch, facts)] == [0.5, 0.7]


@PHASES
def test_a_figure_that_is_flicked_just_after_another_has_passed_it_was_not_hit(phase):
    passer = Piece(path((0.5, (-150, -20.3)), (0.6, (0, -20.3)), (1.1, (350, -20.3), "roll")))
    flicked = Piece(path((0.665, (0, 0)), (0.965, (0, 90), "roll")))
    facts = detect_events(FAR_BALL, passer, flicked, phase=phase)
    assert (only(Contact, facts), [flick.figure for flick in only(Flick, facts)]) == ([], [1, 2])


@PHASES
def test_a_figure_that_is_carried_over_the_edge_of_another_has_not_hit_it(phase):
    def carried(t):
        return -30 + 3000 * min(max(t - 0.5, 0), 0.3) ** 2, 19.6

    facts = detect_events(FAR_BALL, Piece(carried), Piece((0, 0)), phase=phase)
    assert only(Contact, facts) == []


@pytest.mark.parametrize(("hidden_from", "unaccounted"), [(0.56, (2,)), (9, ())])
def test_a_crossing_names_a_figure_that_is_sliding_out_of_sight(hidden_from, unaccounted):
    blocker = Piece(path((0.45, (200, 0)), (1.0, (450, 0), "roll")), hidden=lambda t, point: hidden_from < t < 1.2)
    facts = detect_events(*shot((0, 250), (900, (0, 440)), (100, (0, 450), "roll")), blocker)
    assert [crossing.unaccounted for crossing in only(Crossing, facts)] == [unaccounted]
