"""The real picamera2 and libcamera deliver frames to our source. `make picamera2` runs it in the Trixie root."""

import time
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from service.failures import CameraBusy
from service.pipeline.frame_processor import FrameProcessor
from service.settings.address import Address, SourceKind
from service.sources.cameras.opening import open_camera
from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file
from tests.platforms import virtual_camera
from tests.platforms.virtual_camera import completed_ns, controls_set, picamera2

PI = Address(SourceKind.PI)
PAUSE_S = 0.1


@pytest.fixture(scope="module", autouse=True)
def shown(tmp_path_factory):
    with closing(open_file(CLIP, SETTINGS).frames) as frames:
        virtual_camera.install(frame := next(frames), tmp_path_factory.mktemp("camera"))
    return frame


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("FLICKREF_HOME", str(tmp_path))
    controls_set.clear()
    source = open_camera(PI, SETTINGS)
    with closing(source.frames):
        yield source


def test_its_frames_show_the_table_and_are_judged(source, shown):
    frame = next(source.frames)
    assert (source.name, frame.size_px, frame.exposure_s) == ("Camera Module 3", (2304, 1296), 0.002)
    assert np.abs(frame.rgb().astype(int) - shown.rgb()).mean() < 3
    position = FrameProcessor(source, SETTINGS).process(frame)
    assert position.ball and len(position.figures) == 22


def test_libcamera_takes_every_control_that_we_set(source):
    assert controls_set == {
        "FrameDurationLimits": (17857, 17857),
        "NoiseReductionMode": 0,
        "Sharpness": 0,
        "AfMode": 0,
        "LensPosition": pytest.approx(1000 / 1350),
        "ExposureTime": 2000,
        "AnalogueGain": pytest.approx(2.52),
        "AwbEnable": False,
        "ColourGains": pytest.approx((2.1, 1.7)),
    }
    source.lens.move(-1.5)
    next(frame for frame in source.frames if frame.t >= source.lens.at_rest_from_t)
    assert controls_set["LensPosition"] == source.lens.dioptres == -1.5


def test_a_reader_that_pauses_gets_every_frame(source):
    times = []
    for _ in range(5):
        times += [frame.t for frame in islice(source.frames, 12)]
        time.sleep(PAUSE_S)
    gaps, completed = np.diff(times), np.diff(completed_ns) / 1e9
    windows = np.lib.stride_tricks.sliding_window_view(completed, len(gaps))
    assert np.abs(windows - gaps).max(axis=1).min() < 1e-6


def test_the_same_pause_loses_frames_with_picamera2s_capture_calls():
    with picamera2.Picamera2() as camera:
        camera.configure(camera.create_video_configuration({"size": virtual_camera.SIZE, "format": "YUV420"}))
        camera.start()
        before = camera.capture_metadata()["SensorTimestamp"]
        time.sleep(2 * PAUSE_S)
        later = camera.capture_metadata()["SensorTimestamp"]
    assert completed_ns.index(later) - completed_ns.index(before) > 1


def test_a_camera_in_use_is_named_as_such_and_opens_once_it_is_free(source):
    with pytest.raises(CameraBusy, match="another program"):
        open_camera(PI, SETTINGS)
    next(source.frames)
    source.frames.close()
    with closing(open_camera(PI, SETTINGS).frames) as frames:
        assert next(frames).t == 0
