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
from vision.tracking.association import at_hand, pair, swapped
from vision.tracking.piece_filter import PieceFilter
from vision.tracking.track import Track
from vision.values.appearance import unlikeness_of_two
from vision.values.detection import BALL, KEEPER, LYING, PLAIN_CHANCE, STANDING, Detection, Place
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
        """`ball` is the one in play, which is remembered for longer than another."""
        t, whole = detections.t, detections.coverage is Coverage.WHOLE
        if whole:
            self._history = OcclusionHistory(detections.occlusion, t)
            for track in self._filters:
                track.relocate(partial(_same_spot, before=detections.former_camera, after=detections.table.camera))
        self._history.update(detections.occlusion, t)
        sought = [*self._filters] if whole else self._sought(detections)
        if not sought and not detections.found:
            return
        paired, gone = pair(sought, detections.found, t, self._history), self._named(detections.gone)
        for track in sought:
            if track not in paired:
                track.missed(t, track in gone)
            elif self._is_another(track, paired[track]):
                self._filters.remove(track)
                self._found(paired[track], t, whole)
            else:
                self._update(track, paired[track], t)
        for detection in detections.found:
            if detection not in paired.values() and self._founds_track(detection, t, whole):
                self._found(detection, t, whole)
        _note_shuffles(sought, t)
        if forgotten := [track for track in sought if not track.seen and _forgotten(track, t, ball)]:
            self._filters = [track for track in self._filters if track not in forgotten]

    def _sought(self, detections: Detections) -> list[PieceFilter]:
        """The tracks that need a detection to be in sight. The others are as they were, or are left for later."""
        named, postponed, sought = self._named(detections.sought), self._named(detections.postponed), []
        for track in self._filters:
            if not track.seen or track in named or (track.moving and track not in postponed):
                sought.append(track)
            elif track not in postponed:
                track.seen_at = detections.t
        return sought

    def _named(self, places: Iterable[Place]) -> list[PieceFilter]:
        """A trace from another version may name a piece by a slightly different place."""
        named = []
        for place in places:
            exact = [track for track in self._filters if track.place == place]
            named += exact or [k for k in self._filters if math.dist(k.place, place) < ASSOCIATION.usual_miss_mm]
        return named

    def _is_another(self, track: PieceFilter, detection: Detection) -> bool:
        return swapped(track, detection) or (track.shuffled and _jumped(track, detection))

    def _update(self, track: PieceFilter, detection: Detection, t: float) -> None:
        if track.resting and _jumped(track, detection):
            track.left_unseen = track.best if not track.seen and track.missing_since is None else None
        track.saw(t, detection, self._history.mask.touches(detection.place))
        self._undo_presumption(track, t)

    def _found(self, detection: Detection, t: float, from_start: bool) -> None:
        self._filters.append(track := PieceFilter(next(self._numbers), t, detection, from_start))
        if not from_start:
            logger.debug("%.2f s: track %d begins at %s", t, track.id, track.place)
        self._undo_presumption(track, t)

    def _undo_presumption(self, there: PieceFilter, t: float) -> None:
        """When a figure thought to have left from under a hand is there after all, it was another that left."""
        for track in self._filters:
            left = track.left_unseen
            if left and track.kind == there.kind and math.dist(there.place, left.place) < P.same_place_mm:
                track.left_unseen = None
                if track is not there:
                    logger.debug("%.2f s: track %d never left, so it was track %d that did", t, track.id, there.id)
                    track.exchange(there)
                return

    def _founds_track(self, detection: Detection, t: float, from_start: bool) -> bool:
        occlusion = self._history.mask
        clear = detection.plain or detection.credible_ball or detection.kind == KEEPER
        in_a_hand = occlusion.touches(detection.place) and detection.kind == BALL  # a knuckle is as round
        if (in_a_hand or not clear) and detection.on_cloth < P.least_on_cloth:
            return False
        if detection.kind == STANDING and detection.chances[STANDING] <= PLAIN_CHANCE and self._one_just_lost(t):
            return False  # it may be that one, and the next frame will show it better
        return from_start or (detection.chance > P.new_piece_chance and not at_hand(detection, occlusion))

    def _one_just_lost(self, t: float) -> bool:
        return any(k.kind == STANDING and not k.seen and t - k.seen_at < P.on_the_move_s for k in self._filters)


def _jumped(track: Track, detection: Detection) -> bool:
    return math.dist(track.place, detection.place) > ASSOCIATION.same_piece_mm


def _forgotten(track: Track, t: float, ball: Track | None) -> bool:
    if not track.confirmed or track.chance < P.new_piece_chance:
        return t - track.seen_at > P.forget_ghost_s
    kept_s = P.forget_other_ball_s if track.kind == BALL and track is not ball else P.forget_s
    return track.missing_since is not None and t - track.missing_since > kept_s


def _note_shuffles(tracks: Sequence[PieceFilter], t: float) -> None:
    """Marks the figures that are off the table together with a team-mate."""
    taken_s = ASSOCIATION.taken_s
    taken = [k for k in tracks if k.missing_since and t - k.seen_at > taken_s and k.kind in (STANDING, LYING)]
    for track in taken if len(taken) > 1 else ():
        if not track.shuffled and t - (track.missing_since or t) < 2 * taken_s:  # later ones will compare themselves
            costs = {k: unlikeness_of_two(track.look, k.look, max(track.blur, k.blur)) for k in taken}
            alike = [k for k, cost in costs.items() if cost < ASSOCIATION.alike_cost]
            for other in alike if len(alike) > 1 else ():
                other.shuffled = True


def _same_spot(place: Place, before: Camera | None, after: Camera) -> Place:
    """Where a new calibration of one picture puts a place. One out of frame moves as the nearest in the frame does."""
    if before is None:
        return place
    pixel = np.clip(before.to_pixels(place), 0, before.size_px)
    x, y = (place + after.to_cloth(pixel) - before.to_cloth(pixel)).round(2).tolist()
    return x, y
