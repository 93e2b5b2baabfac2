"""A game's deal and its moves, as they are asked for and as they are stored."""

from __future__ import annotations

import random
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rules.calciotto import game as rules
from rules.calciotto.board import Board, Player, Square
from rules.calciotto.cards import EXPANSION, CardKind, Pack, PlayingCard
from rules.calciotto.effects import BallCarrier, CardClaim, Circumstance
from rules.calciotto.game import CalciottoGame
from rules.calciotto.paths import Shift
from rules.calciotto.restarts import Dice
from service.web.forms import Form

LONGEST, WIDEST = 40, 26  # squares that a page can show, and letter
MOST_BASE_CARDS = 200

Circled = Annotated[int, Field(ge=0, le=99)]
BaseName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


class GameSetUp(Form):
    length: int = Field(le=LONGEST)
    width: int = Field(le=WIDEST)
    base: list[BaseName] = Field([], max_length=MOST_BASE_CARDS)
    starters: dict[Player, Circled] = Field({})


class Deal(GameSetUp):
    """A game's set-up, with both packs in their shuffled order."""

    expansion: list[CardKind]

    @classmethod
    def shuffled(cls, set_up: GameSetUp, rng: random.Random) -> Deal:
        base, expansion = (rng.sample(cards, len(cards)) for cards in (set_up.base, EXPANSION))
        return cls.model_validate(set_up.model_dump() | {"base": base, "expansion": expansion})

    def game(self) -> CalciottoGame:
        # Players who keep to their real base pack hold nameless cards here, so that hands can still be counted.
        base = self.base or [""] * MOST_BASE_CARDS
        return rules.deal(Board(self.length, self.width), self.expansion, base, self.starters)


class PlaceMove(Form):
    type: Literal["place"]
    side: Player
    square: Square | None = None

    def after(self, game: CalciottoGame) -> CalciottoGame:
        return rules.place(game, BallCarrier(self.side, self.square))


class DrawMove(Form):
    type: Literal["draw"]
    side: Player
    pack: Pack

    def after(self, game: CalciottoGame) -> CalciottoGame:
        return rules.draw(game, self.side, self.pack)


class PlayMove(Form):
    type: Literal["play"]
    side: Player
    card: PlayingCard
    facts: tuple[Circumstance, ...] = ()
    bend: Square | None = None
    shift: Shift = Shift.LEFT

    def after(self, game: CalciottoGame) -> CalciottoGame:
        return rules.play(game, self.side, self.card, CardClaim(frozenset(self.facts), self.bend, self.shift))


class CallUpMove(Form):
    type: Literal["call_up"]
    side: Player
    circled: Circled
    discards: list[PlayingCard]

    def after(self, game: CalciottoGame) -> CalciottoGame:
        return rules.call_up(game, self.side, self.circled, self.discards)


class RollMove(Form):
    type: Literal["roll"]
    dice: tuple[int, int, bool]

    @classmethod
    def thrown(cls, rng: random.Random) -> RollMove:
        return cls(type="roll", dice=(rng.randint(1, 6), rng.randint(1, 6), rng.random() < 0.5))

    def after(self, game: CalciottoGame) -> CalciottoGame:
        return rules.roll(game, Dice(*self.dice))


class NextTurnMove(Form):
    type: Literal["next_turn"]

    def after(self, game: CalciottoGame) -> CalciottoGame:
        return rules.next_turn(game)


Move = Annotated[PlaceMove | DrawMove | PlayMove | CallUpMove | RollMove | NextTurnMove, Field(discriminator="type")]
