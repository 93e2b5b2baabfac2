"""Possession, and the shootable call that rests on it."""

import pytest

from rules.values.position import Team
from tests.rules.moves import RIGHT_KEEPER, Move, table
from tests.rules.positions import away, home

SHOOTABLE = "shootable home 7.1.2"


def table_with(ball):
    return Move(ball, home(ball - 30, 0), home(100, 200, 2), away(150, -200), away(-100, 0, 12))


def played(ball=200):
    return table_with(ball).play(1)


def settled(ball=200):
    return played(ball).stop(1, ball - 15).rest(ball + 10)


POSSESSION = {
    "nobody has flicked": (table_with(200), None),
    "the first to flick": (table_with(200).flick(11), Team.AWAY),
    "a block-flick": (settled().flick(11).stop(11, 250), Team.HOME),
    "a miss": (settled().flick(2).stop(2, 250), Team.AWAY),
    "a figure brushed by a hand": (settled().flick(2).stop(2, 103), Team.HOME),
    "a miss, then the ball meets a team-mate": (played().wait(0.3).flick(2).stop(2, 250).off(1), Team.AWAY),
    "a resting defender": (played().off(11), Team.AWAY),
    "and back onto an attacker": (played().off(11).off(2), Team.HOME),
    "a lying defender": (Move(200, home(170), away(250, lying=True)).play(1).off(11), Team.HOME),
    "a save": (played().strike(RIGHT_KEEPER), Team.AWAY),
    "a blocker": (played().roll(220).play(11), Team.HOME),
    "a blocker, after the ball has changed hands": (played().flick(12).off(11).stop(12, 0), Team.AWAY),
    "an onside flick": (
        Move(200, home(170), home(500, 0, 2), away(400)).play(1).rest(210).flick(2).stop(2, 350),
        Team.HOME,
    ),
    "the table overrules a belief": (settled().flick(2).stop(2, 250).play(1), Team.HOME),
    "positional flicks": (played().cross(200, 411).flick(11).stop(11, 250), Team.AWAY),
}
VISITS = {
    "rolls in": (played().roll(290, 320, 340, 360).rest(370).rest(370.2), [SHOOTABLE]),
    "stops on the line": (played().roll(290, 305).rest(310.5), []),
    "creeps within the doubt": (played().roll(311.6, 311.9, 312.2, 312.4), []),
    "stops within the doubt": (played().roll(311.9, 312.2).rest(312.3).rest(312.2), ["shootable? line"]),
    "is then played clear": (played().rest(312.2).play(1).roll(316, 320, 324, 328), ["shootable? line", SHOOTABLE]),
    "one stray sighting": (played().roll(290, 330, 295).rest(300), []),
    "is played again inside": (played().rest(350).play(1).roll(360, 370).rest(400), [SHOOTABLE]),
    "wavers at the line": (played().rest(350).play(1).roll(320, 312, 320, 330), [SHOOTABLE]),
    "leaves and returns": (played().rest(350).play(1).rest(250).play(1).rest(350), [SHOOTABLE] * 2),
    "arrives during a refit": (played().roll(210).wait(2).rest(350), [SHOOTABLE]),
    "was played during a refit": (table_with(200).wait(2).rest(350), []),
    "lies there before anyone attacks": (table_with(400).rest(400.1), []),
    "the attacker's own area": (played().roll(-320, -340).rest(-400), []),
    "is lost there": (played().rest(-400, 200).flick(2).stop(2, 0), ["shootable away 7.1.2"]),
    "is cleared there by a defender's deflection": (played().off(11).roll(320, 340).rest(350), []),
    "is carried there": (played().lift().roll(320, 340).put(400), []),
    "is struck after being put there": (played().lift().put(400).play(1).roll(410, 420), [SHOOTABLE]),
    "is lifted and put back": (played().rest(400).lift().put(400).play(1).roll(410, 420), [SHOOTABLE]),
    "rolls in while dead": (played().cross(250, 411).roll(-320, -340).rest(-400), ["out away flick_in away 13.1.1"]),
    "a block-flick may have sent it": (
        settled().play(11).roll(-320, -340).rest(-400),
        ["back? possession 6.2.7"],
    ),
}


@pytest.mark.parametrize(**table(POSSESSION))
def test_who_has_possession(move, told):
    assert move.in_play().attacker is told


@pytest.mark.parametrize(**table(VISITS))
def test_shootable_is_called_once_a_visit(move, told):
    assert move.told(shootable=True) == told


def test_shootable_is_timed_at_the_first_sighting_inside():
    move = played(300).roll(305, 310, 315, 320)
    assert [call.t for call in move.calls()] == [move.facts[-2].t]
