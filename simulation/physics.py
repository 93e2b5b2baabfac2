"""Discs that slide and collide on a 1200 by 800 mm pitch. Places are complex numbers, in mm from the centre spot."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

BALL = 0
FIGURES = {"home": range(1, 11), "away": range(11, 21)}
KEEPERS = {"home": 21, "away": 22}
WAYS = {"home": 1, "away": -1}  # the sign of x at the goal that each attacks
BALL_MM, BASE_MM, POST_MM = 11.0, 10.0, 2.5  # radii
HALF_LENGTH_MM, HALF_WIDTH_MM, HALF_GOAL_MM = (
    600.0,
    400.0,
    62.5,
)  # to the outer edges of the lines, and inside the posts
SURROUND_MM = 55.0  # the barrier stops a figure dead this far outside the lines
POSTS = [complex(x * (HALF_LENGTH_MM - 1), y * (HALF_GOAL_MM + POST_MM)) for x in (-1, 1) for y in (-1, 1)]
RESTITUTION = 0.7
BALL_G, FIGURE_G, HELD_G = 1.3, 1.8, 1e6
SAME_CONTACT_S = 0.04  # two pieces that stay pressed together meet once
LEAST_STEP_S = 0.0005


class Change(Enum):
    FLICKED = auto()
    MET = auto()
    HIT_A_POST = auto()
    STOPPED = auto()
    LIFTED = auto()
    SET_DOWN = auto()


class Happening(NamedTuple):
    t: float
    change: Change
    piece: int
    other: int | None = None  # of two that meet, `piece` is the ball, or else the faster
    other_moving: bool = False


@dataclass
class Disc:
    place: complex
    radius: float
    grams: float
    friction_mm_s2: float
    velocity: complex = 0j

    def after(self, seconds: float) -> complex:
        """Where it will be if it meets nothing."""
        speed = abs(self.velocity)
        seconds = min(seconds, speed / self.friction_mm_s2)
        return self.place + self.velocity * (seconds - self.friction_mm_s2 * seconds**2 / 2 / (speed or 1.0))


def team_of(piece: int) -> str:
    return "home" if piece in FIGURES["home"] or piece == KEEPERS["home"] else "away"


def opponent(team: str) -> str:
    return "away" if team == "home" else "home"


def dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


class Cloth:
    def __init__(self, ball_friction_mm_s2: float, figure_friction_mm_s2: float) -> None:
        self.t = 0.0
        self.discs = {BALL: Disc(0j, BALL_MM, BALL_G, ball_friction_mm_s2)}
        for team, keeper in KEEPERS.items():
            for number in FIGURES[team]:
                place = complex(-WAYS[team] * 50 * (1 + number % 10), 200)
                self.discs[number] = Disc(place, BASE_MM, FIGURE_G, figure_friction_mm_s2)
            self.discs[keeper] = Disc(complex(-WAYS[team] * 585), BASE_MM, HELD_G, figure_friction_mm_s2)
        self.in_hand: set[int] = set()
        self._met_at: dict[frozenset[int], float] = {}

    def __getitem__(self, piece: int) -> complex:
        return self.discs[piece].place

    @property
    def moving(self) -> list[int]:
        return [number for number, disc in self.discs.items() if disc.velocity]

    def free(self, place: complex, piece: int, room_mm: float = 23.0) -> bool:
        others = (disc for number, disc in self.discs.items() if number != piece and number not in self.in_hand)
        return all(abs(disc.place - place) > room_mm for disc in others)

    def advance(self, until: float) -> list[Happening]:
        """One step towards that time, which ends at the first collision."""
        moving = self.moving
        seconds = until - self.t
        for number in moving:
            seconds = min(seconds, max(self._clear_s(number), LEAST_STEP_S))
        self.t = until if seconds == until - self.t else self.t + seconds
        for number in moving:
            self._slide(self.discs[number], seconds)
        happenings = [each for number in moving for each in self._collide(number)]
        return happenings + [Happening(self.t, Change.STOPPED, n) for n in moving if not self.discs[n].velocity]

    def _clear_s(self, number: int) -> float:
        """How long it can go on before it could meet anything."""
        disc = self.discs[number]
        place, velocity, speed = disc.place, disc.velocity, abs(disc.velocity)
        soonest = (
            min(abs(post - place) - POST_MM - disc.radius for post in POSTS) / speed if abs(place.real) > 500 else 1.0
        )
        for other in self.discs.values():
            way = other.place - place
            if other is not disc and (gap := abs(way) - disc.radius - other.radius) < 100:
                closing = dot(velocity - other.velocity, way) > 0
                soonest = min(soonest, max(gap, 0.0 if closing else 1.0) / (speed + abs(other.velocity)))
        return soonest

    def _slide(self, disc: Disc, seconds: float) -> None:
        speed = abs(disc.velocity)
        disc.place = disc.after(seconds)
        disc.velocity *= max(speed - disc.friction_mm_s2 * seconds, 0.0) / speed
        if max(abs(disc.place.real) - HALF_LENGTH_MM, abs(disc.place.imag) - HALF_WIDTH_MM) > SURROUND_MM:
            disc.velocity = 0j

    def _collide(self, number: int) -> list[Happening]:
        disc, happenings = self.discs[number], []
        for post in POSTS if abs(disc.place.real) > 580 else ():
            if abs(post - disc.place) < disc.radius + POST_MM and _bounce(disc, Disc(post, POST_MM, HELD_G, 1.0)):
                happenings.append(Happening(self.t, Change.HIT_A_POST, number))
        for second, other in self.discs.items():
            if second == number or abs(other.place - disc.place) > disc.radius + other.radius or second in self.in_hand:
                continue
            speeds = {number: abs(disc.velocity), second: abs(other.velocity)}
            pair = frozenset(speeds)
            if _bounce(disc, other) and self.t - self._met_at.get(pair, -1.0) > SAME_CONTACT_S:
                first, last = sorted(pair, key=lambda piece: (piece != BALL, -speeds[piece]))
                happenings.append(Happening(self.t, Change.MET, first, last, speeds[last] > 0))
                self._met_at[pair] = self.t
        return happenings


def _bounce(one: Disc, other: Disc) -> bool:
    """False if they are already parting. A disc that is held does not move."""
    normal = (other.place - one.place) / (abs(other.place - one.place) or 1.0)
    closing = dot(one.velocity - other.velocity, normal)
    if closing <= 0:
        return False
    impulse = (1 + RESTITUTION) * closing / (1 / one.grams + 1 / other.grams)
    one.velocity -= impulse / one.grams * normal
    other.velocity += impulse / other.grams * normal * (other.grams < HELD_G)
    return True
