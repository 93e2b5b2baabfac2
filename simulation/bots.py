"""How the bots choose a flick. They aim as club players do, with enough error to miss, foul and block badly."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Collection
from typing import NamedTuple

from simulation import zones
from simulation.physics import (
    BALL,
    BALL_MM,
    BASE_MM,
    FIGURES,
    HALF_LENGTH_MM,
    WAYS,
    PhysicsWorld,
    dot,
    opponent,
    team_of,
)

AIM_ERROR_RAD, PACE_ERROR = 0.05, 0.12
FASTEST_MM_S = 2400.0
LONG_SHOT_ODDS = 0.15  # from just outside the shooting area
CHIP_ODDS = 0.2  # the share of shots that are chipped
LOOKS_ODDS = 0.85  # that a bot avoids a figure in its way


class ChosenFlick(NamedTuple):
    figure: int
    velocity: complex
    chip_mm_s: float = 0.0  # how fast it sends the ball up


class Bots:
    def __init__(self, world: PhysicsWorld, rng: random.Random) -> None:
        self._world, self._rng = world, rng

    def attack(self, team: str, barred: Collection[int]) -> ChosenFlick | None:
        """Choose a flick by the resting figure that is best placed to send the ball forwards, or at the goal."""
        world, rng, way = self._world, self._rng, WAYS[team]
        ball = world.discs[BALL].after(0.15)
        shooting = zones.in_area(ball, BALL_MM, way) or (way * ball.real > 150 and rng.random() < LONG_SHOT_ODDS)
        goal = complex(way * HALF_LENGTH_MM, rng.uniform(-60, 60))
        heading = _unit(goal - ball) * cmath.rect(1, 0 if shooting else rng.gauss(0, 0.5))
        careful = rng.random() < LOOKS_ODDS

        def cost(figure: int) -> float:
            blocked = careful and not self._clear(figure, ball)
            return abs(ball - world[figure]) + 120 * (1 - dot(_unit(ball - world[figure]), heading)) + 400 * blocked

        figures = [
            n for n in FIGURES[team] if n not in barred and not (world.discs[n].velocity or world.discs[n].lying)
        ]
        figures = [n for n in figures if not zones.outside(world[n], BASE_MM)]
        if not figures:
            return None
        pace = rng.uniform(900, 1700) if shooting else rng.uniform(250, 600)
        stroke = self.at_the_ball(min(figures, key=cost), heading, pace)
        return stroke._replace(chip_mm_s=rng.uniform(500, 1400)) if shooting and rng.random() < CHIP_ODDS else stroke

    def at_the_ball(self, figure: int, heading: complex, arriving_mm_s: float) -> ChosenFlick:
        """Aim at where the ball will be, so as to send it as near to `heading` as the figure's place allows."""
        disc, ball, seconds = self._world.discs[figure], self._world.discs[BALL], 0.1
        for _ in range(4):
            line = _unit(ball.after(seconds) - disc.place)
            cut = max(-0.7, min(0.7, cmath.phase(heading / line)))
            way = ball.after(seconds) - (BALL_MM + BASE_MM) * line * cmath.rect(1, cut) - disc.place
            speed = min(math.sqrt(arriving_mm_s**2 + 2 * disc.friction_mm_s2 * abs(way)), FASTEST_MM_S)
            seconds = 2 * abs(way) / (speed + arriving_mm_s)
        return self._erring(figure, speed * (_unit(way) if dot(way, line) > 0 else line))

    def block(self, team: str) -> ChosenFlick | None:
        """Choose a block-flick: between the ball and the goal, or moving the last defender up or back."""
        world, rng, way = self._world, self._rng, WAYS[opponent(team)]
        figures = [
            n
            for n in FIGURES[team]
            if not (world.discs[n].velocity or world.discs[n].lying) and not zones.outside(world[n], BASE_MM)
        ]
        for _ in range(4 if figures else 0):
            if rng.random() < 0.3:
                figure = max(figures, key=lambda n: way * world[n].real)
                to = complex(way * rng.uniform(290, 520), world[figure].imag + rng.gauss(0, 30))
            else:
                to = world.discs[BALL].after(1.0) + way * rng.uniform(50, 160) + complex(0, rng.gauss(0, 50))
                figure = min(rng.sample(figures, min(4, len(figures))), key=lambda n: abs(world[n] - to))
            if abs(to - world[figure]) > 30 and (self._clear(figure, to, 32, but=None) or rng.random() < 0.05):
                return self._slide(figure, to)
        return None

    def back_onside(self, figure: int) -> ChosenFlick | None:
        to = complex(WAYS[team_of(figure)] * self._rng.uniform(120, 270), self._world[figure].imag)
        return self._slide(figure, to) if self._clear(figure, to, but=None) or self._rng.random() < 0.1 else None

    def _slide(self, figure: int, to: complex) -> ChosenFlick:
        disc = self._world.discs[figure]
        return self._erring(figure, _unit(to - disc.place) * math.sqrt(2 * disc.friction_mm_s2 * abs(to - disc.place)))

    def _erring(self, figure: int, velocity: complex) -> ChosenFlick:
        error = cmath.rect(math.exp(self._rng.gauss(0, PACE_ERROR)), self._rng.gauss(0, AIM_ERROR_RAD))
        return ChosenFlick(figure, velocity * error)

    def _clear(self, figure: int, to: complex, room_mm: float = 22.0, but: int | None = BALL) -> bool:
        start = self._world[figure]
        way = to - start or 1.0
        for number, disc in self._world.discs.items():
            share = min(max(((disc.place - start) / way).real, 0.0), 1.0)
            if number not in (figure, but) and share > 0 and abs(start + share * way - disc.place) < room_mm:
                return False
        return True


def _unit(way: complex) -> complex:
    return way / (abs(way) or 1.0)
