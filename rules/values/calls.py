"""Calls: what the referee is told."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.judgement import Judgement
from rules.values.position import Outline, Team

OWN_GOAL = "7.3.1"
ANY_BACK = "4.3.6"  # cited by a back with no clause of its own: the offended player chooses it, or advantage


class Kind(StrEnum):
    SHOOTABLE = "shootable"
    GOAL = "goal"
    NO_GOAL = "no_goal"
    OUT = "out"
    TOUCH = "touch"
    POSSESSION = "possession"
    OFFSIDE = "offside"
    FLICK_LIMIT = "flick_limit"
    FOUL = "foul"
    BACK = "back"  # any offence that earns a back
    KEEPER = "keeper"  # an offence with the goalkeeper or the spare
    OFFENCE = "offence"  # any other
    START = "start"  # of a period
    TIME = "time"  # the end of one
    MISS = "miss"  # in a shoot-out
    CARD = "card"
    FORFEIT = "forfeit"

    @property
    def commentary(self) -> bool:
        """Whether this kind only describes the play. It comes with nearly every flick, so it alerts nobody."""
        return self in (Kind.TOUCH, Kind.POSSESSION)


class Restart(StrEnum):
    KICK_OFF = "kick_off"
    FLICK_IN = "flick_in"
    GOAL_FLICK = "goal_flick"
    CORNER_FLICK = "corner_flick"
    FREE_FLICK = "free_flick"  # indirect
    DIRECT_FREE_FLICK = "direct_free_flick"
    PENALTY_FLICK = "penalty_flick"


class Sanction(StrEnum):
    BACK = "back"
    FLY_BACK = "back_on_the_fly"
    BACK_AND_CHANGE = "back_and_change"
    CHANGE = "change"
    RESTART = "restart"  # the call's `restart` and `taker` say which restart, and whose
    RETAKE = "retake"
    WARNING = "warning"
    LOSE_BLOCK = "lose_block"  # the offender loses a block-flick that it was owed
    LOSE_FIGURES = "lose_figures"
    GOAL = "goal"  # a goal for the other team
    MISS = "miss"  # the shot counts as taken


class Card(StrEnum):
    WARNING = "warning"
    YELLOW = "yellow"
    ORANGE = "orange"
    RED = "red"


class Period(StrEnum):
    WARM_UP = "warm_up"
    OPENING = "opening"  # a recording up to its first kick-off, which may be play or warm-up
    FIRST_HALF = "first_half"
    SECOND_HALF = "second_half"
    SUDDEN_DEATH = "sudden_death"
    SHOOT_OUT = "shoot_out"


class Query(StrEnum):
    """What the referee is asked to settle when a call is referred."""

    LINE = "line"  # whether the ball was wholly across
    UNSEEN = "unseen"  # how the ball came to be out of play
    GOAL_MOUTH = "goal_mouth"  # whether it went between the posts and under the bar
    STRIKER = "striker"  # who played it
    SHOT = "shot"  # whether the shot was regular
    LAST_TOUCH = "last_touch"
    FORCING = "forcing"
    KEEPER = "keeper"  # whether the save was active
    SET_PIECE = "set_piece"  # whether the ball came straight from a restart
    BLOCK_FLICK = "block_flick"
    OFFENCE = "offence"  # whether an earlier offence in the same move stands
    HIDDEN = "hidden"  # whether anything that the camera missed in the move changes the call
    ENDS = "ends"
    POSSESSION = "possession"
    POSITION = "position"  # whether the figure stood offside
    PASS = "pass"  # whether the ball's path makes that an offence
    CONTACT = "contact"  # whether two pieces met, or which met first
    COUNT = "count"  # of flicks or of figures
    PLACE = "place"  # on which side of a line something stood
    SIGNAL = "signal"  # whether the flick came before it
    TIMER = "timer"  # whether the time allowed really ran out
    NO_KICK_OFF = "no_kick_off"  # no kick-off was seen after the last goal
    NO_GOAL_SEEN = "no_goal_seen"  # a kick-off was seen, but no goal before it
    RESTART = "restart"  # a restart was due, and was not seen to be taken
    CONSENT = "consent"  # the referee or the opponent may have allowed it aloud


@dataclass(frozen=True, kw_only=True)
class Call:
    """One announcement to the referee. If it has a `query` it is referred, and the other fields are a best guess."""

    t: float
    kind: Kind
    rule: str
    place: Outline  # of the ball, or of the offence
    team: Team | None = None  # who scored, shot, restarts, touched, gained the ball or offended
    restart: Restart | None = None
    taker: Team | None = None  # who has the restart
    figure: int | None = None  # the offender, or the one that touched the ball
    query: Query | None = None
    sanction: Sanction | None = None  # of an offence
    period: Period | None = None  # that starts or ends
    card: Card | None = None
    judgement: Judgement | None = None  # how far offside the figure stood, or how shootable the ball was

    @property
    def id(self) -> str:
        """The key by which a decision names this call. It does not depend on earlier calls, so an undo keeps it."""
        return f"{self.kind}/{self.rule}/{self.team or ''}/{self.t:.3f}"
