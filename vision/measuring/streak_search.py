"""Decides when to look for streaks, and adds those that nothing else explains to a frame's detections."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from calibration import Table
from vision.detection.occlusion import OcclusionDetector
from vision.detection.streaks import StreakDetector
from vision.frame import Frame
from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.detection import BALL, KEEPER, Detection, Place

P, ASSOCIATION = PARAMETERS.scheduling, PARAMETERS.association


class StreakSearch:
    def __init__(self) -> None:
        self._detector = StreakDetector()
        self._searched_at = -math.inf

    def is_due(self, frame: Frame, interval_s: float, table: Table, ball: Track) -> bool:
        """Return whether the exposure may be long. A file does not give it, so it may last from frame to frame.

        A phone's video of one end is searched at any rate, since it may have been padded with repeated frames.
        """
        exposure_s = frame.exposure_s or (math.inf if table.partial else interval_s)
        on_the_cloth = ball.speed < PARAMETERS.height.grounded_mm_s  # the shadow of a lifted ball looks like a streak
        return exposure_s > P.smearing_s and on_the_cloth and frame.t - self._searched_at >= P.slow_s

    def added_to(
        self,
        found: list[Detection],
        frame: Frame,
        table: Table,
        ball: Track,
        left: Sequence[Track],
        sought: Sequence[Track],
        paired: Mapping[Track, Detection],
        occlusion: OcclusionDetector,
    ) -> list[Detection]:
        """Return `found` with the streaks, in place of the networks' vague answers there. `left` were not measured."""
        self._searched_at = frame.t
        clear = [each for each in found if each.kind != KEEPER and each.chance > ASSOCIATION.vague_chance]
        places = {track: track.expected(frame.t) for track in left}
        moving = [place for track, place in places.items() if track.speed]
        moving += [each.place for track, each in paired.items() if track.speed and (each in clear or track is ball)]
        pieces = [*places.values(), *(each.place for each in clear)]
        # A figure that leaves uncovers whatever is printed under it.
        taken = [
            *(each.place for each in clear if each.kind != BALL),
            *(k.place for k in sought if k.resting and k.seen and k is not ball),
        ]

        def open_at(place: Place) -> bool:
            return occlusion.is_on_pitch(place) and not occlusion.mask.overlaps(place)

        streaks = [
            each
            for each in self._detector.find(frame, table.camera, table.paint, ball.place, pieces, open_at)
            if all(math.dist(each.place, other) > P.shadow_mm for other in moving)
            if all(math.dist(each.place, other) > P.near_mm for other in taken)
        ]

        def replaced(vague: Detection) -> bool:
            return any(math.dist(vague.place, each.place) < ASSOCIATION.part_of_mm for each in streaks)

        return [*(each for each in found if each in clear or not replaced(each)), *streaks]
