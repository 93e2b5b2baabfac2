"""Positional flicks before a restart: how many, and that they touch nothing."""

from __future__ import annotations

from rules.match.cases import first_doubt
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, undo_flick, undo_stroke
from rules.match.play.dead_ball import FETCHED_S, surely_outside
from rules.match.play.misses import LEAST_MISS_MM
from rules.match.state import Phase, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.restarts import PROCEDURES
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import Rest

TAKER_MM = 100.0


def stopped(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Count a positional flick, and call one that is too many or hits a figure. None is an onside flick (10.2.8).

    Tidying up by hand can look like one, so few calls are sure until the ball has been set.
    """
    run, due = state.run_of(rest.figure), state.due
    procedure = PROCEDURES[due.restart] if due else None
    if run and not (due and due.sure and due.team):
        return _hit_before_an_unknown_restart(state, run, context)
    if not (run and due and procedure and procedure.positional_rules) or len(run.teams) > 1:
        return state
    taker = surely_outside(rest.place, context) or apart(rest.place, due.spot) < TAKER_MM  # set in its place by hand
    if not run.seen or (not run.hits and (taker or apart(run.origin, rest.place) < LEAST_MISS_MM)):
        return state
    team, (on_number, on_hitting) = run.teams[0], procedure.positional_rules
    state = replace(state, due=replace(due, flicks=(*due.flicks, team)[-20:]))
    out_of_turn = team is due.team and team.opponent in due.flicks
    plain_hit = run.seen and run.seen_to_hit
    if not (due.was_set or (plain_hit and run.t - due.t > FETCHED_S)):
        return state
    if run.hits:
        rule, query = on_hitting, first_doubt((Query.CONTACT, not (plain_hit and due.was_set)))
    elif due.flicks.count(team) == procedure.positional_flicks or (out_of_turn and team not in due.flicks):
        rule, query = on_number, Query.COUNT
    else:
        return state
    # The restart is still to be taken, so close the offence that led to it.
    state = replace(state, offence=None) if state.offence and state.offence.over else state
    return charge(state, context, Breach(run.t, rule, team, run.origin, run.figure, query, undo_flick(run)), due.team)


def _hit_before_an_unknown_restart(state: PlayState, run: Run, context: MatchContext) -> PlayState:
    """Refer a flick that hit a figure before the ball was played. It is a back, whatever it was meant for."""
    due = state.due
    if state.phase is Phase.LIVE or run.live or not (run.hits and (run.seen or run.seen_to_hit)) or len(run.teams) > 1:
        return state
    if run.rolling and not due:
        return state  # it may have played the ball first
    if due and (run.t - due.t < FETCHED_S or not PROCEDURES[due.restart].positional_rules):
        return state
    state = replace(state, offence=None) if state.offence and state.offence.over else state
    breach = Breach(run.hits[0].t, "10.2.5", run.teams[0], run.origin, run.figure, Query.SET_PIECE, undo_flick(run))
    return charge(state, context, breach)


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Refer a restart struck by the defender: either a positional flick hit the ball, or the restart was theirs."""
    rules = PROCEDURES[stroke.took.restart].positional_rules if stroke.took and stroke.took.wrong_team else None
    if rules is None:
        return state
    team, (_, on_hitting) = stroke.teams[0], rules
    breach = Breach(stroke.t, on_hitting, team, stroke.balls[0], stroke.figure, Query.POSSESSION, undo_stroke(stroke))
    aimed = (
        stroke.run is not None and apart(stroke.run.origin, stroke.balls[0]) < TAKER_MM
    )  # so it was set as the taker
    return charge(state, context, breach._replace(presumed_lawful=aimed), team.opponent)
