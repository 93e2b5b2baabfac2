"""Rule 12.1 for one team in a run of positions, measuring again only what a change can reach."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rules.conditions.margin import Margin, least
from rules.conditions.offside import Attack
from rules.values.judgement import Judgement
from rules.values.position import Figure


class CachedJudgement(NamedTuple):
    figure: Figure
    stance: Margin
    by_stance: Judgement | None  # when that alone says no
    judgement: Judgement


def same(one: Figure, other: Figure) -> bool:
    return one is other or one == other


class OffsideCache:
    """Gives what `Attack.offside` gives, for attacks on one goal of one pitch."""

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
            # Beyond putting the line in force, a hidden defender can only leave a figure more surely onside.
            if was and same(was.figure, figure) and (same_hiding or was.by_stance):
                now = was if same_ball else _judged(figure, was.stance, was.by_stance, attack)
            elif plain := attack.without_measuring(figure):
                judged[figure.id] = plain
                continue
            else:
                stance = attack.stance(figure)
                now = _judged(figure, stance, attack.judged(stance) if stance.surely_no else None, attack)
            self._known[figure.id], judged[figure.id] = now, now.judgement
        return judged


def _in_sight(attack: Attack) -> object:
    defence = attack.defence
    return defence.defenders, defence.rank, defence.ranks, defence.odd_ones, attack.defender_in_area.surely_no


def _judged(figure: Figure, stance: Margin, by_stance: Judgement | None, attack: Attack) -> CachedJudgement:
    lead = attack.lead(figure)
    if by_stance and lead.mm > stance.mm and lead.high >= stance.high:
        return CachedJudgement(figure, stance, by_stance, by_stance)
    return CachedJudgement(figure, stance, by_stance, attack.judged(least([lead, stance])))
