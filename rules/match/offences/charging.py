"""From a broken rule to its call. One offence is open at a time, so a wrong belief costs one call at most."""

from __future__ import annotations

from typing import NamedTuple

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.offences.tariffs import COUNTED_WITH, TARIFFS, Cost, kind_of
from rules.match.play import hidden_play
from rules.match.state import Offence, Phase, Run, State, Stroke
from rules.restarts.free_flick import earned_at
from rules.values.calls import Call, Kind, Query, Restart, Sanction
from rules.values.copying import replace
from rules.values.facts import Contact, Touch
from rules.values.judgement import Judgement
from rules.values.placings import Target
from rules.values.position import Outline, Team
from rules.values.terms import Scope

LONGEST_MOVE_S = 3.0  # by then all that an offence set moving has stopped, even if that was not seen


class Breach(NamedTuple):
    t: float
    rule: str
    team: Team
    place: Outline
    figure: int | None = None
    query: Query | None = None
    restore: tuple[Target, ...] = ()
    cost: Cost | None = None  # where the clause has more than one
    fouled: Outline | None = None  # 5.3.1: its place decides the restart, and not the offence's
    retake: Restart | None = None
    judgement: Judgement | None = None


def charge(state: State, context: MatchContext, breach: Breach, attacker: Team | None = None) -> State:
    return raised(state, framed(state, context, breach, attacker)) if context.judging else state


def raised(state: State, offence: Offence) -> State:
    first = state.offence
    if first and not first.unsanctioned:
        if _weight(offence) <= _weight(first):
            return replace(state, offence=replace(first, held=(*first.held[:3], offence)))  # 4.3.9: it comes next
        offence = replace(offence, held=(replace(first, held=()), *first.held[:3]))  # a doubt hides nothing plain
    state = replace(state, offence=offence)
    return state if offence.silent else state.calling(offence.call)


def _weight(offence: Offence) -> tuple[bool, int]:
    sure = offence.call.query is None and offence.stops_play
    return not offence.silent, 2 if sure else int(offence.call.kind is Kind.OFFSIDE)


def framed(state: State, context: MatchContext, breach: Breach, attacker: Team | None = None) -> Offence:
    rule, team, query = breach.rule, breach.team, breach.query
    query = query or (Query.CONTACT if hidden_play.lately(state, breach.t) else None)
    attacker = attacker or state.attacker or team
    ladder = TARIFFS[rule].attacker if team is attacker else TARIFFS[rule].defender
    earlier = state.record.count((team, COUNTED_WITH.get(rule, rule)))
    sanction, restart = breach.cost or ladder[min(earlier, len(ladder) - 1)]
    taker = team.opponent if restart else None
    if restart is Restart.FREE_FLICK:
        restart, sure = earned_at(
            breach.fouled or breach.place, context.defended_by(team), context.pitch, context.readings
        )
        confirmed = restart is not Restart.PENALTY_FLICK or breach.fouled  # A22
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
    spells = (state.spell, state.stroke.held[1] if state.stroke else None)
    spell = next((spell for spell in spells if spell and spell.team is attacker), None)
    restore = tuple(replace(target, rule=rule) for target in breach.restore)
    took = state.stroke.took if state.stroke and any(target.ball for target in restore) else None
    due = took and replace(took, team=attacker, ball_set=False)
    silent = context.scope is Scope.LINES and call.kind is not Kind.OFFSIDE
    return Offence(call, team, attacker, restore, spell, due, silent=silent)


def undoing(run: Run | None, ball: Outline | None = None) -> tuple[Target, ...]:
    """Where things stood before this flick moved them."""
    places = {} if run is None else {hit.figure: hit.place for hit in reversed(run.hits) if not hit.moving}
    places |= {run.figure: run.origin} if run else {}
    figures = [(find(run.before if run else None, number), number, place) for number, place in places.items()]
    targets = [Target("", place, number, figure.team if figure else None) for figure, number, place in figures]
    return (*targets, *([Target("", ball, ball=True)] if ball else []))


def replaying(stroke: Stroke | None) -> tuple[Target, ...]:
    return undoing(stroke.run, stroke.balls[0]) if stroke else ()


def disturbed(state: State, fact: Contact | Touch, context: MatchContext) -> State:
    """Whatever is knocked by a piece that must go back, goes back too."""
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


def move_ended(state: State, t: float) -> State:
    """4.3.6: the offended player chooses once everything has stopped."""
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


def played_on(state: State, stroke: Stroke, context: MatchContext) -> State:
    """If play goes on after an offence, that is advantage."""
    offence = state.offence
    flicked = not (stroke.by_keeper or stroke.maybe_block or stroke.disputed)
    by_the_offended = offence and flicked and stroke.teams == (offence.offender.opponent,)
    if offence and by_the_offended and not offence.over and stroke.flicked_at > offence.call.t:
        state = replace(state, offence=None, lapsed=None)  # 4.3.7, 4.3.8: on the fly, it can no longer be claimed
    elif offence and (offence.over or stroke.t - offence.call.t > LONGEST_MOVE_S):
        taken = offence.unsanctioned and (stroke.took or not offence.call.restart)
        state = replace(
            state, offence=None, lapsed=None if taken or offence.silent else replace(offence, unsanctioned=None)
        )
    return replace(state, targets=()) if state.targets else state


def possession_doubt(state: State) -> Query | None:
    return None if state.possession and state.possession.sure and not state.skipped else Query.POSSESSION
