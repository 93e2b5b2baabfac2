"""A match and its append-only log. Undo, correction and recovery all work by folding the log again."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from rules.match.checkpoints import Checkpoints
from rules.match.compressed_entries import CompressedEntries
from rules.match.flow.goals import standing_at_the_end
from rules.match.flow.observations import looked
from rules.match.flow.state import MatchState
from rules.match.fold import fold
from rules.match.folded_log import ClockReading, FoldedLog
from rules.match.placement_guide import PlacementGuide, placement_guide
from rules.match.sheet import ScoreSheet, score_sheet
from rules.match.standing import Standing, standing
from rules.values.calls import Call, Period
from rules.values.ends import Ends
from rules.values.events import Correct, Decision, Entry, Event, Look, StartPeriod, Undo
from rules.values.position import Position
from rules.values.refusals import Reason, Refused, require
from rules.values.terms import Terms


class Voided(NamedTuple):
    """An entry that another would leave with no effect, or move to another period."""

    entry: int  # its index
    call: Call | None  # the goal, shot, card or forfeit that would leave the score sheet with it
    moved_to: Period | None = None  # the period that the call would count in, if it stays on the sheet


Approval = Callable[[Sequence[Voided]], None]


class Match:
    """Referees one table. To resume a match, pass the `entries` that an earlier Match accepted."""

    def __init__(self, terms: Terms, entries: Iterable[Entry] = ()) -> None:
        self._entries = CompressedEntries(entries)
        self._amendments = {n: entry for n, entry in enumerate(self._entries) if isinstance(entry, Undo | Correct)}
        self._checkpoints = Checkpoints(first := MatchState.before(terms))
        self._replacements = _replacements(self._amendments)
        self._folded = FoldedLog(first)
        self._folded, self._checkpoints = self._refolded(0, self._replacements)

    def add(self, entry: Entry, approve: Approval | None = None) -> tuple[Call, ...]:
        """Log an entry and return the new calls. Raises Refused, and changes nothing, if it makes no sense now.

        If the entry would void others, `approve` is first told which. If that raises, nothing changes either.
        """
        if isinstance(entry, Undo | Correct):
            return self._amended(entry, approve)
        index = len(self._entries)
        if approve and isinstance(entry, StartPeriod):  # which may wipe out the goals of a warm-up
            trial = self._folded.cut(index, self.state)
            trial.apply(index, entry)
            self._ask(approve, trial, -1)
        calls = self._folded.apply(index, entry)
        self._entries.append(entry)
        self._checkpoints.offer(index + 1, self.state)
        return calls

    @property
    def entries(self) -> Sequence[Entry]:
        return self._entries

    @property
    def state(self) -> MatchState:
        """The engine's internal state. It is never stored, so its fields may change between releases."""
        return self._folded.state

    @property
    def calls(self) -> list[tuple[int, Call]]:
        """The calls that the log now gives, each with the index of the entry that made it."""
        return list(self._folded.calls)

    @property
    def void(self) -> set[int]:
        """The indices of the decisions that were not undone, yet have no effect."""
        return self._folded.void()

    @property
    def cancelled(self) -> set[str]:
        """The ids of the goals and shots that were called, and that a later entry has taken away."""
        return self._folded.cancelled()

    @property
    def sheet_calls(self) -> Mapping[int, Call]:
        """The calls that the score sheet rests on, by the index of the entry that made each."""
        return self._folded.on_the_sheet()

    def check(self, event: Event) -> None:
        """Raise Refused if `add` would."""
        fold(self.state, event)

    def calls_since(self, index: int) -> list[tuple[int, Call]]:
        """Return the end of `calls`, from entry `index` on."""
        calls = self._folded.calls
        return calls[bisect_left(calls, index, key=itemgetter(0)) :]

    def clock_at(self, index: int) -> ClockReading | None:
        """Return the clock at a decision, or at an entry that made a call."""
        return self._folded.readings.get(index)

    @property
    def ends(self) -> Ends:
        return self.state.context.sides.ends

    def standing(self) -> Standing:
        return standing(self.state)

    def guide(self, position: Position) -> PlacementGuide:
        """Return the set-up faults and targets for the newest position, which has the camera's team labels."""
        return placement_guide(self.state, position)

    def score_sheet(self) -> ScoreSheet:
        """Return the result. Raises Refused until the match is over and every goal is settled."""
        return score_sheet(self.state)

    def goals_of_a_recording(self) -> list[Call]:
        """Return the goals that count without review if the recording ends here."""
        return [goal.call for goal in standing_at_the_end(self.state)]

    def named(self, position: Position) -> Position:
        """The camera's position, with the teams as the match knows them."""
        return self.state.context.sides.label(position)

    def worth_a_look(self, position: Position) -> bool:
        """Whether logging a `Look` at this position would change the state. Few would, so the log stays short."""
        return looked(self.state, Look(position.t, position)) is not self.state

    def _amended(self, entry: Undo | Correct, approve: Approval | None) -> tuple[Call, ...]:
        index = entry.entry
        require(type(index) is int and 0 <= index < len(self._entries), Reason.NO_SUCH_ENTRY)
        require(index not in _undone(self._amendments), Reason.ALREADY_UNDONE)
        if isinstance(entry, Correct):
            require(index not in self._amendments, Reason.NO_SUCH_ENTRY)
            fold(self._state_before(index), entry.instead)
        amendments = {**self._amendments, len(self._entries): entry}
        was, now = self._replacements, _replacements(amendments)
        first = min(n for n in was | now if n not in was or n not in now or was[n] is not now[n])
        folded, checkpoints = self._refolded(first, now)
        if approve:
            self._ask(approve, folded, first)
        told = {_content(call) for _, call in self._folded.calls}
        self._entries.append(entry)
        self._amendments, self._replacements, self._folded, self._checkpoints = amendments, now, folded, checkpoints
        checkpoints.offer(len(self._entries), folded.state)
        return tuple(call for _, call in folded.calls if _content(call) not in told)

    def _ask(self, approve: Approval, after: FoldedLog, changed: int) -> None:
        """Tell `approve` of the entries after `changed` that would lose their effect `after`, or their period."""
        sheet, kept = self._folded.on_the_sheet(), after.on_the_sheet()
        lost = {n for n, call in sheet.items() if n not in kept or kept[n].id != call.id}
        lost |= after.void() - self.void
        periods = {n: after.readings[n].period for n in sheet.keys() - lost}
        moved = {n: period for n, period in periods.items() if period is not self._folded.readings[n].period}
        if voided := sorted(n for n in lost | moved.keys() if n > changed):
            approve([Voided(n, sheet.get(n), moved.get(n)) for n in voided])

    def _state_before(self, index: int) -> MatchState:
        start, state = self._checkpoints.before(index)
        for number, entry in enumerate(islice(self._entries.since(start), index - start), start):
            if event := _in_force(number, entry, self._replacements):
                with suppress(Refused):
                    state, _ = fold(state, event)
        return state

    def _refolded(self, changed: int, replacements: Mapping[int, Event | None]) -> tuple[FoldedLog, Checkpoints]:
        """Fold the log again from before entry `changed`. Later decisions that no longer make sense are skipped."""
        start, state = self._checkpoints.before(changed)
        folded, checkpoints = self._folded.cut(start, state), self._checkpoints.up_to(start)
        for index, entry in enumerate(self._entries.since(start), start):
            if event := _in_force(index, entry, replacements):
                folded.apply_or_skip(index, event)
            elif isinstance(entry, Decision):
                folded.pass_over(index, entry)
            checkpoints.offer(index + 1, folded.state)
        return folded, checkpoints


def _in_force(index: int, entry: Entry, replacements: Mapping[int, Event | None]) -> Event | None:
    return None if isinstance(entry, Undo | Correct) else replacements.get(index, entry)


def _content(call: Call) -> tuple[object, ...]:
    """Return what a call says. Its id alone does not tell a yellow card from a red one."""
    return call.id, call.query, call.card, call.period, call.restart, call.taker, call.sanction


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
