"""Tells a ball on the roof of the net from one inside it by its size: nearer the camera, it looks larger."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable

from calibration.camera import Camera
from vision.events.probability import log_density, sigmoid
from vision.events.trajectory import ApparentSize, TrackSample
from vision.parameters import PARAMETERS

P = PARAMETERS.height


class RoofDetector:
    """Compares the ball's size in the net with its size on the cloth, which cancels the errors of scale and make."""

    def __init__(self) -> None:
        self._on_cloth = deque[ApparentSize](maxlen=P.size_samples)
        self._in_net: list[ApparentSize] = []

    def on_cloth(self, sample: TrackSample) -> None:
        """Take a sample of the ball in play that is too slow to be in the air."""
        self._in_net.clear()
        if sample.size:
            self._on_cloth.append(sample.size)

    def in_net(self, sample: TrackSample) -> None:
        if sample.size:
            self._in_net.append(sample.size)

    def chance(self, by_path: float, camera: Camera) -> float:
        """Return the probability that the ball is on the roof, given that from its path.

        Size only ever raises it, since netting in front of a ball makes it look small.
        """
        if not (self._on_cloth and self._in_net) or by_path > 0.5:
            return by_path
        (usual, usual_variance), (now, variance) = _mean(self._on_cloth), _mean(self._in_net)
        variance += usual_variance + P.size_bias_mm**2

        def likelihood(height: float) -> float:
            return math.exp(log_density(now, usual / (1 - height / camera.position_mm[2]), variance)) + 1e-12

        inside = sum(share * likelihood(height) for share, height in P.in_net_heights)
        prior = max(by_path, P.least_roof_chance)
        return max(by_path, sigmoid(math.log(prior / (1 - prior) * likelihood(P.over_the_bar_mm) / inside)))


def _mean(sizes: Iterable[ApparentSize]) -> tuple[float, float]:
    """Return the mean radius, weighted by inverse variance, and its variance."""
    weighted = [(size.radius, size.sigma**-2) for size in sizes]
    total = sum(weight for _, weight in weighted)
    return sum(radius * weight for radius, weight in weighted) / total, 1 / total
