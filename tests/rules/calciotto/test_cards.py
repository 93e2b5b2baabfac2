"""The packs, the hands, and each card's condition and effect."""

import random
from collections import Counter
from copy import deepcopy
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.calciotto.board import Board, Player, Square
from rules.calciotto.cards import EXPANSION, CardKind, Pack, PlayingCard
from rules.calciotto.effects import BallCarrier, CardClaim, Circumstance, Effect
from rules.calciotto.game import call_up, deal, draw, next_turn, place, play, roll
from rules.calciotto.refusals import IllegalMove, IllegalMoveReason
from rules.calciotto.restarts import BoardRestart, BoardRestartKind, Dice

HOME, AWAY = Player
BOARD = Board(9, 7)
BASE = [*"abcdefghi", "a", "scatto"]  # a repeat, and a namesake of an expansion card
DICE = Dice(3, 4, True)
SURE = CardClaim(frozenset(Circumstance), bend=Square(8, 2))
# Who must have the ball, the facts with the reason given for each, and the effect of home's card with the ball on B7.
CARDS = {
    CardKind.PALLA_FUORI: (
        AWAY,
        {Circumstance.CAN_TACKLE: IllegalMoveReason.NO_TACKLE},
        Effect(restart=BoardRestart(BoardRestartKind.THROW_IN, HOME, ((7, 1),), 2)),
    ),
    CardKind.SCATTO: (None, {}, Effect(move_points=4)),
    CardKind.RICONTRASTA: (
        AWAY,
        {Circumstance.TACKLE_FAILED: IllegalMoveReason.NO_FAILED_TACKLE},
        Effect(tackles_again=True),
    ),
    CardKind.TIRO_AL_VOLO: (
        HOME,
        {
            Circumstance.JUST_RECEIVED: IllegalMoveReason.NOT_RECEIVED,
            Circumstance.IN_SHOOTING_ZONE: IllegalMoveReason.OUTSIDE_SHOOTING_ZONE,
        },
        Effect(free_shot=True),
    ),
    CardKind.TIRO_AD_EFFETTO: (
        HOME,
        {Circumstance.SHOOTING: IllegalMoveReason.NO_SHOT},
        Effect(curls=True, path=((8, 2), (8, 1), (9, 1))),
    ),
    CardKind.ADRENALINA: (AWAY, {Circumstance.SAVING: IllegalMoveReason.NO_SAVE}, Effect(save_bonus=4)),
}


def holding(kind, ball=HOME, square=(7, 2), starters=None):
    """Both sides hold that kind."""
    game = deal(BOARD, sorted(EXPANSION, key=lambda each: each is not kind), BASE, starters or {})
    return place(game, BallCarrier(ball, square and Square(*square))), PlayingCard(Pack.EXPANSION, kind)


def refusal(step, game, *arguments):
    before = deepcopy(game)
    with pytest.raises(IllegalMove) as refused:
        step(game, *arguments)
    assert game == before
    return refused.value.reason


def test_the_pack():
    assert [Counter(EXPANSION)[kind] for kind in CardKind] == [7, 4, 4, 2, 2, 2]


@pytest.mark.parametrize(("starters", "base_cards"), [({}, (4, 4)), ({AWAY: 2}, (4, 1)), ({HOME: 0, AWAY: 2}, (1, 1))])
def test_opening_hands(starters, base_cards):
    game = deal(BOARD, EXPANSION, BASE[: sum(base_cards)], starters)
    for side, count in zip(Player, base_cards, strict=True):
        assert Counter(card.pack for card in game.hands[side]) == {Pack.EXPANSION: 1, Pack.BASE: count}
        assert len(game.sweepers[side]) == (side in starters)
    assert refusal(draw, game, HOME, Pack.BASE) is IllegalMoveReason.EMPTY_PACK
    assert refusal(deal, BOARD, EXPANSION, BASE[: sum(base_cards) - 1], starters) is IllegalMoveReason.FEW_BASE_CARDS
    assert refusal(deal, BOARD, [CardKind.SCATTO, *EXPANSION[1:]], BASE, starters) is IllegalMoveReason.NOT_THE_PACK


@pytest.mark.parametrize("pack", Pack)
def test_a_draw_takes_the_top_card(pack):
    game, _ = holding(CardKind.SCATTO)
    after = draw(game, AWAY, pack)
    assert after.hands == {HOME: game.hands[HOME], AWAY: (*game.hands[AWAY], game.packs[pack][0])}


@pytest.mark.parametrize("kind", CardKind)
def test_each_card_before_or_after_the_roll(kind):
    ball, facts, effect = CARDS[kind]
    for side in [ball] if ball else Player:
        game, card = holding(kind, side)
        for moment in (game, roll(game, DICE)):
            after = play(moment, HOME, card, CardClaim(frozenset({*facts, Circumstance.IN_TIME}), SURE.bend))
            assert after.played[-1].effect == effect
            assert after.packs == {**game.packs, Pack.EXPANSION: (*game.packs[Pack.EXPANSION], card)}
            assert card not in after.hands[HOME]
            placed = place(roll(after, DICE), game.ball)
            assert (after.shot, placed.shot, next_turn(after).shot) == (effect.path, (), ())


@pytest.mark.parametrize("kind", CardKind)
def test_each_card_is_refused_without_each_condition(kind):
    ball, facts, _ = CARDS[kind]
    game, card = holding(kind, ball or HOME)
    for fact, reason in {**facts, Circumstance.IN_TIME: IllegalMoveReason.TOO_LATE}.items():
        assert refusal(play, game, HOME, card, CardClaim(SURE.facts - {fact}, SURE.bend)) is reason
    if ball:
        assert refusal(play, game, AWAY, card, SURE) is (
            IllegalMoveReason.OTHERS_BALL if ball is HOME else IllegalMoveReason.OWN_BALL
        )
    other, _ = holding(next(each for each in CardKind if each is not kind))
    assert refusal(play, other, HOME, card, SURE) is IllegalMoveReason.NOT_IN_HAND


@pytest.mark.parametrize(
    ("kind", "ball", "square", "reason"),
    [
        (CardKind.PALLA_FUORI, AWAY, (3, 3), IllegalMoveReason.FAR_FROM_EDGE),
        (CardKind.PALLA_FUORI, AWAY, None, IllegalMoveReason.NO_CARRIER),
        (CardKind.TIRO_AD_EFFETTO, HOME, None, IllegalMoveReason.NO_CARRIER),
        (CardKind.TIRO_AD_EFFETTO, HOME, (3, 3), IllegalMoveReason.OFF_THE_LINE),
    ],
)
def test_cards_that_depend_on_the_square(kind, ball, square, reason):
    game, card = holding(kind, ball, square)
    assert refusal(play, game, HOME, card, SURE) is reason
    assert refusal(place, game, BallCarrier(HOME, Square(10, 1))) is IllegalMoveReason.OFF_BOARD


def test_one_card_a_turn_each_and_base_cards_only_before_the_roll():
    game, scatto = holding(CardKind.SCATTO)
    base = PlayingCard(Pack.BASE, "a")
    assert refusal(play, roll(game, DICE), HOME, base, SURE) is IllegalMoveReason.AFTER_THE_ROLL
    for first, second in [(base, scatto), (scatto, base)]:
        after = play(play(game, HOME, first, SURE), AWAY, scatto, SURE)
        assert refusal(play, after, HOME, second, SURE) is IllegalMoveReason.ONE_A_TURN
        after = play(next_turn(roll(after, DICE)), HOME, second, SURE)
        assert after.packs[Pack.BASE][-1] == base and len(after.hands[HOME]) == 3


def test_only_the_first_roll_after_palla_fuori_is_for_the_restart():
    game, card = holding(CardKind.PALLA_FUORI, AWAY, (9, 3))
    out = play(roll(game, DICE), HOME, card, SURE)
    assert (out.ball, out.restart.way, out.allowance) == (BallCarrier(HOME), BoardRestartKind.CORNER, None)
    taken = roll(out, DICE)
    assert taken.allowance.points == roll(next_turn(out), DICE).allowance.points == 13
    assert place(taken, BallCarrier(HOME, Square(7, 4))).allowance == taken.allowance
    for later in (roll(taken, DICE), next_turn(taken)):
        assert (later.restart, later.allowance) == (None, None)


@pytest.mark.parametrize("square", [(9, 3), (9, 4), (5, 1)], ids=["corner", "either corner", "throw-in"])
def test_no_tap_on_the_board_loses_a_restart_before_its_roll(square):
    game, card = holding(CardKind.PALLA_FUORI, AWAY, square)
    out = play(game, HOME, card, SURE)
    for side, at in product(Player, [None, *map(Square._make, product(range(1, 10), range(1, 8)))]):
        if side is HOME and at in out.restart.squares:
            rolled = roll(place(out, BallCarrier(side, at)), DICE)
            assert (rolled.restart.squares, rolled.allowance.points) == ((at,), 13)
            diagonal = [(8, 2 if at.across == 1 else 6)] if out.restart.way is BoardRestartKind.CORNER else []
            assert [cross[0] for cross in rolled.allowance.crosses] == diagonal
        else:
            assert refusal(place, out, BallCarrier(side, at)) is IllegalMoveReason.RESTART_DUE


def test_the_goalkeepers_restart_waits_for_no_roll():
    game, card = holding(CardKind.PALLA_FUORI, AWAY, (1, 4))
    out = play(game, HOME, card, SURE)
    assert (out.restart.way, place(out, BallCarrier(HOME, Square(3, 4))).restart) == (BoardRestartKind.GOALKEEPER, None)


@pytest.mark.parametrize("square", [None, (9, 4)], ids=["not given", "in the last row"])
def test_a_shot_that_cannot_be_drawn_may_still_be_curled(square):
    game, card = holding(CardKind.TIRO_AD_EFFETTO, HOME, square)
    assert play(game, HOME, card, CardClaim(SURE.facts)).played[-1].effect == Effect(curls=True)


def test_a_sweeper_costs_three_cards_and_a_starter_is_one_of_the_two():
    game, _ = holding(CardKind.SCATTO, starters={AWAY: 1})
    hand = game.hands[HOME]
    after = call_up(game, HOME, 2, hand[:3])
    assert (after.hands[HOME], after.sweepers[HOME], after.played) == (hand[3:], (2,), ())
    assert (after.packs[Pack.EXPANSION][-1], *after.packs[Pack.BASE][-2:]) == hand[:3]
    assert (
        refusal(call_up, game, HOME, 2, hand[:2])
        is refusal(call_up, game, HOME, 2, hand[:4])
        is IllegalMoveReason.THREE_CARDS
    )
    assert refusal(call_up, game, HOME, 2, [hand[0], hand[1], hand[1]]) is IllegalMoveReason.NOT_IN_HAND
    for _ in range(4):
        game = draw(game, AWAY, Pack.EXPANSION)
    game = call_up(game, AWAY, 3, game.hands[AWAY][:3])
    assert refusal(call_up, game, AWAY, 3, game.hands[AWAY]) is IllegalMoveReason.TWO_CALLED_UP


@given(st.integers(0, 2**32), st.dictionaries(st.sampled_from(Player), st.just(1)))
def test_cards_are_never_made_or_lost(seed, starters):
    chance = random.Random(seed)
    every = [PlayingCard(Pack.EXPANSION, kind) for kind in EXPANSION] + [PlayingCard(Pack.BASE, name) for name in BASE]
    game = deal(BOARD, chance.sample(EXPANSION, 21), chance.sample(BASE, len(BASE)), starters)
    for _ in range(100):
        side = chance.choice([*Player])
        cards = [*game.hands[side], *chance.sample(every, 3)]
        square = Square(chance.randint(0, 10), chance.randint(0, 8))
        step, *arguments = chance.choice(
            [
                (draw, side, chance.choice([*Pack])),
                *[(play, side, chance.choice(cards), CardClaim(frozenset(Circumstance), square))] * 2,
                (call_up, side, 1, chance.sample(cards, 3)),
                (place, BallCarrier(side, square)),
                (roll, DICE),
                (next_turn,),
            ]
        )
        before = dict(game.packs), dict(game.hands)
        try:
            game = step(game, *arguments)
        except IllegalMove:
            assert (game.packs, game.hands) == before
        assert Counter(card for cards in [*game.packs.values(), *game.hands.values()] for card in cards) == Counter(
            every
        )
        assert all(card.pack is pack for pack in Pack for card in game.packs[pack])
