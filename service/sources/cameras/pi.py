"""A Raspberry Pi camera, through picamera2."""

from __future__ import annotations

import os
import threading
from collections.abc import Generator
from contextlib import ExitStack, suppress
from typing import Any, TypedDict

import numpy as np

from service.failures import CameraHung, CameraLost, NoCamera, cause
from service.settings import Settings
from service.settings.address import Address, SourceKind
from service.settings.folders import data_folder
from service.sources.cameras.exposure import Controls, ExposureController
from service.sources.cameras.lens import Lens
from service.sources.cameras.modules import CameraModule, flicker_free_fps, known_module
from service.sources.cameras.open_failures import JOIN_GROUP, media_devices_forbidden, open_failure
from service.sources.cameras.pi_callback import FrameCallback
from service.sources.cameras.tuning_files import install_tuning_files
from service.sources.source import CAMERA_TIMEOUT_S, Source
from vision.frame import Frame, Pixels

NAME = "the Pi camera"
BUFFERS = 6  # they hold the frames while the callback waits for the interpreter
FIRST_FRAME_S, CLOSE_S = 5.0, 2.0
MANUAL_FOCUS, DENOISE_OFF, DENOISE_FAST = 0, 0, 1  # libcamera's numbers
HD_PX = (1280, 720)  # from here up picamera2 gives BT.709
WHOLE_VIEW = 0.97  # of the sensor's width and height
MAX_PX = 3_200_000
REINSTALL = "Run deploy/install.sh again, which keeps to the NumPy that it was built for, or use --source usb"


class SensorMode(TypedDict):
    """The fields that are used of an entry in Picamera2.sensor_modes."""

    size: tuple[int, int]
    crop_limits: tuple[int, int, int, int]
    bit_depth: int
    fps: float


def import_picamera2() -> Any:
    """Import picamera2, or raise a failure that says how to repair it."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        import picamera2
    except Exception as error:  # a clash of NumPy versions is a ValueError
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            raise NoCamera(
                "picamera2 is not installed: install python3-picamera2 with apt, "
                "and make the virtual environment with --system-site-packages"
            ) from error
        if "numpy" in str(error).lower():
            clash = f"picamera2 does not load with NumPy {np.__version__} ({cause(error)}). {REINSTALL}"
            raise CameraLost(clash) from error
        raise CameraLost(f"picamera2 does not load ({cause(error)}): reinstall python3-picamera2") from error
    return picamera2


def open_pi(number: int, settings: Settings) -> Source:
    """Open and start the Pi camera with this number, counted from 0."""
    camera_class = import_picamera2().Picamera2
    warnings = install_tuning_files()
    camera, model = _acquire(camera_class, number)
    with ExitStack() as stack:
        stack.callback(_close, camera)
        try:
            module = known_module(model) or _widest_mode(model, camera.sensor_modes)
            lens = _lens(f"{model}-{number}", module, settings) if "LensPosition" in camera.camera_controls else None
            callback = _start(camera, module, settings, lens)
            crop = callback.take(FIRST_FRAME_S).metadata["ScalerCrop"]
        except TimeoutError:
            raise CameraLost("the Pi camera sends nothing: switch off, and check both ends of its cable") from None
        except (RuntimeError, OSError) as error:
            raise open_failure(NAME, error) from error
        stack.pop_all()
    warnings += _crop_warnings(module, crop)
    frames = _read_frames(camera, callback, module, settings, lens, warnings)
    lens_mm, width_px = settings.lens_mm or module.lens_mm, camera.camera_configuration()["main"]["size"][0]
    focal_px = 1000 * lens_mm / module.pixel_um * width_px / crop[2] if lens_mm and module.pixel_um else None
    fps = flicker_free_fps(module.fps, settings.mains_hz)
    return Source(
        module.name,
        frames,
        still=False,
        focal_px=focal_px,
        asked_fps=fps,
        address=Address(SourceKind.PI, number),
        lens=lens,
        warnings=warnings,
    )


def _acquire(camera_class: Any, number: int) -> tuple[Any, str]:
    """Return the Picamera2 with this number, and its model."""
    try:
        # libcamera lists USB webcams too.
        fitted = [(n, each) for n, each in enumerate(camera_class.global_camera_info()) if "/usb" not in each["Id"]]
        if number < len(fitted):
            index, info = fitted[number]
            return camera_class(index), info["Model"]
    except (RuntimeError, OSError, IndexError) as error:
        raise open_failure(NAME, error, half_open=True) from error
    if media_devices_forbidden():
        raise CameraLost(f"{NAME} cannot be opened: {JOIN_GROUP}")
    which = f"there is no Pi camera {number}" if fitted else "no Pi camera is fitted"
    raise NoCamera(f"{which}: switch off, and check both ends of its cable")


def _lens(name: str, module: CameraModule, settings: Settings) -> Lens:
    estimate_dioptres = 1000 / (settings.camera_height_mm or module.usual_height_mm)
    return Lens(data_folder() / "focus" / f"{name}.json", estimate_dioptres)


def _widest_mode(model: str, modes: list[SensorMode]) -> CameraModule:
    """Describe an unknown module by its widest sensor mode, preferring those that are fast and small enough."""

    def rank(mode: SensorMode) -> tuple[bool, int, float]:
        (width, height), (_, _, across, down) = mode["size"], mode["crop_limits"]
        return mode["fps"] >= 25 and width * height <= MAX_PX, across * down, mode["fps"]

    best = max(modes, key=rank)
    return CameraModule(f"Pi camera {model}", best["size"], best["bit_depth"], min(best["fps"], 60))


def _start(camera: Any, module: CameraModule, settings: Settings, lens: Lens | None) -> FrameCallback:
    """Configure and start the camera, and return the callback in which its frames arrive."""
    period_us = round(1e6 / flicker_free_fps(module.fps, settings.mains_hz))
    wanted: Controls = {
        "FrameDurationLimits": (period_us, period_us),
        # A Pi 5 averages over frames in every mode but off, which would smear the ball.
        "NoiseReductionMode": DENOISE_FAST if settings.denoise else DENOISE_OFF,
        "Sharpness": 0.0,  # sharpening draws a halo that moves an edge by its contrast with what lies beside it
    }
    if lens:  # the camera's own autofocus would change the picture's scale during play
        wanted |= {"AfMode": MANUAL_FOCUS, "LensPosition": lens.dioptres}
    configuration = camera.create_video_configuration(
        main={"size": module.size_px, "format": "YUV420"},  # as vision takes it, and with no channel order to get wrong
        sensor={"output_size": module.size_px, "bit_depth": module.bits},  # left to itself, it may crop
        controls={name: value for name, value in wanted.items() if name in camera.camera_controls},
        buffer_count=BUFFERS,
        queue=False,  # or it would hold a buffer back for capture calls
    )
    camera.configure(configuration)
    camera.post_callback = callback = FrameCallback(camera)
    camera.start()
    return callback


def _crop_warnings(module: CameraModule, crop: tuple[int, int, int, int]) -> list[str]:
    if module.sensor_px is None:
        return [f"{module.name} is not a known module, so give the camera's height."]
    if (share := min(crop[2] / module.sensor_px[0], crop[3] / module.sensor_px[1])) < WHOLE_VIEW:
        return [f"The camera shows only {share:.0%} of its view. Turn off its HDR mode, or update the system."]
    return []


def _read_frames(
    camera: Any,
    callback: FrameCallback,
    module: CameraModule,
    settings: Settings,
    lens: Lens | None,
    warnings: list[str],
) -> Generator[Frame, None, None]:
    """Yield frames once the exposure is locked. A frame's time is the middle of its middle row's exposure."""
    exposure = ExposureController(camera.camera_controls, 1000 * settings.exposure_ms)
    size = camera.camera_configuration()["main"]["size"]
    standard = 709 if size[0] >= HD_PX[0] and size[1] >= HD_PX[1] else 601
    first_s, last_s, lasting_warnings = None, -1.0, [*warnings]
    try:
        while True:
            array, metadata = callback.take(CAMERA_TIMEOUT_S)
            planes = _planes(array, size)
            exposure_s = metadata["ExposureTime"] / 1e6
            t = metadata["SensorTimestamp"] / 1e9 - exposure_s / 2  # stamped as the first row's exposure ends
            callback.set_controls(exposure.update(t, metadata, max(float(np.median(planes[0][::64, ::64])) - 16, 4)))
            if first_s is None and not exposure.locked:
                continue
            first_s = t if first_s is None else first_s
            if lens:
                callback.set_controls(lens.update(t - first_s, metadata.get("LensPosition")))
            warnings[:] = *lasting_warnings, *exposure.warnings
            if t - first_s > last_s:
                last_s = t - first_s
                yield Frame(last_s, *planes, False, standard, exposure_s, module.readout_s)
    except TimeoutError:
        raise CameraLost("the Pi camera has stopped sending: check its cable and the power supply") from None
    except (RuntimeError, OSError) as error:
        raise CameraLost(f"the Pi camera has failed: {cause(error)}") from error
    finally:
        _close(camera)


def _planes(array: Pixels, size_px: tuple[int, int]) -> tuple[Pixels, Pixels, Pixels]:
    """Split a YUV420 buffer into Y, U and V. Its rows are padded, and each holds two rows of chroma."""
    width, height = size_px
    u, v = array[height:].reshape(2, height // 2, array.shape[1] // 2)[:, :, : width // 2]
    return array[:height, :width], u, v


def _close(camera: Any) -> None:
    """Stop and close the camera, or raise CameraHung if that takes too long."""

    def close() -> None:
        for step in (camera.stop, camera.close):
            with suppress(RuntimeError, OSError):
                step()

    closer = threading.Thread(target=close, daemon=True)  # stopping has no time limit of its own
    closer.start()
    closer.join(CLOSE_S)
    if closer.is_alive():
        raise CameraHung("the Pi camera has stopped sending, and hangs: check its cable and the power supply")
