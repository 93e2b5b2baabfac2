"""Measures a motorised lens's focus on the painted lines, once, and keeps it.

A lens position is only roughly in dioptres: modules differ, and one that points down is off by several.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from calibration.camera import Floats
from calibration.table import Table
from service.capture.messages import FocusState
from service.capture.sharpness import MIN_PEAK, patches_on_grid, patches_on_lines, sharpest, sharpness
from service.sources.cameras.lens import Lens
from vision.frame import Frame

COARSE_STEP, FINE_STEP = 1.0, 0.25  # dioptres. One dioptre blurs Module 3 by 4.5 pixels, and the Wide by 1.2
COARSE = np.arange(-3, 9.5, COARSE_STEP)
FINE = np.arange(-1, 1.1, FINE_STEP)  # around the coarse result
FRAMES_PER_POSITION = 2
MOVED_DIOPTRES = 0.2  # a change of the camera's height that calls for a new focus: from 1.45 m to 1.12 m
SEARCH_EVERY_S = 30.0  # between sweeps while no pitch is found

logger = logging.getLogger(__name__)


class FocusChanged(Exception):
    """The lens has moved. That changes the picture's scale, so the pitch must be found again."""


class Autofocus:
    """Decides when to sweep the lens, and sweeps it. A sweep takes the frames, so nothing is analysed meanwhile."""

    def __init__(self, lens: Lens, frames: Iterable[Frame]) -> None:
        self._lens, self._frames = lens, frames
        self.show: Callable[[Frame], None] = lambda _: None  # called with a frame at every step of a sweep
        self.state = FocusState.MEASURED if lens.kept else FocusState.ESTIMATED
        self.requested = False  # set by any thread, for Refocus
        self._searched_t: float | None = None
        self._just_measured = False

    def due_on_lines(self, table: Table) -> bool:
        """Return whether a pitch that has just been found should be focused on before it is used."""
        just_measured, self._just_measured = self._just_measured, False
        if just_measured or self.requested:
            return self.requested
        kept = self._lens.kept
        moved = kept is not None and abs(1000 / kept.height_mm - 1000 / table.camera.height_mm) > MOVED_DIOPTRES
        return self.state is FocusState.ESTIMATED or moved

    def focus_on_lines(self, table: Table) -> None:
        """Measure the focus and keep it. If the lines show no sharpest position, put the lens back."""
        lens, before, centres = self._lens, self._lens.dioptres, patches_on_lines(table)
        self.state, self._just_measured = FocusState.MEASURING, True
        best = coarse = self._sweep(COARSE, centres, COARSE_STEP)
        if coarse is not None:  # it has shown a peak. So near to that, a wide lens changes little
            best = self._sweep(coarse + FINE, centres, 2 * FINE_STEP, min_peak=1.0)
            if best is not None and abs(best - coarse) > FINE[-2]:  # something hid the true peak from the first sweep
                best = None
        self._move(before if best is None else best)
        if best is not None:
            lens.keep(table.camera.height_mm)
        logger.info("the focus %s", "could not be measured" if best is None else f"is at {best:.2f} dioptres")
        self.state, self.requested = FocusState.FAILED if best is None else FocusState.MEASURED, False

    def focus_without_pitch(self, frame: Frame) -> bool:
        """If it is due, focus roughly on whatever is in view, since blur may be what hides the pitch.

        Return whether the lens has a new position. A kept focus has the first SEARCH_EVERY_S to itself.
        """
        lens, before = self._lens, self._lens.dioptres
        if self._searched_t is None:
            self._searched_t = frame.t if lens.kept else -math.inf
        if frame.t - self._searched_t < SEARCH_EVERY_S and not self.requested:
            return False
        self.state = FocusState.MEASURING
        best = self._sweep(COARSE, patches_on_grid(frame.size_px), COARSE_STEP)
        if lens.kept and (best is None or abs(best - lens.kept.dioptres) < COARSE_STEP / 2):
            best = lens.kept.dioptres
        elif best is None or abs(best - before) < COARSE_STEP / 2:
            best = before
        self._searched_t = self._move(best).t
        on_kept = lens.kept is not None and best == lens.kept.dioptres and not self.requested
        self.state = FocusState.MEASURED if on_kept else FocusState.ESTIMATED
        self.requested = self._just_measured = False
        return best != before

    def _sweep(self, positions: Floats, centres: Floats, agree: float, min_peak: float = MIN_PEAK) -> float | None:
        readings = {}
        for position in positions:
            frames = [self._move(position), *islice(self._frames, FRAMES_PER_POSITION - 1)]
            readings[self._lens.dioptres] = np.mean([sharpness(frame, centres) for frame in frames], axis=0)
        return sharpest(readings, agree, min_peak)

    def _move(self, dioptres: float) -> Frame:
        """Move the lens, and return the first frame in which it is at rest."""
        self._lens.move(dioptres)
        frame = next(frame for frame in self._frames if frame.t >= self._lens.at_rest_from_t)
        self.show(frame)
        return frame
