"""Follows the play on a calibrated table: tracks, then the position, then the facts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from calibration import Table
from calibration.camera import Floats
from rules.values.facts import Fact
from rules.values.position import Position
from vision.detection.appearance import KnownKits
from vision.events.ball import maybe_lifted
from vision.events.event_detector import EventDetector, Glimpse
from vision.frame import Frame
from vision.identity.positions import PositionBuilder, blind_spot_at
from vision.identity.second_opinion import SecondOpinion
from vision.identity.teams import Kits
from vision.stopwatch import Stopwatch
from vision.tracking.scheduler import Glance
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

OBJECT_EVERY_S = 1.0
SETTLED_S = 1.0  # by then every fact about a lost ball has been told


class FrameProcessor:
    def __init__(self, table: Table, kits: Kits, frame: Frame, stopwatch: Stopwatch) -> None:
        self.table, self._lap = table, stopwatch.lap
        self.tracker, self.positions, self.events = (
            Tracker(table, stopwatch),
            PositionBuilder(kits),
            EventDetector(table),
        )
        self.facts: list[Fact] = []
        self._survey(frame)
        self._line_up(frame)
        if self.tracker.reconsider(frame.t):
            self.positions = PositionBuilder(kits)
            self._object(frame)
        self.position = self._report(frame)

    @property
    def ball_is_moving(self) -> bool:
        """Or has only just gone from sight, so that a call may be waiting."""
        ball = self.positions.ball
        return bool(ball and not ball.resting and self.position.t - ball.seen_at < SETTLED_S)

    def glance(self, frame: Frame, hurry: bool) -> Glance:
        return self.tracker.glance(frame, self.positions.ball, hurry)

    def follow(self, frame: Frame, glance: Glance, hurry: bool) -> None:
        self.tracker.follow(frame, glance, self.positions.ball, hurry)
        if not hurry:
            self._review(frame)
        self.position = self._report(frame)

    def reaim(self, table: Table) -> None:
        """Carries on through a camera that has moved. Every place on the pitch is as it was."""
        if table is not self.table:
            self.table = table
            self.tracker.reaim(table)
            self.events.reaim(table)

    def recalibrate(self, table: Table, frame: Frame, relocate: Callable[[Floats], Floats]) -> None:
        """Looks again through a new calibration, to which `relocate` takes places. Identities are kept."""
        for track in self.tracker.tracks:
            track.relocate(relocate)
        self.table = table
        self.tracker.use(table)
        self.events.use(table)
        self._survey(frame)
        self.position = self._report(frame)

    def _survey(self, frame: Frame) -> None:
        """Looks at the whole table, and then again wherever the second opinion finds something."""
        tracker, self._second = self.tracker, SecondOpinion()
        tracker.survey(frame)
        self._second.look_everywhere(frame, self.table, tracker.tracks)
        tracker.look_at(frame, self._second.unexplained(tracker.tracks, tracker.occlusion))
        self._object(frame)

    def _review(self, frame: Frame) -> None:
        """With every figure accounted for, nothing can have been missed, and the cloth needs no second look."""
        if self.positions.short_of_figures:
            self.tracker.examine_again(self._second.look_further(frame, self.table, self.tracker.tracks))
        if frame.t - self._objected_at >= OBJECT_EVERY_S:
            self._object(frame)
        self._lap("second opinion")

    def _object(self, frame: Frame) -> None:
        tracks, occlusion, self._objected_at = self.tracker.tracks, self.tracker.occlusion, frame.t
        self.positions.heed(self._second.objections(frame, self.table, tracks, occlusion))
        self._unexplained = tuple(map(blind_spot_at, self._second.unexplained(tracks, occlusion)))

    def _line_up(self, frame: Frame) -> Position:
        blind_spots = self.tracker.occlusion.blind_spots + (
            self._unexplained if self.positions.short_of_figures else ()
        )
        position = self.positions.position(frame.t, self.table, self.tracker.tracks, blind_spots)
        teams = self.positions.role_assigner.teams
        kits = KnownKits(tuple(teams.squads.values()), teams.spread) if teams else KnownKits()
        self.tracker.know(kits, self.positions.ball)
        return position

    def _report(self, frame: Frame) -> Position:
        before, tracks, position = self.positions.ball, self.tracker.tracks, self._line_up(frame)
        self._lap("teams")
        if before is not self.positions.ball and before in self.positions.role_assigner.left_in_goal:
            self.events.exchange_ball()
        ball = self._glimpse(self.positions.ball, frame) if self.positions.ball else None

        def glimpse_of(number: int) -> Glimpse:
            return self._glimpse(next(track for track in tracks if track.id == number), frame)

        self.facts += self.events.tell(position, ball, glimpse_of)
        self._lap("motion")
        if position.ball and (lift := self.events.ball.lift_sigma_mm):
            outline = maybe_lifted(position.ball.outline, lift, self.table)
            return replace(position, ball=replace(position.ball, outline=outline))
        return position

    def _glimpse(self, track: Track, frame: Frame) -> Glimpse:
        t = track.seen_at
        if frame.readout_s and track.moving:  # a rolling shutter exposes each row at its own time
            t += (track.last.pixel[1] / frame.size_px[1] - 0.5) * frame.readout_s
        return Glimpse(t, self.tracker.occlusion.touches(track.place), track.resting, track.missing_since is not None)
