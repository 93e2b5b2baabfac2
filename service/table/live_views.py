"""Builds the messages that a table's pages follow, and publishes those that have changed."""

from __future__ import annotations

import time
from dataclasses import dataclass, field

from rules.values.ends import EndsFrom
from service.capture.messages import CaptureConfig
from service.storage.event_log import EventLog
from service.storage.records import pitch_record
from service.table.camera_state import CameraState
from service.table.footage import TableFootage
from service.table.health import HealthMonitor
from service.table.logged_match import LoggedMatch
from service.table.losses import LossReports
from service.table.placing import PlacingTracker
from service.table.publisher import StatePublisher
from service.table.schemas import StatusView
from service.table.set_up import TableSetUp
from service.table.views import position_view

HEARTBEAT_S = 0.5  # the page gives up on a socket after five missed ones


@dataclass
class LiveViews:
    """Reads the parts of a session, whose lock its methods need. Set `urgent` to have the pages woken at once."""

    publisher: StatePublisher
    config: CaptureConfig
    set_up: TableSetUp
    camera: CameraState
    event_log: EventLog
    losses: LossReports
    footage: TableFootage
    health: HealthMonitor
    urgent: bool = True
    _placing: PlacingTracker = field(default_factory=PlacingTracker)
    _status_posted_at: float = 0.0
    _posted_match: object = None
    _guide_inputs: object = None

    def post_set_up(self) -> None:
        self.publisher.post("set_up", self.set_up.view(self.camera.status, self.camera.pitch))

    def post_pitch(self) -> None:
        if self.camera.pitch:
            self.publisher.post("pitch", pitch_record(self.camera.pitch))
        self.post_set_up()

    def post_position(self) -> None:
        if self.camera.assessment:
            self.publisher.post("position", position_view(self.camera.assessment))
        else:
            self.publisher.withdraw("position")

    def post_guide(self, match: LoggedMatch) -> None:
        """Post what must be put in place, if anything that it depends on has changed."""
        if (inputs := (self.camera.assessment, match.view, self.camera.report.phase)) != self._guide_inputs:
            self._guide_inputs, position = inputs, self.camera.trusted_position(match)
            guide = match.match.guide(position) if position else None
            self.publisher.post("guide", self._placing.view(guide, match.details))

    def publish(self, match: LoggedMatch) -> None:
        """Publish what was posted, with the match if it has changed and the status if that is due."""
        if match.view is not self._posted_match:
            self._posted_match = match.view
            self.urgent |= self.publisher.post("match", match.view)
        if self.urgent or time.monotonic() - self._status_posted_at >= HEARTBEAT_S:
            self._status_posted_at = time.monotonic()
            self.publisher.post("status", self.status(match))
        self.publisher.publish(match.id, match.calls, match.now(), self.urgent, match.edition)
        self.urgent = False

    def status(self, match: LoggedMatch) -> StatusView:
        camera, report = self.camera, self.camera.report
        troubles = {
            "not_saved": self.event_log.behind,
            "log_damaged": self.losses.unacknowledged,
            **self.footage.troubles(),
            **self.health.troubles(),
            "shedding": report.capture_stats and report.capture_stats.shed,
            "side_error": report.side_error,
            "clock_unsure": match.clock_unsure,
            "ends_guessed": camera.assessment and match.standing.ends.source is EndsFrom.GUESSED,
        }
        return {
            "phase": report.phase,
            "t": round(match.now(), 3),
            "clock": match.clock(),
            "source": self.config.source.name,
            "synthetic": self.config.synthetic,
            "no_camera": camera.absent,
            "picture_shared": match.picture_shared,
            "colours": dict(zip(("home", "away"), camera.team_colours(match, self.set_up.settings), strict=True)),
            "dropped_frames": report.dropped_frames,
            "health": self.health.view(report, self.footage.recorder),
            "troubles": [name for name, present in troubles.items() if present],
            "warnings": [*report.warnings],
        }
