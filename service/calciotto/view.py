"""The JSON that the page is sent: everything about a game but the order of the packs."""

from collections.abc import Mapping
from typing import NotRequired

from pydantic import BaseModel
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from rules.calciotto.board import Board, Player, Square, sweeper_bonus
from rules.calciotto.cards import CardKind, Pack, PlayingCard
from rules.calciotto.effects import NEEDS, BallCarrier, Circumstance
from rules.calciotto.game import CALL_UP_COST, MOST_CALLED_UP, CalciottoGame, PlayedCard
from rules.calciotto.paths import SquarePath, shot_lines
from rules.calciotto.restarts import Allowance, BoardRestart, Dice, restart_from
from service.calciotto.session import SavedGame


class CallUpLimits(BaseModel):
    cost: int
    most: int


class SquareView(BaseModel):
    """What follows from the square of the ball's carrier."""

    restart: BoardRestart | None
    shot_lines: tuple[SquarePath, ...]
    half: Player | None
    bonuses: dict[Player, list[int]]


class CalciottoView(BaseModel):
    """A game. `packs` has the number of cards left in each, and `moves` the number made so far."""

    board: Board
    packs: dict[Pack, int]
    hands: Mapping[Player, tuple[PlayingCard, ...]]
    sweepers: Mapping[Player, tuple[int, ...]]
    ball: BallCarrier
    turn: int
    played: tuple[PlayedCard, ...]
    dice: Dice | None
    restart: BoardRestart | None
    allowance: Allowance | None
    shot: SquarePath
    base: list[str]
    moves: int
    needs: dict[CardKind, list[Circumstance]]
    call_up: CallUpLimits
    here: SquareView | None


class CalciottoReply(TypedDict):
    """The game is null until one is dealt, and for a device that is `locked` out until it gives the PIN."""

    language: str
    game: CalciottoView | None
    revision: NotRequired[str]
    locked: NotRequired[bool]


def game_view(saved: SavedGame, game: CalciottoGame) -> CalciottoView:
    return CalciottoView(
        **{name: value for name, value in vars(game).items() if name != "packs"},
        packs={pack: len(cards) for pack, cards in game.packs.items()},
        base=sorted(saved.deal.base),
        moves=len(saved.moves),
        needs={kind: list(facts) for kind, facts in NEEDS.items()},
        call_up=CallUpLimits(cost=CALL_UP_COST, most=MOST_CALLED_UP),
        here=_square_view(game, game.ball.square) if game.ball.square else None,
    )


def _square_view(game: CalciottoGame, square: Square) -> SquareView:
    board, carrier = game.board, game.ball.side
    return SquareView(
        restart=restart_from(board, carrier, square),
        shot_lines=shot_lines(board, carrier, square),
        half=board.half(square),
        bonuses={side: [sweeper_bonus(board, side, square, each) for each in game.sweepers[side]] for side in Player},
    )
