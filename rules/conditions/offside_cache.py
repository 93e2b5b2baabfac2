"""Caches one team's offside judgements between positions, and measures again only what a change can affect."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rules.conditions.margin import Margin, least
from rules.conditions.offside import Attack
from rules.values.judgement import Judgement
from rules.values.position import Figure


class CachedJudgement(NamedTuple):
    figure: Figure
    without_ball: Margin
    ruled_out: Judgement | None  # the judgement, if `without_ball` alone rules out offside
    judgement: Judgement


def same(one: Figure, other: Figure) -> bool:
    return one is other or one == other


class OffsideCache:
    """Gives the same answers as `Attack.offside`, for successive attacks on one goal of one pitch."""

    def __init__(self) -> None:
        self._attack: Attack | None = None
        self._known: dict[int, CachedJudgement] = {}

    def judge(self, figures: Iterable[Figure], attack: Attack) -> dict[int, Judgement]:
        last, known = self._attack, self._known
        same_hiding = last is not None and (last.defence is attack.defence or last.defence == attack.defence)
        if last is None or not (same_hiding or _in_sight(last) == _in_sight(attack)):
            last, known = attack, {}
        same_ball = last.ball == attack.ball
        self._attack, self._known, judged = attack, {}, {}
        for figure in figures:
            was = known.get(figure.id)
            # A hidden defender can put the line in force. Otherwise it only makes an onside figure more surely onside.
            if was and same(was.figure, figure) and (same_hiding or was.ruled_out):
                now = was if same_ball else _judged(figure, was.without_ball, was.ruled_out, attack)
            elif plain := attack.without_measuring(figure):
                judged[figure.id] = plain
                continue
            else:
                without_ball = attack.without_ball(figure)
                now = _judged(
                    figure, without_ball, attack.judged(without_ball) if without_ball.surely_no else None, attack
                )
            self._known[figure.id], judged[figure.id] = now, now.judgement
        return judged


def _in_sight(attack: Attack) -> object:
    defence = attack.defence
    return defence.defenders, defence.rank, defence.ranks, defence.possible_spares, attack.defender_in_area.surely_no


def _judged(figure: Figure, without_ball: Margin, ruled_out: Judgement | None, attack: Attack) -> CachedJudgement:
    lead = attack.lead(figure)
    if ruled_out and lead.mm > without_ball.mm and lead.high >= without_ball.high:
        return CachedJudgement(figure, without_ball, ruled_out, ruled_out)
    return CachedJudgement(figure, without_ball, ruled_out, attack.judged(least([lead, without_ball])))
