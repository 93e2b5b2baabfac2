"""The desk's replica of every table's matches. Scores are copied and never summed, so no goal can count twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import cast

from service.desk.protocol.messages import JsonObject, LogMessage, LogRequest, Summary, digest
from service.storage.event_log import EventLog, LogRow
from service.storage.records import compact
from service.storage.schemas import IssuedCall, MatchSummary

LATEST = 5  # calls of a match that are kept in memory


@dataclass
class MatchReplica:
    """One match: its summary, its latest calls, and the hash chain of all its calls."""

    key: str
    table: int
    summary: Summary
    record: MatchSummary  # the summary, as the table sent it
    chain: list[str] = field(default_factory=lambda: [""])
    latest: list[IssuedCall] = field(default_factory=list)

    @property
    def device(self) -> str:
        return self.key.partition(".")[0]

    @property
    def match(self) -> str:
        return self.key.partition(".")[2]

    @property
    def digest(self) -> str:
        return digest(self.chain[-1], self.record)


def key_of(device: str, match: str) -> str:
    """Return a match's key at the desk. It includes the device, so that no table can overwrite another's match."""
    return f"{device}.{match}"


class MatchReplicas:
    def __init__(self, event_log: EventLog) -> None:
        self._event_log = event_log
        self.by_key: dict[str, MatchReplica] = {}  # oldest first
        self.version = 0  # counts changes that may alter a final result, for what is costly to work out
        self._by_pairing: defaultdict[tuple[int, str | None], list[MatchReplica]] = defaultdict(list)  # newest first
        for row in reversed(event_log.newest_of_each_match("summary")):
            record, calls = row.body["summary"], self.calls(row.match)
            replica = self._store_summary(
                row.match, row.body["table"], Summary.model_validate_json(compact(record)), record
            )
            replica.chain += _hash_chain("", calls)
            replica.latest = calls[-LATEST:]

    def of_pairing(self, table: int, pairing: str) -> MatchReplica | None:
        """Return the match that stands for a pairing: one that was finished, or else the last to be on the table.

        There are several after a New match on the tablet, or when a table's new Pi takes over its pairing.
        """
        return max(self._by_pairing.get((table, pairing), ()), key=lambda each: each.summary.sheet.final, default=None)

    def mark_present(self, key: str) -> None:
        """Note that a match is on its table now. Past ones may have been copied after it."""
        if replica := self.by_key.get(key):
            attempts = self._by_pairing[replica.table, replica.summary.pairing]
            if replica.summary.pairing and attempts[0] is not replica:
                attempts.sort(key=lambda each: each is not replica)
                self.version += 1

    def calls(self, key: str) -> list[IssuedCall]:
        calls: list[IssuedCall] = []
        for row in self._event_log.rows(key, "calls"):
            calls[row.body["after"] :] = row.body["calls"]
        return calls

    def apply(self, table: int, message: LogMessage, raw: JsonObject) -> None:
        """Store the summary and calls of a log message. `raw` is its JSON, which the digests are made of."""
        key, rows = key_of(message.device, message.match), []
        summary, calls = cast(MatchSummary, raw["summary"]), cast(list[IssuedCall], raw["calls"])
        replica = self.by_key.get(key)
        if not replica or (replica.table, replica.record) != (table, summary):
            replica = self._store_summary(key, table, message.summary, summary)
            rows.append(LogRow(key, "summary", {"table": table, "summary": replica.record}))
        if replica.chain[message.after : message.after + 1] == [
            message.base
        ]:  # else some were missed, and will be asked for
            chain = [*replica.chain[: message.after + 1], *_hash_chain(message.base, calls)]
            # The copy is longer than the table's log only if a power cut took the end of that.
            if chain != replica.chain[: len(chain)] or len(replica.chain) > message.total + 1:
                before = replica.latest if message.after + 1 == len(replica.chain) else []
                replica.chain, replica.latest = chain, [*before, *calls][-LATEST:]
                rows.append(LogRow(key, "calls", {"after": message.after, "calls": calls}))
        self._event_log.append(rows)

    def log_request(self, device: str, digests: Mapping[str, str]) -> LogRequest | None:
        """Return a request for the first match whose replica differs from the table's digest, if any does."""
        for match, theirs in digests.items():
            replica = self.by_key.get(key_of(device, match))
            if not replica or replica.digest != theirs:
                chain = replica.chain if replica else [""]
                return LogRequest(match=match, after=len(chain) - 1, base=chain[-1])
        return None

    def _store_summary(self, key: str, table: int, summary: Summary, record: MatchSummary) -> MatchReplica:
        replica = self.by_key.setdefault(key, MatchReplica(key, table, summary, record))
        self.version += any(each.sheet.final or each.game.full_time for each in (replica.summary, summary))
        replica.table, replica.summary, replica.record = table, summary, record
        attempts = self._by_pairing[table, summary.pairing]
        if not any(each is replica for each in attempts):
            attempts.insert(0, replica)
        return replica


def _hash_chain(base: str, calls: list[IssuedCall]) -> Iterator[str]:
    for call in calls:
        yield (base := digest(base, call))
