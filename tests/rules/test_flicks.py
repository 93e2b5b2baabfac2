"""Rules 1, 2, 5 and 6 in open play. Home's 1 and 2 attack; away's 11 and 12 defend, well clear of the ball's path."""

from dataclasses import replace

import pytest

from rules.values.calls import Kind
from rules.values.events import Surveyed
from rules.values.pitch import End, Markings
from rules.values.position import Role, Team
from rules.values.readings import Readings
from tests.rules.moves import LEFT_KEEPER, RECORDING, RIGHT_KEEPER, Move, table
from tests.rules.positions import PITCH, away, figure, home

MARKED = replace(PITCH, markings=Markings(90, 180, 480, 65, 255, 125))
A_BACK = replace(RECORDING, readings=Readings(foul_through_a_figure=False))
FOURTH = "flick_limit home free_flick away 5.2.1"
BACK, FLY_BACK = "back away 6.2.7", "back away back_on_the_fly 6.2.7"


def start(ball=-200, *more):
    others = home(-100, 200, 2), away(-50, -200), away(100, 250, 12)
    return Move(ball, home(ball - 40, 0), *others, *more).tap(Surveyed, MARKED)


def flicks(count, move=None):
    move = move or start()
    for _ in range(count):
        move.pass_(1, move.ball.outline.x + 40)
    return move


def foul(x, y=30, ball=None):
    return start(ball or x + 40, away(x, y, 13)).flick(1).knock(1, 13).strike(1)


def through():
    return start().flick(1).knock(1, 11).strike(11)


def ball_lost(move):
    move.ball = None
    return move


def crowded(count, *more, opponents=10):
    others = (away(500, 30 * n - 300, 50 + n) for n in range(opponents - 2))
    return start(-200, *(home(-500, 30 * n - 300, 30 + n) for n in range(count - 2)), *others, *more)


def contested(gap=0.0):
    return flicks(1, start(-200, home(-160, 21 + gap, 3), away(-160, -21 - gap, 13)))


def unseen(move):
    move.facts[-1] = replace(move.facts[-1], seen=False)
    return move


LIMIT = {
    "5.2.1 three flicks": (flicks(3), []),
    "5.2.1 a fourth": (flicks(4), [FOURTH]),
    "5.2.1 a fifth is not called again": (flicks(5), [FOURTH]),
    "5.2.1 on the fly": (flicks(2).play(1).roll(-100).play(1), [FOURTH]),
    "5.2.1 a team-mate plays it between": (flicks(3, flicks(3).pass_(2, -60)), []),
    "5.2.1 it touches a team-mate": (flicks(3, flicks(2).play(1).off(2).rest(-130, 160)), []),
    "2.3.7 but not a lying one": (
        flicks(1, flicks(2).shift(2, -100, lying=True).play(1).off(2).rest(-130, 160)),
        [FOURTH],
    ),
    "5.2.1 it may have grazed a team-mate": (flicks(4, start(-200, home(-100, 21.2, 3))), ["flick_limit? count 5.2.1"]),
    "5.2.1 one was only inferred": (flicks(3, unseen(start().strike(1)).rest(-190)), ["flick_limit? count 5.2.1"]),
    "5.2.1 it clears one": (flicks(4, start(-200, home(-100, 23, 3))), [FOURTH]),
    "5.2.2 off a defender and back": (
        flicks(1, flicks(2).play(1).off(11).roll((-80, -170)).strike(1).rest(-80, -150)),
        [FOURTH],
    ),
    "5.2.3 off the goalkeeper and back": (flicks(3, flicks(2).play(1).off(RIGHT_KEEPER).strike(1).rest(100)), []),
    "5.3.2 two contacts in one flick": (flicks(2).play(1).roll(-110).strike(1), []),
    "8.1.12 the goalkeeper's are not counted": (
        Move(-570)
        .strike(LEFT_KEEPER)
        .rest(-565, 20)
        .strike(LEFT_KEEPER)
        .rest(-570)
        .strike(LEFT_KEEPER)
        .rest(-565, 20)
        .strike(LEFT_KEEPER),
        [],
    ),
    "10.2.2 in the own penalty area": (flicks(4, start(-560)), ["flick_limit? place 5.2.1"]),
    "10.1.1 in the own shooting area": (flicks(4, start(-500)), ["flick_limit home direct_free_flick away 5.2.1"]),
}
FOULS = {
    "5.3.1 an opponent, then the ball": (foul(-100), ["foul home free_flick away 5.3.1"]),
    "5.3.1 a team-mate, then the ball": (start().flick(1).knock(1, 2).strike(1), ["foul home free_flick away 5.3.1"]),
    "5.3.1 an opponent, which goes on to the ball": (through(), ["foul home free_flick away 5.3.1"]),
    "5.3.1 it may have stopped first": (start().flick(1).knock(1, 11).wait(0.2).strike(11), ["foul? contact 5.3.1"]),
    "5.3.4 by the other reading": (through().under(A_BACK), ["back? contact 5.3.4"]),
    "5.3.1 the ball, then an opponent": (start().play(1).knock(1, 11), []),
    "5.3.1 too near in time to order": (start().flick(1).knock(1, 11).wait(-0.015).strike(1), ["foul? contact 5.3.1"]),
    "5.3.1 the contact was inferred": (unseen(start().flick(1).knock(1, 11)).strike(1), ["foul? contact 5.3.1"]),
    "10.1.1 touching the shooting line": (foul(-309.5), ["foul home free_flick away 5.3.1"]),
    "10.1.1 clear of it": (foul(-312.5), ["foul home direct_free_flick away 5.3.1"]),
    "10.1.1 too close to it": (foul(-311.2), ["foul? place 5.3.1"]),
    "11.1.1 clear of the penalty area": (foul(-406), ["foul home direct_free_flick away 5.3.1"]),
    "11.1.1 11.1.2 touching it": (foul(-414), ["foul home penalty_flick away 5.3.1"]),
    "10.1.1 in the opponent's area": (foul(450), ["foul home free_flick away 5.3.1"]),
    "5.3.3 past the ball": (start().flick(1).knock(1, 11).stop(1, -70, -180), ["back home back_and_change 5.3.3"]),
    "5.3.4 short of the ball": (
        start(-200, away(-225, 20, 13)).flick(1).knock(1, 13).stop(1, -238),
        ["back home back_and_change 5.3.4"],
    ),
    "5.3.3 the ball is lost from view": (
        ball_lost(start().flick(1).knock(1, 11)).stop(1, -70, -180),
        ["back? possession 5.3.3"],
    ),
    "5.2.4 a plain miss is no offence": (start().slide(1, -150, 60), []),
    "5.3.5 cut off by the blocker": (start().flick(1).flick(11).knock(11, 1), ["back? contact 5.3.5"]),
    "2.3.8 a lying figure": (start().shift(1, -240, lying=True).play(1), ["back? place 2.3.8"]),
}
BLOCKS = {
    "6.2.1 one": (flicks(1).slide(11, -100, -60), []),
    "6.2.1 before the ball is reached": (start().flick(1).flick(11).strike(1).stop(11, -100, -60), []),
    "6.2.1 an unseen one stops late": (flicks(1).flick(1).stop(12, 0, 100).strike(1).slide(11, -100, -60), []),
    "6.2.1 two": (flicks(1).slide(11, -100, -60).slide(12, 0, 100), ["back? count 6.2.1"]),
    "6.2.14 they do not add up": (flicks(2).slide(11, -100, -60).slide(12, 0, 100), ["back? count 6.2.1"]),
    "6.2.7 a resting attacker": (flicks(1).flick(11).knock(11, 2), [BACK]),
    "6.2.7 its own team-mate": (flicks(1).flick(11).knock(11, 12), [BACK]),
    "6.2.7 two figures are one offence": (flicks(1).flick(11).knock(11, 12).knock(11, 2), [BACK]),
    "6.2.7 a moving figure": (start().play(1).flick(11).knock(11, 1), [FLY_BACK]),
    "6.2.7 the rolling ball": (start().play(1).roll(-150).play(11), [FLY_BACK]),
    "6.2.7 the resting ball": (flicks(1).play(11), ["back? possession 6.2.7"]),
    "6.2.7 a ball whose stopping was missed": (
        start().play(1).roll(-150).wait(0.2).play(11),
        ["back? possession 6.2.7"],
    ),
    "6.2.7 while the attacker is on its way": (start().flick(1).flick(11).knock(11, 2).strike(1), [BACK]),
    "6.2.10 and the attacker misses": (start().flick(1).flick(11).knock(11, 2).stop(1, -150, 80), ["back away 6.2.10"]),
    "6.2.11 the attacker has run past": (flicks(1).flick(2).wait(0.4).play(11), []),
    "6.2.3 after a miss it is an attack": (
        flicks(1).slide(2, -120, 90).flick(11).knock(11, 2).strike(11),
        ["foul away free_flick home 5.3.1"],
    ),
    "6.1.2 launched before the change": (start().play(1).flick(12).off(11).strike(12), []),
    "the ball pushes a defender into a figure": (start().play(1).wait(0.2).flick(11).off(11).knock(11, 2), []),
    "the ball pushes a team-mate into one": (start().play(1).wait(0.2).off(2).flick(2).knock(2, 12).stop(2, 50), []),
    "5.1.3 the side that has lost it": (
        start().play(1).off(11).wait(0.2).roll((-90, -170)).play(2),
        ["back home 5.1.3"],
    ),
}
BARRIER = {
    "2.1.5 a blocker comes back and hits": (flicks(1).flick(11).barrier(11, 0, -399).knock(11, 2), ["back away 2.1.5"]),
    "2.1.5 and hits nothing": (flicks(1).flick(11).barrier(11, 0, -399).stop(11, 50, -380), []),
    "2.1.6 the attacker's hits the ball": (
        start().play(1).barrier(1, 0, 399).strike(1),
        ["offence home free_flick away 2.1.6"],
    ),
    "2.1.7 it played the ball, and hits a figure": (
        start().play(1).barrier(1, 0, 399).knock(1, 12),
        ["back home 2.1.7"],
    ),
    "2.1.8 it had missed": (
        start().flick(1).barrier(1, 0, 399).knock(1, 12).stop(1, 90, 270),
        ["back home back_and_change 2.1.8"],
    ),
    "2.1.4 it is flicked where it stopped": (
        start().play(1).barrier(1, 0, 399).stop(1, 20, 380).rest(-100).play(1),
        ["back? place 2.1.4"],
    ),
    "2.1.4 it is replaced first": (
        start().play(1).barrier(1, 0, 399).stop(1, 20, 380).rest(-100).carry(1, 0, 399).play(1),
        [],
    ),
}
PARKED = figure(40, None, -640, 200, role=Role.SPARE, keeps=End.LEFT, parked=True)
OTHERS = {
    "1.3.1 ten figures": (flicks(3, crowded(10)), []),
    "1.3.2 eleven, for one flick": (flicks(1, crowded(11)), []),
    "1.3.2 eleven, and one may be the spare": (flicks(3, crowded(11)), ["offence? count 1.3.2"]),
    "1.3.2 eleven, and the spare": (flicks(3, crowded(11, PARKED)), ["offence home lose_figures 1.3.2"]),
    "1.3.2 one may be a missing opponent": (flicks(3, crowded(11, PARKED, opponents=9)), ["offence? count 1.3.2"]),
    "1.3.2 one is only remembered": (flicks(3, crowded(11, PARKED).shift(30, -500, seen=False)), []),
    "1.3.2 one overlaps another": (flicks(3, crowded(11, PARKED).shift(30, -500, -281)), []),
    "1.3.2 one is off the pitch": (flicks(3, crowded(11, PARKED).shift(30, -500, -430)), []),
    "5.4.2 still held": (contested().play(1).rest(-159.5), ["offence? contact 5.4.2"]),
    "5.4.3 freed": (contested().play(1).rest(-100), []),
    "5.4.1 not quite touching": (contested(1.0).play(1).rest(-159.5), []),
}
CHANGES = {
    "5.1.1 not when it is first learned": (flicks(2), []),
    "5.1.2 a miss": (flicks(1).slide(2, -120, 90), ["possession away 5.1.2"]),
    "6.1.1 a resting defender": (start().play(1).off(11).rest(-90, -180), ["possession away 5.1.2"]),
    "5.1.2 not until the ball rests": (start().play(1).off(11), []),
    "5.2.2 nor after a rebound": (start().play(1).off(11).off(2).rest(-130, 170), []),
    "5.1.2 nor when it goes out": (start().play(1).off(11).cross(0, -411), []),
    "6.1.3 a lying defender": (start().shift(11, -50, lying=True).play(1).off(11).rest(-90, -180), []),
    "2.1.9 one that is back off the barrier": (
        flicks(1).flick(11).barrier(11, 0, -399).stop(11, 20, -300).play(1).off(11).rest(-20, -280),
        [],
    ),
    "8.1.2 a save": (start(400).play(1).off(RIGHT_KEEPER).rest(500), ["possession away 5.1.2"]),
    "2.5.1 a post": (start(400).play(1).post(588).rest(500, 90), []),
    "6.2.11 the blocker wins it": (flicks(1).flick(2).wait(0.4).play(11), ["possession away 5.1.2"]),
    "the table overrules": (flicks(1).slide(2, -120, 90).play(1), ["possession away 5.1.2"]),
}
TOUCHES = {
    "once a flick": (start().play(1).roll(-190).strike(1), ["touch home 5.2.4"]),
    "through another figure": (through(), ["touch? striker"]),
    "another figure": (start().play(1).off(11), ["touch home 5.2.4", "touch away 5.1.2"]),
    "not the goalkeeper": (start().play(1).off(RIGHT_KEEPER), ["touch home 5.2.4"]),
    "a touch that was missed": (start().flick(1).roll(-198, -190), ["touch home 5.2.4"]),
    "named by a late flick": (start().strike(None).wait(-0.05).flick(1).tick(2), ["touch home 5.2.4"]),
    "only inferred": (unseen(start().strike(1)), ["touch? striker"]),
    "never named": (start().strike(None).tick(2), ["touch? striker"]),
    "not while it is dead": (start().play(1).cross(0, 411).off(2), ["touch home 5.2.4"]),
}


@pytest.mark.parametrize(**table(LIMIT | FOULS | BLOCKS | BARRIER | OTHERS))
def test_offences(move, told):
    assert move.told() == told


@pytest.mark.parametrize(**table(CHANGES))
def test_a_change_of_possession_is_told_once_it_is_certain(move, told):
    assert move.told(Kind.POSSESSION) == told


@pytest.mark.parametrize(**table(TOUCHES))
def test_touches(move, told):
    assert move.told(Kind.TOUCH) == told


def test_the_count_and_the_block_flick_are_on_show():
    play = flicks(2).in_play()
    assert (play.attacker, play.figure, play.flicks, play.block_owed) == (Team.HOME, 1, 2, True)
    assert not flicks(2).slide(11, -100, -60).in_play().block_owed


def test_8_1_3_a_save_earns_no_block_flick_and_8_1_11_the_goalkeeper_s_play_does():
    saved = start(400).play(1).off(RIGHT_KEEPER).rest(565)
    assert not saved.in_play().block_owed
    assert saved.strike(RIGHT_KEEPER).rest(500, 100).in_play().block_owed


def test_5_4_1_the_attacker_keeps_a_contested_ball():
    move = start(-200, home(-160, 21, 3), away(-160, -21, 13)).play(1).off(13, -160).rest(-160)
    assert move.in_play().attacker is Team.HOME


def test_10_2_1_a_foul_s_free_flick_is_where_the_bases_met():
    assert start(-200, away(-210, 0, 13)).shift(1, -260).flick(1).knock(1, 13).strike(1).accept().places()["ball"] == (
        -220,
        0,
    )


def test_1_3_2_twice_the_excess_leave_and_the_side_stays_short():
    move = flicks(2, crowded(11, PARKED)).accept()
    assert move.places() == {1: None, 2: None}
    assert move.in_play().attacker is Team.AWAY
    move.take_off(1).pass_(11, -60).pass_(12, 0)
    assert move.told() == ["offence home lose_figures 1.3.2"] * 2
