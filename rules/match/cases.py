"""Helpers for uncertain values. Each is a tuple of possible cases, likeliest first, and is certain if it has one."""

from __future__ import annotations

from collections.abc import Iterable

from rules.conditions.defence import team_known
from rules.conditions.margin import UNKNOWN, Margin
from rules.values.calls import Query
from rules.values.judgement import Verdict
from rules.values.position import Figure, Position, Team

BY_A_CORNER_MM = 250.0  # from the middle of a goal line. The narrowest pitch has its corners at about 300


def cases_of(margin: Margin) -> tuple[bool, ...]:
    """Whether the margin is positive: one case if that is sure, and otherwise both."""
    if margin.surely_yes or margin.surely_no:
        return (margin.surely_yes,)
    return margin.mm > 0, not margin.mm > 0


def cases_of_verdict(verdict: Verdict) -> tuple[bool, ...]:
    return {Verdict.YES: (True,), Verdict.NO: (False,)}.get(verdict, (True, False))


def one_of(margins: Iterable[Margin]) -> Margin:
    """The margin of a piece that was at one of several places, likeliest first. With no places it is unknown."""
    likeliest, *others = [*margins] or [UNKNOWN]
    return likeliest.or_else(others)


def teams_of(figure: Figure | None, likeliest: Team | None = None) -> tuple[Team, ...]:
    """The teams that the figure may belong to, likeliest first. A corner-flick's taker can pass for a spare."""
    by_a_corner = figure is not None and figure.parked and abs(figure.outline.y) > BY_A_CORNER_MM
    if figure and figure.team and team_known(figure) and not by_a_corner:
        return (figure.team,)
    first = (figure.team if figure else None) or likeliest or Team.HOME
    return first, first.opponent


def find(position: Position | None, number: int | None) -> Figure | None:
    for figure in position.figures if position else ():
        if figure.id == number:
            return figure
    return None


def first_doubt(*doubts: tuple[Query, object]) -> Query | None:
    """Return the first query whose condition is true, if any."""
    return next((query for query, in_doubt in doubts if in_doubt), None)
