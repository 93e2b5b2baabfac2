"""A game's cards, turn and ball. Each step returns a new game, or raises Refused."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rules.calciotto.board import Board, Side
from rules.calciotto.cards import EXPANSION, Card, Kind, Pack
from rules.calciotto.effects import Ball, Claim, Effect, effect_of
from rules.calciotto.paths import Path
from rules.calciotto.refusals import Reason, require
from rules.calciotto.restarts import Allowance, Dice, Restart, allowance, taken_from

OPENING_HAND = 5
CALL_UP_COST = 3  # cards
MOST_CALLED_UP = 2


@dataclass(frozen=True)
class Played:
    side: Side
    card: Card
    effect: Effect | None  # a base card's is not known


@dataclass(frozen=True)
class Game:
    board: Board
    packs: Mapping[Pack, tuple[Card, ...]]  # top card first
    hands: Mapping[Side, tuple[Card, ...]]
    sweepers: Mapping[Side, tuple[int, ...]]  # the circled number of each that has been called up
    ball: Ball
    turn: int = 1
    played: tuple[Played, ...] = ()  # in this turn
    dice: Dice | None = None  # the last roll of this turn
    restart: Restart | None = None  # until the ball is in play again
    allowance: Allowance | None = None  # when the last roll was for a restart
    shot: Path = ()  # a curled one, until the ball is next placed


def deal(board: Board, expansion: Sequence[Kind], base: Sequence[str], starters: Mapping[Side, int]) -> Game:
    """The packs come shuffled. `starters` has the circled number of a sweeper that starts, which costs cards."""
    require(Counter(expansion) == Counter(EXPANSION), Reason.NOT_THE_PACK)
    from_base = {side: OPENING_HAND - 1 - (CALL_UP_COST if side in starters else 0) for side in Side}
    require(len(base) >= sum(from_base.values()), Reason.FEW_BASE_CARDS)
    names = {Pack.EXPANSION: expansion, Pack.BASE: base}
    game = Game(
        board,
        packs={pack: tuple(Card(pack, name) for name in names[pack]) for pack in Pack},
        hands=dict.fromkeys(Side, ()),
        sweepers={side: (starters[side],) if side in starters else () for side in Side},
        ball=Ball(Side.HOME),
    )
    for side in Side:
        for pack in [Pack.EXPANSION] + [Pack.BASE] * from_base[side]:
            game = draw(game, side, pack)
    return game


def draw(game: Game, side: Side, pack: Pack) -> Game:
    """When a player may draw is in the base rules."""
    cards = game.packs[pack]
    require(cards, Reason.EMPTY_PACK)
    return replace(
        game, packs={**game.packs, pack: cards[1:]}, hands={**game.hands, side: game.hands[side] + cards[:1]}
    )


def play(game: Game, side: Side, card: Card, claim: Claim) -> Game:
    game = _put_under(game, side, card)
    require(all(each.side is not side for each in game.played), Reason.ONE_A_TURN)
    require(card.pack is Pack.EXPANSION or game.dice is None, Reason.AFTER_THE_ROLL)
    effect = effect_of(Kind(card.name), side, game.board, game.ball, claim) if card.pack is Pack.EXPANSION else None
    if effect and effect.restart:
        game = replace(game, ball=Ball(side), restart=effect.restart, allowance=None, shot=())
    if effect and effect.path:
        game = replace(game, shot=effect.path)
    return replace(game, played=(*game.played, Played(side, card, effect)))


def call_up(game: Game, side: Side, circled: int, discards: Sequence[Card]) -> Game:
    """A sweeper comes on as a substitute. Discarding is not the turn's one card."""
    require(len(game.sweepers[side]) < MOST_CALLED_UP, Reason.TWO_CALLED_UP)
    require(len(discards) == CALL_UP_COST, Reason.THREE_CARDS)
    for card in discards:
        game = _put_under(game, side, card)
    return replace(game, sweepers={**game.sweepers, side: (*game.sweepers[side], circled)})


def place(game: Game, ball: Ball) -> Game:
    """Says who has the ball, and where. It is then in play, unless a restart has yet to be rolled for."""
    require(ball.square is None or ball.square in game.board, Reason.OFF_BOARD)
    if game.restart and game.restart.squares and not game.allowance:
        require(ball.side is game.restart.taker, Reason.RESTART_DUE)
        return replace(game, restart=taken_from(game.restart, ball.square))
    return replace(game, ball=ball, restart=None, shot=())


def roll(game: Game, dice: Dice) -> Game:
    """The first roll after Palla fuori is for the restart. What any other means is in the base rules."""
    allowed = allowance(game.restart, dice) if game.restart and not game.allowance else None
    return replace(game, dice=dice, allowance=allowed, restart=game.restart if allowed else None)


def next_turn(game: Game) -> Game:
    """A restart that has not been rolled for is still due."""
    restart = None if game.allowance else game.restart
    return replace(game, turn=game.turn + 1, played=(), dice=None, restart=restart, allowance=None, shot=())


def _put_under(game: Game, side: Side, card: Card) -> Game:
    hand = list(game.hands[side])
    require(card in hand, Reason.NOT_IN_HAND)
    hand.remove(card)
    packs = {**game.packs, card.pack: (*game.packs[card.pack], card)}
    return replace(game, packs=packs, hands={**game.hands, side: tuple(hand)})
