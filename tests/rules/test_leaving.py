"""Goals, and who restarts: each row of the table, on both sides of its boundary."""

from dataclasses import replace

import pytest

from rules.values.position import Team
from tests.rules.moves import LEFT_KEEPER, RECORDING, RIGHT_KEEPER, Move, table
from tests.rules.positions import away, home

GUESSED = replace(RECORDING, colours_known=False)
GOAL = "goal home kick_off away 7.1.1"
OWN_GOAL = "goal away kick_off home 7.3.1"
NO_GOAL = "no_goal home goal_flick away 7.2.1"
FLY_BACK = "back away back_on_the_fly 6.2.7"
NET, OWN_NET = (611, 0, True), (-611, 0, True)


def out(restart, team, rule):
    return f"out {team} {restart} {team} {rule}"


def played(ball, figure, *others):
    return Move(ball, home(figure, 0), *others).play(1)


def restarted(out_at, ball):
    """Away puts the ball out, and home takes the restart."""
    move = Move(100, away(130, 0), home(ball[0] - 25, ball[1]), home(420, -30, 2)).play(11).cross(*out_at).stop(11, 90)
    return move.lift().put(*ball).play(1)


def late_flick():
    move = played(400, -20)
    move.facts[-2:] = move.facts[:-3:-1]
    return move


GOALS = {
    "regular": (played(400, 370).cross(*NET), [GOAL]),
    "just shootable": (played(313.5, 280).cross(*NET), [GOAL]),
    "on the shooting line": (played(310.5, 280).cross(*NET), [NO_GOAL]),
    "too close to the shooting line": (played(312.2, 280).cross(*NET), ["goal? shot"]),
    "shooter just in the half": (played(400, 12.5).cross(*NET), [GOAL]),
    "shooter on the centre line": (played(400, 9.5).cross(*NET), [NO_GOAL]),
    "shooter too close to the centre line": (played(400, 10.8).cross(*NET), ["no_goal? shot"]),
    "a deflection does not make it regular": (played(200, 170, away(450)).off(11).cross(*NET), [NO_GOAL]),
    "nor does a second contact": (played(305, 280).roll(330).strike(1).cross(*NET), [NO_GOAL]),
    "a second flick on the fly does": (played(305, 280).roll(330).play(1).cross(*NET), [GOAL]),
    "unless that flick was not seen": (
        played(200, 170, home(330, 30, 2)).roll(330).strike(2).cross(*NET),
        ["goal? shot"],
    ),
    "in off the keeper": (played(400, 370).strike(RIGHT_KEEPER).cross(*NET), [GOAL]),
    "long shot off a still keeper": (played(200, 170).off(RIGHT_KEEPER).cross(*NET), [NO_GOAL]),
    "7.2.2 long shot off a moving keeper": (played(200, 170).strike(RIGHT_KEEPER).cross(*NET), ["no_goal? keeper"]),
    "in off a blocker": (played(400, 370, away(450)).roll(420).play(11).cross(*NET), [FLY_BACK, GOAL]),
    "6.2.13 long shot off a blocker": (
        played(200, 170, away(450)).roll(420).play(11).cross(*NET),
        [FLY_BACK, "goal? block_flick"],
    ),
    "own goal from afar": (played(200, 230).cross(*OWN_NET), [OWN_GOAL]),
    "back off the far post": (played(400, 370).post(588).cross(*OWN_NET), ["no_goal home goal_flick home 7.3.2"]),
    "irregular, back off the far post": (played(200, 170).post(588).cross(*OWN_NET), [OWN_GOAL]),
    "perhaps not across": (played(400, 370).cross(*NET, across=False), ["goal? line"]),
    "perhaps over the bar": (played(400, 370).cross(611, 0, None), ["goal? goal_mouth"]),
    "flick missed": (Move(400, home(370, 0)).strike(1).cross(*NET), [GOAL]),
    "flick missed, from the own half": (Move(400, home(-90)).shift(1, 379).strike(1).cross(*NET), [NO_GOAL]),
    "flick told after its touch": (late_flick().cross(*NET), [NO_GOAL]),
    "striker named by its flick": (Move(400, home(370, 0)).flick(1).strike(None).cross(*NET), [GOAL]),
    "striker unknown": (Move(400, home(370, 0)).strike(None).cross(*NET), ["goal? shot"]),
    "no touch seen": (played(350, 320).rest(400).roll(500).cross(*NET), ["goal? shot"]),
    "irregular, or an own goal": (Move(200, home(170, team_sure=False)).play(1).cross(*NET), ["no_goal? striker"]),
}
OUTS = {
    "touchline": (played(100, 70).cross(150, 411), [out("flick_in", "away", "13.1.1")]),
    "forced": (played(100, 70, away(150)).off(11).cross(200, -411), [out("flick_in", "home", "13.1.2")]),
    "forced in the area": (played(400, 370, away(450)).off(11).cross(500, -411), [out("flick_in", "home", "13.1.2")]),
    "flicked from the line": (played(100, 9, away(150)).off(11).cross(200, -411), [out("flick_in", "away", "13.1.2")]),
    "deflector on the line": (played(100, 70, away(291)).off(11).cross(200, -411), [out("flick_in", "away", "13.1.2")]),
    "leaves by the next": (played(100, 70, away(150)).off(11).cross(330, -411), [out("flick_in", "away", "13.1.2")]),
    "perhaps forced": (played(100, 70, away(288.8)).off(11).cross(200, -411), ["out? forcing"]),
    "off whose figure": (played(100, 70, away(150, team_sure=False)).off(11).cross(200, -411), ["out? last_touch"]),
    "a lying figure is neutral": (
        played(100, 70, away(150, lying=True)).off(11).cross(200, -411),
        [out("flick_in", "away", "13.1.1")],
    ),
    "unless it has just fallen": (
        played(100, 70, away(150)).knock(1, 11).shift(11, 160, lying=True).strike(11).cross(200, -411),
        [out("flick_in", "home", "13.1.2")],
    ),
    "back off the flicked figure": (
        played(100, 70, away(150)).off(11).strike(1).cross(200, -411),
        [out("flick_in", "away", "13.1.1")],
    ),
    "keeper, touchline": (played(100, 70).off(RIGHT_KEEPER).cross(200, 411), [out("flick_in", "home", "13.1.3")]),
    "own keeper, touchline": (played(100, 130).off(LEFT_KEEPER).cross(0, 411), [out("flick_in", "away", "13.1.1")]),
    "wide": (played(400, 370).cross(611, 200), [out("goal_flick", "away", "14.1.1")]),
    "forced corner": (played(400, -50, away(450)).off(11).cross(611, 200), [out("corner_flick", "home", "15.1.1")]),
    "from outside": (played(310, 270, away(450)).off(11).cross(611, 200), [out("goal_flick", "away", "14.1.1")]),
    "saved": (played(400, 370).strike(RIGHT_KEEPER).cross(611, 200), [out("corner_flick", "home", "15.1.1")]),
    "passive keeper": (played(200, 170).off(RIGHT_KEEPER).cross(611, 200), [out("goal_flick", "away", "14.1.1")]),
    "active keeper": (played(200, 170).strike(RIGHT_KEEPER).cross(611, 200), ["out? keeper"]),
    "own goal line": (played(-400, -370).cross(-611, 200), [out("corner_flick", "away", "15.1.2")]),
    "forced goal-flick": (played(-400, -90, away(-450)).off(11).cross(-611, 90), [out("goal_flick", "home", "14.1.2")]),
    "from the far half": (played(-400, 5, away(-450)).off(11).cross(-611, 90), [out("corner_flick", "away", "15.1.2")]),
    "off the far post": (played(400, 370).post(588).cross(-611, 200), [out("goal_flick", "home", "7.3.2")]),
    "13.1.4 off a blocker": (
        played(100, 70, away(150)).roll(120).play(11).cross(200, 411),
        [FLY_BACK, "out? block_flick"],
    ),
    "4.3.2 perhaps in": (played(100, 70).cross(150, 411, across=False), ["out? line"]),
    "by nobody known": (Move(100, home(70)).strike(None).cross(150, 411), ["out? striker"]),
}
DEAD_BALL = {
    "it bounces out and into the other goal": (
        played(400, 370, away(0)).cross(*NET).roll(400, 200).strike(11).roll(-400, -500).cross(*OWN_NET),
        [GOAL],
    ),
    "the keeper clears it from the net": (
        played(400, 370).cross(*NET).rest(630).strike(RIGHT_KEEPER).roll(400).cross(300, 411),
        [GOAL],
    ),
    "a hand sends it back": (played(400, 370).cross(*NET).rest(500).strike(None).cross(300, 411), [GOAL]),
    "it turns up in the net": (played(350, 320).rest(400).flick(1).rest(630).rest(630.1), ["goal? unseen"]),
    "it turns up beside the pitch": (played(350, 320).roll(360).wait(2).rest(400, 450), ["out? unseen"]),
    "it lies there from the start": (Move(630).rest(630.1), []),
    "it is carried": (played(400, 370).lift().roll(500, 550).cross(*NET), []),
    "it is played on from where it stopped": (
        played(400, 370).cross(*NET).rest(500).play(1).cross(*NET),
        [GOAL, "goal? no_kick_off"],
    ),
    "a doubtful one is played on": (
        played(400, 370).cross(400, 411, across=False).roll((420, 390)).rest(425, 370).play(1).cross(*NET),
        ["out? line", GOAL],
    ),
}
SET_PIECES = {
    "flick-in": (restarted((400, 411), (400, 399)).cross(*NET), "no_goal home goal_flick away 13.1.5"),
    "flick-in, played on": (restarted((400, 411), (400, 399)).rest(450).play(2).cross(*NET), GOAL),
    "flick-in, own goal": (restarted((400, 411), (400, 399)).cross(*OWN_NET), "no_goal? set_piece"),
    "corner-flick": (restarted((611, 300), (590, 390)).cross(*NET), GOAL),
    "goal-flick": (restarted((-611, 300), (-560, 60)).cross(*NET), "no_goal home goal_flick away 14.1.3"),
    "a recording that opens on the touchline": (played((400, 399), 370).cross(*NET), "no_goal? set_piece"),
}


@pytest.mark.parametrize(**table(GOALS | OUTS | DEAD_BALL))
def test_a_ball_that_leaves_play_gives_one_call(move, told):
    assert move.told() == told


@pytest.mark.parametrize(**table(SET_PIECES))
def test_a_goal_straight_from_a_restart(move, told):
    assert move.told()[-1] == told


def test_the_camera_s_team_labels_are_translated():
    """With no colours given, the side that stands nearer the left is home, whatever the camera calls it."""
    move = Move(400, away(370, 0), away(-500, 0, 12), home(450, 200)).under(GUESSED).play(11).cross(*NET)
    assert move.told() == [GOAL]


def test_a_guess_at_the_ends_refers_only_what_rests_on_it():
    assert played(400, 370, away(500, 200)).under(GUESSED).cross(*NET).told() == [GOAL]
    assert played(200, 170, away(500, 200)).under(GUESSED).cross(*NET).told() == ["no_goal? ends"]


def test_the_restart_gives_possession():
    assert played(100, 70).cross(150, 411).in_play().attacker is Team.AWAY
