"""The statistics of a reviewed match, or of one half of it. docs/report.md defines each."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rules.values.calls import Kind
from rules.values.position import Team
from service.reports.reviewed_match import ReviewedCall, ReviewedMatch
from service.reports.score import GoalStatus
from service.reports.statistics import LONGEST_FLICK_S, Outcome, PossessionPeriod

ON_TARGET = (Outcome.GOAL, Outcome.NO_GOAL, Outcome.SAVED, None)
SAME_SHOT_S = 2.0  # a goal that a reader gives this soon after a save or a miss is that shot
KICK_OFF_FLICK_S = 1.0  # it comes just before the kick-off is timed


class TimeWindow(NamedTuple):
    from_s: float
    to_s: float = math.inf

    def holds(self, t: float) -> bool:
        return self.from_s <= t < self.to_s


class StatisticRow(NamedTuple):
    name: str
    home: str
    away: str
    shares: tuple[float, float]  # of the bar, in per cent


class MappedShot(NamedTuple):
    """A shot, placed as if it were taken towards the right."""

    t: float
    team: Team | None  # None for a ball in the goal that, as ruled, was nobody's shot
    outcome: Outcome | None  # None while it awaits review
    place: tuple[int, int] | None
    id: str  # of its card


def windows(match: ReviewedMatch) -> list[TimeWindow]:
    """Return the whole match from its first kick-off, followed by its halves if there is more than one."""
    whole = TimeWindow(match.record.warm_up_until)
    starts = [whole.from_s, *(half.from_s for half in match.halves[1:] if half.from_s > whole.from_s)]
    return [whole, *map(TimeWindow, starts, [*starts[1:], math.inf])] if len(starts) > 1 else [whole]


def calls_in(match: ReviewedMatch, window: TimeWindow) -> list[ReviewedCall]:
    """Return the calls in a window. A possible goal before the first kick-off goes with the first half."""
    early = TimeWindow(0, window.from_s if window.from_s == match.record.warm_up_until else 0)
    return [each for each in match.calls if window.holds(each.t) or (each.now.goal and early.holds(each.t))]


def shots(match: ReviewedMatch, window: TimeWindow) -> list[MappedShot]:
    mapped = []
    for each in (each for each in calls_in(match, window) if each.now.goal):
        at, way = each.stored.struck_at, math.copysign(1, each.stored.call.place.x)
        team, outcome = each.now.shot or (None, None)
        place = (round(way * at.x), round(way * at.y)) if at else None
        mapped.append(MappedShot(each.t, team, outcome, place, each.id))
    given = [(each.now.shot[0], each.t) for each in match.calls if each.now.shot and not each.stored.candidate]
    for number, shot in enumerate(match.record.shots):
        if window.holds(shot.t) and not any(team is shot.team and abs(t - shot.t) < SAME_SHOT_S for team, t in given):
            place = round(shot.end * shot.place.x), round(shot.end * shot.place.y)
            mapped.append(MappedShot(shot.t, shot.team, shot.outcome, place, f"shot-{number}"))
    return sorted(mapped, key=lambda shot: shot.t)


def possession(match: ReviewedMatch) -> list[PossessionPeriod]:
    """Return who had the ball. The spell after an overruled change of possession goes to the team that lost it."""
    periods = list(match.record.possession)
    for each in match.calls:
        if each.now.call.kind is Kind.POSSESSION and not each.now.stands:
            for number, period in enumerate(periods):
                if period.team is each.now.call.team and 0 <= period.from_s - each.t < LONGEST_FLICK_S:
                    periods[number] = replace(period, team=period.team.opponent)
                    break
    return periods


def statistics(match: ReviewedMatch, window: TimeWindow) -> list[StatisticRow]:
    calls, taken, periods = calls_in(match, window), shots(match, window), possession(match)
    early_s = KICK_OFF_FLICK_S * (window.from_s == match.record.warm_up_until)
    flicks = [flick for flick in match.record.flicks if window.from_s - early_s <= flick.t < window.to_s]
    no_touches = [each.now.call for each in calls if each.now.call.kind is Kind.TOUCH and not each.now.stands]

    def row(name: str, count: Callable[[Team], int]) -> StatisticRow:
        home, away = map(count, Team)
        return StatisticRow(name, f"{home}", f"{away}", _shares(home, away))

    def held_s(team: Team) -> float:
        own = (each for each in periods if each.team is team)
        return sum(max(min(each.to_s, window.to_s) - max(each.from_s, window.from_s), 0) for each in own)

    def accuracy(team: Team) -> float | None:
        aimed = [
            flick.hit and not any(no.figure == flick.figure and abs(no.t - flick.t) < 1 for no in no_touches)
            for flick in flicks
            if flick.team is team and (flick.hit or flick.in_play) and flick.attacking
        ]
        return 100 * sum(aimed) / len(aimed) if aimed else None

    scorers = [each.now.goal.team for each in calls if each.now.goal and each.now.goal.standing is GoalStatus.COUNTED]
    held, hits = _shares(*map(held_s, Team)), [*map(accuracy, Team)]
    home_hits, away_hits = ("\N{EN DASH}" if each is None else f"{each:.0f}%" for each in hits)
    return [
        row("goals", scorers.count),
        *([StatisticRow("possession", f"{round(held[0])}%", f"{100 - round(held[0])}%", held)] if any(held) else []),
        row("shots", lambda team: sum(shot.team is team for shot in taken)),
        row("onTarget", lambda team: sum(shot.team is team and shot.outcome in ON_TARGET for shot in taken)),
        row("flicks", lambda team: sum(flick.team is team for flick in flicks)),
        StatisticRow("accuracy", home_hits, away_hits, _shares(hits[0] or 0, hits[1] or 0)),
        row("corners", lambda team: sum(each.now.tally == ("corners", team) for each in calls)),
        row("offences", lambda team: sum(each.now.tally == ("offences", team) for each in calls)),
    ]


def _shares(home: float, away: float) -> tuple[float, float]:
    return (100 * home / (home + away), 100 * away / (home + away)) if home + away else (0.0, 0.0)
