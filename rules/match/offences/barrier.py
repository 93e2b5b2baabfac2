"""Rules 2.1.4 to 2.1.7: figures that have come back off the barrier. A defender's is a block-flick like any other."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, possession_doubt, undo_flick
from rules.match.state import PlayState
from rules.values.calls import Query, Restart
from rules.values.facts import Contact, Flick, Touch


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """Refer the flick of a figure that is out of play until replaced (2.1.4). The camera may have missed that."""
    run = state.run_of(flick.figure)
    if run is None or run.figure not in state.neutral:
        return state
    return charge(
        state, context, Breach(run.t, "2.1.4", run.teams[0], run.origin, run.figure, Query.PLACE, undo_flick(run))
    )


def touched(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Call an attacking figure that touches the ball (2.1.6). A flick-in's taker and a resting ball: 13.2.11."""
    run = state.run_of(touch.figure)
    if run is None or not run.off_barrier or run.defending:
        return state
    breach = Breach(touch.t, "2.1.6", run.teams[0], touch.place, run.figure, possession_doubt(state, run.figure))
    if run.took and run.took.restart is Restart.FLICK_IN and state.resting:
        breach = breach._replace(rule="13.2.11", restore=undo_flick(None, touch.place))
    return charge(state, context, breach, attacker=run.teams[0])


def collided(state: PlayState, contact: Contact, context: MatchContext) -> PlayState:
    """Call an attacking figure that played the ball and then hit another. That goes back; possession stays (2.1.7)."""
    run = state.run_of(contact.figure)
    if run is None or not run.off_barrier or run.defending or not run.reached_ball:
        return state
    moving = state.run_of(contact.other)
    struck = undo_flick(moving) if moving else tuple(each for each in undo_flick(run) if each.figure == contact.other)
    rule = "13.2.11" if run.took and run.took.restart is Restart.FLICK_IN else "2.1.7"
    query = None if contact.seen else Query.CONTACT
    breach = Breach(contact.t, rule, run.teams[0], contact.place, run.figure, query, struck)
    return charge(state, context, breach, attacker=run.teams[0])
