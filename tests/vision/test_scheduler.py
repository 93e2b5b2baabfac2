from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from simulation.scene.cameras import aimed
from vision.frame import Frame
from vision.measuring.scheduler import MeasurementScheduler
from vision.tracking.piece_filter import PieceFilter
from vision.values.detection import STANDING, Detection
from vision.values.occlusion import OcclusionMask

CAMERA = aimed((800, 600), 1.2, 600)
CLEAR = OcclusionMask(np.zeros((16, 24), bool), np.zeros((16, 24), bool))
BASE = Detection((1, 0, 0, 0, 0), STANDING, (0.0, 0.0), 0.2, 10.0, 0.1, 5.0, np.ones(3), np.ones((3, 3)), 1.0, 0.0, 1.0)


def picture(t, covered=False):
    luma = np.full((600, 800), 70, np.uint8)
    if not covered:
        cv2.circle(luma, tuple(map(round, CAMERA.pixel_of(0, 0, 6))), 12, (200,), -1)
    return Frame(t, luma, luma, luma)


def test_a_figure_that_a_quick_hand_hid_is_looked_at_as_soon_as_it_shows_but_not_over_and_over():
    track = PieceFilter(1, 0.0, BASE, from_start=True)
    scheduler = MeasurementScheduler(SimpleNamespace(camera=CAMERA, pitch=None))
    scheduler.mark_measured(picture(0.0), [track], [], CLEAR)
    looks = []
    for t in np.arange(1.0, 1.4, 0.04):
        frame = picture(t, covered=t == 1)
        if due := scheduler.plan(frame, [track], None, CLEAR, hurry=False).due:
            looks.append(t)
            track.missed(t, gone=False)
        scheduler.mark_measured(frame, [track], due, CLEAR)
    assert looks == pytest.approx([1.0, 1.04, 1.32])
