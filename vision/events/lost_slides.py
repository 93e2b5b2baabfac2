"""Reports what a sliding figure may have hit after it went from sight."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rules.values.facts import NearMiss
from vision.events.figures import FigureMotion, FigureState
from vision.events.slides import heads_for
from vision.parameters import PARAMETERS


class LostSlideDetector:
    def __init__(self, figures: Mapping[int, FigureMotion]) -> None:
        self._figures = figures
        self._sliding: set[int] = set()

    def observe(self, motion: FigureMotion) -> None:
        if motion.state is FigureState.SLIDING:
            self._sliding.add(motion.figure.id)

    def near_misses(self, t: float) -> Iterator[NearMiss]:
        """Yield a near miss with each figure that lay ahead of one which has not been seen since before `t`."""
        for number in sorted(self._sliding):
            motion = self._figures.get(number)
            if motion is None or motion.state is not FigureState.SLIDING:
                self._sliding.remove(number)
            elif motion.path.samples[-1].t < t:
                self._sliding.remove(number)
                yield from self._ahead_of(motion, t)

    def _ahead_of(self, motion: FigureMotion, t: float) -> Iterator[NearMiss]:
        chance, figure = PARAMETERS.close_passes.suggested_chance, motion.figure.id
        for number, other in self._figures.items():
            last = other.path.samples[-1]
            if other is not motion and not other.figure.parked and heads_for(motion.path.samples, last.place):
                yield NearMiss(t=t, place=last.outline, seen=False, probability=chance, figure=figure, other=number)
