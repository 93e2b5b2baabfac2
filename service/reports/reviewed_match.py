"""A recording as it stands after its review. The page, the spreadsheet and the highlights are all made from this."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from rules.values.calls import OWN_GOAL, Call, Kind, Query, Restart
from rules.values.judgement import Verdict
from rules.values.pitch import End
from rules.values.position import Outline, Team
from service.reports.match_record import Half, MatchRecord, StoredCall
from service.reports.review import Correction, Review, Ruling, TeamMark, call_number
from service.reports.score import GoalCandidate, GoalStatus, goals, score_words
from service.reports.statistics import Outcome
from service.reports.teams import call_words, shown_names
from service.reports.words import Words

GOAL, IRREGULAR_SHOT = "7.1.1", "7.2.1"
NOWHERE = Outline(0, 0, 0)
OTHER_RESTART = {Restart.GOAL_FLICK: Restart.CORNER_FLICK, Restart.CORNER_FLICK: Restart.GOAL_FLICK}
RESTART_RULES = {Restart.FLICK_IN: "13.1.1", Restart.GOAL_FLICK: "14.1.1", Restart.CORNER_FLICK: "15.1.1"}

Value = TypeVar("Value")


@dataclass(frozen=True)
class CallReading:
    """A call under one ruling, or as the camera left it if `ruling` is None."""

    call: Call
    text: str
    ruling: Ruling | None = None
    goal: GoalCandidate | None = None
    stands: bool = True
    shot: tuple[Team, Outcome | None] | None = None  # whose shot it counts as; no outcome while it is open

    @property
    def verdict(self) -> Verdict:
        return Verdict.NO if not self.stands else Verdict.CLOSE if self.call.query else Verdict.YES

    @property
    def tally(self) -> tuple[str, Team] | None:
        """The row of the statistics that this counts in, and for which team."""
        call = self.call
        if self.verdict is not Verdict.YES:
            return None
        if call.restart is Restart.CORNER_FLICK and call.taker:
            return "corners", call.taker
        return ("offences", call.team) if call.sanction and call.team else None


@dataclass(frozen=True)
class ReviewedCall:
    id: str
    stored: StoredCall
    now: CallReading
    correction: Correction | None = None
    number: int | None = None  # its place among the camera's calls; None for a goal that a reader added

    @property
    def t(self) -> float:
        return self.stored.call.t

    @property
    def note(self) -> str:
        return self.correction.note if self.correction else ""


class ReviewedMatch:
    def __init__(self, record: MatchRecord, review: Review, words: Words) -> None:
        self.review, self.words, self._original = review, words, record
        facts, seen = review.facts, record.seen_colours
        self.swapped = facts.home is not None and facts.home.among(seen) is Team.AWAY
        self.record = _swapped(record) if self.swapped else record
        self.own_names = {**record.names, **facts.names}
        self.names = shown_names(self.own_names, self.record.seen_colours if record.by_colour else {}, words)
        numbers = [(call_number(each, record), each) for each in review.corrections]
        corrections = {number: each for number, each in numbers if number is not None}
        calls = [self._reviewed(n, stored, corrections.get(n)) for n, stored in enumerate(self.record.calls)]
        # A goal that a reader accepted stays in the score, even if a later analysis no longer calls it.
        loose = [each for number, each in numbers if number is None]
        calls += [self._added(each) for each in loose if each.ruling is Ruling.GOAL and each.scorer]
        self.unplaced = [each for each in loose if each.ruling is not Ruling.GOAL]
        self.calls = sorted(calls, key=lambda each: each.t)

    @cached_property
    def candidates(self) -> list[GoalCandidate]:
        return [each.now.goal for each in self.calls if each.now.goal]

    @property
    def goals(self) -> dict[Team, int]:
        return {team: goals(self.candidates, team) for team in Team}

    @property
    def title(self) -> str:
        home, away = self.names.values()
        return self.words("title", home=home, away=away, score=score_words(self.candidates, self.words))

    @property
    def changes(self) -> int:
        return sum(bool(each.correction) for each in self.calls) + self.swapped

    @cached_property
    def halves(self) -> list[Half]:
        """The stretches between changes of ends: as the reader gave them, or else as the camera saw them."""
        first, half_time_s = self.record.halves[0], self.review.facts.half_time_s
        if len(self.record.halves) > 1 and not half_time_s:
            return self.record.halves
        for each in self.calls:  # a ruling that an own goal was a shot says which goal the shooter attacked
            if each.now.ruling and each.now.shot and _either_way(each.stored):
                attacked = End.RIGHT if each.stored.call.place.x > 0 else End.LEFT
                home_end = attacked.other if each.now.shot[0] is Team.HOME else attacked
                first = Half(first.from_s, home_end.other if half_time_s and each.t > half_time_s else home_end)
                break
        return [first, Half(half_time_s, first.home_end.other)] if half_time_s else [first]

    def attacked_end(self, team: Team, t: float) -> End:
        home = next((half.home_end for half in reversed(self.halves) if half.from_s <= t), self.halves[0].home_end)
        return home.other if team is Team.HOME else home

    def mark(self, team: Team) -> TeamMark:
        """Return how a correction names a team of this page."""
        labelled = team.opponent if self.swapped else team
        return TeamMark(team=labelled, colour=self._original.seen_colours.get(labelled))

    def other_way(self) -> ReviewedMatch:
        """Return the match as it would be if a reader swapped the teams."""
        facts = self.review.facts.model_copy(update={"home": self.mark(Team.AWAY)})
        return ReviewedMatch(self._original, self.review.model_copy(update={"facts": facts}), self.words)

    def readings(self, stored: StoredCall) -> list[CallReading]:
        """Return the call under each ruling that a reader is offered."""
        if not (candidate := stored.candidate):
            reversible = stored.call.kind is Kind.OUT and stored.call.restart in RESTART_RULES
            rulings = [Ruling.CONFIRMED, *[Ruling.REVERSED] * reversible, Ruling.OVERRULED]
            return [self.reading(stored, ruling) for ruling in rulings]
        scorers = [candidate.team]
        if _either_way(stored) and not _irregular(stored):
            scorers.append(candidate.team.opponent)
        return [*(self.reading(stored, Ruling.GOAL, team) for team in scorers), self.reading(stored, Ruling.NO_GOAL)]

    def reading(self, stored: StoredCall, ruling: Ruling | None, scorer: Team | None = None) -> CallReading:
        call, candidate = stored.call, stored.candidate
        if ruling is Ruling.GOAL and scorer:
            own = (call.rule == OWN_GOAL and scorer is call.team) or (
                call.kind is Kind.NO_GOAL and scorer is not call.team
            )
            call = _goal(call.t, scorer, call.place, OWN_GOAL if own else GOAL)
            goal = GoalCandidate(call.t, scorer, GoalStatus.COUNTED)
            return CallReading(call, self._text(call), ruling, goal, shot=None if own else (scorer, Outcome.GOAL))
        if candidate:
            dismissed = ruling in (Ruling.NO_GOAL, Ruling.OVERRULED, Ruling.REVERSED)
            return self._no_goal(stored, candidate) if dismissed else self._as_called(stored, candidate)
        if ruling is Ruling.REVERSED and call.restart in RESTART_RULES and call.taker:
            restart, taker = OTHER_RESTART.get(call.restart, call.restart), call.taker.opponent
            call = replace(call, restart=restart, taker=taker, team=taker, rule=RESTART_RULES[restart])
        call = replace(call, query=None) if ruling else call
        if ruling is Ruling.OVERRULED:
            return CallReading(call, self.words("overruled", call=self._text(call)), ruling, stands=False)
        return CallReading(call, self._text(call), ruling)

    def _as_called(self, stored: StoredCall, candidate: GoalCandidate) -> CallReading:
        call = stored.call
        if candidate.standing is GoalStatus.COUNTED:
            return replace(self.reading(stored, Ruling.GOAL, candidate.team), ruling=None)
        if candidate.standing is GoalStatus.DISMISSED:
            return CallReading(call, self._text(call), None, candidate, shot=(candidate.team, Outcome.NO_GOAL))
        shooter = candidate.team.opponent if call.rule == OWN_GOAL else candidate.team
        names = {"team": self.names[candidate.team], "other": self.names[shooter]}
        if _either_way(stored):
            text = self.words("ownGoalOrIrregular" if _irregular(stored) else "ownGoalOrGoal", **names)
        else:
            text = self._text(call) if call.query else self.words("possibleGoal", **names)
        query = call.query or (Query.ENDS if candidate.ends_in_doubt else Query.NO_KICK_OFF)
        return CallReading(replace(call, query=query), text, None, candidate, shot=(shooter, None))

    def _no_goal(self, stored: StoredCall, candidate: GoalCandidate) -> CallReading:
        call, goal = replace(stored.call, query=None), replace(candidate, standing=GoalStatus.DISMISSED)
        if _either_way(stored) and _irregular(stored):
            shooter, taker = candidate.team.opponent, candidate.team
            call = replace(call, kind=Kind.NO_GOAL, rule=IRREGULAR_SHOT, team=shooter, restart=Restart.GOAL_FLICK)
            return CallReading(
                call := replace(call, taker=taker),
                self._text(call),
                Ruling.NO_GOAL,
                goal,
                shot=(shooter, Outcome.NO_GOAL),
            )
        if call.kind is Kind.GOAL:
            return CallReading(call, self.words("goalDismissed"), Ruling.NO_GOAL, goal, stands=False)
        outcome = Outcome.NO_GOAL if call.kind is Kind.NO_GOAL else Outcome.MISSED
        return CallReading(call, self._text(call), Ruling.NO_GOAL, goal, shot=(candidate.team, outcome))

    def _reviewed(self, number: int, stored: StoredCall, correction: Correction | None) -> ReviewedCall:
        ruling, scorer = (correction.ruling, self._scorer(correction)) if correction else (None, None)
        return ReviewedCall(f"call-{number}", stored, self.reading(stored, ruling, scorer), correction, number)

    def _added(self, correction: Correction) -> ReviewedCall:
        scorer = self._scorer(correction) or Team.HOME
        stored = StoredCall(_goal(correction.t, scorer, NOWHERE, GOAL), correction.t - 2)
        now = self.reading(stored, Ruling.GOAL, scorer)
        return ReviewedCall(f"added-{round(correction.t * 100)}", stored, now, correction)

    def _scorer(self, correction: Correction) -> Team | None:
        if not correction.scorer:
            return None
        team = correction.scorer.among(self._original.seen_colours)
        return team.opponent if self.swapped else team

    def _text(self, call: Call) -> str:
        return call_words(call, self.names, self.words.language)


def _goal(t: float, team: Team, place: Outline, rule: str) -> Call:
    return Call(t=t, kind=Kind.GOAL, rule=rule, place=place, team=team, restart=Restart.KICK_OFF, taker=team.opponent)


def _either_way(stored: StoredCall) -> bool:
    """Return whether this is an own goal that would be the other team's shot if the ends were the other way round."""
    doubted = stored.call.query is Query.ENDS or (stored.candidate is not None and stored.candidate.ends_in_doubt)
    return doubted and stored.call.kind is Kind.GOAL and stored.call.rule == OWN_GOAL


def _irregular(stored: StoredCall) -> bool:
    return stored.shot is not None and stored.shot.verdict is Verdict.NO


def _swapped(record: MatchRecord) -> MatchRecord:
    """Return the record with the two sets of figures exchanged between home and away."""

    def other(team: Team | None) -> Team | None:
        return team and team.opponent

    def exchanged(values: Mapping[Team, Value]) -> dict[Team, Value]:
        return {team: values[team.opponent] for team in Team if team.opponent in values}

    calls = [
        replace(
            each,
            call=replace(each.call, team=other(each.call.team), taker=other(each.call.taker)),
            candidate=each.candidate and replace(each.candidate, team=each.candidate.team.opponent),
        )
        for each in record.calls
    ]
    return record.model_copy(
        update={
            "calls": calls,
            "colours": exchanged(record.colours),
            "seen_colours": exchanged(record.seen_colours),
            "halves": [Half(half.from_s, half.home_end.other) for half in record.halves],
            "shots": [replace(each, team=each.team.opponent) for each in record.shots],
            "flicks": [replace(each, team=each.team.opponent) for each in record.flicks],
            "possession": [replace(each, team=each.team.opponent) for each in record.possession],
            "ball": [each._replace(team=each.team.opponent) for each in record.ball],
        }
    )
