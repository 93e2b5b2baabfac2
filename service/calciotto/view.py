"""What the page is told: everything but the order of the packs."""

from __future__ import annotations

from typing import Any

from fastapi.encoders import jsonable_encoder

from rules.calciotto.board import Player, Square, sweeper_bonus
from rules.calciotto.effects import NEEDS
from rules.calciotto.game import CALL_UP_COST, MOST_CALLED_UP, CalciottoGame
from rules.calciotto.paths import shot_lines
from rules.calciotto.restarts import restart_from
from service.calciotto.session import SavedGame

Json = dict[str, Any]


def view(record: SavedGame, game: CalciottoGame) -> Json:
    shown: Json = jsonable_encoder(game)
    return shown | {
        "packs": {pack: len(cards) for pack, cards in game.packs.items()},
        "base": sorted(record.deal.base),
        "moves": len(record.moves),
        "needs": {kind: list(facts) for kind, facts in NEEDS.items()},
        "call_up": {"cost": CALL_UP_COST, "most": MOST_CALLED_UP},
        "here": game.ball.square and jsonable_encoder(_here(game, game.ball.square)),
    }


def _here(game: CalciottoGame, square: Square) -> Json:
    """What follows from the carrier's square."""
    board, carrier = game.board, game.ball.side
    return {
        "restart": restart_from(board, carrier, square),
        "shot_lines": shot_lines(board, carrier, square),
        "half": board.half(square),
        "bonuses": {
            side: [sweeper_bonus(board, side, square, each) for each in game.sweepers[side]] for side in Player
        },
    }
