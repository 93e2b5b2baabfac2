"""Rules 3, 4.1 and 17: the course of a match."""

import pytest

from rules.values.calls import Card, Kind, Period, Restart
from rules.values.events import (
    AllowFlicks,
    AwardGoal,
    AwardRestart,
    Book,
    EndPeriod,
    Forfeit,
    Play,
    SetClock,
    StartPeriod,
    Stop,
    SwapEnds,
    Toss,
)
from rules.values.pitch import End
from rules.values.position import Team
from rules.values.refusals import Reason, Refused
from rules.values.terms import Draw, Mode, Terms
from tests.rules.moves import UNREFEREED, Move, refusal
from tests.rules.positions import home

GOAL = "goal home kick_off away 7.1.1"


def warm_up(**terms):
    return Move(100).under(Terms(**{"mode": Mode.AUTO, **terms}))


def first_half(**terms):
    return warm_up(**terms).kick_off()


def until(move, left_s):
    standing = move.match().standing()
    move.t = standing.t + standing.length_s - standing.played_s - left_s - 0.02
    return move


def half_time(**terms):
    return first_half(**terms).tick(1000).tick(30)


def full_time(**terms):
    return half_time(**terms).kick_off(20, End.RIGHT).tick(1000).tick(30)


def score(move):
    return tuple(move.match().standing().score.values())


def period(move):
    standing = move.match().standing()
    return standing.period, standing.next_period, standing.over


def practice(move):
    return (
        move.shift(9, 370, 0)
        .lift()
        .put(400)
        .play(9)
        .cross(611, 0, goal=True)
        .rest(630)
        .lift()
        .put(100)
        .play(9)
        .cross(0, 411)
    )


@pytest.mark.parametrize(
    "before", [lambda: warm_up().line_up(), half_time, full_time], ids=["warm-up", "half-time", "the end"]
)
def test_nothing_counts_or_sounds_outside_the_periods(before):
    move = before()
    assert practice(before()).match().calls == move.match().calls
    assert score(practice(move).line_up()) == (0, 0)


def test_3_1_2_4_3_1_a_kick_off_starts_each_half_with_no_tap():
    assert period(warm_up().line_up()) == (Period.WARM_UP, Period.FIRST_HALF, False)
    assert full_time().told() == [
        f"{kind} {half} 3.1.1" for half in ("first_half", "second_half") for kind in ("start", "time")
    ]
    assert period(full_time()) == (Period.SECOND_HALF, None, True)


@pytest.mark.parametrize(("minutes", "sudden_death_s"), [(15, 600), (12, 300), (10, 300)])
def test_3_1_1_3_3_1_lengths(minutes, sudden_death_s):
    terms = {"half_s": minutes * 60, "draw": Draw.SUDDEN_DEATH}
    start, signal = half_time(**terms).calls()
    assert signal.t - start.t == pytest.approx(minutes * 60)
    assert until(first_half(**terms), 0.1).tick(0).match().standing().clock_running
    assert full_time(**terms).kick_off().match().standing().length_s == sudden_death_s


def test_3_1_4_1_4_1_a_stoppage_stops_the_clock():
    start, signal = first_half().tap(Stop).tick(40).wait(-0.04).tap(Play).tick(1000).calls()
    assert signal.t - start.t == pytest.approx(940, abs=0.05)
    assert refusal(first_half().tap(Play)) is Reason.CLOCK_RUNNING
    assert refusal(first_half().tap(Stop).tap(Stop)) is Reason.CLOCK_STOPPED


@pytest.mark.parametrize(
    ("restart", "ball", "told"),
    [
        (None, None, "back? consent 1.4.1"),
        (Restart.FLICK_IN, (100, 399), "offence? consent 13.2.8"),
        (Restart.CORNER_FLICK, (588, 388), "offence? consent 15.2.6"),
    ],
    ids=["6.2.8 6.2.12", "13.2.8", "15.2.6"],
)
def test_playing_before_play_is_referred_and_the_clock_follows_the_table(restart, ball, told):
    def stopped():
        move = first_half().tap(Stop)
        return move.tap(AwardRestart, restart, Team.HOME, ball).lift().put(*ball) if restart else move

    assert stopped().tap(Play).play(8).told()[1:] == []
    assert stopped().play(8).told()[1:] == [told]
    assert stopped().play(8).match().standing().clock_running


def test_3_4_2_a_suspended_table_is_ignored_until_play():
    move = practice(first_half().tap(Stop, suspend=True))
    assert (move.told()[1:], move.match().standing().clock_running) == ([], False)
    assert move.tap(Play).wait(2).rest(60).score().told()[1:] == [GOAL]


def test_4_1_1_ends_change_and_the_other_player_kicks_off():
    assert half_time().match().standing().next_to_start is Team.AWAY
    for move in (
        half_time().tap(StartPeriod),
        half_time().tap(SwapEnds).tap(StartPeriod),
        half_time().line_up(End.RIGHT).tap(StartPeriod),
    ):
        standing = move.match().standing()
        assert (standing.ends.home, standing.play.attacker, standing.play.restart) == (
            End.RIGHT,
            Team.AWAY,
            Restart.KICK_OFF,
        )
    assert score(half_time().kick_off(20, End.RIGHT).score(Team.HOME, End.LEFT)) == (1, 0)


def test_4_1_1_3_3_2_the_toss():
    standing = warm_up().tap(Toss, Team.AWAY, End.RIGHT).tap(StartPeriod).match().standing()
    assert (standing.ends.home, standing.play.attacker) == (End.RIGHT, Team.AWAY)
    move = full_time(draw=Draw.SUDDEN_DEATH).tap(Toss, Team.HOME).tap(StartPeriod)
    assert (period(move)[0], move.in_play().attacker) == (Period.SUDDEN_DEATH, Team.HOME)
    assert refusal(first_half().tap(Toss, Team.HOME)) is Reason.IN_PLAY


@pytest.mark.parametrize(("strays", "begun"), [((1,), Period.SECOND_HALF), ((1, 2), Period.FIRST_HALF)])
def test_a_kick_off_is_recognised_with_one_figure_out_of_place(strays, begun):
    move = half_time().line_up(End.RIGHT)
    for number in strays:
        move.shift(number, -400, 40 * number + 200)
    move.facts.pop()
    assert period(move.put(0).pass_(20, 60))[0] is begun


def test_a_kick_off_just_after_the_signal_at_the_same_ends_starts_nothing():
    assert period(until(first_half(), 0).tick(1).kick_off(20))[:2] == (Period.FIRST_HALF, Period.SECOND_HALF)


@pytest.mark.parametrize(("left_s", "told"), [(0.15, [GOAL]), (0.02, ["goal? signal"]), (-0.15, [])])
def test_7_1_1_the_flick_must_come_before_the_signal(left_s, told):
    move = until(first_half().set_up_a_shot(), left_s).play(9).wait(0.3).cross(611, 0, goal=True)
    assert move.told(Kind.GOAL) == told


def test_a_shot_that_is_told_after_the_clock_has_run_out_still_counts():
    move = until(first_half().set_up_a_shot(), -0.3).tick(0).wait(-0.6).play(9).cross(611, 0, goal=True)
    assert (move.told(Kind.TIME, Kind.GOAL), score(move)) == (["time first_half 3.1.1", GOAL], (1, 0))


def test_3_2_1_3_2_2_3_2_3_flicks_may_be_allowed_after_the_signal():
    def late(flicks):
        return until(first_half().set_up_a_shot(), 0).tick(9).tap(AllowFlicks, flicks).tick(15)

    assert score(late(1).play(9).cross(611, 0, goal=True)) == (1, 0)
    assert score(late(1).pass_(8, 430).play(9).cross(611, 0, goal=True)) == (0, 0)
    assert score(late(2).pass_(8, 430).play(9).cross(611, 0, goal=True)) == (1, 0)


@pytest.mark.parametrize(
    ("draw", "goals", "following"),
    [
        (Draw.STANDS, 0, None),
        (Draw.SUDDEN_DEATH, 0, Period.SUDDEN_DEATH),
        (Draw.SUDDEN_DEATH, 1, None),
        (Draw.SHOOT_OUT, 0, Period.SHOOT_OUT),
    ],
    ids=["a draw stands", "3.3.1", "no draw", "3.3.4"],
)
def test_what_follows_two_halves(draw, goals, following):
    move = full_time(draw=draw)
    assert period(move.tap(AwardGoal, Team.HOME) if goals else move)[1:] == (following, following is None)


def test_3_3_1_3_3_3_the_first_goal_ends_sudden_death():
    def sudden_death():
        return full_time(draw=Draw.SUDDEN_DEATH).kick_off()

    assert sudden_death().score().match().score_sheet().winner is Team.HOME
    assert period(sudden_death().score().dismiss(Kind.GOAL)) == (Period.SUDDEN_DEATH, None, False)
    assert period(sudden_death().tick(601).tick(9))[1] is Period.SHOOT_OUT


def test_3_4_1_3_4_6_a_team_match_can_ask_for_a_period_that_this_score_would_not():
    move = full_time().tap(AwardGoal, Team.HOME).tap(StartPeriod, Period.SUDDEN_DEATH)
    assert period(move) == (Period.SUDDEN_DEATH, None, False)
    assert period(move.tap(EndPeriod).tick(6)) == (Period.SUDDEN_DEATH, None, True)
    assert refusal(move.tap(StartPeriod, Period.FIRST_HALF)) is Reason.NOT_NEXT


def test_a_start_or_an_end_that_was_wrong_can_be_taken_back():
    assert period(first_half().score().tap(StartPeriod, Period.WARM_UP)) == (Period.WARM_UP, Period.FIRST_HALF, False)
    standing = half_time().tap(SetClock, 840).match().standing()
    assert (standing.period, standing.clock_running, standing.played_s) == (Period.FIRST_HALF, True, 840)


def test_17_1_3_cards_go_on_the_sheet_and_a_red_one_or_3_1_2_a_forfeit_loses_by_five():
    move = first_half().score().tap(Book, Team.HOME, Card.YELLOW)
    with pytest.raises(Refused, match="not_over"):
        move.match().score_sheet()
    sheet = move.tap(Book, Team.HOME, Card.RED).match().score_sheet()
    assert ([each.card for each in sheet.bookings], [*sheet.score.values()]) == ([Card.YELLOW, Card.RED], [0, 5])
    assert warm_up().tap(Forfeit, Team.AWAY).match().score_sheet().score == {Team.HOME: 5, Team.AWAY: 0}
    assert refusal(move.tap(AwardGoal, Team.HOME)) is Reason.MATCH_OVER


def test_in_a_recording_calls_before_the_first_kick_off_are_made_and_then_marked():
    move = Move(400, home(370, 0)).under(UNREFEREED).play(1).cross(611, 0, goal=True)
    assert (move.told(), move.match().standing().warm_up_until) == ([GOAL], None)
    goal, start = move.kick_off().calls()
    assert (goal.t < move.match().standing().warm_up_until == start.t, score(move)) == (True, (0, 0))


def test_in_a_recording_a_change_of_ends_is_half_time():
    move = Move(100).under(UNREFEREED).kick_off().tick(2000).kick_off(20, End.RIGHT)
    assert move.told() == ["start first_half 3.1.1", "time first_half 3.1.1", "start second_half 3.1.1"]
