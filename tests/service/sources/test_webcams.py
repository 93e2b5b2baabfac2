"""Webcams, against a stand-in for OpenCV's VideoCapture that has the traps of each system's backend."""

import errno
import os
import shutil
from contextlib import closing
from itertools import islice, pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from service.failures import CameraBusy, CameraLost, NoCamera
from service.settings import Settings
from service.settings.address import Address, SourceKind
from service.sources.cameras import webcam
from service.sources.cameras.opening import open_camera
from service.sources.cameras.timestamps import ArrivalSmoother
from service.sources.cameras.webcam_controls import AVFOUNDATION, DIRECTSHOW, V4L2

RED_AND_BLUE = np.zeros((96, 128, 3), np.uint8)
RED_AND_BLUE[:, :64, 0] = RED_AND_BLUE[:, 64:, 2] = 200
MJPG = cv2.VideoWriter.fourcc(*"MJPG")
USB = Address(SourceKind.USB)
BACKENDS = pytest.mark.parametrize("backend", [V4L2, DIRECTSHOW], ids=["linux", "windows"])


class Capture:
    """Films at 30 frames a second in MJPEG, and else at 5. Time passes only while it waits for a frame."""

    def __init__(self, world, number, api):
        self.world, self.number, self.api, self.released = world, number, api, False
        self.count, self.fourcc, self.autofocus, self.kelvin, self.exposure_s = 0, None, None, None, None
        self.allowed = world.now >= world.allowed_at
        world.last = self

    def isOpened(self):
        return self.allowed and self.number in self.world.numbers

    def set(self, control, value):
        windows = self.api == cv2.CAP_DSHOW
        if self.api == cv2.CAP_AVFOUNDATION:
            self.fourcc = MJPG
            return False
        if control == cv2.CAP_PROP_FOURCC:
            self.fourcc = value
        elif control in (cv2.CAP_PROP_FPS, cv2.CAP_PROP_FRAME_HEIGHT) and windows:
            self.fourcc = None
        elif control == cv2.CAP_PROP_AUTOFOCUS:
            self.autofocus = value
        elif control == cv2.CAP_PROP_AUTO_WB:
            self.kelvin = None if value else 6500 if windows else 3200
        elif control == cv2.CAP_PROP_WHITE_BALANCE_BLUE_U:
            self.kelvin = value
        elif control == cv2.CAP_PROP_AUTO_EXPOSURE:
            self.exposure_s = None if value == (1 if windows else 3) else self.world.reported_s
        elif control == cv2.CAP_PROP_EXPOSURE and self.world.obeys:
            self.exposure_s = 2.0**value if windows else value / 1e4
        return True

    def get(self, control):
        reported_s = self.world.reported_s
        return {
            cv2.CAP_PROP_POS_MSEC: 5e6 + 1000 * self.world.now,
            cv2.CAP_PROP_WHITE_BALANCE_BLUE_U: 3200,
            cv2.CAP_PROP_EXPOSURE: round(np.log2(reported_s)) if self.api == cv2.CAP_DSHOW else 1e4 * reported_s,
        }[control]

    def grab(self):
        if self.api != cv2.CAP_DSHOW:
            self._wait()
        return self.count < self.world.frames

    def retrieve(self):
        world = self.world
        if self.api == cv2.CAP_DSHOW:
            self._wait()
        if self.count in world.torn:
            return False, None
        light = self.exposure_s / world.needed_s if self.exposure_s else min(0.1 / world.needed_s, 1)
        light *= 1 + world.flicker * (self.count % 2) * bool(self.exposure_s)  # its automatic exposure avoids flicker
        return True, cv2.convertScaleAbs(RED_AND_BLUE[..., ::-1] * world.tint + world.grey, alpha=light**0.45)

    def release(self):
        self.released = True

    def _wait(self):
        self.count += 1
        self.world.now += 1 / 30 if self.fourcc == MJPG else 1 / 5


@pytest.fixture
def world(monkeypatch):
    world = SimpleNamespace(now=0.0, allowed_at=0.0, numbers=range(9), frames=10_000, torn=(), tint=0.3, grey=70.0)
    vars(world).update(needed_s=1 / 128, reported_s=1 / 128, obeys=True, flicker=0.0)
    clock = SimpleNamespace(monotonic=lambda: world.now, sleep=lambda s: setattr(world, "now", world.now + s))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, api: Capture(world, number, api))
    monkeypatch.setattr(webcam, "time", clock)
    monkeypatch.setattr(webcam, "ArrivalSmoother", lambda: ArrivalSmoother(clock.monotonic))
    return world


def plug(number, driver="uvcvideo", index=0, removable="removable"):
    port = webcam.DEVICES.parent / f"usb{number}"
    (port / "interface").mkdir(parents=True)
    (port / "removable").write_text(f"{removable}\n")
    (port / "interface/driver").symlink_to(port / driver)
    (node := webcam.DEVICES / f"video{number}").mkdir(parents=True)
    (node / "device").symlink_to(port / "interface")
    (node / "name").write_text(f"{removable} camera\n")
    (node / "index").write_text(f"{index}\n")


def frames_on(backend, monkeypatch):
    monkeypatch.setattr(webcam, "BACKEND", backend)
    plug(1)
    return open_camera(USB, Settings()).frames


def level(frames, after=1):
    return np.median([*islice(frames, after)][-1].y) - 16


def test_with_no_pi_camera_the_webcam_that_was_plugged_in_is_taken(rig, world):
    rig.set(model=None)
    vars(world).update(frames=120, torn=[100], tint=1.0, grey=0.0)
    plug(0, removable="fixed"), plug(1, "pispbe"), plug(2, index=1), plug(3)
    seen = []
    with (
        pytest.raises(CameraLost, match="USB camera 3 has stopped"),
        closing(open_camera(Address(), Settings()).frames) as frames,
    ):
        seen.extend(frames)
    assert np.abs(seen[0].rgb().astype(int) - RED_AND_BLUE)[50, [20, 110]].max() < 8
    assert sorted({round(30 * (b.t - a.t), 3) for a, b in pairwise(seen)}) == [1, 2]
    assert world.last.released


@BACKENDS
def test_it_runs_at_full_speed_in_step_with_the_clock_and_is_locked_as_it_had_settled(world, monkeypatch, backend):
    frames = frames_on(backend, monkeypatch)
    next(frames)
    began_s, last = world.now, [*islice(frames, 300)][-1]
    assert last.t == pytest.approx(10, abs=0.01) and world.now - began_s == pytest.approx(10)
    assert (world.last.autofocus, world.last.kelvin) == (0, 3200)
    assert world.last.exposure_s == pytest.approx(1 / 128, rel=0.02)


@BACKENDS
def test_a_stale_exposure_is_corrected_by_the_picture(world, monkeypatch, backend):
    world.reported_s = 1 / 32
    frames_on(backend, monkeypatch)
    assert world.last.exposure_s == pytest.approx(1 / 128, rel=0.2)


@BACKENDS
@pytest.mark.parametrize(
    "fault",
    [{"obeys": False, "reported_s": 1 / 512}, {"needed_s": 1 / 10}, {"flicker": 0.1}],
    ids=["ignores it", "needs its automatic gain", "flickers"],
)
def test_exposure_stays_automatic_where_a_fixed_one_would_be_worse(world, monkeypatch, backend, fault):
    vars(world).update(fault)
    frames_on(backend, monkeypatch)
    assert world.last.exposure_s is None


@BACKENDS
def test_a_passing_head_changes_nothing_but_the_lamps_do(world, monkeypatch, backend):
    frames = frames_on(backend, monkeypatch)
    usual, locked_s = level(frames), world.last.exposure_s
    world.needed_s *= 4
    assert level(frames, after=60) < 0.6 * usual and world.last.exposure_s == locked_s
    assert level(frames, after=200) == pytest.approx(usual, rel=0.2)
    assert world.last.exposure_s == pytest.approx(4 * locked_s, rel=0.2)


def test_a_webcam_that_starts_in_the_dark_is_locked_when_the_lamps_come_on(world, monkeypatch):
    world.needed_s = 5.0
    frames = frames_on(V4L2, monkeypatch)
    assert (world.last.kelvin, world.last.exposure_s, world.last.autofocus) == (None, None, 1)
    world.needed_s = 1 / 128
    level(frames, after=200)
    assert (world.last.kelvin, world.last.exposure_s) == (3200, pytest.approx(1 / 128, rel=0.02))


def test_on_windows_a_webcam_that_opens_but_sends_nothing_is_given_up(world, monkeypatch):
    world.torn = range(10_000)
    with pytest.raises(CameraLost, match="stopped sending"):
        frames_on(DIRECTSHOW, monkeypatch)
    assert world.now < 6


def test_on_macos_it_waits_while_permission_is_asked_and_then_takes_the_plugged_in_camera(world, monkeypatch):
    world.allowed_at = 8.0
    monkeypatch.setattr(webcam, "BACKEND", AVFOUNDATION)
    assert open_camera(USB, Settings()).name == "USB camera 1"


@pytest.mark.parametrize(("backend", "where"), [(AVFOUNDATION, "Privacy & Security"), (DIRECTSHOW, "desktop apps")])
def test_a_refused_permission_is_named_and_no_pis_cable_is_blamed(world, monkeypatch, backend, where):
    world.allowed_at = float("inf")
    monkeypatch.setattr(webcam, "BACKEND", backend)
    with pytest.raises(NoCamera, match=where) as raised:
        open_camera(Address(), Settings())
    assert "cable" not in str(raised.value)


@pytest.mark.parametrize(
    ("number", "kind", "cause"),
    [(errno.EBUSY, CameraBusy, "another program"), (errno.EACCES, CameraLost, "group video")],
)
def test_a_webcam_that_is_in_use_or_forbidden_says_which(world, monkeypatch, number, kind, cause):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    plug(9)
    monkeypatch.setattr(webcam.av, "open", refuse)
    with pytest.raises(CameraLost, match=cause) as raised:
        open_camera(Address(SourceKind.USB, 9), Settings())
    assert raised.type is kind


def test_a_webcam_that_is_absent_or_no_camera_says_which(world):
    with pytest.raises(NoCamera, match="there is no USB camera 9"):
        open_camera(Address(SourceKind.USB, 9), Settings())
    plug(9)
    webcam.DEVICE_FOLDER.mkdir()
    (webcam.DEVICE_FOLDER / "video9").touch()
    with pytest.raises(CameraLost, match="USB camera 9 cannot be opened: inappropriate ioctl"):
        open_camera(Address(SourceKind.USB, 9), Settings())


def test_a_laptops_own_camera_does_not_stand_in_for_the_one_that_was_unplugged(world):
    plug(0, removable="fixed"), plug(2)
    again = open_camera(Address(SourceKind.USB), Settings()).address
    shutil.rmtree(webcam.DEVICES / "video2")
    with pytest.raises(NoCamera, match="no removable camera is plugged in"):
        open_camera(again, Settings())
    plug(4)
    assert open_camera(again, Settings()).name == "USB camera 4"
