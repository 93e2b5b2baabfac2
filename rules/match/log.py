"""A match and its append-only log. Undo, correction and recovery are all the same refolding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from rules.match.bookmarks import Bookmarks
from rules.match.flow.goals import standing_at_the_end
from rules.match.flow.state import MatchState
from rules.match.flow.table import looked
from rules.match.fold import fold
from rules.match.ledger import Ledger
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
    """`entries` is a log that an earlier Match accepted."""

    def __init__(self, terms: Terms, entries: Iterable[Entry] = ()) -> None:
        self._entries = Ledger(entries)
        self._amendments = {n: entry for n, entry in enumerate(self._entries) if isinstance(entry, Undo | Correct)}
        self._bookmarks = Bookmarks(MatchState.before(terms))
        self._calls: list[tuple[int, Call]] = []
        self._instead = _instead(self._amendments)
        self._state = self._refolded(0)

    def add(self, entry: Entry) -> tuple[Call, ...]:
        """Returns the new calls. Raises Refused, and changes nothing, if the entry makes no sense now."""
        if isinstance(entry, Undo | Correct):
            return self._amended(entry)
        self._state, calls = fold(self._state, entry)
        self._calls += [(len(self._entries), call) for call in calls]
        self._entries.append(entry)
        self._bookmarks.offer(len(self._entries), self._state)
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
        return self._state.context.sides.ends

    def standing(self) -> Standing:
        return standing(self._state)

    def guide(self, position: Position) -> PlacementGuide:
        """For the newest position, as the camera labels it."""
        return placement_guide(self._state, position)

    def score_sheet(self) -> ScoreSheet:
        """Raises Refused until the match is over and every goal is settled."""
        return score_sheet(self._state)

    def goals_of_a_recording(self) -> list[Call]:
        """Those that count without review, if it ends here."""
        return [goal.call for goal in standing_at_the_end(self._state)]

    def named(self, position: Position) -> Position:
        """The camera's position, with the teams as the match knows them."""
        return self._state.context.sides.label(position)

    def worth_a_look(self, position: Position) -> bool:
        """Whether a `Look` at it would tell the match something. Few do, so the log stays short."""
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
        was, now = self._instead, _instead(self._amendments)
        self._instead = now
        first = min(n for n in was | now if n not in was or n not in now or was[n] is not now[n])
        self._state = self._refolded(first)
        return tuple(call for _, call in self._calls if (call.id, call.query) not in told)

    def _state_before(self, index: int) -> MatchState:
        start, state = self._bookmarks.before(index)
        for event in filter(None, islice(self._in_force(start), index - start)):
            with suppress(Refused):
                state, _ = fold(state, event)
        return state

    def _in_force(self, start: int) -> Iterator[Event | None]:
        for index, entry in enumerate(self._entries.since(start), start):
            yield None if isinstance(entry, Undo | Correct) else self._instead.get(index, entry)

    def _refolded(self, changed: int) -> MatchState:
        """A later decision that an amendment leaves senseless is passed over."""
        start, state = self._bookmarks.before(changed)
        self._bookmarks.drop_after(start)
        self._calls = [each for each in self._calls if each[0] < start]
        for index, event in enumerate(self._in_force(start), start):
            try:
                state, calls = fold(state, event) if event else (state, ())
            except Refused:
                calls = ()
            if calls:
                self._calls += [(index, call) for call in calls]
            self._bookmarks.offer(index + 1, state)
        return state


def _undone(amendments: Mapping[int, Undo | Correct]) -> set[int]:
    undone: set[int] = set()
    for index, entry in reversed([*amendments.items()]):
        if index not in undone and isinstance(entry, Undo):
            undone.add(entry.entry)
    return undone


def _instead(amendments: Mapping[int, Undo | Correct]) -> dict[int, Event | None]:
    """What stands in place of each entry that does not stand itself."""
    undone = _undone(amendments)
    instead: dict[int, Event | None] = dict.fromkeys([*undone, *amendments])
    for index, entry in amendments.items():
        if isinstance(entry, Correct) and not {index, entry.entry} & undone and 0 <= entry.entry < index:
            instead[entry.entry] = entry.instead
    return instead
