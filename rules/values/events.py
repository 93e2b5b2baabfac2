"""Everything that the match engine takes in besides facts. Times are in seconds, on the same clock as the facts."""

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
    """The pitch has been measured, or measured again. Until then the engine assumes a regulation pitch."""

    t: float
    pitch: Pitch


@dataclass(frozen=True)
class Look:
    """A position that no fact reports, such as a kick-off set up by hand. See `Match.worth_a_look`."""

    t: float
    position: Position


@dataclass(frozen=True)
class Blackout:
    """The camera is back after an outage. Anything may have happened meanwhile, and the figures have new ids."""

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
    """Restores the score sheet of an earlier release, when today's rules give another result for the same log."""

    t: float
    goals: tuple[SheetGoal, ...]
    shots: tuple[SheetShot, ...] = ()
    final: bool = False
    # What the log itself gave then, so that a later undo or correction of an earlier entry still takes effect.
    logged_goals: tuple[SheetGoal, ...] | None = None
    logged_shots: tuple[SheetShot, ...] | None = None


@dataclass(frozen=True)
class Decision:
    """One tap by the referee."""

    t: float


@dataclass(frozen=True)
class Accept(Decision):
    """Confirms a call."""

    call: str  # its id


@dataclass(frozen=True)
class Dismiss(Decision):
    """Rejects a call."""

    call: str


@dataclass(frozen=True)
class Advantage(Decision):
    """Lets play go on in place of an offence's sanction."""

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
class AwardBack(Decision):
    """A back for which the referee names no clause. The team that is given it has the ball."""

    team: Team


@dataclass(frozen=True)
class AskDistance(Decision):
    position: Position  # with the camera's team labels


@dataclass(frozen=True)
class FellOff(Decision):
    """A figure has fallen off the table."""

    team: Team
    side: Side


@dataclass(frozen=True)
class Toss(Decision):
    first: Team  # who kicks off, or shoots first
    end: End | None = None  # the end that home defends; before a shoot-out, the goal that is used


@dataclass(frozen=True)
class SwapEnds(Decision):
    """Swaps the ends that the teams defend."""


@dataclass(frozen=True)
class SetEnds(Decision):
    home: End  # that home defends
    sure: bool = True  # false leaves the ends a guess


@dataclass(frozen=True)
class StartPeriod(Decision):
    period: Period | None = None  # by default the next. WARM_UP takes back a first half that began by mistake


@dataclass(frozen=True)
class EndPeriod(Decision):
    """Gives the time signal by hand."""


@dataclass(frozen=True)
class Stop(Decision):
    """Stops play and the clock, until the referee taps "Play" or the ball is struck."""

    suspend: bool = False  # the table is ignored, and only "Play" resumes


@dataclass(frozen=True)
class Play(Decision):
    """Resumes play and the clock after a `Stop`."""


@dataclass(frozen=True)
class SetClock(Decision):
    played_s: float  # seconds played in this period


@dataclass(frozen=True)
class AllowFlicks(Decision):
    """Allows flicks after the time signal, to make up for an offence that denied a shot."""

    flicks: int = 1


class Countdown(StrEnum):
    SHOOTER = "shooter"  # the shooter's time to set the figure
    KEEPER = "keeper"  # the goalkeeper's time to get ready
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
    """Takes back an earlier entry."""

    entry: int  # its index in the log. Undoing an undo or a correction takes that back


@dataclass(frozen=True)
class Correct:
    """Replaces an earlier entry."""

    entry: int
    instead: Event


Entry = Event | Undo | Correct
