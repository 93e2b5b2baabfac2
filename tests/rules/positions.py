"""Positions for the tests, on a 1200 by 800 pitch with 2 mm lines. Home attacks the right-hand goal."""

from dataclasses import replace

from rules.conditions.assessment import assess
from rules.values.ends import Ends
from rules.values.pitch import End, Pitch
from rules.values.position import Ball, Figure, Outline, Position, Team
from rules.values.readings import Readings

PITCH = Pitch.regular()
SIGMA = 0.3


def ball(x, y=0.0, sigma=SIGMA, seen=True):
    return Ball(Outline(x, y, 11.0, sigma), seen)


def figure(number, team, x, y=0.0, radius=10.0, sigma=SIGMA, **flags):
    return Figure(number, team, Outline(x, y, radius, sigma), **flags)


def home(x, y=100.0, number=1, **flags):
    return figure(number, Team.HOME, x, y, **flags)


def away(x, y=-100.0, number=11, **flags):
    return figure(number, Team.AWAY, x, y, **flags)


def away_upfield(count):
    """Defenders too far from their goal to matter, to make up the numbers."""
    return [away(-200.0, 30.0 * n, number=50 + n) for n in range(count)]


def judged(the_ball, *figures, pitch=PITCH, readings=None, **more):
    return assess(Position(0.0, the_ball, figures, **more), pitch, Ends(End.LEFT), readings or Readings())


def without(lines, *places):
    return replace(PITCH, **{lines: {at: line for at, line in getattr(PITCH, lines).items() if at not in places}})
