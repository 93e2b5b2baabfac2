"""A typed size is weighed against the pieces, and a ball of another size is no 22 mm ruler."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from calibration import Hints
from rules.values.readings import Readings
from simulation.scene import furniture, solids
from simulation.studio import Actor
from tests.vision.tables import KEEPERS, field, scattered, stage
from vision import Frame, Kits, VisionPipeline


@cache
def photo(ball_mm):
    table = stage(1)
    white = table.balls["ball"]
    ball = replace(
        white, solids=solids.ellipsoid((0, 0, 0), ball_mm / 2, solids.Surface(white.colour)), radius_mm=ball_mm / 2
    )
    figures = scattered(1, keep_clear=lambda x, y: abs(x - 100) + abs(y - 50) < 60)
    return Frame.from_rgb(replace(table, balls={"ball": ball}).photo([*figures, Actor("ball", (100, 50)), *KEEPERS]))


def observed(ball_mm, hints):
    observer = VisionPipeline(hints, Kits())
    observer.observe(photo(ball_mm))
    return observer.table.pitch, observer.warnings


@pytest.mark.parametrize(("factor", "words"), [(1.1, "too large"), (1.05, None), (0.95, None), (0.92, "too small")])
def test_a_mistyped_pitch_is_named_and_sigma_covers_the_error(factor, words):
    pitch, warnings = observed(22, Hints((1200 * factor, 800 * factor)))
    assert abs(1 / factor - 1) < Readings().sure_sigmas * pitch.scale_sigma
    if words:  # 5% is within what balls and bases vary by, so it only widens sigma
        assert any("--pitch" in warning and words in warning for warning in warnings)


@pytest.mark.parametrize("ball_mm", [18, 22, 25])
def test_a_pitch_that_is_typed_rightly_stays_sharp_with_any_ball(ball_mm):
    pitch, warnings = observed(ball_mm, Hints((1200, 800)))
    assert pitch.scale_sigma < 0.002
    assert not any("--pitch" in warning for warning in warnings)


@pytest.mark.parametrize("ball_mm", [18, 25])
def test_with_no_size_given_another_ball_does_not_mislead(ball_mm):
    pitch, _ = observed(ball_mm, Hints())
    assert abs(pitch.length_mm / 1200 - 1) < 2 * pitch.scale_sigma < 0.16


def test_with_no_size_and_no_ball_a_small_pitch_is_scaled_by_its_goals_and_bases():
    table, rng = stage(1), np.random.default_rng(1)
    cloth = replace(table.cloth, length_mm=900.0, width_mm=600.0, penalty_area_mm=(130, 330), spot_mm=(90, 2))
    table = replace(table, cloth=cloth, fixtures=solids.join(furniture.goals(rng, cloth)))
    figures = [replace(one, where=(0.75 * one.where[0], 0.75 * one.where[1])) for one in scattered(1)]
    observer = VisionPipeline(Hints(), Kits())
    position = observer.observe(Frame.from_rgb(table.photo(figures)))
    assert (len(field(position)), observer.table.size_from) == (20, "assumed")
    assert observer.table.pitch.length_mm == pytest.approx(900, rel=0.04)
