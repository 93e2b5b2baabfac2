"""Which team defends which goal."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.pitch import End
from rules.values.position import Team


class EndsFrom(StrEnum):
    GIVEN = "given"
    KICK_OFF = "kick-off"
    PLAY = "play"  # learnt from the direction in which each team keeps playing the ball
    GUESSED = "guessed"


@dataclass(frozen=True)
class Ends:
    home: End  # the end that home defends
    source: EndsFrom = EndsFrom.GIVEN

    def defended_by(self, team: Team) -> End:
        return self.home if team is Team.HOME else self.home.other

    def defending(self, end: End) -> Team:
        return Team.HOME if end is self.home else Team.AWAY
