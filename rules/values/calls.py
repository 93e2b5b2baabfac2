"""What the referee is told."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.position import Outline, Team


class Kind(StrEnum):
    SHOOTABLE = "shootable"
    GOAL = "goal"
    NO_GOAL = "no_goal"
    OUT = "out"
    OFFSIDE = "offside"


class Restart(StrEnum):
    KICK_OFF = "kick_off"
    FLICK_IN = "flick_in"
    GOAL_FLICK = "goal_flick"
    CORNER_FLICK = "corner_flick"
    FREE_FLICK = "free_flick"


class Query(StrEnum):
    """What the referee is asked to settle."""

    LINE = "line"  # whether the ball was wholly across
    UNSEEN = "unseen"  # how it came to be out of play
    GOAL_MOUTH = "goal_mouth"  # whether it went between the posts and under the bar
    STRIKER = "striker"  # who played it
    SHOT = "shot"  # whether the shot was regular
    LAST_TOUCH = "last_touch"
    FORCING = "forcing"
    KEEPER = "keeper"  # whether the save was active
    SET_PIECE = "set_piece"  # whether the ball came straight from a restart
    BLOCK_FLICK = "block_flick"
    OFFENCE = "offence"  # an earlier one in the same move
    ENDS = "ends"
    POSSESSION = "possession"
    POSITION = "position"  # whether the figure stood offside
    PASS = "pass"  # whether the ball's path makes that an offence


@dataclass(frozen=True, kw_only=True)
class Call:
    """With a query it is referred, and its other fields are only the likeliest reading."""

    t: float
    kind: Kind
    rule: str
    place: Outline  # of the ball, or of the offender
    team: Team | None = None  # who scores, shot, restarts or offended, by kind
    restart: Restart | None = None
    taker: Team | None = None  # who has the restart
    figure: int | None = None  # the offender
    query: Query | None = None
