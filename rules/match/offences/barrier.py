"""Rules 2.1.4 to 2.1.7: figures that have come back off the barrier. A defender's is a block-flick like any other."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, possession_doubt, undoing
from rules.match.state import State
from rules.values.calls import Query, Restart
from rules.values.facts import Contact, Flick, Touch


def flicked(state: State, flick: Flick, context: MatchContext) -> State:
    """2.1.4: it is out of play until it is replaced, and that may have been missed."""
    run = state.run_of(flick.figure)
    if run is None or run.figure not in state.neutral:
        return state
    return charge(
        state, context, Breach(run.t, "2.1.4", run.teams[0], run.origin, run.figure, Query.PLACE, undoing(run))
    )


def touched(state: State, touch: Touch, context: MatchContext) -> State:
    """2.1.6: an attacker's must not touch the ball. 13.2.11: if it took a flick-in, only a rolling one is a foul."""
    run = state.run_of(touch.figure)
    if run is None or not run.off_barrier or run.defending:
        return state
    breach = Breach(touch.t, "2.1.6", run.teams[0], touch.place, run.figure, possession_doubt(state))
    if run.took and run.took.restart is Restart.FLICK_IN and state.resting:
        breach = breach._replace(rule="13.2.11", restore=undoing(None, touch.place))
    return charge(state, context, breach, attacker=run.teams[0])


def collided(state: State, contact: Contact, context: MatchContext) -> State:
    """2.1.7: it had played the ball, so what it hit goes back and possession stays."""
    run = state.run_of(contact.figure)
    if run is None or not run.off_barrier or run.defending or not run.reached_ball:
        return state
    moving = state.run_of(contact.other)
    struck = undoing(moving) if moving else tuple(each for each in undoing(run) if each.figure == contact.other)
    rule = "13.2.11" if run.took and run.took.restart is Restart.FLICK_IN else "2.1.7"
    query = None if contact.seen else Query.CONTACT
    breach = Breach(contact.t, rule, run.teams[0], contact.place, run.figure, query, struck)
    return charge(state, context, breach, attacker=run.teams[0])
