"""Streams and webcams."""

import random
import shutil
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

from service.failures import CameraLost, NoCamera
from service.settings import Settings
from service.settings.address import Address, SourceKind, source
from service.sources.cameras import webcam
from service.sources.cameras.opening import open_camera
from service.sources.cameras.timestamps import ArrivalSmoother, StreamClock
from tests.service.sources.servers import FPS, Mjpeg, Rtsp

RED_AND_BLUE = np.zeros((240, 320, 3), np.uint8)
RED_AND_BLUE[:, :160, 0] = RED_AND_BLUE[:, 160:, 2] = 200


def assert_red_and_blue(frame):
    assert np.abs(frame.rgb().astype(int) - RED_AND_BLUE)[100, [50, 270]].max() < 8


@pytest.mark.parametrize("kind", [Mjpeg, Rtsp])
def test_a_stream_gives_its_colours_and_true_times_until_it_is_cut(kind):
    server = kind(RED_AND_BLUE)
    address = source(f"{kind.scheme}://ref:hunter2@127.0.0.1:{server.port}/live?token=hunter2")
    try:
        frames = open_camera(address, Settings()).frames
        seen = [*islice(frames, 70)]
    finally:
        server.cut()
    assert_red_and_blue(seen[0])
    assert (seen[-1].t - seen[-41].t) / 40 == pytest.approx(1 / FPS, rel=0.15)  # FFmpeg would say 25 a second
    for attempt in (lambda: [*frames], lambda: open_camera(address, Settings())):
        with pytest.raises(CameraLost, match=f"{kind.scheme}://127.0.0.1:{server.port} ") as raised:
            attempt()
        assert "hunter2" not in str(raised.value)


def test_bunched_arrivals_are_spread_evenly_and_a_gap_stays_a_gap():
    jitter = random.Random(1)
    exposed = [n / 30 + (2 if n >= 200 else 0) for n in range(300)]
    arrived = iter(np.maximum.accumulate([t + jitter.uniform(0, 0.05) for t in exposed]))
    arrivals = ArrivalSmoother(lambda: next(arrived))
    steps = [b - a for a, b in pairwise(arrivals.tick() for _ in exposed)]
    assert steps[40:199] + steps[240:] == [pytest.approx(1 / 30, abs=0.006)] * 218
    assert steps[199] == pytest.approx(2.03, abs=0.05) and min(steps) > 0


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("PI", Address(SourceKind.PI)),
        ("pi:1", Address(SourceKind.PI, 1)),
        (" usb 2", Address(SourceKind.USB, 2)),
        ("/dev/video4", Address(SourceKind.USB, 4)),
        ("RTSP://Cam.local/Live", Address(SourceKind.STREAM, url="rtsp://Cam.local/Live")),
        ("./pi", Path("pi")),
        ("C:\\match.mp4", Path("C:\\match.mp4")),
    ],
)
def test_sources_as_people_type_them(text, meant):
    assert source(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        "",
        "file:///hunter2",
        "rtsp://",
        "rtsp://a:hunter2/x@cam.test/",
        "rtsp://a:12?hunter2@cam.test",
        "http://[hunter2",
        "u:hunter2@cam.test:554/x",
        "rtsp:/u:hunter2@cam.test/x",
        "rtsp//cam.test/hunter2",
        "rtsp://u:hunter2@cam.test\nx",
    ],
)
def test_a_mistyped_source_is_refused_without_repeating_it(flickref, text):
    done = flickref("settings", "--settings", Path("s.toml").write_text(f"source = '{text or chr(0)}'") and "s.toml")
    assert (done.status, "hunter2" in done.err + done.out) == (2, False)


class Capture:
    """Stands in for OpenCV's VideoCapture: 100 frames at 30 a second, with a torn one among them."""

    def __init__(self, number, backend):
        self.number, self.count, self.told, self.released = number, 0, [], False
        Capture.last = self

    def isOpened(self):
        return self.number != 9

    def set(self, control, value):
        self.told.append((self.count, control, value))

    def grab(self):
        self.count += 1
        return self.count <= 100

    def get(self, control):
        return {cv2.CAP_PROP_POS_MSEC: 5e6 + 1000 * self.count / 30}[control]

    def retrieve(self):
        return (False, None) if self.count == 80 else (True, RED_AND_BLUE[..., ::-1].copy())

    def release(self):
        self.released = True


def plug(number, driver="uvcvideo", index=0, removable="removable"):
    port = webcam.DEVICES.parent / f"usb{number}"
    (port / "interface").mkdir(parents=True)
    (port / "removable").write_text(f"{removable}\n")
    (port / "interface/driver").symlink_to(port / driver)
    (node := webcam.DEVICES / f"video{number}").mkdir(parents=True)
    (node / "device").symlink_to(port / "interface")
    (node / "name").write_text(f"{removable} camera\n")
    (node / "index").write_text(f"{index}\n")


def test_with_no_pi_camera_the_webcam_that_was_plugged_in_is_taken(rig, monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    rig.set(model=None)
    plug(0, removable="fixed"), plug(1, "pispbe"), plug(2, index=1), plug(3)
    seen = []
    with (
        pytest.raises(CameraLost, match="USB camera 3 has stopped"),
        closing(open_camera(Address(), Settings()).frames) as frames,
    ):
        for frame in frames:
            seen.append(frame)
    assert_red_and_blue(seen[0])
    assert sorted({round(30 * (b.t - a.t), 3) for a, b in pairwise(seen)}) == [1, 2]
    assert [value for _, control, value in Capture.last.told if control == cv2.CAP_PROP_AUTOFOCUS] == [1, 0]
    assert Capture.last.released


def test_a_webcam_that_is_absent_or_in_use_says_which(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    with pytest.raises(NoCamera, match="there is no USB camera 9"):
        open_camera(Address(SourceKind.USB, 9), Settings())
    plug(9)
    with pytest.raises(CameraLost, match="another program"):
        open_camera(Address(SourceKind.USB, 9), Settings())


def test_a_laptops_own_camera_does_not_stand_in_for_the_one_that_was_unplugged(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    plug(0, removable="fixed"), plug(2)
    again = open_camera(Address(SourceKind.USB), Settings()).address
    shutil.rmtree(webcam.DEVICES / "video2")
    with pytest.raises(NoCamera, match="no removable camera is plugged in"):
        open_camera(again, Settings())
    plug(4)
    assert open_camera(again, Settings()).name == "USB camera 4"


@pytest.mark.parametrize(
    ("stamp", "slack_s"),
    [
        (lambda t: t + 600 * (t > 5), 0.1),
        (lambda t: t - 600 * (t > 5), 0.1),
        (lambda t: 3 * t, 1.6),
        (lambda t: None, 0.1),
    ],
    ids=["leaps", "goes back", "runs fast", "has none"],
)
def test_a_streams_clock_cannot_run_away_with_the_match(stamp, slack_s):
    stamps = StreamClock()
    times = [stamps.tick(stamp(n / 25), 1000 + n / 25) for n in range(1500)]
    assert times[-1] == pytest.approx(60, abs=slack_s) and min(np.diff(times)) > 0 and stamps.lag_s < 0.1


def test_a_stream_that_is_held_up_keeps_its_times_and_knows_its_lag():
    stamps = StreamClock()
    times = [stamps.tick(n / 25, n / 20) for n in range(251)]
    assert (times[-1], stamps.lag_s) == pytest.approx((10, 2.5), abs=0.01)
