"""Every square of a board: its restart, its sweeper, and the ball's paths from it."""

from itertools import pairwise, product

import pytest

from rules.calciotto.board import Board, Player, Square, sweeper_bonus
from rules.calciotto.paths import Shift, curled_shot, shot_lines
from rules.calciotto.refusals import IllegalMove, IllegalMoveReason
from rules.calciotto.restarts import BoardRestartKind, Dice, allowance, restart_from

HOME, AWAY = Player
BOARD = Board(9, 7)
# Home carries the ball, and its goal is on the left. A throw-in is from the top (^) or the bottom (v); a corner from
# the top (T), the bottom (B) or either (E); G is the goalkeeper's.
RESTARTS = """
^^^^^^^^^
T^^^^^^^G
TT.....GG
EE.....GG
BB.....GG
BvvvvvvvG
vvvvvvvvv
""".split()  # noqa: SIM905
BOARDS = [Board(4, 4), Board(5, 4), Board(4, 5), BOARD, Board(24, 16)]


def squares(board):
    return [Square(*each) for each in product(range(1, board.length + 1), range(1, board.width + 1))]


def reason(action, *arguments):
    with pytest.raises(IllegalMove) as refused:
        action(*arguments)
    return refused.value.reason


@pytest.mark.parametrize("carrier", Player)
def test_the_restart_from_every_square(carrier):
    own = 1 if carrier is HOME else 9
    for along, across in squares(BOARD):
        expected = {
            ".": None,
            "^": (BoardRestartKind.THROW_IN, ((along, 1),), 2),
            "v": (BoardRestartKind.THROW_IN, ((along, 7),), 2),
            "T": (BoardRestartKind.CORNER, ((own, 1),), 4),
            "B": (BoardRestartKind.CORNER, ((own, 7),), 4),
            "E": (BoardRestartKind.CORNER, ((own, 1), (own, 7)), 4),
            "G": (BoardRestartKind.GOALKEEPER, (), None),
        }[RESTARTS[across - 1][abs(along - own)]]
        restart = restart_from(BOARD, carrier, Square(along, across))
        assert (restart and (restart.way, restart.squares, restart.free_moves)) == expected, (along, across)
        assert restart is None or restart.taker is carrier.opponent


@pytest.mark.parametrize("board", BOARDS)
def test_any_board_has_a_band_two_deep_and_is_the_same_from_either_end(board):
    def turned(square):
        return Square(board.length + 1 - square.along, board.width + 1 - square.across)

    found = {square: restart_from(board, HOME, square) for square in squares(board)}
    assert list(found.values()).count(None) == (board.length - 4) * (board.width - 4)
    for square, restart in found.items():
        other = restart_from(board, AWAY, turned(square))
        assert (restart and (restart.way, {*map(turned, restart.squares)})) == (other and (other.way, {*other.squares}))


@pytest.mark.parametrize(
    ("carrier", "square", "cross"),
    [
        (HOME, (1, 2), [(2, 2), (3, 3), (3, 4), (3, 5), (3, 6), (3, 7)]),
        (HOME, (2, 5), [(2, 6), (3, 5), (3, 4), (3, 3), (3, 2), (3, 1)]),
        (AWAY, (8, 3), [(8, 2), (7, 3), (7, 4), (7, 5), (7, 6), (7, 7)]),
        (AWAY, (9, 6), [(8, 6), (7, 5), (7, 4), (7, 3), (7, 2), (7, 1)]),
    ],
)
def test_the_direct_cross_from_each_corner(carrier, square, cross):
    assert restart_from(BOARD, carrier, Square(*square)).crosses == (tuple(cross),)


def test_every_roll_at_each_restart():
    corner, throw_in, keeper = (restart_from(Board(24, 16), HOME, Square(*at)) for at in [(1, 5), (9, 1), (24, 8)])
    for first, second, plus in product(range(1, 7), range(1, 7), (True, False)):
        dice, points = Dice(first, second, plus), first + second + 6
        kick, throw = allowance(corner, dice), allowance(throw_in, dice)
        assert (kick.points, kick.passes_opponents) == (points, plus)
        assert [len(cross) for cross in kick.crosses] == ([min(points, 15)] if plus else [])
        assert (throw.points, throw.passes_opponents, throw.crosses) == (points, False, ())
        assert allowance(keeper, dice) is None
    assert reason(Dice, 0, 3, True) is reason(Dice, 3, 7, True) is IllegalMoveReason.NOT_A_DIE


@pytest.mark.parametrize(("board", "halves"), [(BOARD, "HHHH.AAAA"), (Board(6, 4), "HHHAAA")])
def test_a_sweeper_has_its_bonus_in_its_own_half_alone(board, halves):
    for square in squares(board):
        expected = {"H": [3, 0], ".": [0, 0], "A": [0, 3]}[halves[square.along - 1]]
        assert [sweeper_bonus(board, side, square, 3) for side in Player] == expected


@pytest.mark.parametrize(
    ("side", "shooter", "bend", "shift", "path"),
    [
        (HOME, (5, 4), (7, 4), Shift.LEFT, [(6, 4), (7, 4), (7, 3), (8, 3), (9, 3)]),
        (HOME, (6, 2), (7, 3), Shift.RIGHT, [(7, 3), (7, 4), (8, 5), (9, 6)]),
        (AWAY, (3, 4), (2, 4), Shift.LEFT, [(2, 4), (2, 5), (1, 5)]),
        (AWAY, (3, 4), (1, 2), Shift.RIGHT, [(2, 3), (1, 2), (1, 1)]),
    ],
)
def test_a_curled_shot(side, shooter, bend, shift, path):
    assert curled_shot(BOARD, side, Square(*shooter), Square(*bend), shift) == tuple(path)


def test_every_curled_shot_shifts_once_and_ends_on_an_edge_or_is_refused():
    for side, shooter, bend, shift in product(Player, squares(BOARD), squares(BOARD), Shift):
        ahead, aside = (bend.along - shooter.along) * side.forward, bend.across - shooter.across
        outer = 1 if (side is HOME) == (shift is Shift.LEFT) else 7
        if ahead < 1 or abs(aside) not in (0, ahead):
            assert reason(curled_shot, BOARD, side, shooter, bend, shift) is IllegalMoveReason.OFF_THE_LINE
        elif bend.across == outer:
            assert reason(curled_shot, BOARD, side, shooter, bend, shift) is IllegalMoveReason.CURLS_OFF_BOARD
        else:
            path = curled_shot(BOARD, side, shooter, bend, shift)
            steps = [(b.along - a.along, b.across - a.across) for a, b in pairwise((shooter, *path))]
            assert steps.pop(ahead) == (0, -1 if outer == 1 else 1)
            assert set(steps) == {(side.forward, aside // ahead)}
            assert all(square in BOARD for square in path)
            assert Square(path[-1].along + side.forward, path[-1].across + aside // ahead) not in BOARD


@pytest.mark.parametrize("square", [Square(0, 1), Square(1, 0), Square(10, 7), Square(9, 8), Square(-1, -1)])
def test_a_square_off_the_board_is_refused(square):
    assert {
        reason(restart_from, BOARD, HOME, square),
        reason(sweeper_bonus, BOARD, HOME, square, 1),
        reason(shot_lines, BOARD, HOME, square),
        reason(curled_shot, BOARD, HOME, square, Square(2, 2), Shift.LEFT),
        reason(curled_shot, BOARD, HOME, Square(2, 2), square, Shift.LEFT),
    } == {IllegalMoveReason.OFF_BOARD}


def test_a_board_too_small_is_refused():
    assert reason(Board, 3, 9) is reason(Board, 9, 3) is IllegalMoveReason.BOARD_SIZE
