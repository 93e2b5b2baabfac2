"""The state of the play on the table. Positions in it use the match's team names, not the camera's.

A *run* is a flicked figure's slide. A *stroke* is one playing of the ball, and a *deflection* is any other touch. A
*move* lasts from a stroke until everything has stopped. A *spell* is one team's period of possession.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf
from typing import NamedTuple

from rules.conditions.margin import Margin
from rules.conditions.offside import Attack
from rules.values.calls import Call, Query, Restart, Sanction
from rules.values.copying import replace
from rules.values.facts import NearMiss
from rules.values.pitch import End
from rules.values.placings import Target
from rules.values.position import Figure, Outline, Position, Team

RUNS_KEPT = 6  # finished runs that are remembered: enough to undo a back on the fly
LIKELY_FLICK, LIKELY_HIT = 0.9, 0.98
IMPLIED_FLICK = 0.99  # an unseen flick is this probable only if its result leaves no other explanation


class Phase(Enum):
    LIVE = auto()
    DEAD = auto()  # the ball has left play, or is in a hand
    READY = auto()  # the ball is on the pitch, and becomes live when it is struck


class Sign(Enum):
    """A kind of evidence that the camera has missed something."""

    INFERRED_TOUCH = auto()
    INFERRED_CONTACT = auto()
    BALL_OCCLUDED = auto()
    FIGURE_OCCLUDED = auto()
    FIGURE_UNACCOUNTED = auto()
    FIGURE_HIDDEN_NEAR_THE_BALL = auto()


class BallSample(NamedTuple):
    t: float
    place: Outline
    resting: bool


class BallLoss(NamedTuple):
    """When and where a live ball went out of sight."""

    t: float
    place: Outline
    picked_up: bool  # a hand was seen to take it
    live: bool  # if not, it was waiting to be struck
    outside: Outline | None = None  # where it has since been seen to roll out of play


@dataclass(frozen=True)
class DueRestart:
    """A restart that has not yet been taken."""

    t: float
    restart: Restart
    team: Team | None  # None when the set-up does not show whose it is
    spot: Outline
    sure: bool = True
    for_offence: bool = False  # it is an offence's sanction, so advantage may be taken instead
    ball_set: bool = False
    was_set: bool = False  # the ball has been set, though it may have been lifted for the positional flicks
    lined_up: bool = False  # the teams stand as for a kick-off
    flicks: tuple[Team, ...] = ()  # who has made each positional flick so far
    wrong_team: bool = False  # once taken: it surely belonged to the other team
    met: bool = False  # once taken: the ball has touched another figure


class SkippedRestart(NamedTuple):
    """A restart that was due when play went on without it."""

    due: DueRestart
    strokes: int  # played since


class LiftedFigure(NamedTuple):
    t: float
    figure: Figure  # as it stood
    seen: bool


class Hit(NamedTuple):
    """What a flicked figure ran into."""

    t: float
    figure: int
    place: Outline  # of the figure that was hit
    moving: bool
    seen: bool
    probability: float


@dataclass(frozen=True)
class Run:
    """A flicked figure that has not yet come to rest."""

    t: float
    figure: int
    teams: tuple[Team, ...]
    origin: Outline
    before: Position
    seen: bool
    rolling: bool  # the ball was rolling at the flick
    live: bool  # the ball was live at the flick
    probability: float = 1.0  # that it was flicked, and not carried
    defending: bool = False  # the other side had possession
    block: bool = False  # defending, and a block-flick was owed
    sure: bool = True  # possession was certain at the flick
    late: bool = False  # defending with no block-flick owed, just after its team lost the ball
    early: bool = False  # attacking while the defender was still owed a block-flick
    alone: bool = True  # no other figure was moving
    reached_ball: bool = False
    missed: bool = False  # it had gone past the ball when something else touched it
    beaten_to: Stroke | None = None  # another figure's stroke came first, and this one may or may not have missed
    grazed: bool = False  # it passed so near the ball that it may have touched it
    through: bool = False  # it reached the ball only by driving another figure into it
    hits: tuple[Hit, ...] = ()
    turns: tuple[Outline, ...] = ()  # its places as it met the ball or a figure
    off_barrier: bool = False
    took: DueRestart | None = None
    end: Outline | None = None  # where it stopped
    reflicked: bool = False  # its stop is known only from its next flick
    counted: int = 0  # what it has added to its figure's highest count

    @property
    def seen_to_hit(self) -> bool:
        """Whether it has run into a figure, and the first such contact was clearly seen."""
        return bool(self.hits) and self.hits[0].seen

    @property
    def at_a_resting_ball(self) -> bool:
        """Whether the ball was in view, and at rest, at the flick."""
        return not self.rolling and self.before.ball is not None and self.before.ball.seen

    @property
    def implied(self) -> bool:
        """Whether it set off out of sight, so that the flick is known only from what the figure then did."""
        return not self.seen and self.probability > IMPLIED_FLICK

    @property
    def likely_hit(self) -> bool:
        """Whether it has very likely been flicked into a figure, though a hand may have hidden the moment."""
        likely = bool(self.hits) and self.probability > LIKELY_FLICK and self.hits[0].probability > LIKELY_HIT
        return likely or self.seen_to_hit


@dataclass(frozen=True)
class Possession:
    """Which team is the attacker, and how surely."""

    team: Team
    sure: bool = True
    block_owed: bool = False
    by_miss: bool = False  # won by the opponent's miss, so the rolling ball cannot give it back (5.1.2b)
    won_at: float | None = None  # when it was won in open play; cleared once this team plays the ball
    seen_won: bool = False  # the touch or miss that won it was clearly seen
    won_chance: float = 0.0  # that this touch or miss happened, even if possession was in doubt before
    presumed: bool = False  # it is kept only if the last flick was announced as an onside flick (12.5.1)


class Lock(NamedTuple):
    """A figure that may not play the ball next."""

    figure: int
    rule: str
    sure: bool


class OnsideFlick(NamedTuple):
    """A flick that returned an offside figure."""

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
    figure: int | None = None  # the figure that played the ball last
    flicks: int = 0  # consecutive flicks by that figure
    sure: bool = True  # false if a team-mate may have touched the ball meanwhile
    locks: tuple[Lock, ...] = ()
    returns: tuple[OnsideFlick, ...] = ()
    automatic: int | None = None  # the taker that may have the automatic flick
    replay: bool = False  # the next flick is a replay, and earns no block-flick
    block_owed: bool = False  # one was owed when the ball met a defender; restored if the ball comes back
    empty_goal: EmptyGoal | None = None


@dataclass(frozen=True)
class Stroke:
    """One playing of the ball. Each tuple lists the possible cases, likeliest first."""

    t: float
    teams: tuple[Team, ...]
    balls: tuple[Outline, ...]  # where the ball was struck
    figure: int | None = None
    origins: tuple[Outline, ...] = ()  # where the figure was flicked from
    position: Position | None = None  # when struck
    at_rest: Position | None = None  # when the ball was last struck from rest
    run: Run | None = None
    set_pieces: tuple[Restart | None, ...] = (None,)
    maybe_block: bool = False  # it may have been a block-flick that hit the resting ball
    disputed: bool = False  # its side may not have had possession
    maybe_fourth: bool = False  # it may be a fourth flick (5.2.1), though fewer were counted
    maybe_taker_again: bool = False  # its figure may be locked, after a free-flick or a back given aloud (10.2.9)
    barred: tuple[bool, ...] = (False,)  # whether it may not score into the empty goal (9.2.5)
    off_frame: End | None = None  # the goal whose post or bar the ball has hit since
    by_keeper: bool = False
    doubtful: bool = False  # with no flick seen, it may only have been a deflection
    inferred: bool = False  # neither the touch nor its flick was seen
    maybe_by_hand: bool = False  # it was not clearly seen, and a hand may have moved the ball, as for a sanction
    timed: bool = True  # false when the instant of the touch was inferred
    probability: float = 1.0  # that this figure met the ball
    parried: Stroke | None = None  # the shot that a goalkeeper may still have been saving
    took: DueRestart | None = None
    possession_before: Possession | None = None
    spell_before: Spell | None = None

    @property
    def flicked_at(self) -> float:
        return self.run.t if self.run else self.t


@dataclass(frozen=True)
class Deflection:
    """The last touch of the ball since the stroke, ignoring neutral objects such as posts and lying figures."""

    t: float
    teams: tuple[Team, ...]
    figure: Figure | None
    moving: bool  # the figure was moving: a block-flick, or an active save
    unexplained: bool = False  # the ball turned, and nothing was seen to meet it
    seen: bool = True  # false if the touch was inferred
    probability: float = 1.0
    earlier: tuple[int, ...] = ()  # the last few figures that it met before this one


class BallPath(NamedTuple):
    """The ball's path since it last touched a figure."""

    position: Position  # at that touch
    figure: int | None
    places: tuple[Outline, ...]
    rebounds: tuple[Outline, ...] = ()  # the places where it came off a post, the net or the barrier
    grazed: tuple[int, ...] = ()  # the figures that it passed within measuring error


@dataclass(frozen=True)
class AreaVisit:
    """The ball's stay in one shooting area."""

    end: End
    since: float | None = None  # when the ball was first wholly inside, if it has been ever since
    referred: bool = False
    called: Team | None = None  # the side for which "Shootable" was said


@dataclass(frozen=True)
class OffsideCandidate:
    """An attacking figure that is, or may be, in an offside position."""

    figure: Figure
    margin: Margin


@dataclass(frozen=True)
class Pass:
    """A snapshot of the offside line and the attackers beyond it, taken as the ball was struck."""

    team: Team
    attack: Attack
    ball: Outline
    beyond: Margin  # the ball was already wholly in the area and past the line
    candidates: tuple[OffsideCandidate, ...]
    stayed_offside: tuple[OffsideCandidate, ...]  # figures that played the ball from offside and stayed there (12.3.2)
    query: Query | None
    played_back: bool = False
    interrupted: bool = False  # the ball met an opponent, or was out of sight for a while


class RunStart(NamedTuple):
    """How far offside a figure stood when it was flicked."""

    figure: int
    team: Team
    margin: Margin


class BallOutCalls(NamedTuple):
    """The call on a ball that left play while an offence was open."""

    called: Call
    if_dismissed: Call  # what it would be without the offence


class UpheldOffence(NamedTuple):
    offender: Team
    rule: str


@dataclass(frozen=True)
class Offence:
    """An offence that has been called, with all that is needed to uphold it, waive it or dismiss it."""

    call: Call
    offender: Team
    attacker: Team  # at the time
    restore: tuple[Target, ...] = ()  # where a back would put things
    spell: Spell | None = None  # the attacker's, at the time
    due: DueRestart | None = None  # the restart that a back would undo
    held: tuple[Offence, ...] = ()  # later offences in the move, which count only if this one is dismissed
    way_out: BallOutCalls | None = None  # set if the ball then left play
    over: bool = False  # the move has ended
    unsanctioned: PlayState | None = None  # once upheld: the state before the sanction, so that it can be dismissed
    silent: bool = False  # not announced: it is presumed lawful, or outside the scope that the referee chose

    @property
    def stops_play(self) -> bool:
        return self.call.sanction not in (Sanction.WARNING, Sanction.LOSE_BLOCK, Sanction.LOSE_FIGURES)


class SpareOnPitch(NamedTuple):
    """A spare goalkeeper that has come on."""

    figure: int
    team: Team
    breach: str | None  # the clause that is broken if it now plays the ball
    played: bool = False
    stranded: bool = False  # its side has lost the ball since it came on


@dataclass(frozen=True)
class PlayState:
    phase: Phase = Phase.LIVE
    ball: BallSample | None = None
    trail: tuple[BallSample, ...] = ()  # the ball's latest samples while it was live
    position: Position | None = None  # when a piece last came to rest
    possession: Possession | None = None
    unconfirmed: Call | None = None  # a change of possession that is in doubt, until the ball is next played
    spell: Spell | None = None
    highest_counts: Mapping[int, int] = field(default_factory=dict)  # the most flicks running, by figure
    released: tuple[int, ...] = ()  # the figures that were locked until the last stroke
    calls: tuple[Call, ...] = ()  # made on the latest event
    # Figures on the move
    runs: tuple[Run, ...] = ()
    knocked: frozenset[int] = frozenset()  # figures that are moving, but were not flicked
    knocked_at: float = -inf  # when the last of them was
    finished: tuple[Run, ...] = ()  # the last few runs, in case the referee gives a back
    inferred_at: float = -inf  # when something last happened in play that was not clearly seen
    unexplained_at: float = -inf  # when a figure anywhere last moved in a way that was not clearly seen
    ball_hidden_at: float = -inf  # when the ball was last known to be out of sight
    in_a_hand: tuple[LiftedFigure, ...] = ()  # the latest few that were taken from their places, and not put down
    signs: Mapping[Sign, float] = field(default_factory=dict)  # when each was last given
    # The move
    stroke: Stroke | None = None
    touch_call_due: bool = False  # the stroke's `touch` call waits for a flick that names its figure
    maybe_replayed: bool = False  # the ball may have been played again since, unseen
    deflection: Deflection | None = None
    saved: bool = False  # the other side's goalkeeper has touched the ball since the stroke
    path: BallPath | None = None
    graze: NearMiss | None = None  # the last figure that may have touched the ball
    visit: AreaVisit | None = None
    passing: Pass | None = None
    starts: tuple[RunStart, ...] = ()  # of the flicks since the ball last rested
    played_from_offside: RunStart | None = None
    blocker: Run | None = None  # a block-flick that hit a figure while the attacking one was still on its way
    contested: bool = False
    keeper_fault: Offence | None = None  # a goalkeeper's offence, held back until the shot is over (8.1.8)
    # Restarts
    due: DueRestart | None = None
    set_pieces: tuple[Restart | None, ...] = (None,)  # which restart the next stroke would be, likeliest first
    maybe_free_flick: bool = False  # a hand has set the ball where it may be one, and it has not been played since
    maybe_taker: int | None = None  # the figure that played it last, if that may have been a restart
    taken: DueRestart | None = None  # the restart just taken, until the ball has gone as far as it must
    formation: Position | None = None  # a line-up for a kick-off that has not yet been seen
    skipped: SkippedRestart | None = None
    way_out: Call | None = None  # the call that made the ball dead
    maybe_goal: bool = False  # that call is referred, and one possible answer is a goal
    lifted_from: Outline | None = None
    lost: BallLoss | None = None  # until the ball is seen again
    # Offences
    suspected: frozenset[Team] = frozenset()  # the teams that may have offended in this move, with no call made
    suspected_flicks: frozenset[Team] = frozenset()  # those of them with a flick that is known to have been made
    offence: Offence | None = None  # the open offence, since the ball was last played from rest
    lapsed: Offence | None = None  # the last offence after which play went on
    record: tuple[UpheldOffence, ...] = ()  # the offences upheld so far, since some cost more when repeated
    forfeited: tuple[Team, ...] = ()  # one for each figure lost under 1.3.2
    # Each team with too many figures: its count, and for how many strokes.
    too_many_seen: tuple[tuple[Team, int, int], ...] = ()
    spares: tuple[SpareOnPitch, ...] = ()
    # Where things go
    targets: tuple[Target, ...] = ()  # kept until the ball is next struck
    strays: tuple[Target, ...] = ()  # for figures off the pitch or in a goal area; kept until the figure is moved
    neutral: frozenset[int] = frozenset()  # figures that came back off the barrier and are not yet replaced (2.1.9)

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

    def with_run(self, run: Run) -> PlayState:
        return replace(self, runs=(*[other for other in self.runs if other.figure != run.figure], run))

    def calling(self, call: Call) -> PlayState:
        return replace(self, calls=(*self.calls, call))

    def in_doubt(self) -> PlayState:
        """Mark possession and the flick count as uncertain, so that no sure call depends on them."""
        held, spell = self.possession, self.spell
        return replace(self, possession=held and replace(held, sure=False), spell=spell and replace(spell, sure=False))

    def dispossessed(self, run: Run) -> bool:
        """Whether this run began as an attack and its team has since lost the ball (5.1.3)."""
        lost = self.attacker is not None and self.attacker not in run.teams
        return lost and run.live and (run.late or not run.defending)
