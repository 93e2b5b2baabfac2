"""Rule 3.4: team matches."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.match import Match
from rules.match.team import signals
from rules.match.team.first_goal import DRIFT, FirstGoalRuling, TimeInterval, first_to_score, goal_interval
from rules.match.team.game import GoldenGoal, TableGame, table_game
from rules.match.team.signals import Signal, Whistle
from rules.match.team.tie import DecidedBy, TieStage, tie_standing
from rules.values import events as e
from rules.values.calls import Card, Period, Restart
from rules.values.position import Team
from rules.values.refusals import Refused
from rules.values.terms import Draw, Terms

HOME, AWAY = Team
LEVEL = [(1, 0), (0, 1), (2, 2), (0, 0)]


def ended(scores, period=Period.SECOND_HALF):
    return {n: TableGame(home=home, away=away, period=period) for n, (home, away) in enumerate(scores, 1)}


def with_goals(*goals, **changes):
    games = ended(LEVEL, Period.SUDDEN_DEATH)
    for table, team, counted in goals:
        games[table] = replace(games[table], golden_goals=(GoldenGoal("g", team, counted),))
    return games | {4: replace(games[4], **changes)}


def knock_out(games, *rulings, windows=None):
    return tie_standing(games, Draw.SUDDEN_DEATH, rulings, windows or {})


@pytest.mark.parametrize(
    ("scores", "draw", "outcome"),
    [
        ([(1, 0), (1, 0), (0, 9), (0, 0)], Draw.SUDDEN_DEATH, (TieStage.OVER, HOME, DecidedBy.GAMES)),
        ([(1, 0), (0, 2), (1, 1), (0, 0)], Draw.SUDDEN_DEATH, (TieStage.OVER, AWAY, DecidedBy.GOAL_DIFFERENCE)),
        ([(1, 0), (0, 2), (1, 1), (0, 0)], Draw.STANDS, (TieStage.OVER, None, None)),
        (LEVEL, Draw.SUDDEN_DEATH, (TieStage.SUDDEN_DEATH_DUE, None, None)),
        (LEVEL, Draw.SHOOT_OUT, (TieStage.SHOOT_OUT_DUE, None, None)),
    ],
)
def test_3_4_1_games_then_goal_difference_then_sudden_death(scores, draw, outcome):
    now = tie_standing(ended(scores), draw, (), {})
    assert (now.stage, now.winner, now.how) == outcome


@pytest.mark.parametrize("last", [{"playing": True}, {"unsettled": True}, {"period": Period.FIRST_HALF}])
def test_nothing_is_decided_before_every_table_has_finished(last):
    games = ended([(1, 0)] * 4)
    now = knock_out(games | {4: replace(games[4], **last)})
    assert (now.stage, now.winner, now.games[HOME], now.awaited) == (TieStage.HALVES, None, 4, (4,))


def test_a_goal_wins_only_once_no_table_can_have_had_an_earlier_one():
    assert knock_out(with_goals((1, AWAY, True))).winner is AWAY
    assert knock_out(with_goals((1, AWAY, True), (2, AWAY, False))).winner is AWAY
    for games in (with_goals((1, AWAY, True), playing=True), with_goals((1, AWAY, True), (4, HOME, False))):
        assert (knock_out(games).stage, knock_out(games).awaited) == (TieStage.CONFIRMING, (4,))
        assert knock_out(games, FirstGoalRuling(frozenset({"1/g"}), AWAY)).winner is AWAY
    assert knock_out(with_goals((1, AWAY, False))).stage is TieStage.SUDDEN_DEATH


def test_3_4_5_goals_that_cannot_be_ordered_go_to_the_referees():
    games, both = with_goals((1, HOME, True), (2, AWAY, True)), frozenset({"1/g", "2/g"})
    apart = {"1/g": TimeInterval(10, 11), "2/g": TimeInterval(8, 9.9)}
    assert knock_out(games, windows=apart).ruling == FirstGoalRuling(both, AWAY, by_clock=True)
    for windows in ({"1/g": TimeInterval(10, 11), "2/g": TimeInterval(9, 10)}, {"2/g": TimeInterval(0, 1)}):
        assert knock_out(games, windows=windows).stage is TieStage.REFERRED
    assert knock_out(games, FirstGoalRuling(both, HOME), windows=apart).winner is HOME
    assert knock_out(games, FirstGoalRuling(both, None)).stage is TieStage.SUDDEN_DEATH
    assert (
        knock_out(games, FirstGoalRuling(frozenset({"1/g"}), HOME)).stage is TieStage.REFERRED
    )  # given before the second came


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(*[st.floats(0, 1)] * 6), min_size=2, max_size=2))
def test_no_delay_or_drift_puts_goals_in_the_wrong_order(tables):
    windows, scored = {}, {}
    for team, (at, lag, wait, there, back, fast) in zip(Team, tables, strict=True):
        scored[team] = 10 * at
        sent = scored[team] + lag + 3000 * wait
        ago_s = (sent - scored[team] - lag) * (1 + DRIFT * 0.9 * (2 * fast - 1))
        windows[team] = goal_interval(sent - 3 * there, sent + 3 * back, ago_s, slack_s=1.0)
    first = first_to_score({team: team for team in Team}, windows)
    assert first is None or scored[first] <= scored[first.opponent] + 1e-9


def test_3_4_6_a_shoot_out_on_any_table_decides():
    assert knock_out(with_goals()).stage is TieStage.SHOOT_OUT_DUE
    assert knock_out(with_goals(period=Period.SHOOT_OUT, playing=True)).stage is TieStage.SHOOT_OUT
    assert knock_out(with_goals(period=Period.SHOOT_OUT, shoot_out_won_by=AWAY)).winner is AWAY


def test_17_1_3_a_red_card_loses_0_4():
    table = TeamTable()
    table.match.add(e.Book(1, HOME, Card.RED))
    now = knock_out(ended([(3, 0)] * 4) | {4: table_game(table.match.state)})
    assert (now.games, now.how) == ({HOME: 0, AWAY: 4}, DecidedBy.RED_CARD)
    assert signals.signal_due(now, None) == Signal(Whistle.PAUSE, final=True)
    assert knock_out({1: TableGame(sent_off=HOME), 2: TableGame(sent_off=AWAY)}).stage is TieStage.TWO_RED_CARDS


def test_3_4_3_each_team_kicks_off_on_two_tables():
    due = knock_out(ended(LEVEL))
    assert signals.sudden_death(due, range(1, 5), [3, 1]).home_kicks_off == (1, 3)
    for now, chosen in ((due, [1]), (due, [1, 2, 3]), (due, [1, 9]), (knock_out(with_goals()), [1, 2])):
        with pytest.raises(Refused):
            signals.sudden_death(now, range(1, 5), chosen)


class TeamTable:
    def __init__(self, halves=0):
        self.match = Match(Terms(half_s=720, for_a_team=True))
        for _ in range(halves):
            for event in (e.StartPeriod, e.EndPeriod, e.EndPeriod):
                self.match.add(event(0))

    def hears(self, signal, t, age_s=0.0):
        for step in signals.decisions_for_signal(self.match.state, 1, signal, t, age_s):
            self.match.add(step)
        standing = self.match.standing()
        return standing.period, standing.clock_running, standing.played_s


def test_a_half_starts_only_where_it_is_due_and_only_if_heard_in_time():
    first, second = (Signal(Whistle.START, period) for period in (Period.FIRST_HALF, Period.SECOND_HALF))
    assert TeamTable().hears(first, 5, age_s=0.3) == (Period.FIRST_HALF, True, 0)
    assert TeamTable().hears(first, 5, age_s=9) == (Period.FIRST_HALF, True, 9)
    for signal, age_s in ((first, 60), (first, None), (second, 0)):
        assert TeamTable().hears(signal, 5, age_s) == (Period.WARM_UP, False, 0)


def test_3_4_2_a_table_that_hears_late_pauses_and_resumes_at_the_others_time():
    table, period = TeamTable(halves=2), Period.SUDDEN_DEATH
    assert table.hears(Signal(Whistle.START, period), 100, age_s=40) == (period, True, 40)
    assert table.match.standing().length_s == 600  # 3.4.1: even after shortened halves
    assert table.hears(Signal(Whistle.PAUSE, period), 130, age_s=10) == (period, False, 60)
    assert (
        signals.requested_whistle(table.match.state, False),
        signals.requested_whistle(table.match.state, True),
    ) == (Whistle.PAUSE, None)
    assert table.hears(Signal(Whistle.RESUME, period), 200, age_s=5) == (period, True, 65)
    assert signals.requested_whistle(table.match.state, True) is Whistle.RESUME


def test_a_late_signal_does_not_undo_what_the_referee_has_done_since():
    table, period = TeamTable(halves=2), Period.SUDDEN_DEATH
    table.hears(Signal(Whistle.START, period), 0)
    table.match.add(e.Stop(300, suspend=True))
    assert table.hears(Signal(Whistle.RESUME, period), 310, age_s=200) == (period, False, 300)
    table.match.add(e.Play(400))
    assert table.hears(Signal(Whistle.PAUSE, period), 500, age_s=180) == (period, False, 400)


@pytest.mark.parametrize("halt", [e.AwardGoal(540, HOME), e.Book(540, HOME, Card.RED)])
@pytest.mark.parametrize("undone_at", [550, 700])
def test_the_clock_goes_back_to_a_goal_or_red_card_that_is_undone(halt, undone_at):
    table = TeamTable(halves=2)
    table.hears(Signal(Whistle.START, Period.SUDDEN_DEATH), 0)
    table.match.add(halt)
    halted_s = signals.halted_at(table.match.state)
    assert signals.decisions_after_undo(table.match.state, halted_s) == []
    table.match.add(e.Undo(len(table.match.entries) - 1))
    table.match.add(e.Tick(undone_at))
    for step in signals.decisions_after_undo(table.match.state, halted_s):
        table.match.add(step)
    assert (signals.suspended(table.match.state), table.match.standing().played_s) == (True, 540)


def test_tables_get_their_time_back_though_the_one_whose_goal_is_undone_has_none():
    end = signals.signal_due(knock_out(with_goals((1, HOME, True))), None)
    assert signals.signal_due(knock_out(with_goals()), end) == Signal(Whistle.PAUSE, Period.SUDDEN_DEATH, reopen=True)


def test_a_table_needs_only_the_last_signal():
    scorer, other, absent = TeamTable(2), TeamTable(2), TeamTable(2)
    for table in (scorer, other):
        table.hears(Signal(Whistle.START, Period.SUDDEN_DEATH), 0)
    (goal, *_) = scorer.match.add(e.AwardGoal(30, HOME))
    games = with_goals((2, AWAY, True)) | {1: replace(table_game(scorer.match.state), home=1)}
    end = signals.signal_due(knock_out(games), None)
    assert (other.hears(end, 31), signals.signal_due(knock_out(games), end)) == ((Period.SUDDEN_DEATH, False, 31), None)
    aside = knock_out(games, FirstGoalRuling(frozenset({f"1/{goal.id}", "2/g"}), None))
    resume = signals.pause_or_resume(aside, signals.signal_due(aside, end), Whistle.RESUME)
    assert [table.hears(resume, 90)[1:] for table in (scorer, other, absent)] == [(True, 30), (True, 31), (True, 0)]
    play = scorer.match.standing().play
    assert (scorer.match.standing().score[HOME], play.restart, play.attacker) == (0, Restart.KICK_OFF, AWAY)
