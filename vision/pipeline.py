"""Runs every stage of vision on a frame, and returns the position."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace

import calibration
from calibration import Camera, Hints, NoPitchFound, Table
from rules.values.facts import Fact
from rules.values.position import Position, Team
from vision.camera_pose import CameraPoseTracker
from vision.estimator import Estimator
from vision.frame import Frame
from vision.identity.teams import Kits
from vision.measuring.measurer import Measurer
from vision.scale import ScaleEstimator
from vision.stopwatch import Stopwatch
from vision.tracking.track import Track
from vision.values.detections import Coverage, Detections

logger = logging.getLogger(__name__)


class VisionPipeline:
    """Follows one table through the frames of one source. A photo is a source with one frame."""

    def __init__(self, hints: Hints, kits: Kits) -> None:
        self._hints, self._kits = hints, kits
        self._stopwatch = Stopwatch()
        self._estimator: Estimator | None = None
        self._scale = ScaleEstimator(hints)
        self._claims: tuple[tuple[int, Team], ...] = ()
        self._teams_forgotten = False
        self.view: Frame | None = None  # the newest frame
        self.detections: Detections  # of that frame, once there is a pitch

    @property
    def table(self) -> Table:
        if self._estimator is None:
            raise NoPitchFound("no frame has shown a pitch yet")
        return self._estimator.table

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self._estimator.warnings, *self._scale.warnings) if self._estimator else ()

    @property
    def kits(self) -> Kits:
        """The rings' colours as measured. Given to a new pipeline, they keep the teams' names."""
        return self._estimator.kits if self._estimator else self._kits

    def forget_teams(self, kits: Kits) -> None:
        """Find the pieces and learn the teams afresh from the next frame, with new ids. The calibration is kept."""
        self._kits, self._claims, self._teams_forgotten = kits, (), self._estimator is not None

    def claim(self, figure: int, team: Team) -> bool:
        """Set one figure's team, which names both teams from the next position on. False if it is no field figure."""
        self._claims += ((figure, team),)
        return self._estimator is not None and self._estimator.claim(figure, team)

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        """The processor time of each stage since the first calibration."""
        return dict(self._stopwatch.seconds)

    def observe(self, frame: Frame, hurry: bool = False) -> Position:
        """Return the position in a frame. `hurry` puts off whatever can wait. Raises NoPitchFound until a frame shows a
        pitch; after that, a lost pitch gives an unsteady position.
        """
        self._stopwatch.start()
        self.view, estimator = frame, self._estimator
        if estimator is None:
            detections = self._first(frame)
            estimator = self._estimator = Estimator(self._kits, detections, self._stopwatch)
            self._stopwatch.seconds.clear()
        elif self._teams_forgotten:
            detections, self._teams_forgotten = self._rescan(frame, estimator.table, None), False
            estimator = self._estimator = Estimator(self._kits, detections, self._stopwatch)
        else:
            detections = self._measure(frame, estimator, hurry)
            detections = replace(detections, claims=self._claims) if self._claims else detections
            estimator.update(detections)
        self._claims = ()
        if detections.coverage in (Coverage.WHOLE, Coverage.CHANGES):
            self._measurer.after_update(frame, estimator, hurry)
        self.detections = detections
        return estimator.position

    def summary(self) -> Detections:
        """Return all the pieces, as `Estimator.summary` does."""
        assert self._estimator
        return self._estimator.summary(self.detections)

    def take_facts(self, ended: bool = False) -> list[Fact]:
        """Return the facts settled since the last call and, if the source has `ended`, those still waiting."""
        return self._estimator.take_facts(ended) if self._estimator else []

    def _first(self, frame: Frame) -> Detections:
        """Calibrate, and measure again if the pieces correct the scale."""
        table = calibration.calibrate(frame.rgb(), self._hints)
        logger.info("%.2f s: the pitch is found, fitted to %.2f pixels", frame.t, table.residual_px)
        self._poses, self._measurer = CameraPoseTracker(table, frame), Measurer(table, self._stopwatch)
        detections = self._measurer.scan_table(frame, self._kits, None)
        while not self._scale.settled:  # a rough correction may bring the ball to light, which gives a better one
            draft = Estimator(self._kits, detections)
            if (measured := self._scale.update(table, frame, _accepted_ball(draft), draft.tracks)) is None:
                break
            if measured.camera is table.camera:
                self._poses.use(measured, frame)
                self._measurer.set_pose(measured)
                return replace(detections, table=measured)
            table, detections = measured, self._rescan(frame, measured, None)
        return detections

    def _rescan(self, frame: Frame, table: Table, known: Estimator | None, former: Camera | None = None) -> Detections:
        logger.info("%.2f s: the whole table is measured afresh", frame.t)
        self._poses.use(table, frame)
        self._measurer = Measurer(table, self._stopwatch)
        return replace(self._measurer.scan_table(frame, self._kits, known), former_camera=former)

    def _measure(self, frame: Frame, known: Estimator, hurry: bool) -> Detections:
        poses, measurer, lap, plan = self._poses, self._measurer, self._stopwatch.lap, None
        if measurer.is_repeat(frame, known.tracks):
            return measurer.empty_detections(frame, Coverage.REPEATED)
        if poses.fixed:
            plan = measurer.plan(frame, known, hurry) if frame.size_px == known.table.camera.size_px else None
            lap("change")
            holds = poses.holds(frame, plan.changed_share if plan else 1.0)
            if poses.fixed and not (holds and plan):
                return measurer.empty_detections(frame, Coverage.LOST)
        if not poses.fixed:
            if not poses.follow(frame, hurry):
                table = poses.recalibrate(frame)
                return self._rescan(frame, table, known) if table else measurer.empty_detections(frame, Coverage.LOST)
            if not hurry and not known.ball_is_moving and (table := poses.remeasure(frame)):
                return self._rescan(frame, table, known, poses.table.camera)
            measurer.set_pose(poses.table)
            plan = None
        lap("knock")
        if table := self._scale.update(measurer.table, frame, _accepted_ball(known), known.tracks):
            if table.camera is not measurer.table.camera:
                return self._rescan(frame, table, known, measurer.table.camera)
            poses.use(table, frame)
            measurer.set_pose(table)
        return measurer.follow(frame, plan or measurer.plan(frame, known, hurry), known, hurry)


def _accepted_ball(estimator: Estimator) -> Track | None:
    """Return the ball in play, unless the position leaves it out, as it does a base that was taken for the ball."""
    return estimator.ball if estimator.position.ball else None
