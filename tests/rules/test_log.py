"""What must hold for any entries at all, in any order."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rules.match import OFFENCES, Answer, Match, checkpoints, compressed_entries
from rules.values import events as e
from rules.values.calls import Card, Kind, Period, Restart
from rules.values.facts import Roll
from rules.values.pitch import End, Side
from rules.values.position import Outline, Role, Team
from rules.values.refusals import Reason, Refused
from rules.values.stored import call_from, entry_from, to_record
from rules.values.terms import Draw, Mode, Terms
from service.wording.calls import RULES_CATALOGUE, call_text, fault_text
from service.wording.catalogue import LANGUAGES
from tests.rules.moves import Move
from tests.rules.positions import figure
from tests.rules.test_flicks import flicks
from tests.rules.test_periods import first_half
from tests.rules.test_properties import seeds, some_pitch

TAPS = {Answer.ACCEPT: e.Accept, Answer.DISMISS: e.Dismiss, Answer.ADVANTAGE: e.Advantage}
SPOTS = [(0, 0), (100, 399), (-560, 60), (588, 388), (475, 0), (313, 385), (630, 0)]


def some_facts(move, rng):
    number, other = (rng.choice([*move.figures]) for _ in range(2))
    x, y, team = rng.uniform(-640, 640), rng.uniform(-440, 440), rng.choice([*Team])
    spare = figure(30, None, x, y, role=Role.SPARE, keeps=rng.choice([*End]), parked=rng.random() < 0.3)
    step, *arguments = rng.choice(
        [
            *[(move.play, number), (move.roll, (x, y)), (move.pass_, number, x, y), (move.slide, number, x, y)] * 2,
            (move.flick, number),
            (move.strike, rng.choice([number, None, 99]), rng.random() < 0.5),
            (move.knock, number, other),
            (move.stop, number, x, y),
            (move.carry, number, x, y),
            (move.barrier, number, x, 399),
            (move.bring, spare),
            (rng.choice([move.rest, move.put]), *rng.choice([(x, y), *SPOTS])),
            (move.lift,),
            (move.post, x),
            (move.tick, rng.choice([-0.3, 1, 4, 30])),
            (move.kick_off, rng.choice([10, 20]), rng.choice([*End])),
            (move.score, team, rng.choice([*End])),
            (move.cross, *rng.choice([(x, 411), (611, y), (-611, 0)]), rng.choice([True, False, None]), x > -300),
        ]
    )
    step(*arguments)
    move.shift(other, x, y, **{rng.choice(["lying", "seen", "team_sure"]): rng.random() < 0.7})


def some_tap(move, match, rng):
    t, team, calls = move.wait(0.1).t, rng.choice([*Team]), match.standing().calls
    point = rng.choice([None, (rng.uniform(-700, 700), rng.uniform(-500, 500))])
    answers = [rng.choice([*TAPS.values()])(t, rng.choice(calls).call.id if calls else "none")] * 6
    return rng.choice(
        [
            *answers,
            *[e.StartPeriod(t), e.EndPeriod(t), e.Penalise(t, team, rng.choice(OFFENCES), point, rng.random() < 0.3)]
            * 3,
            e.StartPeriod(t, rng.choice([*Period])),
            e.SetPossession(t, team),
            e.AwardGoal(t, team),
            e.AwardRestart(t, rng.choice([*Restart]), team, point),
            e.AskDistance(t, move.position),
            e.FellOff(t, team, rng.choice([*Side])),
            e.Toss(t, team, rng.choice([None, *End])),
            rng.choice([e.SwapEnds(t), e.SetEnds(t, rng.choice([*End]), rng.random() < 0.5)]),
            e.Stop(t, rng.random() < 0.2),
            e.Play(t),
            e.SetClock(t, rng.uniform(-5, 70)),
            e.AllowFlicks(t, rng.randrange(4)),
            e.Cue(t, rng.choice([*e.Countdown])),
            e.Missed(t, team),
            e.Book(t, team, rng.choice([Card.WARNING] * 4 + [*Card])),
            e.Forfeit(t, team) if rng.random() < 0.1 else e.Tick(t),
            e.SetMode(t, rng.choice([*Mode])),
            e.Look(t, move.position),
            e.Surveyed(t, some_pitch(rng)),
            e.Blackout(t),
        ]
    )


class AnyMatch(RuleBasedStateMachine):
    @initialize(rng=seeds)
    def begin(self, rng):
        self.terms = Terms(
            mode=rng.choice([*Mode]),
            half_s=rng.choice([None, 20, 60]),
            draw=rng.choice([*Draw]),
            recording=rng.random() < 0.4,
            colours_known=rng.random() < 0.8,
        )
        self.match, self.move = Match(self.terms), Move(100).line_up()
        for _ in range(rng.choice([0, 0, 1, 3, 5, 7])):  # so that the later periods are reached as well
            self.add(e.StartPeriod(0.0) if self.match.standing().play is None else e.EndPeriod(0.0))
            self.add(e.EndPeriod(0.0)) if self.match.standing().clock_running is False else None

    def add(self, entry):
        match = self.match
        before = match.state, len(match.entries), match.calls
        try:
            calls = match.add(entry)
        except Refused as refused:
            assert (match.state, len(match.entries), match.calls) == before
            assert all(RULES_CATALOGUE.translations(f"refusals.{refused.reason}").values())
            return False
        for call in calls:
            assert call_from(json.loads(json.dumps(to_record(call), allow_nan=False))) == call
            for sentence in (call_text(call, language) for language in LANGUAGES):
                assert "None" not in sentence
                assert ("?" in sentence) == (call.query is not None)
        if not isinstance(entry, e.Decision | e.Undo | e.Correct) and not before[0].context.judging:
            begun = any(call.kind is Kind.START for call in calls) or before[0].period is Period.SHOOT_OUT
            assert begun or not calls
        return True

    @rule(rng=seeds)
    def the_table_moves(self, rng):
        for _ in range(8):
            some_facts(self.move, rng)
        facts, self.move.facts = self.move.facts, []
        for fact in facts:
            if rng.random() < 0.93:
                assert self.add(fact) or isinstance(fact, e.Decision)

    @rule(rng=seeds)
    def the_referee_taps(self, rng):
        for _ in range(3):
            self.add(some_tap(self.move, self.match, rng))

    @rule(rng=seeds)
    def every_answer_on_offer_is_taken(self, rng):
        for each in self.match.standing().calls[:1]:
            assert self.add(TAPS[rng.choice(each.answers)](self.match.state.now, each.call.id))

    @rule(rng=seeds)
    def undo_restores_the_state(self, rng):
        before = self.match.state
        if self.add(some_tap(self.move, self.match, rng)):
            after, index = self.match.state, len(self.match.entries) - 1
            assert self.add(e.Undo(index))
            assert self.match.state == before
            assert self.add(e.Undo(index + 1))
            assert self.match.state == after

    @precondition(lambda self: self.match.entries)
    @rule(rng=seeds)
    def an_earlier_entry_is_amended(self, rng):
        index = rng.randrange(len(self.match.entries) + 1)
        self.add(rng.choice([e.Undo(index), e.Correct(index, some_tap(self.move, self.match, rng))]))

    @invariant()
    def the_state_is_possible(self):
        standing = self.match.standing()
        assert 0 <= standing.played_s <= (standing.length_s or float("inf")) + 1e-6
        assert not (standing.over and (standing.clock_running or standing.play))
        assert abs(sum(1 if shot.team is Team.HOME else -1 for shot in standing.shots)) <= 1
        assert len({each.call.id for each in standing.calls}) == len(standing.calls)
        assert sum(goal.counted and goal.period is Period.SUDDEN_DEATH for goal in self.match.state.goals) <= 1
        if play := standing.play:
            assert 0 <= play.flicks <= 3
            assert not (play.live and play.restart)
        guide = self.match.guide(self.move.position)
        assert all("None" not in fault_text(fault, language) for fault in guide.faults for language in LANGUAGES)
        waiting = any(each.waiting and each.call.kind in (Kind.GOAL, Kind.MISS) for each in standing.calls)
        if standing.over and not waiting:
            assert self.match.score_sheet().score == standing.score

    def teardown(self):
        """Folding the stored log gives the live state."""
        if hasattr(self, "match"):
            refolded = Match(self.terms, self.match.entries)
            assert (refolded.state, refolded.calls) == (self.match.state, self.match.calls)
            for entry in random.Random(0).sample(self.match.entries, min(len(self.match.entries), 10)):
                assert entry_from(json.loads(json.dumps(to_record(entry), allow_nan=False))) == entry


AnyMatch.TestCase.settings = settings(max_examples=60, stateful_step_count=30, phases=[Phase.generate])
TestAnyMatch = AnyMatch.TestCase


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(checkpoints, "INTERVAL", 4)
    monkeypatch.setattr(compressed_entries, "PAGE", 7)


def index_of(match, kind):
    return next(index for index, call in match.calls if call.kind is kind)


def test_undoing_the_fact_behind_a_goal_takes_it_off_the_score_and_passes_over_its_answer():
    match = first_half(mode=Mode.ASSIST).score().accept().tick(1).match()
    match.add(e.Undo(index_of(match, Kind.GOAL)))
    assert match.standing().score[Team.HOME] == 0
    [goal] = match.add(e.Undo(len(match.entries) - 1))
    assert (goal.kind, match.standing().score[Team.HOME]) == (Kind.GOAL, 1)


def test_a_correction_refolds_what_followed():
    match = flicks(1).tap(e.AwardGoal, Team.HOME).tick(1).match()
    index = index_of(match, Kind.GOAL)
    [goal] = match.add(e.Correct(index, replace(match.entries[index], team=Team.AWAY)))
    assert (goal.team, [*match.standing().score.values()], match.standing().play.attacker) == (
        Team.AWAY,
        [0, 1],
        Team.HOME,
    )


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([e.Undo(99)], Reason.NO_SUCH_ENTRY),
        ([e.Undo(-1)], Reason.NO_SUCH_ENTRY),
        ([e.Undo(1), e.Undo(1)], Reason.ALREADY_UNDONE),
        ([e.Correct(1, e.Play(0.0))], Reason.CLOCK_RUNNING),
        ([e.Tick(float("nan"))], Reason.NOT_A_NUMBER),
        ([Roll(t=1.0, place=Outline(float("inf"), 0, 11))], Reason.NOT_A_NUMBER),
        (["goal"], Reason.UNKNOWN_EVENT),
    ],
)
def test_refusals(entries, reason):
    match = flicks(1).match()
    with pytest.raises(Refused) as refused:
        [*map(match.add, entries)]
    assert refused.value.reason is reason
