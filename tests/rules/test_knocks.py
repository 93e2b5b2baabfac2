"""What seems to be a flick may be a knock by a hidden figure or by the ball."""

from dataclasses import replace

import pytest

from rules.values.facts import Flick
from tests.rules.moves import Move, table
from tests.rules.positions import away, home
from tests.rules.test_hidden_play import touched_unseen
from tests.rules.test_obscured import LAST_DEFENDER
from tests.rules.test_overlapping_doubts import midfield, passed


def blocks_into_a_figure(attacker_at, seen):
    """Figure 12 goes from (100, 90) to figure 2."""
    move = passed(midfield()).shift(3, *attacker_at, seen=seen)
    return move.flick(12).knock(12, 2)


def out_over_its_own_line(opponent_at, seen):
    move = Move((-300, 100), home(-150, 100), replace(away(*opponent_at), seen=seen), LAST_DEFENDER)
    return move.play(1).roll((-400, 130), (-500, 160))


def defender_plays_it_out(seen):
    move = Move(
        (560, -300), home(400, -300, 2), replace(home(430, -150), seen=seen), away(100, -300), away(510, -240, 12)
    )
    move = move.slide(11, 300, -380).wait(1.2)
    return move.play(12).roll((590, -335)).cross(611, -360)


def with_one_first_seen_sliding(move, number):
    return move._tell(Flick, move.figures[number].outline, figure=number, before=move.position, seen=False)


CORNER = "out away corner_flick away 15.1.2"
CASES = {
    "a block-flick hits a figure": (blocks_into_a_figure((150, 90), seen=True), ["back away 6.2.7"]),
    "with a hidden attacker beside it": (blocks_into_a_figure((100, 160), seen=False), ["back away 6.2.7"]),
    "or behind it": (blocks_into_a_figure((150, 90), seen=False), ["back? hidden 6.2.7"]),
    "or just after an attacker was lifted": (
        passed(midfield()).take_off(3).wait(1).flick(12).knock(12, 2),
        ["back? hidden 6.2.7"],
    ),
    "but not if it was put down far off": (
        passed(midfield()).carry(3, -300, -300).wait(0.8).flick(12).knock(12, 2),
        ["back away 6.2.7"],
    ),
    "or was a defender": (passed(midfield()).take_off(13).wait(1).flick(12).knock(12, 2), ["back away 6.2.7"]),
    "a defender plays the ball out, with a hidden attacker further behind it": (
        defender_plays_it_out(seen=False),
        ["out? hidden"],
    ),
    "or with that attacker in view": (defender_plays_it_out(seen=True), ["out home corner_flick home 15.1.2"]),
    "a figure plays the ball over its own line": (out_over_its_own_line((-120, 100), True).cross(-611, 190), [CORNER]),
    "with a hidden opponent behind it": (out_over_its_own_line((-120, 100), False).cross(-611, 190), ["out? hidden"]),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_calls(move, told):
    assert move.told() == told


@pytest.mark.parametrize("seen", [True, False])
def test_a_miss_is_sure_only_if_no_hidden_opponent_stood_behind_the_figure(seen):
    move = passed(midfield()).shift(12, -250, -200, seen=seen).slide(3, -50, -200)
    assert move.match().state.play.possession.sure is seen


@pytest.mark.parametrize(("x", "sure"), [(-120, False), (150, True)], ids=["beside it", "elsewhere"])
def test_a_figure_that_is_first_seen_sliding_may_have_knocked_one_that_has_just_set_off(x, sure):
    move = Move((-300, 100), home(-150, 100), away(x, 100), LAST_DEFENDER).flick(1)
    move = with_one_first_seen_sliding(move, 11).strike(1).roll((-400, 130), (-500, 160))
    assert move.cross(-611, 190).told() == [CORNER if sure else "out? hidden"]


@pytest.mark.parametrize("stop_y", [None, 150], ids=["slides", "has stopped"])
def test_a_figure_that_set_off_unseen_beside_the_ball_may_have_been_hit_by_it(stop_y):
    move = Move((400, 100), home(370, 100), away(500, 300), LAST_DEFENDER).play(1).roll((420, 110), (440, 120))
    move = with_one_first_seen_sliding(move.shift(11, 450, 140), 11)
    move = move if stop_y is None else move.stop(11, 470, stop_y)
    assert move.roll((500, 150), (560, 180)).cross(611, 205).told() == ["out? last_touch"]


def test_a_hidden_stroke_over_its_own_line_may_be_the_other_teams():
    move = touched_unseen(Move((-300, 100), home(-150, 100), LAST_DEFENDER).flick(1), 1, chance=0.999)
    assert move.roll((-400, 130), (-500, 160)).cross(-611, 190).told() == ["out? striker"]
