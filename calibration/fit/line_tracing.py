"""Turns the points seen on a main line into its course, with an uncertainty that grows where it was hidden."""

from __future__ import annotations

import numpy as np

from calibration.camera import Floats
from rules.values.pitch import Line

STATION_MM = 20.0
BOW = (2.0, 400.0)  # sigma and reach in mm of a line's slow departure from straight
WANDERS = ((0.04, 60.0), (0.15, 80.0), (0.4, 120.0), (0.4, 40.0), (1.2, 60.0), (1.2, 20.0))  # from taut to creased
UNSEEN_DRIFT = 0.003  # mm for each mm from the nearest paint seen: a hidden stretch need not behave like the rest
OUTLIER_SIGMAS = 3.0


def trace_line(
    along: Floats, across: Floats, sigmas: Floats, span: tuple[float, float], width_mm: float, edge_sigma_mm: float
) -> Line:
    """Gaussian-process regression, with the amount of wander that explains the points best."""
    stations = np.linspace(*span, round((span[1] - span[0]) / STATION_MM) + 1)
    level = float(np.median(across))
    off = across - level
    apart = along[:, None] - along
    weights = np.ones(len(along))
    for _ in range(2):
        noise = np.diag(sigmas**2 / weights)
        systems = np.array([rbf_kernel(apart, wander) + noise for wander in WANDERS])
        costs = [off @ np.linalg.solve(system, off) + np.linalg.slogdet(system)[1] for system in systems]
        best = int(np.argmin(costs))
        inverse = np.linalg.inv(systems[best])
        # Each point is judged against the course through all the others.
        residuals = inverse @ off / np.diag(inverse)
        doubt = np.sqrt(np.maximum(1 / np.diag(inverse) - np.diag(noise), 0) + sigmas**2)
        weights = 1 / (1 + (residuals / doubt / OUTLIER_SIGMAS) ** 4)
    inverse = np.linalg.inv(rbf_kernel(apart, WANDERS[best]) + np.diag(sigmas**2 / weights))
    links = rbf_kernel(stations[:, None] - along, WANDERS[best])
    variances = rbf_kernel(np.zeros(1), WANDERS[best]) - ((links @ inverse) * links).sum(axis=1)
    unseen = UNSEEN_DRIFT * np.abs(stations[:, None] - along).min(axis=1)
    return Line(
        tuple(stations.tolist()),
        tuple((level + links @ inverse @ off).tolist()),
        tuple(np.sqrt(np.maximum(variances, 0) + unseen**2 + edge_sigma_mm**2).tolist()),
        width_mm,
    )


def rbf_kernel(apart: Floats, wander: tuple[float, float]) -> Floats:
    return np.asarray(sum(sigma**2 * np.exp(-((apart / reach) ** 2) / 2) for sigma, reach in (BOW, wander)))
