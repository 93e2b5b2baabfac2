"""Turns the points seen on a main line into its course, with an uncertainty that grows where it was hidden."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from rules.values.pitch import Line

STATION_MM = 20.0
BOW_KERNEL = (2.0, 400.0)  # sigma and reach in mm of a line's slow deviation from straight
KERNELS = ((0.04, 60.0), (0.15, 80.0), (0.4, 120.0), (0.4, 40.0), (1.2, 60.0), (1.2, 20.0))  # from taut to creased
UNSEEN_DRIFT = 0.003  # mm for each mm from the nearest paint seen: a hidden stretch need not behave like the rest
OUTLIER_SIGMAS = 3.0


def trace_line(
    along: Floats, across: Floats, sigmas: Floats, span: tuple[float, float], width_mm: float, edge_sigma_mm: float
) -> Line:
    """Fit a line's course by Gaussian-process regression, with the kernel that has the highest marginal likelihood."""
    stations = np.linspace(*span, round((span[1] - span[0]) / STATION_MM) + 1)
    level = float(np.median(across))
    off = across - level
    distances = along[:, None] - along
    weights = np.ones(len(along))
    for _ in range(2):
        noise = np.diag(sigmas**2 / weights)
        covariances = np.array([rbf_kernel(distances, scales) + noise for scales in KERNELS])
        costs = [off @ np.linalg.solve(each, off) + np.linalg.slogdet(each)[1] for each in covariances]
        best = int(np.argmin(costs))
        inverse = np.linalg.inv(covariances[best])
        # Each point is judged against the course through all the others.
        residuals = inverse @ off / np.diag(inverse)
        predictive_sigmas = np.sqrt(np.maximum(1 / np.diag(inverse) - np.diag(noise), 0) + sigmas**2)
        weights = 1 / (1 + (residuals / predictive_sigmas / OUTLIER_SIGMAS) ** 4)
    inverse = np.linalg.inv(rbf_kernel(distances, KERNELS[best]) + np.diag(sigmas**2 / weights))
    cross = rbf_kernel(stations[:, None] - along, KERNELS[best])
    variances = rbf_kernel(np.zeros(1), KERNELS[best]) - ((cross @ inverse) * cross).sum(axis=1)
    unseen = UNSEEN_DRIFT * np.abs(stations[:, None] - along).min(axis=1)
    return Line(
        tuple(stations.tolist()),
        tuple((level + cross @ inverse @ off).tolist()),
        tuple(np.sqrt(np.maximum(variances, 0) + unseen**2 + edge_sigma_mm**2).tolist()),
        width_mm,
    )


def rbf_kernel(distances: Floats, scales: tuple[float, float]) -> Floats:
    return np.asarray(sum(sigma**2 * np.exp(-((distances / reach) ** 2) / 2) for sigma, reach in (BOW_KERNEL, scales)))
