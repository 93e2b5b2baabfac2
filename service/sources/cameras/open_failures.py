"""Names the cause when a camera on this computer cannot be opened."""

from __future__ import annotations

import errno
import os
from pathlib import Path

from service.failures import CameraBusy, CameraHung, CameraLost, cause

DEVICE_FOLDER = Path("/dev")
BOARD = Path("/proc/device-tree/model")
JOIN_GROUP = "this user may not use cameras. Add it to the group video, and log in again"


def on_a_pi() -> bool:
    return BOARD.exists() and b"Raspberry Pi" in BOARD.read_bytes()


def media_devices_forbidden() -> bool:
    """Return whether this user may open no media device. libcamera then lists no camera, and gives no reason."""
    devices = [*DEVICE_FOLDER.glob("media[0-9]*")]
    return bool(devices) and not any(os.access(each, os.R_OK | os.W_OK) for each in devices)


def open_failure(name: str, error: BaseException, half_open: bool = False) -> CameraLost:
    """Return the failure for an error in opening a camera. picamera2 wraps the error that matters in vaguer ones.

    `half_open` says that this process may still hold the camera, so that another try would only find it busy.
    """
    while error.__cause__:
        error = error.__cause__
    opening, kind = f"{name} cannot be opened", CameraHung if half_open else CameraLost
    if _has_number(error, errno.EBUSY):
        return CameraBusy(f"{opening}: another program, such as the flickref service, is using it")
    if _has_number(error, errno.EACCES):
        return kind(f"{opening}: {JOIN_GROUP}")
    if _has_number(error, errno.ENOMEM):
        return kind(f"{opening}: there is no memory for its pictures. Close other programs, or restart")
    return kind(f"{opening}: {cause(error)}")


def _has_number(error: BaseException, number: int) -> bool:
    """libcamera's errors reach Python as RuntimeError, with the system's words in place of their number."""
    return getattr(error, "errno", None) == number or os.strerror(number) in str(error)
