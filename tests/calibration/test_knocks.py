from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import Hints, MovementDetector, NoPitchFound, Pose, PoseFilter, calibrate, refit
from tests.calibration.drawn import Drawn, look

STILL = Drawn()


def luma(rgb):
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


@pytest.fixture(scope="module")
def picture():
    return STILL.picture()


@pytest.fixture(scope="module")
def table(picture):
    return calibrate(picture, Hints((1200, 800), 1300))


@pytest.fixture(scope="module")
def watch(table, picture):
    return MovementDetector(table, luma(picture))


def test_play_and_light_are_no_knock(watch):
    later = luma(STILL.but(seed=1, noise=4, covers=((100, -600, 400, 200), (-650, -100, -250, 600))).picture())
    rows, columns = np.indices(later.shape)
    flicker, shadow = 1 + 0.2 * np.sin(rows / 20), np.where(columns + rows > 900, 0.5, 1)
    for light in (1, 0.3, 1.4, flicker, shadow):
        assert watch.moved(np.clip(later * light, 0, 255).astype(np.uint8)) is False
    assert watch.moved(later // 200) is None


@pytest.mark.parametrize(("shift", "degrees"), [((0.4, -0.3), 0), ((11, -7), 0.3), ((-3, 12), -0.4)])
def test_a_shake_is_followed_to_a_fraction_of_a_pixel_past_an_arm(table, picture, shift, degrees):
    motion = cv2.getRotationMatrix2D((640, 360), degrees, 1.004) + np.array([[0, 0.002, shift[0]], [0, 0, shift[1]]])
    later = luma(STILL.but(seed=1, noise=4, covers=((100, -600, 400, 200),)).picture())

    def followed(now):
        return PoseFilter(table.camera).follow(Pose.exactly(table.camera), table.paint, luma(picture), now, 1 / 30)

    pose = followed(cv2.warpAffine(later, motion, (1280, 720), flags=cv2.INTER_CUBIC))
    corners = replace(table, camera=pose.camera).corners_px
    assert np.abs(corners - cv2.transform(table.corners_px[None], motion)[0]).max() < 0.35
    assert followed(np.full_like(later, 90)) is None


@pytest.mark.parametrize(
    ("shift", "degrees", "zoom"),
    [
        ((1, 0), 0, 1),
        ((0, -1), 0, 1),
        ((3, 0), 0, 1),
        ((0, 25), 0, 1),
        ((60, 45), 0, 1),
        ((0, 0), 0.2, 1),
        ((0, 0), 0, 1.5),
    ],
)
def test_a_knock_is_noticed(watch, picture, shift, degrees, zoom):
    motion = cv2.getRotationMatrix2D((640, 360), degrees, zoom)
    motion[:, 2] += shift
    assert watch.moved(cv2.warpAffine(luma(picture), motion, (1280, 720), borderMode=cv2.BORDER_REPLICATE))


@pytest.mark.parametrize(("target", "roll"), [((28, -22), 2.1), ((70, 10), 6), ((25, -20), 60)])
def test_a_refit_finds_the_new_pose_and_keeps_the_pitch_and_its_ends(table, target, roll):
    knocked = STILL.but(camera=look((22, -15, 1300), target, roll=roll), seed=2)
    after = replace(table, camera=refit(table, knocked.picture(), luma(knocked.picture())).camera)
    assert knocked.place_errors(after, height=11).max() < 0.5
    assert after.camera.position_mm[2] == pytest.approx(table.camera.position_mm[2], rel=0.03)


def test_a_refit_refuses_a_hidden_pitch_or_another_one(table, picture):
    other = STILL.but(width=740, shooting=(-280, 320))
    resized = STILL.but(camera=replace(STILL.camera, size_px=(1200, 720)))
    for rgb in (np.full_like(picture, 90), other.picture(), resized.picture()):
        with pytest.raises(NoPitchFound):
            refit(table, rgb, luma(rgb))
