"""Rule 2.3.8: nobody may flick a lying figure."""

from __future__ import annotations

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, replaying
from rules.match.state import State, Stroke
from rules.values.calls import Query


def played(state: State, stroke: Stroke, context: MatchContext) -> State:
    """It may have been stood up under the hand that flicked it, so this is only referred."""
    figure = find(stroke.run.before, stroke.figure) if stroke.run else None
    if figure is None or not (figure.lying and figure.seen):
        return state
    breach = Breach(stroke.t, "2.3.8", stroke.teams[0], figure.outline, figure.id, Query.PLACE, replaying(stroke))
    return charge(state, context, breach)
