"""The points that the rulebook leaves open, and how sure a verdict must be."""

from __future__ import annotations

import math
from dataclasses import dataclass

LEAST_SURE_SIGMAS = 2.0  # the results format promises `close` for a margin within two sigma


@dataclass(frozen=True)
class Readings:
    sure_sigmas: float = 2.5  # a margin within this many sigmas of zero is too close to call
    distance_between_edges: bool = True  # 2.4.1; otherwise between centres
    offside_by_front_edges: bool = True  # 12.1.1; otherwise by centres
    lying_figures_count: bool = True  # for offside (2.3.7, 12.1.1)
    figures_outside_count: bool = True  # for offside, where they left the pitch (2.1.1)
    spare_is_a_defender: bool = True  # 12.1.1; otherwise it only makes the second-last field figure set the line
    foul_through_a_figure: bool = True  # 5.3.1 when only the figure that was hit reaches the ball; otherwise 5.3.4

    def __post_init__(self) -> None:
        if not LEAST_SURE_SIGMAS <= self.sure_sigmas < math.inf:
            raise ValueError(f"sure_sigmas must be a number from {LEAST_SURE_SIGMAS:g} up, not {self.sure_sigmas}")
