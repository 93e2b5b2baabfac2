"""How a team match stands. It is computed from the four games and the rulings, so late reports do no harm."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from rules.match.team.first_goal import FirstGoalRuling, TimeInterval, first_to_score
from rules.match.team.game import TABLES, TableGame
from rules.values.calls import Period
from rules.values.position import Team
from rules.values.terms import Draw


class TieStage(StrEnum):
    HALVES = "halves"
    SUDDEN_DEATH_DUE = "sudden_death_due"
    SUDDEN_DEATH = "sudden_death"
    CONFIRMING = "confirming"  # a goal has ended it, unless a table that is still awaited had an earlier one
    REFERRED = "referred"  # 3.4.5
    SHOOT_OUT_DUE = "shoot_out_due"
    SHOOT_OUT = "shoot_out"
    TWO_RED_CARDS = "two_red_cards"  # each team has a red card, until the later one is undone
    OVER = "over"


class DecidedBy(StrEnum):
    GAMES = "games"
    GOAL_DIFFERENCE = "goal_difference"
    SUDDEN_DEATH = "sudden_death"
    SHOOT_OUT = "shoot_out"
    RED_CARD = "red_card"


class TieGoal(NamedTuple):
    key: str
    table: int
    team: Team


@dataclass(frozen=True, kw_only=True)
class Tie:
    stage: TieStage
    games: Mapping[Team, int]  # games won, or currently led
    goals: Mapping[Team, int]  # in the halves
    winner: Team | None = None
    how: DecidedBy | None = None
    golden_goals: tuple[TieGoal, ...] = ()  # those that count
    ruling: FirstGoalRuling | None = None  # which of them came first
    set_aside: frozenset[str] = frozenset()
    awaited: tuple[int, ...] = ()  # the tables that it waits for


def goal_key(table: int, goal: str) -> str:
    return f"{table}/{goal}"


def tie_standing(
    games: Mapping[int, TableGame], draw: Draw, rulings: Sequence[FirstGoalRuling], windows: Mapping[str, TimeInterval]
) -> Tie:
    """Return how the match stands. `games` is keyed by table, `windows` by `goal_key`; `rulings` is oldest first."""
    won = {team: sum(each.goals(team) > each.goals(team.opponent) for each in games.values()) for team in Team}
    goals = {team: sum(each.goals(team) for each in games.values()) for team in Team}
    now = Tie(stage=TieStage.HALVES, games=won, goals=goals)
    if sent_off := {each.sent_off for each in games.values() if each.sent_off}:
        return _after_red_card(now, sent_off)
    if awaited := tuple(table for table, each in games.items() if not each.full_time):
        return replace(now, awaited=awaited)
    if (leader := _leader(won)) or draw is Draw.STANDS:
        return replace(now, stage=TieStage.OVER, winner=leader, how=DecidedBy.GAMES if leader else None)
    if leader := _leader(goals):  # 3.4.1
        return replace(now, stage=TieStage.OVER, winner=leader, how=DecidedBy.GOAL_DIFFERENCE)
    extra = _in_sudden_death(now, games, rulings, windows) if draw is Draw.SUDDEN_DEATH else None
    return extra or _in_shoot_out(now, games)


def _leader(score: Mapping[Team, int]) -> Team | None:
    return next((team for team in Team if score[team] > score[team.opponent]), None)


def _after_red_card(now: Tie, sent_off: set[Team]) -> Tie:
    """Decide the team match by a red card: that team loses 0-4 (17.1.3)."""
    if len(sent_off) > 1:
        return replace(now, stage=TieStage.TWO_RED_CARDS)
    (loser,) = sent_off
    won = {team: TABLES * (team is not loser) for team in Team}
    return replace(now, stage=TieStage.OVER, games=won, winner=loser.opponent, how=DecidedBy.RED_CARD)


def _in_sudden_death(
    now: Tie, games: Mapping[int, TableGame], rulings: Sequence[FirstGoalRuling], windows: Mapping[str, TimeInterval]
) -> Tie | None:
    """Return how sudden death stands, or None once it has ended level."""
    now = replace(now, set_aside=frozenset(key for each in rulings if each.first is None for key in each.goals))
    scored = [
        (TieGoal(key, table, goal.team), goal.counted)
        for table, each in games.items()
        for goal in each.golden_goals
        if (key := goal_key(table, goal.id)) not in now.set_aside
    ]
    playing = {table for table, each in games.items() if not each.finished(Period.SUDDEN_DEATH)}
    if counted := tuple(goal for goal, counts in scored if counts):
        teams = {goal.key: goal.team for goal in counted}
        ruling = next((each for each in reversed(rulings) if each.goals == teams.keys()), None)
        if ruling and ruling.first not in teams.values():  # a table has since corrected whose its goal was
            ruling = None
        first = ruling.first if ruling else first_to_score(teams, windows)
        if first is None:
            return replace(now, stage=TieStage.REFERRED, golden_goals=counted)
        if not ruling and first.opponent in teams.values():
            ruling = FirstGoalRuling(frozenset(teams), first, by_clock=True)
        doubted = {goal.table for goal, counts in scored if not counts and goal.team is not first}
        awaited = () if ruling and not ruling.by_clock else tuple(sorted(playing | doubted))
        now = replace(now, golden_goals=counted, ruling=ruling, awaited=awaited)
        if awaited:
            return replace(now, stage=TieStage.CONFIRMING)
        return replace(now, stage=TieStage.OVER, winner=first, how=DecidedBy.SUDDEN_DEATH)
    periods = {each.period for each in games.values()}
    awaited = tuple(table for table, each in games.items() if table in playing or each.golden_goals)
    if Period.SHOOT_OUT in periods or not awaited:
        return None
    stage = TieStage.SUDDEN_DEATH if Period.SUDDEN_DEATH in periods else TieStage.SUDDEN_DEATH_DUE
    return replace(now, stage=stage, awaited=awaited)


def _in_shoot_out(now: Tie, games: Mapping[int, TableGame]) -> Tie:
    """Return how the shoot-out stands. It has one player for each team, on any of the tables (3.4.6)."""
    shooting = {table: each.shoot_out_won_by for table, each in games.items() if each.period is Period.SHOOT_OUT}
    winners = {team for team in shooting.values() if team}
    if len(winners) == 1:
        return replace(now, stage=TieStage.OVER, winner=winners.pop(), how=DecidedBy.SHOOT_OUT)
    return replace(now, stage=TieStage.SHOOT_OUT if shooting else TieStage.SHOOT_OUT_DUE, awaited=tuple(shooting))
