"""A USB webcam, or a laptop's own."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Generator
from pathlib import Path

import av
import cv2
import numpy as np

from service.failures import CameraLost, NoCamera
from service.settings.address import Address, SourceKind
from service.sources.cameras.open_failures import DEVICE_FOLDER, open_failure
from service.sources.cameras.timestamps import ArrivalSmoother
from service.sources.cameras.webcam_controls import AVFOUNDATION, DIRECTSHOW, V4L2, WebcamLocker
from service.sources.source import Source
from vision.frame import Frame, Pixels

DEVICES = Path("/sys/class/video4linux")
BACKEND = {"win32": DIRECTSHOW, "darwin": AVFOUNDATION}.get(sys.platform, V4L2)
NUMBERS = (1, 0)  # where they cannot be listed: one that is plugged in comes after a laptop's own
PERMISSION_S, ASK_EVERY_S = 30.0, 1.0  # for the user to answer macOS's question
NO_PICTURE_S = 5.0
# On these systems OpenCV does not say why a camera does not open.
WINDOWS_CAUSES = (
    "Plug it in, close other programs that use it, and let desktop apps use it in Settings, Privacy, Camera"
)
MACOS_CAUSES = "Plug it in, and allow your terminal in System Settings, Privacy & Security, Camera"

logger = logging.getLogger(__name__)


def open_webcam(number: int | None, model: str | None = None) -> Source:
    """Open the webcam with this number, or else the first of this model, or else the first of any."""
    if BACKEND is V4L2:
        return _open_on_linux(number, model)
    numbers = NUMBERS if number is None else (number,)
    source = _open_first(numbers)
    if source is None and BACKEND is AVFOUNDATION and _wait_for_permission():
        source = _open_first(numbers)
    if source is None:
        which = "no webcam opens" if number is None else f"USB camera {number} does not open"
        raise NoCamera(f"{which}. {MACOS_CAUSES if BACKEND is AVFOUNDATION else WINDOWS_CAUSES}")
    return source


def _open_first(numbers: tuple[int, ...], address: Address | None = None) -> Source | None:
    for number in numbers:
        device = cv2.VideoCapture(number, BACKEND.api)
        if device.isOpened():
            frames = _read_frames(device, number)
            return Source(f"USB camera {number}", frames, False, address=address or Address(SourceKind.USB, number))
    return None


def _wait_for_permission() -> bool:
    """Return whether any camera opens in time. The first try only makes macOS ask the user, and fails at once."""
    deadline, told = time.monotonic() + PERMISSION_S, False
    while not (device := cv2.VideoCapture(0, BACKEND.api)).isOpened():
        if time.monotonic() > deadline:
            return False
        if not told:
            logger.warning("waiting for the camera: if macOS asks for permission, allow it")
        told = True
        time.sleep(ASK_EVERY_S)
    device.release()
    return True


def _open_on_linux(number: int | None, model: str | None) -> Source:
    address = None
    if number is None:
        fitting = [(each, name) for each, name in _plugged_in().items() if model in (None, name)]
        if not fitting:
            raise NoCamera(f"no {model or 'USB camera'} is plugged in")
        number, model = fitting[0]
        address = Address(SourceKind.USB, model=model)
    elif not (DEVICES / f"video{number}").exists():
        raise NoCamera(f"there is no USB camera {number}")
    if source := _open_first((number,), address):
        return source
    try:  # OpenCV does not say why, and FFmpeg does
        av.open(str(DEVICE_FOLDER / f"video{number}"), format="v4l2").close()
    except (av.FFmpegError, OSError) as error:
        raise open_failure(f"USB camera {number}", error) from error
    raise CameraLost(f"USB camera {number} cannot be opened: OpenCV reads none of its picture formats")


def _plugged_in() -> dict[int, str]:
    """Return the webcams' model names by device number, with removable ones first.

    A Pi has dozens of video devices that are not webcams, and each webcam has a second device for its metadata.
    """
    found = []
    for node in DEVICES.glob("video*"):
        try:
            if (node / "device/driver").resolve().name == "uvcvideo" and int((node / "index").read_text()) == 0:
                removable = (node / "device/../removable").read_text().strip() != "fixed"
                found.append((not removable, int(node.name.removeprefix("video")), (node / "name").read_text().strip()))
        except (OSError, ValueError):  # unplugged just now
            continue
    return {number: name for _, number, name in sorted(found)}


def _read_frames(device: cv2.VideoCapture, number: int) -> Generator[Frame, None, None]:
    """Yield frames once the webcam has settled and its controls are locked."""
    first_s = None
    try:
        locker = WebcamLocker(device, BACKEND)
        for t, bgr in _pictures(device):
            frame = _frame(bgr, 0.0 if first_s is None else t - first_s)
            locker.update(t, frame.y)
            if first_s is not None or locker.settled:
                first_s = t if first_s is None else first_s
                yield frame
        raise CameraLost(f"USB camera {number} has stopped sending: check its plug")
    finally:
        device.release()


def _pictures(device: cv2.VideoCapture) -> Generator[tuple[float, Pixels], None, None]:
    """Yield each picture with its time, until the webcam stops.

    A picture is timed after `retrieve`, because that is where DirectShow waits for it. Its `grab` returns at once.
    """
    arrivals, last_s, seen_at = ArrivalSmoother(), 0.0, time.monotonic()
    while device.grab():
        decoded, bgr = device.retrieve()
        if decoded:  # a torn frame now and then is usual
            arrived, stamp_s = arrivals.tick(), device.get(cv2.CAP_PROP_POS_MSEC) / 1000 if BACKEND.timestamps else 0
            if (t := stamp_s if stamp_s > 0 else arrived) > last_s:
                last_s = t
                yield t, np.asarray(bgr, np.uint8)
                seen_at = time.monotonic()
        if time.monotonic() - seen_at > NO_PICTURE_S:
            return


def _frame(bgr: Pixels, t: float) -> Frame:
    height, width = bgr.shape[0] // 2 * 2, bgr.shape[1] // 2 * 2
    planes = np.asarray(cv2.cvtColor(bgr[:height, :width], cv2.COLOR_BGR2YUV_I420), np.uint8)
    u, v = planes[height:].reshape(2, height // 2, width // 2)
    return Frame(t, planes[:height], u, v, full_range=False)
