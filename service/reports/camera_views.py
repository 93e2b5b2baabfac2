"""Finds the view of the pitch that a recording held longest, since a pan at its end says little about its calls."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Floats
from calibration.table import Table
from rules.values.position import Position

SAME_VIEW_SHARE = 1 / 6  # of the picture's shorter side: a knock or an unsteady hand moves the picture by less


@dataclass(eq=False)
class CameraView:
    """The frames in which the camera was aimed at one place."""

    aim: Floats  # in shares of the pitch's length and width, so that a corrected scale does not move it
    table: Table  # the latest calibration, which has had the most measurements
    seconds: float = 0.0

    def holds(self, table: Table) -> bool:
        size_px = table.camera.size_px
        aim_px = table.camera.to_pixels(self.aim * _size_mm(table))
        return bool(np.hypot(*(aim_px - np.divide(size_px, 2))) < SAME_VIEW_SHARE * min(size_px))


class CameraViews:
    """Times each view. A fixed camera has one."""

    def __init__(self) -> None:
        self._views: list[CameraView] = []
        self._last_s: float | None = None
        self.current: CameraView | None = None

    def add(self, position: Position, table: Table) -> None:
        """Count a frame that has a pitch."""
        last_s, self._last_s = self._last_s, position.t
        if not position.steady:
            return
        if self.current is None or table is not self.current.table:
            self.current = self._view_of(table)
            self.current.table = table
        self.current.seconds += 0.0 if last_s is None else position.t - last_s

    @property
    def longest(self) -> CameraView | None:
        return max(self._views, key=lambda view: view.seconds, default=None)

    def _view_of(self, table: Table) -> CameraView:
        for view in (self.current, *self._views):
            if view and view.holds(table):
                return view
        aim_mm = table.camera.to_cloth(np.divide(table.camera.size_px, 2))
        self._views.append(CameraView(aim_mm / _size_mm(table), table))
        return self._views[-1]


def _size_mm(table: Table) -> tuple[float, float]:
    return table.pitch.length_mm, table.pitch.width_mm
