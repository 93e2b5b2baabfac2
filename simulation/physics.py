"""Discs that slide and collide on a 1200 by 800 mm pitch. Places are complex numbers, in mm from the centre spot."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

BALL = 0
FIGURES = {"home": range(1, 11), "away": range(11, 21)}
KEEPERS = {"home": 21, "away": 22}
SPARES = {"home": 23, "away": 24}
WAYS = {"home": 1, "away": -1}  # the sign of x at the goal that each attacks
BALL_MM, BASE_MM, POST_MM = 11.0, 10.0, 2.5  # radii
HALF_LENGTH_MM, HALF_WIDTH_MM = 600.0, 400.0  # to the outer edges of the lines
HALF_GOAL_MM, UNDER_THE_BAR_MM, ROOF_MM = 62.5, 38.0, 62.0  # inside the posts; and of the ball's underside
SURROUND_MM = 55.0  # the barrier stops a figure dead this far outside the lines, and the net a ball
PARKED = {"home": -675 + 200j, "away": 675 - 200j}
OVER_A_FIGURE_MM, GRAVITY_MM_S2 = 32.0, 9810.0
ROOF_HOLDS_MM_S, BARRIER_RESTITUTION, NET_RESTITUTION = 1500.0, 0.15, 0.05
POSTS = [complex(x * (HALF_LENGTH_MM - 1), y * (HALF_GOAL_MM + POST_MM)) for x in (-1, 1) for y in (-1, 1)]
RESTITUTION = 0.7
BALL_G, FIGURE_G, HELD_G = 1.3, 1.8, 1e6
SAME_CONTACT_S = 0.04  # two pieces that stay pressed together meet once
LEAST_STEP_S = 0.0005


class PhysicalChange(Enum):
    FLICKED = auto()
    MET = auto()
    HIT_A_POST = auto()
    STOPPED = auto()
    LIFTED = auto()
    SET_DOWN = auto()


class PhysicsEvent(NamedTuple):
    t: float
    change: PhysicalChange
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
    height: float = 0.0  # of its underside
    climb: float = 0.0  # in mm/s
    lying: bool = False

    def after(self, seconds: float) -> complex:
        """Where it will be if it meets nothing."""
        speed = abs(self.velocity)
        if self.height or self.climb:
            return self.place + self.velocity * seconds
        seconds = min(seconds, speed / self.friction_mm_s2)
        return self.place + self.velocity * (seconds - self.friction_mm_s2 * seconds**2 / 2 / (speed or 1.0))


def team_of(piece: int) -> str:
    return "home" if piece in FIGURES["home"] or piece in (KEEPERS["home"], SPARES["home"]) else "away"


def opponent(team: str) -> str:
    return "away" if team == "home" else "home"


def dot(one: complex, other: complex) -> float:
    return one.real * other.real + one.imag * other.imag


class PhysicsWorld:
    """Every piece as a disc, stepped through time with friction and collisions."""

    def __init__(self, ball_friction_mm_s2: float, figure_friction_mm_s2: float) -> None:
        self.t = 0.0
        self.discs = {BALL: Disc(0j, BALL_MM, BALL_G, ball_friction_mm_s2)}
        for team, keeper in KEEPERS.items():
            for number in FIGURES[team]:
                place = complex(-WAYS[team] * 50 * (1 + number % 10), 200)
                self.discs[number] = Disc(place, BASE_MM, FIGURE_G, figure_friction_mm_s2)
            self.discs[keeper] = Disc(complex(-WAYS[team] * 585), BASE_MM, HELD_G, figure_friction_mm_s2)
            self.discs[SPARES[team]] = Disc(PARKED[team], BASE_MM, FIGURE_G, figure_friction_mm_s2)
        self.in_hand: set[int] = set()
        self.over_the_bar: bool | None = None  # once the ball has reached a goal
        self._in_the_net = False  # whether it then went in
        self._met_at: dict[frozenset[int], float] = {}

    def __getitem__(self, piece: int) -> complex:
        return self.discs[piece].place

    @property
    def moving(self) -> list[int]:
        return [number for number, disc in self.discs.items() if disc.velocity]

    @property
    def in_goal(self) -> bool:
        """Whether a ball that is across a goal line is between the posts and under the bar."""
        ball = self.discs[BALL]
        return abs(ball.place.imag) < HALF_GOAL_MM and ball.height <= UNDER_THE_BAR_MM

    def free(self, place: complex, piece: int, room_mm: float = 23.0) -> bool:
        others = (disc for number, disc in self.discs.items() if number != piece and number not in self.in_hand)
        return all(abs(disc.place - place) > room_mm for disc in others)

    def advance(self, until: float) -> list[PhysicsEvent]:
        """Advance one step towards that time, stopping at the first collision, and return what happened."""
        moving = self.moving
        seconds = until - self.t
        for number in moving:
            seconds = min(seconds, max(self._clear_s(number), LEAST_STEP_S))
        self.t = until if seconds == until - self.t else self.t + seconds
        for number in moving:
            self._slide(self.discs[number], seconds)
        events = [each for number in moving for each in self._collide(number)]
        return events + [PhysicsEvent(self.t, PhysicalChange.STOPPED, n) for n in moving if not self.discs[n].velocity]

    def _clear_s(self, number: int) -> float:
        """Return how long the disc can move before it could meet anything."""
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
        if disc.height or disc.climb:
            disc.height = max(disc.height + seconds * (disc.climb - GRAVITY_MM_S2 * seconds / 2), 0.0)
            disc.climb = (disc.climb - GRAVITY_MM_S2 * seconds) * bool(disc.height)
        else:
            disc.velocity *= max(speed - disc.friction_mm_s2 * seconds, 0.0) / speed
        x, y = abs(disc.place.real), abs(disc.place.imag)
        netted = self._in_the_net and self.over_the_bar is False
        if disc is self.discs[BALL] and x > HALF_LENGTH_MM + BALL_MM and (netted or y < HALF_GOAL_MM + BALL_MM):
            self._at_the_net(disc, x, y)
        elif max(x - HALF_LENGTH_MM, y - HALF_WIDTH_MM) > SURROUND_MM:
            outwards = complex(
                disc.place.real * (x - HALF_LENGTH_MM > SURROUND_MM),
                disc.place.imag * (y - HALF_WIDTH_MM > SURROUND_MM),
            )
            if dot(outwards, disc.velocity) > 0:
                _stop_at(disc, outwards / abs(outwards), BARRIER_RESTITUTION * (disc.radius == BALL_MM))

    def _at_the_net(self, ball: Disc, x: float, y: float) -> None:
        """Apply the net. A ball that cleared the bar flies on, unless it is slow enough to stop on the roof."""
        way = math.copysign(1, ball.place.real)
        if self.over_the_bar is None:
            self.over_the_bar, self._in_the_net = ball.height > UNDER_THE_BAR_MM, self.in_goal
        if self._in_the_net and y > HALF_GOAL_MM:  # it must not pass through the side netting in one step
            y = HALF_GOAL_MM - 1
            ball.place = complex(ball.place.real, math.copysign(y, ball.place.imag))
        if self.over_the_bar and abs(ball.velocity) < ROOF_HOLDS_MM_S and x > HALF_LENGTH_MM + 2 * BALL_MM:
            ball.velocity, ball.height, ball.climb = 0j, ROOF_MM, 0.0
        elif (
            x > HALF_LENGTH_MM + (3 * SURROUND_MM if self.over_the_bar else SURROUND_MM - BALL_MM)
            and way * ball.velocity.real > 0
        ):
            _stop_at(ball, way, NET_RESTITUTION * (not self.over_the_bar))
        elif (
            not self.over_the_bar
            and y > HALF_GOAL_MM - BALL_MM
            and (ball.velocity.imag * ball.place.imag > 0) == (y < HALF_GOAL_MM)
        ):
            ball.velocity = complex(ball.velocity.real / 2, 0) or 0j  # the side netting, from either side

    def _collide(self, number: int) -> list[PhysicsEvent]:
        disc, events = self.discs[number], []
        for post in POSTS if abs(disc.place.real) > 580 and disc.height < ROOF_MM else ():
            if abs(post - disc.place) < disc.radius + POST_MM and _bounce(disc, Disc(post, POST_MM, HELD_G, 1.0)):
                events.append(PhysicsEvent(self.t, PhysicalChange.HIT_A_POST, number))
        for second, other in self.discs.items():
            if second == number or abs(other.place - disc.place) > disc.radius + other.radius or second in self.in_hand:
                continue
            if max(disc.height, other.height) > OVER_A_FIGURE_MM or other.place in PARKED.values():
                continue
            speeds = {number: abs(disc.velocity), second: abs(other.velocity)}
            pair = frozenset(speeds)
            if _bounce(disc, other) and self.t - self._met_at.get(pair, -1.0) > SAME_CONTACT_S:
                first, last = sorted(pair, key=lambda piece: (piece != BALL, -speeds[piece]))
                events.append(PhysicsEvent(self.t, PhysicalChange.MET, first, last, speeds[last] > 0))
                self._met_at[pair] = self.t
        return events


def _stop_at(disc: Disc, outwards: complex, restitution: float) -> None:
    disc.velocity, disc.height, disc.climb = (disc.velocity / outwards).conjugate() * -outwards * restitution, 0.0, 0.0


def _bounce(one: Disc, other: Disc) -> bool:
    """Apply the collision's impulse. Return False if the discs are already parting. A held disc does not move."""
    normal = (other.place - one.place) / (abs(other.place - one.place) or 1.0)
    closing = dot(one.velocity - other.velocity, normal)
    if closing <= 0:
        return False
    impulse = (1 + RESTITUTION) * closing / (1 / one.grams + 1 / other.grams)
    one.velocity -= impulse / one.grams * normal
    other.velocity += impulse / other.grams * normal * (other.grams < HELD_G)
    return True
