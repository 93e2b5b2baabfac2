"""Keeps one copy of each figure that has not moved.

The pipe makes a new copy for every fact, and a match keeps all its facts, so they would fill the memory by the hour.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from rules.values.facts import Fact, Flick, Placed, Rest, Touch
from rules.values.position import Figure, Position
from service.live.messages import Report


def shared(report: Report) -> Report:
    return replace(report, facts=tuple(map(_fact, report.facts))) if report.facts else report


def _fact(fact: Fact) -> Fact:
    if isinstance(fact, Flick):
        return replace(fact, before=_position(fact.before))
    return replace(fact, position=_position(fact.position)) if isinstance(fact, Touch | Rest | Placed) else fact


def _position(position: Position) -> Position:
    return replace(position, figures=tuple(map(_first_copy, position.figures)))


@lru_cache(maxsize=256)
def _first_copy(figure: Figure) -> Figure:
    return figure
