"""Builds the competition's JSON view, and its rows for spreadsheets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rules.tournament.matches import Result, ScheduledMatch
from rules.tournament.standings import StandingsRow
from rules.tournament.waves import TableAllocation
from service.desk.server.competition.schemas import (
    CompetitionView,
    RoundView,
    ScheduledMatchView,
    StandingsRowView,
    score_of,
)
from service.desk.server.competition.state import DeskCompetition
from service.reports.spreadsheets import Cell, csv_bytes
from service.settings import Settings

STANDINGS_COLUMNS = (
    "group position player club played won drawn lost byes goals_for goals_against goal_difference points "
    "opponents_points ahead_by withdrawn"
)
TEAM_STANDINGS_COLUMNS = STANDINGS_COLUMNS.replace("player", "team") + " games_for games_against"


def competition_view(competition: DeskCompetition) -> CompetitionView:
    state = competition.state
    return {
        "settings": competition.record,
        "started": bool(competition.fixtures),
        "criteria": [*competition.criteria],
        "groups": [
            {"name": competition.group_name(group), "rows": [*map(_row_view, rows)]}
            for group, rows in enumerate(state.standings)
        ],
        "rounds": [_round_view(competition, number) for number in range(len(state.rounds))],
        "current": state.current_round,
        "proposal": competition.proposal(),
        "winner": state.winner,
    }


def standings_csv(competition: DeskCompetition, settings: Settings) -> bytes:
    entries = {entry["id"]: entry for entry in competition.record["entries"]}
    teams = competition.record["teams"]

    def rows() -> Iterator[Sequence[Cell]]:
        for group, ranked in enumerate(competition.state.standings):
            for position, row in enumerate(ranked, 1):
                entry = entries[row.player]
                yield (
                    *(competition.group_name(group), position, entry["name"], entry["club"]),
                    *(row.played, row.won, row.drawn, row.lost, row.byes, row.goals_for, row.goals_against),
                    *(row.difference, row.points, row.opponents_points, row.ahead_by, entry["withdrawn"]),
                    *((row.games_for, row.games_against) if teams else ()),
                )

    return csv_bytes(TEAM_STANDINGS_COLUMNS if teams else STANDINGS_COLUMNS, rows(), settings)


def _row_view(row: StandingsRow) -> StandingsRowView:
    return {
        "player": row.player,
        "played": row.played,
        "won": row.won,
        "drawn": row.drawn,
        "lost": row.lost,
        "byes": row.byes,
        "goals_for": row.goals_for,
        "goals_against": row.goals_against,
        "games_for": row.games_for,
        "games_against": row.games_against,
        "points": row.points,
        "opponents_points": row.opponents_points,
        "ahead_by": row.ahead_by,
    }


def _round_view(competition: DeskCompetition, number: int) -> RoundView:
    state = competition.state
    planned = {each.match.slot: each for each in competition.allocations(number) if len(each.match.players) == 2}
    matches = [_match_view(competition, match, planned.get(match.slot)) for match in state.rounds[number]]
    return {"knock_out": number >= state.knock_out_from, "matches": matches}


def _match_view(
    competition: DeskCompetition, match: ScheduledMatch, plan: TableAllocation | None
) -> ScheduledMatchView:
    fixture, result = competition.fixtures.get(match.slot), match.result
    return {
        "place": match.slot.place,
        "group": competition.group_name(match.group),
        "home": match.home,
        "away": match.away,
        "bye": match.bye,
        "walkover": match.walkover,
        "pairing": fixture.terms.id if fixture else None,
        "tie": fixture.terms.tie if fixture else None,
        "tables": sorted(fixture.pairings if fixture else plan.tables if plan else ()),
        "wave": plan.wave + 1 if plan else None,
        "referee": fixture.terms.referee if fixture else None,
        "score": score_of(result) if result else None,
        "shoot_out_winner": result.shoot_out_winner if isinstance(result, Result) else None,
        "winner": match.winner,
        "outdated": match in competition.state.outdated,
    }
