"""Finds where a sliding figure changed course. Left alone it goes nearly straight, so it has met something there."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Sequence

from vision.events.trajectory import TrackSample, Trajectory
from vision.parameters import PARAMETERS

P = PARAMETERS.slides


class SwerveDetector:
    def __init__(self) -> None:
        self._origins: dict[int, TrackSample] = {}  # by figure: just after its last swerve
        self._tried_at: dict[int, float] = {}  # the time of the last sample that was tried as a corner

    def swerves(self, figure: int, set_off: TrackSample, path: Trajectory) -> Iterator[TrackSample]:
        """Yield the first sample after each new swerve. A flick is decided late, so there may be a backlog."""
        origin = max(set_off, self._origins.get(figure, set_off), key=lambda sample: sample.t)
        samples = path.between(max(origin.t, self._tried_at.get(figure, origin.t)), math.inf)
        for n in range(1, len(samples) - 3):
            corner, *after = samples[n : n + 4]
            self._tried_at[figure] = corner.t
            if corner.t > origin.t and _swerved(origin, corner, after):
                origin = self._origins[figure] = after[1]
                yield after[0]


def _swerved(origin: TrackSample, corner: TrackSample, after: Sequence[TrackSample]) -> bool:
    """Return whether two steps leave the old heading. They share no sample, so one outlier cannot make a swerve."""
    incoming, steps = corner.place - origin.place, (after[1].place - corner.place, after[2].place - after[0].place)
    return abs(incoming) > P.least_heading_mm and all(
        abs(step) > P.least_step_mm and abs(cmath.phase(step / incoming)) > P.swerve_rad for step in steps
    )
