"""The whole of vision behind one call: a frame in, a position out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import calibration
from calibration import Hints, NoPitchFound, Table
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
        self._mount: CameraPoseTracker | None = None
        self._scale = ScaleEstimator(hints)
        self.view: Frame | None = None  # the newest frame, steadied if need be so that `table` fits it

    @property
    def table(self) -> Table:
        if self._play is None:
            raise NoPitchFound("no frame has shown a pitch yet")
        return self._play.table

    @property
    def warnings(self) -> tuple[str, ...]:
        teams = self._play.positions.role_assigner.teams if self._play else None
        return (*self.table.warnings, *([KITS_WARNING] if teams and not teams.as_named else []))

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
        play, mount, self.view = self._play, self._mount, frame
        if play is None or mount is None:
            table = calibration.calibrate(frame.rgb(), self._hints)
            play = self._play = FrameProcessor(table, self._kits, frame, self._stopwatch)
            mount = self._mount = CameraPoseTracker(table, self._hints, frame)
            self._stopwatch.seconds.clear()
        elif view := self._follow(play, mount, frame, hurry):
            self.view = view
        else:
            return replace(play.position, t=frame.t, steady=False)
        if measured := self._scale.update(play.table, self.view, play.positions.ball, play.tracker.tracks):
            mount.rescaled(measured)
            play.recalibrate(measured, self.view)
        return play.position

    def take_facts(self, ended: bool = False) -> list[Fact]:
        """What has been settled since the last call. When the source has `ended`, also what was still waiting."""
        if self._play is None:
            return []
        facts, self._play.facts = self._play.facts, []
        return facts + self._play.events.finish() if ended else facts

    def _follow(self, play: FrameProcessor, mount: CameraPoseTracker, frame: Frame, hurry: bool) -> Frame | None:
        """The view that was followed. None while the camera is moving or the pitch is hidden."""
        view = mount.view(frame, hurry)
        self._stopwatch.lap("knock")
        if view:
            play.table = mount.table  # whose sigma widens in a hand
            glance = play.glance(view, hurry)
            self._stopwatch.lap("change")
            holds = mount.holds(view, glance.changed_share)
            self._stopwatch.lap("knock")
            if holds:
                play.follow(view, glance, hurry)
            return view if holds else None
        fit = mount.refit(frame)
        self._stopwatch.lap("knock")
        if fit:
            (play.reaim if fit.same_pitch else play.recalibrate)(fit.table, frame)
        return frame if fit else None
