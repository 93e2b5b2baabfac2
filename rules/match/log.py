"""A match and its append-only log. Undo, correction and recovery all work by folding the log again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from rules.match.checkpoints import Checkpoints
from rules.match.compressed_entries import CompressedEntries
from rules.match.flow.goals import standing_at_the_end
from rules.match.flow.observations import looked
from rules.match.flow.state import MatchState
from rules.match.fold import fold
from rules.match.placement_guide import PlacementGuide, placement_guide
from rules.match.sheet import ScoreSheet, score_sheet
from rules.match.standing import Standing, standing
from rules.values.calls import Call
from rules.values.ends import Ends
from rules.values.events import Correct, Entry, Event, Look, Undo
from rules.values.position import Position
from rules.values.refusals import Reason, Refused, require
from rules.values.terms import Terms


class Match:
    """Referees one table. To resume a match, pass the `entries` that an earlier Match accepted."""

    def __init__(self, terms: Terms, entries: Iterable[Entry] = ()) -> None:
        self._entries = CompressedEntries(entries)
        self._amendments = {n: entry for n, entry in enumerate(self._entries) if isinstance(entry, Undo | Correct)}
        self._checkpoints = Checkpoints(MatchState.before(terms))
        self._calls: list[tuple[int, Call]] = []
        self._replacements = _replacements(self._amendments)
        self._state = self._refolded(0)

    def add(self, entry: Entry) -> tuple[Call, ...]:
        """Log an entry and return the new calls. Raises Refused, and changes nothing, if it makes no sense now."""
        if isinstance(entry, Undo | Correct):
            return self._amended(entry)
        self._state, calls = fold(self._state, entry)
        self._calls += [(len(self._entries), call) for call in calls]
        self._entries.append(entry)
        self._checkpoints.offer(len(self._entries), self._state)
        return calls

    @property
    def entries(self) -> Sequence[Entry]:
        return self._entries

    @property
    def state(self) -> MatchState:
        """The engine's internal state. It is never stored, so its fields may change between releases."""
        return self._state

    @property
    def calls(self) -> list[tuple[int, Call]]:
        """The calls that the log now gives, each with the index of the entry that made it."""
        return list(self._calls)

    @property
    def ends(self) -> Ends:
        return self._state.context.sides.ends

    def standing(self) -> Standing:
        return standing(self._state)

    def guide(self, position: Position) -> PlacementGuide:
        """Return the set-up faults and targets for the newest position, which has the camera's team labels."""
        return placement_guide(self._state, position)

    def score_sheet(self) -> ScoreSheet:
        """Return the result. Raises Refused until the match is over and every goal is settled."""
        return score_sheet(self._state)

    def goals_of_a_recording(self) -> list[Call]:
        """Return the goals that count without review if the recording ends here."""
        return [goal.call for goal in standing_at_the_end(self._state)]

    def named(self, position: Position) -> Position:
        """The camera's position, with the teams as the match knows them."""
        return self._state.context.sides.label(position)

    def worth_a_look(self, position: Position) -> bool:
        """Whether logging a `Look` at this position would change the state. Few would, so the log stays short."""
        return looked(self._state, Look(position.t, position)) is not self._state

    def _amended(self, entry: Undo | Correct) -> tuple[Call, ...]:
        index = entry.entry
        require(type(index) is int and 0 <= index < len(self._entries), Reason.NO_SUCH_ENTRY)
        require(index not in _undone(self._amendments), Reason.ALREADY_UNDONE)
        if isinstance(entry, Correct):
            require(index not in self._amendments, Reason.NO_SUCH_ENTRY)
            fold(self._state_before(index), entry.instead)
        told = {(call.id, call.query) for _, call in self._calls}
        self._amendments[len(self._entries)] = entry
        self._entries.append(entry)
        was, now = self._replacements, _replacements(self._amendments)
        self._replacements = now
        first = min(n for n in was | now if n not in was or n not in now or was[n] is not now[n])
        self._state = self._refolded(first)
        return tuple(call for _, call in self._calls if (call.id, call.query) not in told)

    def _state_before(self, index: int) -> MatchState:
        start, state = self._checkpoints.before(index)
        for event in filter(None, islice(self._in_force(start), index - start)):
            with suppress(Refused):
                state, _ = fold(state, event)
        return state

    def _in_force(self, start: int) -> Iterator[Event | None]:
        for index, entry in enumerate(self._entries.since(start), start):
            yield None if isinstance(entry, Undo | Correct) else self._replacements.get(index, entry)

    def _refolded(self, changed: int) -> MatchState:
        """Fold the log again from before entry `changed`. Later decisions that no longer make sense are skipped."""
        start, state = self._checkpoints.before(changed)
        self._checkpoints.drop_after(start)
        self._calls = [(index, call) for index, call in self._calls if index < start]
        for index, event in enumerate(self._in_force(start), start):
            try:
                state, calls = fold(state, event) if event else (state, ())
            except Refused:
                calls = ()
            if calls:
                self._calls += [(index, call) for call in calls]
            self._checkpoints.offer(index + 1, state)
        return state


def _undone(amendments: Mapping[int, Undo | Correct]) -> set[int]:
    undone: set[int] = set()
    for index, entry in reversed([*amendments.items()]):
        if index not in undone and isinstance(entry, Undo):
            undone.add(entry.entry)
    return undone


def _replacements(amendments: Mapping[int, Undo | Correct]) -> dict[int, Event | None]:
    """Map the index of each undone or corrected entry to its replacement, or to None if it has none."""
    undone = _undone(amendments)
    instead: dict[int, Event | None] = dict.fromkeys([*undone, *amendments])
    for index, entry in amendments.items():
        if isinstance(entry, Correct) and not {index, entry.entry} & undone and 0 <= entry.entry < index:
            instead[entry.entry] = entry.instead
    return instead
