"""All that a language must say."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from rules.values.calls import Card, Kind, Period, Query, Restart, Sanction
from rules.values.placings import Flaw
from rules.values.position import Team
from rules.values.refusals import Reason


@dataclass(frozen=True, kw_only=True)
class Phrasebook:
    teams: Mapping[Team, str]
    restarts: Mapping[Restart, str]
    periods: Mapping[Period, str]
    cards: Mapping[Card, str]
    sure: Mapping[Kind, str]  # of calls that are not offences
    by_clause: Mapping[tuple[Kind, str], str]
    referred: Mapping[Kind, str]  # where the question is shorter than the statement
    queries: Mapping[Query, str]
    against: str
    offences: Mapping[str, str]  # by clause
    sanctions: Mapping[Sanction, str]
    retaken: str
    figure: str
    flaws: Mapping[Flaw, str]
    reasons: Mapping[Reason, str]


def by_clause(names: Mapping[str, str]) -> dict[str, str]:
    """Clauses that share a name share a key, with spaces between them."""
    return {rule: name for rules, name in names.items() for rule in rules.split()}
