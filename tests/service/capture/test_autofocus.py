"""Focus, on a fake camera whose lens is not where its dioptres say."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from service.capture import autofocus as focusing
from service.capture.autofocus import Autofocus
from service.capture.messages import (
    FocusState,
)
from service.capture.sharpness import sharpest
from service.sources.cameras.lens import Lens
from vision.frame import Frame

SIZE = (480, 320)


def table_at(height_mm):
    """Only what focusing reads of a table."""
    return SimpleNamespace(camera=SimpleNamespace(height_mm=height_mm))


class Bench:
    """A small picture of two lines on a cloth, in a brightly chequered border that is nearer to the lens."""

    def __init__(self, path, sharp_at, blur_px=1.1, lowest=-3.0):
        self.sharp_at, self.blur_px, self.lowest, self.contrast, self.hand = sharp_at, blur_px, lowest, 60, False
        self.lens, self.t = Lens(path, 0.7), 0.0
        self.autofocus = Autofocus(self.lens, self._frames())

    def _frames(self):
        random, positions = np.random.default_rng(0), [self.lens.dioptres] * 4
        asked = positions[0]
        while True:
            self.t += 1 / 28
            positions = [*positions[1:], max(asked, self.lowest)]  # the picture lags behind the metadata
            asked = self.lens.update(self.t, positions[-1]).get("LensPosition", asked)
            lines, border = np.full(SIZE[::-1], 70, np.float32), np.indices(SIZE[::-1]).sum(axis=0) // 8 % 2 * 200.0
            lines[[100, 101, 102, 220, 221, 222]] += self.contrast
            picture = self._blurred(lines, positions[1] - self.sharp_at)
            if self.contrast:
                picture[:40] = self._blurred(np.float32(border[:40]), positions[1] - self.sharp_at - 2)
            if self.hand:
                left = int(200 * self.t) % SIZE[0]
                picture[80:130, left : left + 70] = 190
            picture = picture * (1 + 0.1 * np.sin(40 * self.t)) + 2 * random.standard_normal(picture.shape, np.float32)
            yield Frame(self.t, luma := cv2.convertScaleAbs(picture), luma, luma)

    def _blurred(self, picture, error):
        return cv2.GaussianBlur(picture, (0, 0), float(np.hypot(self.blur_px * error, 0.7)))


@pytest.fixture
def bench(tmp_path, monkeypatch):
    centres = np.array([(x, y) for x in range(30, 460, 20) for y in (101, 221)], float)
    monkeypatch.setattr(focusing, "patches_on_lines", lambda table: centres)
    return lambda *arguments, **named: Bench(tmp_path / "focus/camera.json", *arguments, **named)


@pytest.mark.parametrize(
    ("sharp_at", "blur_px", "hand", "within"),
    [(4.37, 1.1, False, 0.05), (-1.2, 1.1, True, 0.05), (7.4, 0.3, False, 0.15)],
    ids=["far off", "beyond infinity, past a hand", "wide lens"],
)
def test_the_lines_are_focused_on_in_noise_and_flicker(bench, sharp_at, blur_px, hand, within):
    camera = bench(sharp_at, blur_px)
    camera.hand = hand
    camera.autofocus.focus_on_lines(table_at(1450))
    assert (camera.lens.dioptres, camera.autofocus.state) == (pytest.approx(sharp_at, abs=within), FocusState.MEASURED)


def test_a_lens_that_cannot_go_so_far_stops_at_the_end_of_its_travel(bench):
    camera = bench(-0.4, lowest=0.0)
    camera.autofocus.focus_on_lines(table_at(1450))
    assert camera.lens.kept.dioptres == 0


def test_it_is_measured_once_and_kept_until_the_camera_is_mounted_at_another_height(bench):
    first = bench(2.0)
    assert first.autofocus.due_on_lines(table_at(1450))
    first.autofocus.focus_on_lines(table_at(1450))
    assert not first.autofocus.due_on_lines(table_at(900))  # never twice running, however the height is estimated
    later = bench(2.0)
    assert (later.lens.dioptres, later.autofocus.state) == (first.lens.dioptres, FocusState.MEASURED)
    assert [later.autofocus.due_on_lines(table_at(height)) for height in (1400, 900)] == [False, True]


def test_a_refocus_that_sees_no_lines_keeps_the_focus_that_there_was(bench):
    camera = bench(2.0)
    camera.lens.keep(1450)
    camera.contrast = 0
    camera.autofocus.focus_on_lines(table_at(1450))
    assert (camera.lens.dioptres, camera.autofocus.state) == (0.7, FocusState.FAILED)
    assert bench(2.0).lens.kept.dioptres == 0.7


def test_a_head_that_hides_the_lines_as_they_come_into_focus_leaves_no_wrong_focus(bench):
    camera = bench(5.0)

    def lean_in(_):
        hidden.append(len(hidden) < len(focusing.COARSE) and camera.lens.dioptres >= 2)
        camera.contrast = 1 if hidden[-1] else 60

    hidden, camera.autofocus.show = [], lean_in
    camera.autofocus.focus_on_lines(table_at(1450))
    assert (camera.lens.kept, camera.autofocus.state) == (None, FocusState.FAILED)


def test_without_a_pitch_a_kept_focus_is_given_time_and_a_rough_one_is_never_kept(bench):
    bench(5.0).lens.keep(1450)
    camera = bench(5.0)
    frame = next(camera.autofocus._frames)
    assert not camera.autofocus.focus_without_pitch(frame) and camera.t == frame.t
    assert camera.autofocus.focus_without_pitch(replace(frame, t=frame.t + 31))
    assert (camera.lens.dioptres, camera.lens.kept.dioptres) == (pytest.approx(5, abs=0.3), 0.7)
    assert camera.autofocus.due_on_lines(table_at(1450))


def test_patches_that_disagree_give_no_focus():
    peaks = np.linspace(0, 9, 30)
    assert sharpest({float(at): 1 + 5 * np.exp(-((at - peaks) ** 2)) for at in range(10)}, 1.0) is None


@pytest.mark.parametrize("stored", [b"", b"\0\0\0", b'{"dioptres": NaN, "height_mm": 1450}', b'{"dioptres": 1}'])
def test_a_damaged_focus_file_is_as_good_as_none(tmp_path, stored):
    (tmp_path / "focus.json").write_bytes(stored)
    lens = Lens(tmp_path / "focus.json", 0.7)
    assert (lens.kept, lens.dioptres) == (None, 0.7)
