"""The referee's answer to a call: accept, dismiss or advantage."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from rules.match.flow import goals, settling, shoot_out
from rules.match.flow.state import MatchState, ScoredGoal, Shot
from rules.match.play.dead_ball import awarded
from rules.match.state import Offence, Phase
from rules.values.calls import Call, Kind, Period, Restart, Sanction
from rules.values.copying import replace
from rules.values.events import Accept, Advantage, Dismiss
from rules.values.refusals import Reason, Refused, require

NO_ADVANTAGE = (Sanction.WARNING, Sanction.LOSE_FIGURES, Sanction.GOAL, Sanction.MISS)


class Answer(StrEnum):
    ACCEPT = "accept"
    DISMISS = "dismiss"
    ADVANTAGE = "advantage"


@dataclass(frozen=True)
class OpenCall:
    call: Call
    waiting: bool  # false once it has been applied, or play has gone on from it
    answers: tuple[Answer, ...]


AnswerActions = Mapping[Answer, Callable[[], MatchState]]
ANSWERS = {Accept: Answer.ACCEPT, Dismiss: Answer.DISMISS, Advantage: Answer.ADVANTAGE}


def open_calls(match: MatchState) -> tuple[OpenCall, ...]:
    return tuple(OpenCall(call, waiting, tuple(ways)) for call, waiting, ways in _answerable(match))


def answer(match: MatchState, tap: Accept | Dismiss | Advantage) -> MatchState:
    for call, _, ways in _answerable(match):
        if call.id == tap.call:
            chosen = ANSWERS[type(tap)]
            require(chosen in ways, Reason.NO_ADVANTAGE if chosen is Answer.ADVANTAGE else Reason.ALREADY_APPLIED)
            return ways[chosen]()
    raise Refused(Reason.NO_SUCH_CALL)


def _answerable(match: MatchState) -> Iterator[tuple[Call, bool, AnswerActions]]:
    play = match.play
    if (offence := play.offence or play.lapsed) and not offence.silent:
        yield offence.call, offence is play.offence and not offence.unsanctioned, _on_an_offence(match, offence)
    for goal in reversed(match.goals):
        yield goal.call, not goal.counted, _on_a_goal(match, goal)
    for shot in reversed(match.shots):
        yield shot.call, shot.scored is None, _on_a_shot(match, shot)
    if play.way_out and play.way_out.kind is not Kind.GOAL and play.due and match.context.judging:
        yield play.way_out, not play.due.sure, _on_a_ball_out(match, play.way_out)


def _on_an_offence(match: MatchState, offence: Offence) -> AnswerActions:
    ways = {} if offence.unsanctioned else {Answer.ACCEPT: lambda: settling.uphold(match, offence)}
    ways[Answer.DISMISS] = lambda: settling.dismiss(match, offence)
    if offence.call.sanction not in NO_ADVANTAGE and match.period is not Period.SHOOT_OUT:
        lapsed = replace(match, play=replace(match.play, lapsed=None))  # the players have already played on
        ways[Answer.ADVANTAGE] = lambda: settling.waive(match, offence) if match.play.offence else lapsed
    return ways


def _on_a_goal(match: MatchState, goal: ScoredGoal) -> AnswerActions:
    call, play = goal.call, match.play

    def accept() -> MatchState:
        after = play
        if play.offence and play.offence.way_out and play.offence.way_out.called == call:
            after = replace(after, offence=None)
        if play.way_out == call and play.due:
            after = replace(after, due=replace(play.due, sure=True))
        return goals.counted(replace(match, play=after), goal)

    def dismiss() -> MatchState:
        after = goals.cancelled(match, call)
        if match.before_kick_off != call:
            return after
        after = replace(after, before_kick_off=None, strokes=1)
        if not (play.due and play.due.restart is Restart.KICK_OFF and call.taker):
            return after
        return _in_doubt(
            replace(after, play=awarded(play, call.t, Restart.GOAL_FLICK, call.taker, call.place, match.context))
        )

    return {Answer.DISMISS: dismiss} if goal.counted else {Answer.ACCEPT: accept, Answer.DISMISS: dismiss}


def _on_a_shot(match: MatchState, shot: Shot) -> AnswerActions:
    """List the answers to a shoot-out shot. A dismissed goal becomes a miss.

    If the last miss is dismissed, the shot is taken again, or the referee gives it with `AwardGoal`.
    """
    goal = shot.call.kind is Kind.GOAL

    def settled(scored: bool) -> MatchState:
        return shoot_out.with_shots(match, tuple(replace(s, scored=scored) if s is shot else s for s in match.shots))

    ways = {Answer.ACCEPT: lambda: settled(goal)} if shot.scored is not goal else {}
    if not goal and shot is match.shots[-1]:
        ways[Answer.DISMISS] = lambda: shoot_out.with_shots(match, match.shots[:-1])
    elif shot.scored in (None, goal):
        ways[Answer.DISMISS] = lambda: settled(not goal)
    return ways


def _on_a_ball_out(match: MatchState, call: Call) -> AnswerActions:
    play = match.play

    def accept() -> MatchState:
        assert call.taker
        return replace(settling.restart_given_to(match, call.taker), before_kick_off=None, strokes=1)

    def dismiss() -> MatchState:
        """Cancel the restart: the ball stayed in play, so whoever plays it next has possession."""
        phase = Phase.READY if play.phase is Phase.DEAD and not play.resting else play.phase
        after = replace(play, phase=phase, due=None, way_out=None, possession=None, spell=None, set_pieces=(None,))
        return replace(match, play=after, before_kick_off=None, strokes=1)

    return {Answer.DISMISS: dismiss} if play.due and play.due.sure else {Answer.ACCEPT: accept, Answer.DISMISS: dismiss}


def _in_doubt(match: MatchState) -> MatchState:
    play = match.play.in_doubt()
    return replace(match, play=replace(play, due=play.due and replace(play.due, sure=False)))
