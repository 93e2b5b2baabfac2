"""One table: it hears the camera, keeps the match, and keeps the board true."""

from __future__ import annotations

import datetime
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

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
from service.storage.event_log import EventLog
from service.storage.positions import PositionText
from service.storage.records import Record, pitch_record
from service.table.health import HealthMonitor
from service.table.logged_match import LoggedMatch
from service.table.placing import PlacingTracker
from service.table.publisher import StatePublisher
from service.table.set_up import TableSetUp
from service.table.views import MatchDetails, overlays_view

PULSE_S = 0.1
HEARTBEAT_S = 0.5  # the page gives up on a socket after five missed ones
CHORES_S = 0.5
STIRRED_S = 30.0
SIGHTED = (CapturePhase.PLAYING, CapturePhase.STILL, CapturePhase.ENDED)


class TableSession:
    """Any thread may call it. Whoever reads or changes its parts does so inside `at_work`."""

    def __init__(self, config: CaptureConfig, folder: Path) -> None:
        self._config, self.folder = config, folder
        self.board, self.event_log = StatePublisher(), EventLog(folder)
        self.set_up = TableSetUp(self.event_log, config.source.name, config.settings)
        self.traces = TraceStore(folder)
        self.replays = ReplayBuffer(folder, config.settings.replay_mb, self.traces.up_to)
        self.match_recorder, self._health = MatchRecorder(folder, config.settings.record), HealthMonitor(folder)
        self.pulsed_at = time.monotonic()
        self.failure: Failure | None = None
        self.opened = threading.Event()  # the source has been read, or has failed
        self.on_failure: Callable[[], None] = lambda: None
        self.report = FrameReport(CapturePhase.SEARCHING)
        self.camera_status: CameraStatus | None = None
        self.pitch: Pitch | None = None
        self.assessment: Assessment | None = None
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._positions, self._placing = PositionText(), PlacingTracker()
        self._urgent, self._beat_at, self._played = True, 0.0, False
        self._shown: object = None
        self._guided: object = None
        self._resume()
        with self.at_work():
            self.post_set_up()

    @property
    def settings(self) -> Settings:
        return self.set_up.settings

    @property
    def position(self) -> Position | None:
        """As the camera labels it, in the match's time. None while it cannot be trusted."""
        position = self.report.position
        sighted = position and position.steady and self.report.phase in SIGHTED
        return self.logged_match.timeline.position(position) if position and sighted else None

    @property
    def swapped(self) -> bool:
        """What the camera calls away is home."""
        return self.logged_match.match.state.context.sides.swapped

    def config(self) -> CaptureConfig:
        with self._lock:
            home, away = self.logged_match.colours
            settings = replace(self.settings, home=home, away=away) if home and away else self.settings
            return replace(self._config, settings=settings)

    def start(self) -> None:
        for job, every_s in ((self.pulse, PULSE_S), (self.do_chores, CHORES_S)):
            self._threads.append(threading.Thread(target=self._repeat, args=(job, every_s), daemon=True))
            self._threads[-1].start()

    def close(self) -> None:
        self._closing.set()
        for thread in self._threads:
            thread.join()
        self.match_recorder.close()
        self.traces.keep(closing=True)
        self.event_log.close()

    @contextmanager
    def at_work(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self._publish()

    def receive(self, message: CaptureMessage) -> None:
        if isinstance(message, Failure):
            self.failure = message
            self.on_failure()
        elif isinstance(message, PreviewPicture):
            if message.jpeg:
                self.board.publish_picture(message.jpeg)
        else:
            with self.at_work():
                if isinstance(message, FrameReport):
                    self._take(message)
                elif isinstance(message, CameraStatus):
                    self.camera_status = message
                    self.post_set_up()
                elif isinstance(message, VideoSegment) and self.logged_match.timeline.offset is not None:
                    self.replays.add(message, self.logged_match.timeline.offset)
                    self.match_recorder.add(
                        message, self.logged_match.timeline.offset, self.logged_match.id, self._in_play()
                    )
                elif isinstance(message, TraceSegment):
                    self.traces.add(message, self.logged_match.timeline.offset or 0.0)
        self.opened.set()

    def pulse(self) -> None:
        with self.at_work():
            self.pulsed_at = time.monotonic()
            self.logged_match.keep_time()
            position, guided = self.position, (self.assessment, self.logged_match.view, self.report.phase)
            if guided != self._guided:
                self._guided, guide = guided, position and self.logged_match.match.guide(position)
                view = self._placing.view(guide, self.logged_match.fixture) if guide else {"places": [], "faults": []}
                self.board.post("guide", view)

    def do_chores(self) -> None:
        self.replays.keep()
        self.match_recorder.keep()
        self.traces.keep()
        self._health.read()
        if self.event_log.behind:
            self.event_log.append([], durable=True)

    def begin(self, terms: Terms, fixture: MatchDetails, tap: str | None = None) -> None:
        self._adopt(LoggedMatch.begin(self.event_log, self.settings, terms, fixture, tap), tap)

    def renumber(self, number: int | None) -> None:
        """While the table has joined a desk, it goes by the number given there."""
        self.set_up.number = number
        if number:
            self.logged_match.move_to(number)

    def usual_terms(self) -> Terms:
        return self.settings.terms

    def usual_fixture(self) -> MatchDetails:
        settings, unnamed = self.settings, Settings()
        home = None if settings.home_name == unnamed.home_name else settings.home_name
        away = None if settings.away_name == unnamed.away_name else settings.away_name
        return MatchDetails(
            self._config.source.name, settings.table_number, datetime.date.today().isoformat(), home, away
        )

    def lose_sight(self) -> None:
        self._take(FrameReport(CapturePhase.SEARCHING))

    def post_set_up(self) -> None:
        self.board.post("set_up", self.set_up.view(self.camera_status, self.pitch))

    def _resume(self) -> None:
        """A file's match that nobody refereed was only one playing of it, and the next playing is another."""
        last = self.event_log.newest("fixture")
        if last and (last.body["refereed"] or self._config.live) and last.body["source"] == self._config.source.name:
            rows = self.event_log.rows(last.match)
            self._adopt(LoggedMatch(self.event_log, self.settings, rows), rows[0].tap)
        else:
            self._begin_playing()

    def _begin_playing(self) -> None:
        self.begin(replace(self.usual_terms(), recording=True), self.usual_fixture())

    def _in_play(self) -> bool:
        """Before any kick-off, a table may stand unused for hours."""
        logged_match = self.logged_match
        stirred = bool(logged_match.calls) and logged_match.timeline.now() - logged_match.calls[-1]["t"] < STIRRED_S
        return not logged_match.match.idle and (stirred or logged_match.standing.period is not Period.OPENING)

    def _adopt(self, logged_match: LoggedMatch, tap: str | None) -> None:
        self.logged_match, self.begun_by = logged_match, tap
        self._announced, self._played = len(logged_match.calls), False
        self.replays.forget()

    def _take(self, report: FrameReport) -> None:
        before, self.report = self.report, report
        if report.phase is CapturePhase.INTERRUPTED:
            self.report = replace(report, warnings=report.warnings or before.warnings)
        self._urgent |= report.phase is not before.phase
        if (
            report.phase in (CapturePhase.INTERRUPTED, CapturePhase.CAMERA_LOST)
            and self.camera_status
            and not all(self.logged_match.colours)
        ):
            self.logged_match.keep_colours(self.camera_status.colours)  # as a kick-off would have
        if report.phase is CapturePhase.SEARCHING and before.phase is not CapturePhase.SEARCHING:
            self.pitch = self.assessment = self.camera_status = None
            self.board.withdraw("position")
            self._positions = PositionText()
            self.logged_match.lose_sight()
            self.post_set_up()
            if self._played and not (self.logged_match.fixture.refereed or self._config.live):
                self._begin_playing()
        if not (report.position and report.pitch):
            return
        if report.pitch != self.pitch:
            self.pitch = report.pitch
            self.board.post("pitch", {**pitch_record(report.pitch)})
            self.post_set_up()
        timeline, self._played = self.logged_match.timeline, True
        if report.phase is CapturePhase.PLAYING or timeline.offset is None:
            timeline.follow(report.position.t, report.uptime)
        position = timeline.position(report.position)
        if assessment := self.logged_match.see(position, report.pitch, [*map(timeline.fact, report.facts)]):
            self.assessment = assessment
            record = {"t": round(float(position.t), 4), **overlays_view(assessment)}
            self.board.post("position", record, self._positions.fields(assessment))

    def _publish(self) -> None:
        logged_match = self.logged_match
        for call in logged_match.calls[self._announced :]:
            self._urgent = True
            self._keep_evidence(call)
        self._announced = len(logged_match.calls)
        if logged_match.view is not self._shown:
            self._shown = logged_match.view
            self._urgent |= self.board.post("match", logged_match.view)
        if self._urgent or time.monotonic() - self._beat_at >= HEARTBEAT_S:
            self._beat_at = time.monotonic()
            self.board.post("status", self._status())
        self.board.publish(logged_match.id, logged_match.calls, logged_match.timeline.now(), self._urgent)
        self._urgent = False

    def _keep_evidence(self, call: Record) -> None:
        if Kind(call["kind"]).commentary:
            return
        self.replays.owe(self.logged_match.id, call)
        if (camera_status := self.camera_status) and camera_status.table:
            if call["kind"] == Kind.START:
                self.logged_match.keep_colours(camera_status.colours)
            home, away = self._colours()
            ends, readings = self.logged_match.standing.ends, self.logged_match.terms.readings
            settings = Settings(self.settings.pitch_mm, self.settings.camera_height_mm, home, away)
            text = as_toml(
                replace(settings, home_end=None if ends.source is EndsFrom.GUESSED else ends.home, readings=readings)
            )
            self.replays.calibration = {"table": camera_status.table, "settings": text}

    def _colours(self) -> Colours:
        """Of home and away as the match knows them: as measured, or else as given."""
        home, away = self.camera_status.colours if self.camera_status else (None, None)
        home, away = home or self.settings.home, away or self.settings.away
        return (away, home) if self.swapped else (home, away)

    def _status(self) -> Record:
        logged_match, report = self.logged_match, self.report
        troubles = {
            "not_saved": self.event_log.behind,
            "disk_full": self.replays.disk_full,
            "not_recording": self.match_recorder.stopped,
            **self._health.troubles(),
            "shedding": report.capture_stats and report.capture_stats.shed,
            "side_error": report.side_error,
            "clock_unsure": logged_match.clock_unsure,
            "ends_guessed": self.assessment and logged_match.standing.ends.source is EndsFrom.GUESSED,
        }
        return {
            "phase": report.phase,
            "t": round(logged_match.timeline.now(), 3),
            "clock": logged_match.clock(),
            "source": self._config.source.name,
            "synthetic": self._config.synthetic,
            "colours": dict(zip(("home", "away"), self._colours(), strict=True)),
            "dropped_frames": report.dropped_frames,
            "health": self._health.view(report, self.match_recorder),
            "troubles": [name for name, present in troubles.items() if present],
            "warnings": report.warnings,
        }

    def _repeat(self, job: Callable[[], None], every_s: float) -> None:
        try:
            while not self._closing.wait(every_s):
                job()
        except Exception as error:  # a clock that had quietly stopped would be worse than none
            self.receive(Failure(f"keeping the match stopped: {error!r}"))
            raise
