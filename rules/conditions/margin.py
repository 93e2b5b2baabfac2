"""Interval arithmetic for margins, so that best and worst cases carry through "and", "or" and "second-last"."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf, isfinite
from typing import NamedTuple

from rules.values.judgement import Doubt, Judgement, Limit, Verdict
from rules.values.readings import Readings


class Margin(NamedTuple):
    """Millimetres, positive for yes. Always floor <= low <= mm <= high <= ceiling.

    `low` and `high` allow for the error of measurement. `floor` and `ceiling` also allow for what is not seen.
    """

    floor: float
    low: float
    mm: float
    high: float
    ceiling: float
    limit: Limit | None = None

    @classmethod
    def measured(cls, mm: float, sigma_mm: float, limit: Limit, readings: Readings) -> Margin:
        room = readings.sure_sigmas * sigma_mm
        return cls(mm - room, mm - room, mm, mm + room, mm + room, limit)

    def __neg__(self) -> Margin:
        return Margin(-self.ceiling, -self.high, -self.mm, -self.low, -self.floor, self.limit)

    def or_else(self, cases: Iterable[Margin]) -> Margin:
        """Widen the bounds to cover other margins that could be the true one, depending on what is not seen."""
        floor, low, mm, high, ceiling, limit = self
        for case in cases:
            floor, ceiling = min(floor, case.floor), max(ceiling, case.ceiling)
        return Margin(floor, low, mm, high, ceiling, limit)

    def or_absent(self) -> Margin:
        """Mark a term of `least` that probably applies, but may not."""
        return Margin(self.floor, self.low, self.mm, self.high, inf, self.limit)

    def if_present(self) -> Margin:
        """Mark a term of `least` that probably does not apply, but may."""
        return Margin(self.floor, inf, inf, inf, inf)

    @property
    def bounds(self) -> tuple[float, ...]:
        return self.floor, self.low, self.mm, self.high, self.ceiling

    @property
    def surely_no(self) -> bool:
        return self.ceiling < 0

    @property
    def surely_yes(self) -> bool:
        return self.floor > 0


ABSENT = Margin(inf, inf, inf, inf, inf)  # a term that has no effect on `least`
UNKNOWN = ABSENT._replace(floor=-inf)  # a term with which `least` can give no, but never yes
NEVER = -ABSENT  # of a condition that cannot hold


def least(margins: Iterable[Margin], rank: int = 1) -> Margin:
    """The minimum: the margin by which all of the conditions hold. With rank 2, all but one.

    Each bound is ranked separately, since a roughly measured term may be the smallest although another seems to be.
    """
    terms = [*margins, *[ABSENT] * rank]
    floors, lows, mms, highs, ceilings, limits = zip(*terms, strict=True)
    if rank == 1:
        mm = min(mms)
        return Margin(min(floors), min(lows), mm, min(highs), min(ceilings), limits[mms.index(mm)])
    floor, low, mm, high, ceiling = [sorted(bounds)[rank - 1] for bounds in (floors, lows, mms, highs, ceilings)]
    return Margin(floor, low, mm, high, ceiling, limits[mms.index(mm)])


def greatest(margins: Iterable[Margin]) -> Margin:
    """The maximum: the margin by which at least one of the conditions holds."""
    return -least(-margin for margin in margins)


def judge(margin: Margin, readings: Readings, doubt: Doubt = Doubt.LINE) -> Judgement:
    """Turn a margin into a verdict. `doubt` names what is hidden, and is reported if that leaves the answer open."""
    if margin.surely_yes or margin.surely_no:
        verdict = Verdict.YES if margin.surely_yes else Verdict.NO
    elif margin.floor < min(margin.low, 0) or margin.ceiling > max(margin.high, 0):
        return Judgement.unseen(doubt)
    else:
        verdict = Verdict.CLOSE
    if not isfinite(margin.mm):
        return Judgement(verdict, limit=margin.limit)
    # The bound that faces zero sets sigma, so that verdict, margin and sigma always agree.
    room = margin.mm - margin.low if margin.mm > 0 else margin.high - margin.mm
    return Judgement(verdict, margin.mm, room / readings.sure_sigmas, margin.limit)
