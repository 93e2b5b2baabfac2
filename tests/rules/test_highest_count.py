"""A goal is referred if its flick may be a fourth, and only then."""

import pytest

from rules.values.events import SetPossession
from rules.values.position import Team
from tests.rules.moves import Move
from tests.rules.positions import away, home
from tests.rules.test_hidden_play import scores, touched_unseen
from tests.rules.test_obscured import LAST_DEFENDER, played_twice
from tests.rules.test_overlapping_doubts import GOAL

REFERRED = "goal? count"


def attack(*figures):
    return Move(300, home(270, 0), LAST_DEFENDER, *figures)


def twice_more(move):
    return move.wait(3).pass_(1, 380).wait(3).play(1)


def three_more(move):
    return twice_more(move.wait(2).pass_(1, 340))


def won_after_a_block_flick():
    move = Move(280, home(200, 60), away(310, 0), away(300, 150, 13), LAST_DEFENDER).pass_(11, 260).wait(0.5)
    return move.slide(1, 225, 0).wait(2).shift(11, 280, 200).slide(13, 200, 120)


def lost_and_won_back():
    move = Move(240, home(210, 0), away(350, 0), away(300, 150, 13), LAST_DEFENDER).pass_(1, 270).wait(2).pass_(1, 300)
    move = move.wait(2).play(1).roll(315).off(11).stop(1, 290).rest(325).wait(3)
    return move.slide(13, 250, 80).wait(3).shift(11, 350, 200)


def pushed_by_the_ball():
    move = Move(400, home(270, 0), away(430, 0), LAST_DEFENDER).play(11).stop(11, 420, 200).roll(380, 340, 300)
    return move.flick(1, seen=False).off(1).stop(1, 265).rest(295)


def played(times, first_x):
    move = Move(first_x - 40, home(first_x - 70, 0), LAST_DEFENDER)
    for n in range(times):
        move = move.pass_(1, first_x + 40 * n).wait(2)
    return move


def third_flick_blocked():
    move = attack(away(400, 100)).pass_(1, 340).wait(2).pass_(1, 380).wait(2).play(1).stop(1, 375).roll(385, 390)
    return move.flick(11).roll(395, 400).strike(11).stop(11, 410, 20).rest(420, -20).wait(1)


def third_flick_put_back_unnoticed(*places):
    move = played_twice().pass_(1, 400).wait(1).lift().wait(1).put(380)
    for place in places:
        move = move.carry(1, *place)
    return move.wait(3).pass_(1, 410).wait(3).play(1)


def count_broken_by_an_inferred_touch():
    move = touched_unseen(played_twice().play(1).roll(385, 392).wait(1), None, chance=0.55)
    return move.stop(1, 370).rest(400).wait(3).play(1)


def wrongly_lost_on_the_third():
    move = attack(away(425, 0)).pass_(1, 340).wait(2).pass_(1, 370).wait(2).play(1).roll(385, 395).off(11)
    return move.stop(1, 370).rest(400).wait(2).shift(11, 425, 200)


def knocked_by_a_block_flick():
    move = attack(away(370, 150)).flick(1, seen=False).strike(1).stop(1, 300).rest(340).wait(3).pass_(1, 400).wait(0.5)
    move = move.flick(11).knock(11, 1).stop(11, 340, 22).stop(1, 340, -30).wait(1)
    return move.accept().carry(1, 340, 0).carry(11, 370, 150)


def off_a_team_mate():
    move = played_twice().bring(home(440, 0, 2)).play(1).roll(400).off(2).stop(1, 380).rest(415).wait(3)
    return move.carry(2, 300, 200).play(1)


def hidden_first_flick_of_a_ball_put_down():
    move = attack().tap(SetPossession, Team.HOME).lift().wait(1).put(300).wait(1)
    return twice_more(move.flick(1, seen=False).strike(1).stop(1, 300).rest(340))


CASES = {
    "an inferred touch broke the plain count": (count_broken_by_an_inferred_touch(), REFERRED),
    "a team-mate was seen to touch the ball": (off_a_team_mate(), GOAL),
    "a hidden first flick may have been two": (hidden_first_flick_of_a_ball_put_down(), REFERRED),
    "its block-flick came before its team won the ball": (three_more(won_after_a_block_flick()), GOAL),
    "its team lost the ball and won it back": (twice_more(lost_and_won_back()), GOAL),
    "the ball only pushed it": (twice_more(pushed_by_the_ball()), GOAL),
    "a flick was reported after its touch": (twice_more(attack().strike(1).flick(1).stop(1, 300).rest(340)), GOAL),
    "the referee gave the ball away and back": (
        three_more(played(2, 260).tap(SetPossession, Team.AWAY).wait(2).tap(SetPossession, Team.HOME)),
        GOAL,
    ),
    "the referee says that its team never lost the ball": (
        wrongly_lost_on_the_third().tap(SetPossession, Team.HOME).wait(2).play(1),
        REFERRED,
    ),
    "it was put back only because it was knocked": (knocked_by_a_block_flick().wait(3).play(1), REFERRED),
    "the referee dismissed a fourth": (played(4, 260).dismiss().wait(5).play(1), GOAL),
    "a third is made again after a back": (
        third_flick_blocked().accept().lift().wait(1).put(380).carry(1, 340, 18).carry(11, 400, 100).wait(3).play(1),
        GOAL,
    ),
    "a figure that is put back twice has one flick undone": (
        third_flick_put_back_unnoticed((342, 3), (340, 0)),
        REFERRED,
    ),
}


@pytest.mark.parametrize(("move", "told"), CASES.values(), ids=CASES)
def test_the_goal(move, told):
    assert scores(move).told()[-1] == told
