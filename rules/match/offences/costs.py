"""What each offence costs, whether the camera saw it or the referee did."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rules.values.calls import Kind, Restart, Sanction


class Cost(NamedTuple):
    sanction: Sanction
    restart: Restart | None = None  # for the other team. A free-flick may become direct, or a penalty, by its place


Escalation = tuple[Cost, ...]  # the cost of the first offence in a match, then of each repeat


class OffenceCosts(NamedTuple):
    attacker: Escalation
    defender: Escalation


BACK, FLY_BACK, CHANGE = Cost(Sanction.BACK), Cost(Sanction.FLY_BACK), Cost(Sanction.CHANGE)
BACK_AND_CHANGE, RETAKE, WARNING = Cost(Sanction.BACK_AND_CHANGE), Cost(Sanction.RETAKE), Cost(Sanction.WARNING)
GOAL, MISS, LOSE_BLOCK = Cost(Sanction.GOAL), Cost(Sanction.MISS), Cost(Sanction.LOSE_BLOCK)
FREE_FLICK, PENALTY = Cost(Sanction.RESTART, Restart.FREE_FLICK), Cost(Sanction.RESTART, Restart.PENALTY_FLICK)
FLICK_IN = Cost(Sanction.RESTART, Restart.FLICK_IN)


def _each(rules: str, *escalation: Cost, defender: Cost | None = None) -> dict[str, OffenceCosts]:
    return dict.fromkeys(rules.split(), OffenceCosts(escalation, (defender,) if defender else escalation))


COSTS: Mapping[str, OffenceCosts] = {
    **_each("1.1.1 1.1.2 1.1.3 1.2.3 1.4.1 2.1.4 2.3.8 4.3.10 5.5.1 6.2.8", BACK_AND_CHANGE, defender=BACK),
    **_each("1.1.4", CHANGE, defender=LOSE_BLOCK),
    **_each("1.2.2", FREE_FLICK, defender=BACK),
    **_each("1.3.2", Cost(Sanction.LOSE_FIGURES)),
    **_each("1.4.2 6.2.2 6.2.6", LOSE_BLOCK),
    **_each("2.1.5 2.1.7 5.1.3 6.2.1 6.2.4 6.2.7 6.2.10 6.2.13 8.1.13", BACK),
    **_each("10.2.3 10.2.4 10.2.5 13.2.2 13.2.3 13.2.5 13.2.11 15.2.2 15.2.3 15.2.4", BACK),
    **_each("12.4.3 12.5.3 12.5.4 12.5.5 12.5.6 12.5.7 12.5.9 12.5.10 12.6.2 12.6.4 12.6.6 12.6.7 9.1.5", BACK),
    **_each("5.3.5 6.2.5", FLY_BACK),
    **_each("2.1.8 5.3.3 5.3.4 5.3.6 5.3.7 9.2.6 9.2.7 9.2.8 9.2.9 12.4.2 12.5.8 12.5.11", BACK_AND_CHANGE),
    **_each("4.2.6 10.2.9 11.2.6 13.2.13 14.2.9 15.2.7", BACK_AND_CHANGE),
    **_each("8.1.10 9.1.1 9.1.3 9.1.6 9.2.1 12.5.1 13.2.14", CHANGE),
    **_each("5.2.6 9.1.2 9.1.4 9.1.7", WARNING, CHANGE),
    **_each("2.1.6 5.2.1 5.3.1 5.4.2 5.6.3 12.2.1 12.2.5 12.3.2", FREE_FLICK),
    **_each("5.6.1 5.6.2", WARNING, FREE_FLICK),
    **_each("4.2.5", RETAKE, Cost(Sanction.RESTART, Restart.KICK_OFF)),
    **_each("14.2.8", RETAKE, Cost(Sanction.RESTART, Restart.GOAL_FLICK)),
    **_each("7.1.3", GOAL),
    **_each("7.1.4 11.2.4 16.2.9", RETAKE, GOAL),
    **_each("8.1.5 8.1.6 8.1.8", RETAKE, PENALTY),
    **_each("8.1.7", WARNING, PENALTY),
    **_each("8.1.9", LOSE_BLOCK, PENALTY),
    **_each("11.1.2", PENALTY),
    **_each("11.2.5 16.2.8", MISS),
    **_each("13.2.8", WARNING, FLICK_IN),
    **_each("13.2.10", WARNING),
    **_each("13.2.12", FLICK_IN),
    **_each("15.2.6", RETAKE, FREE_FLICK),
    **_each("16.2.2", WARNING, MISS),
    **_each("16.2.6", WARNING, GOAL),
}
COUNTED_WITH = {"8.1.6": "8.1.5", "8.1.8": "8.1.5", "9.1.4": "9.1.2"}
NAMED = {"5.2.1": Kind.FLICK_LIMIT, "5.3.1": Kind.FOUL} | dict.fromkeys(("12.2.1", "12.2.5", "12.3.2"), Kind.OFFSIDE)


def needs_place(rule: str) -> bool:
    """Return whether the offence may cost a restart that is taken where it happened."""
    return any(cost in (FREE_FLICK, FLICK_IN) for escalation in COSTS[rule] for cost in escalation)


def kind_of(rule: str, sanction: Sanction) -> Kind:
    if sanction in (Sanction.BACK, Sanction.FLY_BACK, Sanction.BACK_AND_CHANGE):
        return Kind.BACK
    keeping = rule.startswith(("8.", "9.")) or rule in ("11.2.4", "16.2.9")
    return NAMED.get(rule, Kind.KEEPER if keeping else Kind.OFFENCE)
