"""Identities and facts through generated clips."""

import itertools

import cv2
import numpy as np
import pytest

from rules.values.facts import Crossing, Flick, PickedUp, Placed, Rest, Touch
from rules.values.judgement import Verdict
from simulation.studio import Actor, path
from tests.vision.tables import KEEPERS, apart, field, nearest, observer, scattered, stage
from vision import Frame

SIZE = (1200, 800)
BYSTANDERS = scattered(8, 7, 8, keep_clear=lambda x, y: y < 130)


def watch(actors, seconds, spoil=lambda t, rgb: rgb, tilt=2.0, hurry=False):
    table = stage(1, tilt, SIZE)
    watcher, positions, facts = observer(table), [], []
    for t, rgb in table.film([*actors, *BYSTANDERS, *KEEPERS], seconds):
        positions.append(watcher.observe(Frame.from_rgb(spoil(t, rgb), t), hurry))
        facts += watcher.take_facts()
    return positions, facts + watcher.take_facts(ended=True)


def kinds(facts):
    return [type(fact) for fact in facts if isinstance(fact, Flick | Touch | Crossing | PickedUp | Placed)]


def jumps(*steps):
    """Somewhere else, or nowhere, from each time on."""
    return lambda t: [point for start, point in steps if start <= max(t, 0)][-1]


def test_a_flicked_figure_keeps_its_id_and_the_shot_is_a_goal():
    striker = Actor("home", path((0.3, (300, 20)), (0.35, (379, 20)), (0.7, (450, 0), "roll")))
    ball = Actor("ball", path((0.35, (400, 20)), (0.42, (630, 25)), (0.7, (620, 25), "roll")))
    positions, facts = watch([striker, ball], 1.2)
    assert nearest(positions[-1], (450, 0)).id == nearest(positions[0], (300, 20)).id
    assert {figure.id for figure in positions[-1].figures} == {figure.id for figure in positions[0].figures}
    assert kinds(facts) == [Flick, Touch, Crossing]
    (crossing,) = (fact for fact in facts if isinstance(fact, Crossing))
    assert (crossing.across, crossing.into_goal) == (Verdict.YES, Verdict.YES)


def test_a_hurry_does_not_lose_a_figure_that_is_flicked_hard():
    runner = Actor("home", path((0.3, (-300, 20)), (0.36, (-120, 20)), (0.6, (-40, 20), "roll")))
    positions, facts = watch([runner, Actor("ball", (0, -200))], 1.0, hurry=True)
    number = nearest(positions[0], (-300, 20)).id
    assert nearest(positions[-1], (-40, 20)).id == number
    assert all(figure.seen for each in positions if each.t > 0.42 for figure in each.figures if figure.id == number)
    assert [(fact.figure, fact.seen) for fact in facts if isinstance(fact, Flick)] == [(number, True)]


def test_a_figure_under_a_hand_is_remembered_and_then_seen_again():
    hand = Actor("hand", jumps((0, None), (0.2, (-22, -60, 30)), (1.2, None)))
    positions, facts = watch([Actor("away", (0, -190)), Actor("ball", (-300, 0)), hand], 1.5)
    first, covered, last = (nearest(positions[n], (0, -190)) for n in (0, 30, -1))
    assert [figure.seen for figure in (first, covered, last)] == [True, False, True]
    assert first.id == covered.id == last.id
    assert covered.outline == first.outline
    assert kinds(facts) == []


def test_pieces_moved_under_a_hand_leave_no_ghosts_and_a_new_ball_is_adopted():
    hand = Actor("hand", jumps((0, None), (0.2, (-22, -60, 30)), (0.9, None)))
    moved = [
        Actor(team, jumps((0, (0, y)), (0.5, None), (0.9, (x, 0))))
        for team, y, x in (("home", -190, 200), ("away", -230, 260))
    ]
    balls = [
        Actor("ball", jumps((0, (10, -150)), (0.5, None))),
        Actor("orange ball", jumps((0, None), (0.9, (-200, 0)))),
    ]
    positions, facts = watch([*moved, *balls, hand], 1.9)
    last = positions[-1]
    assert len(field(last)) == len(BYSTANDERS) + 2
    assert [(nearest(last, at).team, apart(nearest(last, at).outline, at) < 1) for at in ((200, 0), (260, 0))] == [
        ("home", True),
        ("away", True),
    ]
    assert apart(last.ball.outline, (-200, 0)) < 1
    assert not last.rival_balls
    assert [type(fact) for fact in facts if isinstance(fact, Touch | Placed) and fact.figure is None] == [Placed]


def test_a_ball_set_on_the_pitch_takes_over_from_one_left_in_the_net():
    second = Actor("orange ball", jumps((0, None), (0.4, (0, 0))))
    hand = Actor("hand", jumps((0, None), (1.0, (-22, 130, 30))))
    positions, facts = watch([Actor("ball", (622, 25)), second, hand], 1.8)
    assert apart(positions[0].ball.outline, (622, 25)) < 3
    assert all(apart(each.ball.outline, (0, 0)) < 1 and not each.rival_balls for each in positions if each.t > 0.9)
    assert (positions[-1].ball.seen, kinds(facts)) == (False, [PickedUp, Placed])


def test_a_figure_put_in_an_opponents_place_is_not_taken_for_it():
    hand = Actor("hand", jumps((0, None), (0.2, (-22, -60, 30)), (0.6, None)))
    before, after = Actor("away", jumps((0, (0, -190)), (0.4, None))), Actor("home", jumps((0, None), (0.4, (0, -190))))
    positions, _ = watch([before, after, hand], 0.9)
    first, last = (nearest(positions[n], (0, -190)) for n in (0, -1))
    assert (first.team, last.team, first.id == last.id) == ("away", "home", False)


def test_a_figure_that_could_be_either_of_two_team_mates_comes_back_with_a_new_id():
    hand = Actor("hand", jumps((0, None), (0.2, (-22, -60, 30)), (0.6, None)))
    taken = [
        Actor(team, jumps((0, (0, y)), (0.4, None), (1.4, (x, 0))))
        for team, y, x in (("home", -150, 100), ("home", -190, 200), ("away", -230, 300))
    ]
    positions, facts = watch([*taken, Actor("ball", (-300, 0)), hand], 2.3)
    first = {figure.id for figure in positions[0].figures}
    assert len(field(positions[-1])) == len(BYSTANDERS) + 3
    *team_mates, opponent = [nearest(positions[-1], (x, 0)).id in first for x in (100, 200, 300)]
    assert not all(team_mates)  # which of the two is confirmed first varies with OpenCV's version
    assert opponent
    assert kinds(facts) == [PickedUp] * 3 + [Placed] * 3


def test_flicker_and_a_change_of_light_move_nothing():
    def lit(t, rgb):
        bands = 1 + 0.12 * np.sin(2 * np.pi * 100 * (t + 0.0173 * np.arange(SIZE[1]) / SIZE[1]))
        return np.clip(rgb * bands[:, None, None] * (1 if t < 0.6 else (0.7, 0.62, 0.55)), 0, 255).astype(np.uint8)

    positions, facts = watch([Actor("ball", (0, -100))], 1.5, lit)
    assert [type(fact) for fact in facts if not isinstance(fact, Rest)] == []
    assert all(position.steady for position in positions)
    for before, after in zip(field(positions[0]), field(positions[-1]), strict=True):
        assert (after.id, after.team, after.seen) == (before.id, before.team, True)
        assert apart(after.outline, (before.outline.x, before.outline.y)) < 1


@pytest.mark.parametrize("hurry", [False, True])
def test_a_knock_is_followed_at_once(hurry):
    knock = cv2.getRotationMatrix2D((100, 100), 0.5, 1) + np.array([[0, 0, 6], [0, 0, 4]])
    positions, facts = watch(
        [Actor("ball", (0, -100))],
        1.2,
        lambda t, rgb: rgb if t < 0.3 else cv2.warpAffine(rgb, knock, SIZE, borderMode=cv2.BORDER_REPLICATE),
        hurry=hurry,
    )
    assert positions[-1].ball.outline.sigma < 1.4 * positions[0].ball.outline.sigma
    assert all(position.steady for position in positions)
    assert all(apart(position.ball.outline, (0, -100)) < 1 for position in positions)
    assert [figure.id for figure in positions[-1].figures] == [figure.id for figure in positions[0].figures]
    assert kinds(facts) == []


@pytest.mark.parametrize("nudge_mm", [1.5, 4.0])
def test_a_nudge_is_noticed(nudge_mm):
    positions, _ = watch([Actor("ball", jumps((0, (0, -100)), (0.3, (nudge_mm, -100))))], 0.7)
    assert positions[-1].ball.outline.x - positions[0].ball.outline.x == pytest.approx(nudge_mm, abs=0.5)


def in_a_hand(t, rgb):
    """Tremor of a few pixels at up to 7 Hz, a rolling shutter's shear, and a drift."""
    x, y, turn = (np.sin(2 * np.pi * t * np.array(hz) + 1) @ (4, 2) for hz in ((1.3, 6.1), (1.9, 7.0), (0.8, 4.3)))
    motion = cv2.getRotationMatrix2D((600, 400), turn / 20, 1) + np.array([[0, x / 3000, x + 14 * t], [0, 0, y]])
    return cv2.warpAffine(rgb, motion, SIZE, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def test_a_hand_held_camera_follows_a_shot_and_moves_nothing_else():
    striker = Actor("home", path((1.3, (300, 20)), (1.35, (379, 20)), (1.7, (450, 0), "roll")))
    ball = Actor("ball", path((1.35, (400, 20)), (1.42, (630, 25)), (1.7, (620, 25), "roll")))
    positions, facts = watch([striker, ball], 2.2, in_a_hand)
    assert sum(not position.steady for position in positions) <= 2
    assert kinds(facts) == [Flick, Touch, Crossing]
    assert [fact.into_goal for fact in facts if isinstance(fact, Crossing)] == [Verdict.YES]
    for position in positions[5::10]:
        for actor in BYSTANDERS:
            outline = nearest(position, actor.where).outline
            assert apart(outline, actor.where) < 2.5 * outline.sigma < 3.5


def test_a_title_card_holds_the_position_and_play_goes_on_after_it():
    card = cv2.putText(np.full((*SIZE[::-1], 3), 12, np.uint8), "Second half", (250, 420), 0, 4, (255, 255, 255), 9)
    positions, facts = watch([Actor("ball", (0, -100))], 1.6, lambda t, rgb: card if 0.3 < t < 1.3 else rgb)
    assert [position.steady for position in positions] == [not 0.3 < position.t < 1.3 for position in positions]
    assert [figure.id for figure in positions[-1].figures] == [figure.id for figure in positions[0].figures]
    assert kinds(facts) == []


def test_a_score_overlay_is_a_blind_spot_and_no_piece():
    def overlaid(t, rgb):
        cv2.rectangle(rgb, (60, 600), (420, 660), (25, 25, 90), -1)
        return cv2.putText(rgb, f"ROM 0-0 MIL 8:0{int(t * 9)}", (75, 642), 0, 1.0, (255, 255, 255), 2, cv2.LINE_AA)

    positions, facts = watch([Actor("ball", (0, -100))], 0.6, overlaid)
    x, y = stage(1, 2.0, SIZE).camera.to_cloth((250, 630))
    assert any(s.x_min <= x <= s.x_max and s.y_min <= y <= s.y_max for s in positions[-1].blind_spots)
    assert (len(field(positions[-1])), positions[-1].rival_balls, kinds(facts)) == (len(BYSTANDERS), (), [])


def test_a_zoomed_picture_is_calibrated_afresh():
    zoom = cv2.getRotationMatrix2D((600, 400), 0, 0.8)
    positions, _ = watch(
        [Actor("ball", (0, -100))], 2.6, lambda t, rgb: rgb if t < 0.2 else cv2.warpAffine(rgb, zoom, SIZE), tilt=30
    )
    assert [steady for steady, _ in itertools.groupby(position.steady for position in positions)] == [True, False, True]
    assert apart(positions[-1].ball.outline, (0, -100)) < 2


def test_a_fast_figure_that_stops_dead_is_not_lost():
    stopped = Actor("home", path((0.2, (-100, -200)), (0.4, (60, -200))))
    positions, _ = watch([stopped, Actor("ball", (-300, 0))], 1.2)
    last = nearest(positions[-1], (60, -200))
    assert (last.id, last.seen) == (nearest(positions[0], (-100, -200)).id, True)
    assert apart(last.outline, (60, -200)) < 1


def test_a_shot_through_the_place_of_a_ball_that_was_taken_away_is_a_goal():
    striker = Actor("home", path((1.35, (220, 20)), (1.4, (299, 20)), (1.8, (370, 0), "roll")))
    ball = Actor("ball", path((1.4, (320, 20)), (1.5, (630, 20)), (1.8, (620, 20), "roll")))
    taken = Actor("ball", jumps((0, None), (0.1, (423, 20)), (0.5, None)))
    _, facts = watch([striker, ball, taken], 2.2)
    shot = [fact for fact in facts if fact.t > 1.3 and not isinstance(fact, Rest)]
    assert kinds(shot) == [Flick, Touch, Crossing]
    assert [fact.into_goal for fact in shot if isinstance(fact, Crossing)] == [Verdict.YES]


def test_every_figure_is_found_after_a_cut_in_the_film():
    before, after = (scattered(seed, 3, 2, lambda x, y: max(abs(x), abs(y + 100)) > 60) for seed in (11, 61))
    cut = [Actor(old.part, jumps((0, old.where), (0.1, new.where))) for old, new in zip(before, after, strict=True)]
    positions, _ = watch([*cut, Actor("ball", (-300, 0))], 0.9)
    assert [apart(nearest(positions[-1], actor.where).outline, actor.where) < 1 for actor in after] == [True] * 5
