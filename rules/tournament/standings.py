"""Ranks players by points and then by stated tie-breaks."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby, pairwise

from rules.tournament.matches import ScheduledMatch, TeamResult

WIN, DRAW = 3, 1  # points


class Criterion(StrEnum):
    POINTS = "points"
    HEAD_TO_HEAD_POINTS = "head_to_head_points"
    HEAD_TO_HEAD_DIFFERENCE = "head_to_head_difference"
    HEAD_TO_HEAD_GOALS = "head_to_head_goals"
    HEAD_TO_HEAD_GAMES = "head_to_head_games"  # the difference in games, as is the next
    GAME_DIFFERENCE = "game_difference"
    OPPONENTS_POINTS = "opponents_points"  # the Buchholz score
    GOAL_DIFFERENCE = "goal_difference"
    GOALS = "goals"
    PLAY_OFF = "play_off"  # the organiser's order, after a shoot-out or lots
    SEED = "seed"


HEAD_TO_HEAD = (Criterion.HEAD_TO_HEAD_POINTS, Criterion.HEAD_TO_HEAD_DIFFERENCE, Criterion.HEAD_TO_HEAD_GOALS)
OVERALL = (Criterion.GOAL_DIFFERENCE, Criterion.GOALS, Criterion.PLAY_OFF, Criterion.SEED)
GROUP_CRITERIA = (Criterion.POINTS, *HEAD_TO_HEAD, *OVERALL)
SWISS_CRITERIA = (Criterion.POINTS, Criterion.OPPONENTS_POINTS, *OVERALL)
TEAM_OVERALL = (Criterion.GAME_DIFFERENCE, *OVERALL)
TEAM_GROUP_CRITERIA = (Criterion.POINTS, Criterion.HEAD_TO_HEAD_POINTS, Criterion.HEAD_TO_HEAD_GAMES, *TEAM_OVERALL)
TEAM_SWISS_CRITERIA = (Criterion.POINTS, Criterion.OPPONENTS_POINTS, *TEAM_OVERALL)


@dataclass
class StandingsRow:
    player: int
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0  # those that score as a win
    goals_for: int = 0
    goals_against: int = 0
    games_for: int = 0  # in team matches
    games_against: int = 0
    opponents_points: int = 0
    ahead_by: Criterion | None = None  # what puts it above the next row

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def points(self) -> int:
        return WIN * (self.won + self.byes) + DRAW * self.drawn

    @property
    def difference(self) -> int:
        return self.goals_for - self.goals_against

    @property
    def game_difference(self) -> int:
        return self.games_for - self.games_against


def standings(
    players: Sequence[int],
    matches: Collection[ScheduledMatch],
    criteria: Sequence[Criterion],
    play_off: Sequence[int] = (),
    byes: Iterable[int] = (),
) -> list[StandingsRow]:
    """Return the players' rows, best first. Head-to-head counts the matches among all who are level on points.

    `criteria` end with the play-off and the seeding. A play-off is named only where it has overturned the seeding.
    """
    rows = _totals(players, matches)
    for player in byes:
        rows[player].byes += 1
    for match in matches:
        if match.result:
            home, away = (rows[player] for player in match.players)
            home.opponents_points += away.points
            away.opponents_points += home.points
    among_level: dict[int, StandingsRow] = {}
    for _, level in groupby(sorted(rows.values(), key=lambda row: row.points), key=lambda row: row.points):
        among_level |= _totals([row.player for row in level], matches)

    def merit(row: StandingsRow) -> list[int]:
        among = among_level[row.player]
        figures = {
            Criterion.POINTS: row.points,
            Criterion.HEAD_TO_HEAD_POINTS: among.points,
            Criterion.HEAD_TO_HEAD_DIFFERENCE: among.difference,
            Criterion.HEAD_TO_HEAD_GOALS: among.goals_for,
            Criterion.HEAD_TO_HEAD_GAMES: among.game_difference,
            Criterion.GAME_DIFFERENCE: row.game_difference,
            Criterion.OPPONENTS_POINTS: row.opponents_points,
            Criterion.GOAL_DIFFERENCE: row.difference,
            Criterion.GOALS: row.goals_for,
        }
        return [figures[criterion] for criterion in criteria if criterion in figures]

    by_merit = groupby(sorted(rows.values(), key=merit, reverse=True), key=merit)  # equals keep their seeding
    ranked = [rows[each] for _, tied in by_merit for each in _after_play_off([row.player for row in tied], play_off)]
    for row, below in pairwise(ranked):
        as_seeded = players.index(row.player) < players.index(below.player)
        row.ahead_by = next(
            (c for c, ours, theirs in zip(criteria, merit(row), merit(below), strict=False) if ours != theirs),
            Criterion.SEED if as_seeded else Criterion.PLAY_OFF,
        )
    return ranked


def _after_play_off(tied: Sequence[int], play_off: Sequence[int]) -> list[int]:
    """Return players who are level, with those of the play-off in its order. The others keep their places."""
    order = iter(sorted((player for player in tied if player in play_off), key=play_off.index))
    return [next(order) if player in play_off else player for player in tied]


def _totals(players: Sequence[int], matches: Iterable[ScheduledMatch]) -> dict[int, StandingsRow]:
    """Add up the matches that these players have played against each other. A shoot-out leaves a draw a draw."""
    rows = {player: StandingsRow(player) for player in players}
    for match in matches:
        if (result := match.result) and match.home in rows and match.away in rows:
            goals, score = (result.home, result.away), result.score
            for row, ours, theirs in ((rows[match.home], 0, 1), (rows[match.away], 1, 0)):
                row.won += score[ours] > score[theirs]
                row.drawn += score[ours] == score[theirs]
                row.lost += score[ours] < score[theirs]
                row.goals_for += goals[ours]
                row.goals_against += goals[theirs]
                if isinstance(result, TeamResult):
                    row.games_for += score[ours]
                    row.games_against += score[theirs]
    return rows
