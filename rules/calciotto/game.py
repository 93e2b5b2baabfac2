"""A game's cards, turn and ball. Each step returns a new game, or raises IllegalMove."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rules.calciotto.board import Board, Player
from rules.calciotto.cards import EXPANSION, CardKind, Pack, PlayingCard
from rules.calciotto.effects import BallCarrier, CardClaim, Effect, effect_of
from rules.calciotto.paths import SquarePath
from rules.calciotto.refusals import IllegalMoveReason, require
from rules.calciotto.restarts import Allowance, BoardRestart, Dice, allowance, taken_from

OPENING_HAND = 5
CALL_UP_COST = 3  # cards
MOST_CALLED_UP = 2


@dataclass(frozen=True)
class PlayedCard:
    side: Player
    card: PlayingCard
    effect: Effect | None  # a base card's is not known


@dataclass(frozen=True)
class CalciottoGame:
    board: Board
    packs: Mapping[Pack, tuple[PlayingCard, ...]]  # top card first
    hands: Mapping[Player, tuple[PlayingCard, ...]]
    sweepers: Mapping[Player, tuple[int, ...]]  # the circled number of each that has been called up
    ball: BallCarrier
    turn: int = 1
    played: tuple[PlayedCard, ...] = ()  # in this turn
    dice: Dice | None = None  # the last roll of this turn
    restart: BoardRestart | None = None  # until the ball is in play again
    allowance: Allowance | None = None  # when the last roll was for a restart
    shot: SquarePath = ()  # a curled one, until the ball is next placed


def deal(
    board: Board, expansion: Sequence[CardKind], base: Sequence[str], starters: Mapping[Player, int]
) -> CalciottoGame:
    """Deal the opening hands from packs that are already shuffled.

    `starters` has the circled number of each side's starting sweeper, if it has one, which costs it cards.
    """
    require(Counter(expansion) == Counter(EXPANSION), IllegalMoveReason.NOT_THE_PACK)
    from_base = {side: OPENING_HAND - 1 - (CALL_UP_COST if side in starters else 0) for side in Player}
    require(len(base) >= sum(from_base.values()), IllegalMoveReason.FEW_BASE_CARDS)
    names = {Pack.EXPANSION: expansion, Pack.BASE: base}
    game = CalciottoGame(
        board,
        packs={pack: tuple(PlayingCard(pack, name) for name in names[pack]) for pack in Pack},
        hands=dict.fromkeys(Player, ()),
        sweepers={side: (starters[side],) if side in starters else () for side in Player},
        ball=BallCarrier(Player.HOME),
    )
    for side in Player:
        for pack in [Pack.EXPANSION] + [Pack.BASE] * from_base[side]:
            game = draw(game, side, pack)
    return game


def draw(game: CalciottoGame, side: Player, pack: Pack) -> CalciottoGame:
    """Give the side the pack's top card. When a player may draw is in the base rules, so it is not checked."""
    cards = game.packs[pack]
    require(cards, IllegalMoveReason.EMPTY_PACK)
    return replace(
        game, packs={**game.packs, pack: cards[1:]}, hands={**game.hands, side: game.hands[side] + cards[:1]}
    )


def play(game: CalciottoGame, side: Player, card: PlayingCard, claim: CardClaim) -> CalciottoGame:
    game = _discard(game, side, card)
    require(all(each.side is not side for each in game.played), IllegalMoveReason.ONE_A_TURN)
    require(card.pack is Pack.EXPANSION or game.dice is None, IllegalMoveReason.AFTER_THE_ROLL)
    effect = effect_of(CardKind(card.name), side, game.board, game.ball, claim) if card.pack is Pack.EXPANSION else None
    if effect and effect.restart:
        game = replace(game, ball=BallCarrier(side), restart=effect.restart, allowance=None, shot=())
    if effect and effect.path:
        game = replace(game, shot=effect.path)
    return replace(game, played=(*game.played, PlayedCard(side, card, effect)))


def call_up(game: CalciottoGame, side: Player, circled: int, discards: Sequence[PlayingCard]) -> CalciottoGame:
    """Bring a sweeper on as a substitute. The discards do not count as the turn's one card."""
    require(len(game.sweepers[side]) < MOST_CALLED_UP, IllegalMoveReason.TWO_CALLED_UP)
    require(len(discards) == CALL_UP_COST, IllegalMoveReason.THREE_CARDS)
    for card in discards:
        game = _discard(game, side, card)
    return replace(game, sweepers={**game.sweepers, side: (*game.sweepers[side], circled)})


def place(game: CalciottoGame, ball: BallCarrier) -> CalciottoGame:
    """Set who has the ball, and where. It is then in play, unless a restart has yet to be rolled for."""
    require(ball.square is None or ball.square in game.board, IllegalMoveReason.OFF_BOARD)
    if game.restart and game.restart.squares and not game.allowance:
        require(ball.side is game.restart.taker, IllegalMoveReason.RESTART_DUE)
        return replace(game, restart=taken_from(game.restart, ball.square))
    return replace(game, ball=ball, restart=None, shot=())


def roll(game: CalciottoGame, dice: Dice) -> CalciottoGame:
    """Record a roll. The first after Palla fuori is for the restart, and the base rules say what any other means."""
    allowed = allowance(game.restart, dice) if game.restart and not game.allowance else None
    return replace(game, dice=dice, allowance=allowed, restart=game.restart if allowed else None)


def next_turn(game: CalciottoGame) -> CalciottoGame:
    """Begin the next turn. A restart that has not been rolled for is still due."""
    restart = None if game.allowance else game.restart
    return replace(game, turn=game.turn + 1, played=(), dice=None, restart=restart, allowance=None, shot=())


def _discard(game: CalciottoGame, side: Player, card: PlayingCard) -> CalciottoGame:
    """Move a card from the side's hand to the bottom of its pack."""
    hand = list(game.hands[side])
    require(card in hand, IllegalMoveReason.NOT_IN_HAND)
    hand.remove(card)
    packs = {**game.packs, card.pack: (*game.packs[card.pack], card)}
    return replace(game, packs=packs, hands={**game.hands, side: tuple(hand)})
