"""The desk's copy of every table's matches. A score is the table's own, never a sum, so nothing can count twice."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from service.desk.protocol.messages import LogMessage, LogRequest, Summary, digest
from service.storage.event_log import EventLog, LogRow
from service.storage.records import Record, compact

LATEST = 5  # calls of a match that are kept in memory


@dataclass
class MatchReplica:
    key: str
    table: int
    summary: Summary
    record: Record  # the summary, as the table sent it
    chain: list[str] = field(default_factory=lambda: [""])
    latest: list[Record] = field(default_factory=list)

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
    """So that no table can write over another's match."""
    return f"{device}.{match}"


class MatchReplicas:
    def __init__(self, event_log: EventLog) -> None:
        self._event_log = event_log
        self.copies: dict[str, MatchReplica] = {}  # oldest first
        self._paired: dict[tuple[int, str | None], MatchReplica] = {}
        for row in reversed(event_log.newest_of_each_match("summary")):
            record, calls = row.body["summary"], self.calls(row.match)
            copy = self._keep(row.match, row.body["table"], Summary.model_validate_json(compact(record)), record)
            copy.chain += _links("", calls)
            copy.latest = calls[-LATEST:]

    def of_pairing(self, table: int, pairing: str) -> MatchReplica | None:
        return self._paired.get((table, pairing))

    def calls(self, key: str) -> list[Record]:
        calls: list[Record] = []
        for row in self._event_log.rows(key, "calls"):
            calls[row.body["after"] :] = row.body["calls"]
        return calls

    def take(self, table: int, part: LogMessage, record: Record) -> None:
        key, rows = key_of(part.device, part.match), []
        copy = self.copies.get(key)
        if not copy or (copy.table, copy.record) != (table, record["summary"]):
            copy = self._keep(key, table, part.summary, record["summary"])
            rows.append(LogRow(key, "summary", {"table": table, "summary": copy.record}))
        if copy.chain[part.after : part.after + 1] == [part.base]:  # else some were missed, and will be asked for
            chain = [*copy.chain[: part.after + 1], *_links(part.base, record["calls"])]
            # The copy is longer than the table's log only if a power cut took the end of that.
            if chain != copy.chain[: len(chain)] or len(copy.chain) > part.total + 1:
                before = copy.latest if part.after + 1 == len(copy.chain) else []
                copy.chain, copy.latest = chain, [*before, *record["calls"]][-LATEST:]
                rows.append(LogRow(key, "calls", {"after": part.after, "calls": record["calls"]}))
        self._event_log.append(rows)

    def want(self, device: str, digests: Mapping[str, str]) -> LogRequest | None:
        """The first match of which the copy is not the table's."""
        for match, theirs in digests.items():
            copy = self.copies.get(key_of(device, match))
            if not copy or copy.digest != theirs:
                chain = copy.chain if copy else [""]
                return LogRequest(match=match, after=len(chain) - 1, base=chain[-1])
        return None

    def _keep(self, key: str, table: int, summary: Summary, record: Record) -> MatchReplica:
        fresh = key not in self.copies
        copy = self.copies.setdefault(key, MatchReplica(key, table, summary, record))
        copy.table, copy.summary, copy.record = table, summary, record
        if fresh or (table, summary.pairing) not in self._paired:  # a table's new Pi takes over its pairing
            self._paired[table, summary.pairing] = copy
        return copy


def _links(base: str, calls: list[Record]) -> Iterator[str]:
    for call in calls:
        yield (base := digest(base, call))
