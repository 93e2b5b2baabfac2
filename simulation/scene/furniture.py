"""Goals, barriers, and the odds and ends that get mistaken for pieces."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from rules.values.pitch import GOAL_HEIGHT_MM, GOAL_WIDTH_MM
from simulation.scene import colours
from simulation.scene import solids as s
from simulation.scene.cloth import Cloth
from simulation.scene.solids import Surface


def goals(rng: Generator, cloth: Cloth, depth_mm: float | None = None) -> Floats:
    """Build goals of the regulation width and height. `depth_mm` is from the posts to the foot of the net."""
    frame = Surface(colours.white(rng) if rng.random() < 0.85 else colours.plastic(rng), gloss=0.3)
    thread = colours.white(rng) if rng.random() < 0.55 else colours.plastic(rng)
    weave = s.NET if rng.random() < 0.65 else s.DIAMOND_NET
    net = Surface(thread, pattern=weave, scale=1 / rng.uniform(1.8, 7), share=rng.uniform(0.1, 0.38))
    post, depth = rng.uniform(1.3, 2.5), depth_mm or rng.uniform(40, 72)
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
    return _at_both_ends(s.join(*parts), cloth)


def _at_both_ends(goal: Floats, cloth: Cloth) -> Floats:
    line = (cloth.length_mm - cloth.line_mm) / 2
    return s.join(*(s.moved(goal, (end * line, 0, 0), s.turn(np.pi * (end < 0))) for end in (-1, 1)))


def shop_goals(rng: Generator, cloth: Cloth, depth_mm: float | None = None) -> Floats:
    """Build goals of any make: deep or shallow, with feet or solid sides, and a moulded or a knotted net."""
    frame = Surface(colours.white(rng) if rng.random() < 0.8 else colours.plastic(rng), gloss=0.3)
    thread = Surface(colours.white(rng) if rng.random() < 0.6 else colours.plastic(rng))
    post, depth = rng.uniform(1.2, 2.8), depth_mm or rng.uniform(35, 95)
    half, top = rng.uniform(55, 70), rng.uniform(46, 64)
    roof, back = depth * rng.uniform(0.25, 1), top * rng.uniform(0.7, 1)
    parts = [s.limb([(0, -half, 0), (0, -half, top), (0, half, top), (0, half, 0)], [post] * 4, frame)]
    panels: list[tuple[tuple[float, ...], ...]] = [((0, -half, top), (roof, 0, back - top), (0, 2 * half, 0))]
    panels.append(((roof, -half, back), (depth - roof, 0, -back), (0, 2 * half, 0)))
    foot, tab, solid = rng.uniform(8, 22) * (rng.random() < 0.5), rng.uniform(0.3, 1), rng.random() < 0.2
    base = frame if rng.random() < 0.7 else Surface(colours.baize(rng))
    for side in (-1, 1):
        y = side * half
        parts.append(s.limb([(0, y, top), (roof, y, back), (depth, y, 1), (0, y, 1)], [post * 0.7] * 4, frame))
        wall = ((0, y, 0), (roof, 0, 0), (0, 0, back))
        if solid:
            parts.append(s.sheet(*wall, frame))
        else:
            panels.append(wall)
        if foot:
            parts.append(s.box((depth * (1 - tab) / 2, y, 0), (depth * (1 + tab) / 2, y + side * foot, 2), base))
            screw = s.ellipsoid((depth / 2, y + side * foot / 2, 2), (2.5, 2.5, 1), Surface(colours.hair(rng), metal=1))
            parts.append(screw)
    if rng.random() < 0.5:
        mesh, girth, sag = rng.uniform(6, 11), rng.uniform(0.35, 0.9), rng.uniform(0.3, 1.8)
        parts += [_knotted(rng, np.array(panel, float), mesh, girth, sag, thread) for panel in panels]
    else:
        weave = s.NET if rng.random() < 0.6 else s.DIAMOND_NET
        net = replace(thread, pattern=weave, scale=1 / rng.uniform(2, 7), share=rng.uniform(0.15, 0.5))
        parts += [s.sheet(corner, first, second, net) for corner, first, second in panels]
    return _at_both_ends(s.join(*parts), cloth)


def _knotted(rng: Generator, panel: Floats, mesh_mm: float, girth_mm: float, sag_mm: float, thread: Surface) -> Floats:
    """Return a net of slack threads over a parallelogram, given as a corner and two sides."""
    corner, first, second = panel
    a, b = (np.linspace(0, 1, max(2, round(float(np.linalg.norm(side)) / mesh_mm) + 1)) for side in (first, second))
    knots = corner + a[:, None, None] * first + b[:, None] * second + rng.normal(0, sag_mm, (len(a), len(b), 3))
    runs = [*knots, *knots.transpose(1, 0, 2)]
    return s.join(*(s.rod(start, stop, girth_mm, thread) for run in runs for start, stop in pairwise(run)))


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


def clutter(rng: Generator, place: tuple[float, float]) -> Floats:
    """Return an advertising board, a toy, a corner flag, a counter, a box, a pen or a crumb."""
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
