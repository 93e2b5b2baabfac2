"""Scores the engine's calls against the script, with a referee who taps only to correct the score or the clock."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from rules.match import Match
from rules.values.calls import Call, Kind
from rules.values.events import Accept, AwardGoal, Decision, Dismiss, SetClock, StartPeriod, Tick
from rules.values.facts import Fact
from rules.values.position import Team
from simulation.scripted.players import SHOOTABLE_MM
from simulation.scripted.script import Script, Truth
from simulation.scripted.table import BALL

NOTICED_S = 20.0  # by then a goal's kick-off has been taken, and the referee has looked at the score
IN_TIME_S = 0.6


@dataclass
class Marks:
    made: list[Truth] = field(default_factory=list)
    missed: list[Truth] = field(default_factory=list)  # or only referred
    false: list[Call] = field(default_factory=list)  # sure, and not so
    referred: list[Call] = field(default_factory=list)


def true_score(script: Script, until: float = float("inf")) -> dict[Team, int]:
    return {
        team: sum((each.kind, each.team) == (Kind.GOAL, team) and each.t < until for each in script.truth)
        for team in Team
    }


def marked(script: Script, calls: Iterable[Call]) -> Marks:
    """Sort the calls into made, false and referred. Touches and changes of possession alert nobody, and are ignored."""
    marks = Marks(missed=[each for each in script.truth if each.kind is not Kind.POSSESSION])
    for call in (call for call in calls if not call.kind.commentary):
        same = (e for e in marks.missed if (e.kind, e.team, e.restart) == (call.kind, call.team, call.restart))
        true = next((each for each in same if abs(each.t - call.t) < IN_TIME_S), None)
        if call.query:
            marks.referred.append(call)
        elif true:
            marks.missed.remove(true)
            marks.made.append(true)
        elif call.kind is not Kind.SHOOTABLE or not _shootable(script, call):
            marks.false.append(call)
    return marks


def _shootable(script: Script, call: Call) -> bool:
    changes = sorted((each for each in script.truth if each.kind is Kind.POSSESSION), key=lambda each: each.t)
    attackers = [each.team for each in changes if each.t < call.t - 0.05][-1:]
    attackers += [each.team for each in changes if abs(each.t - call.t) <= 0.05]
    balls = filter(None, (script.table.at(BALL, call.t + error) for error in (-0.05, 0.0, 0.05)))
    return call.team in attackers and any(abs(ball.real) > SHOOTABLE_MM for ball in balls)


def refereed(script: Script, match: Match, facts: Iterable[Fact]) -> tuple[list[Call], list[Decision]]:
    """Run the match on these facts. Return the calls, and the taps that the referee needed."""
    calls: list[Call] = []
    taps: list[Decision] = []
    ticks = [Tick(float(t)) for t in range(int(script.table.t) + 3)]
    events: list[Fact | Tick] = [*facts, *ticks]
    for event in sorted(events, key=lambda event: event.t):
        calls += match.add(event)
        while isinstance(event, Tick) and (tap := _correction(script, match, event.t, event is ticks[-1])):
            match.add(tap)
            taps.append(tap)
    return calls, taps


def _correction(script: Script, match: Match, t: float, last: bool) -> Decision | None:
    standing = match.standing()
    start, signal = (
        max((e.t for e in script.truth if e.kind is k and e.t < t), default=-1) for k in (Kind.START, Kind.TIME)
    )
    if start > signal and 5 < t - start < script.half_s - 5:
        if not standing.clock_running:
            return StartPeriod(t)
        if abs(standing.played_s - (t - start)) > 1:
            return SetClock(t, t - start)
    if not last and any(each.kind is Kind.GOAL and 0 < t - each.t < NOTICED_S for each in script.truth):
        return None
    short = {team: goals - standing.score[team] for team, goals in true_score(script, t).items()}
    for open_call in standing.calls:
        call = open_call.call
        if call.kind is Kind.GOAL and call.team and (open_call.waiting or short[call.team] < 0):
            return Accept(t, call.id) if short[call.team] > 0 else Dismiss(t, call.id)
    return next((AwardGoal(t, team) for team in Team if short[team] > 0), None)
