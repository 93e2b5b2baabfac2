"""Play goes on while the camera is away, and it numbers the figures afresh."""

from dataclasses import replace

import pytest

from rules.values.calls import Kind, Query
from rules.values.events import Blackout, Surveyed
from rules.values.position import Team
from rules.values.terms import Terms
from tests.rules.moves import Move
from tests.rules.test_flicks import MARKED, flicks


def away_for_a_while(move, told):
    return move.tick(10).tap(Blackout) if told else move.tick(10)


def team_mate_with_the_same_number(told):
    move = away_for_a_while(flicks(3), told)
    move.figures = {(id := {1: 2, 2: 1}.get(n, n)): replace(each, id=id) for n, each in move.figures.items()}
    return move.rest(move.ball.outline.x).pass_(1, -40)


def two_flicks_of_a_new_spell(told):
    move = away_for_a_while(flicks(1).play(1).roll(-150), told)
    return move.shift(1, 120, -50).rest(160, -50).pass_(1, 200, -50).pass_(1, 240, -50)


def block_flick_by_the_side_that_lost_it(told):
    move = away_for_a_while(flicks(1).play(1).roll(-150), told)
    return move.shift(1, 120, -50).rest(160, -50).slide(2, -60, 260)


@pytest.mark.parametrize(
    "play", [team_mate_with_the_same_number, two_flicks_of_a_new_spell, block_flick_by_the_side_that_lost_it]
)
def test_no_sure_call_rests_on_what_came_before(play):
    def sure(move):
        return [call for call in move.calls() + move.calls(Kind.POSSESSION) if call.query is None]

    assert sure(play(told=False)) and not sure(play(told=True))


def test_a_kick_off_afterwards_asks_after_the_goal():
    move = away_for_a_while(Move(100).under(Terms()).tap(Surveyed, MARKED).kick_off(), told=True).kick_off(20)
    assert [(call.team, call.query) for call in move.calls(Kind.GOAL)] == [(Team.HOME, Query.NO_GOAL_SEEN)]


def test_four_flicks_afterwards_are_still_one_too_many():
    move = away_for_a_while(flicks(1), told=True)
    x = move.ball.outline.x
    move.rest(x)
    for n in range(1, 5):
        move.pass_(1, x + 40 * n)
    assert [(call.kind, call.query) for call in move.calls()] == [(Kind.FLICK_LIMIT, None)]
