"""Keeps a track for every piece, looking only where something has changed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from calibration import Table
from vision.change import ChangeMap, thumbnail_changes, thumbnail_pixels, thumbnails
from vision.cover import Cover
from vision.detection import CONTEXT_CELLS, Box, Candidate, Detector, table_grid
from vision.frame import Frame
from vision.matching import SAME_PIECE_MM, distinct, pair
from vision.outline import AIM_HEIGHTS_MM, BALL, KEEPER, Sighting, fit_outlines
from vision.stopwatch import Stopwatch
from vision.track import Track

DOUBTFUL_CHANCE = 0.15  # below this a sighting is nothing
NEW_PIECE_CHANCE = 0.6
MOST_CANDIDATES = 120  # a table holds 26 pieces; the rest is clutter, and the surest go first
RECHECK_S = 2.0  # a piece that seems unchanged is still measured this often
FORGET_S = 20.0  # a missing piece keeps its identity this long, in case it is being carried
COVER_EVERY_S, COVER_STIRRED_CELLS = 0.05, 12
# A thumbnail has changed when it differs this much more than most do, which sets noise and compression aside.
THUMB_FACTOR, THUMB_LEVELS, THUMB_NOISE_MOST = 1.6, 2.5, 7.0
# Detector cells that one frame may spend: near a piece that has just gone, and elsewhere.
URGENT_CELLS, IDLE_CELLS = 30_000, 5_000
URGENT_S = 0.4
IDLE_EVERY_S = 0.05


class Tracker:
    def __init__(self, table: Table, stopwatch: Stopwatch) -> None:
        self._lap = stopwatch.lap
        self.tracks: list[Track] = []
        self._numbers = itertools.count(1)
        self.use(table)

    def use(self, table: Table) -> None:
        """Takes a new calibration. `survey` must follow."""
        self._camera, self._grid = table.camera, table_grid(table.pitch)
        self._detector = Detector(table.camera, self._grid)
        self._change = ChangeMap(table.camera, self._grid)
        self.cover = Cover(table, self._change.grid)
        self._covered_at = self._idled_at = -math.inf

    def survey(self, frame: Frame) -> None:
        """Looks at the whole table, with care."""
        self._change.update(frame)
        self._find_cover(frame.t)
        self._change.examined(self._detector.whole_table)
        candidates = self._detector.find(frame, [self._detector.whole_table])[:MOST_CANDIDATES]
        sightings = distinct(self._sight(frame, candidates, careful=True), [])
        for track in self.tracks:
            track.resting = False
        self._absorb(frame, self.tracks, sightings, from_start=True)

    def follow(self, frame: Frame, hurry: bool) -> None:
        """In a hurry, only a lost ball is searched for. Other changes stay on the map for a later frame."""
        t = frame.t
        unchanged, disturbed = self._sort_by_change(frame)
        self._lap("change")
        if t - self._covered_at >= COVER_EVERY_S * (2 if hurry else 1):
            self._change.update(frame)
            stirred, self._covered_at = self._change.stirred_cells() > COVER_STIRRED_CELLS, t
            self._lap("change")
            if stirred:
                self._find_cover(t)
                self._lap("hands")
        aims = [self._aim(track, t) for track in disturbed if not self.cover.buries(track.expected(t))]
        sightings = distinct(self._sight(frame, aims), unchanged)
        self._lap("outline")
        calm = set(unchanged)
        sought = [track for track in self.tracks if track not in calm]
        found = pair(sought, sightings, t, self.cover)
        lost = [track for track in sought if track not in found and (track.kind == BALL or not hurry)]
        self._lap("track")
        candidates = self._search(frame, lost, [*unchanged, *found.values()], idle_too=not hurry)
        self._lap("detect")
        if candidates:
            sightings = distinct(sightings + self._sight(frame, candidates), unchanged)
            self._lap("outline")
        for track in unchanged:
            track.seen_at = t
        self._absorb(frame, sought, sightings, looked=disturbed, paired=None if candidates else found)
        self._lap("track")

    def _find_cover(self, t: float) -> None:
        self.cover.update(self._change.view)
        self._change.mark()
        self._covered_at = t

    def _sight(self, frame: Frame, candidates: Sequence[Candidate], careful: bool = False) -> list[Sighting]:
        return [
            each for each in fit_outlines(frame, self._camera, candidates, careful) if each.chance > DOUBTFUL_CHANCE
        ]

    def _aim(self, track: Track, t: float) -> Candidate:
        x, y = self._camera.to_pixels(track.expected(t), AIM_HEIGHTS_MM[track.kind]).tolist()
        return Candidate((x, y), track.kind, 1.0)

    def _sort_by_change(self, frame: Frame) -> tuple[list[Track], list[Track]]:
        """The tracks that are as they were, and those that need a close look. The rest are still out of sight."""
        watched = [(track, track.thumbnail) for track in self.tracks if track.thumbnail]
        calm: set[Track] = set()
        if watched:
            now = thumbnails(frame, [pixels for _, (pixels, _) in watched])
            changes = thumbnail_changes(now, np.stack([before for _, (_, before) in watched]))
            limit = THUMB_LEVELS + THUMB_FACTOR * min(float(np.sort(changes)[len(changes) // 2]), THUMB_NOISE_MOST)
            calm = {track for (track, _), change in zip(watched, changes, strict=True) if change < limit}
            stalest = min((track for track, _ in watched), key=lambda track: track.looked_at)
            if frame.t - stalest.looked_at > RECHECK_S:
                calm.discard(stalest)
        unchanged = [track for track in self.tracks if track in calm and track.seen]
        return unchanged, [track for track in self.tracks if track not in calm]

    def _search(
        self, frame: Frame, lost: Sequence[Track], accounted: Sequence[Track | Sighting], idle_too: bool
    ) -> list[Candidate]:
        """Runs the detector on changes that no track explains, nearest to a lost piece first."""
        t = frame.t
        urgent = [k for k in lost if k.confirmed and k.chance > NEW_PIECE_CHANCE and k.kind != KEEPER]
        urgent = [track for track in urgent if t - track.seen_at < URGENT_S]
        if not urgent and not (idle_too and t - self._idled_at >= IDLE_EVERY_S):
            return []
        self._idled_at, known = t, np.reshape([each.place for each in accounted], (-1, 2))
        self._change.update(frame)
        boxes = self._change.boxes(self.cover.people, known)
        if not boxes:
            return []
        wanted = [track for track in urgent if track.kind == BALL] or urgent
        if wanted:
            middles = self._grid.to_mm(np.reshape(boxes, (-1, 2, 2)).mean(axis=1))
            order = np.min([np.hypot(*(middles - track.expected(t)).T) for track in wanted], axis=0)
        else:
            order = np.random.default_rng(round(t * 1000) % 2**32).random(
                len(boxes)
            )  # so that no change waits for ever
        budget = URGENT_CELLS if urgent else IDLE_CELLS
        chosen: list[Box] = []
        for n in np.argsort(order):
            left, top, right, bottom = boxes[n]
            chosen.append(boxes[n])
            self._change.examined(boxes[n])
            budget -= (right - left + 2 * CONTEXT_CELLS) * (bottom - top + 2 * CONTEXT_CELLS)
            if budget <= 0:
                break
        found = self._detector.find(frame, chosen)
        if not found or not len(known):
            return found
        places = self._camera.to_cloth([each.pixel for each in found], AIM_HEIGHTS_MM[[each.kind for each in found]])
        return [each for each, at in zip(found, places, strict=True) if np.hypot(*(known - at).T).min() > SAME_PIECE_MM]

    def _absorb(
        self,
        frame: Frame,
        sought: Sequence[Track],
        sightings: Sequence[Sighting],
        from_start: bool = False,
        looked: Sequence[Track] | None = None,
        paired: dict[Track, Sighting] | None = None,
    ) -> None:
        t = frame.t
        paired = pair(sought, sightings, t, self.cover) if paired is None else paired
        touched = [track for track in sought if track in paired or looked is None or track in looked]
        for track in sought:
            if track not in paired:
                track.missed(t, hidden=self.cover.touches(track.expected(t)))
                continue
            jumped = math.dist(track.place, paired[track].place) > SAME_PIECE_MM
            if jumped and track.resting:
                track.left_unseen = track.place if not track.seen and track.missing_since is None else None
            track.saw(t, paired[track])
        for sighting in sightings:
            if sighting not in paired.values() and (from_start or sighting.chance > NEW_PIECE_CHANCE):
                touched.append(Track(next(self._numbers), t, sighting, from_start))
                self.tracks.append(touched[-1])
        self._take_thumbnails(frame, touched)
        self._return_identities(touched)
        self.tracks = [track for track in self.tracks if not self._forgotten(track, t)]

    def _take_thumbnails(self, frame: Frame, tracks: Sequence[Track]) -> None:
        for track in tracks:
            track.looked_at, track.thumbnail = frame.t, None
        settled = [track for track in tracks if track.resting or frame.t - track.seen_at > URGENT_S]
        if settled:
            pixels = [thumbnail_pixels(self._camera, track.place, AIM_HEIGHTS_MM[track.kind]) for track in settled]
            for track, where, row in zip(settled, pixels, thumbnails(frame, pixels), strict=True):
                track.thumbnail = where, row

    def _return_identities(self, fresh: Sequence[Track]) -> None:
        """When a figure thought to have left from under a hand is there after all, it was another that left."""
        for other in self.tracks:
            if other.left_unseen is not None:
                for track in fresh:
                    if track.seen and track.kind == other.kind and math.dist(track.place, other.left_unseen) < 2.0:
                        track.id, other.id, other.left_unseen = other.id, track.id, None
                        other.edition += 1
                        break

    @staticmethod
    def _forgotten(track: Track, t: float) -> bool:
        if track.seen:
            return False
        if not track.confirmed or track.chance < NEW_PIECE_CHANCE:
            return t - track.seen_at > 0.05
        return track.missing_since is not None and t - track.missing_since > FORGET_S
