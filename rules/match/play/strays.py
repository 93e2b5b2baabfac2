"""Rules 2.1 and 2.2: noting where a figure must go back to, before a hand moves it."""

from __future__ import annotations

from rules.conditions.gaps import outside_boundary
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.dead_ball import surely_outside
from rules.match.state import PlayState, Run
from rules.placing.strays import exit_point, stray_targets
from rules.values.copying import replace
from rules.values.facts import Flick, Placed, Rebound, Rest
from rules.values.placings import Target
from rules.values.position import Outline

GOAL_AREA_DEPTH_MM = 100.0  # the deepest legal goal area, plus a base


def stopped(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Give a target to a figure at rest off the pitch or in a goal area, until it is moved (2.1.3)."""
    pitch, base, number = context.pitch, rest.place, rest.figure
    if abs(base.x) < pitch.length_mm / 2 - GOAL_AREA_DEPTH_MM and abs(base.y) < pitch.width_mm / 2:
        return state
    run = state.run_of(number)
    if number is None or (run and run.took) or any(target.figure == number for target in state.targets):
        return state
    scene, was = context.scene(context.sides.label(rest.position)), find(state.position, number)
    origin, exits = last_leg_start(run, context) if run else was.outline if was else None, {}
    knocked_along = origin is not None and surely_outside(origin, context)  # it still counts where it first left
    if number in state.neutral or (knocked_along and any(target.figure == number for target in state.strays)):
        exits = {t.figure: t.place for t in state.strays if t.figure is not None and t.place}
    elif origin and outside_boundary(base, pitch, context.readings).mm > 0:
        exits = {number: exit_point(origin, base, pitch)}
    return replace(state, strays=(*_others(state, number), *stray_targets(scene, exits, only=number)))


def last_leg_start(run: Run, context: MatchContext) -> Outline:
    """Return where a figure last changed course on the pitch, from which it went straight to where it left."""
    inside = (each for each in reversed(run.turns) if not surely_outside(each, context))
    return next(inside, run.origin)


def off_the_barrier(state: PlayState, rebound: Rebound, context: MatchContext) -> PlayState:
    """Mark a figure that came back off the barrier as neutral, until it is put on the line (2.1.4, 2.1.9)."""
    number, run = rebound.figure, state.run_of(rebound.figure)
    if number is None:
        return state
    figure = find(state.position, number)
    place = exit_point(rebound.place, rebound.place, context.pitch)
    target = Target("2.1.4", place, number, figure.team if figure else None)
    state = replace(state, strays=(*_others(state, number), target), neutral=state.neutral | {number})
    return state.with_run(replace(run, off_barrier=True)) if run else state


def moved(state: PlayState, fact: Flick | Placed, context: MatchContext) -> PlayState:
    """Drop a stray figure's target when it moves. If a hand put it down, keep the target until the next stroke."""
    if not state.strays:
        return state
    own = tuple(target for target in state.strays if target.figure == fact.figure and isinstance(fact, Placed))
    strays, neutral = _others(state, fact.figure), state.neutral - {fact.figure}
    return replace(state, strays=strays, targets=(*state.targets, *own), neutral=neutral)


def _others(state: PlayState, number: int | None) -> tuple[Target, ...]:
    return tuple(target for target in state.strays if target.figure != number)
