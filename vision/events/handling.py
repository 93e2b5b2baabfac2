"""Whether a piece that has left its place was struck, or is in a hand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from vision.events.path_fit import Parabola
from vision.events.probability import from_log_odds, log_density
from vision.events.trail import Step, speed
from vision.parameters import PARAMETERS, MotionModel

P = PARAMETERS.handling


def free_chance(rest: Step, moves: Sequence[Step], motion: MotionModel) -> float:
    """The probability that it is moving by itself, from its first sightings on the way."""
    steps = _first_movement(moves)
    clear = any(not b.handled and speed(a, b) > P.free_mm_s for a, b in pairwise(steps))
    # No hand can carry it far and get clear so soon.
    clear |= not steps[0].handled and steps[0].t - rest.t < P.carry_s and steps[0].apart(rest) > P.far_mm
    log_odds = P.clear_of_hands_gain if clear else -P.at_hand_cost
    if steps[0].follows(rest) and speed(rest, steps[0]) > P.fastest_start_mm_s:
        log_odds += P.sudden_start_gain
    if len(steps) > 2:
        log_odds += _by_its_path(rest if steps[0].follows(rest) else steps[0], steps, motion)
    return from_log_odds(log_odds)


def set_off_at(rest: Step, moves: Sequence[Step], motion: MotionModel) -> float:
    """When a struck piece began to move."""
    first, way = moves[0], moves[0].apart(rest)
    pace = speed(first, moves[1]) if len(moves) > 1 and moves[1].follows(first) else 0.0
    start_speed = math.sqrt(pace**2 + 2 * motion.friction_mm_s2 * way)  # matters after a long way out of sight
    return max(first.t - 2 * way / (pace + start_speed), rest.t)


def _first_movement(moves: Sequence[Step]) -> list[Step]:
    steps = [moves[0]]
    for step in moves[1:]:
        if not step.follows(steps[-1]) or step.t - steps[0].t > P.window_s or not step.moved_from(steps[-1]):
            if step.follows(steps[-1]) and step.t - steps[-1].t < P.window_s / 6:
                continue  # too soon for a slow piece to show any movement
            break
        steps.append(step)
    return steps


def _by_its_path(rest: Step, steps: list[Step], motion: MotionModel) -> float:
    """The log-odds that a path which slows so, and is so straight, is a free one."""
    first, way = steps[0], steps[-1].place - rest.place
    heading, pace = way / abs(way) if way else 1, speed(first, steps[-1])
    offsets = [(step, (step.place - rest.place) / heading) for step in steps]
    points = [(s.t - first.t, at.real, s.outline.sigma**2 + (pace * s.timing_s / 2) ** 2) for s, at in offsets]
    fit = Parabola(points)
    free, carried = (
        log_density(
            -fit.acceleration, each.friction_mm_s2, fit.acceleration_variance + each.acceleration_sigma_mm_s2**2
        )
        for each in (motion, P.carried)
    )
    bends = max(at.imag**2 / (2 * s.outline.sigma**2 + (P.curl_share * abs(way)) ** 2) for s, at in offsets)
    jerks = max((value - fit.at(t)) ** 2 / (4 * variance) for t, value, variance in points)
    return max(free - carried - (bends + jerks) / 2, -P.most_misfit_cost)
