"""With no pitch size given, the 22 mm ball is the ruler."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from calibration import Hints, Table, rescale
from rules.values.position import BALL_RADIUS_MM
from vision.detection.detector import Candidate
from vision.detection.outline import BALL, STANDING, fit_outlines
from vision.frame import Frame
from vision.tracking.track import Track

PITCH_LENGTHS_MM = (850.0, 1450.0)  # the legal range, with room for measuring error
WIDEST_BASE_MM = 11.0  # radius: the legal 10.5, with room for measuring error
LOOK_SIGMA = 0.012  # relative: what the look of one ball can add to the network's own sigma
MOST_HIDDEN = 0.25


class ScaleEstimator:
    def __init__(self, hints: Hints) -> None:
        self._hints, self._settled = hints, hints.pitch_mm is not None

    def update(self, table: Table, frame: Frame, ball: Track | None, tracks: Sequence[Track]) -> Table | None:
        """Takes each frame, and returns a corrected table once there is something to correct it by."""
        if self._settled or not ball or not usable(ball):
            return None
        self._settled = True
        return sized_by_ball(table, self._hints, frame, ball, tracks)


def usable(ball: Track) -> bool:
    return ball.seen and ball.resting and ball.best.hidden < MOST_HIDDEN


def sized_by_ball(table: Table, hints: Hints, frame: Frame, ball: Track, tracks: Sequence[Track]) -> Table | None:
    """None if the result is no legal table, which means that the ball is of another size."""
    sized, factor = table, 1.0
    for _ in range(3):  # the network is surest of a ball that is near its usual size
        x, y = sized.camera.to_cloth(ball.best.pixel, BALL_RADIUS_MM).tolist()
        (sighting,) = fit_outlines(frame, sized.camera, [Candidate((x, y), BALL, 1.0)], careful=True)
        factor *= BALL_RADIUS_MM / sighting.radius
        if not PITCH_LENGTHS_MM[0] <= factor * table.pitch.length_mm <= PITCH_LENGTHS_MM[1]:
            return None
        sized = rescale(table, factor, math.hypot(sighting.radius_sigma / BALL_RADIUS_MM, LOOK_SIGMA), hints)
    radii = [track.best.radius for track in tracks if track.kind == STANDING]
    return None if radii and factor * np.median(radii) > WIDEST_BASE_MM else sized
