"""All that the match engine takes in besides motion facts. Times are on the facts' own scale, in seconds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from rules.values.calls import Card, Period, Restart
from rules.values.facts import Fact
from rules.values.pitch import End, Pitch, Side
from rules.values.position import Position, Team
from rules.values.terms import Mode, Scope

Point = tuple[float, float]


@dataclass(frozen=True)
class Tick:
    """Time has passed. Send one about every second: the clock and the timers run out on any event."""

    t: float


@dataclass(frozen=True)
class Surveyed:
    """The pitch has been measured, or measured again. Until then a regular one stands in."""

    t: float
    pitch: Pitch


@dataclass(frozen=True)
class Look:
    """A position that no fact tells of, such as a kick-off set up by hand. See `Match.worth_a_look`."""

    t: float
    position: Position


@dataclass(frozen=True)
class Blackout:
    """The camera was away, and is back. Anything may have happened, and it numbers the figures afresh."""

    t: float


@dataclass(frozen=True)
class SheetGoal:
    team: Team
    own: bool
    period: Period
    played_s: float


@dataclass(frozen=True)
class SheetShot:
    team: Team
    scored: bool | None


@dataclass(frozen=True)
class Restated:
    """The score sheet as an earlier release left it, where today's rules would make another of the same log."""

    t: float
    goals: tuple[SheetGoal, ...]
    shots: tuple[SheetShot, ...] = ()
    final: bool = False


@dataclass(frozen=True)
class Decision:
    """One tap by the referee."""

    t: float


@dataclass(frozen=True)
class Accept(Decision):
    call: str  # its id


@dataclass(frozen=True)
class Dismiss(Decision):
    call: str


@dataclass(frozen=True)
class Advantage(Decision):
    call: str


@dataclass(frozen=True)
class SetPossession(Decision):
    team: Team


@dataclass(frozen=True)
class AwardGoal(Decision):
    team: Team


@dataclass(frozen=True)
class AwardRestart(Decision):
    restart: Restart
    team: Team
    near: Point | None = None  # where the ball left or the offence was; by default where the ball was last seen


@dataclass(frozen=True)
class Penalise(Decision):
    """An offence that the referee saw. The sanction follows from the clause."""

    team: Team
    rule: str
    at: Point | None = None  # by default where the ball was last seen
    advantage: bool = False


@dataclass(frozen=True)
class AskDistance(Decision):
    position: Position  # as the camera labels it


@dataclass(frozen=True)
class FellOff(Decision):
    """A figure has fallen off the table."""

    team: Team
    side: Side


@dataclass(frozen=True)
class Toss(Decision):
    first: Team  # who kicks off, or shoots first
    end: End | None = None  # that home defends; before a shoot-out, the goal that is used


@dataclass(frozen=True)
class SwapEnds(Decision):
    pass


@dataclass(frozen=True)
class SetEnds(Decision):
    home: End  # that home defends
    sure: bool = True  # false leaves the ends a guess


@dataclass(frozen=True)
class StartPeriod(Decision):
    period: Period | None = None  # by default the next. WARM_UP takes back a first half that began by mistake


@dataclass(frozen=True)
class EndPeriod(Decision):
    pass


@dataclass(frozen=True)
class Stop(Decision):
    """Stops play and the clock, until "Play" or until the ball is struck."""

    suspend: bool = False  # the table is ignored, and only "Play" resumes


@dataclass(frozen=True)
class Play(Decision):
    pass


@dataclass(frozen=True)
class SetClock(Decision):
    played_s: float  # of this period


@dataclass(frozen=True)
class AllowFlicks(Decision):
    """After the signal, for an offence that denied a shot."""

    flicks: int = 1


class Countdown(StrEnum):
    SHOOTER = "shooter"  # sets the figure
    KEEPER = "keeper"  # gets ready
    SHOOT = "shoot"


@dataclass(frozen=True)
class Cue(Decision):
    """Starts a timer of the shoot-out, or the five seconds of a penalty-flick."""

    countdown: Countdown


@dataclass(frozen=True)
class Missed(Decision):
    """A shot of the shoot-out that the camera did not record."""

    team: Team


@dataclass(frozen=True)
class Book(Decision):
    team: Team
    card: Card


@dataclass(frozen=True)
class Forfeit(Decision):
    team: Team  # who loses


@dataclass(frozen=True)
class SetMode(Decision):
    mode: Mode


@dataclass(frozen=True)
class SetScope(Decision):
    scope: Scope


Event = Fact | Tick | Surveyed | Look | Blackout | Restated | Decision


@dataclass(frozen=True)
class Undo:
    entry: int  # its index in the log. Undoing an undo or a correction takes that back


@dataclass(frozen=True)
class Correct:
    entry: int
    instead: Event


Entry = Event | Undo | Correct
