"""Builds the rows of the report's table of statistics."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rules.values.calls import Restart
from rules.values.position import Team
from service.reports.call_evidence import CallEvidence
from service.reports.statistics import CountedShot, MatchStatistics, Outcome


class StatisticRow(NamedTuple):
    label: str
    home: str
    away: str
    shares: tuple[float, float]  # of the bar, in per cent


def since(counts: MatchStatistics, t: float) -> MatchStatistics:
    """Return the statistics from `t` onwards, to leave out a warm-up."""
    later = MatchStatistics()
    later.possession = [
        replace(period, from_s=max(period.from_s, t)) for period in counts.possession if period.to_s > t
    ]
    later.flicks = [flick for flick in counts.flicks if flick.t >= t - 1]  # the kick-off's own comes just before it
    later.shots = [shot for shot in counts.shots if shot.t >= t]
    return later


def statistics(counts: MatchStatistics, all_evidence: list[CallEvidence]) -> list[StatisticRow]:
    def row(label: str, count: Callable[[Team], float]) -> StatisticRow:
        home, away = map(count, Team)
        return StatisticRow(label, f"{home}", f"{away}", _shares(home, away))

    def accuracy(team: Team) -> float | None:
        aimed = [f.hit for f in counts.flicks if f.team is team and (f.hit or f.in_play) and f.attacking]
        return 100 * sum(aimed) / len(aimed) if aimed else None

    held = _shares(*(sum(s.to_s - s.from_s for s in counts.possession if s.team is team) for team in Team))
    home_held, hits = round(held[0]), [*map(accuracy, Team)]
    home_hits, away_hits = ("\N{EN DASH}" if each is None else f"{each:.0f}%" for each in hits)
    on_target = (Outcome.GOAL, Outcome.NO_GOAL, Outcome.SAVED)
    sure = [evidence.call for evidence in all_evidence if not evidence.call.query]
    return [
        *([StatisticRow("Possession", f"{home_held}%", f"{100 - home_held}%", held)] if any(held) else []),
        row("Shots", lambda team: sum(shot.team is team for shot in counts.shots)),
        row("On target", lambda team: sum(shot.team is team and shot.outcome in on_target for shot in counts.shots)),
        row("Flicks", lambda team: sum(flick.team is team for flick in counts.flicks)),
        StatisticRow("Accuracy", home_hits, away_hits, _shares(hits[0] or 0, hits[1] or 0)),
        row("Corners", lambda team: sum(call.taker is team and call.restart is Restart.CORNER_FLICK for call in sure)),
        row("Offences", lambda team: sum(call.team is team and call.sanction is not None for call in sure)),
    ]


def outcome_of(shot: CountedShot) -> str:
    return "to review" if shot.call and shot.call.query else str(shot.outcome)


def _shares(home: float, away: float) -> tuple[float, float]:
    return (100 * home / (home + away), 100 * away / (home + away)) if home + away else (0.0, 0.0)
