"""A USB webcam, or a laptop's own."""

from __future__ import annotations

import sys
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np

from service.failures import CameraLost, NoCamera
from service.settings.address import Address, SourceKind
from service.sources.cameras.timestamps import ArrivalSmoother
from service.sources.source import Source
from vision.frame import Frame, Pixels

DEVICES = Path("/sys/class/video4linux")
LINUX = sys.platform == "linux"
NUMBERS = (1, 0)  # where they cannot be listed: one that is plugged in comes after a laptop's own
SETTINGS_WANTED = (  # in this order. Uncompressed, USB 2 carries only five such frames a second
    (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")),
    (cv2.CAP_PROP_FRAME_WIDTH, 1920),
    (cv2.CAP_PROP_FRAME_HEIGHT, 1080),
    (cv2.CAP_PROP_FPS, 60),
)
AUTOMATIC = (cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_WB)
SETTLE_S = 2.0


def open_webcam(number: int | None, model: str | None = None) -> Source:
    """Open the webcam with this number, or else the first of this model, or else the first of any."""
    models = _plugged_in() if LINUX else {}
    fitting = [each for each, name in models.items() if model in (None, name)] if LINUX else NUMBERS
    numbers = fitting if number is None else [number]
    for each in numbers:
        if LINUX and not (DEVICES / f"video{each}").exists():
            continue
        device = cv2.VideoCapture(each, cv2.CAP_V4L2 if LINUX else cv2.CAP_ANY)
        if device.isOpened():
            named = number is None and each in models
            address = Address(SourceKind.USB, model=models[each]) if named else Address(SourceKind.USB, each)
            return Source(f"USB camera {each}", _read_frames(device, each), still=False, address=address)
        if LINUX:
            raise CameraLost(
                f"USB camera {each} cannot be opened: another program may be using it, "
                "or this user is not in the group video"
            )
    raise NoCamera(
        f"no {model or 'USB camera'} is plugged in" if number is None else f"there is no USB camera {number}"
    )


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
    """Yield frames once focus and white balance have settled and are locked.

    A camera ignores the settings that it does not support.
    """
    arrivals, began_s, first_s, last_s = ArrivalSmoother(), None, None, 0.0
    try:
        for control, value in (*SETTINGS_WANTED, *((control, 1) for control in AUTOMATIC)):
            device.set(control, value)
        while device.grab():
            arrived, stamp_s = arrivals.tick(), device.get(cv2.CAP_PROP_POS_MSEC) / 1000
            t = stamp_s if LINUX and stamp_s > 0 else arrived  # only V4L2 says when a frame was taken
            began_s = t if began_s is None else began_s
            if first_s is None and t - began_s >= SETTLE_S:
                first_s = t
                for control in AUTOMATIC:
                    device.set(control, 0)
            if first_s is not None and t > last_s:
                decoded, bgr = device.retrieve()
                if decoded:  # a torn frame now and then is usual
                    last_s = t
                    yield _frame(np.asarray(bgr, np.uint8), t - first_s)
        raise CameraLost(f"USB camera {number} has stopped sending: check its plug")
    finally:
        device.release()


def _frame(bgr: Pixels, t: float) -> Frame:
    height, width = bgr.shape[0] // 2 * 2, bgr.shape[1] // 2 * 2
    planes = np.asarray(cv2.cvtColor(bgr[:height, :width], cv2.COLOR_BGR2YUV_I420), np.uint8)
    u, v = planes[height:].reshape(2, height // 2, width // 2)
    return Frame(t, planes[:height], u, v, full_range=False)
