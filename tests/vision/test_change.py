import cv2
import numpy as np
import pytest

from simulation.scene.cameras import aimed
from vision.detection.change import ChangeMap
from vision.detection.sampling import Grid
from vision.frame import Frame

CAMERA = aimed((800, 600), 1.2, 600)
CLOTH = np.array((50.0, 100.0, 60.0))
NOBODY = np.zeros((16, 24), bool)


def picture(*places):
    rgb = np.full((600, 800, 3), CLOTH, np.uint8)
    for x, y in places:
        middle, edge = CAMERA.pixel_of(x, y, 0), CAMERA.pixel_of(x + 10, y, 0)
        cv2.circle(rgb, tuple(map(round, middle)), round(np.hypot(*np.subtract(edge, middle))), (200, 200, 200), -1)
    return Frame.from_rgb(rgb)


def test_a_piece_that_comes_to_where_another_once_stood_is_a_change():
    change = ChangeMap(CAMERA, Grid.over(288, 192, 1.5, 32))
    change.update(picture((40, 20), (-60, 0)))
    change.examine_all()
    spots = []
    for frame in (picture((-60, 0)), picture((40, 20), (-60, 0))):
        change.update(frame)
        spots.append(change.take_spots(NOBODY, CLOTH, [], 1, []))
    assert spots == [[], [pytest.approx((40, 20), abs=6)]]


def test_a_sleeve_s_edge_is_not_searched_and_a_piece_beside_it_is():
    change = ChangeMap(CAMERA, Grid.over(288, 192, 1.5, 32))
    change.update(picture())
    change.examine_all()
    rgb = picture((40, 20)).rgb()
    ends = (tuple(map(round, CAMERA.pixel_of(x, y, 0))) for x, y in ((-70, -300), (30, 300)))
    change.update(Frame.from_rgb(cv2.line(rgb, *ends, (240, 220, 30), 80)))
    assert change.take_spots(NOBODY, CLOTH, [], 4, []) == [pytest.approx((40, 20), abs=6)]
