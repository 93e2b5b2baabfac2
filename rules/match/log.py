"""A match and its append-only log. Undo, correction and recovery are all the same refolding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from rules.match.flow.state import MatchState
from rules.match.flow.table import looked
from rules.match.fold import fold
from rules.match.guide import Guide, guide
from rules.match.sheet import ScoreSheet, score_sheet
from rules.match.standing import Standing, standing
from rules.values.calls import Call
from rules.values.ends import Ends
from rules.values.events import Correct, Entry, Event, Look, Undo
from rules.values.position import Position
from rules.values.refusals import Reason, Refused, require
from rules.values.terms import Terms

SAVED_EVERY = 256  # entries. An undo refolds from the last saved state before it


class Match:
    """`entries` is a log that an earlier Match accepted."""

    def __init__(self, terms: Terms, entries: Iterable[Entry] = ()) -> None:
        self._entries = list(entries)
        self._saved = [MatchState.before(terms)]
        self._calls: list[tuple[int, Call]] = []
        self._events = _in_force(self._entries)
        self._state = self._refolded(0)

    def add(self, entry: Entry) -> tuple[Call, ...]:
        """Returns the new calls. Raises Refused, and changes nothing, if the entry makes no sense now."""
        if isinstance(entry, Undo | Correct):
            return self._amended(entry)
        self._state, calls = fold(self._state, entry)
        self._calls += [(len(self._entries), call) for call in calls]
        self._entries.append(entry)
        self._events.append(entry)
        if len(self._entries) % SAVED_EVERY == 0:
            self._saved.append(self._state)
        return calls

    @property
    def entries(self) -> Sequence[Entry]:
        return self._entries

    @property
    def state(self) -> MatchState:
        """Only for comparing, and for `fold`. What is in it may change from one release to the next."""
        return self._state

    @property
    def calls(self) -> list[tuple[int, Call]]:
        """Those that the log now gives, each with the index of the entry that made it."""
        return list(self._calls)

    @property
    def ends(self) -> Ends:
        return self._state.ground.sides.ends

    def standing(self) -> Standing:
        return standing(self._state)

    def guide(self, position: Position) -> Guide:
        """For the newest position, as the camera labels it."""
        return guide(self._state, position)

    def score_sheet(self) -> ScoreSheet:
        """Raises Refused until the match is over and every goal is settled."""
        return score_sheet(self._state)

    def named(self, position: Position) -> Position:
        """The camera's position, with the teams as the match knows them."""
        return self._state.ground.sides.label(position)

    def worth_a_look(self, position: Position) -> bool:
        """Whether a `Look` at it would tell the match something. Few do, so the log stays short."""
        return looked(self._state, Look(position.t, position)) is not self._state

    def _amended(self, entry: Undo | Correct) -> tuple[Call, ...]:
        index = entry.entry
        require(type(index) is int and 0 <= index < len(self._entries), Reason.NO_SUCH_ENTRY)
        require(index not in _undone(self._entries), Reason.ALREADY_UNDONE)
        if isinstance(entry, Correct):
            require(not isinstance(self._entries[index], Undo | Correct), Reason.NO_SUCH_ENTRY)
            fold(self._state_before(index), entry.instead)
        told = {(call.id, call.query) for _, call in self._calls}
        self._entries.append(entry)
        was, self._events = self._events, _in_force(self._entries)
        first = next((n for n, event in enumerate(was) if event is not self._events[n]), len(was))
        self._state = self._refolded(first // SAVED_EVERY)
        return tuple(call for _, call in self._calls if (call.id, call.query) not in told)

    def _state_before(self, index: int) -> MatchState:
        state = self._saved[index // SAVED_EVERY]
        for event in filter(None, self._events[index - index % SAVED_EVERY : index]):
            with suppress(Refused):
                state, _ = fold(state, event)
        return state

    def _refolded(self, saved: int) -> MatchState:
        """A later decision that an amendment leaves senseless is passed over."""
        del self._saved[saved + 1 :]
        state, start = self._saved[saved], saved * SAVED_EVERY
        self._calls = [each for each in self._calls if each[0] < start]
        for index, event in enumerate(self._events[start:], start):
            try:
                state, calls = fold(state, event) if event else (state, ())
            except Refused:
                calls = ()
            if calls:
                self._calls += [(index, call) for call in calls]
            if (index + 1) % SAVED_EVERY == 0:
                self._saved.append(state)
        return state


def _undone(entries: Sequence[Entry]) -> set[int]:
    undone: set[int] = set()
    for index, entry in reversed([each for each in enumerate(entries) if type(each[1]) is Undo]):
        if index not in undone and isinstance(entry, Undo):
            undone.add(entry.entry)
    return undone


def _in_force(entries: Sequence[Entry]) -> list[Event | None]:
    undone = _undone(entries)
    events: list[Event | None] = []
    for index, entry in enumerate(entries):
        events.append(None if index in undone or isinstance(entry, (Undo, Correct)) else entry)
        if (
            isinstance(entry, Correct)
            and index not in undone
            and entry.entry not in undone
            and 0 <= entry.entry < index
        ):
            events[entry.entry] = entry.instead
    return events
