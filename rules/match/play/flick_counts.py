"""Changes to each figure's highest flick count. `offences/highest_count.py` says which flicks it takes."""

from __future__ import annotations

from collections.abc import Container

from rules.match.state import PlayState, Spell
from rules.values.copying import replace
from rules.values.position import Team


def counting(state: PlayState, figure: int, flicks: int) -> PlayState:
    """Add to the highest count that a figure can have."""
    count = max(state.highest_counts.get(figure, 0) + flicks, 0)
    return replace(state, highest_counts={**state.highest_counts, figure: count})


def counting_afresh(state: PlayState, but: Container[int | None] = ()) -> PlayState:
    """End all the highest counts `but` some. A flick that is still on its way is the first of a new count."""
    counts = {run.figure: run.counted for run in state.runs if not (run.reached_ball or run.missed)}
    return replace(state, highest_counts=counts | {k: n for k, n in state.highest_counts.items() if k in but})


def uncounting(state: PlayState, figure: int) -> PlayState:
    """Take a figure's last flick off its highest count, once, because it was no flick or is to be made again."""
    run = next((each for each in reversed((*state.finished, *state.runs)) if each.figure == figure), None)
    if run is None:
        return state
    runs, finished = (
        tuple(replace(each, counted=0) if each is run else each for each in some)
        for some in (state.runs, state.finished)
    )
    return replace(counting(state, figure, -run.counted), runs=runs, finished=finished)


def with_spell_of(state: PlayState, team: Team) -> PlayState:
    """Begin a spell by the referee's word. The team keeps its highest counts, in case it never lost the ball."""
    if state.spell and state.spell.team is team:
        return state
    return replace(counting_afresh(state, but=figures_of(state, team)), spell=Spell(team))


def figures_of(state: PlayState, team: Team) -> set[int]:
    return {each.id for each in (state.position.figures if state.position else ()) if each.team is team}
