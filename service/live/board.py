"""The newest state of the table, ready to send. Readers skip to the newest, so a slow one delays nobody."""

from __future__ import annotations

import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from rules.conditions.assessment import Assessment
from rules.values.pitch import Pitch
from service.failures import Failure
from service.live.messages import Message, Phase, Picture, Programme, Report
from service.pipeline.judging import Judge
from service.storage.positions import PositionText
from service.storage.records import Record, call_record, compact, pitch_record

# In the order to send them: a status vouches for what came before it.
TOPICS = ("calls", "pitch", "position", "status")
CALLS_KEPT = 200  # more than a half gives, so a page that was away misses none


class Board:
    """One thread calls `receive`; any may read."""

    def __init__(self, programme: Programme) -> None:
        self._programme = programme
        self._pitch: Pitch | None = None
        self._lock = threading.Lock()
        self._readers: dict[Callable[[], None], bool] = {}
        self.texts: dict[str, str] = {}  # JSON, by topic
        self.picture: bytes | None = None
        self.failure: Failure | None = None
        self.opened = threading.Event()  # the source has been read, or has failed
        self._start_playing()
        self._post_status(Report(Phase.SEARCHING))

    def receive(self, message: Message) -> None:
        if isinstance(message, Failure):
            self.failure = message
        elif isinstance(message, Picture):
            self.picture = message.jpeg
        else:
            self._take(message)
        self.opened.set()
        with self._lock:
            for wake in self._readers:
                wake()

    @contextmanager
    def reader(self, wake: Callable[[], None], wants_picture: bool = False) -> Iterator[None]:
        """`wake` is called after each change, on the receiving thread, and must not wait."""
        with self._lock:
            self._readers[wake] = wants_picture
        try:
            yield
        finally:
            with self._lock:
                del self._readers[wake]

    def wants_picture(self) -> bool:
        with self._lock:
            return any(self._readers.values())

    def _start_playing(self) -> None:
        """Ids, teams, ends and calls start afresh."""
        self._judge, self._positions = Judge(self._programme.settings), PositionText()
        self._playing = uuid.uuid4().hex
        self._calls: deque[Record] = deque(maxlen=CALLS_KEPT)
        self._post_calls()

    def _take(self, report: Report) -> None:
        if report.phase is Phase.SEARCHING and self._pitch:
            self._pitch = None
            self._start_playing()
        if report.position and report.pitch:
            if report.pitch != self._pitch:
                self._pitch = report.pitch
                self._post("pitch", pitch_record(report.pitch))
            if assessment := self._judge.judge(report.position, report.pitch):
                record = {"t": round(float(report.position.t), 4), **_overlays(assessment)}
                self._post("position", record, self._positions.fields(assessment))
            for call in self._judge.calls(report.facts, report.pitch):
                if call.kind.commentary or call.period:  # the page has no clock, and lists only what needs the referee
                    continue
                number = self._calls[-1]["number"] + 1 if self._calls else 1
                self._calls.append({"number": number, **call_record(call, report.position.t)})
                self._post_calls()
        self._post_status(report)

    def _post_calls(self) -> None:
        self._post("calls", {"playing": self._playing, "calls": [*self._calls]})

    def _post_status(self, report: Report) -> None:
        settings = self._programme.settings
        status = {
            "phase": report.phase,
            "t": round(float(report.position.t), 1) if report.position else None,
            "source": self._programme.path.name,
            "synthetic": self._programme.synthetic,
            "colours": {"home": settings.home, "away": settings.away},
            "dropped_frames": report.dropped_frames,
            "warnings": [*report.warnings, *self._judge.warnings],
        }
        self._post("status", status)

    def _post(self, topic: str, record: Record, more_fields: str = "") -> None:
        text = compact({"type": topic, **record})
        # A new mapping each time, so that a reader always holds one consistent state.
        self.texts = self.texts | {topic: f"{text[:-1]},{more_fields}}}" if more_fields else text}


def _overlays(assessment: Assessment) -> Record:
    position = assessment.position
    return {
        "offside_lines": [
            {"x": round(float(line.x_mm), 2), "defender": int(line.defender.id), "sure": bool(line.sure)}
            for line in assessment.offside_lines
        ],
        "ring": assessment.ring_mm and round(float(assessment.ring_mm), 2),
        "blind_spots": [{edge: round(float(mm)) for edge, mm in asdict(spot).items()} for spot in position.blind_spots],
    }
