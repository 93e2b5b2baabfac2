"""What is kept of a piece's picture and colours."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.scripts import CAMERA
from vision import Frame
from vision.measuring.thumbnails import Thumbnails
from vision.tracking.piece_filter import PieceFilter
from vision.values.detection import STANDING, Detection

PINK, SKIN = np.full((3, 3), 0.6), np.full((3, 3), 0.1)
BASE = Detection((0.999, 0, 0, 0, 0.001), STANDING, (0.0, 0.0), 0.2, 10.0, 0.1, 5.0, PINK[0], PINK, 2.5, 0.0, 1.0, 0.0)


def dim_picture(places, seed):
    luma = np.full(CAMERA.size_px[::-1], 70, np.uint8)
    for place in places:
        cv2.circle(luma, tuple(map(round, CAMERA.pixel_of(*place, 6.0))), 11, (84,), 4)
    noisy = (luma + np.random.default_rng(seed).normal(0, 7, luma.shape)).astype(np.uint8)
    return Frame(0.0, noisy, luma, luma)


def test_a_dull_base_that_leaves_a_noisy_picture_is_noticed():
    places = [(x, 0.0) for x in range(-200, 201, 50)]
    tracks = [PieceFilter(n, 0.0, replace(BASE, place=place), from_start=True) for n, place in enumerate(places)]
    thumbnails = Thumbnails(CAMERA)
    thumbnails.take(dim_picture(places, 0), tracks)
    changes, _ = thumbnails.changes(dim_picture(places[1:], 1))
    assert [track for track, change in changes.items() if change >= 1] == tracks[:1]


@pytest.mark.parametrize("clear_views", [0, 5])
def test_one_sharp_look_at_a_finger_does_not_replace_a_figure_s_colours(clear_views):
    track = PieceFilter(1, 0.0, BASE, from_start=True)
    track.observe(
        0.1, replace(BASE, place=(30.0, 0.0), appearance=SKIN, appearance_noise=1.0, hidden=0.5), at_a_hand=True
    )
    for n in range(clear_views):
        track.observe(0.2 + n / 10, replace(BASE, place=(60.0, 0.0)), at_a_hand=False)
    assert math.dist(track.appearance[0], PINK[0]) < math.dist(track.appearance[0], SKIN[0]) / (
        4 if clear_views == 0 else 15
    )
