"""A scripted match of two ten-minute halves, as motion facts. benchmarks/whole_match.py also plays one as video."""

import random

import pytest

from rules.match import Match
from rules.values.calls import Call, Kind
from rules.values.facts import Crossing
from rules.values.position import Team
from rules.values.terms import Mode, Terms
from simulation.scripted.marking import marked, refereed, true_score
from simulation.scripted.script import Script

HALF_S = 600.0


@pytest.fixture(scope="module")
def script():
    return Script(seed=1, half_s=HALF_S)


@pytest.fixture(scope="module")
def facts(script):
    return script.table.facts()


def played(script, facts, mode):
    match = Match(Terms(mode=mode, half_s=HALF_S))
    calls, taps = refereed(script, match, facts)
    return match.score_sheet().score, marked(script, calls), taps


def test_the_script_has_all_that_a_real_match_has(script):
    round_the_play = {"warm-up shot", "polishing", "half-time shot", "shot after the end", "ball on the floor"}
    assert {*script.episodes} >= round_the_play | {"goal-flick", "flick-in", "corner", "spare goalkeeper", "miss"}
    assert min(true_score(script).values()) > 0


@pytest.mark.parametrize("mode", Mode)
def test_it_ends_with_the_right_score_and_needs_no_tap(script, facts, mode):
    score, marks, taps = played(script, facts, mode)
    assert (score, marks.false, marks.referred, marks.missed, taps) == (true_score(script), [], [], [], [])


@pytest.mark.parametrize(("mode", "seed"), [(mode, seed) for mode in Mode for seed in (1, 2)])
def test_and_with_one_fact_in_twenty_dropped_it_needs_at_most_ten(script, facts, mode, seed):
    rng = random.Random(f"{mode} {seed}")
    score, marks, taps = played(script, [fact for fact in facts if rng.random() >= 0.05], mode)
    assert (score, marks.false) == (true_score(script), [])
    assert len(taps) <= 10


def test_a_goal_that_is_not_seen_at_all_costs_one_tap(script, facts):
    goal = next(each for each in script.truth if each.kind is Kind.GOAL)
    assert any(isinstance(fact, Crossing) and fact.t == goal.t for fact in facts)
    score, marks, taps = played(script, [fact for fact in facts if not -1 < fact.t - goal.t < 4], Mode.ASSIST)
    assert (score, marks.false, marks.missed, len(taps)) == (true_score(script), [], [goal], 1)


def test_the_marking_finds_a_false_call(script, facts):
    wrong = [
        Call(t=2.0, kind=kind, rule="", place=facts[0].place, team=Team.HOME) for kind in (Kind.GOAL, Kind.SHOOTABLE)
    ]
    assert marked(script, wrong).false == wrong
