"""A table's session: it takes the capture process's messages, runs the match, and publishes the state."""

from __future__ import annotations

import datetime
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Final

from rules.conditions.assessment import Assessment
from rules.values.calls import Kind, Period
from rules.values.ends import EndsFrom
from rules.values.pitch import Pitch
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
from service.recording.match_recorder import MatchRecorder
from service.recording.replays import ReplayBuffer
from service.recording.segments import TraceSegment, VideoSegment
from service.recording.traces import TraceStore
from service.settings import Settings
from service.settings.writing import as_toml
from service.storage.records import pitch_record
from service.storage.schemas import IssuedCall, MeasuresRecord
from service.storage.table_log import TableLog
from service.table.declines import Declined
from service.table.health import HealthMonitor
from service.table.logged_match import LoggedMatch
from service.table.losses import LossReports
from service.table.placing import PlacingTracker
from service.table.publisher import StatePublisher
from service.table.schemas import DeskLinkView, StatusView
from service.table.set_up import TableSetUp
from service.table.stored_match import details_of
from service.table.views import MatchDetails, position_view

TICK_S = 0.1
HEARTBEAT_S = 0.5  # the page gives up on a socket after five missed ones
FLUSH_S = 0.5
ACTIVE_S = 30.0  # before any kick-off, the table counts as in use for this long after a call
TRACKING_PHASES = (CapturePhase.PLAYING, CapturePhase.STILL, CapturePhase.ENDED)
MATCH_ROWS = ("terms", "fixture", "entry", "call", "sheet")  # only the present match logs these

logger = logging.getLogger(__name__)


class TableSession:
    """Any thread may call its methods, and those of the thread-safe parts that it shares as `Final` attributes."""

    def __init__(self, config: CaptureConfig, folder: Path) -> None:
        self.folder: Final = folder
        self.publisher: Final = StatePublisher()
        self.event_log: Final = TableLog(folder)
        self.losses: Final = LossReports(self.event_log)
        # Lets a link to a desk change the terms and details of a new match. It is given the tap too.
        self.adapt_new_match: Callable[[str, Terms, MatchDetails], tuple[Terms, MatchDetails]] | None = None
        self.match_recorder: Final = MatchRecorder(folder, config.settings.record)
        self._config, self._set_up = config, TableSetUp(self.event_log, config.source.name, config.settings)
        self._traces = TraceStore(folder)
        self._replays = ReplayBuffer(folder, config.settings.replay_mb, self._traces.up_to)
        self._health, self._placing = HealthMonitor(folder), PlacingTracker()
        self._report = FrameReport(CapturePhase.SEARCHING)
        self._camera_status: CameraStatus | None = None
        self._pitch: Pitch | None = None
        self._assessment: Assessment | None = None
        self._failure: Failure | None = None
        self._on_failure: Callable[[], None] = lambda: None
        self._lock, self._opened, self._closing = threading.RLock(), threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._ticked_at, self._status_posted_at, self._urgent = time.monotonic(), 0.0, True
        self._posted_view: object = None
        self._guide_inputs: object = None
        self._camera_found, self._camera_missed = False, False
        self._resume()
        for loss in self.losses.views():
            if not loss["acknowledged"]:
                logger.warning("%s", loss["words"]["en"])
        with self.locked():
            self._post_set_up()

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
        self.match_recorder.close()
        self._traces.flush(closing=True)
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
            return not self._config.synthetic and self._report.phase is CapturePhase.PLAYING and self._in_play()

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
            return self._status()

    def position(self) -> Position:
        """Return the position as the camera labels it, in the match's time. Decline if it cannot be trusted."""
        with self._lock:
            if position := self._trusted_position():
                return position
        raise Declined("no_picture")

    def assessment(self) -> Assessment:
        """Return the verdicts on the position. Decline if it cannot be trusted."""
        with self._lock:
            if self._trusted_position() and self._assessment:
                return self._assessment
        raise Declined("no_picture")

    def replay(self, match_id: str, call: IssuedCall) -> bytes | None:
        """Return a call's replay. It may wait for the video, so do not hold the lock."""
        return self._replays.of_call(match_id, call, current=match_id == self._match.id)

    def latest_replay(self) -> bytes | None:
        return self._replays.latest()

    def default_details(self) -> MatchDetails:
        """Return the details of a match for which only the settings have been given."""
        settings, unnamed = self.settings, Settings()
        home = None if settings.home_name == unnamed.home_name else settings.home_name
        away = None if settings.away_name == unnamed.away_name else settings.away_name
        today = datetime.date.today().isoformat()
        return MatchDetails(self._config.source.name, settings.table_number, today, home, away)

    def begin_match(self, terms: Terms, details: MatchDetails, tap: str | None = None) -> LoggedMatch:
        with self.locked():
            self._set_match(LoggedMatch.begin(self.event_log, self.settings, terms, details, tap))
            return self._match

    def resume_match(self, match_id: str, tap: str) -> LoggedMatch:
        """Make a past match the present one again."""
        with self.locked():
            rows = self.event_log.rows(match_id)
            if not any(row.kind in MATCH_ROWS for row in rows):
                raise Declined("not_found")
            match = LoggedMatch(self.event_log, self.settings, rows, self.default_details(), set_aside=True)
            match.mark_resumed(tap, self._config.source.name)
            self._set_match(match)
            return match

    def share_picture(self, shared: bool) -> None:
        """Let anyone see the camera's picture for the rest of this match, or only the referee."""
        with self.locked() as match:
            match.picture_shared = shared
            self._urgent = True

    def acknowledge_losses(self) -> None:
        with self.locked():
            self.losses.acknowledge()
            self._urgent = True

    def keep_replay(self, match_id: str, number: int) -> None:
        """Have the replay of a disputed call outlast the others."""
        self._replays.keep(match_id, number)

    def set_table_number(self, number: int | None) -> None:
        """Go by the number that a desk has given, or with None by the one in the settings."""
        with self.locked() as match:
            self._set_up.set_table_number(number)
            if number:
                match.set_table_number(number)

    def set_measures(self, measures: MeasuresRecord) -> bool:
        """Save what was typed on the set-up screen, and return whether the table must be calibrated again."""
        with self.locked():
            changed = self._set_up.set_measures(measures, self._camera_status)
            self._post_set_up()
            return changed

    def check_spot(self) -> None:
        """Measure the ball against the painted spot that it lies on."""
        with self.locked():
            if not (self._pitch and self._camera_status):
                raise Declined("no_picture")
            self._set_up.check_spot(self.position(), self._pitch, self._camera_status)
            self._post_set_up()

    def save_colours(self, colours: Colours | None = None) -> None:
        """Log the teams' colours, by default as last measured, so that a restarted camera labels them the same."""
        with self._lock:
            if colours and self._camera_status:
                self._camera_status = replace(self._camera_status, colours=colours)
            if colours := colours or (self._camera_status.colours if self._camera_status else None):
                self._match.save_colours(colours)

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
                offset_s = match.timeline.offset
                if isinstance(message, FrameReport):
                    self._take_report(message)
                elif isinstance(message, CameraStatus):
                    self._camera_status = message
                    self._post_set_up()
                elif isinstance(message, VideoSegment) and offset_s is not None:
                    self._replays.add(message, offset_s)
                    self.match_recorder.add(message, offset_s, match.id, self._in_play())
                elif isinstance(message, TraceSegment):
                    self._traces.add(message, offset_s or 0.0)
        self._opened.set()

    def tick(self) -> None:
        """Advance the match's clock, and update the placement guide."""
        with self.locked() as match:
            self._ticked_at = time.monotonic()
            match.advance_clock()
            if (inputs := (self._assessment, match.view, self._report.phase)) != self._guide_inputs:
                self._guide_inputs, position = inputs, self._trusted_position()
                guide = match.match.guide(position) if position else None
                self.publisher.post("guide", self._placing.view(guide, match.details))

    def flush(self) -> None:
        """Do the slow work with the disk. It takes no lock, so that no call waits for it."""
        self._replays.flush()
        self.match_recorder.flush()
        self._traces.flush()
        self._health.read()
        if self.event_log.behind:
            self.event_log.append([], durable=True)

    def _trusted_position(self) -> Position | None:
        position = self._report.position
        if position and position.steady and self._report.phase in TRACKING_PHASES:
            return self._match.timeline.position(position)
        return None

    def _post_set_up(self) -> None:
        self.publisher.post("set_up", self._set_up.view(self._camera_status, self._pitch))

    def _resume(self) -> None:
        """Go on with this source's last match. A video file starts a new one, unless someone refereed the last."""
        last, defaults = self.event_log.newest_of_any(MATCH_ROWS), self.default_details()
        rows = self.event_log.rows(last.match) if last else []
        details = details_of(rows, replace(defaults, refereed=any(row.tap for row in rows)))
        if rows and (details.refereed or self._config.live) and details.source == defaults.source:
            self._set_match(LoggedMatch(self.event_log, self.settings, rows, details))
        else:
            self._begin_unrefereed_match()

    def _begin_unrefereed_match(self) -> None:
        terms = replace(self.settings.terms, recording=True)
        self._set_match(LoggedMatch.begin(self.event_log, self.settings, terms, self.default_details(), None))

    def _set_match(self, match: LoggedMatch) -> None:
        self._match, self._calls_published, self._match_has_frames = match, len(match.calls), False
        self._replays.clear()
        if self._camera_status:  # its colours are those of the last match's teams
            self._camera_status = replace(self._camera_status, colours=(None, None))
        self.publisher.picture = None  # or sharing this match's picture would first show one of the last
        self._urgent = True

    def _in_play(self) -> bool:
        """Return whether there is anything to record. Before any kick-off, a table may stand unused for hours."""
        match = self._match
        active = bool(match.calls) and match.now() - match.calls[-1]["t"] < ACTIVE_S
        return not match.match.idle and (active or match.standing.period is not Period.OPENING)

    def _take_report(self, report: FrameReport) -> None:
        before, self._report = self._report, report
        if report.phase is CapturePhase.INTERRUPTED:
            self._report = replace(report, warnings=report.warnings or before.warnings)
        self._urgent |= report.phase is not before.phase
        self._camera_missed |= report.phase is CapturePhase.CAMERA_LOST
        self._camera_found |= report.phase in (*TRACKING_PHASES, CapturePhase.NO_PITCH)
        if report.phase in (CapturePhase.INTERRUPTED, CapturePhase.CAMERA_LOST) and not all(self._match.colours):
            self.save_colours()  # as a kick-off would have
        if report.phase is CapturePhase.SEARCHING and before.phase is not CapturePhase.SEARCHING:
            self._forget_source()
        if not (report.position and report.pitch):
            return
        if report.pitch != self._pitch:
            self._pitch = report.pitch
            self.publisher.post("pitch", pitch_record(report.pitch))
            self._post_set_up()
        timeline, self._match_has_frames = self._match.timeline, True
        if report.phase is CapturePhase.PLAYING or timeline.offset is None:
            timeline.follow(report.position.t, report.uptime)
        position, facts = timeline.position(report.position), [*map(timeline.fact, report.facts)]
        if assessment := self._match.judge(position, report.pitch, facts):
            self._assessment = assessment
            self.publisher.post("position", position_view(assessment))

    def _forget_source(self) -> None:
        """Drop all that was measured, because the source is being opened again."""
        self._pitch = self._assessment = self._camera_status = None
        self.publisher.withdraw("position")
        self._match.forget_source()
        self._post_set_up()
        if self._match_has_frames and not (self._match.details.refereed or self._config.live):
            self._begin_unrefereed_match()

    def _publish(self) -> None:
        match = self._match
        for call in match.calls[self._calls_published :]:
            self._urgent = True
            if not Kind(call["kind"]).commentary:
                self._request_replay(call)
        self._calls_published = len(match.calls)
        if match.view is not self._posted_view:
            self._posted_view = match.view
            self._urgent |= self.publisher.post("match", match.view)
        if self._urgent or time.monotonic() - self._status_posted_at >= HEARTBEAT_S:
            self._status_posted_at = time.monotonic()
            self.publisher.post("status", self._status())
        self.publisher.publish(match.id, match.calls, match.now(), self._urgent, match.edition)
        self._urgent = False

    def _request_replay(self, call: IssuedCall) -> None:
        """Have a call's replay saved, with the calibration and the settings that are needed to judge it again."""
        self._replays.request(self._match.id, call)
        if self._camera_status and (table := self._camera_status.table):
            if call["kind"] == Kind.START:
                self.save_colours()
            ends = self._match.standing.ends
            settings = replace(
                Settings(self.settings.pitch_mm, self.settings.camera_height_mm, *self._colours()),
                home_end=None if ends.source is EndsFrom.GUESSED else ends.home,
                readings=self._match.terms.readings,
            )
            self._replays.calibration = {"table": table, "settings": as_toml(settings)}

    def _colours(self) -> Colours:
        """Return the colours of the match's home and away teams: as measured, or else as given."""
        home, away = self._camera_status.colours if self._camera_status else (None, None)
        home, away = home or self.settings.home, away or self.settings.away
        return (away, home) if self._match.labels_swapped else (home, away)

    def _status(self) -> StatusView:
        match, report = self._match, self._report
        troubles = {
            "not_saved": self.event_log.behind,
            "log_damaged": self.losses.unacknowledged,
            "disk_full": self._replays.disk_full,
            "not_recording": self.match_recorder.stopped,
            **self._health.troubles(),
            "shedding": report.capture_stats and report.capture_stats.shed,
            "side_error": report.side_error,
            "clock_unsure": match.clock_unsure,
            "ends_guessed": self._assessment and match.standing.ends.source is EndsFrom.GUESSED,
        }
        return {
            "phase": report.phase,
            "t": round(match.now(), 3),
            "clock": match.clock(),
            "source": self._config.source.name,
            "synthetic": self._config.synthetic,
            "no_camera": self._camera_missed and not (self._camera_found or self._camera_status),
            "picture_shared": match.picture_shared,
            "colours": dict(zip(("home", "away"), self._colours(), strict=True)),
            "dropped_frames": report.dropped_frames,
            "health": self._health.view(report, self.match_recorder),
            "troubles": [name for name, present in troubles.items() if present],
            "warnings": [*report.warnings],
        }

    def _repeat(self, job: Callable[[], None], every_s: float) -> None:
        try:
            while not self._closing.wait(every_s):
                job()
        except Exception as error:  # a clock that had quietly stopped would be worse than none
            self.receive(Failure(f"keeping the match stopped: {error!r}"))
            raise
