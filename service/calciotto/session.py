"""The game in hand: a fold over its deal and moves, which are on the disk before they count."""

from __future__ import annotations

import json
from pathlib import Path

from rules.calciotto.game import CalciottoGame
from rules.calciotto.refusals import IllegalMove
from service.calciotto.moves import Deal, Move
from service.failures import Failure, cause
from service.storage.file_store import write_whole
from service.table.declines import Declined
from service.web.forms import Form

FORMAT = 1


class SavedGame(Form):
    format: int = FORMAT
    deal: Deal
    moves: tuple[Move, ...] = ()

    def game(self) -> CalciottoGame:
        game = self.deal.game()
        for move in self.moves:
            game = move.after(game)
        return game


class GameSession:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "game.json"
        self.record: SavedGame | None = None
        self.game: CalciottoGame | None = None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if self._path.exists():
                self._open(json.loads(self._path.read_bytes()))
        except OSError as error:
            raise Failure(f"cannot keep the game in {self._path}: {cause(error)}") from error
        except (ValueError, KeyError, TypeError, RecursionError, IllegalMove) as error:
            raise Failure(f"{self._path} is damaged: move it away to start a new game") from error

    def deal(self, deal: Deal) -> None:
        self._keep(SavedGame(deal=deal), deal.game())

    def make(self, move: Move) -> None:
        record, game = self.dealt()
        self._keep(SavedGame(deal=record.deal, moves=(*record.moves, move)), move.after(game))

    def undo(self) -> None:
        record, _ = self.dealt()
        earlier = SavedGame(deal=record.deal, moves=record.moves[:-1])
        self._keep(earlier, earlier.game())

    def dealt(self) -> tuple[SavedGame, CalciottoGame]:
        if self.record is None or self.game is None:
            raise Declined("not_found")
        return self.record, self.game

    def _open(self, saved: dict[str, int]) -> None:
        if saved["format"] > FORMAT:
            raise Failure(f"{self._path} is from a later flickref: upgrade, or move it away to start a new game")
        self.record = SavedGame.model_validate(saved)
        self.game = self.record.game()

    def _keep(self, record: SavedGame, game: CalciottoGame) -> None:
        write_whole(self._path, record.model_dump_json().encode())
        self.record, self.game = record, game
