"""The values that a competition is made of: entries, matches and results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from rules.values.position import Team

Pair = tuple[int | None, int | None]  # home and away. None is a bye


@dataclass(frozen=True)
class Entrant:
    id: int
    club: str | None = None
    group: int | None = None  # the one that the organiser chose, counted from 0
    withdrawn: bool = False


class Result(NamedTuple):
    home: int
    away: int
    shoot_out_winner: Team | None = None

    @property
    def winner(self) -> Team | None:
        if self.home == self.away:
            return self.shoot_out_winner
        return Team.HOME if self.home > self.away else Team.AWAY

    @property
    def score(self) -> tuple[int, int]:
        return self.home, self.away

    def reversed(self) -> Result:
        return Result(self.away, self.home, self.shoot_out_winner.opponent if self.shoot_out_winner else None)


class TeamResult(NamedTuple):
    """A team match's result. `home` and `away` are goals, and `score` is the games won, by which it is won or drawn."""

    home: int
    away: int
    score: tuple[int, int]
    winner: Team | None  # in a knock-out, also when the games are level


class Slot(NamedTuple):
    """A match's place in the competition. Both numbers count from 0, and rounds count on through the knock-out."""

    round: int
    place: int


@dataclass(frozen=True)
class ScheduledMatch:
    """A match, whether played or to come. A player is None for a bye, or while an earlier match is undecided."""

    slot: Slot
    home: int | None
    away: int | None
    group: int | None = None
    result: Result | TeamResult | None = None
    sent: bool = False  # it has been given a table
    bye: bool = False
    walkover: bool = False  # a player withdrew before it was sent

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(player for player in (self.home, self.away) if player is not None)

    @property
    def winner(self) -> int | None:
        """Return who goes through. If both have withdrawn it is home, whose next opponent then has a walkover."""
        if self.result is None:
            return self.players[0] if self.players and (self.bye or self.walkover) else None
        return {Team.HOME: self.home, Team.AWAY: self.away, None: None}[self.result.winner]

    @property
    def needs_table(self) -> bool:
        return not (self.bye or self.walkover)
