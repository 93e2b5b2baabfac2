"""Finds that a referee has a pairing's players the other way round, and turns their match back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from pydantic import JsonValue

from service.desk.protocol.messages import Summary, WireSheet
from service.desk.server.replicas import MatchReplica
from service.settings.parsers import plain
from service.storage.records import compact
from service.storage.schemas import MatchSummary

OTHER_SIDE = {"home": "away", "away": "home"}
SIDE_FIELDS = ("team", "winner", "forfeited_by", "sent_off", "shoot_out_won_by")  # their values are sides


def agreement(sheet: WireSheet, home: Iterable[str | None], away: Iterable[str | None]) -> int:
    """Return how many of a sheet's names are on their own side, less those on the other. Below 0, it is swapped."""
    at_home, visiting = ({plain(name) for name in names if name} for names in (home, away))
    first, second = plain(sheet.home or ""), plain(sheet.away or "")
    return (first in at_home) + (second in visiting) - (first in visiting) - (second in at_home)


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
