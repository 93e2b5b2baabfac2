"""Rules 8 and 9. The goal area reaches to 535 mm from the centre."""

import pytest

from rules.values.calls import Restart
from rules.values.events import AwardRestart, Penalise
from rules.values.pitch import End
from rules.values.position import Role, Team
from tests.rules.moves import LEFT_KEEPER, RIGHT_KEEPER, table
from tests.rules.positions import figure
from tests.rules.test_flicks import start


def shot(keeper_x):
    return start(400).shift(RIGHT_KEEPER, keeper_x).play(1)


def ready(ball=-400):
    """Home has the ball, the block-flick is taken, and the goalkeeper is drawn back."""
    return start(-200).pass_(1, ball).slide(11, -100).shift(LEFT_KEEPER, -630)


def on(move, x=-560):
    return move.bring(figure(30, None, x, 80, role=Role.SPARE, keeps=End.LEFT))


CASES = {
    "8.1.5 a save on the line": (shot(535).strike(RIGHT_KEEPER).rest(450, 90), []),
    "8.1.5 beyond it": (shot(520).strike(RIGHT_KEEPER).rest(450, 90), ["keeper? place 8.1.5"]),
    "8.1.8 nothing is said during the shot": (shot(520).strike(RIGHT_KEEPER).roll((480, 50)), []),
    "8.1.8 nor if it goes in": (shot(520).strike(RIGHT_KEEPER).cross(611, 0, True), ["goal home kick_off away 7.1.1"]),
    "8.1.13 left standing outside": (shot(520).off(RIGHT_KEEPER).rest(450, 90), ["back? place 8.1.13"]),
    "8.1.13 inside": (shot(550).off(RIGHT_KEEPER).rest(450, 90), []),
    "9.1.1 in the own half": (on(ready()).play(30), []),
    "9.1.1 on the centre line": (on(ready(5)).play(30), []),
    "9.1.1 in the far half": (on(ready(14)).play(30), ["keeper? consent 9.1.1"]),
    "9.1.1 without the ball": (on(ready().slide(2, -200).wait(2)).play(30), ["keeper? consent 9.1.1"]),
    "9.1.2 the goalkeeper is in the way": (on(ready().shift(LEFT_KEEPER, -570)).play(30), ["keeper? consent 9.1.2"]),
    "9.1.2 not until it touches the ball": (on(ready().shift(LEFT_KEEPER, -570)), []),
    "9.1.3 the block-flick is declined": (on(ready().pass_(1, -450)).play(30), []),
    "9.1.3 it is still on its way": (on(ready().pass_(1, -450)).flick(11).play(30), ["keeper? consent 9.1.3"]),
    "9.1.4 half out of the goal area": (on(ready(), -536).play(30), []),
    "9.1.4 more": (on(ready(), -530).play(30), ["keeper? consent 9.1.4"]),
    "9.1.6 another figure plays": (on(ready()).play(2), ["keeper? consent 9.1.6"]),
    "9.1.6 a stranger in midfield is no spare": (on(ready(), -200).play(2), []),
    "9.1.6 after the spare has": (on(ready()).pass_(30, -350).play(2), []),
    "9.2.1 off after playing": (on(ready()).pass_(30, -350).take_off(30), []),
    "9.2.1 before": (on(ready()).take_off(30), ["keeper? consent 9.2.1"]),
    "9.2.1 while the ball rolls": (on(ready()).play(30).roll(-380).take_off(30), ["keeper? consent 9.2.1"]),
    "11.2.3 at a penalty-flick": (on(ready()).tap(AwardRestart, Restart.PENALTY_FLICK, Team.AWAY).take_off(30), []),
    "9.2.7 a ball on the centre line": (on(ready()).pass_(30, 10).play(30), []),
    "9.2.7 in the far half": (on(ready()).pass_(30, 14).play(30), ["back? consent 9.2.7"]),
}


@pytest.mark.parametrize(**table(CASES))
def test_goalkeepers(move, told):
    assert move.told() == told


def test_8_1_5_a_shot_is_retaken_once_and_then_it_is_a_penalty_flick():
    move = shot(520).strike(RIGHT_KEEPER).stop(1, 390).rest(450, 90).accept()
    assert (move.places()["ball"], move.places()[1], move.in_play().attacker) == ((400, 0), (360, 0), Team.HOME)
    assert move.tap(Penalise, Team.AWAY, "8.1.6").told()[-1] == "keeper away penalty_flick home 8.1.6"
