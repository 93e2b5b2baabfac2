"""Goals, barriers, and the odds and ends that get mistaken for pieces."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from models.training.scene import colours
from models.training.scene import solids as s
from models.training.scene.cloth import Cloth
from models.training.scene.solids import Surface
from rules.values.pitch import GOAL_HEIGHT_MM, GOAL_WIDTH_MM


def goals(rng: Generator, cloth: Cloth) -> Floats:
    frame = Surface(colours.white(rng) if rng.random() < 0.85 else colours.plastic(rng), gloss=0.3)
    thread = colours.white(rng) if rng.random() < 0.55 else colours.plastic(rng)
    weave = s.NET if rng.random() < 0.65 else s.DIAMOND_NET
    net = Surface(thread, pattern=weave, scale=1 / rng.uniform(1.8, 7), share=rng.uniform(0.1, 0.38))
    post, depth = rng.uniform(1.3, 2.5), rng.uniform(40, 72)
    half, top, roof = GOAL_WIDTH_MM / 2 + post, GOAL_HEIGHT_MM + post, depth * rng.uniform(0.35, 1)
    back = top * rng.uniform(0.75, 1)
    across = (0, 2 * half, 0)
    parts = [
        s.limb([(0, -half, 0), (0, -half, top), (0, half, top), (0, half, 0)], [post] * 4, frame),
        s.sheet((0, -half, top), (roof, 0, back - top), across, net),
        s.sheet((roof, -half, back), (depth - roof, 0, -back), across, net),
    ]
    stay = post * rng.uniform(0.4, 0.9)
    for y in (-half, half):
        parts.append(s.sheet((0, y, 0), (roof, 0, 0), (0, 0, back), net))
        parts.append(s.limb([(0, y, top), (roof, y, back), (depth, y, 1), (0, y, 1)], [stay] * 4, frame))
    parts += [s.rod((x, -half, z), (x, half, z), stay, frame) for x, z in ((roof, back), (depth, 1))]
    line = (cloth.length_mm - cloth.line_mm) / 2
    return s.join(*(s.moved(s.join(*parts), (end * line, 0, 0), s.turn(np.pi * (end < 0))) for end in (-1, 1)))


def _advert(rng: Generator) -> Surface:
    pattern = int(rng.choice([s.PRINT, s.PRINT, s.BLOCKS, s.MOTTLE]))
    scale = 2 ** rng.uniform(-0.4, 1.4) if pattern == s.PRINT else 1 / 2 ** rng.uniform(1, 4)
    return Surface(colours.plastic(rng), colours.plastic(rng), pattern, scale, rng.uniform(0.25, 0.65))


def barrier(rng: Generator, cloth: Cloth) -> Floats:
    if rng.random() < 0.1:
        return s.join()
    x, y = cloth.length_mm / 2 + cloth.surround_mm, cloth.width_mm / 2 + cloth.surround_mm
    tall, thick, gap = 20 + 55 * rng.random() ** 2, rng.uniform(4, 45), rng.uniform(75, 125)
    plain = Surface(colours.plastic(rng), gloss=rng.uniform(0, 0.3))
    sides, top = (_advert(rng) if rng.random() < odds else plain for odds in (0.7, 0.25))
    parts = [s.box((-x - thick, k * y, 0), (x + thick, k * (y + thick), tall), sides, top) for k in (-1, 1)]
    parts += [s.box((e * x, k * gap, 0), (e * (x + thick), k * y, tall), sides, top) for e in (-1, 1) for k in (-1, 1)]
    return s.owned(s.join(*parts), s.BARRIER)


def oddment(rng: Generator, place: tuple[float, float]) -> Floats:
    """An advertising board, a toy, a corner flag, a counter, a box, a pen or a crumb."""
    kind, surface = rng.random(), Surface(colours.plastic(rng), gloss=rng.uniform(0, 0.6))
    if kind < 0.25:
        half = rng.uniform(25, 90), rng.uniform(2, 14)
        thing = s.box((-half[0], -half[1], 0), (*half, rng.uniform(8, 35)), _advert(rng), _advert(rng))
    elif kind < 0.37:
        joints = np.abs(np.cumsum(rng.normal(0, (5, 5, 11), (6, 3)), axis=0))
        thing = s.join(
            *(s.limb(pair, [rng.uniform(1.5, 6)] * 2, Surface(colours.plastic(rng))) for pair in pairwise(joints))
        )
    elif kind < 0.55:
        foot, tall, pole = rng.uniform(3.5, 7.5), rng.uniform(25, 42), Surface(colours.white(rng))
        thing = s.join(
            s.lathe([(foot, 0), (foot, 1), (0.8, rng.uniform(1.5, 4)), (0.7, tall)], pole),
            s.sheet((0, 0, tall), (rng.uniform(7, 13), 0, -1), (0, 0, -rng.uniform(6, 10)), surface),
        )
    elif kind < 0.65:
        radius = float(rng.choice([rng.uniform(3, 6.5), rng.uniform(14, 22)]))
        tall = rng.uniform(1, 9)
        thing = s.join(s.lathe([(radius, 0), (radius, tall)], surface), s.disc(tall, radius, surface))
    elif kind < 0.77:
        thing = s.box((0, 0, 0), (rng.uniform(8, 50), rng.uniform(8, 30), rng.uniform(1, 18)), surface)
    elif kind < 0.88:
        radius = rng.uniform(2, 6)
        thing = s.limb([(0, 0, radius), (rng.uniform(30, 120), 0, radius)], [radius] * 2, surface)
    else:
        thing = s.ellipsoid((0, 0, 1), rng.uniform(0.8, 4.5, 3), surface)
    return s.moved(thing, (*place, 0), s.turn(rng.uniform(0, 6.3)))
