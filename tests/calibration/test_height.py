import numpy as np
import pytest

from calibration import Hints, calibrate, rescale
from rules.values.pitch import End
from simulation.studio import Studio
from tests.calibration.drawn import Drawn, look

SIZE = (1200, 800)
ABOVE = Drawn(look((0, 0, 1500), focal=1150))
TILTED = Drawn(look((100, -700, 1200)))


@pytest.mark.parametrize(
    ("drawn", "hints", "source", "sigma"),
    [
        (ABOVE, Hints(SIZE, camera_height_mm=1520), "given", 0.021),
        (ABOVE, Hints(SIZE, focal_px=1170), "focal length", 0.035),
        (ABOVE, Hints(SIZE), "goal posts", 0.06),
        (ABOVE, Hints(), "goal posts", 0.07),
        (TILTED, Hints(SIZE), "perspective", 0.03),
        (ABOVE.but(goals=False), Hints(SIZE), "assumed", 0.5),
    ],
)
def test_the_height_comes_from_the_best_source_and_is_within_its_sigma(drawn, hints, source, sigma):
    table = calibrate(drawn.picture(), hints)
    assert table.height_from == source
    assert abs(np.log(table.camera.position_mm[2] / drawn.camera.position_mm[2])) < 2 * table.height_sigma < 2 * sigma
    assert any("--camera-height" in warning for warning in table.warnings) == (source == "assumed")


@pytest.mark.parametrize("drawn", [ABOVE, TILTED])
def test_a_height_that_the_picture_contradicts_is_warned_of_and_widens_sigma(drawn):
    table = calibrate(drawn.picture(), Hints(SIZE, camera_height_mm=800))
    assert any("--camera-height is 800" in warning for warning in table.warnings)
    assert table.height_sigma > 0.15
    assert drawn.place_errors(table).max() < 0.6


def test_a_cloth_that_lies_askew_does_not_outweigh_the_goals_and_the_given_height():
    stage = Studio.build(101)
    table = calibrate(stage.photo([]), Hints(SIZE, camera_height_mm=1350))
    assert table.camera.position_mm[2] == pytest.approx(1350, rel=0.06)
    assert not table.warnings


def test_a_focal_length_that_the_perspective_contradicts_is_ignored():
    table = calibrate(TILTED.picture(), Hints(SIZE, focal_px=1600))
    assert table.camera.focal_px == pytest.approx(1000, rel=0.03)
    assert any("focal length" in warning for warning in table.warnings)


@pytest.mark.parametrize(("view", "height"), [(ABOVE, 1500), (ABOVE, None), (TILTED, 1200), (TILTED, None)])
def test_rescaling_gives_the_true_table(view, height):
    drawn, hints = view.but(length=1050, width=680, shooting=(-262, 262)), Hints(camera_height_mm=height)
    table = rescale(calibrate(drawn.picture(), hints), 1050 / 1200, 0.01, hints)
    assert (table.size_from, table.pitch.scale_sigma) == ("ball", 0.01)
    assert table.camera.position_mm[2] == pytest.approx(drawn.camera.position_mm[2], rel=0.015 if height else 0.05)
    assert drawn.place_errors(table, height=11).max() < 1
    assert table.pitch.shooting_lines[End.RIGHT].middle_at(0) == pytest.approx(262, abs=0.3)
    assert table.pitch.markings.centre_circle_radius_mm == pytest.approx(90, abs=0.5)
    assert not table.warnings
