"""The whole of vision behind one call: a frame in, a position out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import calibration
from calibration import Hints, LineWatch, NoPitchFound, Table
from rules.values.facts import Fact
from rules.values.position import Position
from vision import ruler
from vision.frame import Frame
from vision.play import Play
from vision.stopwatch import Stopwatch
from vision.teams import Kits

REFIT_EVERY_S = 0.25  # a knocked camera shakes about this long
CHECK_LINES_S = 0.15
KNOCKED_SHARE = 0.2  # of the still pieces: when so many change at once, the lines are checked at once
KITS_WARNING = "The bases do not look like the --home and --away colours, so the teams may be the wrong way round."


class Observer:
    """Follows one table through the frames of one source. A photo is a source with one frame."""

    def __init__(self, hints: Hints, kits: Kits) -> None:
        self._hints, self._kits = hints, kits
        self._stopwatch = Stopwatch()
        self._play: Play | None = None
        self._watch: LineWatch | None = None
        self._sized = hints.pitch_mm is not None
        self._knocked_at: float | None = None
        self._lines_checked_at = 0.0

    @property
    def table(self) -> Table:
        if self._play is None:
            raise NoPitchFound("no frame has shown a pitch yet")
        return self._play.table

    @property
    def warnings(self) -> tuple[str, ...]:
        teams = self._play.lineup.caster.teams if self._play else None
        return (*self.table.warnings, *([KITS_WARNING] if teams and not teams.as_named else []))

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        """The processor time of each stage since the first calibration."""
        return dict(self._stopwatch.seconds)

    def observe(self, frame: Frame, hurry: bool = False) -> Position:
        """Raises NoPitchFound until a frame shows a pitch. After that, a lost pitch gives an unsteady position.

        `hurry` puts off whatever can wait for a later frame.
        """
        self._stopwatch.start()
        play = self._play
        if play is None or self._watch is None:
            play = self._play = Play(
                calibration.calibrate(frame.rgb(), self._hints), self._kits, frame, self._stopwatch
            )
            self._watch = LineWatch(play.table, frame.y)
            self._stopwatch.seconds.clear()
        elif not self._follow(play, self._watch, frame, hurry) and not self._refit(play, frame):
            return replace(play.position, t=frame.t, steady=False)
        ball = play.lineup.ball
        if not self._sized and ball and ruler.usable(ball):
            self._sized = True
            if table := ruler.sized_by_ball(play.table, self._hints, frame, ball, play.tracker.tracks):
                play.recalibrate(table, frame)
        return play.position

    def take_facts(self, ended: bool = False) -> list[Fact]:
        """What has been settled since the last call. When the source has `ended`, also what was still waiting."""
        if self._play is None:
            return []
        facts, self._play.facts = self._play.facts, []
        return facts + self._play.narrator.finish() if ended else facts

    def _follow(self, play: Play, watch: LineWatch, frame: Frame, hurry: bool) -> bool:
        """False when the camera has been knocked."""
        if self._knocked_at is not None or frame.size_px != play.table.camera.size_px:
            return False
        glance = play.glance(frame, hurry)
        self._stopwatch.lap("change")
        if glance.changed_share > KNOCKED_SHARE or frame.t - self._lines_checked_at >= CHECK_LINES_S:
            self._lines_checked_at, moved = frame.t, watch.moved(frame.y)
            self._stopwatch.lap("knock")
            if moved:
                return False
        play.follow(frame, glance, hurry)
        return True

    def _refit(self, play: Play, frame: Frame) -> bool:
        if self._knocked_at is None:
            self._knocked_at = frame.t
        if frame.t - self._knocked_at < REFIT_EVERY_S:
            return False
        same_lens = frame.size_px == play.table.camera.size_px
        try:
            if same_lens:
                table = calibration.refit(play.table, frame.y, frame.rgb)
            else:
                size = play.table.pitch.length_mm, play.table.pitch.width_mm
                table = calibration.calibrate(frame.rgb(), Hints(size, self._hints.camera_height_mm))
        except NoPitchFound:
            # Each search is slow, so the wait grows while the table stays out of view.
            self._knocked_at = frame.t + min(frame.t - play.position.t, 2.0)
            return False
        self._watch, self._knocked_at = LineWatch(table, frame.y), None
        self._stopwatch.lap("knock")
        (play.reaim if same_lens else play.recalibrate)(table, frame)
        return True
