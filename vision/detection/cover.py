"""Runs the cover network on as little of the table as it can: round people, and round whatever may be a new one."""

from __future__ import annotations

import cv2
import numpy as np

from models import layout
from vision.detection.change import CHANGE_LEVELS
from vision.detection.coarse_view import Window
from vision.detection.network import Network
from vision.frame import Pixels
from vision.values.occlusion import Mask

BLOCK_CELLS = 8  # the network halves its view three times
CHANGED_SHARE = 0.2  # of a block: more than a piece fills

_AROUND = np.ones((3, 3), np.uint8)


class CoverFinder:
    """Keeps masks of `people` and the `barrier`, at the network's stride. Call `find_all` first."""

    def __init__(self) -> None:
        self._network = Network.named("cover")

    def find_all(self, view: Pixels) -> None:
        self._examined = view.copy()
        found: Mask = self._network.run(view[None])[0] > 0
        self.people, self.barrier = found

    def follow_people(self, view: Pixels) -> None:
        """Find the people again in a later view from the same camera. The barrier is taken to be where it was."""
        self.people = self.people.copy()
        for rows, columns in self._windows(view):
            part = self._examined[rows, columns] = view[rows, columns]
            found = self._network.run(np.ascontiguousarray(part[None]))[0, 0] > 0
            top, left = rows.start // layout.COVER_STRIDE, columns.start // layout.COVER_STRIDE
            self.people[top : top + len(found), left : left + len(found[0])] = found

    def _windows(self, view: Pixels) -> list[Window]:
        """Return a box of whole blocks round each group of changes and people, with a block to spare for context."""
        changed = cv2.threshold(cv2.absdiff(view, self._examined), CHANGE_LEVELS, 255, cv2.THRESH_BINARY)[1]
        blocks = _shrunk(changed, BLOCK_CELLS).max(axis=2) > 255 * CHANGED_SHARE
        blocks |= _shrunk(self.people.view(np.uint8) * 255, BLOCK_CELLS // layout.COVER_STRIDE) > 0
        boxes = cv2.connectedComponentsWithStats(cv2.dilate(blocks.view(np.uint8), _AROUND))[2][1:, :4] * BLOCK_CELLS
        return [(slice(top, top + rows), slice(left, left + columns)) for left, top, columns, rows in boxes.tolist()]


def _shrunk(picture: cv2.typing.MatLike, times: int) -> Pixels:
    for _ in range(times.bit_length() - 1):  # halving is far faster than other ratios
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(picture, np.uint8)
