"""Keeps the score. A proposed goal never expires: it waits for the referee, or for the kick-off that follows it."""

from __future__ import annotations

from rules.match.flow.periods import closed, signalled
from rules.match.flow.state import CENTRE, Clock, MatchState, ScoredGoal, Stage
from rules.match.play.dead_ball import awarded
from rules.match.state import Stroke
from rules.values.calls import Call, Kind, Period, Query, Restart
from rules.values.copying import replace
from rules.values.pitch import End
from rules.values.position import Team
from rules.values.terms import SHORTEST_HALF_S, Mode

IDLE_STROKES = 3  # players may knock the ball about this often between a goal and its kick-off
OUT_OF_PLAY_KINDS = (Kind.GOAL, Kind.NO_GOAL, Kind.OUT)


def goal_call(t: float, team: Team, rule: str = "7.1.1", query: Query | None = None) -> Call:
    return Call(
        t=t,
        kind=Kind.GOAL,
        rule=rule,
        place=CENTRE,
        team=team,
        restart=Restart.KICK_OFF,
        taker=team.opponent,
        query=query,
    )


def recorded(match: MatchState, call: Call, counted: bool | None = None) -> MatchState:
    """Record a call that took the ball out of play: add a goal to the list, or remember a call that may be one."""
    if call.kind is not Kind.GOAL:
        if call.query and match.play.maybe_goal:
            return replace(match, before_kick_off=call, strokes=0)
        return match
    agreed = bool(counted)
    counted = match.terms.mode is Mode.AUTO and call.query is None if counted is None else counted
    goal = ScoredGoal(call, match.period, match.clock.at(call.t), counted, agreed)
    others = tuple(each for each in match.goals if each.call.id != call.id)
    # A goal resets the count of failed kick-offs.
    play = replace(match.play, record=tuple(each for each in match.play.record if each.rule != "4.2.5"))
    return _rescored(replace(match, play=play, before_kick_off=call, strokes=0), (*others, goal))


def given(match: MatchState, call: Call) -> MatchState:
    """Record a goal that the referee gave. The team that conceded kicks off (7.1.1)."""
    assert call.taker
    play = awarded(match.play, call.t, Restart.KICK_OFF, call.taker, CENTRE, match.context)
    return recorded(replace(match, play=play).calling(call), call, counted=True)


def find_goal(match: MatchState, call_id: str) -> ScoredGoal | None:
    return next((goal for goal in match.goals if goal.call.id == call_id), None)


def counted(match: MatchState, goal: ScoredGoal) -> MatchState:
    goals = (replace(each, counted=True, agreed=True) if each is goal else each for each in match.goals)
    return _rescored(match, tuple(goals))


def ends_changed(match: MatchState) -> MatchState:
    """End a half whose signal was not logged. Unconfirmed goals stop counting: they may be shots taken at half-time."""
    goals = tuple(replace(goal, counted=goal.counted and goal.agreed) for goal in match.goals)
    span_s = max(match.clock.at(match.now), SHORTEST_HALF_S)
    return replace(match, goals=goals, longest_half_s=min(match.longest_half_s, span_s))


def standing_at_the_end(match: MatchState) -> tuple[ScoredGoal, ...]:
    """Return the goals that count if a recording ends here.

    A late goal that no kick-off followed is left out, since it may have come after the whistle.
    """

    def in_time(goal: ScoredGoal) -> bool:
        early = goal.period is Period.FIRST_HALF and goal.played_s < SHORTEST_HALF_S
        return goal.agreed or early or goal.period is Period.OPENING

    return tuple(goal for goal in match.goals if goal.counted and in_time(goal))


def cancelled(match: MatchState, call: Call) -> MatchState:
    return _rescored(match, tuple(goal for goal in match.goals if goal.call.id != call.id))


def kick_off_set(match: MatchState) -> MatchState:
    """Count a pending goal when the teams line up for a kick-off, since that shows that the players agree on it.

    A line-up at changed ends confirms nothing.
    """
    cause, ends = match.before_kick_off, match.context.sides.ends
    if cause is None or cause.kind not in OUT_OF_PLAY_KINDS or match.strokes > IDLE_STROKES:
        return match
    if match.kicked_off_from not in (None, ends.home) or match.period is Period.OPENING:
        return match
    match = replace(match, play=replace(match.play, offence=None, lapsed=None))
    if goal := find_goal(match, cause.id):
        return counted(match, goal)
    scorer = ends.defending(End.RIGHT if cause.place.x > 0 else End.LEFT).opponent
    call = replace(goal_call(cause.t, scorer), place=cause.place)
    return recorded(match.calling(call), call, counted=True)


def kicked_off(match: MatchState, stroke: Stroke) -> MatchState:
    """Record a kick-off. If neither a goal nor the start of a period explains it, propose the goal that was missed."""
    match = kick_off_set(match)
    explained = match.strokes <= (IDLE_STROKES if match.before_kick_off else 0)
    if not explained and stroke.took and stroke.took.lined_up and stroke.took.sure and not stroke.took.for_offence:
        call = goal_call(stroke.t, stroke.teams[0].opponent, query=Query.NO_GOAL_SEEN)
        match = recorded(match.calling(call), call)
    return replace(
        match,
        goals=tuple(replace(goal, agreed=goal.counted) for goal in match.goals),
        before_kick_off=None,
        strokes=0,
        kicked_off_from=match.context.sides.ends.home,
        first=match.first or (stroke.teams[0] if match.period is Period.FIRST_HALF else None),
    )


def _rescored(match: MatchState, goals: tuple[ScoredGoal, ...]) -> MatchState:
    """Replace the list of goals. The first goal ends sudden death, and taking it back resumes it (3.3.1)."""
    winning = next((n for n, goal in enumerate(goals) if goal.counted and goal.period is Period.SUDDEN_DEATH), None)
    goals = goals if winning is None else goals[: winning + 1]
    was, now = (any(g.counted and g.period is Period.SUDDEN_DEATH for g in each) for each in (match.goals, goals))
    match = replace(match, goals=goals)
    if match.period is not Period.SUDDEN_DEATH or was == now or match.loser:
        return match
    if now:
        return closed(signalled(match, match.now) if match.stage is Stage.PLAYING else match)
    return replace(match, clock=Clock(match.clock.played_s, match.now)).at_stage(Stage.PLAYING)
