"""The one call for a ball that leaves play. It is sure only if everything that may have happened gives the same."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from rules.conditions.gaps import (
    inside_half,
    inside_shooting_line,
    nearer_end,
    outside_boundary,
    over_goal_line,
    over_touchline,
)
from rules.conditions.in_goal import in_goal
from rules.match.cases import cases_of, cases_of_verdict, one_of, teams_of
from rules.match.dead_ball import stopped
from rules.match.forcing import forced
from rules.match.ground import Ground
from rules.match.restarts import Exit, Last, Ruling, Way, ruling
from rules.match.state import Deflection, Phase, State, Stroke
from rules.values.calls import Call, Kind, Query
from rules.values.facts import Crossing, Rest
from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Role, Team

QUERIES = {  # by the field of an Exit that is in doubt
    "into_goal": Query.GOAL_MOUTH,
    "attacker": Query.STRIKER,
    "last": Query.LAST_TOUCH,
    "shootable": Query.SHOT,
    "from_far_half": Query.SHOT,
    "forced": Query.FORCING,
    "active_save": Query.KEEPER,
    "set_piece": Query.SET_PIECE,
    "offended": Query.OFFENCE,
}


def crossed(state: State, crossing: Crossing, ground: Ground, unsure: Query = Query.LINE) -> State:
    stroke = state.stroke or Stroke(crossing.t, _heading_for(state, crossing, ground), ())
    likeliest, *others = _exits(state, stroke, crossing, ground)
    ruled = ruling(likeliest)
    rivals = [other for other in others if ruling(other)[:-1] != ruled[:-1]]
    if crossing.across is not Verdict.YES:
        query: Query | None = unsure
    elif rivals:
        differences = min(([n for n in QUERIES if getattr(likeliest, n) != getattr(r, n)] for r in rivals), key=len)
        query = QUERIES[differences[0]]
        query = Query.ENDS if query is Query.STRIKER and len(stroke.teams) == 1 else query
    else:
        query = _referees_choice(state, stroke, likeliest, ruled)
    call = Call(t=crossing.t, place=crossing.place, query=query, **ruled._asdict())
    # A ball that may never have been out can be played on at once.
    return stopped(state, call, Phase.DEAD if crossing.across is Verdict.YES else Phase.READY).calling(call)


def found_outside(state: State, rest: Rest, ground: Ground) -> State:
    """A live ball that turns up out of play left unseen. It may have been carried there, so it is referred."""
    pitch, readings, last, ball = ground.pitch, ground.readings, state.ball, rest.place
    if last is None or not outside_boundary(ball, pitch, readings).surely_yes:
        return state
    if outside_boundary(last.place, pitch, readings).surely_yes:  # it has lain there since it was first seen
        return state
    end, side = nearer_end(ball), Side.TOP if ball.y > 0 else Side.BOTTOM
    past_the_end = over_goal_line(ball, end, pitch, readings).mm > over_touchline(ball, side, pitch, readings).mm
    flicks = [run.t for run in state.runs if state.attacker in run.teams and run.t > last.t]
    crossing = Crossing(
        t=min(flicks, default=rest.t if last.resting else last.t),
        place=ball,
        seen=False,
        line=end if past_the_end else side,
        across=Verdict.CLOSE,
        into_goal=in_goal(ball, pitch, readings).verdict,
    )
    return crossed(state, crossing, ground, unsure=Query.UNSEEN)


def _heading_for(state: State, crossing: Crossing, ground: Ground) -> tuple[Team, ...]:
    towards = ground.sides.ends.defending(crossing.line).opponent if isinstance(crossing.line, End) else None
    return teams_of(None, state.attacker or towards)


def _referees_choice(state: State, stroke: Stroke, way_out: Exit, ruled: Ruling) -> Query | None:
    """What the rules leave to a player or the referee, even when all was seen."""
    choices = {
        Query.BLOCK_FLICK: stroke.maybe_block or (way_out.last is Last.BLOCKER and ruled.rule != "7.1.1"),
        Query.OFFENCE: state.offence is not None and ruled.kind is Kind.GOAL and ruled.team is state.offence.team,
        Query.SET_PIECE: ruled.kind is Kind.NO_GOAL and way_out.way is Way.ATTACKERS_LINE and way_out.indirect,
    }
    return next((query for query, open_to_choice in choices.items() if open_to_choice), None)


def _exits(state: State, stroke: Stroke, crossing: Crossing, ground: Ground) -> Iterator[Exit]:
    pitch, readings, last, offence = ground.pitch, ground.readings, state.deflection, state.offence
    at_an_end = isinstance(crossing.line, End)
    teams = _heading_for(state, crossing, ground) if stroke.figure is None else stroke.teams
    for striker, misnamed in product(teams, (False, True) if ground.ends_guessed and at_an_end else (False,)):
        attacker = striker.opponent if misnamed else striker
        end = ground.attacked_by(attacker)
        way = Way.TOUCHLINE if not at_an_end else Way.DEFENDERS_LINE if crossing.line is end else Way.ATTACKERS_LINE
        offended = (False,) if not offence or offence.team is not striker else (True, False)[: 1 + bool(offence.query)]
        for case in product(
            cases_of_verdict(crossing.into_goal) if at_an_end else (False,),
            _lasts(last, striker, attacker),
            cases_of(one_of(inside_shooting_line(ball, end, pitch, readings) for ball in stroke.balls)),
            cases_of(one_of(inside_half(origin, end, pitch, readings) for origin in stroke.origins)),
            cases_of(forced(stroke, last.figure if last else None, crossing, end, ground)),
            (True, False) if last and last.moving else (False,),  # A16: only the referee can tell an active save
            (stroke.off_frame is end,),
            stroke.set_pieces,
            offended,
        ):
            yield Exit(attacker, way, *case)


def _lasts(last: Deflection | None, striker: Team, attacker: Team) -> list[Last]:
    if last is None:
        return [Last.ATTACKER]
    if last.figure and last.figure.role is Role.KEEPER:  # it belongs to an end, whichever team is which
        return [Last.ATTACKER if team is attacker else Last.KEEPER for team in last.teams]
    theirs = Last.BLOCKER if last.moving else Last.DEFENDER
    return [Last.ATTACKER if team is striker else theirs for team in last.teams]
