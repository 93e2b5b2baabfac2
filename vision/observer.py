"""The whole of vision behind one call: a frame in, a position out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

import calibration
from calibration import Camera, Hints, NoPitchFound, Table
from calibration.camera import Floats
from rules.values.facts import Fact
from rules.values.position import Position, Team
from vision.camera_pose import CameraPoseTracker
from vision.frame import Frame
from vision.frame_processor import FrameProcessor
from vision.identity.teams import Kits
from vision.scale import ScaleEstimator
from vision.stopwatch import Stopwatch

KITS_WARNING = "The bases do not look like the --home and --away colours, so the teams may be the wrong way round."


class Observer:
    """Follows one table through the frames of one source. A photo is a source with one frame."""

    def __init__(self, hints: Hints, kits: Kits) -> None:
        self._hints, self._kits = hints, kits
        self._stopwatch = Stopwatch()
        self._play: FrameProcessor | None = None
        self._poses: CameraPoseTracker | None = None
        self._scale = ScaleEstimator(hints)
        self.view: Frame | None = None  # the newest frame

    @property
    def table(self) -> Table:
        if self._play is None:
            raise NoPitchFound("no frame has shown a pitch yet")
        return self._play.table

    @property
    def warnings(self) -> tuple[str, ...]:
        teams = self._play.positions.role_assigner.teams if self._play else None
        return (*self.table.warnings, *self._scale.warnings, *([KITS_WARNING] if teams and not teams.as_named else []))

    @property
    def kits(self) -> Kits:
        """The rings' colours as measured. Given to a new Observer, they keep the teams' names."""
        return self._play.positions.role_assigner.measured_kits if self._play else self._kits

    def claim(self, figure: int, team: Team) -> bool:
        """Says whose a base is, and so names both teams from the next position on. False if it is no field figure."""
        return self._play is not None and self._play.positions.claim(figure, team)

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        """The processor time of each stage since the first calibration."""
        return dict(self._stopwatch.seconds)

    def observe(self, frame: Frame, hurry: bool = False) -> Position:
        """Raises NoPitchFound until a frame shows a pitch. After that, a lost pitch gives an unsteady position.

        `hurry` puts off whatever can wait for a later frame.
        """
        self._stopwatch.start()
        play, poses, self.view, first = self._play, self._poses, frame, self._play is None
        if play is None or poses is None:
            table = calibration.calibrate(frame.rgb(), self._hints)
            play = self._play = FrameProcessor(table, self._kits, frame, self._stopwatch)
            poses = self._poses = CameraPoseTracker(table, frame)
            self._stopwatch.seconds.clear()
        elif not self._follow(play, poses, frame, hurry):
            return replace(play.position, t=frame.t, steady=False)
        if measured := self._scale.update(play.table, frame, play.positions.ball, play.tracker.tracks):
            poses.use(measured, frame)
            if measured.camera is play.table.camera:
                play.reaim(measured)
            elif first:  # nothing has been told yet at the wrong scale
                play = self._play = FrameProcessor(measured, self._kits, frame, self._stopwatch)
                self._stopwatch.seconds.clear()
            else:
                factor = measured.pitch.length_mm / play.table.pitch.length_mm
                play.recalibrate(measured, frame, lambda place: place * factor)
        return play.position

    def take_facts(self, ended: bool = False) -> list[Fact]:
        """What has been settled since the last call. When the source has `ended`, also what was still waiting."""
        if self._play is None:
            return []
        facts, self._play.facts = self._play.facts, []
        return facts + self._play.events.finish() if ended else facts

    def _follow(self, play: FrameProcessor, poses: CameraPoseTracker, frame: Frame, hurry: bool) -> bool:
        """False while the camera is lost or the pitch is hidden."""
        if poses.fixed:
            glance = play.glance(frame, hurry) if frame.size_px == play.table.camera.size_px else None
            self._stopwatch.lap("change")
            holds = poses.holds(frame, glance.changed_share if glance else 1.0)
            self._stopwatch.lap("knock")
            if holds and glance:
                play.follow(frame, glance, hurry)
            if poses.fixed:
                return holds
        followed = poses.follow(frame, hurry)
        table = poses.table if followed else poses.recalibrate(frame)
        if followed and not hurry and not play.ball_is_moving and (again := poses.remeasure(frame)):
            before, after = poses.table.camera, again.camera
            poses.use(again, frame)
            play.recalibrate(again, frame, lambda place: _same_spot(place, before, after))
            return True
        self._stopwatch.lap("knock")
        if table and followed:
            play.reaim(table)
            glance = play.glance(frame, hurry)
            self._stopwatch.lap("change")
            play.follow(frame, glance, hurry)
        elif table:
            poses.use(table, frame)
            play.recalibrate(table, frame, lambda place: place)
        return table is not None


def _same_spot(place: Floats, before: Camera, after: Camera) -> Floats:
    """Where a new calibration of one picture puts a place. One out of frame moves as the nearest in the frame does."""
    pixel = np.clip(before.to_pixels(place), 0, before.size_px)
    return np.asarray(place + after.to_cloth(pixel) - before.to_cloth(pixel))
