"""The one call for a ball that leaves play. It is sure only if everything that may have happened gives the same."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from rules.conditions.gaps import (
    inside_half,
    inside_shooting_line,
    nearer_end,
    over_goal_line,
    over_touchline,
)
from rules.conditions.in_goal import in_goal
from rules.conditions.shootable import shootable
from rules.match.cases import cases_of, cases_of_verdict, find, first_doubt, one_of, teams_of
from rules.match.ground import Ground
from rules.match.play.dead_ball import surely_outside, went_out
from rules.match.play.forcing import forced
from rules.match.play.legs import maybe_met, unwatched
from rules.match.play.rulings import Exit, Last, Ruling, Way, ruling
from rules.match.state import Deflection, State, Stroke
from rules.values.calls import Call, Kind, Query, Restart
from rules.values.copying import replace
from rules.values.facts import Crossing, PickedUp, Rest
from rules.values.judgement import RULED_OUT, Verdict
from rules.values.pitch import End, Side
from rules.values.position import Role, Team

UNHEARD_S = 5.0  # a shot this soon after an offence may have come before the call was heard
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
    """4.3.2: play stops."""
    call, offence = _call(state, crossing, ground, unsure), state.offence
    if offence:
        offence = replace(offence, way_out=(call, _call(replace(state, offence=None), crossing, ground, unsure)))
    state = replace(state, offence=offence, maybe_goal=_maybe_goal(state, crossing, call, ground))
    return went_out(state, call, ground).calling(call)


def _maybe_goal(state: State, crossing: Crossing, call: Call, ground: Ground) -> bool:
    if crossing.into_goal is Verdict.NO:
        return False
    if state.skipped or call.query in (Query.UNSEEN, Query.SET_PIECE, Query.BLOCK_FLICK):  # the stroke itself is unsure
        return True
    stroke = _stroke(state, crossing, ground)
    ways_out = [*_exits(state, stroke, crossing, ground), *(way for _, way in _unseen(state, stroke, crossing, ground))]
    return any(ruling(way_out).kind is Kind.GOAL for way_out in ways_out)


def _stroke(state: State, crossing: Crossing, ground: Ground) -> Stroke:
    return state.stroke or Stroke(crossing.t, _heading_for(state, crossing, ground), ())


def _call(state: State, crossing: Crossing, ground: Ground, unsure: Query) -> Call:
    stroke = _stroke(state, crossing, ground)
    likeliest, *others = _exits(state, stroke, crossing, ground)
    ruled = ruling(likeliest)
    rivals = [other for other in others if ruling(other)[:-1] != ruled[:-1]]
    if crossing.across is not Verdict.YES:
        query: Query | None = unsure
    elif state.deflection and state.deflection.unexplained and not (likeliest.into_goal and ruled.rule == "7.1.1"):
        query = Query.LAST_TOUCH
    elif rivals:
        differences = min(([n for n in QUERIES if getattr(likeliest, n) != getattr(r, n)] for r in rivals), key=len)
        query = QUERIES[differences[0]]
        query = Query.ENDS if query is Query.STRIKER and len(stroke.teams) == 1 else query
    else:
        doubts = (
            doubt for doubt, other in _unseen(state, stroke, crossing, ground) if ruling(other)[:-1] != ruled[:-1]
        )
        query = _referees_choice(state, stroke, likeliest, ruled) or next(doubts, None)
    at_goal = likeliest.way is Way.DEFENDERS_LINE and likeliest.into_goal and stroke.balls
    judgement = shootable(stroke.balls[0], ground.pitch, ground.readings) if at_goal else None
    if judgement and nearer_end(stroke.balls[0]) is not crossing.line:  # that is the other goal's shooting line
        judgement = RULED_OUT
    return Call(t=crossing.t, place=crossing.place, query=query, judgement=judgement, **ruled._asdict())


def found_outside(state: State, rest: Rest | PickedUp, ground: Ground) -> State:
    """A live ball that turns up out of play left unseen. It may have been carried there, so it is referred."""
    pitch, readings, last, ball = ground.pitch, ground.readings, state.ball, rest.place
    if last is None or not surely_outside(ball, ground):
        return state
    if surely_outside(last.place, ground) and (last.resting or not state.stroke):  # it was there when first seen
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
    scorer = ruled.team if ruled.kind is Kind.GOAL else None
    lapsed = state.lapsed
    unheard = lapsed and lapsed.call.query is None and stroke.t - lapsed.call.t < UNHEARD_S
    recent = state.offence or (lapsed if unheard else None)
    skipped = state.skipped[0].restart if state.skipped else None
    return first_doubt(
        (Query.BLOCK_FLICK, stroke.maybe_block or (way_out.last is Last.BLOCKER and ruled.rule != "7.1.1")),
        (Query.OFFENCE, recent and recent.stops_play and recent.offender is scorer and recent.attacker is scorer),
        (Query.SET_PIECE, ruled.kind is Kind.NO_GOAL and way_out.way is Way.ATTACKERS_LINE and way_out.indirect),
        (Query.NO_KICK_OFF if skipped is Restart.KICK_OFF else Query.RESTART, skipped),
    )


def _unseen(state: State, stroke: Stroke, crossing: Crossing, ground: Ground) -> Iterator[tuple[Query, Exit]]:
    """How it left if the stroke that is believed was not the one that sent it, and what would settle that."""
    if stroke.parried:  # 7.2.2
        save = Deflection(stroke.t, stroke.teams, find(stroke.position, stroke.figure), moving=True)
        for way_out in _exits(replace(state, deflection=state.deflection or save), stroke.parried, crossing, ground):
            yield Query.KEEPER, way_out
    later = [
        Stroke(run.t, run.teams, (), run.figure, (run.origin,))
        for run in state.runs
        if not (run.reached_ball or run.defending) and stroke.flicked_at < run.t < crossing.t
    ]
    if state.maybe_replayed or unwatched(state, crossing):
        later.append(Stroke(crossing.t, teams_of(None), ()))
    query = Query.LAST_TOUCH if crossing.into_goal is Verdict.NO else Query.SHOT
    for other, last in product(later, (None, state.deflection)):
        for way_out in _exits(replace(state, deflection=last), other, crossing, ground):
            yield query, way_out


def _exits(state: State, stroke: Stroke, crossing: Crossing, ground: Ground) -> Iterator[Exit]:
    pitch, readings = ground.pitch, ground.readings
    offence = state.offence if state.offence and state.offence.stops_play else None
    at_an_end = isinstance(crossing.line, End)
    teams = _heading_for(state, crossing, ground) if stroke.figure is None else stroke.teams
    grazed = maybe_met(state, crossing.place, turned_only=True)
    lasts = [state.deflection, *(Deflection(crossing.t, teams_of(each), each, moving=False) for each in grazed)]
    for striker, misnamed, last in product(teams, (False, True)[: 1 + (ground.ends_guessed and at_an_end)], lasts):
        attacker = striker.opponent if misnamed else striker
        end = ground.attacked_by(attacker)
        way = Way.TOUCHLINE if not at_an_end else Way.DEFENDERS_LINE if crossing.line is end else Way.ATTACKERS_LINE
        offended = (
            (True, False)[: 1 + bool(offence.call.query)] if offence and offence.offender is striker else (False,)
        )
        for case in product(
            cases_of_verdict(crossing.into_goal) if at_an_end else (False,),
            _lasts(last, striker, attacker),
            cases_of(one_of(inside_shooting_line(ball, end, pitch, readings) for ball in stroke.balls)),
            cases_of(one_of(inside_half(origin, end, pitch, readings) for origin in stroke.origins)),
            cases_of(forced(stroke, last.figure, crossing, end, ground)) if last else (False,),
            (True, False) if last and last.moving else (False,),  # A16: only the referee can tell an active save
            (stroke.off_frame is end,),
            stroke.set_pieces,
            offended,
        ):
            yield Exit(attacker, way, *case)


def _lasts(last: Deflection | None, striker: Team, attacker: Team) -> list[Last]:
    if last is None:
        return [Last.ATTACKER]
    if last.unexplained:
        return list(Last)
    if last.figure and last.figure.role is Role.KEEPER:  # it belongs to an end, whichever team is which
        return [Last.ATTACKER if team is attacker else Last.KEEPER for team in last.teams]
    theirs = Last.BLOCKER if last.moving else Last.DEFENDER
    return [Last.ATTACKER if team is striker else theirs for team in last.teams]
