"""The few formulas of probability that the events need."""

from __future__ import annotations

import math
from statistics import NormalDist

from vision.parameters import PARAMETERS

normal_cdf = NormalDist().cdf  # the chance that a standard normal error is less than so many sigmas


def log_density(value: float, mean: float, variance: float) -> float:
    """Return the logarithm of a normal density, less a constant. The density itself would underflow."""
    return -((value - mean) ** 2 / variance + math.log(variance)) / 2


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def is_sure(probability: float) -> bool:
    return probability >= PARAMETERS.events.sure_chance
