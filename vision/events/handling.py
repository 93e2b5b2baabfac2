"""Decides whether a piece that has left its place was struck, or is in a hand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from vision.events.path_fit import Parabola
from vision.events.probability import log_density, normal_cdf, sigmoid
from vision.events.trajectory import TrackSample, speed
from vision.parameters import PARAMETERS, MotionModel

P = PARAMETERS.handling


def struck_chance(rest: TrackSample, moves: Sequence[TrackSample], motion: MotionModel) -> float:
    """Return the probability that a piece is moving by itself, from its first samples on the way."""
    samples = _first_movement(moves)
    clear = any(not b.handled and speed(a, b) > P.free_mm_s for a, b in pairwise(samples))
    # No hand can carry it far and get clear so soon.
    clear |= not samples[0].handled and samples[0].t - rest.t < P.carry_s and samples[0].apart(rest) > P.far_mm
    log_odds = P.clear_of_hands_gain if clear else -P.at_hand_cost
    if samples[0].follows(rest):  # the faster its start, the less likely a hand. Its path says more, once there is one
        first = [each for each in samples[:2] if each is samples[0] or each.t - rest.t < P.start_s]
        fastest = P.fastest_clear_start_mm_s if clear and len(samples) > 2 else P.fastest_start_mm_s
        suddenness = min(max(speed(*leg) for leg in pairwise([rest, *first])) / fastest, 1)
        log_odds += P.sudden_start_gain * (suddenness**2 if len(samples) <= 2 else suddenness == 1)
    if len(samples) > 2:
        origin = rest if samples[0].follows(rest) else samples[0]
        by_path = _by_its_path(origin, samples, motion)
        if by_path == -P.most_residual_cost and len(samples) > 2 * PARAMETERS.smoothing.most_outliers:
            # Its first samples are nearest the finger, and nothing before them can show one to be an outlier.
            by_path = max(by_path, _by_its_path(samples[2], samples[2:], motion) - P.outlier_cost)
        log_odds += by_path
    return sigmoid(log_odds)


def rolls_freely(samples: Sequence[TrackSample]) -> bool:
    """Return whether a ball is clear of every hand, and has slowed along a line for longer than a hand does."""
    if len(samples) < 4 or samples[-1].t - samples[0].t < P.window_s or any(sample.handled for sample in samples):
        return False
    moving = all(b.follows(a) and speed(a, b) > P.free_mm_s for a, b in pairwise(samples))
    return moving and _by_its_path(samples[0], [*samples], PARAMETERS.smoothing.rolling) > 0


def set_off_at(rest: TrackSample, moves: Sequence[TrackSample], motion: MotionModel) -> float:
    """Return when a struck piece began to move."""
    first, way = moves[0], moves[0].apart(rest)
    current_speed = speed(first, moves[1]) if len(moves) > 1 and moves[1].follows(first) else 0.0
    start_speed = math.sqrt(current_speed**2 + 2 * motion.friction_mm_s2 * way)  # matters after a long way out of sight
    return max(first.t - 2 * way / (current_speed + start_speed), rest.t)


def _first_movement(moves: Sequence[TrackSample]) -> list[TrackSample]:
    samples = [moves[0]]
    for sample in moves[1:]:
        if (
            not sample.follows(samples[-1])
            or sample.t - samples[0].t > P.window_s
            or not sample.moved_from(samples[-1])
        ):
            if sample.follows(samples[-1]) and sample.t - samples[-1].t < P.window_s / 6:
                continue  # too soon for a slow piece to show any movement
            break
        samples.append(sample)
    return samples


def _by_its_path(rest: TrackSample, samples: list[TrackSample], motion: MotionModel) -> float:
    """Return the log-odds that a piece is moving freely, from how it slows and how straight it goes."""
    first, way = samples[0], samples[-1].place - rest.place
    heading, current_speed = way / abs(way) if way else 1, speed(first, samples[-1])
    offsets = [(sample, (sample.place - rest.place) / heading) for sample in samples]
    points = [(s.t - first.t, at.real, s.outline.sigma**2 + (current_speed * s.timing_s / 2) ** 2) for s, at in offsets]
    fit = Parabola(points)
    free, carried = (
        log_density(
            -fit.acceleration, each.friction_mm_s2, fit.acceleration_variance + each.acceleration_sigma_mm_s2**2
        )
        for each in (motion, P.carried)
    )
    bends = max(at.imag**2 / (2 * s.outline.sigma**2 + (P.curl_share * abs(way)) ** 2) for s, at in offsets)
    jerks = max((value - fit.at(t)) ** 2 / (4 * variance) for t, value, variance in points)
    slows = normal_cdf((-fit.acceleration - P.least_friction_mm_s2) / math.sqrt(fit.acceleration_variance) + 1)
    return max(free - carried - (bends + jerks) / 2 + math.log(slows + 1e-9), -P.most_residual_cost)
