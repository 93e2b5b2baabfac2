import cv2
import numpy as np
import pytest

from tests.calibration.drawn import look

PLACES = np.random.default_rng(0).uniform(-1, 1, (200, 2)) * (600, 400)
CAMERA = look((100, -300, 750), focal=570, roll=10, distortion=(-0.11, 0.02))


def test_projection_agrees_with_opencv():
    matrix = np.array([[570, 0, CAMERA.centre_px[0]], [0, 570, CAMERA.centre_px[1]], [0, 0, 1]])
    points = np.column_stack([PLACES, np.full(len(PLACES), 11.0)])
    shift, distortion = -CAMERA.axes @ CAMERA.position_mm, np.array([*CAMERA.distortion, 0, 0])
    expected = cv2.projectPoints(points, np.array(CAMERA.rotation), shift, matrix, distortion)[0][:, 0]
    assert CAMERA.to_pixels(PLACES, 11) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("height", [0, 11, 60])
def test_pixels_lead_back_to_their_places(height):
    assert CAMERA.to_cloth(CAMERA.to_pixels(PLACES, height), height) == pytest.approx(PLACES, abs=1e-6)
