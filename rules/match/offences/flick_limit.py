"""Rule 5.2.1: one figure may play the ball three times running."""

from __future__ import annotations

from rules.match.cases import first_doubt
from rules.match.ground import Ground
from rules.match.offences.charging import Breach, charge
from rules.match.state import Deflection, State, Stroke
from rules.values.calls import Query
from rules.values.copying import replace

MOST_FLICKS = 3


def played(state: State, stroke: Stroke, ground: Ground) -> State:
    """The count is of flicks that were surely made. 8.1.12: the goalkeeper's are never counted."""
    spell = state.spell
    if spell is None or stroke.teams != (spell.team,):
        return state
    if stroke.figure != spell.figure or stroke.by_keeper:
        figure = None if stroke.by_keeper else stroke.figure
        return replace(
            state, spell=replace(spell, figure=figure, flicks=int(figure is not None), sure=not stroke.inferred)
        )
    if stroke.doubtful:
        return state
    spell = replace(spell, sure=False) if stroke.inferred else spell
    if spell.flicks < MOST_FLICKS:
        return replace(state, spell=replace(spell, flicks=spell.flicks + 1))
    query = first_doubt((Query.COUNT, not spell.sure))
    breach = Breach(stroke.t, "5.2.1", spell.team, stroke.balls[0], stroke.figure, query)
    return charge(replace(state, spell=replace(spell, flicks=1, sure=True)), ground, breach)


def deflected(state: State, last: Deflection, ground: Ground) -> State:
    """A team-mate's touch starts the count again. One that was lying is no deflection at all (2.3.7)."""
    spell = state.spell
    if spell is None or spell.team not in last.teams or (last.figure and last.figure.id == spell.figure):
        return state
    return replace(state, spell=replace(spell, figure=None, flicks=0))
