"""The current game. It is a fold over its deal and moves, and each move is saved before it takes effect."""

from __future__ import annotations

import zlib
from pathlib import Path

from pydantic import BaseModel

from rules.calciotto.game import CalciottoGame
from rules.calciotto.refusals import IllegalMove
from service.calciotto.moves import Deal, Move
from service.failures import Failure, cause
from service.storage.file_store import write_whole
from service.table.declines import Declined
from service.web.forms import Form

FORMAT = 1


class GameFormat(BaseModel):
    """The one field of game.json that every version can read."""

    format: int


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
        self.saved: SavedGame | None = None
        self.game: CalciottoGame | None = None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if self._path.exists():
                self._open(self._path.read_bytes())
        except OSError as error:
            raise Failure(f"cannot keep the game in {self._path}: {cause(error)}") from error
        except (ValueError, IllegalMove) as error:
            raise Failure(f"{self._path} is damaged: move it away to start a new game") from error

    @property
    def revision(self) -> str:
        """A name for the game as it stands, which is the same after a restart."""
        return f"{zlib.crc32(self.saved.model_dump_json().encode()):08x}" if self.saved else ""

    def deal(self, deal: Deal) -> None:
        self._save(SavedGame(deal=deal), deal.game())

    def make(self, move: Move) -> None:
        saved, game = self.dealt()
        self._save(SavedGame(deal=saved.deal, moves=(*saved.moves, move)), move.after(game))

    def undo(self) -> None:
        saved, _ = self.dealt()
        earlier = SavedGame(deal=saved.deal, moves=saved.moves[:-1])
        self._save(earlier, earlier.game())

    def dealt(self) -> tuple[SavedGame, CalciottoGame]:
        """Return the saved game and its state, or raise Declined if none has been dealt."""
        if self.saved is None or self.game is None:
            raise Declined("not_found")
        return self.saved, self.game

    def _open(self, text: bytes) -> None:
        if GameFormat.model_validate_json(text).format > FORMAT:
            raise Failure(f"{self._path} is from a later flickref: upgrade, or move it away to start a new game")
        self.saved = SavedGame.model_validate_json(text)
        self.game = self.saved.game()

    def _save(self, saved: SavedGame, game: CalciottoGame) -> None:
        write_whole(self._path, saved.model_dump_json().encode())
        self.saved, self.game = saved, game
