"""When to look for the pitch in a recording that has not shown one yet.

A search takes a second or two, so it is made when the view has changed and settled, and otherwise seldom.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from vision.frame import Frame, Pixels

GLANCE_EVERY_S = 0.1
GLANCE_PX = (32, 24)
CHANGED_LEVELS = 12
BLANK_LEVELS = 4  # from the darkest part of a glance to the brightest
SETTLED_SHARE = 0.1  # of the view, changing between glances; hands do this much
CHANGED_SHARE = 0.05  # since the last search
CUT_SHARE = 0.4  # a new scene, for which the last spare search is kept
WAIT_S = (2.0, 30.0)  # between searches of an unchanged view, which may yet come into focus; the wait doubles
SPARE_SEARCHES = 4
SPARE_EVERY_S = 10.0


class SearchSchedule:
    def __init__(self) -> None:
        self.began_s: float | None = None
        self._glanced_s = self._searched_s = -math.inf
        self._glance: Pixels | None = None
        self._searched: Pixels | None = None
        self._spare = float(SPARE_SEARCHES)

    def due(self, frame: Frame) -> bool:
        """True counts as a search."""
        if frame.t - self._glanced_s < GLANCE_EVERY_S:
            return False
        before, now = self._glance, _glance(frame)
        self._spare = min(self._spare + (frame.t - self._glanced_s) / SPARE_EVERY_S, SPARE_SEARCHES)
        self._glance, self._glanced_s = now, frame.t
        if self.began_s is None or before is None or self._searched is None:
            self.began_s = frame.t
        elif np.ptp(now) < BLANK_LEVELS:
            return False
        elif frame.t - self._searched_s < min(max(self._searched_s - self.began_s, WAIT_S[0]), WAIT_S[1]):
            changed = _share(now, self._searched)
            affordable = self._spare >= (1 if changed > CUT_SHARE else 2)
            if not (changed > CHANGED_SHARE and affordable and _share(now, before) < SETTLED_SHARE):
                return False
            self._spare -= 1
        self._searched, self._searched_s = now, frame.t
        return True


def _glance(frame: Frame) -> Pixels:
    step = max(min(frame.size_px) // 128, 1)
    return np.asarray(cv2.resize(frame.y[::step, ::step], GLANCE_PX, interpolation=cv2.INTER_AREA), np.uint8)


def _share(one: Pixels, other: Pixels) -> float:
    return float((cv2.absdiff(one, other) > CHANGED_LEVELS).mean())
