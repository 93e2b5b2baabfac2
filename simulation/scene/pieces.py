"""Figures, goalkeepers and balls."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from simulation.scene import colours
from simulation.scene import solids as s
from simulation.scene.solids import Colour, Surface


@dataclass(frozen=True, eq=False)
class Kit:
    """One team's figure, standing at the origin."""

    solids: Floats
    radius_mm: float
    height_mm: float  # of the base's rim
    ring: Colour
    disc: Colour
    shirt: Colour


@dataclass(frozen=True, eq=False)
class BallModel:
    solids: Floats  # centred on the origin
    radius_mm: float
    colour: Colour


@dataclass(frozen=True, eq=False)
class Piece:
    """A piece on the table, with the truth about it."""

    kind: str  # "standing", "lying", "ball" or "keeper"
    place_mm: tuple[float, float]
    solids: Floats
    radius_mm: float
    height_mm: float  # of a rim, or of a ball's centre
    colours: tuple[Colour, Colour, Colour]  # ring, disc and shirt
    smear_mm: tuple[float, float] = (0.0, 0.0)  # travel while the shutter is open


def random_shirt(rng: Generator) -> Surface:
    pattern = int(rng.choice([s.PLAIN, s.PLAIN, s.HOOPS, s.STRIPES]))
    return Surface(colours.plastic(rng), colours.plastic(rng), pattern, rng.uniform(0.5, 2.5), gloss=0.1)


def statuette(rng: Generator, tall: float, shirt: Surface, arms_up: bool = False) -> Floats:
    """Build a statuette with its feet at the origin and its shoulders along x."""
    skin, shorts, socks = (Surface(c) for c in (colours.skin(rng), colours.plastic(rng), colours.plastic(rng)))
    build, stance, reach = rng.uniform(0.8, 1.2), rng.uniform(1.3, 2.6), rng.uniform(4.0, 5.7)
    parts = [
        s.ellipsoid((0, 0, 0.67 * tall), (3.6 * build, 2.2 * build, 0.2 * tall), shirt),
        s.ellipsoid((0, 0, 0.46 * tall), (3.3 * build, 2.1 * build, 0.11 * tall), shorts),
        s.ellipsoid((0, 0, 0.91 * tall), 2.1 * build, skin),
        s.ellipsoid((0, -0.4, 0.91 * tall + 0.6), 2.05 * build, Surface(colours.hair(rng))),
    ]
    for side in (-1, 1):
        knee, shoulder = (side * stance, rng.uniform(-1, 1), 0.24 * tall), (side * 3.3 * build, 0, 0.78 * tall)
        elbow = (side * reach * (1.25 if arms_up else 1), 0, (0.92 if arms_up else 0.64) * tall)
        hand = (side * reach * rng.uniform(0.8, 1.5 if arms_up else 1.1), 1, (1.08 if arms_up else 0.5) * tall)
        parts += [
            s.rod((side * stance, 0, 0), knee, 1.1 * build, socks),
            s.rod(knee, (side * 1.5, 0, 0.45 * tall), 1.25 * build, skin),
            s.limb([shoulder, elbow], [1.3 * build, 1.1 * build], shirt),
            s.rod(elbow, hand, 0.9 * build, shirt if arms_up else skin),
        ]
    return s.join(*parts)


def base_profile(rng: Generator, radius: float, height: float) -> list[tuple[float, float]]:
    kind, chamfer = rng.random(), float(rng.choice([0.02, rng.uniform(0.1, 0.7)]))
    top = [(radius, height - chamfer), (radius - chamfer, height)]
    if kind < 0.45:  # the traditional bowl, from a shallow dish to a full round belly
        foot, belly = rng.uniform(0.2, 0.7), rng.uniform(1.15, 2.3)
        shares = np.array([0, 0.12, 0.35, 0.65])
        widths = foot + (1 - foot) * (1 - (1 - shares) ** belly) ** (1 / belly if rng.random() < 0.5 else 1)
        return [*zip(widths * radius, shares * (height - chamfer), strict=True), *top]
    if kind < 0.6:  # a drum
        return [(radius, 0), *top]
    if kind < 0.7:  # a straight taper
        return [(radius * rng.uniform(0.7, 0.98), 0), *top]
    shoulder = (radius, height * rng.uniform(0.1, 0.6))
    if kind < 0.92:  # flat, with a bevel underneath
        return [(radius * rng.uniform(0.72, 0.97), 0), shoulder, *top]
    return [(radius * rng.uniform(0.85, 1), 0), shoulder, (radius * rng.uniform(0.9, 0.98), height)]


def random_kit(rng: Generator, ring: Colour | None = None) -> Kit:
    radius, height = rng.uniform(8.6 if rng.random() < 0.85 else 7.8, 10.7), rng.uniform(4.7, 7.2)
    ring = ring or colours.plastic(rng)
    kind = rng.random()
    disc = ring if kind < 0.15 else colours.white(rng) if kind < 0.33 else colours.plastic(rng)
    gloss = rng.uniform(0, 0.6)
    outer, inner = Surface(ring, gloss=gloss), Surface(disc, gloss=gloss * rng.random())
    if rng.random() < 0.12:  # printed or marbled
        inner = replace(inner, second=colours.plastic(rng), pattern=s.BLOTCHES, scale=rng.uniform(1, 4), share=0.33)
    profile = base_profile(rng, radius, height)
    disc_radius = profile[-1][0] * rng.uniform(0.58, 0.92)
    floor = height + float(rng.choice([0.03, rng.uniform(0.05, 0.8)]))
    shirt = random_shirt(rng)
    if rng.random() < 0.3:  # many teams wear the colour of their bases
        shirt = replace(shirt, colour=ring if rng.random() < 0.5 else disc)
    parts = [
        s.lathe(profile, outer),
        s.disc(0.02, profile[0][0], outer),
        s.disc(height, profile[-1][0], outer),
        s.lathe([(disc_radius, height), (disc_radius, floor)], inner),
        s.disc(floor, disc_radius, inner),
        s.moved(statuette(rng, rng.uniform(27, 39) - floor, shirt), (0, 0, floor)),
    ]
    if rng.random() < 0.15:
        parts.append(s.disc(floor + 0.03, disc_radius * rng.uniform(0.3, 0.75), Surface(colours.plastic(rng))))
    if rng.random() < 0.3:  # the bar that a statuette is moulded on
        half = rng.uniform(3, 5.5)
        bar = inner if rng.random() < 0.6 else Surface(colours.plastic(rng))
        parts.append(s.box((-half, -1.4, floor), (half, 1.4, floor + 0.9), bar))
    return Kit(s.join(*parts), radius, height, ring, disc, shirt.colour)


def random_ball(rng: Generator, radius_mm: float = 11.0) -> BallModel:
    kind = rng.random()
    bright = colours.from_hsv(rng.uniform(0, 68), rng.uniform(0.55, 1), rng.uniform(0.8, 1))
    colour = colours.white(rng) if kind < 0.52 else bright if kind < 0.9 else colours.plastic(rng)
    second = colours.black(rng) if rng.random() < 0.6 else colours.plastic(rng)
    pattern = int(rng.choice([s.PLAIN, s.PANELS, s.SEAMS, s.BLOTCHES, s.HOOPS], p=[0.3, 0.26, 0.22, 0.13, 0.09]))
    scale = rng.uniform(0.5, 1.6) if pattern == s.HOOPS else rng.uniform(1.2, 5)
    share = rng.uniform(0.3, 0.8) if pattern == s.SEAMS else rng.uniform(0.12, 0.44)
    surface = Surface(colour, second, pattern, scale, share, rng.uniform(0, 0.7))
    return BallModel(s.ellipsoid((0, 0, 0), radius_mm, surface), radius_mm, colour)


def standing(kit: Kit, place: tuple[float, float], facing: float) -> Piece:
    solids = s.moved(kit.solids, (*place, 0), s.turn(facing))
    return Piece("standing", place, solids, kit.radius_mm, kit.height_mm, (kit.ring, kit.disc, kit.shirt))


def lying(kit: Kit, place: tuple[float, float], rng: Generator) -> Piece:
    """Lay a figure on the edge of its base, with the head on the cloth or near it."""
    fall = np.radians(rng.uniform(72, 110))
    centred = s.moved(kit.solids, (0, 0, -kit.height_mm / 2), s.turn(rng.uniform(0, 6.3)))
    rest = kit.radius_mm * np.sin(fall) * rng.uniform(0.9, 1.03)
    solids = s.moved(centred, (*place, rest), s.turn(rng.uniform(0, 6.3), fall))
    return Piece("lying", place, solids, kit.radius_mm, kit.height_mm, (kit.ring, kit.disc, kit.shirt))


def ball(model: BallModel, place: tuple[float, float], spin: tuple[float, float, float]) -> Piece:
    solids = s.moved(model.solids, (*place, model.radius_mm), s.turn(*spin))
    return Piece("ball", place, solids, model.radius_mm, model.radius_mm, (model.colour,) * 3)


def keeper(rng: Generator, place: tuple[float, float], end: int) -> Piece:
    """Build a goalkeeper on a rod that runs out through the back of the goal at `end`."""
    shirt, foot = random_shirt(rng), Surface(colours.plastic(rng) if rng.random() < 0.6 else colours.black(rng))
    body = s.moved(statuette(rng, rng.uniform(24, 33), shirt, rng.random() < 0.75), (0, 0, 4), s.turn(np.pi / 2))
    if rng.random() < 0.6:  # match goalkeepers are moulded as broad as the rules allow
        bulk = np.array([rng.uniform(2.5, 4), rng.uniform(5, 9), rng.uniform(9, 14)])
        body = s.join(
            s.moved(body, 0, np.diag([1.2, rng.uniform(1, 1.4), 1])),
            s.ellipsoid((0, 0, bulk[2] + rng.uniform(2, 7)), bulk, shirt),
        )
    half = rng.uniform(4, 10.5)
    if rng.random() < 0.65:
        stand = s.box((-3, -half, 0), (rng.uniform(2, 5), half, rng.uniform(3, 7)), foot)
    else:
        stand = s.ellipsoid((0, 0, 2), (rng.uniform(3, 7), half, 3), foot)
    steel = Surface(colours.from_hsv(220, 0.05, rng.uniform(0.4, 0.9)), gloss=0.8) if rng.random() < 0.6 else foot
    length, rise = rng.uniform(110, 200), rng.uniform(0, 10)
    handle = [(length, 0, 3 + rise), (length + 80, 0, 3 + 1.5 * rise)]
    parts = s.join(
        s.moved(
            s.join(body, stand),
            (0, 0, 0),
            s.turn(0, rng.normal(0, 0.08), rng.normal(0, 0.1 if rng.random() < 0.8 else 0.6)),
        ),
        s.rod((0, 0, 3), handle[0], rng.uniform(0.9, 2.2), steel),
        s.limb(handle, [rng.uniform(4, 8)] * 2, Surface(colours.plastic(rng))),
    )
    solids = s.moved(parts, (*place, 0), s.turn((0 if end > 0 else np.pi) + rng.normal(0, 0.15)))
    return Piece("keeper", place, solids, half, 6.0, (foot.colour, foot.colour, shirt.colour))
