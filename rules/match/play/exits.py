"""Every way in which the ball may have left play, given what was seen and how surely. The likeliest is first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from math import hypot

from rules.conditions.gaps import (
    inside_half,
    inside_shooting_line,
    outside_boundary,
    reach_into_shooting_area,
)
from rules.conditions.margin import ABSENT, Margin
from rules.match.cases import cases_of, cases_of_verdict, find, one_of, teams_of
from rules.match.context import MatchContext
from rules.match.play.ball_path import (
    STEP_MM,
    at_the_line,
    hidden_ahead,
    maybe_in_the_way,
    maybe_met,
    maybe_pushed,
    maybe_touched_last,
    maybe_turned_it,
    unwatched,
)
from rules.match.play.forcing import forced, kept_after_a_save
from rules.match.play.rulings import BallExit, ExitLine, LastTouch, Offended
from rules.match.state import Deflection, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.facts import Crossing
from rules.values.judgement import Verdict
from rules.values.pitch import End, Pitch
from rules.values.position import TOP_FIGURE_MM_S, Outline, Role, Team
from rules.values.readings import Readings

ALONG_THE_LINE_MM = 10.0  # the error in where a fast ball crossed it


def heading_for(state: PlayState, crossing: Crossing, context: MatchContext) -> tuple[Team, ...]:
    """Return the teams that may have played the ball when the striker is unknown, likeliest first."""
    towards = context.sides.ends.defending(crossing.line).opponent if isinstance(crossing.line, End) else None
    return teams_of(None, state.attacker or towards)


def unseen_exits(
    state: PlayState, stroke: Stroke, crossing: Crossing, context: MatchContext
) -> Iterator[tuple[Query, BallExit]]:
    """Yield the exits that apply if a different stroke sent the ball out, each with the query that would settle it."""
    if stroke.parried:  # 7.2.2
        save = Deflection(stroke.t, stroke.teams, find(stroke.position, stroke.figure), moving=True)
        for way_out in exits(replace(state, deflection=state.deflection or save), stroke.parried, crossing, context):
            yield Query.KEEPER, way_out
    later = [
        Stroke(run.t, run.teams, (), run.figure, (run.origin,))
        for run in state.runs
        if not (run.reached_ball or run.missed or (run.defending and run.teams != stroke.teams))
        and stroke.flicked_at < run.t < crossing.t
        and not _left_behind(state, stroke, run, crossing)
    ]
    # An inferred stroke may have been made elsewhere or, on a ball that may have been rolling, not at all.
    unclear = not stroke.timed and (state.deflection or (stroke.run and not stroke.run.at_a_resting_ball))
    nudged = state.resting and not crossing.seen  # a ball that rests on the line needs another stroke to leave
    if state.maybe_replayed or nudged or unwatched(state, crossing) or (unclear and crossing.into_goal is Verdict.NO):
        later.append(Stroke(crossing.t, teams_of(None), ()))
    query = Query.LAST_TOUCH if crossing.into_goal is Verdict.NO else Query.SHOT
    for other, last in product(later, (None, state.deflection)):
        for way_out in exits(replace(state, deflection=last), other, crossing, context):
            yield query, way_out


def _left_behind(state: PlayState, stroke: Stroke, run: Run, crossing: Crossing) -> bool:
    """Whether a figure that was first seen already sliding was too far behind the ball to reach it before the line.

    It is most likely the striker itself, under a new id.
    """
    if find(stroke.position, run.figure) or not crossing.seen:
        return False
    path = [(each.t, each.place) for each in state.trail if each.t >= run.t] + [(crossing.t, crossing.place)]
    return all(
        apart(run.origin, ball) - run.origin.radius - ball.radius > TOP_FIGURE_MM_S * (t - run.t) for t, ball in path
    )


def exits(state: PlayState, stroke: Stroke, crossing: Crossing, context: MatchContext) -> Iterator[BallExit]:
    """Yield an exit for every combination of the uncertain details of this stroke, likeliest first."""
    pitch, readings = context.pitch, context.readings
    at_an_end = isinstance(crossing.line, End)
    teams = heading_for(state, crossing, context) if stroke.figure is None else stroke.teams
    lasts = _last_touches(state, crossing, context)
    crossing = _with_error_along_the_line(state, crossing)
    misnamings = (False, True)[: 1 + (context.ends_guessed and at_an_end)]
    for striker, misnamed, last, set_piece in product(teams, misnamings, lasts, stroke.set_pieces):
        attacker = striker.opponent if misnamed else striker
        end = context.attacked_by(attacker)
        way = (
            ExitLine.TOUCHLINE
            if not at_an_end
            else ExitLine.DEFENDERS_LINE
            if crossing.line is end
            else ExitLine.ATTACKERS_LINE
        )
        off = last.figure if last else None
        saved = state.saved and (last is not None or state.deflection is None)  # no touch, no save
        if saved and not at_an_end:
            won = kept_after_a_save(off, crossing, end, context)
        else:
            won = forced(stroke, off, crossing, end, context) if last else -ABSENT
        if off and set_piece is Restart.DIRECT_FREE_FLICK and way is ExitLine.DEFENDERS_LINE:
            # It may score from the shooting line (10.2.7), but the text does not say if it may force a corner-flick.
            won = one_of([won, forced(replace(stroke, balls=(off.outline,)), off, crossing, end, context)])
        for case in product(
            cases_of_verdict(crossing.into_goal) if at_an_end else (False,),
            _lasts(last, striker, attacker),
            cases_of(one_of(_in_range(set_piece)(ball, end, pitch, readings) for ball in stroke.balls)),
            cases_of(one_of(inside_half(origin, end, pitch, readings) for origin in stroke.origins)),
            cases_of(won),
            (True, False) if last and last.moving else (False,),  # only the referee can tell an active save
            (True,) if stroke.off_frame is end else (False, True)[: 1 + (state.inferred_at > stroke.t)],
            (set_piece,),
            _offended(state, striker),
        ):
            for wronged, barred in product(_offended(state, striker.opponent), stroke.barred):
                yield BallExit(attacker, way, *case, bool(wronged), saved, barred)


def _last_touches(state: PlayState, crossing: Crossing, context: MatchContext) -> list[Deflection | None]:
    """List what may have touched the ball last, the reported touch first. None stands for the striker."""
    grazed = [*maybe_met(state, crossing.place, turned_only=True), *maybe_touched_last(state)]
    grazed += [*at_the_line(state, crossing.place), *hidden_ahead(state), *maybe_in_the_way(state, crossing.place)]
    lasts = [state.deflection, *(Deflection(crossing.t, teams_of(each), each, moving=False) for each in grazed)]
    for each in maybe_turned_it(state):
        lasts += [Deflection(crossing.t, teams_of(each), each, moving) for moving in (False, True)]
    for run in maybe_pushed(state):
        figure = find(run.before, run.figure)
        lasts += [Deflection(crossing.t, run.teams, figure, moving) for moving in (False, True)[: 1 + run.defending]]
    start = state.path.places[0] if state.path else None
    already_out = start is not None and outside_boundary(start, context.pitch, context.readings).mm > -STEP_MM
    if state.deflection and (already_out or not (state.deflection.seen or state.deflection.unexplained)):
        before = (find(state.position, number) for number in state.deflection.earlier[-1:])
        lasts += [None, *(Deflection(crossing.t, teams_of(each), each, moving=False) for each in before)]
    return lasts


def _with_error_along_the_line(state: PlayState, crossing: Crossing) -> Crossing:
    """Widen the place where a ball crossed a touchline. The shallower its path, the less that is known."""
    if state.path is None or isinstance(crossing.line, End):
        return crossing
    start, ball = state.path.places[0], crossing.place
    slope = abs(ball.x - start.x) / max(abs(ball.y - start.y), STEP_MM)
    return replace(crossing, place=replace(ball, sigma=hypot(ball.sigma * slope, ALONG_THE_LINE_MM / 2)))


def _in_range(set_piece: Restart | None) -> Callable[[Outline, End, Pitch, Readings], Margin]:
    """Choose the test for being in range. A direct free-flick may score with the ball on the shooting line (10.2.7)."""
    return reach_into_shooting_area if set_piece is Restart.DIRECT_FREE_FLICK else inside_shooting_line


def _offended(state: PlayState, striker: Team) -> tuple[Offended, ...]:
    """List whether the striker's team may have offended. Of several offences, the opponent may choose any (4.3.9)."""
    cases: list[Offended] = []
    for offence in (state.offence, *state.offence.held) if state.offence else ():
        if offence.stops_play and offence.offender is striker:
            case = Offended.IN_POSSESSION if offence.attacker is striker else Offended.DISPOSSESSED
            if offence.call.query is None:
                return (*cases, case)
            cases.append(case)
        elif offence.call.rule == "5.3.5":  # the attacker is at fault if it would have missed (5.3.6)
            cases.append(Offended.IN_POSSESSION)
    suspected = Offended.IN_POSSESSION if state.attacker in (striker, None) else Offended.DISPOSSESSED
    return (*cases, Offended.NO, *[suspected] * (striker in state.suspected))


def _lasts(last: Deflection | None, striker: Team, attacker: Team) -> list[LastTouch]:
    if last is None:
        return [LastTouch.ATTACKER]
    if last.unexplained:
        return list(LastTouch)
    if last.figure and last.figure.role is Role.KEEPER:  # it belongs to an end, whichever team is which
        return [LastTouch.ATTACKER if team is attacker else LastTouch.KEEPER for team in last.teams]
    theirs = LastTouch.BLOCKER if last.moving else LastTouch.DEFENDER
    lasts = [LastTouch.ATTACKER if team is striker else theirs for team in last.teams]
    hidden = last.figure is not None and not last.figure.seen  # so it may have been flicked as the ball came
    return [*lasts, LastTouch.BLOCKER] if hidden and LastTouch.DEFENDER in lasts else lasts
