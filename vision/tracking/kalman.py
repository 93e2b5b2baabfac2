"""A Kalman filter for a piece that moves across the cloth.

Places and velocities are complex numbers. The errors are the same along both axes, so one 2 by 2 covariance serves.
"""

from __future__ import annotations

from typing import NamedTuple

from vision.parameters import MotionModel


class KalmanState(NamedTuple):
    t: float
    place: complex
    velocity: complex
    place_variance: float
    covariance: float
    velocity_variance: float


def from_two_points(t0: float, first: complex, t1: float, second: complex, variance: float) -> KalmanState:
    gap = t1 - t0
    return KalmanState(t1, second, (second - first) / gap, variance, variance / gap, 2 * variance / gap**2)


def predict(state: KalmanState, t: float, model: MotionModel) -> KalmanState:
    """Advance the state under friction. The process noise is an unknown constant acceleration over the interval."""
    speed, friction = abs(state.velocity), model.friction_mm_s2
    dt = min(t - state.t, speed / friction) if friction else t - state.t
    slowing = state.velocity * (friction * dt / speed) if speed else 0j
    noise = (model.acceleration_sigma_mm_s2 * dt) ** 2
    return KalmanState(
        t,
        state.place + (state.velocity - slowing / 2) * dt,
        state.velocity - slowing,
        state.place_variance + dt * (2 * state.covariance + dt * (state.velocity_variance + noise / 4)),
        state.covariance + dt * (state.velocity_variance + noise / 2),
        state.velocity_variance + noise,
    )


def correct(prior: KalmanState, measured: complex, variance: float) -> KalmanState:
    total, innovation = prior.place_variance + variance, measured - prior.place
    place_gain, velocity_gain = prior.place_variance / total, prior.covariance / total
    return KalmanState(
        prior.t,
        prior.place + place_gain * innovation,
        prior.velocity + velocity_gain * innovation,
        prior.place_variance * (1 - place_gain),
        prior.covariance * (1 - place_gain),
        prior.velocity_variance - velocity_gain * prior.covariance,
    )
