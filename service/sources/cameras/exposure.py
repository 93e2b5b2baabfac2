"""Lets a Pi's camera meter the table, then locks a short exposure and the white balance."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

Controls = dict[str, object]  # libcamera's, by name

STEADY_FRAMES = 8
STEADY_SHARE = 0.03
METERING_S = (0.4, 3.0)  # the minimum outlasts frames already in flight; the maximum is because flicker never settles
LOCKING_S = 1.0
HEADROOM = 0.75  # metering takes dark cloth for mid-grey, which would burn out the lines and the ball
MAX_GAIN = 8.0  # beyond it noise does more harm than blur
LONGEST_US = 10_000
LIGHT_CHANGED = 1.4  # as a ratio of picture levels: about twice the light
DARK_LEVEL = 25  # a white balance taken under this is worthless. Any other is kept, so that the kits keep their colours
LIGHT_CHANGED_S = 3.0  # longer than anyone leans over the table


class _ExposureStage(Enum):
    METERING = auto()
    LOCKING = auto()
    LOCKED = auto()


class ExposureController:
    """Runs auto-exposure until it settles, then locks it. It meters again if the light changes for good."""

    def __init__(self, limits: Mapping[str, tuple[Any, Any, Any]], wanted_us: float) -> None:
        """`limits` gives the minimum, maximum and default of each of the camera's controls."""
        self._limits, self._wanted_us = limits, wanted_us
        self._stage, self._since_s = _ExposureStage.METERING, math.nan
        self._readings: deque[list[float]] = deque(maxlen=STEADY_FRAMES)
        self._asked_us, self._level = 0, 0.0
        self.warnings: list[str] = []

    @property
    def locked(self) -> bool:
        return self._stage is _ExposureStage.LOCKED

    def update(self, t: float, metadata: Mapping[str, Any], level: float) -> Controls:
        """Take a frame's metadata and median brightness, and return the controls to set now."""
        self._since_s = t if math.isnan(self._since_s) else self._since_s
        waited_s = t - self._since_s
        if self._stage is _ExposureStage.METERING:
            light = metadata["ExposureTime"] * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0)
            self._readings.append([light, *metadata.get("ColourGains", ())])
            if waited_s > METERING_S[1] or (waited_s > METERING_S[0] and self._steady()):
                self._stage, self._since_s = _ExposureStage.LOCKING, t
                return self._lock()
        elif self._stage is _ExposureStage.LOCKING:
            taken = math.isclose(metadata["ExposureTime"], self._asked_us, rel_tol=0.05, abs_tol=30)
            if waited_s > LOCKING_S or (taken and waited_s > METERING_S[0] / 2):
                self._stage, self._since_s, self._level = _ExposureStage.LOCKED, t, level
                self.warnings += [] if taken else ["The camera did not take a fixed exposure, so fast play may blur."]
        elif max(level / self._level, self._level / level) < LIGHT_CHANGED:
            self._since_s = t
        elif waited_s > LIGHT_CHANGED_S:  # as when the lamps are switched on after the Pi
            self._stage, self._since_s = _ExposureStage.METERING, t
            self._readings.clear()
            return self._supported({"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": self._level < DARK_LEVEL})
        return {}

    def _steady(self) -> bool:
        spreads = (max(each) / max(min(each), 1e-6) - 1 for each in zip(*self._readings, strict=False))
        return len(self._readings) == STEADY_FRAMES and max(spreads) < STEADY_SHARE

    def _lock(self) -> Controls:
        """Return fixed controls: the wanted exposure, or a longer one if it would need too much gain."""
        light, *colour = (sum(each) / len(each) for each in zip(*self._readings, strict=False))
        light *= HEADROOM
        min_gain, max_gain = max(self._limits["AnalogueGain"][0], 1.0), self._limits["AnalogueGain"][1]
        needed_us = min(light / min(MAX_GAIN, max_gain), LONGEST_US)
        exposure_us = min(max(self._wanted_us, needed_us), light / min_gain)
        self._asked_us = max(round(exposure_us), self._limits["ExposureTime"][0], 1)
        self.warnings = []
        if needed_us > 1.25 * self._wanted_us:
            self.warnings.append(f"The light is dim, so the exposure is {needed_us / 1000:.1f} ms and shots will blur.")
        gain = min(max(light / self._asked_us, min_gain), max_gain)
        balance = {"AwbEnable": False, "ColourGains": tuple(colour)} if colour else {}
        return self._supported({"ExposureTime": self._asked_us, "AnalogueGain": gain, **balance})

    def _supported(self, controls: Controls) -> Controls:
        return {name: value for name, value in controls.items() if name in self._limits}
