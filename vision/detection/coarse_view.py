"""Takes a coarse flat view of the table, or a window of it, many times a second."""

from __future__ import annotations

import cv2
import numpy as np
from cv2.typing import MatLike

from vision.detection.sampling import Singles, look_up, shrink_for
from vision.frame import Frame, Pixels

Window = tuple[slice, slice]  # of rows and columns

WHOLE: Window = (slice(None), slice(None))
BOW_BLOCKS = 4  # by which a lens may bend a window's edge beyond its corners


class CoarseSampler:
    """Takes one view from any frame of the same size.

    All three planes are shrunk to the same square blocks of pixels, so that one interpolation serves them.
    """

    def __init__(self, size_px: tuple[int, int], pixels: Singles, step_px: float) -> None:
        """Prepare to sample at `pixels` (rows, columns, 2), which lie about `step_px` apart."""
        self.size_px, self._shrink = size_px, min(shrink_for(step_px), max(min(size_px) // 2, 1))
        self._blocks = width, height = size_px[0] // self._shrink, size_px[1] // self._shrink
        self._at = np.asarray((pixels + 0.5) / self._shrink - 0.5, np.float32)
        # OpenCV is slow to repeat the picture's edge, so it is never asked for a point on or beyond that.
        for axis, count in enumerate((width, height)):
            np.clip(self._at[..., axis], 0, max(count - 1.01, 0), out=self._at[..., axis])
        border = np.concatenate([self._at[0], self._at[-1], self._at[:, 0], self._at[:, -1]])
        self._whole = self._cropped(self._at, border.tolist())

    def take(self, frame: Frame, window: Window = WHOLE) -> Pixels:
        if window == WHOLE:
            box, at = self._whole
        else:
            at = self._at[window]
            box, at = self._cropped(at, [at[row, column].tolist() for row in (0, -1) for column in (0, -1)])
        y, u, v = (self._shrunk(plane, *box) for plane in (frame.y, frame.u, frame.v))
        found = look_up(cv2.merge([y, u, v, v]), at)  # four channels take half the time of three
        return frame.to_rgb(np.asarray(cv2.cvtColor(found, cv2.COLOR_RGBA2RGB), np.uint8))

    def _cropped(self, at: Singles, outermost: list[list[float]]) -> tuple[tuple[int, int, int, int], MatLike]:
        """Return a box of blocks that holds some points (left, top, right, bottom), and their places in that box."""
        (columns, rows), (width, height) = zip(*outermost, strict=True), self._blocks
        # Even, so that the box starts at a whole sample of chroma.
        left, top = (max(int(min(each)) - BOW_BLOCKS, 0) // 2 * 2 for each in (columns, rows))
        right, bottom = (int(max(each) + BOW_BLOCKS) // 2 * 2 + 2 for each in (columns, rows))
        within = (at.view(np.complex64) - complex(left, top)).view(np.float32)  # NumPy is slow along a short axis
        return (left, top, min(right, width), min(bottom, height)), within

    def _shrunk(self, plane: Pixels, left: int, top: int, right: int, bottom: int) -> MatLike:
        """Return one level for each block of a box."""
        across, down = (self._shrink * own / full for own, full in zip(plane.shape[::-1], self.size_px, strict=True))
        part: MatLike = plane[round(top * down) : round(bottom * down), round(left * across) : round(right * across)]
        size, shrink = (right - left, bottom - top), round(down)
        while shrink > 2 and shrink % 2 == 0:
            shrink //= 2
            part = cv2.resize(part, (size[0] * shrink, size[1] * shrink), interpolation=cv2.INTER_AREA)
        if part.shape[::-1] == size:
            return part
        return cv2.resize(part, size, interpolation=cv2.INTER_AREA if down >= 2 else cv2.INTER_LINEAR)
