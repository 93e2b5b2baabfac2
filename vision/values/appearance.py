"""Compares the appearances of pieces, whatever the light on each."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Floats

# Logarithms turn a change of light into a shift. The pedestal keeps noise in a dark channel from dominating.
PEDESTAL = 0.3
# Rows: lightness, red against green, and yellow against blue.
OPPONENTS = np.array([(1 / 3, 1 / 3, 1 / 3), (1, -1, 0), (0.5, 0.5, -1)])
# How much of the cloth's lightness is put down to the light, rather than to its print.
LIGHT_SHARE = 0.8
# How much one team's figures differ, in ring, disc and shirt (rows) along each opponent axis.
USUAL_SPREAD = np.array([(0.07, 0.05, 0.06), (0.07, 0.05, 0.06), (0.16, 0.14, 0.16)])
CLEAR_RING_SIGMA = 0.05  # a ring seen less well than this widens the spread
GLARES = (0.0, 0.35, 0.7)  # how far a mirrored lamp may take a colour towards white
STUDENT_DOF = 4.0  # Student's degrees of freedom: a glint or a finger can spoil any one part
CLOTH_COSINE, CLOTH_LIGHT = 0.985, (0.25, 1.6)  # of a pixel's colour with the cloth's, and their ratio

_ADD_UP = np.ones(3)  # a product with this is quicker than a sum along so short an axis


@dataclass(frozen=True, eq=False)
class KitModel:
    """What a team's figures have in common."""

    appearance: Floats
    ring: Floats  # sRGB from 0 to 1
    radius: float
    radius_sigma: float
    rim_height: float


class KnownKits(NamedTuple):
    """What has been learnt of this match's teams."""

    kit_models: tuple[KitModel, ...] = ()
    spread: Floats = USUAL_SPREAD  # of appearances, within a team


def cloth_share(pixels: ArrayLike, cloth: Floats) -> Floats:
    """Return how many of some pixels (..., n, 3) could be the cloth, lit or in shadow. Both are sRGB from 0 to 255."""
    colours, cloth = np.add(pixels, 8.0), cloth + 8.0  # black has no hue
    lengths, length = np.sqrt((colours * colours) @ _ADD_UP), math.hypot(*cloth.tolist())
    lit = (lengths > CLOTH_LIGHT[0] * length) & (lengths < CLOTH_LIGHT[1] * length)
    alike = lit & (colours @ cloth > CLOTH_COSINE * length * lengths)
    return np.asarray(np.add.reduce(alike, axis=-1) / lengths.shape[-1])


def tint(colours: ArrayLike) -> Floats:
    """Convert sRGB from 0 to 1 (..., 3) to logarithmic opponent colours."""
    return np.asarray(np.log(np.add(colours, PEDESTAL)) @ OPPONENTS.T)


def appearances_of(colours: Floats, cloths: Floats) -> Floats:
    """Return the tints of ring, disc and shirt (pieces, 3, 3), corrected for the light on the cloth (pieces, 3)."""
    tints = tint(np.concatenate([colours, cloths[:, None]], axis=1))
    tints[:, :3, 0] -= LIGHT_SHARE * tints[:, 3:, 0]
    return tints[:, :3]


def with_glare(appearance: Floats, ring: Floats) -> Floats:
    """Return a kit's appearances (GLARES, 3, 3) with a lamp mirrored in its base. `ring` is sRGB from 0 to 1."""
    light = np.array([tint(ring)[0] - appearance[0, 0], 0, 0])
    colours = np.exp((appearance + light) @ np.linalg.inv(OPPONENTS).T) - PEDESTAL
    veils = np.array(GLARES)[:, None, None] * np.array([[1], [1], [0]])  # the statuette mirrors little
    return np.asarray(tint(colours + veils * np.maximum(1 - colours, 0)) - light)


def appearance_noise_of(ring_sigma: float) -> float:
    """Return how many times the usual spread an appearance may be off."""
    return max(1.0, ring_sigma / CLEAR_RING_SIGMA)


def appearance_cost(
    appearances: Floats, others: Floats, appearance_noise: ArrayLike = 1.0, spread: Floats = USUAL_SPREAD
) -> Floats:
    """Return the negative log-odds that appearances (..., 3, 3) are of one kit: about 5 if so, over 15 if not."""
    apart = (((appearances - others) / spread) ** 2).sum(axis=-1) / np.square(appearance_noise)[..., None]
    return np.asarray((STUDENT_DOF + 3) / 2 * np.log1p(apart / STUDENT_DOF).sum(axis=-1))


def pair_appearance_cost(appearance: Floats, other: Floats, appearance_noise: float) -> float:
    """Return `appearance_cost` for one pair. Plain numbers are quicker than arrays for so few."""
    (a, b, c), (d, e, f), (g, h, i) = ((appearance - other) / USUAL_SPREAD).tolist()
    scale = STUDENT_DOF * appearance_noise * appearance_noise
    parts = (1 + (a * a + b * b + c * c) / scale) * (1 + (d * d + e * e + f * f) / scale)
    return (STUDENT_DOF + 3) / 2 * math.log(parts * (1 + (g * g + h * h + i * i) / scale))
