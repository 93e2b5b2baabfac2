"""Judges a file's positions and facts, and writes positions.jsonl and calls.jsonl."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TextIO

from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.calls import Call
from rules.values.facts import Cut, Fact
from rules.values.position import Position
from service.pipeline.ends import EndsEstimator
from service.pipeline.judge import Judge
from service.pipeline.unjudged import UnjudgedTracker
from service.settings import Settings
from service.sources.stretches import UnjudgedStretch, clock_time
from service.storage.positions import PositionLog
from service.storage.records import call_record, compact
from service.storage.schemas import CallRecord
from vision.stopwatch import Stopwatch


class PositionSource(Protocol):
    """What ResultWriter needs of a FrameProcessor or a TraceProcessor."""

    @property
    def table(self) -> Table: ...

    @property
    def warnings(self) -> Sequence[str]: ...

    def take_facts(self, ended: bool = False) -> Sequence[Fact]: ...


class ResultWriter:
    """Judges each frame, writes what has changed, and collects the warnings and the unjudged stretches."""

    def __init__(self, processor: PositionSource, settings: Settings, positions: TextIO, calls: TextIO) -> None:
        self._processor, self._judge = processor, Judge(settings)
        self._position_log, self._calls_file = PositionLog(positions), calls
        self._warnings: dict[str, float] = {}  # in the order first met, with when each last held
        self._judge_warnings: Sequence[str] = ()
        self._started = False
        self._t = self.start_s = 0.0
        self._unjudged = UnjudgedTracker()
        self.stopwatch = Stopwatch()
        self.match = self._judge.match
        self.ends = EndsEstimator(self.match)
        # Of the newest frame:
        self.assessment: Assessment | None = None
        self.changed = False
        self.facts: Sequence[Fact] = ()
        self.new_calls: Sequence[Call] = ()
        self.calls = 0

    @property
    def warnings(self) -> list[str]:
        dated = [text if t == self._t else f"Until {clock_time(t)}: {text}" for text, t in self._warnings.items()]
        return dated + self.ends.warnings

    @property
    def end_s(self) -> float:
        return self._t

    @property
    def unjudged(self) -> list[UnjudgedStretch]:
        return self._unjudged.until(self._t)

    def add_frame(self, t: float, position: Position | None) -> list[CallRecord]:
        """Judge one frame, and return the calls that it settles. `position` is None while there is no pitch."""
        self._t = t
        self.stopwatch.start()
        self._record_warnings(self._processor.warnings)
        self._unjudged.update(t, position)
        if not self._started:
            self.start_s, self._started = t, True
        if position is None:
            self._position_log.add(t, None)
            return []
        changed = self._judge.judge(position, self._processor.table.pitch)
        self.changed, calls = changed is not None, self._write_calls(ended=False)
        self.stopwatch.lap("rules")
        if changed:
            self.assessment = changed
            self.ends.update(changed.position, changed.ends.home)
            self._judge_warnings = self._judge.warnings
            self._position_log.add(position.t, changed)
            self.stopwatch.lap("writing")
        self._record_warnings(self._judge_warnings)
        return calls

    def finish(self) -> list[CallRecord]:
        """Write and return the calls that were waiting for later frames."""
        self._record_warnings(self._processor.warnings)
        self.changed = False
        self._position_log.flush()
        return self._write_calls(ended=True)

    def _record_warnings(self, warnings: Sequence[str]) -> None:
        for warning in warnings:
            self._warnings[warning] = self._t

    def _write_calls(self, ended: bool) -> list[CallRecord]:
        self.facts = self._processor.take_facts(ended)
        for cut in (fact for fact in self.facts if isinstance(fact, Cut)):
            self._unjudged.add_cut(cut.t)
        self.new_calls = self._judge.calls(self.facts, self._processor.table.pitch)
        records = [call_record(call, self._t) for call in self.new_calls]
        for record in records:
            self._calls_file.write(compact(record) + "\n")
        self.calls += len(records)
        return records
