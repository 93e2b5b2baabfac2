"""Rules 12.2 and 12.3: when an offside position becomes the offence."""

from __future__ import annotations

from math import hypot

from rules.conditions.gaps import inside_shooting_line, over_goal_line
from rules.conditions.margin import ABSENT, Margin, least
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.offences.offside_line import EXEMPT, beyond, snapshot_pass, start_of
from rules.match.play.ball_path import unwatched
from rules.match.state import Deflection, OffsideCandidate, Pass, PlayState, RunStart, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import Crossing, Fact, Flick, Rest, Touch
from rules.values.judgement import Limit
from rules.values.position import Outline, Role

LINE_MM = 2.0
LEVEL_MM = 0.5  # an attacker that leads by less is level to any eye, and level is onside
HIDDEN_MM = 10.0  # a margin is this vague only if a piece was out of sight
PLAYED_MM = 5.0  # a ball that has moved less shows no direction
SQUARE_MM = 40.0  # one that has gone this far, and neither way along the pitch, was played square


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    run = state.run_of(flick.figure)
    if run and not run.reached_ball and state.attacker and state.attacker in run.teams and not state.resting:
        return _noting(state, start_of(run, state.attacker, context))
    return state


def touched(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Call offside when the ball touches an offside figure (12.2.1b). If that was flicked, refer it (12.3.3)."""
    candidates = state.passing.candidates if state.passing else ()
    met = tuple(candidate for candidate in candidates if candidate.figure.id == touch.figure)
    if state.passing and met:
        return _offence(state, context, state.passing, met, touch.t, "12.2.1", Query.PASS if touch.struck else None)
    return sighted(state, touch, context)


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    passing = state.passing
    if passing is None or last.teams == (passing.team,):
        return state
    if last.moving and not (last.figure and last.figure.role is Role.KEEPER):  # 12.2.7
        return replace(state, passing=None)
    return replace(state, passing=replace(passing, interrupted=True))


def sighted(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Call offside once the ball has gone far enough forward with an attacker in an offside position."""
    passing, ball = state.passing, fact.place
    if passing is None or passing.played_back:
        return state
    if unwatched(state, fact):
        passing = replace(passing, interrupted=True)
    last_look = isinstance(fact, Rest | Crossing)
    gone_mm, forward = apart(passing.ball, ball), _forward(passing, ball)
    if gone_mm < PLAYED_MM and not passing.beyond.surely_no:
        return state
    if forward.surely_no and not passing.beyond.surely_no:  # 12.2.5: towards the shooting line
        return replace(state, passing=replace(passing, played_back=True))

    if passing.beyond.surely_yes:
        rule, offence, last_look = "12.2.5", forward, last_look or gone_mm > SQUARE_MM
    elif passing.beyond.surely_no:
        rule, offence = "12.2.1", beyond(ball, passing.attack)
    else:
        rule, offence = "12.2.1", least([beyond(ball, passing.attack), forward])
    turned_back = isinstance(fact, Touch) and offence.mm > 0  # so it may never be further past the line
    if passing.candidates and (offence.low > 0 or turned_back or (last_look and offence.high > 0)):
        sure = offence.surely_yes and not passing.interrupted
        return _offence(state, context, passing, passing.candidates, fact.t, rule, None if sure else Query.PASS)
    if passing.candidates and offence.high > 0:
        state = replace(state, suspected=state.suspected | {passing.team})
    if passing.stayed_offside and forward.surely_yes and _offends_by_staying(state, passing, ball, last_look):
        return _offence(state, context, passing, passing.stayed_offside, fact.t, "12.3.2", Query.PASS)
    return replace(state, passing=passing)


def ball_rested(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Make a last check, and end the pass. Figures that were passive can be offside again (12.3.1)."""
    return replace(sighted(state, rest, context), passing=None, starts=()) if state.passing or state.starts else state


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Take a snapshot of the offside line at this stroke, and note whether the striker started offside."""
    team, earlier = stroke.teams[0], state.played_from_offside
    state = replace(
        state,
        starts=tuple(start for start in state.starts if start.team is team and start.figure != stroke.figure),
        played_from_offside=earlier if earlier and earlier.team is team else None,
    )
    state = replace(state, passing=snapshot_pass(state, stroke, context), played_from_offside=None)
    if stroke.run is None:
        return _noting(state, RunStart(stroke.figure, team, -ABSENT)) if stroke.took and stroke.figure else state
    # 12.6.4, 12.6.8: a taker cannot have its automatic flick until the ball stops, so it is passive till then.
    took = any(piece in EXEMPT for piece in stroke.set_pieces)
    start = RunStart(stroke.run.figure, team, -ABSENT) if took else start_of(stroke.run, team, context)
    return replace(_noting(state, start), played_from_offside=start if start.margin.high > 0 else None)


def _noting(state: PlayState, start: RunStart) -> PlayState:
    return replace(state, starts=(*(each for each in state.starts if each.figure != start.figure), start))


def _forward(passing: Pass, ball: Outline) -> Margin:
    mm, sigma = passing.attack.defence.end * (ball.x - passing.ball.x), hypot(ball.sigma, passing.ball.sigma)
    return Margin.measured(mm, sigma, Limit.BALL, passing.attack.readings)


def _offends_by_staying(state: PlayState, passing: Pass, ball: Outline, last_look: bool) -> bool:
    """Whether a figure that stayed offside after playing the ball now offends (12.3.2, 12.1.2).

    It does if it played the ball forward itself, or if a team-mate did and the ball is in the shooting area.
    """
    if state.stroke and state.stroke.figure == passing.stayed_offside[0].figure.id:
        return True
    attack = passing.attack
    return last_look and inside_shooting_line(ball, attack.defence.end, attack.pitch, attack.readings).high > 0


def _offence(
    state: PlayState,
    context: MatchContext,
    passing: Pass,
    candidates: tuple[OffsideCandidate, ...],
    t: float,
    rule: str,
    query: Query | None,
) -> PlayState:
    """Call offside where the figure stands. Of several figures, choose the one nearest the goal line (12.1.1)."""
    end = passing.attack.defence.end
    worst = max(candidates, key=lambda each: (each.margin.surely_yes, each.figure.seen, end * each.figure.outline.x))
    plain = worst.margin.surely_yes and not _level_with_the_keeper(worst.figure.outline, passing)
    query = passing.query or (query if plain else Query.POSITION)
    state = replace(state, passing=None, played_from_offside=None)
    breach = Breach(
        t,
        rule,
        passing.team,
        worst.figure.outline,
        worst.figure.id,
        query,
        judgement=passing.attack.judged(worst.margin),
        presumed_lawful=worst.margin.mm < (LINE_MM if worst.margin.low < -HIDDEN_MM else LEVEL_MM)
        or (passing.query is Query.STRIKER and not plain)
        or passing.query is Query.SET_PIECE,
    )
    return charge(state, context, breach, attacker=passing.team)


def _level_with_the_keeper(base: Outline, passing: Pass) -> bool:
    """Whether the base is on the goal line, level with the goalkeeper (12.2.2), and no defender is there (12.2.3)."""
    attack = passing.attack

    def on_the_line(piece: Outline) -> bool:
        return over_goal_line(piece, attack.defence.end, attack.pitch, attack.readings).mm > -2 * piece.radius - LINE_MM

    return on_the_line(base) and not any(on_the_line(each.figure.outline) for each in attack.defence.defenders)
