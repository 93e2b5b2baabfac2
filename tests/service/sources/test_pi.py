"""The Pi's camera, against a fake with the real library's traps."""

import json
import os
import sys
import time
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest

from service.capture.picture_quality import FLICKER_FRAMES, PictureQualityMeter, advice
from service.failures import CameraBusy, CameraHung, CameraLost, NoCamera
from service.settings import Settings
from service.settings.address import Address, SourceKind
from service.sources.cameras import modules, open_failures, pi
from service.sources.cameras.exposure import ExposureController
from service.sources.cameras.opening import open_camera
from service.sources.cameras.pi_callback import MAX_WAITING, FrameCallback
from service.sources.cameras.tuning_files import SEARCH_PATH, install_tuning_files

PI = Address(SourceKind.PI)


def film(rig, count=3, settings=Settings(), **world):  # noqa: B008
    rig.set(**world)
    source = open_camera(PI, settings)
    with closing(source.frames):
        return source, [*islice(source.frames, count)], rig.library.opened[-1]


@pytest.mark.parametrize(
    ("model", "size", "fps", "lens_mm", "focal_px"),
    [
        ("imx708", (2304, 1296), 56, None, 1693),
        ("imx708_wide_noir", (2304, 1296), 56, None, 982),
        ("imx477", (2028, 1520), 40, 6, 1935),
        ("imx296", (1456, 1088), 60, None, None),
        ("imx219", (1640, 1232), 41.85, None, None),
    ],
)
def test_each_module_shows_its_whole_view_at_full_speed(rig, model, size, fps, lens_mm, focal_px):
    source, frames, camera = film(rig, settings=Settings(lens_mm=lens_mm), model=model)
    assert (frames[0].size_px, camera._crop[:2]) == (size, (0, 0))
    assert 1 / camera._period_s == pytest.approx(fps, abs=0.01)
    assert source.focal_px == (focal_px and pytest.approx(focal_px, abs=1))
    assert ("not a known module" in str(source.warnings)) == (model == "imx219")
    assert not camera._open


def test_the_fake_crops_swaps_and_runs_slow_for_the_unwary(rig):
    camera = rig.library.Picamera2(1)
    camera.configure(camera.create_video_configuration({"format": "RGB888"}))
    camera.post_callback = callback = FrameCallback(camera)
    camera.start()
    array, metadata = callback.take(30)
    assert metadata["ScalerCrop"][2] == 3072
    assert array[300, 100].argmax() == 2  # the red half
    assert camera._period_s == pytest.approx(1 / 30, abs=1e-4)


def test_a_cropped_view_is_told_and_its_lens_allowed_for(rig):
    source, _, _ = film(rig, zoomed=True)
    assert "only 67% of its view" in source.warnings[0]
    assert source.focal_px == pytest.approx(1.5 * 1693, abs=1)


def test_red_is_red_and_the_padding_of_rows_is_left_out(rig):
    _, [frame], camera = film(rig, 1, model="imx477")
    assert camera.camera_configuration()["main"]["stride"] > frame.size_px[0]
    rgb = frame.rgb()
    for half, channel in ((rgb[:, :900], 0), (rgb[:, 1100:], 2)):
        assert np.ptp(half, axis=(0, 1)).max() <= 2  # the padding is noise
        assert half[0, 0, channel] > 150 and np.delete(half[0, 0], channel).max() < 12


def test_time_comes_from_the_sensor_however_late_a_frame_is_taken(rig):
    rig.set(lockstep=True)  # so that a busy machine skips none
    source = open_camera(PI, Settings())
    with closing(source.frames):
        frames = [next(source.frames)]
        time.sleep(0.1)
        frames += islice(source.frames, 8)
    assert [frame.t / rig.library.opened[0]._period_s for frame in frames] == pytest.approx([*range(9)], abs=1e-3)
    assert frames[0].readout_s == 0.0173


def request_of(number):
    return SimpleNamespace(make_array=lambda name: number, get_metadata=dict)


def test_frames_wait_in_order_for_a_late_reader_and_beyond_a_limit_the_oldest_go():
    callback = FrameCallback(None)
    for number in range(MAX_WAITING + 2):
        callback(request_of(number))
    assert [callback.take(0).array for _ in range(MAX_WAITING)] == [*range(2, MAX_WAITING + 2)]
    with pytest.raises(TimeoutError):
        callback.take(0)


def test_an_error_in_the_callback_reaches_the_reader_and_not_picamera2s_thread(rig):
    callback = FrameCallback(rig.library.Picamera2(1))
    callback.set_controls({"Zoom": 2})
    callback(request_of(0))
    with pytest.raises(RuntimeError, match="Zoom is not advertised"):
        callback.take(0)


@pytest.mark.parametrize(("light_us", "exposure_ms", "dim"), [(6000, 2, False), (1200, 0.8, False), (64_000, 6, True)])
def test_a_short_exposure_white_balance_and_focus_are_locked(rig, light_us, exposure_ms, dim):
    source, frames, camera = film(rig, settings=Settings(camera_height_mm=1250), light_us=light_us, sharp_at=0.8)
    assert [1000 * frame.exposure_s for frame in frames] == [pytest.approx(exposure_ms, rel=0.05)] * 3
    controls = camera._controls
    assert controls["ExposureTime"] * controls["AnalogueGain"] == pytest.approx(0.75 * light_us, rel=0.05)
    assert (controls["AwbEnable"], controls["ColourGains"]) == (False, pytest.approx((2.1, 1.7), abs=0.05))
    assert (controls["AfMode"], controls["LensPosition"], controls["NoiseReductionMode"]) == (0, 0.8, 0)
    assert controls["Sharpness"] == 0
    assert ("light is dim" in str(source.warnings)) == dim


def test_exposure_is_metered_again_when_the_lamps_come_on_but_not_for_a_passing_head(rig):
    exposure, controls = ExposureController(rig.library.CONTROLS, 2000), {}

    def run(from_s, to_s, level):
        for t in np.arange(from_s, to_s, 0.02):
            metadata = {"ExposureTime": controls.get("ExposureTime") or 8000, "AnalogueGain": 1.0}
            if changed := exposure.update(t, metadata, level):
                controls.update(changed)
                yield changed["ExposureTime"]

    assert [*run(0, 2, 60)] == [2000]
    assert [*run(2, 4.5, 20), *run(4.5, 5, 60), *run(5, 7, 20), *run(7, 8, 70)] == []
    assert [*run(8, 20, 200)] == [0, 2000]


@pytest.mark.parametrize(("mains_hz", "flickers"), [(None, True), (50, False)])
def test_flicker_is_noticed_and_a_matching_frame_rate_stills_it(rig, mains_hz, flickers):
    inspector = PictureQualityMeter()
    _, frames, _ = film(rig, FLICKER_FRAMES, Settings(mains_hz=mains_hz), flicker=0.2, lockstep=True)
    for frame in frames:
        inspector.note(frame)
    assert ("flicker" in advice(inspector.figures(frames[-1], None))) == flickers


def test_steady_rates():
    assert [modules.flicker_free_fps(*each) for each in ((56, None), (56, 50), (56, 60), (60, 60))] == [56, 50, 40, 60]


def test_a_silent_camera_is_given_up_and_closed(rig):
    source = open_camera(PI, Settings())
    next(source.frames)
    rig.set(silent=True)
    with pytest.raises(CameraLost, match="stopped sending"):
        list(source.frames)
    assert not rig.library.opened[0]._open


@pytest.mark.parametrize(
    ("world", "address", "kind", "cause"),
    [
        ({"model": None}, PI, NoCamera, "no Pi camera is fitted"),
        ({}, Address(SourceKind.PI, 1), NoCamera, "there is no Pi camera 1"),
        ({"busy": True}, Address(), CameraBusy, "another program"),
        ({"no_heap": True}, Address(), CameraHung, "cannot be opened: could not open any dmaHeap device$"),
        ({"no_memory": True}, Address(), CameraLost, "no memory"),
        ({"model": None}, Address(), NoCamera, "no camera found: no USB camera is plugged in.*--source"),
    ],
)
def test_a_camera_that_cannot_be_had_names_the_cause(rig, world, address, kind, cause):
    rig.set(**world)
    with pytest.raises(CameraLost, match=cause) as raised:
        open_camera(address, Settings())
    assert raised.type is kind


def test_only_on_a_pi_is_the_cable_or_a_missing_picamera2_blamed(rig, monkeypatch):
    open_failures.BOARD.write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    rig.set(model=None)
    with pytest.raises(NoCamera, match=r"no Pi camera is fitted.*cable; no USB camera"):
        open_camera(Address(), Settings())
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(NoCamera, match="no camera found: picamera2 is not installed"):
        open_camera(Address(), Settings())


def test_a_user_outside_the_group_video_is_not_told_to_check_the_cable(rig, monkeypatch):
    open_failures.DEVICE_FOLDER.mkdir()
    (open_failures.DEVICE_FOLDER / "media0").touch()
    monkeypatch.setattr(open_failures.os, "access", lambda path, mode: False)  # root may open anything
    rig.set(model=None)
    with pytest.raises(CameraLost, match="group video"):
        open_camera(Address(), Settings())


TUNING = {
    "version": 2.0,
    "algorithms": [{"rpi.contrast": {"gamma_curve": [0, 0]}}, {"rpi.af": {"map": [0.0, 445, 15.0, 925]}}],
}


def test_libcamera_finds_tuning_without_adaptive_contrast_when_it_lists_the_cameras(rig, tmp_path, monkeypatch):
    (system := tmp_path / "libcamera/rpi/pisp").mkdir(parents=True)
    (system / "imx708.json").write_text(json.dumps(TUNING))
    (system / "odd.json").write_text("{unquoted: 1}")
    monkeypatch.setenv(SEARCH_PATH, str(tmp_path / "elsewhere"))
    searched, listing = [], rig.library.Picamera2.global_camera_info
    listed = staticmethod(lambda: searched.append(os.environ[SEARCH_PATH]) or listing())
    monkeypatch.setattr(rig.library.Picamera2, "global_camera_info", listed)
    assert film(rig, 1)[0].warnings == install_tuning_files() == []
    assert searched[0] == os.environ[SEARCH_PATH] == f"{tmp_path / 'camera-tuning'}{os.pathsep}{tmp_path / 'elsewhere'}"
    contrast, autofocus = json.loads((tmp_path / "camera-tuning/rpi/pisp/imx708.json").read_text())["algorithms"]
    assert contrast == {"rpi.contrast": {"gamma_curve": [0, 0], "ce_enable": 0}}
    assert autofocus == {"rpi.af": {"map": [-3, 349, 15, 925]}}  # 0 dioptres is still at step 445
    assert (tmp_path / "camera-tuning/rpi/pisp/odd.json").read_text() == "{unquoted: 1}"


def test_tuning_that_cannot_be_written_is_a_warning(rig, tmp_path):
    (system := tmp_path / "libcamera/rpi/vc4").mkdir(parents=True)
    (system / "imx708.json").write_text(json.dumps(TUNING))
    (tmp_path / "camera-tuning").touch()
    assert "adaptive contrast is still on" in film(rig, 1)[0].warnings[0]


def test_a_clash_of_numpy_versions_is_named_and_not_taken_for_no_camera(tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    with pytest.raises(CameraLost, match=r"NumPy .*install\.sh") as raised:
        open_camera(Address(), Settings())
    assert not isinstance(raised.value, NoCamera)


def test_a_camera_that_is_dead_from_the_start_and_will_not_stop_is_given_up(rig, monkeypatch):
    monkeypatch.setattr(pi, "FIRST_FRAME_S", 0.1)
    monkeypatch.setattr(pi, "CLOSE_S", 0.1)
    rig.set(silent=True, stop_hangs=True)
    with pytest.raises(CameraHung):
        open_camera(PI, Settings())
