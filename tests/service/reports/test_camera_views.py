"""Which calibration stands for a recording."""

from dataclasses import replace

import pytest

from service.reports.camera_views import CameraViews
from tests.rules.positions import PITCH, judged
from tests.service.reports.test_reports import CAMERA, TABLE

POSITION = judged(None).position


def above(x_mm, scale=1.0):
    camera = replace(CAMERA, position_mm=(x_mm * scale, 0.0, 900.0 * scale))
    pitch = replace(PITCH, length_mm=PITCH.length_mm * scale, width_mm=PITCH.width_mm * scale)
    return replace(TABLE, camera=camera, pitch=pitch)


@pytest.mark.parametrize(
    ("stretches", "chosen"),
    [
        ([(above(-500), 9), (above(-490), 1), (above(0), 3)], 1),  # a pan at the end
        ([(above(0), 3), (above(-500), 9)], 1),
        ([(above(-500), 4), (above(0), 6), (above(-510), 4), (above(500), 1)], 2),  # it comes back
        ([(above(0), 20), (above(40), 1)], 1),  # a fixed camera is knocked
        ([(above(-500), 20), (above(-500, scale=0.6), 1)], 1),  # its scale is corrected
    ],
)
def test_the_last_calibration_of_the_longest_view_is_chosen(stretches, chosen):
    views = CameraViews()
    for t, table in enumerate(table for table, seconds in stretches for _ in range(seconds)):
        views.add(replace(POSITION, t=t), table)
    assert views.longest.table is stretches[chosen][0]


def test_time_without_a_sight_of_the_table_does_not_count():
    views, first, second = CameraViews(), above(-500), above(0)
    for t in range(20):
        views.add(replace(POSITION, t=t, steady=t < 7), first if t < 5 else second)
    assert views.longest.table is first
