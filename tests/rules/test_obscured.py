"""A piece that moves out of sight, or several signs of hidden play together, keep a call from being sure."""

import pytest

from rules.values.facts import NearMiss, Occluded
from tests.rules.moves import Move, table
from tests.rules.positions import away, away_upfield, home
from tests.rules.test_hidden_play import (
    out_of_midfield,
    scores,
    shot_with,
    touched_unseen,
    unaccounted,
)
from tests.rules.test_overlapping_doubts import GOAL, midfield

OUT = "out away flick_in away 13.1.1"
LAST_DEFENDER = away(560, -200, 12)


def occluded(move, figure=None):
    place = move.figures[figure].outline if figure else None
    return move._tell(Occluded, place, figure=figure, position=move.position, seen=False)


def grazed(move, figure, other, chance):
    return move._tell(NearMiss, figure=figure, other=other, seen=False, probability=chance)


def with_a_hand_on(number, x, y):
    return midfield().shift(number, x, y, seen=False).play(1).roll((20, 100), (30, 200))


def long_shot():
    return Move(250, home(220, 0), away(100, 200), LAST_DEFENDER)


def volleyed_beside_a_defender(gap_mm):
    return (
        shot_with(home(400, 60, 2), away(450, -21 - gap_mm), LAST_DEFENDER)
        .play(1)
        .roll(420)
        .flick(2)
        .roll(450)
        .strike(2)
    )


def intercepted_and_flicked(after_s):
    move = midfield().play(1).roll(20).off(11).rest(35).wait(after_s)
    return move.flick(3).knock(3, 2)


def from_the_touchline(taker_y):
    move = Move((400, 300), home(370, 270, 3), home(405, taker_y), away(470, 300), *away_upfield(9))
    move = move.pass_(3, 450, 399).carry(1, 405, taker_y).bring(home(530, 250, 2)).wait(1)
    return move.play(1).roll((500, 380), (540, 360)).rest(550, 355)


CASES = {
    "the ball is lost from sight with nobody near": (occluded(out_of_midfield()).cross(50, 411), [OUT]),
    "with a defender under a hand nearby": (occluded(with_a_hand_on(12, 150, 300)).cross(50, 411), ["out? hidden"]),
    "with a block-flick on its way": (occluded(out_of_midfield().flick(12)).cross(50, 411), ["out? hidden"]),
    "a shooter is lost from sight after its shot": (scores(occluded(shot_with(LAST_DEFENDER).play(1), 1)), [GOAL]),
    "or on its way to the ball": (scores(occluded(shot_with(LAST_DEFENDER).flick(1), 1).strike(1)), ["goal? hidden"]),
    "a shooter may have grazed a figure first": (
        scores(grazed(shot_with(away(385, 22), LAST_DEFENDER).flick(1), 1, 11, 0.01).strike(1)),
        ["goal? hidden"],
    ),
    "a long shot goes in": (scores(long_shot().play(1)), ["no_goal home goal_flick away 7.2.1"]),
    "and a block-flick may have touched it": (scores(occluded(long_shot().play(1).flick(11), 11)), ["no_goal? hidden"]),
    "and it may have been played again under a hand": (
        scores(touched_unseen(long_shot().flick(1), 1, chance=1.0)),
        ["no_goal? hidden"],
    ),
    "one sign: a team-mate is hidden behind the ball": (with_a_hand_on(2, -70, -30).cross(50, 411), [OUT]),
    "one sign: a team-mate moves unseen": (unaccounted(out_of_midfield().cross(50, 411), 3), [OUT]),
    "both signs": (unaccounted(with_a_hand_on(2, -70, -30).cross(50, 411), 3), ["out? hidden"]),
    "both, a move apart": (
        unaccounted(
            midfield()
            .shift(2, -70, -30, seen=False)
            .rest(0)
            .shift(2, -70, -30, seen=True)
            .wait(2)
            .play(1)
            .roll((20, 100))
            .cross(50, 411),
            3,
        ),
        [OUT],
    ),
    "a hidden defender stands ahead of the ball": (with_a_hand_on(12, 30, 45).cross(50, 411), ["out? last_touch"]),
    "a volley with a defender beside the ball": (scores(volleyed_beside_a_defender(8)), [GOAL]),
    "or against it": (scores(volleyed_beside_a_defender(1)), ["goal? possession"]),
    "the team that lost the ball flicks at once": (intercepted_and_flicked(0.1), ["back home 5.1.3"]),
    "or after a pause": (intercepted_and_flicked(1), ["back? possession 5.1.3"]),
    "a pass from the touchline": (from_the_touchline(395), ["offside home free_flick away 12.2.1"]),
    "by a figure from outside, as for a flick-in": (from_the_touchline(414), []),
    "a ball leaves at a shallow angle": (
        Move((100, 350), home(70, 345), LAST_DEFENDER).play(1).roll((300, 380)).cross(480, 411),
        [OUT],
    ),
    "and so near the corner that it may be in the air": (
        Move((100, 350), home(70, 345), LAST_DEFENDER).play(1).roll((400, 385)).cross(590, 411),
        ["out? line"],
    ),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_calls(move, told):
    assert move.told() == told


@pytest.mark.parametrize(("hidden", "referrals"), [(lambda move: move, 1), (occluded, 0)], ids=["in view", "lost"])
def test_a_doubtful_offence_is_presumed_lawful_if_the_ball_was_lost_from_sight(hidden, referrals):
    move = hidden(grazed(midfield().play(1).roll(10), 2, None, 0.3)).flick(12).knock(12, 2)
    assert len([call for call in move.calls() if call.query]) == referrals


@pytest.mark.parametrize(("chance", "sure"), [(0.02, True), (0.3, False)])
def test_a_faint_graze_leaves_possession_sure(chance, sure):
    move = grazed(midfield().play(1).roll(20), 12, None, chance)
    assert move.match().state.play.possession.sure is sure
