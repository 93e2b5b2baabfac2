"""Follows every piece through a video, doing work only where something changed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from calibration import Table
from calibration.camera import Floats
from vision.detection.appearance import KnownKits, cloth_share
from vision.detection.change import ChangeMap
from vision.detection.detector import Candidate, Detector, table_grid
from vision.detection.occlusion import OcclusionMask
from vision.detection.outline import BALL, KEEPER, PLAIN_CHANCE, STANDING, Detection, fit_outlines
from vision.frame import Frame
from vision.stopwatch import Stopwatch
from vision.tracking.association import SAME_PIECE_MM, at_hand, distinct, note_shuffles, pair, swapped
from vision.tracking.context import Context
from vision.tracking.scheduler import EAGER_S, Glance, MeasurementScheduler
from vision.tracking.track import Track

DOUBTFUL_CHANCE = 0.15  # below this a detection is nothing
NEW_PIECE_CHANCE = 0.6
MOST_CANDIDATES = 120  # a table holds 26 pieces; the rest is clutter, and the surest go first
BARE_SHARE = 0.3  # of the cells at an empty place are cloth, whatever lines and neighbours are there
PRINT_SHARE = 0.2  # with less cloth round it than this, something new is more likely print on a sleeve or a caption
FORGET_S = 20.0  # a missing piece keeps its identity this long, in case it is being carried
FORGET_BALL_S = 0.5  # but a ball that is not in play has none, and its track would catch the real one as it passed
SWEEP_EVERY_S = 0.098  # hands are found, and changes are examined, this often
COVER_STIRRED_CELLS = 16
# The detector's tiles that one frame may spend: on a ball in flight, on any other piece just lost, and in a sweep.
FLIGHT_TILES, LOST_TILES, SWEEP_TILES = 8, 3, 3
ASTRAY_MM = 40.0  # from where a figure was expected
FLIGHT_S = 0.4  # a lost piece may be on the move for this long

_ROUND_A_PIECE = np.array([(-8, 0), (8, 0), (0, -8), (0, 8)])


class Tracker:
    def __init__(self, table: Table, stopwatch: Stopwatch) -> None:
        self._lap = stopwatch.lap
        self.tracks: list[Track] = []
        self._numbers = itertools.count(1)
        self._kits = KnownKits()
        self._ball: Track | None = None
        self.use(table)

    def use(self, table: Table) -> None:
        """Takes a new calibration. `survey` must follow."""
        self._table, grid = table, table_grid(table.pitch)
        self._detector, self._change = Detector(table.camera, grid), ChangeMap(table.camera, grid)
        self._scheduler = MeasurementScheduler(table.camera)
        self.occlusion = OcclusionMask(table, self._change.grid)
        self._swept_at = -math.inf

    def reaim(self, table: Table) -> None:
        """Takes a new pose of the camera. It is cheap enough for every frame."""
        self._table, self._detector.camera = table, table.camera
        self._change.reaim(table.camera)
        self._scheduler.reaim(table.camera)

    def survey(self, frame: Frame) -> None:
        """Looks at the whole table, with care."""
        self._change.update(frame)
        self._find_cover(frame.t)
        self._change.examine_all()
        candidates = self._detector.find_all(frame)[:MOST_CANDIDATES]
        detections = distinct(self._sight(frame, candidates, careful=True), [], frame.t)
        for track in self.tracks:
            track.resting = False
        sought = [*self.tracks]
        self._absorb(
            frame, sought, sought, detections, pair(sought, detections, frame.t, self.occlusion), from_start=True
        )

    def look_at(self, frame: Frame, places: Sequence[Floats]) -> None:
        """After a survey: looks with care at places where the detector may have missed a piece."""
        candidates = [Candidate((place.item(0), place.item(1)), STANDING, 1.0) for place in places[:MOST_CANDIDATES]]
        detections = distinct(self._sight(frame, candidates, careful=True), self.tracks, frame.t)
        self._absorb(
            frame, [], [], [each for each in detections if each.chance > NEW_PIECE_CHANCE], {}, from_start=True
        )

    def examine_again(self, places: Floats) -> None:
        for place in places:
            self._change.examine_again(place, self.occlusion.cloth)

    def know(self, kits: KnownKits, ball: Track | None) -> None:
        """What later detections are weighed against."""
        self._kits, self._ball = kits, ball

    def reconsider(self, t: float) -> bool:
        """Weighs the first survey against the teams that it showed. True if that made anything more of a figure."""
        mistaken = False
        for n, track in enumerate(self.tracks):
            detection = self._context(None if track is self._ball else self._ball).weigh(track.last)
            if detection is not track.last and detection.kind == STANDING:
                self.tracks[n], mistaken = Track(track.id, t, detection, from_start=True), True
                self._scheduler.forget([track])
        return mistaken

    def glance(self, frame: Frame, ball: Track | None, hurry: bool) -> Glance:
        return self._scheduler.glance(frame, self.tracks, ball, self.occlusion, hurry)

    def follow(self, frame: Frame, glance: Glance, ball: Track | None, hurry: bool) -> None:
        """In a hurry, the ball goes first. Other changes stay on the map for a later frame."""
        t, known = frame.t, glance.unchanged + glance.waiting
        sweep = t - self._swept_at >= SWEEP_EVERY_S * (2 if hurry else 1)
        if sweep:
            self._sweep(frame)
        aims = [Candidate(tuple(track.expected(t).tolist()), track.kind, 1.0) for track in glance.due]
        detections = distinct(self._sight(frame, aims), known, t)
        self._lap("outline")
        accounted = set(known)
        sought = [track for track in self.tracks if track not in accounted]
        found = pair(sought, detections, t, self.occlusion)
        lost = [track for track in sought if track not in found]
        self._lap("track")
        if not sweep and ball in lost and ball and ball.seen and ball.resting:  # struck, or under a quick hand?
            self._sweep(frame)
        if candidates := self._search(frame, lost, ball, [*known, *found.values()], sweep):
            detections = distinct(detections + self._sight(frame, candidates), known, t)
            self._lap("outline")
            found = pair(sought, detections, t, self.occlusion)
        for track in glance.unchanged:
            track.seen_at = t
        self._absorb(frame, sought, glance.due, detections, found)
        self._lap("track")

    def _sweep(self, frame: Frame) -> None:
        self._swept_at = frame.t
        self._change.update(frame)
        stirred = self._change.stirred_cells() > COVER_STIRRED_CELLS
        self._lap("change")
        if stirred:
            self._find_cover(frame.t)
            self._lap("hands")

    def _find_cover(self, t: float) -> None:
        self.occlusion.update(self._change.view, t, self._table)
        self._change.mark()

    def _context(self, ball: Track | None) -> Context:
        return Context(self._table, self.occlusion.cloth, self._kits, ball.clear if ball else None)

    def _sight(self, frame: Frame, candidates: Sequence[Candidate], careful: bool = False) -> list[Detection]:
        detections = map(self._context(self._ball).weigh, fit_outlines(frame, self._table.camera, candidates, careful))
        return [each for each in detections if each.chance > DOUBTFUL_CHANCE]

    def _search(
        self,
        frame: Frame,
        lost: Sequence[Track],
        ball: Track | None,
        accounted: Sequence[Track | Detection],
        sweep: bool,
    ) -> list[Candidate]:
        """Runs the detector on changes that no track explains, nearest to a lost piece first."""
        t = frame.t
        wanted = [track for track in lost if self._on_the_move(track, t)]  # even in a hurry, or figures get mixed up
        tiles = LOST_TILES if wanted else SWEEP_TILES * sweep
        if ball in lost:  # even under a hand, since it may be struck there
            assert ball
            flying = t - ball.seen_at < FLIGHT_S
            if flying or ball.missing_since is None:
                wanted, tiles = [ball], FLIGHT_TILES if flying else LOST_TILES
        elif ball and t - ball.left_at < EAGER_S and any(track.kind != BALL for track in lost):
            wanted, tiles = [*wanted, ball], LOST_TILES  # whoever struck it is there
        if not tiles:
            return []
        places = [each.expected(t) if isinstance(each, Track) else each.place for each in accounted]
        self._change.update(frame)
        near = [track.expected(t) for track in wanted]
        spots = self._change.take_spots(self.occlusion.people, np.reshape(places, (-1, 2)), tiles, near)
        self._lap("change")
        taken, fresh = [place.tolist() for place in places], []
        for candidate in self._detector.find_at(frame, spots) if spots else ():
            if all(math.dist(candidate.place, other) > SAME_PIECE_MM for other in taken):
                taken.append(candidate.place)
                fresh.append(candidate)
        self._lap("detect")
        return fresh

    def _on_the_move(self, track: Track, t: float) -> bool:
        if not track.confirmed or track.chance < NEW_PIECE_CHANCE or track.kind == KEEPER:
            return False
        if track.moving:
            return t - track.seen_at < FLIGHT_S / 2
        return t - track.seen_at < EAGER_S and not self.occlusion.buries(track.place)

    def _absorb(
        self,
        frame: Frame,
        sought: Sequence[Track],
        looked: Sequence[Track],
        detections: Sequence[Detection],
        paired: dict[Track, Detection],
        from_start: bool = False,
    ) -> None:
        t = frame.t
        touched = [track for track in sought if track in paired or track in looked]
        for track in sought:
            if track not in paired:
                self._miss(frame, track)
                continue
            jumped = math.dist(track.place, paired[track].place) > SAME_PIECE_MM
            if jumped and track.resting:
                track.left_unseen = track.place if not track.seen and track.missing_since is None else None
            if (
                jumped
                and track.kind == STANDING
                and track.seen
                and math.dist(track.expected(t), paired[track].place) > ASTRAY_MM
            ):
                self._change.examine_again(
                    track.place, self.occlusion.cloth
                )  # it may be a team-mate, and this one stay
            if jumped and track.shuffled:
                track.id, track.left_unseen = next(self._numbers), None
            if swapped(track, paired[track]):
                track.id, track.look = next(self._numbers), paired[track].look
            track.saw(t, paired[track])
        for detection in detections:
            if detection not in paired.values() and self._founds_track(detection, t, from_start):
                touched.append(Track(next(self._numbers), t, detection, from_start))
                self.tracks.append(touched[-1])
        note_shuffles(sought, t)
        if touched:
            self._scheduler.looked(frame, touched)
            self._return_identities(touched)
        if forgotten := [track for track in sought if self._forgotten(track, t)]:
            self._scheduler.forget(forgotten)
            self.tracks = [track for track in self.tracks if track not in forgotten]

    def _miss(self, frame: Frame, track: Track) -> None:
        place, hidden = track.expected(frame.t), True
        if track.missing_since is None and not self.occlusion.touches(place) and self._in_frame(place):
            self._change.update(frame)  # an arm may have come since hands were last found
            hidden = cloth_share(self._change.patch(place), self.occlusion.cloth) < BARE_SHARE
            if track.confirmed and (track.seen or not hidden):  # it may only have stopped short
                self._change.examine_again(track.place, self.occlusion.cloth)
        track.missed(frame.t, hidden)

    def _in_frame(self, place: Floats) -> bool:
        """Whether all of a piece there is in the picture. The occlusion mask lags behind a camera that pans."""
        return bool(self._table.camera.shows(self._table.camera.to_pixels(place + _ROUND_A_PIECE, 6.0)).all())

    def _founds_track(self, detection: Detection, t: float, from_start: bool) -> bool:
        clear = detection.plain or detection.credible_ball or detection.kind == KEEPER
        in_a_hand = self.occlusion.touches(detection.place) and detection.kind == BALL  # a knuckle is as round
        if (in_a_hand or not clear) and cloth_share(detection.surround, self.occlusion.cloth) < PRINT_SHARE:
            return False
        if detection.kind == STANDING and detection.chances[STANDING] <= PLAIN_CHANCE and self._one_just_lost(t):
            return False  # it may be that one, and the next frame will show it better
        return from_start or (detection.chance > NEW_PIECE_CHANCE and not at_hand(detection, self.occlusion))

    def _one_just_lost(self, t: float) -> bool:
        return any(k.kind == STANDING and not k.seen and t - k.seen_at < FLIGHT_S for k in self.tracks)

    def _return_identities(self, fresh: Sequence[Track]) -> None:
        """When a figure thought to have left from under a hand is there after all, it was another that left."""
        for other in self.tracks:
            if other.left_unseen is not None:
                for track in fresh:
                    if track.seen and track.kind == other.kind and math.dist(track.place, other.left_unseen) < 2.0:
                        track.id, other.id, other.left_unseen = other.id, track.id, None
                        other.edition += 1
                        break

    def _forgotten(self, track: Track, t: float) -> bool:
        if track.seen:
            return False
        if not track.confirmed or track.chance < NEW_PIECE_CHANCE:
            return t - track.seen_at > 0.05
        kept_s = FORGET_BALL_S if track.kind == BALL and track is not self._ball else FORGET_S
        return track.missing_since is not None and t - track.missing_since > kept_s
