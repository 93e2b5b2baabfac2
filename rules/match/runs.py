"""Which figures are on the move, and from where."""

from __future__ import annotations

from dataclasses import replace

from rules.match.cases import find, teams_of
from rules.match.ground import Ground
from rules.match.state import Run, State
from rules.values.facts import Contact, Flick, Placed, Rest

LONGEST_RUN_S = 3.0  # a figure has stopped by then, even if that was not seen


def forget_old(state: State, t: float) -> State:
    if all(t - run.t < LONGEST_RUN_S for run in state.runs):
        return state
    return replace(state, runs=tuple(run for run in state.runs if t - run.t < LONGEST_RUN_S))


def flicked(state: State, flick: Flick, ground: Ground) -> State:
    before = ground.sides.label(flick.before)
    teams = teams_of(find(before, flick.figure), state.attacker)
    run = Run(flick.t, flick.figure, teams, flick.place, before, flick.seen)
    others = (other for other in state.runs if other.figure != run.figure)
    return replace(state, runs=(*others, run), knocked=state.knocked - {run.figure})


def knocked(state: State, contact: Contact, ground: Ground) -> State:
    return state if state.run_of(contact.other) else replace(state, knocked=state.knocked | {contact.other})


def settled(state: State, fact: Rest | Placed, ground: Ground) -> State:
    return replace(
        state,
        position=ground.sides.label(fact.position),
        runs=tuple(run for run in state.runs if run.figure != fact.figure),
        knocked=state.knocked - {fact.figure},
    )
