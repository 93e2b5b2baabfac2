"""Taking a restart, and finding the way back when one was missed. Each is home's, and home's 1 takes it."""

import pytest

from rules.values.calls import Kind, Restart
from rules.values.events import AwardRestart, Countdown, Cue, Surveyed
from rules.values.position import Team
from tests.rules.moves import LEFT_KEEPER, RIGHT_KEEPER, UNREFEREED, Move, table
from tests.rules.positions import away, home
from tests.rules.test_flicks import MARKED

SPOTS = {
    Restart.KICK_OFF: ((0, 0), (-30, 0)),
    Restart.FLICK_IN: ((100, 399), (70, 425)),
    Restart.GOAL_FLICK: ((-560, 60), (-590, 70)),
    Restart.CORNER_FLICK: ((588, 388), (610, 410)),
    Restart.FREE_FLICK: ((400, 0), (370, 0)),
    Restart.DIRECT_FREE_FLICK: ((400, 0), (370, 0)),
    Restart.PENALTY_FLICK: ((475, 0), (445, 0)),
}
LOCKS = {
    "4.2.6": (Restart.KICK_OFF, (60, 0)),
    "10.2.9": (Restart.FREE_FLICK, (430, 40)),
    "11.2.6": (Restart.PENALTY_FLICK, (520, 60)),
    "13.2.13": (Restart.FLICK_IN, (160, 330)),
    "14.2.9": (Restart.GOAL_FLICK, (-350, 60)),
    "15.2.7": (Restart.CORNER_FLICK, (450, 250)),
}
NET = 611, 0, True


def given(restart, ball=None):
    spot, taker = SPOTS[restart]
    move = Move(-100, home(*taker), home(-200, -200, 2), away(200, -300), away(-200, 300, 12)).tap(Surveyed, MARKED)
    return move.tap(AwardRestart, restart, Team.HOME, ball or spot).lift().wait(2).put(*ball or spot)


def flick_in(x=100):
    return given(Restart.FLICK_IN, (x, 399)).shift(1, x - 30).play(1)


def wander(move, *numbers):
    for number in numbers:
        move.slide(number, move.figures[number].outline.x + 30)
    return move


def retaken(move, restart):
    return move.accept().lift().put(*SPOTS[restart][0]).play(1)


def kick_off():
    return given(Restart.KICK_OFF).play(1)


def goal_flick():
    return given(Restart.GOAL_FLICK).play(1)


def put_out():
    return (
        Move(100, home(70, 0), home(380, 30, 2), away(200, -300), away(-100, 200, 12)).play(1).cross(150, 411).wait(2)
    )


CASES = {
    "4.2.5 just into the far half": (kick_off().rest(13.5), []),
    "4.2.5 on the centre line": (kick_off().rest(10.5), ["offence home retake kick_off home 4.2.5"]),
    "4.2.5 too close to say": (kick_off().rest(11.8), ["offence? place 4.2.5"]),
    "4.2.5 backwards": (kick_off().rest(-60), ["offence home retake kick_off home 4.2.5"]),
    "4.2.5 played on once clear": (kick_off().roll(30).play(2).rest(-60), []),
    "4.2.5 twice": (
        retaken(kick_off().rest(-60), Restart.KICK_OFF).rest(-60),
        ["offence home retake kick_off home 4.2.5", "offence home kick_off away 4.2.5"],
    ),
    "14.2.8 out of the area": (goal_flick().rest(-405, 60), []),
    "14.2.8 on its line": (goal_flick().rest(-413, 60), ["offence home retake goal_flick home 14.2.8"]),
    "14.2.8 twice": (
        retaken(goal_flick().rest(-450, 60), Restart.GOAL_FLICK).rest(-450, 60),
        ["offence home retake goal_flick home 14.2.8", "offence home goal_flick away 14.2.8"],
    ),
    "14.2.7 by the goalkeeper": (given(Restart.GOAL_FLICK).strike(LEFT_KEEPER).rest(-300, 60).play(1), []),
    "13.2.12 the taker stays outside": (flick_in().stop(1, 120, 412), []),
    "13.2.12 it touches the line": (flick_in().stop(1, 120, 408), ["offence home flick_in away 13.2.12"]),
    "13.2.14 the next quarter": (flick_in().rest(-289, 200), []),
    "13.2.14 on the line beyond it": (flick_in().rest(-310, 200), []),
    "13.2.14 the one after": (flick_in().rest(-314, 200), ["offence home change 13.2.14"]),
    "13.2.14 from a line, within the two": (flick_in(300).rest(5, 200), []),
    "13.2.14 from a line, out of them": (flick_in(300).rest(-14, 200), ["offence home change 13.2.14"]),
    "13.2.10 13.2.9 put on the spot": (flick_in().stop(1, 130, 420).rest(150, 300).carry(1, 100, 399).play(2), []),
    "13.2.10 play on the fly": (flick_in().stop(1, 130, 420).flick(11).rest(150, 300).play(2), []),
    "13.2.10 left outside": (flick_in().stop(1, 130, 420).rest(150, 300).play(2), ["offence? place 13.2.10"]),
    "13.2.11 off the barrier onto a figure": (flick_in().barrier(1, 130, 399).knock(1, 12), ["back home 13.2.11"]),
    "13.2.11 onto the resting ball": (flick_in().barrier(1, 130, 399).rest(150, 350).strike(1), ["back home 13.2.11"]),
    "13.2.11 onto the rolling ball": (
        flick_in().barrier(1, 130, 399).roll((150, 350)).strike(1),
        ["offence home free_flick away 2.1.6"],
    ),
    "13.2.3 one positional flick each": (wander(given(Restart.FLICK_IN), 2, 11), []),
    "13.2.3 two": (wander(given(Restart.FLICK_IN), 2, 2), ["back? count 13.2.3"]),
    "13.2.3 the defender's first": (wander(given(Restart.FLICK_IN), 11, 2), ["back? count 13.2.3"]),
    "10.2.4 10.2.8 two each": (wander(given(Restart.FREE_FLICK), 2, 2, 11, 12), []),
    "10.2.4 three": (wander(given(Restart.FREE_FLICK), 2, 2, 11, 12, 11), ["back? count 10.2.4"]),
    "15.2.3 three each": (wander(given(Restart.CORNER_FLICK), 2, 2, 2, 11, 12, 11), []),
    "15.2.3 four": (wander(given(Restart.CORNER_FLICK), 2, 2, 2, 2), ["back? count 15.2.3"]),
    "10.2.5 it hits a figure": (given(Restart.FREE_FLICK).flick(11).knock(11, 1).stop(11, 360), ["back away 10.2.5"]),
    "13.2.5 it hits a figure": (given(Restart.FLICK_IN).flick(2).knock(2, 11).stop(2, 180), ["back home 13.2.5"]),
    "15.2.4 it hits a figure": (given(Restart.CORNER_FLICK).flick(2).knock(2, 11).stop(2, 180), ["back home 15.2.4"]),
    "13.2.4 the ball has been lifted for it": (
        given(Restart.FLICK_IN).lift().flick(2).knock(2, 11).stop(2, 180),
        ["back home 13.2.5"],
    ),
    "the ball has not yet been set": (
        put_out().flick(2).knock(2, 11).stop(2, 180),
        ["out away flick_in away 13.1.1", "back? contact 13.2.5"],
    ),
    "figures are tidied by hand": (
        put_out().flick(2, seen=False).knock(2, 11).stop(2, 180),
        ["out away flick_in away 13.1.1"],
    ),
    "14.2.1 a goal-flick has none": (wander(given(Restart.GOAL_FLICK), 2, 2, 2), []),
    "10.1.1 no goal from an indirect free-flick": (
        given(Restart.FREE_FLICK).play(1).cross(*NET),
        ["no_goal home goal_flick away 10.1.1"],
    ),
    "10.2.7 one from a direct": (
        given(Restart.DIRECT_FREE_FLICK).play(1).cross(*NET),
        ["goal home kick_off away 7.1.1"],
    ),
    "15.1.3 and from a corner-flick": (
        given(Restart.CORNER_FLICK).play(1).cross(*NET),
        ["goal home kick_off away 7.1.1"],
    ),
    "11.2.4 the goalkeeper keeps still": (given(Restart.PENALTY_FLICK).play(1).off(RIGHT_KEEPER).rest(500), []),
    "11.2.4 it moves, and saves": (
        given(Restart.PENALTY_FLICK).flick(1).shift(RIGHT_KEEPER, 590, 20).strike(1).off(RIGHT_KEEPER).rest(500),
        ["keeper? place 11.2.4"],
    ),
    "11.2.4 it moves, and is beaten": (
        given(Restart.PENALTY_FLICK).flick(1).shift(RIGHT_KEEPER, 590, 20).strike(1).cross(*NET),
        ["goal home kick_off away 7.1.1"],
    ),
    "11.2.5 within five seconds": (
        given(Restart.PENALTY_FLICK).tap(Cue, Countdown.SHOOT).tick(4.8).play(1).tick(3),
        [],
    ),
    "11.2.5 not": (given(Restart.PENALTY_FLICK).tap(Cue, Countdown.SHOOT).tick(6), ["offence? timer 11.2.5"]),
}
RECOVERY = {
    "the other side takes it": (put_out().put(150, 399).pass_(1, 200, 300).slide(11, 250).pass_(2, 250), Team.HOME),
    "it is taken as a goal-flick": (put_out().put(560, 60).pass_(11, 350, 60).slide(1, 100).pass_(12, 250), Team.AWAY),
    "nobody saw it put down": (put_out().roll((150, 399)).play(11).rest(200, 300), Team.AWAY),
    "play goes on without it": (put_out().rest(150, 380).pass_(1, 200).slide(11, 250).pass_(2, 250), Team.HOME),
}


@pytest.mark.parametrize(**table(CASES))
def test_taking_it(move, told):
    assert move.told() == told


@pytest.mark.parametrize("rule", LOCKS)
def test_the_taker_is_locked_until_a_team_mate_has_the_ball(rule):
    restart, (x, y) = LOCKS[rule]

    def taken():
        return given(restart).play(1)

    assert taken().rest(x, y).play(1).told(Kind.BACK) == [f"back home back_and_change {rule}"]
    assert taken().rest(x, y).pass_(2, x - 20, y).play(1).told(Kind.BACK) == []
    assert taken().roll((x, y)).off(2, x, y).rest(x, y).play(1).told(Kind.BACK) == []


@pytest.mark.parametrize(**table(RECOVERY))
def test_the_table_overrules_a_restart_with_no_false_call(move, told):
    assert [call.kind for call in move.calls() if not call.query] == [Kind.OUT]
    assert (move.in_play().attacker, move.in_play().sure, move.in_play().restart) == (told, True, None)


@pytest.mark.parametrize(
    ("ball", "restart", "team"),
    [
        ((560, 60), Restart.GOAL_FLICK, Team.AWAY),
        ((-588, 388), Restart.CORNER_FLICK, Team.AWAY),
        ((475, 0), Restart.PENALTY_FLICK, Team.HOME),
        ((100, -399), Restart.FLICK_IN, None),
        ((250, 100), None, None),
    ],
)
def test_a_restart_is_recognised_from_where_the_ball_is_put(ball, restart, team):
    play = Move(100, home(70, 0)).pass_(1, 150).lift().put(*ball).in_play()
    assert (play.restart, play.attacker) == (restart, team)


def test_10_2_7_a_goal_from_a_ball_that_a_hand_has_moved_is_referred_unless_a_free_flick_there_is_direct():
    def shot(x):
        return Move(350, home(320, 0)).pass_(1, 400).lift().put(x).play(1).cross(*NET).told()

    assert shot(402) == shot(350) == ["goal home kick_off away 7.1.1"]
    assert shot(305) == ["no_goal? shot"]


def test_positional_flicks_are_counted_down_and_the_restart_ends_when_the_ball_is_struck():
    move = wander(given(Restart.CORNER_FLICK).under(UNREFEREED), 2, 2, 11)
    assert move.in_play().positional_flicks_left == {Team.HOME: 1, Team.AWAY: 2}
    assert (move.in_play().restart, move.in_play().live) == (Restart.CORNER_FLICK, False)
    assert (move.play(1).in_play().restart, move.in_play().live, move.in_play().block_owed) == (None, True, True)


def test_a_defender_s_positional_flick_that_hits_the_ball_is_referred_and_the_restart_stands():
    move = given(Restart.FREE_FLICK).shift(1, 370).tap(AwardRestart, Restart.FREE_FLICK, Team.HOME).pass_(11, 430, 60)
    assert move.told() == ["back? possession 10.2.5"]
    assert (move.accept().in_play().attacker, move.in_play().restart) == (Team.HOME, Restart.FREE_FLICK)
    assert move.places() == {"ball": (400, 0), 11: (200, -300)}
