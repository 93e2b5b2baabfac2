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
from service.failures import Failure
from service.live.board import Board
from service.live.health import Health
from service.live.messages import Colours, Footage, Message, Outlook, Phase, Picture, Programme, Report, TraceRun
from service.live.placing import Placing
from service.live.replays import Replays
from service.live.scorer import Scorer
from service.live.setting_up import SetUp
from service.live.taping import Tape
from service.live.traces import TraceStore
from service.live.views import Fixture, overlays_view
from service.settings import Settings
from service.settings.writing import as_toml
from service.storage.journal import Journal
from service.storage.positions import PositionText
from service.storage.records import Record, pitch_record

PULSE_S = 0.1
HEARTBEAT_S = 0.5  # the page gives up on a socket after five missed ones
CHORES_S = 0.5
STIRRED_S = 30.0
SIGHTED = (Phase.PLAYING, Phase.STILL, Phase.ENDED)


class Station:
    """Any thread may call it. Whoever reads or changes its parts does so inside `at_work`."""

    def __init__(self, programme: Programme, folder: Path) -> None:
        self._programme, self.folder = programme, folder
        self.board, self.journal = Board(), Journal(folder)
        self.set_up = SetUp(self.journal, programme.source.name, programme.settings)
        self.traces = TraceStore(folder)
        self.replays = Replays(folder, programme.settings.replay_mb, self.traces.up_to)
        self.tape, self._health = Tape(folder, programme.settings.record), Health(folder)
        self.pulsed_at = time.monotonic()
        self.failure: Failure | None = None
        self.opened = threading.Event()  # the source has been read, or has failed
        self.on_failure: Callable[[], None] = lambda: None
        self.report = Report(Phase.SEARCHING)
        self.outlook: Outlook | None = None
        self.pitch: Pitch | None = None
        self.assessment: Assessment | None = None
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._positions, self._placing = PositionText(), Placing()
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
        return self.scorer.timeline.position(position) if position and sighted else None

    @property
    def swapped(self) -> bool:
        """What the camera calls away is home."""
        return self.scorer.match.state.ground.sides.swapped

    def programme(self) -> Programme:
        with self._lock:
            home, away = self.scorer.colours
            settings = replace(self.settings, home=home, away=away) if home and away else self.settings
            return replace(self._programme, settings=settings)

    def start(self) -> None:
        for job, every_s in ((self.pulse, PULSE_S), (self.do_chores, CHORES_S)):
            self._threads.append(threading.Thread(target=self._repeat, args=(job, every_s), daemon=True))
            self._threads[-1].start()

    def close(self) -> None:
        self._closing.set()
        for thread in self._threads:
            thread.join()
        self.tape.close()
        self.traces.keep(closing=True)
        self.journal.close()

    @contextmanager
    def at_work(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self._publish()

    def receive(self, message: Message) -> None:
        if isinstance(message, Failure):
            self.failure = message
            self.on_failure()
        elif isinstance(message, Picture):
            if message.jpeg:
                self.board.show(message.jpeg)
        else:
            with self.at_work():
                if isinstance(message, Report):
                    self._take(message)
                elif isinstance(message, Outlook):
                    self.outlook = message
                    self.post_set_up()
                elif isinstance(message, Footage) and self.scorer.timeline.offset is not None:
                    self.replays.add(message, self.scorer.timeline.offset)
                    self.tape.add(message, self.scorer.timeline.offset, self.scorer.id, self._in_play())
                elif isinstance(message, TraceRun):
                    self.traces.add(message, self.scorer.timeline.offset or 0.0)
        self.opened.set()

    def pulse(self) -> None:
        with self.at_work():
            self.pulsed_at = time.monotonic()
            self.scorer.keep_time()
            position, guided = self.position, (self.assessment, self.scorer.view, self.report.phase)
            if guided != self._guided:
                self._guided, guide = guided, position and self.scorer.match.guide(position)
                view = self._placing.view(guide, self.scorer.fixture) if guide else {"places": [], "faults": []}
                self.board.post("guide", view)

    def do_chores(self) -> None:
        self.replays.keep()
        self.tape.keep()
        self.traces.keep()
        self._health.read()
        if self.journal.behind:
            self.journal.append([], durable=True)

    def begin(self, terms: Terms, fixture: Fixture, tap: str | None = None) -> None:
        self._adopt(Scorer.begin(self.journal, self.settings, terms, fixture, tap), tap)

    def renumber(self, number: int | None) -> None:
        """While the table has joined a desk, it goes by the number given there."""
        self.set_up.number = number
        if number:
            self.scorer.move_to(number)

    def usual_terms(self) -> Terms:
        return self.settings.terms

    def usual_fixture(self) -> Fixture:
        settings, unnamed = self.settings, Settings()
        home = None if settings.home_name == unnamed.home_name else settings.home_name
        away = None if settings.away_name == unnamed.away_name else settings.away_name
        return Fixture(
            self._programme.source.name, settings.table_number, datetime.date.today().isoformat(), home, away
        )

    def lose_sight(self) -> None:
        self._take(Report(Phase.SEARCHING))

    def post_set_up(self) -> None:
        self.board.post("set_up", self.set_up.view(self.outlook, self.pitch))

    def _resume(self) -> None:
        """A file's match that nobody refereed was only one playing of it, and the next playing is another."""
        last = self.journal.newest("fixture")
        if (
            last
            and (last.body["refereed"] or self._programme.live)
            and last.body["source"] == self._programme.source.name
        ):
            rows = self.journal.rows(last.match)
            self._adopt(Scorer(self.journal, self.settings, rows), rows[0].tap)
        else:
            self._begin_playing()

    def _begin_playing(self) -> None:
        self.begin(replace(self.usual_terms(), recording=True), self.usual_fixture())

    def _in_play(self) -> bool:
        """Before any kick-off, a table may stand unused for hours."""
        scorer = self.scorer
        stirred = bool(scorer.calls) and scorer.timeline.now() - scorer.calls[-1]["t"] < STIRRED_S
        return not scorer.match.idle and (stirred or scorer.standing.period is not Period.OPENING)

    def _adopt(self, scorer: Scorer, tap: str | None) -> None:
        self.scorer, self.begun_by = scorer, tap
        self._announced, self._played = len(scorer.calls), False
        self.replays.forget()

    def _take(self, report: Report) -> None:
        before, self.report = self.report, report
        if report.phase is Phase.INTERRUPTED:
            self.report = replace(report, warnings=report.warnings or before.warnings)
        self._urgent |= report.phase is not before.phase
        if report.phase in (Phase.INTERRUPTED, Phase.CAMERA_LOST) and self.outlook and not all(self.scorer.colours):
            self.scorer.keep_colours(self.outlook.colours)  # as a kick-off would have
        if report.phase is Phase.SEARCHING and before.phase is not Phase.SEARCHING:
            self.pitch = self.assessment = self.outlook = None
            self.board.withdraw("position")
            self._positions = PositionText()
            self.scorer.lose_sight()
            self.post_set_up()
            if self._played and not (self.scorer.fixture.refereed or self._programme.live):
                self._begin_playing()
        if not (report.position and report.pitch):
            return
        if report.pitch != self.pitch:
            self.pitch = report.pitch
            self.board.post("pitch", pitch_record(report.pitch))
            self.post_set_up()
        timeline, self._played = self.scorer.timeline, True
        if report.phase is Phase.PLAYING or timeline.offset is None:
            timeline.follow(report.position.t, report.uptime)
        position = timeline.position(report.position)
        if assessment := self.scorer.see(position, report.pitch, [*map(timeline.fact, report.facts)]):
            self.assessment = assessment
            record = {"t": round(float(position.t), 4), **overlays_view(assessment)}
            self.board.post("position", record, self._positions.fields(assessment))

    def _publish(self) -> None:
        scorer = self.scorer
        for call in scorer.calls[self._announced :]:
            self._urgent = True
            self._keep_evidence(call)
        self._announced = len(scorer.calls)
        if scorer.view is not self._shown:
            self._shown = scorer.view
            self._urgent |= self.board.post("match", scorer.view)
        if self._urgent or time.monotonic() - self._beat_at >= HEARTBEAT_S:
            self._beat_at = time.monotonic()
            self.board.post("status", self._status())
        self.board.publish(scorer.id, scorer.calls, scorer.timeline.now(), self._urgent)
        self._urgent = False

    def _keep_evidence(self, call: Record) -> None:
        if Kind(call["kind"]).commentary:
            return
        self.replays.owe(self.scorer.id, call)
        if (outlook := self.outlook) and outlook.table:
            if call["kind"] == Kind.START:
                self.scorer.keep_colours(outlook.colours)
            home, away = self._colours()
            ends, readings = self.scorer.standing.ends, self.scorer.terms.readings
            settings = Settings(self.settings.pitch_mm, self.settings.camera_height_mm, home, away)
            text = as_toml(
                replace(settings, home_end=None if ends.source is EndsFrom.GUESSED else ends.home, readings=readings)
            )
            self.replays.calibration = {"table": outlook.table, "settings": text}

    def _colours(self) -> Colours:
        """Of home and away as the match knows them: as measured, or else as given."""
        home, away = self.outlook.colours if self.outlook else (None, None)
        home, away = home or self.settings.home, away or self.settings.away
        return (away, home) if self.swapped else (home, away)

    def _status(self) -> Record:
        scorer, report = self.scorer, self.report
        troubles = {
            "not_saved": self.journal.behind,
            "disk_full": self.replays.disk_full,
            "not_recording": self.tape.stopped,
            **self._health.troubles(),
            "shedding": report.vitals and report.vitals.shed,
            "side_error": report.side_error,
            "clock_unsure": scorer.clock_unsure,
            "ends_guessed": self.assessment and scorer.standing.ends.source is EndsFrom.GUESSED,
        }
        return {
            "phase": report.phase,
            "t": round(scorer.timeline.now(), 3),
            "clock": scorer.clock(),
            "source": self._programme.source.name,
            "synthetic": self._programme.synthetic,
            "colours": dict(zip(("home", "away"), self._colours(), strict=True)),
            "dropped_frames": report.dropped_frames,
            "health": self._health.view(report, self.tape),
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
