"""Photographs of real pitches, and of other games. `make real` runs it."""

import cv2
import numpy as np
import pytest

from calibration import Hints, NoPitchFound, calibrate
from tests.paths import SHARED

REAL = SHARED / "real"

pytestmark = pytest.mark.skipif(
    not REAL.is_dir(), reason="the real pictures (../shared/real) are not beside the repository"
)


def table_in(name):
    return calibrate(cv2.cvtColor(cv2.imread(str(REAL / name)), cv2.COLOR_BGR2RGB), Hints())


def test_a_faint_chequered_cloth_from_a_steep_angle():
    table = table_in("pitches/chequered-cloth.jpg")
    assert np.linalg.norm(table.corners_px[:2] - [(1004, 1835), (3163, 1814)], axis=1).max() < 15
    assert len(table.pitch.shooting_lines) == 2


def test_a_cloth_with_hands_and_no_shooting_lines():
    table = table_in("pitches/hands-no-shooting-lines.jpg")
    assert np.linalg.norm(table.corners_px[:3] - [(59, 3), (1634, 76), (1906, 1070)], axis=1).max() < 6
    assert not table.pitch.shooting_lines
    assert any("shooting line" in warning for warning in table.warnings)


@pytest.mark.parametrize(
    "name",
    [
        "pitches/wavy-cloth.png",
        "pitches/bases-close-up.jpg",
        "pitches/goal-close-up.jpg",
        "other-tables/ssl_field_2008.jpg",
        "other-tables/foosball_warm.png",
        "other-tables/vsss_whole_field.jpg",
    ],
)
def test_close_ups_and_other_games_show_no_pitch(name):
    with pytest.raises(NoPitchFound):
        table_in(name)
