"""Turns each frame into `Detections`, doing work only where something changed or a piece is expected."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace

from calibration import Table
from vision.detection.change import ChangeMap
from vision.detection.detector import Candidate, Detector, table_grid
from vision.detection.occlusion import OcclusionDetector
from vision.detection.outline import fit_outlines
from vision.estimator import Estimator
from vision.frame import Frame
from vision.identity.teams import Kits
from vision.measuring.cloth_reader import ClothReader
from vision.measuring.context import DetectionContext
from vision.measuring.crossbar import with_known_size
from vision.measuring.repeats import repeats
from vision.measuring.scheduler import MeasurementPlan, MeasurementScheduler
from vision.measuring.streak_search import StreakSearch
from vision.parameters import PARAMETERS
from vision.stopwatch import Stopwatch
from vision.tracking.association import distinct, pair
from vision.tracking.track import Track
from vision.values.appearance import KnownKits, cloth_share
from vision.values.detection import BALL, KEEPER, PLAIN_CHANCE, STANDING, Detection, Place
from vision.values.detections import ClothReadings, Coverage, Detections

P, TRACKING = PARAMETERS.scheduling, PARAMETERS.tracking

_ROUND_A_PIECE = ((-8, 0), (8, 0), (0, -8), (0, 8))


class Measurer:
    """Measures frames through one calibration. Call `scan_table` first, and `after_update` after each estimate."""

    def __init__(self, table: Table, stopwatch: Stopwatch) -> None:
        self.table, self._lap, grid = table, stopwatch.lap, table_grid(table.pitch)
        self._detector, self._change = Detector(table.camera, grid), ChangeMap(table.camera, grid)
        self._scheduler, self._reader = MeasurementScheduler(table), ClothReader(table)
        self._occlusion = OcclusionDetector(table, self._change.grid)
        self._streaks = StreakSearch()
        self._swept_at = self._read_at = self._searched_at = -math.inf
        self._previous: Frame | None = None  # the last frame that was measured
        self._readings: ClothReadings | None = None  # taken after the last frame, and not yet handed on
        self._unresolved: deque[tuple[float, Place]] = deque(maxlen=P.most_unresolved)
        self._due: Sequence[Track] = ()

    def set_pose(self, table: Table) -> None:
        """Take a new pose of the camera. It is cheap enough for every frame."""
        if table is not self.table:
            self.table, self._detector.camera = table, table.camera
            self._change.set_pose(table.camera)
            self._scheduler.set_pose(table.camera)

    def empty_detections(self, frame: Frame, coverage: Coverage) -> Detections:
        return Detections(frame.t, self.table, self._occlusion.mask, coverage)

    def scan_table(self, frame: Frame, kits: Kits, known: Estimator | None) -> Detections:
        """Look at the whole table with care, and then again wherever the plain pixels suggest a missed piece."""
        t, table, occlusion, reader = frame.t, self.table, self._occlusion, self._reader
        self._change.update(frame)
        self._update_occlusion(t)
        self._change.examine_all()
        self._read_at = t
        blank, context = self.empty_detections(frame, Coverage.WHOLE), self._context(known)

        def draft(found: Sequence[Detection], readings: ClothReadings | None = None) -> Estimator:
            return Estimator(kits, replace(blank, found=tuple(found), readings=readings))

        found = distinct(self._close_ups(frame, self._detector.find_all(frame), context, careful=True), [], t)
        tracks = draft(found).tracks
        reader.scan_all(frame, table, tracks)
        missed = [Candidate(place, STANDING, 1.0) for place in reader.unexplained(tracks, occlusion)]
        more = distinct(self._close_ups(frame, missed, context, careful=True), tracks, t)
        found += [each for each in more if each.chance > TRACKING.new_piece_chance]
        if known is None:
            first = draft(found, reader.readings(frame, table, draft(found).tracks, occlusion))
            found = [self._reconsidered(each, first) for each in found]
        return replace(
            blank, found=tuple(found), readings=reader.readings(frame, table, draft(found).tracks, occlusion)
        )

    def is_repeat(self, frame: Frame, tracks: Sequence[Track]) -> bool:
        """Return whether the picture is the last one again, which matters only while something is moving."""
        return self._previous is not None and repeats(frame, self._previous, self.table.camera, tracks)

    def plan(self, frame: Frame, known: Estimator, hurry: bool) -> MeasurementPlan:
        return self._scheduler.plan(frame, known.tracks, known.ball, self._occlusion.mask, hurry)

    def follow(self, frame: Frame, plan: MeasurementPlan, known: Estimator, hurry: bool) -> Detections:
        """Measure the pieces that are due, and search for lost ones. In a `hurry`, all but the ball may wait."""
        t, ball, context = frame.t, known.ball, self._context(known)
        sweep = t - self._swept_at >= P.sweep_s * (2 if hurry else 1)
        if sweep:
            self._sweep(frame)
            self._retry_unresolved(t, known.tracks)
        left = plan.unchanged + plan.postponed
        aims = [Candidate(track.expected(t), track.kind, 1.0) for track in plan.due]
        found = distinct(self._close_ups(frame, aims, context), left, t)
        self._lap("outline")
        sought = [track for track in known.tracks if track not in left]
        paired = pair(sought, found, t, self._occlusion.mask)
        lost = [track for track in sought if track not in paired]
        self._lap("track")
        if not sweep and ball in lost and ball and ball.seen and ball.resting:  # struck, or under a quick hand?
            self._sweep(frame)
        if candidates := self._search(frame, lost, ball, left, paired, sweep):
            found = distinct(found + self._close_ups(frame, candidates, context), left, t)
            self._lap("outline")
            paired = pair(sought, found, t, self._occlusion.mask)
        watched = not (hurry or plan.skipped) and (ball in left or ball in paired)
        if ball and watched and self._previous and self._streaks.is_due(frame, t - self._previous.t, self.table, ball):
            found = self._streaks.added_to(found, frame, self.table, ball, left, sought, paired, self._occlusion)
            paired = pair(sought, found, t, self._occlusion.mask)
            self._lap("change")
        self._recheck_vacated_places(paired, t)
        self._unresolved.extend(
            (t, each.place) for each in candidates if each.score > 0.5 and self._occlusion.mask.overlaps(each.place)
        )
        readings, self._readings, self._due = self._readings, None, plan.due
        return Detections(
            t,
            self.table,
            self._occlusion.mask,
            Coverage.CHANGES,
            tuple(found),
            tuple([track.place for track in sought if track.seen and not track.moving]),
            tuple([track.place for track in plan.postponed]),
            tuple([track.place for track in plan.due if track not in paired and self._is_gone(frame, track)]),
            readings,
        )

    def after_update(self, frame: Frame, known: Estimator, hurry: bool) -> None:
        """Take thumbnails of what was measured, and read the cloth for the next frame's second opinion."""
        self._previous = frame
        self._scheduler.mark_measured(frame, known.tracks, self._due, self._occlusion.mask)
        self._lap("change")
        if hurry:
            return
        if known.short_of_figures:  # with every figure accounted for, nothing can have been missed
            for place in self._reader.scan_next_tile(frame, self.table, known.tracks):
                self._change.examine_again(place, self._occlusion.cloth)
        if frame.t - self._read_at >= P.readings_s:
            self._read_at = frame.t
            self._readings = self._reader.readings(frame, self.table, known.tracks, self._occlusion)
        self._lap("second opinion")

    def _context(self, known: Estimator | None) -> DetectionContext:
        ball = known.ball if known else None
        return DetectionContext(
            self.table,
            known.known_kits if known else KnownKits(),
            ball.clear if ball else None,
            bool(ball and not ball.seen),
        )

    def _reconsidered(self, detection: Detection, first: Estimator) -> Detection:
        """Weigh a detection of the first survey against the teams that it showed. A ball may prove to be a base."""
        other_ball = first.ball.clear if first.ball and first.ball.last is not detection else None
        again = DetectionContext(self.table, first.known_kits, other_ball).reweight(detection)
        return again.rounded() if again.kind == STANDING else detection

    def _close_ups(
        self, frame: Frame, candidates: Sequence[Candidate], context: DetectionContext, careful: bool = False
    ) -> list[Detection]:
        if not candidates:
            return []
        fitted = fit_outlines(frame, self.table.camera, candidates[: P.most_candidates], careful, self._occlusion.cloth)
        pieces = (each for each in map(context.reweight, fitted) if each.chance > P.least_chance)
        return [with_known_size(each, self.table).rounded() for each in pieces]

    def _sweep(self, frame: Frame) -> None:
        self._swept_at = frame.t
        self._change.update(frame)
        # A hand that hardly stirs is found again less often.
        least_cells = P.changed_cells if frame.t - self._occlusion_at > 2 * P.sweep_s else P.swept_cells
        changed = self._change.changed_cells() > least_cells
        self._lap("change")
        if changed:
            self._update_occlusion(frame.t)
            self._lap("hands")

    def _retry_unresolved(self, t: float, tracks: Sequence[Track]) -> None:
        """Search again where the detector fired at the edge of a hand and no track began, once the hand has gone."""
        mask, waiting = self._occlusion.mask, self._unresolved
        for _ in range(len(waiting)):
            since, place = waiting.popleft()
            if any(
                math.dist(place, track.place) < P.near_mm / 2 and track.confirmed and track.seen for track in tracks
            ):
                continue
            if mask.overlaps(place) or t - since < P.sweep_s:
                waiting.append((since, place))
            else:
                self._change.examine_again(place, self._occlusion.cloth)

    def _update_occlusion(self, t: float) -> None:
        self._occlusion.update(self._change.view, t, self.table)
        self._change.mark()
        self._occlusion_at = t

    def _search(
        self,
        frame: Frame,
        lost: Sequence[Track],
        ball: Track | None,
        left: Sequence[Track],
        paired: Mapping[Track, Detection],
        sweep: bool,
    ) -> list[Candidate]:
        """Run the detector on changes that no track explains, nearest to a lost piece first."""
        t = frame.t
        wanted = [track for track in lost if self._on_the_move(track, t)]  # even in a hurry, or figures get mixed up
        if not any(track.moving for track in wanted) and t - self._searched_at < P.slow_s and not sweep:
            wanted = []  # a figure that has just been covered has seldom been flicked
        tiles = P.lost_tiles if wanted else P.sweep_tiles * sweep
        reach_mm = P.search_mm
        if ball and ball in lost:  # even under a hand, since it may be struck there
            covered = ball.missing_since is None and not ball.moving
            flying = t - ball.seen_at < (P.eager_s if covered else TRACKING.on_the_move_s)
            in_range = abs(ball.place[0]) > self.table.pitch.length_mm / 4 - P.near_mm  # of a shot
            if flying or (
                ball.missing_since is None and t - self._searched_at >= (P.slow_s if in_range else P.lost_ball_s)
            ):
                wanted, tiles = [*wanted, ball], P.flight_tiles if flying and not covered else P.lost_tiles
                reach_mm *= 2 if covered or ball.seen else 3 + (t - ball.seen_at) / P.frame_s
        elif ball and t - ball.left_at < P.eager_s and any(track.kind != BALL for track in lost):
            wanted, tiles = [*wanted, ball], P.lost_tiles  # whoever struck it is there
        if not tiles:
            return []
        taken = [*(track.expected(t) for track in left), *(each.place for each in paired.values())]
        # Lost pieces that were at rest are watched through their thumbnails.
        taken += [k.place for k in lost if k.resting and k.missing_since is None and k is not ball]
        near, self._searched_at = [track.expected(t) for track in wanted], t
        self._change.update(frame, near, reach_mm)
        spots = self._change.take_spots(self._occlusion.people, self._occlusion.cloth, taken, tiles, near)
        self._lap("change")
        fresh = []
        for candidate in self._detector.find_at(frame, spots) if spots else ():
            weak = candidate.score < P.fingertip_score and not (candidate.kind == BALL and ball in wanted)
            if weak and self._occlusion.is_near_a_person(candidate.place):
                continue
            if all(math.dist(candidate.place, other) > PARAMETERS.association.same_piece_mm for other in taken):
                taken.append(candidate.place)
                fresh.append(candidate)
        self._lap("detect")
        return fresh

    def _on_the_move(self, track: Track, t: float) -> bool:
        if track.chance < (TRACKING.new_piece_chance if track.confirmed else PLAIN_CHANCE) or track.kind == KEEPER:
            return False
        if track.moving:
            return t - track.seen_at < TRACKING.on_the_move_s / 2
        return t - track.seen_at < P.eager_s and not self._occlusion.mask.covers(track.place)

    def _recheck_vacated_places(self, paired: Mapping[Track, Detection], t: float) -> None:
        """Search the old place of a figure found far from its prediction, which may have been a team-mate."""
        for track, detection in paired.items():
            if track.kind == STANDING and track.seen and math.dist(track.expected(t), detection.place) > P.astray_mm:
                self._change.examine_again(track.place, self._occlusion.cloth)

    def _is_gone(self, frame: Frame, track: Track) -> bool:
        """Return whether there is plain cloth where a piece that was not found should be."""
        place = track.expected(frame.t)
        if track.missing_since is not None or self._occlusion.mask.overlaps(place) or not self._in_frame(place):
            return False
        # An arm may have come since hands were last found.
        bare = bool(cloth_share(self._change.patch(frame, place), self._occlusion.cloth) >= P.bare_share)
        if track.confirmed and (track.seen or bare):  # it may only have stopped short
            self._change.examine_again(track.place, self._occlusion.cloth)
        return bare

    def _in_frame(self, place: Place) -> bool:
        """Return whether all of a piece there is in the picture. The occlusion mask lags behind a camera that pans."""
        return all(self.table.camera.sees(place[0] + x, place[1] + y, 6.0) for x, y in _ROUND_A_PIECE)
