"""Rule 16: the shoot-out."""

from __future__ import annotations

from rules.match.flow.goals import goal_call
from rules.match.flow.periods import closed, signalled
from rules.match.flow.state import MatchState, Shot, Stage
from rules.match.offences.charging import Breach, build_offence, open_offence
from rules.match.offences.goalkeeper import moved_early, outside_its_area
from rules.match.state import Phase, PlayState, Stroke
from rules.placing.scene import apart
from rules.restarts.shoot_out import SHOTS, shot_spot
from rules.values.calls import Call, Kind, Query
from rules.values.copying import replace
from rules.values.events import Countdown
from rules.values.facts import Crossing, Fact, PickedUp, Placed, Rest
from rules.values.judgement import Verdict
from rules.values.pitch import End
from rules.values.position import Outline, Role, Team
from rules.values.terms import Mode

AT_ITS_PLACE_MM = 60.0


def shooter(match: MatchState) -> Team:
    """Return whose turn it is to shoot (16.1.4)."""
    first = match.shots[0].team if match.shots else match.tossed or Team.HOME
    taken = sum(shot.team is first for shot in match.shots)
    return first if 2 * taken <= len(match.shots) else first.opponent


def spot(match: MatchState) -> Outline:
    """Return where the referee puts the ball for the next shot (16.2.1)."""
    team = shooter(match)
    return shot_spot(sum(shot.team is team for shot in match.shots), match.shoot_out_end, match.context.pitch)


def winner(shots: tuple[Shot, ...]) -> Team | None:
    """Return the team that cannot be caught in five shots (16.1.4), or after that leads on equal shots (16.1.6)."""
    if any(shot.scored is None for shot in shots):
        return None
    taken = {team: [bool(shot.scored) for shot in shots if shot.team is team] for team in Team}
    rounds = max(SHOTS, *map(len, taken.values()))
    for team in Team:
        theirs = taken[team.opponent]
        if sum(taken[team]) > sum(theirs) + rounds - len(theirs):
            return team
    return None


def with_shots(match: MatchState, shots: tuple[Shot, ...]) -> MatchState:
    match = replace(match, shots=shots)
    if match.loser or winner(shots) is None:
        return match if match.loser else match.at_stage(Stage.PLAYING)
    return closed(signalled(match, match.now)) if match.stage is Stage.PLAYING else match


def taken(match: MatchState, t: float, team: Team, scored: bool, rule: str, query: Query | None = None) -> MatchState:
    call = Call(t=t, kind=Kind.MISS, rule=rule, place=spot(match), team=team, query=query)
    if scored:
        call = replace(goal_call(t, team, rule, query), place=call.place, restart=None, taker=None)
    waits = query is not None or (scored and match.terms.mode is Mode.ASSIST and match.shot is not None)
    match = replace(match, shot=None, timer=None).calling(call)
    return with_shots(match, (*match.shots, Shot(team, call, None if waits else scored)))


def struck(match: MatchState, stroke: Stroke) -> MatchState:
    """Begin a shot: one flick, however often the figure meets the ball (16.2.11). It confirms earlier sure goals."""
    if match.shot or stroke.by_keeper:
        return match
    if not match.shots:  # the first shot shows which goal is used, and who starts
        end, known = End.RIGHT if stroke.balls[0].x > 0 else End.LEFT, len(stroke.teams) == 1
        match_there = replace(match, shoot_out_end=end, tossed=stroke.teams[0] if known else match.tossed)
        match = match_there if _is_a_shot(match_there, stroke) else match
    if not _is_a_shot(match, stroke):
        return match
    shots = tuple(replace(s, scored=True) if s.scored is None and not s.call.query else s for s in match.shots)
    match = with_shots(replace(match, timer=None, play=replace(match.play, offence=None)), shots)
    return replace(match, shot=stroke) if match.stage is Stage.PLAYING else match


def followed(match: MatchState, fact: Fact, before: PlayState) -> MatchState:
    """End the shot that is on its way, if the ball has crossed a line, stopped or been picked up."""
    shot, team = match.shot, shooter(match)
    if shot is None:
        return _struck_unseen(match, fact, before) if isinstance(fact, Crossing) else match
    if isinstance(fact, Crossing):
        at_goal = _at_goal(match, fact)
        doubts = {Query.GOAL_MOUTH: fact.into_goal, Query.LINE: fact.across}
        query = next((query for query, verdict in doubts.items() if at_goal and verdict is not Verdict.YES), None)
        return taken(match, fact.t, team, True, "16.1.4", query) if at_goal else _missed(match, fact.t, None, before)
    if isinstance(fact, Rest | PickedUp | Placed) and fact.figure is None:
        in_sight = isinstance(fact, Rest) and abs(fact.place.x) < match.context.pitch.length_mm / 2
        return _missed(match, fact.t, None if in_sight else Query.UNSEEN, before)
    return match


def _at_goal(match: MatchState, crossing: Crossing) -> bool:
    return crossing.line is match.shoot_out_end and crossing.into_goal is not Verdict.NO


def _struck_unseen(match: MatchState, crossing: Crossing, before: PlayState) -> MatchState:
    """Refer a ball that goes in from its spot, with no striker seen."""
    was_set = before.phase is Phase.READY and before.ball and apart(before.ball.place, spot(match)) < AT_ITS_PLACE_MM
    if not (was_set and _at_goal(match, crossing)) or match.stage is not Stage.PLAYING:
        return match
    return taken(match, crossing.t, shooter(match), True, "16.1.4", Query.UNSEEN)


def _is_a_shot(match: MatchState, stroke: Stroke) -> bool:
    cued = match.timer is not None and match.timer.countdown is Countdown.SHOOT
    return shooter(match) in stroke.teams and (cued or apart(stroke.balls[0], spot(match)) < AT_ITS_PLACE_MM)


def _missed(match: MatchState, t: float, query: Query | None, before: PlayState) -> MatchState:
    """Record a miss. A goalkeeper's fault is called only if the goalkeeper saved the shot (16.2.9, 16.2.10)."""
    shot, team, last = match.shot, shooter(match), before.deflection
    match = taken(match, t, team, False, "16.1.4", query)
    keeper = last.figure if last and last.figure and last.figure.role is Role.KEEPER else None
    if shot and keeper and (moved_early(shot, match.context) or outside_its_area(keeper, shot, match.context)):
        breach = Breach(t, "16.2.9", team.opponent, keeper.outline, keeper.id, Query.PLACE)
        return match.with_play(open_offence(match.play, build_offence(match.play, match.context, breach, team)))
    return match
