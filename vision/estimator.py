"""Turns each frame's `Detections` into tracks, then the position, then the facts. It reads no pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rules.values.facts import Fact
from rules.values.position import BlindSpot, Position, Team
from vision.events.event_detector import EventDetector, TrackStatus
from vision.events.flight import maybe_lifted
from vision.events.trajectory import ApparentSize
from vision.identity.positions import PositionBuilder, blind_spot_at
from vision.identity.teams import Kits
from vision.identity.verification import PixelVerifier
from vision.parameters import PARAMETERS
from vision.stopwatch import Stopwatch
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker
from vision.values.appearance import KnownKits
from vision.values.detection import Detection
from vision.values.detections import Coverage, Detections

KITS_WARNING = "The bases do not look like the --home and --away colours, so the teams may be the wrong way round."


class Estimator:
    def __init__(self, kits: Kits, first: Detections, stopwatch: Stopwatch | None = None) -> None:
        """Start from `first`, which covers the whole table."""
        self.table, self._lap = first.table, stopwatch.lap if stopwatch else lambda stage: None
        self._tracker, self._positions, self._verifier = Tracker(first), PositionBuilder(kits), PixelVerifier()
        self._events = EventDetector(first.table)
        self._unexplained: tuple[BlindSpot, ...] = ()
        self._after_repeat = False
        self._facts: list[Fact] = []
        self._position = Position(first.t, None, ())
        self.position = self.update(first)

    @property
    def tracks(self) -> Sequence[Track]:
        return self._tracker.tracks

    @property
    def ball(self) -> Track | None:
        """The ball in play, even while it is lost."""
        return self._positions.ball

    @property
    def ball_is_moving(self) -> bool:
        """Whether the ball is moving or has only just gone from sight, so that a call may be waiting."""
        ball = self.ball
        return bool(ball and not ball.resting and self._position.t - ball.seen_at < PARAMETERS.events.settled_s)

    @property
    def short_of_figures(self) -> bool:
        return self._positions.short_of_figures

    @property
    def known_kits(self) -> KnownKits:
        teams = self._positions.role_assigner.teams
        return KnownKits(tuple(teams.kit_models.values()), teams.spread) if teams else KnownKits()

    @property
    def kits(self) -> Kits:
        """The rings' colours as measured. Given to a new estimator, they keep the teams' names."""
        return self._positions.role_assigner.measured_kits

    @property
    def warnings(self) -> tuple[str, ...]:
        teams = self._positions.role_assigner.teams
        return (*self.table.warnings, KITS_WARNING) if teams and not teams.as_named else self.table.warnings

    def claim(self, figure: int, team: Team) -> bool:
        """Set one figure's team, which names both teams from the next position on. False if it is no field figure."""
        return self._positions.claim(figure, team)

    def update(self, detections: Detections) -> Position:
        for claim in detections.claims:
            self.claim(*claim)
        if detections.coverage in (Coverage.LOST, Coverage.REPEATED):
            steady = self._after_repeat = detections.coverage is Coverage.REPEATED
            self.position = replace(self._position, t=detections.t, steady=steady)
            return self.position
        if detections.coverage is Coverage.WHOLE:
            self._events.use(detections.table)
        elif detections.table is not self.table:
            self._events.set_pose(detections.table)
        self.table = detections.table
        before = self._position.t
        in_sight = (
            [track for track in self.tracks if track.seen and track.resting]
            if len(detections.gone) >= PARAMETERS.cuts.vanishings
            else []
        )
        self._tracker.update(detections, self.ball)
        if sum(track.missing_since is not None for track in in_sight) >= PARAMETERS.cuts.vanishings:
            self._events.cut(before)
        # A piece that stops dead also leaves the picture as it was.
        if self._after_repeat and any(
            k.measured_at == detections.t and k.speed > PARAMETERS.scheduling.repeat_mm_s for k in self.tracks
        ):
            self._events.repeated(detections.t)
        self._after_repeat = False
        self._lap("track")
        if readings := detections.readings:
            self._positions.set_verification(self._verifier.verify(readings, self.tracks, detections.occlusion))
            self._unexplained = tuple(map(blind_spot_at, readings.unexplained))
        self.position = self._position = self._report(detections)
        return self.position

    def summary(self, newest: Detections) -> Detections:
        """Return all the pieces as a scan of the whole table would, so that another estimator can carry on."""
        kept = (track for track in self.tracks if track.confirmed and track.missing_since is None)
        found = tuple(
            replace(track.best, place=track.place, probabilities=track.probabilities, appearance=track.appearance)
            for track in kept
        )
        return Detections(
            newest.t, newest.table, newest.occlusion, Coverage.WHOLE, tuple(map(Detection.rounded, found))
        )

    def take_facts(self, ended: bool = False) -> list[Fact]:
        """Return the facts settled since the last call and, if the source has `ended`, those still waiting."""
        facts, self._facts = self._facts, []
        return facts + self._events.finish() if ended else facts

    def _report(self, detections: Detections) -> Position:
        before, tracks, occlusion = self.ball, self.tracks, detections.occlusion
        position = self._positions.position(detections.t, self.table, tracks, occlusion.blind_spots, self._unexplained)
        self._lap("teams")
        if before is not self.ball and before in self._positions.role_assigner.left_in_goal:
            self._events.exchange_ball()

        def status(track: Track) -> TrackStatus:
            t = track.seen_at + track.last.delay_s * track.moving
            size = ApparentSize(track.last.radius, track.last.radius_sigma) if track is self.ball else None
            gone = track.missing_since is not None
            return TrackStatus(t, occlusion.overlaps(track.place), track.resting, gone, track.backlog, size)

        self._facts += self._events.update(
            position, status(self.ball) if self.ball else None, lambda n: status(next(k for k in tracks if k.id == n))
        )
        self._lap("motion")
        if position.ball and (lift := self._events.ball.lift_sigma_mm):
            outline = maybe_lifted(position.ball.outline, lift, self.table.camera)
            return replace(position, ball=replace(position.ball, outline=outline))
        return position
