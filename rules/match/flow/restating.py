"""Keeping a result that was reached under an earlier release's rules."""

from __future__ import annotations

from rules.match.flow.goals import goal_call
from rules.match.flow.state import CENTRE, MatchState, ScoredGoal, Shot, Stage
from rules.values.calls import OWN_GOAL, Call, Kind, Period
from rules.values.copying import replace
from rules.values.events import Restated, SheetGoal, SheetShot

SAME_GOAL_S = 0.1  # a sheet's times are rounded


def restated(match: MatchState, sheet: Restated) -> MatchState:
    """Replace the goals and shots that the log now gives with those of the stored score sheet."""
    sheet = _with_later_amendments(match, sheet)
    goals = tuple(_goal(match, each, sheet.t + n / 1000) for n, each in enumerate(sheet.goals))
    kept = {goal.call.id for goal in goals}
    waiting = () if sheet.final else tuple(g for g in match.goals if not g.counted and g.call.id not in kept)
    match = replace(match, goals=goals + waiting)
    if [(shot.team, shot.scored) for shot in match.shots] != [(shot.team, shot.scored) for shot in sheet.shots]:
        match = replace(match, shots=tuple(_shot(each, sheet.t + n / 1000) for n, each in enumerate(sheet.shots)))
    if not (sheet.final or sheet.shots):
        return match
    periods = [
        match.period,
        Period.SECOND_HALF,
        *(goal.period for goal in goals),
        *[Period.SHOOT_OUT] * len(match.shots),
    ]
    match = replace(match, period=max(periods, key=list(Period).index), clock=match.clock.stopped(match.now))
    return match.at_stage(Stage.BREAK if sheet.final else Stage.PLAYING)


def _with_later_amendments(match: MatchState, sheet: Restated) -> Restated:
    """Make the same changes to the sheet that undos and corrections have since made to the entries before it."""
    if sheet.logged_goals is None or sheet.logged_shots is None:
        return sheet
    counted = ((goal, goal.call.team) for goal in match.goals if goal.counted)
    gained = [SheetGoal(team, g.call.rule == OWN_GOAL, g.period, round(g.played_s, 1)) for g, team in counted if team]
    goals = [*sheet.goals]
    for goal in sheet.logged_goals:
        if goal in gained:
            gained.remove(goal)
        elif goal in goals:
            goals.remove(goal)
    if gained:
        goals = sorted((*goals, *gained), key=lambda goal: (list(Period).index(goal.period), goal.played_s))
    shots = tuple(SheetShot(shot.team, shot.scored) for shot in match.shots)
    if shots != sheet.logged_shots:
        return replace(sheet, goals=tuple(goals), shots=shots, final=False)
    return replace(sheet, goals=tuple(goals))


def _goal(match: MatchState, kept: SheetGoal, t: float) -> ScoredGoal:
    """Return the goal for a line of the sheet. A matching goal in the log is reused, so that it keeps its id."""
    for goal in match.goals:
        if (goal.call.team, goal.period) == (kept.team, kept.period) and abs(
            goal.played_s - kept.played_s
        ) < SAME_GOAL_S:
            return replace(goal, counted=True)
    call = goal_call(t, kept.team, OWN_GOAL if kept.own else "7.1.1")
    return ScoredGoal(call, kept.period, kept.played_s, counted=True, agreed=True)


def _shot(kept: SheetShot, t: float) -> Shot:
    kind = Kind.MISS if kept.scored is False else Kind.GOAL
    return Shot(kept.team, Call(t=t, kind=kind, rule="16.1.4", place=CENTRE, team=kept.team), kept.scored)
