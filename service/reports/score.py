"""The score of a recording, and what is still open in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rules.values.calls import Call, Kind, Query
from rules.values.position import Team
from service.reports.call_evidence import CallEvidence
from service.reports.words import Words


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


def goal_candidates(
    all_evidence: Sequence[CallEvidence],
    counted: Collection[str],
    warm_up_until: float | None,
    ends_in_doubt: Callable[[Call], object] = lambda call: False,
) -> dict[int, GoalCandidate]:
    """Return the calls that are or may be goals, by index. `counted` has the ids of those that the rules count."""
    candidates: dict[int, GoalCandidate] = {}
    for index, evidence in enumerate(all_evidence):
        call = evidence.call
        if call.kind in (Kind.GOAL, Kind.NO_GOAL) or (call.kind is Kind.OUT and call.query is Query.GOAL_MOUTH):
            doubted = bool(ends_in_doubt(call))
            if call.id in counted and call.t >= (warm_up_until or 0) and not doubted:
                standing = GoalStatus.COUNTED
            else:
                standing = GoalStatus.OPEN if call.query or call.kind is Kind.GOAL else GoalStatus.DISMISSED
            # A kick-off can turn a doubtful call into a goal, which is then called again for the same moment.
            candidates = {number: candidate for number, candidate in candidates.items() if candidate.t != call.t}
            team = call.team if call.kind is Kind.GOAL and call.team else evidence.attacker
            candidates[index] = GoalCandidate(call.t, team, standing, doubted)
    return candidates


def goals(candidates: Collection[GoalCandidate], team: Team) -> int:
    return sum(candidate.team is team and candidate.standing is GoalStatus.COUNTED for candidate in candidates)


def to_review(candidates: Collection[GoalCandidate], words: Words) -> str:
    count = sum(candidate.standing is GoalStatus.OPEN for candidate in candidates)
    return words.counted("toReview", count) if count else ""


def score_words(candidates: Collection[GoalCandidate], words: Words) -> str:
    """Return the score as text, such as "2-1, one to review"."""
    score = "-".join(str(goals(candidates, team)) for team in Team)
    return ", ".join(filter(None, [score, to_review(candidates, words)]))
