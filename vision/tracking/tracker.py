"""Follows every piece from one frame's `Detections` to the next. It reads no pixels."""

from __future__ import annotations

import itertools
import logging
import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from calibration.camera import Camera
from vision.parameters import PARAMETERS
from vision.tracking.association import at_hand, displaced_by, pair, swapped
from vision.tracking.piece_filter import PieceFilter
from vision.tracking.stitching import stitch
from vision.tracking.track import Track
from vision.values.detection import BALL, KEEPER, Detection, Place
from vision.values.detections import Coverage, Detections
from vision.values.occlusion import OcclusionHistory

P, ASSOCIATION = PARAMETERS.tracking, PARAMETERS.association

logger = logging.getLogger(__name__)


class Tracker:
    def __init__(self, first: Detections) -> None:
        self._filters: list[PieceFilter] = []
        self._numbers = itertools.count(1)
        self._history = OcclusionHistory(first.occlusion, first.t)

    @property
    def tracks(self) -> Sequence[Track]:
        return self._filters

    def update(self, detections: Detections, ball: Track | None) -> None:
        """Update the tracks from one frame. `ball` is the one in play, which is remembered for longer than another."""
        t, whole = detections.t, detections.coverage is Coverage.WHOLE
        if whole:
            self._history = OcclusionHistory(detections.occlusion, t)
            for track in self._filters:
                track.relocate(partial(_same_spot, before=detections.former_camera, after=detections.table.camera))
        self._history.update(detections.occlusion, t)
        sought = [*self._filters] if whole else self._sought(detections)
        if not sought and not detections.found:
            return
        paired, gone = pair(sought, detections.found, t, detections.occlusion), self._tracks_at(detections.gone)
        tentative = [track for track in paired if not track.confirmed]
        for track in sought:
            if track not in paired:
                track.missed(t, track in gone)
            elif swapped(track, paired[track]):
                self._filters.remove(track)
                self._start_track(paired[track], t, whole)
            else:
                track.observe(t, paired[track], detections.occlusion.overlaps(paired[track].place))
        for track in paired:
            for other in displaced_by(track, self._filters):
                other.missed(t, gone=True)
        for detection in detections.found:
            if detection not in paired.values() and self._starts_track(detection, whole):
                self._start_track(detection, t, whole)
        for track in [track for track in paired if track.confirmed and track in tentative]:
            self._stitch(track, t, ball)
        if forgotten := [track for track in sought if not track.seen and _forgotten(track, t, ball)]:
            self._filters = [track for track in self._filters if track not in forgotten]

    def _sought(self, detections: Detections) -> list[PieceFilter]:
        """Return the tracks that need a detection to be in sight. The others are unchanged or postponed."""
        named, postponed, sought = self._tracks_at(detections.sought), self._tracks_at(detections.postponed), []
        for track in self._filters:
            if not track.seen or track in named or (track.moving and track not in postponed):
                sought.append(track)
            elif track not in postponed:
                track.seen_at = detections.t
        return sought

    def _tracks_at(self, places: Iterable[Place]) -> list[PieceFilter]:
        """Return the tracks at some places, or near them, since a trace from another version may differ slightly."""
        named = []
        for place in places:
            exact = [track for track in self._filters if track.place == place]
            named += exact or [k for k in self._filters if math.dist(k.place, place) < ASSOCIATION.usual_error_mm]
        return named

    def _start_track(self, detection: Detection, t: float, from_start: bool) -> None:
        at_a_hand = self._history.mask.overlaps(detection.place)
        self._filters.append(PieceFilter(next(self._numbers), t, detection, from_start, at_a_hand))

    def _stitch(self, new: PieceFilter, t: float, ball: Track | None) -> None:
        """Join a newly confirmed track to the lost piece that it continues, before its own id is ever reported."""
        found = stitch(new, self._filters, self._history, ball)
        if found and found.same_piece:
            logger.debug("%.2f s: track %d turns up at %s, from %s", t, found.lost.id, new.place, found.lost.place)
            if (
                found.lost.missing_since is None
                and new.kind != BALL
                and math.dist(new.place, found.lost.place) > ASSOCIATION.gate_mm
            ):
                self._filters.append(found.lost.left_behind(next(self._numbers)))
            found.lost.continue_with(new)
            self._filters.remove(new)
            return
        logger.debug("%.2f s: track %d begins at %s", t, new.id, new.place)
        if found:
            self._filters.remove(found.lost)

    def _starts_track(self, detection: Detection, from_start: bool) -> bool:
        occlusion = self._history.mask
        clear = detection.plain or detection.credible_ball or detection.kind == KEEPER
        in_a_hand = occlusion.overlaps(detection.place) and detection.kind == BALL  # a knuckle is as round
        if (in_a_hand or not clear) and detection.on_cloth < P.least_on_cloth:
            return False
        return from_start or (detection.chance > P.new_piece_chance and not at_hand(detection, occlusion))


def _forgotten(track: PieceFilter, t: float, ball: Track | None) -> bool:
    if track.suspect:
        return track.missing_since is not None
    if not track.confirmed or track.chance < P.new_piece_chance:
        return track.misses > P.tentative_misses
    kept_s = P.forget_other_ball_s if track.kind == BALL and track is not ball else P.forget_s
    return track.missing_since is not None and t - track.missing_since > kept_s


def _same_spot(place: Place, before: Camera | None, after: Camera) -> Place:
    """Return where a new calibration puts a place. One out of frame moves as the nearest in the frame does."""
    if before is None:
        return place
    pixel = np.clip(before.to_pixels(place), 0, before.size_px)
    x, y = (place + after.to_cloth(pixel) - before.to_cloth(pixel)).round(2).tolist()
    return x, y
