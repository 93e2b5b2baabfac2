"""Finds where the ball's path bends, by meeting the leg before with the leg after."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Floats
from vision.events.trail import Step, velocity

FRICTION_MM_S2 = 2500.0  # the most that cloth slows a skidding ball
ROLLING_MM_S2 = 750.0  # how baize usually slows a ball, its first skid included
SPEED_ERROR = 0.22  # of its speed: the end of a skid, a lifted ball's parallax and a rolling shutter all change it
LEAST_CHANGE_MM_S = 45.0
LONGEST_FLIGHT_S = 0.25  # a leg is not trusted further than this beyond its sightings


@dataclass(frozen=True, eq=False)
class Turn:
    t: float
    place: Floats
    sigma: float
    change: float  # of velocity, in mm/s
    before: Step
    after: Step


def _leg(first: Step, second: Step) -> tuple[Floats, float] | None:
    """A velocity and its sigma."""
    moving = velocity(first, second)
    if moving is None:
        return None
    noise = math.hypot(first.outline.sigma, second.outline.sigma) / (second.t - first.t)
    return moving, 0.0 if first.resting and second.resting else noise


def turn_between(steps: Sequence[Step]) -> Turn | None:
    """The turn, if there is one, between the middle two of four sightings."""
    earlier, before, after, later = steps
    incoming, outgoing = _leg(earlier, before), _leg(after, later)
    if incoming is None or outgoing is None:
        return None
    (v_in, sigma_in), (v_out, sigma_out) = incoming, outgoing
    gap, jolt = after.t - before.t, v_out - v_in
    change, fastest = float(np.hypot(*jolt)), float(max(np.hypot(*v_in), np.hypot(*v_out)))
    slowing = FRICTION_MM_S2 * (later.t - earlier.t + gap) / 2 if jolt @ v_in < 0 else 0.0
    if change < LEAST_CHANGE_MM_S + 1.5 * math.hypot(sigma_in, sigma_out) + max(slowing, SPEED_ERROR * fastest):
        return None
    # Both legs put the ball in the same place at the moment of the turn.
    shortfall = after.place - v_out * gap - before.place
    wait = min(max(float(-shortfall @ jolt) / change**2, 0.0), gap)
    if max(wait, gap - wait) > LONGEST_FLIGHT_S:
        return None
    arrives, leaves = before.place + v_in * wait, after.place - v_out * (gap - wait)
    doubt_in = math.hypot(before.outline.sigma, sigma_in * wait)
    doubt_out = math.hypot(after.outline.sigma, sigma_out * (gap - wait))
    sigma = math.hypot(doubt_in, doubt_out, math.dist(arrives, leaves) / 2)
    return Turn(before.t + wait, (arrives + leaves) / 2, sigma, change, before, after)


def setting_off(rest: Step, first: Step, second: Step | None) -> Turn:
    """When a resting piece began to move, from its first two sightings on the way."""
    moving = velocity(first, second) if second else None
    pace = float(np.hypot(*moving)) if moving is not None else 0.0
    at_first = math.sqrt(pace**2 + 2 * ROLLING_MM_S2 * first.apart(rest))  # matters after a long way out of sight
    t = first.t - 2 * first.apart(rest) / (pace + at_first) if pace > 0 else (rest.t + first.t) / 2
    return Turn(min(max(t, rest.t), first.t), rest.place, rest.outline.sigma, pace, rest, first)
