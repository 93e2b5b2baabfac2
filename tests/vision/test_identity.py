"""An id stays with its piece, whatever comes into view. The detections are scripted."""

from dataclasses import replace

import numpy as np
import pytest

from rules.values.position import Role
from tests.vision.scripts import TABLE
from tests.vision.test_scheduler import BASE
from vision import Kits
from vision.estimator import Estimator
from vision.values.detection import KEEPER, LYING, SMEARED_NOISE, STANDING
from vision.values.detections import Coverage, Detections
from vision.values.occlusion import OcclusionMask

NOTHING_HIDDEN = np.zeros((84, 120), bool)
WHOLE_VIEW = OcclusionMask(NOTHING_HIDDEN, NOTHING_HIDDEN)
LEFT_END = OcclusionMask(*[np.broadcast_to(np.arange(120) > 40, (84, 120)).copy()] * 2)  # x < -230 shows


def piece(place, kind=STANDING, **changes):
    return replace(BASE, place=place, kind=kind, probabilities=tuple(np.eye(5)[kind].tolist()), **changes)


def start(mask, *pieces):
    return Estimator(Kits(), Detections(0.0, TABLE, mask, Coverage.WHOLE, pieces))


def id_at(estimator, place):
    return next(track.id for track in estimator.tracks if track.place == place and track.confirmed)


def goes_and_another_shows(first_view, lost, place):
    """Return whether the figure that is found at a place, once the whole table shows, gets the lost one's id."""
    estimator = start(first_view, lost)
    number = id_at(estimator, lost.place)
    estimator.update(Detections(1.0, TABLE, first_view, sought=(lost.place,), gone=(lost.place,)))
    for t in (3.0, 3.03, 3.06):
        estimator.update(Detections(t, TABLE, WHOLE_VIEW, found=(piece(place),), sought=(place,)))
    return id_at(estimator, place) == number


def test_a_figure_that_is_carried_to_a_place_that_was_empty_keeps_its_id():
    assert goes_and_another_shows(LEFT_END, piece((-500.0, 0.0)), (-300.0, 100.0))


def test_a_figure_that_a_pan_brings_into_view_is_not_the_one_that_was_lost():
    assert not goes_and_another_shows(LEFT_END, piece((-500.0, 0.0)), (-100.0, 100.0))


def test_a_goalkeeper_that_was_taken_for_a_fallen_figure_lends_its_id_to_no_figure():
    assert not goes_and_another_shows(WHOLE_VIEW, piece((-570.0, 0.0), LYING), (-300.0, 100.0))


@pytest.mark.parametrize(
    ("x", "y", "keepers"),
    [(-610.0, 0.0, 1), (-680.0, 0.0, 0), (-600.0, 35.0, 0)],
    ids=["in the goal", "handle", "post"],
)
def test_nothing_behind_or_beside_the_net_is_the_goalkeeper(x, y, keepers):
    estimator = start(WHOLE_VIEW, piece((x, y), KEEPER))
    for n in range(1, 8):
        position = estimator.update(
            Detections(n / 30, TABLE, WHOLE_VIEW, found=(piece((x, y + 5 * n), KEEPER),), sought=((x, y + 5 * n - 5),))
        )
    assert sum(figure.role is Role.KEEPER for figure in position.figures) == keepers


def test_a_figure_at_the_edge_of_the_frame_does_not_jump_to_a_far_streak():
    estimator = start(LEFT_END, piece((-280.0, 0.0)))
    estimator.update(Detections(0.03, TABLE, LEFT_END, found=(piece((-260.0, 0.0)),), sought=((-280.0, 0.0),)))
    estimator.update(Detections(0.06, TABLE, LEFT_END, found=(piece((-238.0, 0.0)),)))
    streak = piece((-330.0, 60.0), sigma=3.0, appearance_noise=SMEARED_NOISE)
    estimator.update(Detections(0.09, TABLE, LEFT_END, found=(streak,)))
    assert [track.place for track in estimator.tracks if track.confirmed] == [(-238.0, 0.0)]


@pytest.mark.parametrize(("figure_y", "keepers"), [(15.0, 0), (80.0, 1)])
def test_part_of_a_fallen_figure_is_not_the_goalkeeper(figure_y, keepers):
    position = start(WHOLE_VIEW, piece((-490.0, 0.0), KEEPER), piece((-490.0, figure_y), LYING)).position
    assert sum(figure.role is Role.KEEPER for figure in position.figures) == keepers


@pytest.mark.parametrize(("tint", "same"), [(1.0, True), (-1.0, False)], ids=["its own kit", "another kit"])
def test_a_figure_that_is_put_down_beside_a_hidden_ones_place_keeps_its_id_only_in_the_same_kit(tint, same):
    estimator = start(WHOLE_VIEW, piece((0.0, 0.0)))
    number = id_at(estimator, (0.0, 0.0))
    estimator.update(Detections(1.0, TABLE, LEFT_END, sought=((0.0, 0.0),)))
    found = piece((3.0, -16.0), appearance=BASE.appearance * tint)
    for n, each in enumerate((replace(found, hidden=0.2, appearance_noise=1.2, sigma=1.5), *[found] * 4)):
        estimator.update(Detections(2 + n / 30, TABLE, WHOLE_VIEW, found=(each,), sought=(each.place,)))
    assert (id_at(estimator, found.place) == number) is same


@pytest.mark.parametrize(("x", "figures"), [(11.0, 1), (20.0, 2)], ids=["overlapping", "touching"])
def test_a_figure_has_left_its_place_if_another_stands_there(x, figures):
    estimator, last = start(WHOLE_VIEW, piece((0.0, 0.0)), piece((x + 40, 0.0))), (x + 40, 0.0)
    for n in range(1, 20):
        place = (max(x + 40 - 10 * n, x), 0.0)
        estimator.update(Detections(n / 30, TABLE, WHOLE_VIEW, found=(piece(place),), sought=(last,)))
        last = place
    assert sum(track.seen for track in estimator.tracks) == figures
