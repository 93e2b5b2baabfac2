"""Where things are on the simulated pitch, as its referee judges it. Lines are 2 mm wide, and part of their areas."""

from __future__ import annotations

from collections.abc import Iterable
from math import hypot
from typing import NamedTuple

from simulation.physics import BALL_MM, BASE_MM, HALF_LENGTH_MM, HALF_WIDTH_MM, WAYS


class AreaSize(NamedTuple):
    depth: float
    width: float


SHOOTING_MM, HALF_LINE_MM = 300.0, 1.0
PENALTY_AREA_MM, GOAL_AREA_MM = AreaSize(180.0, 480.0), AreaSize(65.0, 255.0)
PENALTY_SPOT_MM, CIRCLE_MM = 125.0, 90.0
QUARTERS = (-2 * HALF_LENGTH_MM, -SHOOTING_MM, 0.0, SHOOTING_MM, 2 * HALF_LENGTH_MM)  # the x of their edges
INDIRECT = ("free_flick", "flick_in", "goal_flick")


def in_area(place: complex, radius: float, way: int) -> bool:
    """Whether the piece is wholly inside the shooting area at the end whose x has the sign `way`."""
    return way * place.real - radius > SHOOTING_MM + HALF_LINE_MM


def in_half(place: complex, radius: float, way: int) -> bool:
    return way * place.real - radius > HALF_LINE_MM


def outside(place: complex, radius: float) -> bool:
    return hypot(max(abs(place.real) - HALF_LENGTH_MM, 0), max(abs(place.imag) - HALF_WIDTH_MM, 0)) > radius


def touches(area_mm: AreaSize, place: complex, radius: float, way: int) -> bool:
    short_mm, wide_mm = HALF_LENGTH_MM - area_mm.depth - way * place.real, abs(place.imag) - area_mm.width / 2
    return hypot(max(short_mm, 0), max(wide_mm, 0)) < radius


def _quarters(place: complex, radius: float) -> set[int]:
    """Return the quarters of the pitch that the piece is in or touches."""
    reach = radius + HALF_LINE_MM
    return {n for n in range(4) if QUARTERS[n] - reach < place.real < QUARTERS[n + 1] + reach}


def in_one_quarter(pieces: Iterable[tuple[complex, float]]) -> bool:
    return len({quarter for place, radius in pieces for quarter in _quarters(place, radius)}) == 1


def two_quarters_apart(start: complex, ball: complex) -> bool:
    """Whether a flick-in has sent the ball beyond the quarter next to its first (13.2.14)."""
    first, now = _quarters(start, BALL_MM), _quarters(ball, BALL_MM)
    return not first & now if len(first) == 2 else min(abs(one - other) for one in first for other in now) > 1


def restart_is_clear(restart: str | None, ball: complex, team: str) -> bool:
    if restart == "kick_off":
        return in_half(ball, BALL_MM, WAYS[team])
    return restart != "goal_flick" or not touches(PENALTY_AREA_MM, ball, BALL_MM, -WAYS[team])


def free_flick_at(place: complex, radius: float, offender: str) -> str:
    """Return the kind of free-flick that an offence at this place gives (10.1.1)."""
    if touches(PENALTY_AREA_MM, place, radius, -WAYS[offender]):
        return "penalty_flick"
    return "direct_free_flick" if in_area(place, radius, -WAYS[offender]) else "free_flick"


def onside_flick_may_end(place: complex, team: str) -> bool:
    return not outside(place, BASE_MM) and not in_half(place, BASE_MM, -WAYS[team])


def within_the_lines(place: complex) -> complex:
    x, y = HALF_LENGTH_MM - 1, HALF_WIDTH_MM - 1
    return complex(max(-x, min(x, place.real)), max(-y, min(y, place.imag)))
