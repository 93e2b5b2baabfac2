"""Rules 12.4 to 12.6. Home's 2, 3 and 4 stand offside, and the ball rests in midfield after a pass by home's 1."""

import pytest

from rules.values.calls import Kind, Restart
from rules.values.events import AwardRestart
from rules.values.position import Team
from tests.rules.moves import RIGHT_KEEPER, Move, table
from tests.rules.positions import away, away_upfield, home


def set_up():
    forwards = (home(450, 100 * n, 1 + n) for n in (1, 2, 3))
    return Move(100, home(70, 0), *forwards, away(400), away(0, -200, 12), *away_upfield(8))


def blocked(move):
    return move.slide(12, move.figures[12].outline.x + 30)


def attacking():
    return blocked(set_up().pass_(1, 150))


def back(move, *numbers):
    for number in numbers:
        blocked(move.slide(number, 350))
    return move


def corner():
    """Home's 1 takes it, and is left offside."""
    move = back(attacking(), 2, 3).shift(4, 100).pass_(1, 380).play(3).off(11).cross(611, -200)
    return move.wait(2).put(588, -388).shift(1, 610, -410).play(1).shift(1, 580, -380)


CASES = {
    "12.4.1 one": (back(attacking(), 2), []),
    "12.4.2 two": (back(attacking(), 2, 3), []),
    "12.4.2 three": (back(attacking(), 2, 3).slide(4, 350), ["back home back_and_change 12.4.2"]),
    "12.4.3 the same figure, still offside": (blocked(attacking().slide(2, 420)).slide(2, 350), ["back home 12.4.3"]),
    "12.4.3 put offside again by the block-flick": (attacking().slide(2, 380).slide(11, 340).slide(2, 320), []),
    "12.4.5 a rebound off a defender renews nothing": (
        blocked(back(attacking(), 2, 3).play(1).off(12).roll((-10, -160)).strike(1).stop(1, 0).rest(50, -100)).slide(
            4, 350
        ),
        ["back home back_and_change 12.4.2"],
    ),
    "12.5.3 the block-flick is declined": (set_up().pass_(1, 150).slide(2, 350), []),
    "12.5.3 the blocker is still moving": (set_up().pass_(1, 150).flick(12).slide(2, 350), ["back? consent 12.5.3"]),
    "12.5.6 90 mm sideways": (attacking().slide(2, 350, 12), []),
    "12.5.6 further": (attacking().slide(2, 350, 8), ["back? consent 12.5.6"]),
    "12.5.7 onto the touchline": (attacking().shift(4, 450, 380).slide(4, 350, 408), []),
    "12.5.7 off the pitch": (attacking().shift(4, 450, 380).slide(4, 350, 412), ["back home 12.5.7"]),
    "12.5.8 the blocker has stopped": (back(attacking(), 2).play(1), []),
    "12.5.8 it has not": (attacking().slide(2, 350).flick(12).play(1), ["back? consent 12.5.8"]),
    "12.5.5 it hits a figure": (attacking().flick(2).knock(2, 11).stop(2, 380), ["back home 12.5.5"]),
    "12.5.9 its block-flick does": (attacking().slide(2, 350).flick(12).knock(12, 1), ["back away 6.2.7"]),
    "12.5.10 onto the centre line": (attacking().slide(2, -9), []),
    "12.5.10 across it": (attacking().slide(2, -13), ["back home 12.5.10"]),
    "12.5.11 it plays the ball next": (back(attacking(), 2).play(2), ["back home back_and_change 12.5.11"]),
    "12.5.11 its flick back was hidden": (
        attacking().flick(2, seen=False).stop(2, 350).wait(1).play(2),
        ["back? set_piece 12.5.11"],
    ),
    "12.5.11 after a team-mate": (back(attacking(), 2).pass_(1, 200).play(2), []),
}
AUTOMATIC = {
    "12.6.1 15.2.8 straight back": (corner().stop(1, 580).rest(350, -200).slide(1, 370), []),
    "12.6.3 12.6.5 after the block-flick": (blocked(corner().stop(1, 580).rest(350, -200)).slide(1, 370), []),
    "12.6.4 the ball is rolling": (corner().stop(1, 580).roll((400, -250)).slide(1, 370), ["back? pass 12.6.4"]),
    "12.6.6 it hits a figure": (
        corner().stop(1, 580).rest(350, -200).flick(1).knock(1, 11).stop(1, 420),
        ["back home 12.6.6"],
    ),
    "12.6.7 across the centre line": (corner().stop(1, 580).rest(350, -200).slide(1, -13), ["back home 12.6.7"]),
}


@pytest.mark.parametrize(**table(CASES))
def test_onside_flicks(move, told):
    assert move.told() == told


@pytest.mark.parametrize(**table(AUTOMATIC))
def test_the_automatic_flick(move, told):
    assert move.told() == ["out home corner_flick home 15.1.1", *told]


@pytest.mark.parametrize(
    ("move", "attacker"),
    [
        (attacking().slide(2, 350), Team.HOME),
        (attacking().slide(2, 500), Team.AWAY),
        (attacking().shift(2, 390).slide(2, 350), Team.AWAY),
        (attacking().play(1).wait(0.2).roll(160).slide(2, 350), Team.AWAY),
    ],
    ids=["12.5.1 presumed", "it goes forward", "it was onside", "the ball is rolling"],
)
def test_only_an_offside_figure_flicked_back_with_the_ball_at_rest_keeps_possession(move, attacker):
    assert move.in_play().attacker is attacker


@pytest.mark.parametrize(
    ("move", "left", "block_owed"),
    [
        (attacking().slide(2, 350), 1, True),
        (corner().stop(1, 580).rest(350, -200), 2, True),
        (blocked(corner().stop(1, 580).rest(350, -200)).slide(1, 370), 2, False),
        (blocked(corner().stop(1, 580).rest(350, -200).pass_(2, 300, -200)).slide(1, 370), 1, True),
        (back(attacking(), 2, 3).shift(4, 100).play(1).off(RIGHT_KEEPER).off(2).rest(330, 50), 2, False),
    ],
    ids=["12.5.8 one is used", "12.4.4 a restart", "12.6.1 automatic", "12.6.8 forfeited", "12.4.6 off the goalkeeper"],
)
def test_the_allowance(move, left, block_owed):
    play = move.in_play()
    assert (play.attacker, play.onside_flicks_left, play.block_owed) == (Team.HOME, left, block_owed)


@pytest.mark.parametrize(
    ("x", "attacker", "told"), [(420, Team.HOME, []), (380, Team.AWAY, ["back home back_and_change 13.2.13"])]
)
def test_13_2_15_the_taker_of_a_flick_in_has_it_if_its_spot_is_offside(x, attacker, told):
    move = set_up().shift(2, 0).shift(3, 0).shift(4, 0).tap(AwardRestart, Restart.FLICK_IN, Team.HOME, (x, 411))
    move.lift().put(x, 399).play(1).stop(1, x, 420).rest(330, 300).carry(1, x, 399).slide(1, 300, 399)
    assert (move.in_play().attacker, move.in_play().onside_flicks_left, move.told(Kind.BACK)) == (attacker, 2, told)
