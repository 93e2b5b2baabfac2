"""Turns a broken rule into a call. Only one offence is open at a time, so a mistaken state costs one call at most."""

from __future__ import annotations

from functools import partial
from math import inf
from typing import NamedTuple

from rules.match.cases import find, first_doubt
from rules.match.context import MatchContext
from rules.match.offences.costs import COSTS, COUNTED_WITH, Cost, kind_of
from rules.match.play import hidden_play, knocks, obscured
from rules.match.state import Offence, Phase, PlayState, Run, Sign, Stroke, UpheldOffence
from rules.restarts.free_flick import earned_at
from rules.values.calls import Call, Kind, Query, Restart, Sanction
from rules.values.copying import replace
from rules.values.facts import Contact, Touch
from rules.values.judgement import Judgement
from rules.values.placings import Target
from rules.values.position import Outline, Team
from rules.values.terms import Scope

LONGEST_MOVE_S = 3.0  # by then all that an offence set moving has stopped, even if that was not seen
ORDER_S = 0.05  # a flick and a touch that are nearer in time cannot be put in order
SAME_MOVE_S = 1.0  # a breach may be found this long after it happened, when its move is already over


class Breach(NamedTuple):
    """A broken rule as its handler reports it, before the sanction is worked out."""

    t: float
    rule: str
    team: Team
    place: Outline
    figure: int | None = None
    query: Query | None = None
    restore: tuple[Target, ...] = ()
    cost: Cost | None = None  # overrides the table of costs, where a clause has more than one
    fouled: Outline | None = None  # the fouled figure, whose place decides the kind of restart (5.3.1)
    retake: Restart | None = None
    judgement: Judgement | None = None
    presumed_lawful: bool = False  # so it is referred only if it would change a goal or a restart


def charge(state: PlayState, context: MatchContext, breach: Breach, attacker: Team | None = None) -> PlayState:
    """Open an offence for the breach and call it. Outside the periods of play, do nothing.

    A doubtful breach is presumed lawful if the play that led to it was hidden.
    """
    if not context.judging:
        return state
    if breach.presumed_lawful or _hidden(state, breach):
        state, breach = state.in_doubt(), breach._replace(query=breach.query or Query.CONTACT, presumed_lawful=True)
    return open_offence(state, build_offence(state, context, breach, attacker))


def _hidden(state: PlayState, breach: Breach) -> bool:
    """Whether a hand hid the offender's flick and more besides, or hid a touch that would excuse it."""
    run, lately = state.run_of(breach.figure), partial(obscured.lately, state, t=breach.t)
    if run and not run.seen:
        unseen_hit = any(hit.t == breach.t and not hit.seen for hit in run.hits)
        ball_hidden = run.before.ball is None or not run.before.ball.seen
        if (unseen_hit and (run.implied or not run.likely_hit)) or (ball_hidden and not run.seen_to_hit):
            return True
        if run.implied and lately(Sign.FIGURE_HIDDEN_NEAR_THE_BALL):
            return True
    maybe_touched = lately(Sign.BALL_OCCLUDED) or (lately(Sign.INFERRED_TOUCH) and lately(Sign.FIGURE_OCCLUDED))
    return breach.query is not None and maybe_touched


def open_offence(state: PlayState, offence: Offence) -> PlayState:
    """Make this the open offence and call it, or hold it behind an open one of the same or higher priority."""
    first = state.offence
    if first and first.over and not first.unsanctioned and offence.call.t > first.call.t + SAME_MOVE_S:
        state = replace(state, lapsed=None if first.silent else first)  # another flick has been made since
    elif first and not first.unsanctioned:
        if _priority(offence) <= _priority(first):
            # It comes up if the first is dismissed (4.3.9).
            return replace(state, offence=replace(first, held=(*first.held[:3], offence)))
        # A referred offence never hides a sure one.
        offence = replace(offence, held=(replace(first, held=()), *first.held[:3]))
    state = replace(state, offence=offence)
    return state if offence.silent else state.calling(offence.call)


def _priority(offence: Offence) -> tuple[bool, int]:
    """Rank an offence: announced before silent, then sure ones that stop play, then offside, then the rest."""
    sure = offence.call.query is None and offence.stops_play
    return not offence.silent, 2 if sure else int(offence.call.kind is Kind.OFFSIDE)


def build_offence(state: PlayState, context: MatchContext, breach: Breach, attacker: Team | None = None) -> Offence:
    """Work out the sanction, the restart and any doubt for a breach."""
    rule, team, query = breach.rule, breach.team, breach.query
    open_query = state.offence.call.query if state.offence and not state.offence.over else None
    query = query or first_doubt(
        (Query.CONTACT, hidden_play.inferred_lately(state, breach.t)),
        (Query.POSSESSION, open_query is Query.POSSESSION),  # the answer may change whose offence this is too
        (Query.HIDDEN, _obscured(state, breach)),
    )
    attacker = attacker or state.attacker or team
    escalation = COSTS[rule].attacker if team is attacker else COSTS[rule].defender
    earlier = state.record.count(UpheldOffence(team, COUNTED_WITH.get(rule, rule)))
    sanction, restart = breach.cost or escalation[min(earlier, len(escalation) - 1)]
    taker = team.opponent if restart else None
    if restart is Restart.FREE_FLICK:
        restart, sure = earned_at(
            breach.fouled or breach.place, context.defended_by(team), context.pitch, context.readings
        )
        confirmed = restart is not Restart.PENALTY_FLICK or breach.fouled  # only a foul gives a sure penalty-flick
        query = query or (None if sure and confirmed else Query.PLACE)
    if sanction is Sanction.RETAKE and breach.retake:
        restart, taker = breach.retake, attacker
    call = Call(
        t=breach.t,
        kind=kind_of(rule, sanction),
        rule=rule,
        place=breach.place,
        team=team,
        restart=restart,
        taker=taker,
        figure=breach.figure,
        query=query or (Query.ENDS if context.ends_guessed and restart else None),
        sanction=sanction,
        judgement=breach.judgement,
    )
    spells = (state.spell, state.stroke.spell_before if state.stroke else None)
    spell = next((spell for spell in spells if spell and spell.team is attacker), None)
    restore = tuple(replace(target, rule=rule) for target in breach.restore)
    stroke = state.stroke
    took = stroke.took if stroke and any(each.ball and each.place in stroke.balls for each in restore) else None
    due = took and replace(took, team=attacker, ball_set=False)
    silent = breach.presumed_lawful or (context.scope is Scope.LINES and call.kind is not Kind.OFFSIDE)
    return Offence(call, team, attacker, restore, spell, due, silent=silent)


def _obscured(state: PlayState, breach: Breach) -> bool:
    """Whether too much of the move was hidden, or the offender may have been knocked and not flicked."""
    run = state.run_of(breach.figure)
    if run and knocks.maybe_no_block_flick(state, run, breach.place):
        return True
    hidden_behind = run is not None and knocks.hidden_behind(run, breach.place)
    return obscured.before(state, breach.t, obscured.busy(state, breach.t) + hidden_behind)


def undo_flick(run: Run | None, ball: Outline | None = None) -> tuple[Target, ...]:
    """Return the targets that put back all that this flick moved."""
    places = {} if run is None else {hit.figure: hit.place for hit in reversed(run.hits) if not hit.moving}
    places |= {run.figure: run.origin} if run else {}
    figures = [(find(run.before if run else None, number), number, place) for number, place in places.items()]
    targets = [Target("", place, number, figure.team if figure else None) for figure, number, place in figures]
    return (*targets, *([Target("", ball, ball=True)] if ball else []))


def undo_stroke(stroke: Stroke | None) -> tuple[Target, ...]:
    """Return the targets that put back the ball and the figures, so that the stroke can be made again."""
    return undo_flick(stroke.run, stroke.balls[0]) if stroke else ()


def disturbed(state: PlayState, fact: Contact | Touch, context: MatchContext) -> PlayState:
    """Add a target for any piece that is knocked by one that must go back, since it goes back too."""
    offence = state.offence
    if offence is None or offence.over or not offence.restore:
        return state
    going = {target.figure for target in offence.restore}  # None is the ball
    mover, struck = (fact.figure, fact.other) if isinstance(fact, Contact) else (fact.figure, None)
    if mover not in going or struck in going:
        return state
    figure = find(state.position, struck)
    target = Target(offence.call.rule, fact.place, struck, figure.team if figure else None, ball=struck is None)
    return replace(state, offence=replace(offence, restore=(*offence.restore, target)))


def move_ended(state: PlayState, t: float) -> PlayState:
    """Mark the open offence's move as over once everything has stopped. The offended player chooses then (4.3.6)."""
    offence = state.offence
    if offence is None or offence.over:
        return state
    if (state.runs or (state.phase is Phase.LIVE and not state.resting)) and t - offence.call.t < LONGEST_MOVE_S:
        return state
    if state.ball and not state.resting and t - state.ball.t < LONGEST_MOVE_S / 3:  # it is still being played
        return state
    state = replace(state, offence=replace(offence, over=True))
    keeps_the_ball = offence.offender is not offence.attacker and offence.call.restart is None
    if keeps_the_ball or state.phase is not Phase.LIVE or not offence.stops_play:
        return state
    # With advantage or a change, the other side's next flick is an attack.
    return replace(state, possession=state.possession and replace(state.possession, block_owed=False)).in_doubt()


def played_on(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Let the open offence lapse when the ball is played again, since playing on takes advantage."""
    offence = state.offence
    flicked = not (stroke.by_keeper or stroke.maybe_block or stroke.disputed or (stroke.run and stroke.run.block))
    by_the_offended = offence and flicked and stroke.teams == (offence.offender.opponent,)
    if offence and by_the_offended and not offence.over and stroke.flicked_at > offence.call.t:
        # 4.3.7, 4.3.8: on the fly, it can no longer be claimed. But playing on does not excuse that team's own offence.
        own = next((each for each in offence.held if each.offender is not offence.offender), None)
        if still_sliding := state.run_of(offence.call.figure):  # so it may have offended again since that flick
            state = hidden_play.suspecting(state, still_sliding)
        state = replace(state, offence=own, lapsed=None)
    elif offence and (offence.over or stroke.t - offence.call.t > LONGEST_MOVE_S):
        taken = offence.unsanctioned and (stroke.took or not offence.call.restart)
        state = replace(
            state, offence=None, lapsed=None if taken or offence.silent else replace(offence, unsanctioned=None)
        )
    return replace(state, targets=()) if state.targets else state


def possession_doubt(state: PlayState, but: int | None = None) -> Query | None:
    """Return a query unless possession is sure. Any flick since the ball was won, `but` this one, may have missed."""
    held = state.possession
    if held is None or not held.sure or state.skipped:
        return Query.POSSESSION
    won_at = inf if held.won_at is None else held.won_at
    flicks = (run for run in state.runs if held.team in run.teams and not run.reached_ball and run.figure != but)
    return Query.POSSESSION if any(run.t > won_at - ORDER_S for run in flicks) else None
