"""Random colours of the things on a table."""

from __future__ import annotations

import colorsys

from numpy.random import Generator

from simulation.scene.solids import Colour


def from_hsv(hue_degrees: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue_degrees / 360 % 1, saturation, value)
    return red**2.2, green**2.2, blue**2.2


def dimmed(colour: Colour, factor: float) -> Colour:
    return min(colour[0] * factor, 1.0), min(colour[1] * factor, 1.0), min(colour[2] * factor, 1.0)


def white(rng: Generator) -> Colour:
    return from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.08), rng.uniform(0.84, 0.97))


def black(rng: Generator) -> Colour:
    return from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.06, 0.22))


def plastic(rng: Generator) -> Colour:
    kind = rng.random()
    if kind < 0.14:
        return white(rng)
    if kind < 0.26:
        return black(rng)
    if kind < 0.33:
        return from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.3, 0.8))
    # Reds, oranges and yellows are commoner than their share of the wheel.
    hue = rng.uniform(-20, 60) if rng.random() < 0.3 else rng.uniform(0, 360)
    return from_hsv(hue, 1 - 0.78 * rng.random() ** 1.7, 0.98 - 0.65 * rng.random() ** 1.7)


def skin(rng: Generator) -> Colour:
    tone = rng.random() ** 1.5
    return from_hsv(rng.uniform(2, 32), 0.2 + 0.3 * tone + rng.uniform(0, 0.2), 0.95 - 0.68 * tone)


def hair(rng: Generator) -> Colour:
    return from_hsv(rng.uniform(10, 50), rng.uniform(0, 0.8), 0.08 + 0.75 * rng.random() ** 2.5)


def baize(rng: Generator) -> Colour:
    kind = rng.random()
    if kind < 0.82:
        return from_hsv(rng.uniform(78, 172), rng.uniform(0.28, 0.92), rng.uniform(0.2, 0.72))
    if kind < 0.93:
        return from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.2), rng.uniform(0.18, 0.7))
    return from_hsv(rng.uniform(0, 360), rng.uniform(0.3, 0.8), rng.uniform(0.25, 0.7))
