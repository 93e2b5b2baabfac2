from dataclasses import replace

import pytest

from tests.vision.scripts import CAMERA, TABLE
from tests.vision.test_identity import piece
from vision.measuring.crossbar import with_known_size
from vision.values.detection import BALL, NETWORK_BIAS_MM

BAR_X = CAMERA.to_cloth(CAMERA.to_pixels((599, 0), 62), 11)[0]  # as it appears at the height of a ball's middle


def shift(gap_mm, y=0.0, radius=10.6, end=1, table=TABLE):
    ball = piece((end * (BAR_X - gap_mm), y), BALL, radius=radius - NETWORK_BIAS_MM)
    return with_known_size(ball, table).place[0] - ball.place[0]


@pytest.mark.parametrize("end", [-1, 1])
def test_a_ball_under_the_bar_that_measures_small_is_nearer_to_it(end):
    assert (shift(7, end=end), shift(7, radius=11.3, end=end)) == pytest.approx((0.4 * end, -0.3 * end))


def test_no_other_ball_is_moved():
    unsized = replace(TABLE, pitch=replace(TABLE.pitch, scale_sigma=0.05))
    assert [shift(25), shift(0), shift(7, y=90.0), shift(7, radius=9.0), shift(7, table=unsized)] == [0] * 5
