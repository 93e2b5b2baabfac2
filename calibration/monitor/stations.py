"""Places along the main lines of a pitch that is already measured."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.camera import Floats
from rules.values.pitch import Line, Pitch

CLEAR_OF_CORNER_MM = 10.0


@dataclass(frozen=True)
class Course:
    line: Line
    axis: int  # 0 for a cross line, whose middle is an x
    reach_mm: float  # it runs this far each way

    @property
    def aside(self) -> Floats:
        return np.asarray(np.eye(2)[self.axis])

    @property
    def ahead(self) -> Floats:
        return np.asarray(np.eye(2)[1 - self.axis])

    def stations(self, spacing_mm: float) -> Floats:
        reach = self.reach_mm - CLEAR_OF_CORNER_MM
        return self.feet(np.arange(-reach, reach, spacing_mm)[:, None] * self.ahead)

    def feet(self, places: Floats) -> Floats:
        """The points of the line's middle that are level with places."""
        along = places @ self.ahead
        across = np.interp(along, self.line.stations_mm, self.line.middles_mm)
        return np.asarray(along[:, None] * self.ahead + across[:, None] * self.aside)


def courses(pitch: Pitch) -> list[Course]:
    cross = [*pitch.goal_lines.values(), *pitch.shooting_lines.values(), pitch.centre_line]
    return [Course(line, 0, pitch.width_mm / 2) for line in cross if line] + [
        Course(line, 1, pitch.length_mm / 2) for line in pitch.touchlines.values()
    ]
