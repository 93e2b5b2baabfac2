"""The few shapes from which every scene is built, packed as rows of numbers for the ray caster."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from calibration.camera import Floats

Colour = tuple[float, float, float]  # linear albedo

# Each shape is a unit shape in its own space.
SPHERE, CONE, DISC, SHEET, TRIANGLE = range(5)
# How a surface mixes its two colours.
PLAIN, HOOPS, STRIPES, PANELS, SEAMS, BLOTCHES, MOTTLE, BLOCKS, PRINT, NET, DIAMOND_NET = range(11)
# Columns of a row. PLACEMENT is a 3x4 matrix from the shape's space to the table's.
SHAPE, TAPER, PLACEMENT, COLOUR, SECOND, PATTERN, SCALE, SHARE, GLOSS, MIRROR, METAL, CLEAR, VELOCITY, OWNER = (
    0, 1, 2, 14, 17, 20, 21, 22, 23, 24, 25, 26, 27, 30,
)  # fmt: skip
# A triangle has a colour and a normal at each corner. The normals are in its own space, so they turn with it.
CORNER_COLOURS, CORNER_NORMALS, COLUMNS = 31, 40, 49
# Owners that are not pieces; a piece's owner is its number, from 1.
CLOTH, FURNITURE, BARRIER, PERSON = 0, -1, -2, -3


@dataclass(frozen=True)
class Surface:
    colour: Colour
    second: Colour = (0.0, 0.0, 0.0)
    pattern: int = PLAIN
    scale: float = 1.0  # repeats per unit of the shape; per millimetre from MOTTLE on
    share: float = 0.5  # of the second colour, or of a net's thread
    gloss: float = 0.0
    mirror: float = 0.0  # how much of the room and its lamps it reflects sharply
    metal: float = 0.0  # how much of its colour comes from reflection, not from scattering
    clear: float = 0.0  # how much of the cloth shows through it


def _row(shape: int, axes: ArrayLike, origin: ArrayLike, surface: Surface, taper: float = 1.0) -> Floats:
    row = np.zeros((1, COLUMNS))
    row[0, SHAPE], row[0, TAPER], row[0, OWNER] = shape, taper, FURNITURE
    placement = row[0, PLACEMENT:COLOUR].reshape(3, 4)
    placement[:, :3], placement[:, 3] = np.transpose(axes), origin
    row[0, COLOUR:VELOCITY] = (
        *surface.colour, *surface.second, surface.pattern, surface.scale, surface.share, surface.gloss,
        surface.mirror, surface.metal, surface.clear,
    )  # fmt: skip
    return row


def _square_to(direction: Floats) -> tuple[Floats, Floats]:
    x, y, z = direction / np.sqrt(direction @ direction)
    first = np.array([-y, x, 0.0]) if abs(z) < 0.9 else np.array([z, 0.0, -x])
    a, b, c = first = first / np.sqrt(first @ first)
    return first, np.array([y * c - z * b, z * a - x * c, x * b - y * a])


def ellipsoid(centre: ArrayLike, radii: ArrayLike, surface: Surface) -> Floats:
    return _row(SPHERE, np.eye(3) * np.asarray(radii), centre, surface)


def rod(start: ArrayLike, end: ArrayLike, radius: float, surface: Surface, end_radius: float | None = None) -> Floats:
    """Return an open tube."""
    along = np.subtract(end, start, dtype=np.float64)
    first, second = _square_to(along)
    return _row(CONE, [first * radius, second * radius, along], start, surface, (end_radius or radius) / radius)


def limb(joints: Sequence[ArrayLike] | Floats, radii: Sequence[float], surface: Surface) -> Floats:
    """Return tubes from joint to joint, rounded at each."""
    points = list(zip(joints, radii, strict=True))
    tubes = [rod(a, b, ra, surface, rb) for (a, ra), (b, rb) in pairwise(points)]
    return join(*tubes, *(ellipsoid(joint, radius, surface) for joint, radius in points))


def disc(height: float, radius: float, surface: Surface) -> Floats:
    return _row(DISC, np.diag([radius, radius, 1.0]), (0, 0, height), surface)


def lathe(profile: Sequence[tuple[float, float]], surface: Surface) -> Floats:
    """Return the wall that (radius, height) points sweep round the vertical."""
    return join(*(rod((0, 0, za), (0, 0, zb), ra, surface, rb) for (ra, za), (rb, zb) in pairwise(profile)))


def sheet(corner: ArrayLike, first: ArrayLike, second: ArrayLike, surface: Surface) -> Floats:
    (a, b, c), (d, e, f) = np.asarray(first, dtype=np.float64), np.asarray(second, dtype=np.float64)
    normal = np.array([b * f - c * e, c * d - a * f, a * e - b * d])
    return _row(SHEET, [(a, b, c), (d, e, f), normal / np.sqrt(normal @ normal)], corner, surface)


def mesh(corners: Floats, normals: Floats, albedos: Floats, gloss: float) -> Floats:
    """Return smoothly shaded triangles. Each array is (triangles, 3 corners, 3)."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    across = np.cross(first, second)
    areas = np.linalg.norm(across, axis=1, keepdims=True)
    placements = np.stack([first, second, across / np.maximum(areas, 1e-9), corners[:, 0]], axis=2)
    rows = np.zeros((len(corners), COLUMNS))
    rows[:, SHAPE], rows[:, TAPER], rows[:, OWNER], rows[:, GLOSS] = TRIANGLE, 1.0, FURNITURE, gloss
    rows[:, PLACEMENT:COLOUR] = placements.reshape(-1, 12)
    rows[:, CORNER_COLOURS:CORNER_NORMALS] = albedos.reshape(-1, 9)
    rows[:, CORNER_NORMALS:] = (normals @ placements[:, :, :3]).reshape(-1, 9)
    return np.asarray(rows[areas[:, 0] > 1e-3])


def box(low: ArrayLike, high: ArrayLike, sides: Surface, top: Surface | None = None) -> Floats:
    """Return a box that is open underneath, where nothing looks."""
    corner = np.minimum(low, high)
    x, y, z = np.diag(np.abs(np.subtract(high, low)))
    walls = [(corner, x), (corner + y, x), (corner, y), (corner + x, y)]
    return join(*(sheet(start, along, z, sides) for start, along in walls), sheet(corner + z, x, y, top or sides))


def join(*parts: Floats) -> Floats:
    return np.concatenate(parts) if parts else np.zeros((0, COLUMNS))


def turn(about_z: float, about_y: float = 0.0, about_x: float = 0.0) -> Floats:
    """Return a rotation: about x first, then y, then z."""
    (cz, cy, cx), (sz, sy, sx) = np.cos([about_z, about_y, about_x]), np.sin([about_z, about_y, about_x])
    z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return np.asarray(z @ [[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]] @ [[1, 0, 0], [0, cx, -sx], [0, sx, cx]])


def moved(solids: Floats, shift: ArrayLike, rotation: Floats | None = None) -> Floats:
    """Return a copy, turned about the origin and then shifted."""
    placements = solids[:, PLACEMENT:COLOUR].reshape(-1, 3, 4)
    placements = placements.copy() if rotation is None else rotation @ placements
    placements[:, :, 3] += np.asarray(shift)
    result = solids.copy()
    result[:, PLACEMENT:COLOUR] = placements.reshape(-1, 12)
    return result


def owned(solids: Floats, owner: int, smear_mm: ArrayLike = (0.0, 0.0, 0.0)) -> Floats:
    """Return a copy that belongs to one owner, and travels `smear_mm` while the shutter is open."""
    result = solids.copy()
    result[:, OWNER], result[:, VELOCITY:OWNER] = owner, smear_mm
    return result


def bounds(solids: Floats) -> Floats:
    """Return points (solids, 16, 3) that enclose each solid for the whole exposure."""
    cube = np.array([(x, y, z) for x in (-1.0, 1.0) for y in (-1.0, 1.0) for z in (-1.0, 1.0)])
    shape = solids[:, SHAPE, None]
    local = np.tile(cube, (len(solids), 1, 1))
    local[..., 2] = np.where(shape == SPHERE, local[..., 2], np.where(shape == CONE, local[..., 2] > 0, 0))
    local[..., :2] *= np.maximum(solids[:, TAPER], 1)[:, None, None]
    local[..., :2] = np.where(shape[..., None] >= SHEET, local[..., :2] > 0, local[..., :2])
    placements = solids[:, PLACEMENT:COLOUR].reshape(-1, 3, 4)
    points = local @ placements[:, :, :3].transpose(0, 2, 1) + placements[:, None, :, 3]
    smear = solids[:, None, VELOCITY:OWNER] / 2
    return np.concatenate([points - smear, points + smear], axis=1)
