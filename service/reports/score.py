"""The score of a recording, and what is still open in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rules.values.calls import Call, Kind, Query
from rules.values.position import Team
from service.reports.call_evidence import CallEvidence

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class GoalStatus(StrEnum):
    COUNTED = "counted"
    OPEN = "open"
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class GoalCandidate:
    """A call that is a goal, or that a reader might make one."""

    t: float
    team: Team
    standing: GoalStatus
    ends_in_doubt: bool = False


def claims_of(
    exhibits: Sequence[CallEvidence],
    counted: Collection[str],
    warm_up_until: float | None,
    ends_in_doubt: Callable[[Call], object] = lambda call: False,
) -> dict[int, GoalCandidate]:
    """By the exhibit's index. `counted` holds the ids of the goals that the rules count."""
    claims: dict[int, GoalCandidate] = {}
    for index, exhibit in enumerate(exhibits):
        call = exhibit.call
        if call.kind in (Kind.GOAL, Kind.NO_GOAL) or (call.kind is Kind.OUT and call.query is Query.GOAL_MOUTH):
            doubted = bool(ends_in_doubt(call))
            if call.id in counted and call.t >= (warm_up_until or 0) and not doubted:
                standing = GoalStatus.COUNTED
            else:
                standing = GoalStatus.OPEN if call.query or call.kind is Kind.GOAL else GoalStatus.DISMISSED
            # A kick-off can turn a doubtful call into a goal, which is then called again for the same moment.
            claims = {number: claim for number, claim in claims.items() if claim.t != call.t}
            team = call.team if call.kind is Kind.GOAL and call.team else exhibit.attacker
            claims[index] = GoalCandidate(call.t, team, standing, doubted)
    return claims


def goals(claims: Collection[GoalCandidate], team: Team) -> int:
    return sum(claim.team is team and claim.standing is GoalStatus.COUNTED for claim in claims)


def to_review(claims: Collection[GoalCandidate]) -> str:
    count = sum(claim.standing is GoalStatus.OPEN for claim in claims)
    return f"{NUMBERS[count] if count < len(NUMBERS) else count} to review" if count else ""


def score_words(claims: Collection[GoalCandidate]) -> str:
    """Such as "2-1, one to review"."""
    return ", ".join(filter(None, ["-".join(str(goals(claims, team)) for team in Team), to_review(claims)]))
