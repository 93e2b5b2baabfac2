"""Two players who keep to the rules: what they flick, and where to."""

from __future__ import annotations

import cmath
import random
from collections.abc import Callable, Iterable
from typing import NamedTuple

from rules.values.facts import Flick, Rest, Touch
from rules.values.pitch import End
from rules.values.position import Team
from simulation.scripted.table import BALL, CONTACT_MM, FIGURES, ScriptedTable

FIELD_X_MM, FIELD_Y_MM = 495.0, 370.0  # only last defenders go beyond this, so nobody is offside
ROOM_MM = 70.0  # the ball keeps this far inside it, so that a figure can get behind
SHOOTABLE_MM = 312.0  # of the ball's centre
DOUBT_MM = 8.0  # nothing stops this near a line that matters
LONGEST_FLICK_MM = 420.0
TRIES = 400


class PlannedFlick(NamedTuple):
    figure: int
    to: complex  # of the ball


class Players:
    def __init__(self, table: ScriptedTable, rng: random.Random) -> None:
        self.table, self.rng = table, rng
        self.home_end = End.LEFT
        self.attacker = Team.HOME
        self.last, self.flicks = 0, 0  # a taker is locked by setting its count to three

    @property
    def way(self) -> int:
        """The sign of x at the goal that is attacked."""
        return -self.home_end if self.attacker is Team.HOME else int(self.home_end)

    def free(self, team: Team) -> list[int]:
        return [n for n in FIGURES[team][1:] if not (n == self.last and self.flicks >= 3)]

    def plans(
        self, aim: Callable[[], complex], figures: Iterable[int] = (), onto: Iterable[int] = ()
    ) -> list[PlannedFlick]:
        """Return up to four flicks that send the ball to a place drawn by `aim`, with nothing in the way but `onto`."""
        table, ball, plans = self.table, self.table[BALL], []
        near = sorted([*figures] or self.free(self.attacker), key=lambda n: abs(table[n] - ball))[:5]
        for _ in range(TRIES):
            figure, to = self.rng.choice(near), aim()
            contact = contact_point(ball, to)
            run = contact - table[figure]
            if not 8 < abs(run) < LONGEST_FLICK_MM or abs(cmath.phase(run / (to - ball))) > 1.1:
                continue
            if table.clear(table[figure], contact, (figure, BALL)) and table.clear(ball, to, (figure, BALL, *onto)):
                plans.append(PlannedFlick(figure, to))
            if len(plans) == 4:
                break
        return plans

    def open_place(self, least_mm: float = 70.0, most_mm: float = 190.0, room_mm: float = ROOM_MM) -> complex:
        while True:
            to = self.table[BALL] + cmath.rect(self.rng.uniform(least_mm, most_mm), self.rng.uniform(-3.2, 3.2))
            if in_the_field(to, room_mm) and abs(abs(to.real) - SHOOTABLE_MM) > DOUBT_MM and abs(to) > 40:
                return to
            most_mm += 1

    def strike(self, plan: PlannedFlick, follow_through: bool = True) -> float:
        """Slide the figure to the ball, and return the time of the touch. The caller then moves the ball."""
        table, figure = self.table, plan.figure
        contact = contact_point(table[BALL], plan.to)
        run = contact - table[figure]
        table.report(table.t, Flick, figure)
        struck = table.slide(figure, table.t, contact, max(abs(run) / 0.2, 400), slowing=False)
        table.report(struck, Touch, BALL, figure=figure, struck=True)
        stopped = table.slide(figure, struck, contact + run / abs(run) * (6 if follow_through else 0.5), 60)
        table.report(stopped + 0.05, Rest, figure)
        self.last, self.flicks = figure, self.flicks + 1 if figure == self.last else 1
        return struck

    def roll_to_rest(self, t: float, to: complex) -> None:
        table = self.table
        stopped = table.slide(BALL, t, to, max(abs(to - table[BALL]) / 0.3, 150))
        table.report(stopped + 0.05, Rest, BALL)
        table.t = max(stopped, t + 0.25) + 0.25

    def play(self, plan: PlannedFlick, follow_through: bool = True) -> None:
        self.roll_to_rest(self.strike(plan, follow_through), plan.to)

    def flick_wide(self, team: Team, to: Callable[[], complex] | None = None, figures: Iterable[int] = ()) -> bool:
        """Make a flick that touches nothing: a block-flick, a positional flick or a miss. False if none is found."""
        table, choices = self.table, [*figures] or [n for n in FIGURES[team][1:] if n != self.last]
        for _ in range(TRIES):
            figure, place = self.rng.choice(choices), to() if to else self.open_place(60, 200, 0)
            if 30 < abs(place - table[figure]) < LONGEST_FLICK_MM and table.clear(table[figure], place, (figure,), 34):
                table.report(table.t, Flick, figure)
                stopped = table.slide(figure, table.t, place, max(abs(place - table[figure]) / 0.2, 300))
                table.report(stopped + 0.05, Rest, figure)
                table.t = stopped + 0.3
                return True
        return False

    def change(self, to: Team) -> None:
        self.attacker, self.last, self.flicks = to, 0, 0


def contact_point(ball: complex, to: complex) -> complex:
    return ball - (to - ball) / abs(to - ball) * CONTACT_MM


def in_the_field(place: complex, room_mm: float) -> bool:
    return abs(place.real) < FIELD_X_MM - room_mm and abs(place.imag) < FIELD_Y_MM - room_mm
