"""Rule 2.3.8: nobody may flick a lying figure."""

from __future__ import annotations

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, undo_stroke
from rules.match.state import PlayState, Stroke
from rules.values.calls import Query


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Refer the flick of a lying figure. It is never sure, since the figure may have been stood up under the hand."""
    figure = find(stroke.run.before, stroke.figure) if stroke.run else None
    now = find(stroke.position, stroke.figure)
    if figure is None or not (figure.lying and figure.seen and now and now.lying):
        return state
    breach = Breach(stroke.t, "2.3.8", stroke.teams[0], figure.outline, figure.id, Query.PLACE, undo_stroke(stroke))
    return charge(state, context, breach)
