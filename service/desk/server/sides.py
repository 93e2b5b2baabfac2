"""Finds that a referee has a pairing's players the other way round, and turns their match back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import cast

from pydantic import JsonValue

from service.desk.protocol.messages import Summary
from service.desk.server.replicas import MatchReplica
from service.settings.parsers import plain
from service.storage.records import compact
from service.storage.schemas import MatchSummary

OTHER_SIDE = {"home": "away", "away": "home"}
SIDE_FIELDS = ("team", "winner", "forfeited_by", "sent_off", "shoot_out_won_by")  # their values are sides


@dataclass(frozen=True)
class KnownNames:
    """Every name that a pairing's home and away players have had. A table may still have an earlier one."""

    home: frozenset[str] = frozenset()
    away: frozenset[str] = frozenset()

    @classmethod
    def of(cls, home: Iterable[str], away: Iterable[str]) -> KnownNames:
        return cls(frozenset(map(plain, home)), frozenset(map(plain, away)))

    def crossed_by(self, home: str | None, away: str | None) -> bool:
        """Return whether more of these two names are on the other's side than on their own."""
        first, second = plain(home or ""), plain(away or "")
        return (first in self.away) + (second in self.home) > (first in self.home) + (second in self.away)

    def corrected(self, home: str, away: str) -> KnownNames:
        """Add a correction's names. If it swaps the players, their earlier names go with them."""
        first, second = (self.away, self.home) if self.crossed_by(home, away) else (self.home, self.away)
        return KnownNames(first - {plain(away)} | {plain(home)}, second - {plain(home)} | {plain(away)})


def with_sides_swapped(replica: MatchReplica) -> MatchReplica:
    """Return a copy whose summary has home and away exchanged. Its calls are left as they were issued."""
    record = cast(MatchSummary, _swapped(cast(JsonValue, replica.record)))
    return replace(replica, record=record, summary=Summary.model_validate_json(compact(record)))


def _swapped(value: JsonValue, field: str = "") -> JsonValue:
    if isinstance(value, dict):
        return {OTHER_SIDE.get(key, key): _swapped(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_swapped(each) for each in value]
    return OTHER_SIDE.get(value, value) if field in SIDE_FIELDS and isinstance(value, str) else value
