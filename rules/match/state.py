"""All that the fold remembers. Positions in it carry the match's team names."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from rules.conditions.margin import Margin
from rules.conditions.offside import Attack
from rules.values.calls import Call, Query, Restart
from rules.values.pitch import End
from rules.values.position import Figure, Outline, Position, Team


class Phase(Enum):
    LIVE = auto()
    DEAD = auto()  # it has left play, or is in a hand
    READY = auto()  # dead until it is struck


@dataclass(frozen=True)
class Sighting:
    t: float
    place: Outline
    resting: bool


@dataclass(frozen=True)
class Run:
    """A flicked figure that has not yet come to rest."""

    t: float
    figure: int
    teams: tuple[Team, ...]
    origin: Outline
    before: Position
    seen: bool
    reached_ball: bool = False


@dataclass(frozen=True)
class Stroke:
    """The last time that the ball was played. Each tuple lists cases."""

    t: float
    teams: tuple[Team, ...]
    balls: tuple[Outline, ...]  # when struck
    figure: int | None = None
    origins: tuple[Outline, ...] = ()  # of the figure, when flicked
    position: Position | None = None  # when struck
    run: Run | None = None
    set_pieces: tuple[Restart | None, ...] = (None,)
    maybe_block: bool = False  # it may have been a block-flick that hit the resting ball
    off_frame: End | None = None  # the goal whose post or bar the ball has hit since


@dataclass(frozen=True)
class Deflection:
    """The last touch since the stroke, neutral things aside."""

    t: float
    teams: tuple[Team, ...]
    figure: Figure | None
    moving: bool  # a blocker, or a goalkeeper in action


@dataclass(frozen=True)
class Possession:
    team: Team
    sure: bool = True
    block_owed: bool = False
    by_miss: bool = False  # 5.1.2b: the rolling ball cannot win it back


@dataclass(frozen=True)
class Visit:
    """The ball's stay in one shooting area."""

    end: End
    since: float | None = None  # the first of an unbroken run of sightings wholly inside
    referred: bool = False
    called: bool = False


@dataclass(frozen=True)
class Suspect:
    """An attacking figure that is, or may be, in an offside position."""

    figure: Figure
    margin: Margin


@dataclass(frozen=True)
class Pass:
    """The offside line and those beyond it, frozen as the ball was struck."""

    team: Team
    attack: Attack
    ball: Outline
    beyond: Margin  # the ball was already wholly in the area and past the line
    suspects: tuple[Suspect, ...]
    lingerers: tuple[Suspect, ...]  # 12.3.2
    query: Query | None
    played_back: bool = False
    interrupted: bool = False  # it met an opponent, or went unwatched


@dataclass(frozen=True)
class Start:
    """How far offside a figure stood when it was flicked."""

    figure: int
    team: Team
    margin: Margin


@dataclass(frozen=True)
class State:
    phase: Phase = Phase.LIVE
    ball: Sighting | None = None
    position: Position | None = None  # when a piece last came to rest
    possession: Possession | None = None
    awarded: Call | None = None  # what made the ball dead
    set_pieces: tuple[Restart | None, ...] = (None,)  # what the next stroke would be
    runs: tuple[Run, ...] = ()
    knocked: frozenset[int] = frozenset()  # moving, but not flicked
    stroke: Stroke | None = None
    deflection: Deflection | None = None
    visit: Visit | None = None
    passing: Pass | None = None
    starts: tuple[Start, ...] = ()  # of the flicks since the ball last rested
    played_from_offside: Start | None = None
    offence: Call | None = None  # since the ball last rested
    calls: tuple[Call, ...] = ()  # made on the latest fact

    @property
    def attacker(self) -> Team | None:
        return self.possession.team if self.possession else None

    @property
    def resting(self) -> bool:
        return self.ball is not None and self.ball.resting

    def run_of(self, figure: int | None) -> Run | None:
        return next((run for run in self.runs if run.figure == figure), None)

    def calling(self, call: Call) -> State:
        return replace(self, calls=(*self.calls, call))
