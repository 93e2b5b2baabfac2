"""Rule 13.2: what the taker of a flick-in, and the ball, must do."""

from __future__ import annotations

from rules.conditions.gaps import inside_half, inside_shooting_line, outside_boundary, reach_into_shooting_area
from rules.conditions.margin import Margin, greatest, least
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.play.dead_ball import PUT_ON_THE_SPOT
from rules.match.state import PlayState, Run, Stroke
from rules.placing.scene import apart, moved
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.facts import Rest
from rules.values.pitch import End
from rules.values.placings import Target
from rules.values.position import Outline, Team

NEAR_ENOUGH_MM = 15.0


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Check that the taker was put on the spot before the next flick with everything at rest (13.2.10).

    Nobody has to wait for the block-flick (13.2.9), and a flick made while that slides is still play on the fly.
    """
    if stroke.took and stroke.took.restart is Restart.FLICK_IN and (run := state.run_of(stroke.figure)):
        spot = Target(
            PUT_ON_THE_SPOT, moved(run.origin, stroke.balls[0].x, stroke.took.spot.y), run.figure, run.teams[0]
        )
        return replace(state.with_run(replace(run, took=stroke.took)), strays=(*state.strays, spot))
    if not state.strays or not stroke.run or stroke.run.rolling or not stroke.run.alone:
        return state
    owed = [target for target in state.strays if target.rule == PUT_ON_THE_SPOT]
    state = replace(state, strays=tuple(target for target in state.strays if target not in owed))
    for target in owed:
        taker = find(stroke.run.before, target.figure)
        left_out = taker and taker.seen and target.place and apart(taker.outline, target.place) > NEAR_ENOUGH_MM
        if taker and left_out and taker.team is stroke.teams[0] and taker.id != stroke.figure:
            breach = Breach(stroke.t, PUT_ON_THE_SPOT, stroke.teams[0], taker.outline, taker.id, Query.PLACE, (target,))
            state = charge(state, context, breach)
    return state


def taker_stopped(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Call a taker that stops in the playing area or on its line (13.2.12)."""
    if run.took is None or run.off_barrier:
        return state
    inside = -outside_boundary(rest.place, context.pitch, context.readings)
    if inside.mm <= 0:
        return state
    query = Query.SET_PIECE if not run.took.sure else None if inside.surely_yes else Query.PLACE
    lawful = not (run.took.sure and rest.seen)  # it may be a free-flick, or a hand may have put the taker on the line
    breach = Breach(rest.t, "13.2.12", run.teams[0], run.took.spot, run.figure, query, presumed_lawful=lawful)
    return charge(state, context, breach, run.teams[0])


def strayed(ball: Outline, start: Outline, team: Team, context: MatchContext) -> Margin:
    """Positive if the ball is wholly in a quarter that is not next to the one it started in (13.2.14).

    If it started on a line, it must stay in the two quarters beside that line.
    """
    pitch, readings = context.pitch, context.readings
    return greatest(
        [
            margin
            for end in End
            for margin in (
                least([inside_shooting_line(ball, end, pitch, readings), -inside_half(start, end, pitch, readings)]),
                least(
                    [
                        inside_half(ball, end, pitch, readings),
                        reach_into_shooting_area(start, end.other, pitch, readings),
                    ]
                ),
            )
        ]
    )
