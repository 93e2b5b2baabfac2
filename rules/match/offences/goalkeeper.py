"""Rule 8: the goalkeeper. It leans and has no round outline, so its faults are only ever referred."""

from __future__ import annotations

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, build_offence, open_offence, undo_stroke
from rules.match.state import Deflection, PlayState, Stroke
from rules.placing.scene import apart
from rules.restarts.open_play import keeper_outside
from rules.values.calls import Kind, Query, Restart
from rules.values.copying import replace
from rules.values.position import Figure, Role

MOVED_MM = 8.0


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """Note a save beyond the goal area's line (8.1.5), or a goalkeeper left standing there (8.1.13)."""
    keeper, stroke = last.figure, state.stroke
    if not (keeper and keeper.role is Role.KEEPER and keeper.team and stroke and stroke.position):
        return state
    if keeper.team in stroke.teams or not outside_its_area(keeper, stroke, context):
        return state
    rule = "8.1.5" if last.moving else "8.1.13"
    return _noted(state, context, Breach(last.t, rule, keeper.team, keeper.outline, keeper.id, Query.PLACE), stroke)


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """At a penalty-flick, note a goalkeeper that moved before the ball was struck (11.2.4)."""
    if not (stroke.took and stroke.took.restart is Restart.PENALTY_FLICK):
        return shot_over(state, stroke, context)
    if keeper := moved_early(stroke, context):
        team = stroke.teams[0].opponent
        breach = Breach(stroke.t, "11.2.4", team, keeper.outline, keeper.id, Query.PLACE, retake=stroke.took.restart)
        return _noted(state, context, breach, stroke)
    return state


def shot_over(state: PlayState, fact: object, context: MatchContext) -> PlayState:
    """Call the goalkeeper's offence now that the shot is over, unless the shot went in (8.1.8)."""
    fault = state.keeper_fault
    if fault is None:
        return state
    state, way_out = replace(state, keeper_fault=None), state.way_out
    scored = way_out is not None and way_out.kind is Kind.GOAL and way_out.team is not fault.offender
    return state if scored or not context.judging else open_offence(state, fault)


def outside_its_area(keeper: Figure, stroke: Stroke, context: MatchContext) -> bool:
    return stroke.position is not None and any(f.sure for f in keeper_outside(context.scene(stroke.position), keeper))


def moved_early(stroke: Stroke, context: MatchContext) -> Figure | None:
    """Return the goalkeeper that is shot at, if it moved between the flick and the touch."""
    if stroke.position is None or stroke.run is None:
        return None
    end = 1 if stroke.balls[0].x > 0 else -1
    keepers = [f for f in stroke.position.figures if f.role is Role.KEEPER and f.seen and end * f.outline.x > 0]
    was = find(stroke.run.before, keepers[0].id) if keepers else None
    return keepers[0] if was and was.seen and apart(was.outline, keepers[0].outline) > MOVED_MM else None


def _noted(state: PlayState, context: MatchContext, breach: Breach, stroke: Stroke) -> PlayState:
    fault = build_offence(state, context, breach._replace(restore=undo_stroke(stroke)), attacker=stroke.teams[0])
    return replace(state, keeper_fault=state.keeper_fault or fault)
