"""The referee's decisions in one match, and what has become of each."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, cast

from rules.match import Match
from service.table.schemas import DecisionView, TapView


class DecisionList:
    """Decisions are named by their index in the match's log."""

    def __init__(self) -> None:
        self._indices: dict[str, int] = {}  # by tap
        self._decisions: dict[int, DecisionView] = {}
        self._undone: dict[int, int] = {}  # the index of the undo, by that of the entry
        self._corrected: dict[int, int] = {}

    def add(self, tap: str, index: int, record: Mapping[str, Any]) -> None:
        self._indices[tap] = index
        self._decisions[index] = _decision_view(record)
        if record["type"] in ("undo", "correct"):
            self._find_amendments()

    def add_repeat(self, tap: str, index: int) -> None:
        """Have a second tap stand for a decision that is already listed."""
        self._indices[tap] = index

    def index_of(self, tap: str) -> int | None:
        return self._indices.get(tap)

    def standing_at(self, index: int) -> DecisionView | None:
        """Return the decision in an entry's place, after any correction, or None if the entry is the camera's."""
        if index in self._corrected:
            return _decision_view(cast(Mapping[str, Any], self._decisions[self._corrected[index]])["instead"])
        return self._decisions.get(index)

    def answers(self, match: Match, kept: Container[str]) -> dict[str, str]:
        """Return the answer that stands for each call, by id. One to a call `kept` from earlier rules is never void."""
        void = match.void
        indices = sorted(self._decisions.keys() | self._corrected.keys())
        standing = ((n, self.standing_at(n)) for n in indices if n not in self._undone)
        answers = ((n, each["call"], each["type"]) for n, each in standing if each and "call" in each)
        return {call: answer for n, call, answer in answers if n not in void or call in kept}

    def views(self, match: Match, most: int | None = None) -> list[TapView]:
        """Return the last `most` decisions, or all."""
        indices, void = [*self._decisions], match.void
        return [self._view(match, index, index in void) for index in indices[-(most or len(indices)) :]]

    def _view(self, match: Match, index: int, void: bool) -> TapView:
        clock = match.clock_at(index)
        period, played_s = (clock.period, round(float(clock.played_s(clock.t)), 1)) if clock else (None, None)
        fate = {
            "undone_by": self._undone.get(index),
            "corrected_by": self._corrected.get(index),
            "stands_as": self.standing_at(index) if index in self._corrected else None,
            "void": void,
        }
        # The fields of the decision come last: `start_period` has a `period` of its own, and `set_clock` a `played_s`.
        own = {name: value for name, value in self._decisions[index].items() if name != "period" or value}
        return cast(TapView, {"index": index, "period": period, "played_s": played_s, **fate, **own})

    def _find_amendments(self) -> None:
        self._undone, self._corrected = {}, {}
        for index, decision in reversed(self._decisions.items()):
            if index not in self._undone and decision["type"] in ("undo", "correct"):
                amended = self._undone if decision["type"] == "undo" else self._corrected
                amended.setdefault(decision["entry"], index)


def _decision_view(record: Mapping[str, Any]) -> DecisionView:
    return cast(DecisionView, {name: value for name, value in record.items() if name not in ("format", "position")})
