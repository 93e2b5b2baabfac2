"""The whole of vision behind one call: a frame in, a position out."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

import calibration
from calibration import Hints, NoPitchFound, Table
from rules.values.position import BALL_RADIUS_MM, Position
from vision.detection import Candidate
from vision.frame import Frame
from vision.lineup import Lineup
from vision.outline import BALL, STANDING, fit_outlines
from vision.teams import Kits
from vision.track import Track
from vision.tracking import Tracker

PITCH_LENGTHS_MM = (850.0, 1450.0)  # the legal range, with room for measuring error
WIDEST_BASE_MM = 11.0  # radius: the legal 10.5, with room for measuring error
BALL_SCALE_SIGMA = 0.012  # relative: what the look of one ball can add to the network's own sigma
REFIT_EVERY_S = 0.25


class Observer:
    """Follows one table through the frames of one source. A photo is a source with one frame."""

    def __init__(self, hints: Hints, kits: Kits) -> None:
        self._hints, self._lineup = hints, Lineup(kits)
        self._table: Table | None = None
        self._sized = hints.pitch_mm is not None
        self._knocked_at: float | None = None

    @property
    def table(self) -> Table:
        if self._table is None:
            raise NoPitchFound("no frame has shown a pitch yet")
        return self._table

    @property
    def warnings(self) -> tuple[str, ...]:
        teams = self._lineup.teams
        mismatch = "The bases do not look like the --home and --away colours, so the teams may be the wrong way round."
        return (*self.table.warnings, *([mismatch] if teams and not teams.as_named else []))

    def observe(self, frame: Frame) -> Position:
        """Raises NoPitchFound until a frame shows a pitch."""
        if self._table is None or frame.size_px != self._table.camera.size_px:
            table = calibration.calibrate(frame.rgb(), self._hints)
            self._tracker, self._sized = Tracker(table), self._hints.pitch_mm is not None
            self._begin(frame, table)
        elif self._knocked_at is not None or self._watch.moved(frame.y):
            if not self._refit(frame):
                return replace(self._position, t=frame.t, steady=False)
        else:
            self._tracker.follow(frame)
        self._take_position(frame.t)
        ball = self._lineup.ball
        if not self._sized and ball and ball.seen and ball.resting and ball.best.hidden < 0.2:
            self._size_by_ball(frame, ball)
        return self._position

    def _take_position(self, t: float) -> None:
        tracker = self._tracker
        self._position: Position = self._lineup.position(t, self.table, tracker.tracks, tracker.cover.blind_spots)

    def _begin(self, frame: Frame, table: Table) -> None:
        if self._table is not None:
            self._tracker.use(table)
        self._table, self._knocked_at = table, None
        self._watch = calibration.LineWatch(table, frame.y)
        self._tracker.survey(frame)

    def _refit(self, frame: Frame) -> bool:
        if self._knocked_at is None:
            self._knocked_at = frame.t
        if frame.t - self._knocked_at < REFIT_EVERY_S:
            return False
        try:
            self._begin(frame, calibration.refit(self.table, frame.rgb()))
        except NoPitchFound:
            self._knocked_at = frame.t
            return False
        return True

    def _size_by_ball(self, frame: Frame, ball: Track) -> None:
        """With no pitch size given, the 22 mm ball is the ruler."""
        self._sized, table, factor = True, self.table, 1.0
        x, y = ball.best.pixel.tolist()
        for _ in range(3):  # the network is surest of a ball that is near its usual size
            (sighting,) = fit_outlines(frame, table.camera, [Candidate((x, y), BALL, 1.0)], careful=True)
            factor *= BALL_RADIUS_MM / sighting.radius
            sigma = math.hypot(sighting.radius_sigma / BALL_RADIUS_MM, BALL_SCALE_SIGMA)
            table = calibration.rescale(self.table, factor, sigma, self._hints)
        radii = [track.best.radius for track in self._tracker.tracks if track.kind == STANDING]
        too_wide = bool(radii) and factor * np.median(radii) > WIDEST_BASE_MM
        if too_wide or not PITCH_LENGTHS_MM[0] <= table.pitch.length_mm <= PITCH_LENGTHS_MM[1]:
            return  # then it is not a 22 mm ball, and the assumed size stands
        for track in self._tracker.tracks:
            track.rescale(factor)
        self._lineup.forget_sizes()
        self._begin(frame, table)
        self._take_position(frame.t)
