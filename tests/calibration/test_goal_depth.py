"""Generated goals of known depths."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration import Hints, calibrate, extend_map, rescale
from calibration.fit.goal_depth import measure_depth
from calibration.fit.goal_frames import _reconciled
from rules.values.pitch import USUAL_GOAL, End
from simulation.scene import furniture, solids
from simulation.studio import Studio
from tests.calibration.drawn import look

SIZE = Hints((1200, 800))
FROM_THE_SIDE = look((520, -330, 420), (480, 0), 520, (640, 480))


@cache
def photo(depth, camera=FROM_THE_SIDE):
    studio = Studio.build(3)
    goals = furniture.goals(np.random.default_rng(4), studio.cloth, depth) if depth else solids.join()
    return replace(studio, camera=camera, fixtures=goals).photo([])


@pytest.mark.parametrize("depth", [42, 62, 78])
def test_a_goals_depth_is_measured(depth):
    found, sigma = measure_depth(photo(depth), FROM_THE_SIDE, 598.9)
    assert abs(found - depth) < 2 * sigma < 12


def test_bare_cloth_has_no_depth():
    assert measure_depth(photo(0), FROM_THE_SIDE, 598.9) is None


def test_a_new_scale_changes_the_measured_depth_and_not_the_assumed_width():
    table = calibrate(photo(78), SIZE)
    goal, scaled = (each.pitch.goals[End.RIGHT] for each in (table, rescale(table, 0.9, 0.01, SIZE)))
    assert goal.shallowest_mm < 77 < goal.deepest_mm < USUAL_GOAL.deepest_mm
    assert (scaled.depth_mm, scaled.width_mm) == (pytest.approx(0.9 * goal.depth_mm), USUAL_GOAL.width_mm)


def test_a_goal_that_comes_into_view_is_measured():
    table = calibrate(photo(78), SIZE)
    paint = replace(table.paint, traces={s: one for s, one in table.paint.traces.items() if s.size != "goal"})
    before = replace(table, paint=paint, pitch=replace(table.pitch, goal_lines={}, goals={}))
    after = extend_map(before, photo(78), cv2.cvtColor(photo(78), cv2.COLOR_RGB2GRAY), 0.1)
    assert after.pitch.goals[End.RIGHT].depth_mm == pytest.approx(table.pitch.goals[End.RIGHT].depth_mm, abs=2)


def test_two_goals_that_disagree_are_both_doubted():
    assert _reconciled({End.LEFT: (60, 3), End.RIGHT: (64, 3)}) == {End.LEFT: (60, 3), End.RIGHT: (64, 3)}
    assert _reconciled({End.LEFT: (50, 2), End.RIGHT: (80, 2)}) == dict.fromkeys(End, (65, 9.5))
