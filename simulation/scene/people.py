"""Hands, sleeves and heads over the table."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from simulation.scene import colours
from simulation.scene import solids as s
from simulation.scene.solids import Surface


def _fabric(rng: Generator) -> Surface:
    colour = colours.plastic(rng) if rng.random() < 0.85 else colours.baize(rng)
    second = colours.plastic(rng) if rng.random() < 0.4 else colours.dimmed(colour, rng.uniform(0.25, 0.9))
    pattern = int(rng.choice([s.PLAIN, s.MOTTLE, s.MOTTLE, s.HOOPS]))
    return Surface(colour, second, pattern, rng.uniform(2, 14) if pattern == s.HOOPS else 1 / 2 ** rng.uniform(0.5, 5))


def _hand(rng: Generator, skin: Surface) -> tuple[Floats, Floats]:
    """Return a hand that points along -x with the tip of its forefinger at the origin, and its wrist."""
    size, thumb_side = rng.uniform(0.75, 1.15), rng.choice([-1, 1])
    pitch, spread, fist = rng.uniform(-0.1, 0.6), rng.uniform(0, 0.25), rng.random()
    nail = Surface(colours.dimmed(skin.colour, 1.35) if rng.random() < 0.85 else colours.plastic(rng), gloss=0.5)
    wrist = np.array([85.0, 0, 85 * np.sin(pitch)]) * size
    palm = s.ellipsoid((0, 0, 0), np.array([50, 40, 16]) * size, skin)
    parts, tips = [s.moved(palm, wrist / 2.2, s.turn(0, -pitch))], []
    for n, length in enumerate((1, 1.08, 1, 0.8, 0.85)):
        thumb = n == 4
        joints = [np.array([55 if thumb else 3 * n, thumb_side * (33 if thumb else 28 - 19 * n), 0]) * size]
        heading = np.pi - thumb_side * (rng.uniform(0.1, 0.9) if thumb else spread * (1.5 - n))
        curl = rng.uniform(0.05, 0.7) if n in (0, 4) else 0.1 + fist * rng.uniform(0.6, 1.2)
        for k, bone in enumerate((42, 26, 20)):
            drop = pitch * 0.5 + curl * (k + 0.3)
            step = np.array([np.cos(heading) * np.cos(drop), np.sin(heading) * np.cos(drop), -np.sin(drop)])
            joints.append(joints[-1] + step * bone * length * size)
        girth = size * rng.uniform(0.9, 1.15) * (1.15 if thumb else 1)
        parts.append(s.limb(joints, [girth * r for r in (11, 9.5, 8.3, 7.3)], skin))
        parts.append(s.rod(joints[0], wrist, 11 * girth, skin, 17 * size))
        parts.append(s.ellipsoid(joints[-1] + (0, 0, 3.4 * girth), np.array([6, 5, 4.4]) * girth, nail))
        tips.append(joints[-1])
    shift = -np.array([tips[0][0], tips[0][1], min(tip[2] for tip in tips) - 7 * size])
    return s.moved(s.join(*parts), shift, None), wrist + shift


def arm(rng: Generator, with_head: bool = False) -> Floats:
    """Build a player reaching along -x, with a fingertip just over the origin."""
    tone = colours.skin(rng) if rng.random() < 0.92 else colours.plastic(rng)
    flush = (tone[0] * rng.uniform(0.7, 1), tone[1] * rng.uniform(0.55, 0.9), tone[2] * rng.uniform(0.55, 0.9))
    skin = Surface(tone, flush, s.MOTTLE, 1 / rng.uniform(4, 30), rng.uniform(0.1, 0.5), rng.uniform(0, 0.15))
    return with_arm(rng, *_hand(rng, skin), skin, with_head)


def with_arm(rng: Generator, hand: Floats, wrist: Floats, skin: Surface, with_head: bool) -> Floats:
    """Add a forearm, a sleeve, perhaps a watch, and perhaps a head, to a hand that points along -x."""
    girth, sleeve = rng.uniform(0.8, 1.25), _fabric(rng)
    elbow = wrist + s.turn(rng.normal(0, 0.35), -rng.uniform(0.1, 0.6))[:, 0] * 250
    shoulder = elbow + s.turn(rng.normal(0, 0.6), -rng.uniform(0.2, 0.7))[:, 0] * 280
    cuff = wrist + (elbow - wrist) * rng.choice([0.02, 0.1, rng.uniform(0.2, 0.95)])
    parts = [
        hand,
        s.limb([wrist, elbow], [25 * girth, 36 * girth], skin),
        s.limb([cuff, elbow, shoulder], [37 * girth, 45 * girth, 54 * girth], sleeve),
    ]
    if rng.random() < 0.2:
        parts.append(s.rod(wrist, wrist + (elbow - wrist) * 0.07, 29 * girth, Surface(colours.plastic(rng), gloss=0.5)))
    if with_head:
        locks = colours.hair(rng)
        head = shoulder + np.array([-rng.uniform(0, 220), rng.uniform(-200, 200), 40])
        parts.append(s.ellipsoid(head, (95, 78, 85), Surface(locks, colours.dimmed(locks, 0.5), s.MOTTLE, 0.15)))
    return s.owned(s.join(*parts), s.PERSON)


def reaching(person: Floats, fingertip: tuple[float, float, float], from_angle: float) -> Floats:
    return s.moved(person, fingertip, s.turn(from_angle))
