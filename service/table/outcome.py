"""How a score sheet counts. The tablet, the printed sheets and the desk all read it here, so they agree."""

from __future__ import annotations

from collections.abc import Iterable

from rules.values.calls import Period
from rules.values.position import Team
from service.storage.schemas import ResultRecord, ScoreRecord
from service.table.schemas import OutcomeView


def leader(score: ScoreRecord) -> Team | None:
    return None if score["home"] == score["away"] else Team.HOME if score["home"] > score["away"] else Team.AWAY


def outcome_of(sheet: ResultRecord, for_a_team: bool = False) -> OutcomeView:
    """Return the outcome. A game of a team match is its two halves, since what follows them is the team's (3.4.1)."""
    score, winner, played_out = sheet["score"], sheet["winner"], sheet["final"] and not sheet["forfeited_by"]
    if for_a_team and not sheet["forfeited_by"]:
        score = _count(goal["team"] for goal in sheet["goals"] if goal["period"] != Period.SUDDEN_DEATH)
        winner = leader(score) if played_out else None
    shoot_out = _count(shot["team"] for shot in sheet["shots"] if shot["scored"]) if sheet["shots"] else None
    golden_goals = (Team(goal["team"]) for goal in sheet["goals"] if goal["period"] == Period.SUDDEN_DEATH)
    return {
        "score": score,
        "winner": winner and Team(winner),
        "golden_goal": next(golden_goals, None),
        "shoot_out": shoot_out,
        "shoot_out_winner": leader(shoot_out) if shoot_out and played_out else None,
    }


def _count(scorers: Iterable[Team]) -> ScoreRecord:
    teams = [*scorers]
    return {"home": teams.count(Team.HOME), "away": teams.count(Team.AWAY)}
