"""The map of the paint that has been seen on a cloth. A camera that moves is placed by it, and adds to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from calibration.camera import Floats
from calibration.plan import PlanLine


@dataclass(frozen=True, eq=False)
class PaintedPath:
    """Points on the middle of one marking, in millimetres, as `PlanLine.split` gives them."""

    along: Floats
    across: Floats
    sigmas: Floats

    def joined(self, other: PaintedPath) -> PaintedPath:
        along, across, sigmas = np.hstack([[one.along, one.across, one.sigmas] for one in (self, other)])
        order = np.argsort(along)
        return PaintedPath(along[order], across[order], sigmas[order])


@dataclass(frozen=True, eq=False)
class PaintMap:
    sizes: Mapping[str, float] = field(default_factory=dict)  # as in a `Plan`; estimates where nothing was seen
    traces: Mapping[PlanLine, PaintedPath] = field(default_factory=dict)
    line_mm: float = 2.0
    edge_sigma_mm: float = 0.0  # what the uncertainty of that width adds to each edge

    @cached_property
    def places(self) -> Floats:
        """The places (n, 2) of all the points, marking by marking."""
        return self._joined(0.0)

    @cached_property
    def normals(self) -> Floats:
        return self._joined(1.0) - self.places

    @cached_property
    def courses(self) -> list[Floats]:
        """Each marking from end to end, through the points that were seen on it."""
        sizes, courses = dict(self.sizes), []
        for marking, trace in self.traces.items():
            along = np.linspace(*marking.span(sizes), 40)
            courses.append(marking.join(along, np.interp(along, trace.along, trace.across), sizes))
        return courses

    def _joined(self, aside_mm: float) -> Floats:
        sizes = dict(self.sizes)
        parts = [marking.join(one.along, one.across + aside_mm, sizes) for marking, one in self.traces.items()]
        return np.vstack([np.zeros((0, 2)), *parts])

    def scaled(self, factor: float) -> PaintMap:
        return PaintMap(
            {name: size * factor for name, size in self.sizes.items()},
            {s: PaintedPath(t.along * factor, t.across * factor, t.sigmas * factor) for s, t in self.traces.items()},
            self.line_mm * factor,
            self.edge_sigma_mm * factor,
        )
