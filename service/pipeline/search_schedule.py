"""When to look for the pitch in a recording that has not shown one yet.

A search takes a second or two, so it is made when the view has changed and settled, and otherwise seldom.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from vision.frame import Frame, Pixels

THUMBNAIL_EVERY_S = 0.1
THUMBNAIL_PX = (32, 24)
CHANGED_LEVELS = 12
BLANK_LEVELS = 4  # from the darkest part of a thumbnail to the brightest
SETTLED_SHARE = 0.1  # of the view, changing between thumbnails; hands do this much
CHANGED_SHARE = 0.05  # since the last search
CUT_SHARE = 0.4  # a new scene, for which the last token is kept
WAIT_S = (2.0, 30.0)  # between searches of an unchanged view, which may yet come into focus; the wait doubles
MAX_TOKENS = 4  # a token bucket limits the extra searches of a changed view
TOKEN_EVERY_S = 10.0


class SearchSchedule:
    """Decides in which frames to search, by comparing thumbnails and backing off exponentially."""

    def __init__(self) -> None:
        self.began_s: float | None = None
        self._thumbnail_s = self._searched_s = -math.inf
        self._thumbnail: Pixels | None = None
        self._searched: Pixels | None = None
        self._tokens = float(MAX_TOKENS)

    def due(self, frame: Frame) -> bool:
        """Return whether to search this frame. If so, the search is recorded as made."""
        if frame.t - self._thumbnail_s < THUMBNAIL_EVERY_S:
            return False
        before, now = self._thumbnail, _thumbnail(frame)
        self._tokens = min(self._tokens + (frame.t - self._thumbnail_s) / TOKEN_EVERY_S, MAX_TOKENS)
        self._thumbnail, self._thumbnail_s = now, frame.t
        if self.began_s is None or before is None or self._searched is None:
            self.began_s = frame.t
        elif np.ptp(now) < BLANK_LEVELS:
            return False
        elif frame.t - self._searched_s < min(max(self._searched_s - self.began_s, WAIT_S[0]), WAIT_S[1]):
            changed = _changed_share(now, self._searched)
            affordable = self._tokens >= (1 if changed > CUT_SHARE else 2)
            if not (changed > CHANGED_SHARE and affordable and _changed_share(now, before) < SETTLED_SHARE):
                return False
            self._tokens -= 1
        self._searched, self._searched_s = now, frame.t
        return True


def _thumbnail(frame: Frame) -> Pixels:
    step = max(min(frame.size_px) // 128, 1)
    return np.asarray(cv2.resize(frame.y[::step, ::step], THUMBNAIL_PX, interpolation=cv2.INTER_AREA), np.uint8)


def _changed_share(one: Pixels, other: Pixels) -> float:
    return float((cv2.absdiff(one, other) > CHANGED_LEVELS).mean())
