"""A game's deal and its moves, as they are asked for and as they are stored."""

from __future__ import annotations

import random
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rules.calciotto import game as rules
from rules.calciotto.board import Board, Side, Square
from rules.calciotto.cards import EXPANSION, Card, Kind, Pack
from rules.calciotto.effects import Ball, Claim, Fact
from rules.calciotto.game import Game
from rules.calciotto.paths import Shift
from rules.calciotto.restarts import Dice
from service.web.forms import Form

LONGEST, WIDEST = 40, 26  # squares that a page can show, and letter
MOST_BASE_CARDS = 200

Circled = Annotated[int, Field(ge=0, le=99)]
BaseName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


class SetUp(Form):
    length: int = Field(le=LONGEST)
    width: int = Field(le=WIDEST)
    base: list[BaseName] = Field([], max_length=MOST_BASE_CARDS)
    starters: dict[Side, Circled] = Field({})


class Deal(SetUp):
    """Both packs in their shuffled order."""

    expansion: list[Kind]

    @classmethod
    def shuffled(cls, set_up: SetUp, chance: random.Random) -> Deal:
        base, expansion = (chance.sample(cards, len(cards)) for cards in (set_up.base, EXPANSION))
        return cls.model_validate(set_up.model_dump() | {"base": base, "expansion": expansion})

    def game(self) -> Game:
        # Players who keep to their real base pack hold nameless cards here, so that hands can still be counted.
        base = self.base or [""] * MOST_BASE_CARDS
        return rules.deal(Board(self.length, self.width), self.expansion, base, self.starters)


class Place(Form):
    type: Literal["place"]
    side: Side
    square: Square | None = None

    def after(self, game: Game) -> Game:
        return rules.place(game, Ball(self.side, self.square))


class Draw(Form):
    type: Literal["draw"]
    side: Side
    pack: Pack

    def after(self, game: Game) -> Game:
        return rules.draw(game, self.side, self.pack)


class Play(Form):
    type: Literal["play"]
    side: Side
    card: Card
    facts: tuple[Fact, ...] = ()
    bend: Square | None = None
    shift: Shift = Shift.LEFT

    def after(self, game: Game) -> Game:
        return rules.play(game, self.side, self.card, Claim(frozenset(self.facts), self.bend, self.shift))


class CallUp(Form):
    type: Literal["call_up"]
    side: Side
    circled: Circled
    discards: list[Card]

    def after(self, game: Game) -> Game:
        return rules.call_up(game, self.side, self.circled, self.discards)


class Roll(Form):
    type: Literal["roll"]
    dice: tuple[int, int, bool]

    @classmethod
    def thrown(cls, chance: random.Random) -> Roll:
        return cls(type="roll", dice=(chance.randint(1, 6), chance.randint(1, 6), chance.random() < 0.5))

    def after(self, game: Game) -> Game:
        return rules.roll(game, Dice(*self.dice))


class NextTurn(Form):
    type: Literal["next_turn"]

    def after(self, game: Game) -> Game:
        return rules.next_turn(game)


Move = Annotated[Place | Draw | Play | CallUp | Roll | NextTurn, Field(discriminator="type")]
