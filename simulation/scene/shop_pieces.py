"""Pieces as shops and makers sell them, beyond the plain plastic ones of `pieces`."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from simulation.scene import colours, pieces
from simulation.scene import solids as s
from simulation.scene.pieces import BallModel, Kit, Piece
from simulation.scene.solids import Colour, Surface

FINISHES = ("lacquered", "clear", "thin rim", "metallic", "printed", "dark", "all white", "banded")


def _walls(rng: Generator, finish: str, cloth: Colour) -> tuple[Surface, Surface, float]:
    """Return a base's outer surface, its disc's, and the disc's share of the radius."""
    gloss, mirror = rng.uniform(0.1, 0.8), rng.uniform(0, 0.09)
    outer = Surface(colours.plastic(rng), gloss=gloss, mirror=mirror)
    inner = replace(outer, colour=colours.white(rng) if rng.random() < 0.3 else colours.plastic(rng))
    share = rng.uniform(0.55, 0.93)
    if finish == "clear":
        tint = colours.white(rng) if rng.random() < 0.7 else outer.colour
        outer = replace(outer, colour=tint, clear=rng.uniform(0.1, 0.85))
        inner = replace(outer, clear=rng.uniform(0.75, 1)) if rng.random() < 0.8 else inner
        share = rng.uniform(0.7, 0.93)
    elif finish == "thin rim":
        outer = replace(outer, colour=colours.white(rng)) if rng.random() < 0.5 else outer
        inner = replace(inner, colour=colours.dimmed(cloth, rng.uniform(0.4, 1.5)))
        share = rng.uniform(0.8, 0.94)
    elif finish == "metallic":
        silver, gold = colours.white(rng), colours.from_hsv(rng.uniform(25, 50), rng.uniform(0.4, 0.7), 0.9)
        outer = replace(outer, colour=(silver, gold, outer.colour)[rng.integers(3)], metal=rng.uniform(0.4, 1))
        inner = outer if rng.random() < 0.4 else inner
    elif finish == "printed":
        pattern = int(rng.choice([s.BLOTCHES, s.STRIPES, s.PRINT, s.PRINT]))
        scale = rng.uniform(2, 6) if pattern == s.PRINT else rng.uniform(0.5, 4)
        inner = replace(inner, second=colours.plastic(rng), pattern=pattern, scale=scale, share=rng.uniform(0.2, 0.6))
    elif finish == "dark":
        outer = replace(outer, colour=colours.dimmed(outer.colour, rng.uniform(0.04, 0.25)))
        inner = outer if rng.random() < 0.5 else replace(inner, colour=colours.black(rng))
    elif finish == "lacquered" and rng.random() < 0.4:
        inner = outer
    elif finish == "all white":
        outer = inner = replace(outer, colour=colours.white(rng))
    elif finish == "banded":
        outer = replace(outer, second=colours.plastic(rng), pattern=s.STRIPES, scale=rng.uniform(0.4, 1.5), share=0.25)
    return outer, inner, share


def _rounded_profile(rng: Generator, radius: float, height: float) -> list[tuple[float, float]]:
    """Return the profile of a base that is widest below its top, so that its lit shoulder shows from above."""
    widest, (below, above) = height * rng.uniform(0.2, 0.7), rng.uniform(0.4, 2.4, 2)
    upright, angles = rng.uniform(0, 0.5) * (height - widest), np.radians([0, 30, 60, 90])
    foot = [(radius - below, 0), (radius - 0.3 * below, 0.3 * widest), (radius, widest)]
    start = widest + upright + 0.01
    shoulder = zip(radius - above * (1 - np.cos(angles)), start + (height - start) * np.sin(angles), strict=True)
    return [*foot, *shoulder]


def shop_kit(rng: Generator, finish: str, cloth: Colour) -> Kit:
    """Return a figure on a base of 17 to 21 mm with one of FINISHES."""
    rounded = rng.random() < (0.7 if finish == "metallic" else 0.4)
    radius, height = rng.uniform(8.4, 10.7), rng.uniform(3.8, 6.5) if rounded else rng.uniform(4.2, 7.2)
    outer, inner, share = _walls(rng, finish, cloth)
    profile = (_rounded_profile if rounded else pieces.base_profile)(rng, radius, height)
    rim, shirt = profile[-1][0], pieces.random_shirt(rng)
    if rng.random() < 0.45:
        shirt = replace(shirt, colour=outer.colour)
    floor = height + 0.03
    share = min(share * radius / rim, 0.98)
    parts = [s.lathe(profile, outer), s.disc(0.02, profile[0][0], inner if inner.clear else outer)]
    if rng.random() < 0.3:  # a slightly domed top spreads a lamp's reflection over part of it
        parts += [s.disc(height, rim, outer), s.ellipsoid((0, 0, height), (rim * share, rim * share, 0.8), inner)]
    else:
        parts += [s.rod((0, 0, height - 0.05), (0, 0, height), rim, outer, rim * share)]
        parts += [s.disc(floor, rim * share, inner)]
    if rng.random() < (0.7 if finish in ("clear", "thin rim", "dark") else 0.25):  # the plug that holds the statuette
        plug = Surface(outer.colour if rng.random() < 0.6 else colours.plastic(rng), metal=float(rng.random() < 0.2))
        wide = rng.uniform(2.5, 5.5)
        parts.append(s.disc(floor + 0.85, wide, plug))
        if rng.random() < 0.5:
            parts.append(s.disc(floor + 0.9, wide * rng.uniform(0.5, 0.8), inner))
    figure = pieces.statuette(rng, rng.uniform(20, 39) - floor, shirt)
    slim = np.diag([rng.uniform(0.6, 1.1), rng.uniform(0.35, 1.1), 1])  # flat figures are 1 to 2 mm thick
    parts.append(s.moved(figure, (0, 0, floor), slim))
    disc = colours.dimmed(cloth, 1.0) if inner.clear else inner.colour
    return Kit(s.join(*parts), radius, height, outer.colour, disc, shirt.colour)


def shop_ball(rng: Generator, radius_mm: float) -> BallModel:
    """Return a ball that may be polished, and carry a pale print or a maker's name."""
    model = pieces.random_ball(rng, radius_mm)
    solids = model.solids.copy()
    solids[:, s.MIRROR] = rng.uniform(0, 0.07)
    solids[:, s.SECOND : s.PATTERN] += (model.colour - solids[:, s.SECOND : s.PATTERN]) * rng.random() ** 2
    if rng.random() < 0.2:
        solids[:, s.PATTERN], solids[:, s.SCALE] = s.PRINT, rng.uniform(1.5, 5)
    return replace(model, solids=solids)


def diving_keeper(rng: Generator, place: tuple[float, float], end: int) -> Piece:
    """Build a boxed set's goalkeeper: a slim figure, often at full stretch, on a bent rod. The place is its feet."""
    shirt, dive = pieces.random_shirt(rng), rng.uniform(-1.3, 1.3) * (rng.random() < 0.75)
    if rng.random() < 0.4:
        shirt = Surface(colours.black(rng))
    plastic = Surface(colours.baize(rng) if rng.random() < 0.55 else colours.plastic(rng), gloss=rng.uniform(0, 0.5))
    body = s.moved(pieces.statuette(rng, rng.uniform(22, 32), shirt, arms_up=True), 0, s.turn(np.pi / 2))
    girth, length, crank = rng.uniform(1.3, 3.2), rng.uniform(90, 170), rng.uniform(-10, 10) * (rng.random() < 0.5)
    joints: Floats = np.array([(0, 0, 3), (rng.uniform(1, 6), crank, 3), (length, crank, 3 + rng.uniform(0, 12))])
    handle = s.ellipsoid(joints[-1] + (15, 0, 0), (22, rng.uniform(3, 8), 2.5), plastic)
    parts = [
        s.moved(body, (0, 0, 3), s.turn(0, rng.normal(0, 0.1), dive)),
        s.limb(joints, [girth] * 3, plastic),
        handle,
    ]
    if rng.random() < 0.5:
        parts.append(s.ellipsoid((0, 0, 2), (rng.uniform(2.5, 6), rng.uniform(3, 8), 2.5), plastic))
    solids = s.moved(s.join(*parts), (*place, 0), s.turn((0 if end > 0 else np.pi) + rng.normal(0, 0.25)))
    return Piece("keeper", place, solids, 6.0, 6.0, (plastic.colour, plastic.colour, shirt.colour))
