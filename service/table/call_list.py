"""The calls that a match has issued, kept true through undos, corrections and changes of name."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from rules.match import Match
from rules.match.flow.state import CENTRE
from rules.values.calls import Call, Card, Kind, Period, Query, Restart, Sanction
from rules.values.events import EndPeriod
from rules.values.position import Team
from service.storage.event_log import LogRow
from service.storage.records import compact
from service.storage.schemas import IssuedCall
from service.table.views import MatchDetails, call_view
from service.wording.calls import call_text
from service.wording.catalogue import LANGUAGES

SAME_TIME_S = 0.15  # stored times are rounded

CallContent = tuple[object, ...]  # a call's id, and what it says besides
Retimed = dict[str, tuple[Period, float]]  # by a call's number: its period and time played, where they have changed


class CallList:
    """A call is issued once. An undo withdraws it, and a redo brings back the same one."""

    def __init__(self, rows: Sequence[LogRow], details: MatchDetails, match: Match, withdrawn: Iterable[int]) -> None:
        self.calls = read_calls(rows, details)  # only appended to. A change to earlier calls makes a new list
        self.retimed: Retimed = next((row.body for row in reversed(rows) if row.kind == "retimed"), {})
        self.numbers: dict[str, int] = {}  # of the call that stands, by id
        self.entries: dict[str, int] = {}  # the index of the entry that made it
        self._names = details.names()
        self._contents = {call["number"]: _stored_content(call) for call in self.calls}
        self._last = max([*self._contents, *withdrawn], default=0)
        # The number, by id, of each call that stood when the match was last open, and that the log no longer gives.
        self.kept: dict[str, int] = {}
        self._adopt(match, set(withdrawn))
        self._withdrawn: set[int] = set()
        self._pair_with(match)
        self.edition = self._new_edition()

    def issue(
        self, match: Match, calls: Iterable[tuple[int, Call]], decided: float, details: MatchDetails, by_hand: bool
    ) -> list[IssuedCall]:
        """Add calls, each given with the index of its entry, and return their records."""
        made: list[IssuedCall] = []
        for index, call in calls:
            self._last += 1
            period, played_s = _time_of(match, index, call)
            # A tap may be the first entry to find that time is up. That call is the clock's, not the referee's.
            ran_out = call.kind is Kind.TIME and not isinstance(match.entries[index], EndPeriod)
            issue = {"period": period, "played_s": played_s, "by_hand": by_hand and not ran_out}
            record = cast(IssuedCall, {"number": self._last, **call_view(call, decided, details), **issue})
            if call.card:
                record["card"] = call.card
            made.append(record)
            self._contents[self._last] = _content(call)
            self.numbers[call.id], self.entries[call.id] = self._last, index
        self.calls += made
        return made

    def follow_amendment(self, match: Match) -> list[tuple[int, Call]]:
        """Withdraw, bring back and retime calls as the log now gives them. Return those that were never issued."""
        paired, unissued = self._pair_with(match)
        retimed: Retimed = {}
        for call in self.calls:
            if call["number"] in paired:
                period, played_s = _time_of(match, *paired[call["number"]])
                if period != call["period"] or abs(played_s - call["played_s"]) > SAME_TIME_S:
                    retimed[str(call["number"])] = period, played_s
        if retimed:
            self.calls, self.retimed = _retimed(self.calls, retimed), self.retimed | retimed
            self.edition = self._new_edition()
        return unissued

    def rename(self, details: MatchDetails) -> None:
        if details.names() != self._names:
            self.calls, self._names = [_reworded(call, details) for call in self.calls], details.names()
            self.edition = self._new_edition()

    def withdrawn(self, match: Match, answered: Mapping[str, str]) -> list[int]:
        """Return the numbers of the calls that no longer stand. A dismissed call has its answer to say so."""
        cancelled = (call for call in match.cancelled & self.numbers.keys() if answered.get(call) != "dismiss")
        return sorted(self._withdrawn | {self.numbers[call] for call in cancelled})

    def _adopt(self, match: Match, withdrawn: set[int]) -> None:
        """Keep the calls that stood when the match was last open, whatever today's rules make of the log."""
        given = {_content(call) for _, call in match.calls}
        standing = {number: content for number, content in self._contents.items() if number not in withdrawn}
        unissued = {content[0]: content for content in given - {*standing.values()}}
        for number, content in standing.items():
            if content[0] in unissued and content not in given:
                self._contents[number] = unissued.pop(content[0])
            elif content not in given:
                self.kept[str(content[0])] = number

    def _pair_with(self, match: Match) -> tuple[dict[int, tuple[int, Call]], list[tuple[int, Call]]]:
        """Pair each call that the log gives with the earliest issued that says the same. The rest are withdrawn."""
        free: dict[CallContent, list[int]] = {}
        for number, content in reversed(self._contents.items()):
            free.setdefault(content, []).append(number)
        paired, unissued = {}, []
        for index, call in match.calls:
            if numbers := free.get(_content(call)):
                paired[numbers.pop()] = index, call
            else:
                unissued.append((index, call))
        self._withdrawn = self._contents.keys() - paired.keys() - {*self.kept.values()}
        self.numbers = self.kept | {call.id: number for number, (_, call) in paired.items()}
        self.entries = {call.id: index for index, call in match.calls}
        return paired, unissued

    def _new_edition(self) -> int:
        """Return a number that stands for the names and the changed times, and so is the same after a restart."""
        return zlib.crc32(compact({"names": [*self._names.values()], "times": sorted(self.retimed.items())}).encode())


def read_calls(rows: Iterable[LogRow], details: MatchDetails) -> list[IssuedCall]:
    """Return the calls among a match's rows, with its present names and any corrected times."""
    calls: list[IssuedCall] = []
    retimed: Retimed = {}
    renamed = True
    for row in rows:
        if row.kind == "fixture":
            renamed = (row.body["home"], row.body["away"]) != (details.home, details.away)
        elif row.kind == "call":
            calls.append(_reworded(row.body, details) if renamed else row.body)
        elif row.kind == "retimed":
            retimed = row.body
    return _retimed(calls, retimed)


def _retimed(calls: Iterable[IssuedCall], retimed: Retimed) -> list[IssuedCall]:
    times = ((call, retimed.get(str(call["number"]))) for call in calls)
    return [{**call, "period": time[0], "played_s": time[1]} if time else call for call, time in times]


def _time_of(match: Match, index: int, call: Call) -> tuple[Period, float]:
    reading = match.clock_at(index)
    assert reading
    return reading.period, round(float(reading.played_s(call.t)), 1)


def _content(call: Call) -> CallContent:
    begins = call.period if call.kind is Kind.START else None
    return call.id, call.query, call.restart, call.taker, call.sanction, call.card, begins


def _stored_content(call: IssuedCall) -> CallContent:
    begins = call["period"] if call["kind"] == Kind.START else None
    return call["id"], call["query"], call["restart"], call["taker"], call["sanction"], _card(call), begins


def _card(call: IssuedCall) -> Card | None:
    """Return a call's card. The first release stored it only in the English text."""
    if call["kind"] != Kind.CARD:
        return None
    return cast(Card, call.get("card")) or next((card for card in Card if card in call["text"].lower()), Card.WARNING)


def _reworded(record: IssuedCall, details: MatchDetails) -> IssuedCall:
    if not (record["team"] or record["taker"]):
        return record
    card = _card(record)
    call = Call(
        t=record["t"],
        kind=Kind(record["kind"]),
        rule=record["rule"],
        place=CENTRE,
        team=record["team"] and Team(record["team"]),
        restart=record["restart"] and Restart(record["restart"]),
        taker=record["taker"] and Team(record["taker"]),
        query=record["query"] and Query(record["query"]),
        sanction=record["sanction"] and Sanction(record["sanction"]),
        card=card and Card(card),
    )
    try:
        return {**record, "words": {language: call_text(call, language, details.names()) for language in LANGUAGES}}
    except KeyError:  # it cites a clause that has no words today
        return record
