"""Dim, smeared figures on drawn cloth, and what must not pass for one."""

import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.calibration.drawn import look
from tests.vision.test_scheduler import BASE
from vision import Frame
from vision.detection.streaks import StreakDetector
from vision.measuring.repeats import repeats
from vision.tracking.piece_filter import PieceFilter

CLOTH, DARK_RED, SHADE, SKIN = (20, 70, 60), (55, 30, 28), (13, 46, 40), (170, 120, 100)
PAINT = SimpleNamespace(courses=[np.array([(0, -300), (0, 300)])])
SPEED_MM_S, FPS = 700, 30


def camera_at(t):
    return look((0, -100, 450), (4 * math.sin(9 * t), 3 * math.cos(7 * t)), 500, (400, 400))


def picture(t, colour=DARK_RED, tail_mm=0):
    """A disc slides along y = 30 and over a line at x = 0, with the shutter open throughout. A finger has a tail."""
    x, y = np.moveaxis(camera_at(t).to_cloth(np.dstack(np.meshgrid(*[np.arange(400)] * 2)), 8), 2, 0)
    rgb = np.where((np.abs(x) < 1.3)[..., None], 180, CLOTH).astype(np.float32)
    ends = SPEED_MM_S * (t + np.linspace(-0.5, 0.5, 5) / FPS) - 200
    share = np.mean([np.hypot(x - np.clip(x, end - tail_mm, end), y - 30) < 10 for end in ends], axis=0)[..., None]
    rgb = cv2.GaussianBlur(rgb + share * (colour - rgb), (0, 0), 0.8)
    noise = np.random.default_rng(round(1000 * t)).normal(0, 1.5, rgb.shape)
    return Frame.from_rgb(np.clip(rgb + noise, 0, 255).astype(np.uint8), t)


def streaks(**drawn):
    detector = StreakDetector()
    times = (np.arange(13) / FPS).tolist()
    return {
        t: detector.find(picture(t, **drawn), camera_at(t), PAINT, (0.0, -20.0), [], lambda place: True) for t in times
    }


def test_a_dim_smeared_figure_is_found_within_its_sigma_while_the_camera_shakes():
    found = [(t, each) for t, all_found in streaks().items() for each in all_found]
    assert len(found) >= 8
    assert all(math.dist(each.place, (SPEED_MM_S * t - 200, 30)) < 2.5 * each.sigma for t, each in found)
    assert all(each.smeared and not each.plain for _, each in found)


@pytest.mark.parametrize("colour", [SKIN, SHADE], ids=["finger", "its shadow"])
def test_something_long_that_moves_along_itself_is_no_figure(colour):
    assert not any(streaks(colour=colour, tail_mm=400).values())


def test_a_frame_is_a_repeat_only_if_even_a_dim_figure_has_not_moved():
    first = picture(0.2)
    track = PieceFilter(1, 0.2, BASE, from_start=False)
    track.place, track.speed = (-60.0, 30.0), SPEED_MM_S
    still_camera = camera_at(0.2)
    patch = first.y[150:190, 110:160]
    again, moved = first.y.copy(), first.y.copy()
    again[0, 0] += 60  # as compression may
    moved[150:190, 110:160] = np.median(patch)
    assert np.abs(moved.astype(int) - first.y).max() < 24
    verdicts = [repeats(Frame(0.21, y, first.u, first.v), first, still_camera, [track]) for y in (again, moved)]
    assert verdicts == [True, False]
