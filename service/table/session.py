"""A table's session: it takes the capture process's messages, runs the match, and publishes the state."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Final

from rules.conditions.assessment import Assessment
from rules.values.calls import Kind
from rules.values.position import Position
from rules.values.terms import Terms
from service.capture.messages import (
    CameraStatus,
    CaptureConfig,
    CaptureMessage,
    CapturePhase,
    Colours,
    FrameReport,
    PreviewPicture,
)
from service.failures import Failure
from service.recording.segments import TraceSegment, VideoSegment
from service.settings import Settings
from service.storage.recovering_log import RecoveringLog
from service.storage.schemas import MeasuresRecord
from service.table.camera_state import CameraState
from service.table.declines import Declined
from service.table.footage import TableFootage
from service.table.health import HealthMonitor
from service.table.live_views import LiveViews
from service.table.logged_match import LoggedMatch
from service.table.losses import LossReports
from service.table.match_selection import MatchSelector
from service.table.publisher import StatePublisher
from service.table.schemas import DeskLinkView, StatusView
from service.table.set_up import TableSetUp
from service.table.views import MatchDetails

TICK_S = 0.1
FLUSH_S = 0.5

logger = logging.getLogger(__name__)


class TableSession:
    """Any thread may call its methods, and those of the thread-safe parts that it shares as `Final` attributes."""

    def __init__(self, config: CaptureConfig, folder: Path) -> None:
        self.folder: Final = folder
        self.publisher: Final = StatePublisher()
        self.event_log: Final = RecoveringLog(folder)
        self.losses: Final = LossReports(self.event_log)
        # Lets a link to a desk change the terms and details of a new match. It is given the tap too.
        self.adapt_new_match: Callable[[str, Terms, MatchDetails], tuple[Terms, MatchDetails]] | None = None
        self._footage = TableFootage(folder, config.settings)
        self.match_recorder: Final = self._footage.recorder
        self.replays: Final = self._footage.replays
        self._config, self._set_up = config, TableSetUp(self.event_log, config.source.name, config.settings)
        self._camera, self._health = CameraState(), HealthMonitor(folder)
        self._matches = MatchSelector(self.event_log, self._set_up, config)
        self._views = LiveViews(
            self.publisher, config, self._set_up, self._camera, self.event_log, self.losses, self._footage, self._health
        )
        self._failure: Failure | None = None
        self._on_failure: Callable[[], None] = lambda: None
        self._lock, self._opened, self._closing = threading.RLock(), threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._ticked_at = time.monotonic()
        self._set_match(self._matches.at_start())
        for words in self.losses.unacknowledged_words():
            logger.warning("%s", words["en"])
        with self.locked():
            self._views.post_set_up()

    def start(self, on_failure: Callable[[], None] = lambda: None) -> None:
        """Start the threads that keep the clock and write to disk."""
        self._on_failure = on_failure
        for job, every_s in ((self.tick, TICK_S), (self.flush, FLUSH_S)):
            self._threads.append(threading.Thread(target=self._repeat, args=(job, every_s), daemon=True))
            self._threads[-1].start()

    def wait_until_opened(self) -> None:
        """Wait for the capture process's first message, or for its failure."""
        self._opened.wait()

    def close(self) -> None:
        """Raises Failure if the disk is too full to save all that has happened."""
        self._closing.set()
        for thread in self._threads:
            thread.join()
        self._footage.close()
        self.event_log.close()

    @contextmanager
    def locked(self) -> Iterator[LoggedMatch]:
        """Lock the session and give the present match. Whatever changed is published at the end of the block."""
        with self._lock:
            try:
                yield self._match
            finally:
                self._publish()

    @property
    def logged_match(self) -> LoggedMatch:
        """The present match without the lock, for benchmarks and tests that only look at it."""
        return self._match

    @property
    def settings(self) -> Settings:
        return self._set_up.settings

    @property
    def has_camera(self) -> bool:
        """Whether the source is a camera, rather than a file."""
        return self._config.live

    @property
    def picture_shared(self) -> bool:
        return self._match.picture_shared

    @property
    def period_running(self) -> bool:
        """Whether a period is being played and judged, which needs the processor. The demo's does not count."""
        with self._lock:
            judging = self._camera.report.phase is CapturePhase.PLAYING and not self._config.synthetic
            return judging and self._match.in_play

    @property
    def failure(self) -> Failure | None:
        return self._failure

    @property
    def ticked_at(self) -> float:
        """The uptime of the last tick, by which the watchdog knows that the session is not stuck."""
        return self._ticked_at

    def config(self) -> CaptureConfig:
        """Return what a new capture process is started with, including the colours measured in this match."""
        with self._lock:
            home, away = self._match.colours
            settings = replace(self.settings, home=home, away=away) if home and away else self.settings
            return replace(self._config, settings=settings)

    def status(self) -> StatusView:
        with self._lock:
            return self._views.status(self._match)

    def position(self) -> Position:
        """Return the position as the camera labels it, in the match's time. Decline if it cannot be trusted."""
        with self._lock:
            if position := self._camera.trusted_position(self._match):
                return position
        raise Declined("no_picture")

    def assessment(self) -> Assessment:
        """Return the verdicts on the position. Decline if it cannot be trusted."""
        with self._lock:
            if self._camera.trusted_position(self._match) and self._camera.assessment:
                return self._camera.assessment
        raise Declined("no_picture")

    def default_details(self) -> MatchDetails:
        return self._matches.default_details()

    def begin_match(self, terms: Terms, details: MatchDetails, tap: str | None = None) -> LoggedMatch:
        with self.locked():
            return self._set_match(self._matches.begin(terms, details, tap))

    def resume_match(self, match_id: str, tap: str) -> LoggedMatch:
        """Make a past match the present one again."""
        with self.locked():
            return self._set_match(self._matches.resume(match_id, tap))

    def share_picture(self, shared: bool) -> None:
        """Let anyone see the camera's picture for the rest of this match, or only the referee."""
        with self.locked() as match:
            match.picture_shared = shared
            self._views.urgent = True

    def acknowledge_losses(self) -> None:
        with self.locked():
            self.losses.acknowledge()
            self._views.urgent = True

    def set_table_number(self, number: int | None) -> None:
        """Go by the number that a desk has given, or with None by the one in the settings."""
        with self.locked() as match:
            self._set_up.set_table_number(number)
            if number:
                match.set_table_number(number)

    def set_measures(self, measures: MeasuresRecord) -> bool:
        """Save what was typed on the set-up screen, and return whether the table must be calibrated again."""
        with self.locked():
            changed = self._set_up.set_measures(measures, self._camera.status)
            self._views.post_set_up()
            return changed

    def check_spot(self) -> None:
        """Measure the ball against the painted spot that it lies on."""
        with self.locked():
            if not (self._camera.pitch and self._camera.status):
                raise Declined("no_picture")
            self._set_up.check_spot(self.position(), self._camera.pitch, self._camera.status)
            self._views.post_set_up()

    def save_colours(self, colours: Colours | None = None) -> None:
        """Log the teams' colours, by default as last measured, so that a restarted camera labels them the same."""
        with self._lock:
            if colours:
                self._camera.set_colours(colours)
            self._match.save_colours(colours or self._camera.measured_colours)

    def show_desk_link(self, view: DeskLinkView) -> None:
        with self.locked():
            self.publisher.post("desk", view)

    def receive(self, message: CaptureMessage) -> None:
        """Take a message from the capture process."""
        if isinstance(message, Failure):
            self._failure = message
            self._on_failure()
        elif isinstance(message, PreviewPicture):
            if message.jpeg:
                self.publisher.publish_picture(message.jpeg)
        else:
            with self.locked() as match:
                if isinstance(message, FrameReport):
                    self._take_report(message)
                elif isinstance(message, CameraStatus):
                    self._camera.status = message
                    self._views.post_set_up()
                elif isinstance(message, VideoSegment | TraceSegment):
                    self._footage.add(message, match)
        self._opened.set()

    def tick(self) -> None:
        """Advance the match's clock, and update the placement guide."""
        with self.locked() as match:
            self._ticked_at = time.monotonic()
            match.advance_clock()
            self._views.post_guide(match)

    def flush(self) -> None:
        """Do the slow work with the disk. It takes no lock, so that no call waits for it."""
        self._footage.flush()
        self._health.read()
        if self.event_log.behind:
            self.event_log.append([], durable=True)

    def _set_match(self, match: LoggedMatch) -> LoggedMatch:
        self._match, self._calls_published, self._match_has_frames = match, len(match.calls), False
        self.replays.clear()
        self._camera.set_colours((None, None))  # they were those of the last match's teams
        self.publisher.picture = None  # or sharing this match's picture would first show one of the last
        self._views.urgent = True
        return match

    def _take_report(self, report: FrameReport) -> None:
        new_phase = self._camera.take(report)
        self._views.urgent |= new_phase
        if report.phase in (CapturePhase.INTERRUPTED, CapturePhase.CAMERA_LOST) and not all(self._match.colours):
            self.save_colours()  # as a kick-off would have
        if new_phase and report.phase is CapturePhase.SEARCHING:
            self._forget_source()
        if not (report.position and report.pitch):
            return
        if report.pitch != self._camera.pitch:
            self._camera.pitch = report.pitch
            self._views.post_pitch()
        timeline, self._match_has_frames = self._match.timeline, True
        if report.phase is CapturePhase.PLAYING or timeline.offset is None:
            timeline.follow(report.position.t, report.uptime)
        position, facts = timeline.position(report.position), [*map(timeline.fact, report.facts)]
        if assessment := self._match.judge(position, report.pitch, facts):
            self._camera.assessment = assessment
            self._views.post_position()

    def _forget_source(self) -> None:
        """Drop all that was measured, because the source is being opened again."""
        self._camera.forget_measurements()
        self._match.forget_source()
        self._views.post_position()
        self._views.post_set_up()
        if self._match_has_frames and not self._matches.outlasts_its_source(self._match.details):
            self._set_match(self._matches.begin_unrefereed())

    def _publish(self) -> None:
        match = self._match
        for call in match.calls[self._calls_published :]:
            self._views.urgent = True
            if call["kind"] == Kind.START:
                self.save_colours()
            if not Kind(call["kind"]).commentary:
                self._footage.request_replay(call, match, self._camera, self.settings)
        self._calls_published = len(match.calls)
        self._views.publish(match)

    def _repeat(self, job: Callable[[], None], every_s: float) -> None:
        try:
            while not self._closing.wait(every_s):
                job()
        except Exception as error:  # a clock that had quietly stopped would be worse than none
            self.receive(Failure(f"keeping the match stopped: {error!r}"))
            raise
