"""Streams, and the times of their frames."""

import random
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest

from service.failures import CameraLost
from service.settings import Settings
from service.settings.address import Address, SourceKind, source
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
