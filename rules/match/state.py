"""All that is remembered of the play. Positions in it carry the match's team names."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from math import inf
from typing import NamedTuple

from rules.conditions.margin import Margin
from rules.conditions.offside import Attack
from rules.values.calls import Call, Query, Restart, Sanction
from rules.values.copying import replace
from rules.values.pitch import End
from rules.values.placings import Target
from rules.values.position import Figure, Outline, Position, Team

RUNS_KEPT = 6  # of those that have ended: enough for a back on the fly


class Phase(Enum):
    LIVE = auto()
    DEAD = auto()  # it has left play, or is in a hand
    READY = auto()  # dead until it is struck


class Sighting(NamedTuple):
    t: float
    place: Outline
    resting: bool


class Loss(NamedTuple):
    """When and where a live ball went from sight."""

    t: float
    place: Outline
    picked_up: bool  # a hand was seen to take it


@dataclass(frozen=True)
class Due:
    """A restart that has not yet been taken."""

    t: float
    restart: Restart
    team: Team | None  # None when the set-up does not show whose it is
    spot: Outline
    sure: bool = True
    for_offence: bool = False  # so advantage may be taken instead
    ball_set: bool = False
    was_set: bool = False  # it may have been lifted again, for the positional flicks
    lined_up: bool = False  # the teams stand as for a kick-off
    flicks: tuple[Team, ...] = ()  # positional
    usurped: bool = False  # once taken: it was surely the other side's
    met: bool = False  # once taken: the ball has touched another figure


class Hit(NamedTuple):
    """What a flicked figure ran into."""

    t: float
    figure: int
    place: Outline  # of the figure that was hit
    moving: bool
    seen: bool


@dataclass(frozen=True)
class Run:
    """A flicked figure that has not yet come to rest."""

    t: float
    figure: int
    teams: tuple[Team, ...]
    origin: Outline
    before: Position
    seen: bool
    rolling: bool  # the ball, as it set off
    live: bool  # the ball, as it set off
    defending: bool = False  # the other side had possession
    block: bool = False  # and a block-flick was owed
    sure: bool = True  # of who had possession, as it set off
    late: bool = False  # or its side had just lost the ball, and none was
    early: bool = False  # it was the attacker's, and a block-flick was still owed
    alone: bool = True  # no other figure was moving
    reached_ball: bool = False
    missed: bool = False  # it had gone past the ball when something else touched it
    beaten_to: Stroke | None = None  # another figure played the ball first, and it is not known whether this had missed
    through: bool = False  # it reached the ball only by driving another figure into it
    hits: tuple[Hit, ...] = ()
    off_barrier: bool = False
    took: Due | None = None
    end: Outline | None = None  # where it stopped


@dataclass(frozen=True)
class Possession:
    team: Team
    sure: bool = True
    block_owed: bool = False
    by_miss: bool = False  # 5.1.2b: the rolling ball cannot win it back
    won_at: float | None = None  # when it changed hands in open play, until this side plays the ball
    seen_won: bool = False  # the touch or the miss by which it changed hands was plainly seen
    presumed: bool = False  # 12.5.1: it is kept only if the last flick was announced as an onside flick


class Lock(NamedTuple):
    """A figure that may not play the ball next."""

    figure: int
    rule: str
    sure: bool


class Return(NamedTuple):
    """An onside flick."""

    figure: int
    sure: bool
    got_onside: bool


class EmptyGoal(NamedTuple):
    """9.2.2: the three flicks by one figure that may score while the other side's spare goalkeeper is stranded."""

    figure: int | None = None
    flicks: int = 0
    spent: bool = False  # another figure has played the ball, or this one a fourth time


@dataclass(frozen=True)
class Spell:
    """One period of possession. It outlasts a rebound off a defender onto an attacker (5.2.2, 12.4.5)."""

    team: Team
    figure: int | None = None  # that played the ball last
    flicks: int = 0  # running, by that figure
    sure: bool = True  # false if a team-mate may have touched the ball meanwhile
    locks: tuple[Lock, ...] = ()
    returns: tuple[Return, ...] = ()
    automatic: int | None = None  # the taker that may have the automatic flick
    replay: bool = False  # the next flick is a replay, and earns no block-flick
    block_owed: bool = False  # when the ball met a defender, in case it comes back
    empty_goal: EmptyGoal | None = None


@dataclass(frozen=True)
class Stroke:
    """The last time that the ball was played. Each tuple lists cases."""

    t: float
    teams: tuple[Team, ...]
    balls: tuple[Outline, ...]  # when struck
    figure: int | None = None
    origins: tuple[Outline, ...] = ()  # of the figure, when flicked
    position: Position | None = None  # when struck
    at_rest: Position | None = None  # when the ball was last struck from rest
    run: Run | None = None
    set_pieces: tuple[Restart | None, ...] = (None,)
    maybe_block: bool = False  # it may have been a block-flick that hit the resting ball
    disputed: bool = False  # its side may not have had possession
    maybe_fourth: bool = False  # 5.2.1, if what the referee gave aloud was a back
    barred: tuple[bool, ...] = (False,)  # 9.2.5: it cannot score into the empty goal
    off_frame: End | None = None  # the goal whose post or bar the ball has hit since
    by_keeper: bool = False
    doubtful: bool = False  # with no flick seen, it may only have been a deflection
    inferred: bool = False  # neither the touch nor its flick was seen
    timed: bool = True  # false when the instant of the touch was inferred
    parried: Stroke | None = None  # the shot that a goalkeeper may still have been saving
    took: Due | None = None
    held: tuple[Possession | None, Spell | None] = (None, None)  # just before

    @property
    def flicked_at(self) -> float:
        return self.run.t if self.run else self.t


@dataclass(frozen=True)
class Deflection:
    """The last touch since the stroke, neutral things aside."""

    t: float
    teams: tuple[Team, ...]
    figure: Figure | None
    moving: bool  # a blocker, or a goalkeeper in action
    unexplained: bool = False  # the ball turned, and nothing was seen to meet it
    seen: bool = True  # plainly
    earlier: tuple[int, ...] = ()  # the last few figures that it met before this one


class Leg(NamedTuple):
    """The ball's run since it last touched a figure."""

    position: Position  # at that touch
    figure: int | None
    places: tuple[Outline, ...]
    rebounds: tuple[Outline, ...] = ()  # those of them where it came off a post, the net or the barrier


@dataclass(frozen=True)
class Visit:
    """The ball's stay in one shooting area."""

    end: End
    since: float | None = None  # the first of an unbroken run of sightings wholly inside
    referred: bool = False
    called: Team | None = None  # the side for which "Shootable" was said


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


class Start(NamedTuple):
    """How far offside a figure stood when it was flicked."""

    figure: int
    team: Team
    margin: Margin


@dataclass(frozen=True)
class Offence:
    call: Call
    offender: Team
    attacker: Team  # at the time
    restore: tuple[Target, ...] = ()  # where a back would put things
    spell: Spell | None = None  # the attacker's, at the time
    due: Due | None = None  # the restart that a back would undo
    held: tuple[Offence, ...] = ()  # what followed, and counts only if this is dismissed
    way_out: tuple[Call, Call] | None = None  # how the ball then left play: as called, and if this is dismissed
    over: bool = False  # the move has ended
    unsanctioned: State | None = None  # once it is upheld: the play as it stood before
    silent: bool = False  # the referee has chosen not to be told of its kind

    @property
    def stops_play(self) -> bool:
        return self.call.sanction not in (Sanction.WARNING, Sanction.LOSE_BLOCK, Sanction.LOSE_FIGURES)


class Spare(NamedTuple):
    """A spare goalkeeper that has come on."""

    figure: int
    team: Team
    breach: str | None  # the clause that is broken if it now plays the ball
    played: bool = False
    stranded: bool = False  # its side has lost the ball since it came on


@dataclass(frozen=True)
class State:
    phase: Phase = Phase.LIVE
    ball: Sighting | None = None
    trail: tuple[Sighting, ...] = ()  # the ball's latest sightings while it was live
    position: Position | None = None  # when a piece last came to rest
    possession: Possession | None = None
    unconfirmed: Call | None = None  # a change of possession that is in doubt, until the ball is next played
    spell: Spell | None = None
    uncounted: tuple[int, int] | None = None  # a figure, and its flicks before a decision that was given aloud
    calls: tuple[Call, ...] = ()  # made on the latest event
    # Figures on the move
    runs: tuple[Run, ...] = ()
    knocked: frozenset[int] = frozenset()  # moving, but not flicked
    finished: tuple[Run, ...] = ()  # the last few, for a back that the referee gives
    inferred_at: float = -inf  # when something last happened in play that was not plainly seen
    # The move
    stroke: Stroke | None = None
    untold: bool = False  # the stroke waits for a flick to name its figure
    maybe_replayed: bool = False  # the ball may have been played again since, unseen
    deflection: Deflection | None = None
    saved: bool = False  # the other side's goalkeeper has touched the ball since the stroke
    leg: Leg | None = None
    visit: Visit | None = None
    passing: Pass | None = None
    starts: tuple[Start, ...] = ()  # of the flicks since the ball last rested
    played_from_offside: Start | None = None
    blocker: Run | None = None  # it hit a figure while the attacker's was still on its way
    contested: bool = False
    keeper_fault: Offence | None = None  # 8.1.8: held until the shot is over
    # Restarts
    due: Due | None = None
    set_pieces: tuple[Restart | None, ...] = (None,)  # what the next stroke would be
    taken: Due | None = None  # until the ball has gone as far as it must
    formation: Position | None = None  # the teams lined up for a kick-off that has not been seen
    skipped: tuple[Due, int] | None = None  # play went on without it, for so many strokes
    way_out: Call | None = None  # what made the ball dead
    maybe_goal: bool = False  # what was in doubt about that could make it a goal
    lifted_from: Outline | None = None
    lost: Loss | None = None  # until the ball turns up
    # Offences
    offence: Offence | None = None  # since the ball was last played from rest
    lapsed: Offence | None = None  # the last one that play went on from
    record: tuple[tuple[Team, str], ...] = ()  # upheld in this match, for those that cost more when repeated
    forfeited: tuple[Team, ...] = ()  # one for each figure lost under 1.3.2
    crowd: tuple[tuple[Team, int, int], ...] = ()  # a side with too many figures, how many, and for how many strokes
    spares: tuple[Spare, ...] = ()
    # Where things go
    targets: tuple[Target, ...] = ()  # until the ball is next struck
    strays: tuple[Target, ...] = ()  # until the figure is moved
    neutral: frozenset[int] = frozenset()  # 2.1.9: back off the barrier, and not yet replaced

    @property
    def attacker(self) -> Team | None:
        return self.possession.team if self.possession else None

    @property
    def resting(self) -> bool:
        return self.ball is not None and self.ball.resting

    def run_of(self, figure: int | None) -> Run | None:
        for run in self.runs:
            if run.figure == figure:
                return run
        return None

    def with_run(self, run: Run) -> State:
        return replace(self, runs=(*[other for other in self.runs if other.figure != run.figure], run))

    def calling(self, call: Call) -> State:
        return replace(self, calls=(*self.calls, call))

    def in_doubt(self) -> State:
        """Something was missed, so nothing sure may rest on who has the ball, or on what they have done with it."""
        held, spell = self.possession, self.spell
        return replace(self, possession=held and replace(held, sure=False), spell=spell and replace(spell, sure=False))

    def dispossessed(self, run: Run) -> bool:
        """5.1.3: it was flicked as an attack, and its side has lost the ball."""
        lost = self.attacker is not None and self.attacker not in run.teams
        return lost and run.live and (run.late or not run.defending)
