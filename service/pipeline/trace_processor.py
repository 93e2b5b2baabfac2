"""The first stage without pixels: detections in, positions and facts out."""

from __future__ import annotations

from collections.abc import Sequence

from calibration.table import Table
from rules.values.facts import Fact
from rules.values.position import Position
from service.settings import Settings
from vision import Detections, Estimator, Kits


class TraceProcessor:
    """Replays a trace's detections through the estimator, in place of a FrameProcessor."""

    def __init__(self, settings: Settings, first: Detections, source_warnings: Sequence[str] = ()) -> None:
        self._estimator = Estimator(Kits(settings.home, settings.away), first)
        self._first, self._source_warnings = first, source_warnings

    def process(self, detections: Detections) -> Position:
        return self._estimator.position if detections is self._first else self._estimator.update(detections)

    def take_facts(self, ended: bool = False) -> tuple[Fact, ...]:
        return tuple(self._estimator.take_facts(ended))

    @property
    def table(self) -> Table:
        return self._estimator.table

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self._source_warnings, *self._estimator.warnings)
