"""A ball's radius from its edge, in generated close views."""

from dataclasses import replace

import numpy as np
import pytest

from simulation.scene.render import window
from simulation.studio import Actor
from tests.calibration.drawn import look
from tests.vision.tables import stage
from vision import Frame
from vision.detection.silhouette import measure_radius

BALL = (305, 60)  # over the shooting line


def close_view(actors):
    camera = look((200, 0, 330), (350, 0), 1100, (1440, 1080))
    x, y = map(round, camera.pixel_of(*BALL, 11))
    table = replace(stage(1), camera=window(camera, x - 60, y - 60, 120, 120), fixtures=stage(1).fixtures[:0])
    return Frame.from_rgb(table.photo(actors)), table.camera


@pytest.mark.parametrize("ball", ["ball", "orange ball"])
def test_the_radius_is_found_from_a_rough_start_beside_a_base(ball):
    frame, camera = close_view([Actor(ball, BALL), Actor("home", (325, 69))])
    radius, sigma = measure_radius(frame, camera, (*np.add(BALL, (0.5, -0.4)), 11), 10.5)
    assert abs(radius - 11) < 2 * sigma < 0.25


def test_cloth_and_a_line_give_no_radius():
    assert measure_radius(*close_view([Actor("home", (330, 75))]), (*BALL, 11), 11) is None
