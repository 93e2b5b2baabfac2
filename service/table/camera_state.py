"""What the capture process last reported, and the verdicts on it."""

from __future__ import annotations

from dataclasses import replace

from rules.conditions.assessment import Assessment
from rules.values.pitch import Pitch
from rules.values.position import Position
from service.capture.messages import CameraStatus, CapturePhase, Colours, FrameReport
from service.settings import Settings
from service.table.logged_match import LoggedMatch

TRACKING_PHASES = (CapturePhase.PLAYING, CapturePhase.STILL, CapturePhase.ENDED)


class CameraState:
    """It is not thread-safe."""

    def __init__(self) -> None:
        self.report = FrameReport(CapturePhase.SEARCHING)
        self.status: CameraStatus | None = None
        self.pitch: Pitch | None = None
        self.assessment: Assessment | None = None
        self._found = self._missed = False

    @property
    def absent(self) -> bool:
        """Whether a camera was looked for, and none has ever answered."""
        return self._missed and not (self._found or self.status)

    @property
    def measured_colours(self) -> Colours:
        return self.status.colours if self.status else (None, None)

    def set_colours(self, colours: Colours) -> None:
        if self.status:
            self.status = replace(self.status, colours=colours)

    def take(self, report: FrameReport) -> bool:
        """Keep a report, and return whether its phase is a new one."""
        before, self.report = self.report, report
        if report.phase is CapturePhase.INTERRUPTED:
            self.report = replace(report, warnings=report.warnings or before.warnings)
        self._missed |= report.phase is CapturePhase.CAMERA_LOST
        self._found |= report.phase in (*TRACKING_PHASES, CapturePhase.NO_PITCH)
        return report.phase is not before.phase

    def forget_measurements(self) -> None:
        self.pitch = self.assessment = self.status = None

    def trusted_position(self, match: LoggedMatch) -> Position | None:
        """Return the position as the camera labels it, in the match's time, or None if it cannot be trusted."""
        position = self.report.position
        if position and position.steady and self.report.phase in TRACKING_PHASES:
            return match.timeline.position(position)
        return None

    def team_colours(self, match: LoggedMatch, settings: Settings) -> Colours:
        """Return the colours of the match's home and away teams: as measured, or else as given."""
        home, away = self.measured_colours
        home, away = home or settings.home, away or settings.away
        return (away, home) if match.labels_swapped else (home, away)
