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
from service.sources.cameras.exposure import Controls, ExposureController
from service.sources.cameras.modules import CameraModule, flicker_free_fps, known_module
from service.sources.source import CAMERA_TIMEOUT_S, Source
from vision.frame import Frame, Pixels

BUFFERS = 6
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
    # libcamera lists USB webcams too.
    fitted = [(n, each) for n, each in enumerate(camera_class.global_camera_info()) if "/usb" not in each["Id"]]
    if number >= len(fitted):
        which = f"there is no Pi camera {number}" if fitted else "no Pi camera is fitted"
        raise NoCamera(f"{which}: switch off, and check both ends of its cable")
    index, info = fitted[number]
    with ExitStack() as stack:
        try:
            camera = camera_class(index)
        except (RuntimeError, IndexError) as error:
            busy = "the Pi camera cannot be opened: another program, such as the flickref service, may be using it"
            raise CameraLost(busy) from error
        stack.callback(_close, camera)
        try:
            module = known_module(info["Model"]) or _widest_mode(info["Model"], camera.sensor_modes)
            crop = _start(camera, module, settings)
        except TimeoutError:
            raise CameraLost("the Pi camera sends nothing: switch off, and check both ends of its cable") from None
        except (RuntimeError, OSError) as error:
            raise CameraLost(f"the Pi camera does not start: {cause(error)}") from error
        stack.pop_all()
    warnings: list[str] = []
    frames = _read_frames(camera, module, settings, warnings, _crop_warnings(module, crop))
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
        warnings=warnings,
    )


def _widest_mode(model: str, modes: list[SensorMode]) -> CameraModule:
    """Describe an unknown module by its widest sensor mode, preferring those that are fast and small enough."""

    def rank(mode: SensorMode) -> tuple[bool, int, float]:
        (width, height), (_, _, across, down) = mode["size"], mode["crop_limits"]
        return mode["fps"] >= 25 and width * height <= MAX_PX, across * down, mode["fps"]

    best = max(modes, key=rank)
    return CameraModule(f"Pi camera {model}", best["size"], best["bit_depth"], min(best["fps"], 60))


def _start(camera: Any, module: CameraModule, settings: Settings) -> tuple[int, int, int, int]:
    """Configure and start the camera, and return the part of the sensor that is in the picture."""
    period_us = round(1e6 / flicker_free_fps(module.fps, settings.mains_hz))
    wanted: Controls = {
        "FrameDurationLimits": (period_us, period_us),
        # A Pi 5 averages over frames in every mode but off, which would smear the ball.
        "NoiseReductionMode": DENOISE_FAST if settings.denoise else DENOISE_OFF,
        # Set rather than found, so that the picture's scale is the same at every start.
        "AfMode": MANUAL_FOCUS,
        "LensPosition": 1000 / (settings.camera_height_mm or module.usual_height_mm),
    }
    configuration = camera.create_video_configuration(
        main={"size": module.size_px, "format": "YUV420"},  # as vision takes it, and with no channel order to get wrong
        sensor={"output_size": module.size_px, "bit_depth": module.bits},  # left to itself, it may crop
        controls={name: value for name, value in wanted.items() if name in camera.camera_controls},
        buffer_count=BUFFERS,
    )
    camera.configure(configuration)
    camera.start()
    with camera.captured_request(wait=FIRST_FRAME_S) as request:
        crop: tuple[int, int, int, int] = request.get_metadata()["ScalerCrop"]
    return crop


def _crop_warnings(module: CameraModule, crop: tuple[int, int, int, int]) -> list[str]:
    if module.sensor_px is None:
        return [f"{module.name} is not a known module, so give the camera's height."]
    if (share := min(crop[2] / module.sensor_px[0], crop[3] / module.sensor_px[1])) < WHOLE_VIEW:
        return [f"The camera shows only {share:.0%} of its view. Turn off its HDR mode, or update the system."]
    return []


def _read_frames(
    camera: Any, module: CameraModule, settings: Settings, warnings: list[str], crop_warnings: list[str]
) -> Generator[Frame, None, None]:
    """Yield frames once the exposure is locked. A frame's time is the middle of its middle row's exposure."""
    exposure = ExposureController(camera.camera_controls, 1000 * settings.exposure_ms)
    size = camera.camera_configuration()["main"]["size"]
    standard = 709 if size[0] >= HD_PX[0] and size[1] >= HD_PX[1] else 601
    first_s, last_s = None, -1.0
    try:
        while True:
            with camera.captured_request(
                wait=CAMERA_TIMEOUT_S
            ) as request:  # with no limit, a stall would last for ever
                planes, metadata = _planes(request.make_array("main"), size), request.get_metadata()
            exposure_s = metadata["ExposureTime"] / 1e6
            t = metadata["SensorTimestamp"] / 1e9 - exposure_s / 2  # stamped as the first row's exposure ends
            if controls := exposure.update(t, metadata, max(float(np.median(planes[0][::64, ::64])) - 16, 4)):
                camera.set_controls(controls)
            if first_s is None and not exposure.locked:
                continue
            first_s = t if first_s is None else first_s
            warnings[:] = *crop_warnings, *exposure.warnings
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
        for step in (camera.cancel_all_and_flush, camera.stop, camera.close):
            with suppress(RuntimeError, OSError):
                step()

    closer = threading.Thread(target=close, daemon=True)  # stopping has no time limit of its own
    closer.start()
    closer.join(CLOSE_S)
    if closer.is_alive():
        raise CameraHung("the Pi camera has stopped sending, and hangs: check its cable and the power supply")
