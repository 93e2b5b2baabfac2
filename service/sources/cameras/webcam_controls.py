"""Lets a webcam settle by itself, then locks its focus, white balance and exposure through OpenCV."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np
from numpy.typing import NDArray

from service.sources.cameras.exposure import DARK_LEVEL, LIGHT_CHANGED, LIGHT_CHANGED_S
from vision.frame import Pixels

SETTLE_S = 2.0
TRIAL_S = 0.6  # for a new exposure to show in the frames that are compared
MAX_TRIALS = 4
COMPARED_FRAMES = 6
BANDS = 12  # of rows; a rolling shutter turns flicker into bands
SAME_LEVEL = 1.2  # as a ratio. DirectShow's exposures double, which changes the level by 1.4
MORE_FLICKER = 0.01  # as a share of the level, from one frame to the next
GAMMA = 2.2

MJPEG = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # uncompressed, USB 2 carries five frames a second
SIZE = ((cv2.CAP_PROP_FRAME_WIDTH, 1920), (cv2.CAP_PROP_FRAME_HEIGHT, 1080))
RATE = (cv2.CAP_PROP_FPS, 60)


@dataclass(frozen=True)
class Backend:
    """One system's backend of OpenCV, and how it differs from the others."""

    api: int
    mode: tuple[tuple[int, int], ...]  # properties and their values, in the order in which to set them
    timestamps: bool = False  # whether it says when a frame was taken
    automatic_exposure: int | None = None  # the value of CAP_PROP_AUTO_EXPOSURE. None if there are no controls
    manual_exposure: int = 0
    log_exposure: bool = False  # CAP_PROP_EXPOSURE is a power of two of a second, and not in steps of 0.1 ms
    resets_white_balance: bool = False  # to the default, when CAP_PROP_AUTO_WB is turned off


V4L2 = Backend(cv2.CAP_V4L2, (MJPEG, *SIZE, RATE), timestamps=True, automatic_exposure=3, manual_exposure=1)
# Each of its properties starts the camera again, and forgets a format that was set before.
DIRECTSHOW = Backend(
    cv2.CAP_DSHOW, (RATE, *SIZE, MJPEG), automatic_exposure=1, log_exposure=True, resets_white_balance=True
)
AVFOUNDATION = Backend(cv2.CAP_AVFOUNDATION, (*SIZE, RATE))


class _LockStage(Enum):
    SETTLING = auto()
    TRYING = auto()
    LOCKED = auto()
    AUTOMATIC = auto()  # the exposure could not be locked


class WebcamLocker:
    """Locks a webcam's controls, and settles it again if the light changes for good.

    Webcams ignore controls, or report a stale exposure, without an error. So a fixed exposure is kept only if the
    picture is as bright and as free of flicker as the automatic one was.
    """

    def __init__(self, device: cv2.VideoCapture, backend: Backend) -> None:
        self._device, self._backend = device, backend
        self._bands: deque[NDArray[np.float32]] = deque(maxlen=COMPARED_FRAMES)
        self._stage, self._since_s = _LockStage.SETTLING, math.nan
        self._level = self._flicker = self._exposure = 0.0
        self._trials, self._colour_locked = 0, False
        for control, value in (*backend.mode, (cv2.CAP_PROP_AUTOFOCUS, 1), (cv2.CAP_PROP_AUTO_WB, 1)):
            device.set(control, value)
        self._expose_automatically()

    @property
    def settled(self) -> bool:
        return self._stage in (_LockStage.LOCKED, _LockStage.AUTOMATIC)

    def update(self, t: float, luma: Pixels) -> None:
        """Take a frame, and set whatever controls are due."""
        sample = np.maximum(luma[::8, ::32].astype(np.float32) - 16, 4)
        self._bands.append(np.asarray(cv2.resize(sample, (1, BANDS), interpolation=cv2.INTER_AREA), np.float32))
        self._since_s = t if math.isnan(self._since_s) else self._since_s
        waited_s, full = t - self._since_s, len(self._bands) == COMPARED_FRAMES
        if self._stage is _LockStage.SETTLING and waited_s >= SETTLE_S and full:
            self._enter(self._lock(), t)
        elif self._stage is _LockStage.TRYING and waited_s >= TRIAL_S and full:
            self._enter(self._check_trial(), t)
        elif self._stage is _LockStage.LOCKED:
            if _ratio(float(np.median(self._bands[-1])), self._level) < LIGHT_CHANGED:
                self._since_s = t
            elif waited_s > LIGHT_CHANGED_S:
                self._expose_automatically()
                self._enter(_LockStage.SETTLING, t)

    def _enter(self, stage: _LockStage, t: float) -> None:
        self._stage, self._since_s = stage, t
        self._bands.clear()

    def _measure(self) -> tuple[float, float]:
        """Return the level and the flicker of the last few frames."""
        bands = np.array(self._bands)
        return float(np.median(bands)), float(np.median(np.abs(np.diff(np.log(bands), axis=0))))

    def _lock(self) -> _LockStage:
        device, backend = self._device, self._backend
        self._level, self._flicker = self._measure()
        if not self._colour_locked and self._level >= DARK_LEVEL:  # only once, so that the kits keep their colours
            self._colour_locked = True
            device.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            if not backend.resets_white_balance:
                device.set(cv2.CAP_PROP_AUTO_WB, 0)
            elif (kelvin := device.get(cv2.CAP_PROP_WHITE_BALANCE_BLUE_U)) > 0:
                device.set(cv2.CAP_PROP_WHITE_BALANCE_BLUE_U, kelvin)  # which also turns the automatic off
        if backend.automatic_exposure is None:
            return _LockStage.AUTOMATIC
        if self._level < DARK_LEVEL:  # the lamps are off. LOCKED waits for the light to change
            return _LockStage.LOCKED
        self._trials, self._exposure = 0, device.get(cv2.CAP_PROP_EXPOSURE)
        if self._exposure == -1 or not device.set(cv2.CAP_PROP_AUTO_EXPOSURE, backend.manual_exposure):
            return _LockStage.AUTOMATIC
        return self._try(1.0)

    def _check_trial(self) -> _LockStage:
        level, flicker = self._measure()
        if _ratio(level, self._level) > SAME_LEVEL and self._trials < MAX_TRIALS:
            return self._try((self._level / level) ** GAMMA)
        if _ratio(level, self._level) <= SAME_LEVEL and flicker <= self._flicker + MORE_FLICKER:
            self._level = level
            return _LockStage.LOCKED
        self._expose_automatically()
        return _LockStage.AUTOMATIC

    def _try(self, factor: float) -> _LockStage:
        """Multiply the exposure, up to a thirtieth of a second: a longer one would lower the frame rate."""
        if self._backend.log_exposure:
            self._exposure = min(round(self._exposure + math.log2(factor)), -5)
        else:
            self._exposure = min(max(round(self._exposure * factor), 1), 333)
        self._device.set(cv2.CAP_PROP_EXPOSURE, self._exposure)
        self._trials += 1
        return _LockStage.TRYING

    def _expose_automatically(self) -> None:
        if self._backend.automatic_exposure is not None:
            self._device.set(cv2.CAP_PROP_AUTO_EXPOSURE, self._backend.automatic_exposure)


def _ratio(one: float, other: float) -> float:
    return max(one / other, other / one)
