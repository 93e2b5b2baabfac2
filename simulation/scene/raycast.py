"""Compiled loops that find which solid each ray meets, and its colour there."""

from __future__ import annotations

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from calibration.camera import Floats
from simulation.scene import solids as s
from simulation.scene.solids import (
    BLOCKS,
    BLOTCHES,
    COLOUR,
    CONE,
    CORNER_COLOURS,
    CORNER_NORMALS,
    DIAMOND_NET,
    DISC,
    HOOPS,
    MOTTLE,
    NET,
    PANELS,
    PATTERN,
    PLACEMENT,
    PRINT,
    SCALE,
    SEAMS,
    SECOND,
    SHAPE,
    SHARE,
    SPHERE,
    STRIPES,
    TAPER,
    TRIANGLE,
    VELOCITY,
)
from vision.frame import Pixels

Singles = NDArray[np.float32]
Indices = NDArray[np.int32]
Row = tuple[float, float, float, float]
Matrix = tuple[Row, Row, Row]
Form = tuple[float, float, float, float, float, float]  # shape, taper, pattern, a net's meshes each way and its thread

MISS = 1e9
_GOLD = (1 + 5**0.5) / 2
# The six axes through a football's twelve dark panels.
_PANEL_AXES = np.array([np.roll((0, 1, sign * _GOLD), k) for k in range(3) for sign in (1, -1)]) / math.hypot(1, _GOLD)


def inverses(solids: Floats) -> Floats:
    """Return the matrices (solids, 3, 4) from the table's space to each shape's own."""
    placements = solids[:, PLACEMENT:COLOUR].reshape(-1, 3, 4)
    back = np.linalg.inv(placements[:, :, :3])
    return np.concatenate([back, -back @ placements[:, :, 3:]], axis=2)


def boxes(corners_px: Floats, width: int, height: int) -> Indices:
    """Return the left, top, right and bottom of the samples that each solid could cover."""
    low, high = np.floor(corners_px.min(axis=1)) - 2, np.ceil(corners_px.max(axis=1)) + 3
    return np.asarray(np.clip(np.hstack([low, high]), 0, (width, height, width, height)), np.int32)


def owners(solids: Floats, hit: Indices) -> Indices:
    return np.asarray(np.append(solids[:, s.OWNER], s.CLOTH).astype(np.int32)[hit])


@njit(cache=True, fastmath=True, inline="always")
def _moment(row: int, column: int) -> float:
    """Return when in the exposure a sample is taken, from -0.5 to 0.5. Neighbours are spread evenly."""
    return (row * 0.7548776662 + column * 0.5698402910) % 1.0 - 0.5


@njit(cache=True, fastmath=True, inline="always")
def _unpack(m: Floats) -> Matrix:
    """Return a matrix as plain numbers, which stay in registers through the loops."""
    return (
        (m[0, 0], m[0, 1], m[0, 2], m[0, 3]),
        (m[1, 0], m[1, 1], m[1, 2], m[1, 3]),
        (m[2, 0], m[2, 1], m[2, 2], m[2, 3]),
    )


@njit(cache=True, fastmath=True, inline="always")
def _apply(m: Matrix, x: float, y: float, z: float, w: float) -> tuple[float, float, float]:
    return (
        m[0][0] * x + m[0][1] * y + m[0][2] * z + m[0][3] * w,
        m[1][0] * x + m[1][1] * y + m[1][2] * z + m[1][3] * w,
        m[2][0] * x + m[2][1] * y + m[2][2] * z + m[2][3] * w,
    )


@njit(cache=True, fastmath=True, inline="always")
def _form(solid: Floats) -> Form:
    p, scale = PLACEMENT, solid[SCALE]
    across = math.sqrt(solid[p] ** 2 + solid[p + 4] ** 2 + solid[p + 8] ** 2) * scale
    along = math.sqrt(solid[p + 1] ** 2 + solid[p + 5] ** 2 + solid[p + 9] ** 2) * scale
    return solid[SHAPE], solid[TAPER], solid[PATTERN], across, along, solid[SHARE]


@njit(cache=True, fastmath=True, inline="always")
def _intersect(form: Form, origin: tuple[float, float, float], direction: tuple[float, float, float]) -> float:
    """Return how far along a ray, given in the shape's own space, the shape is."""
    (shape, taper, pattern, meshes_across, meshes_along, thread), (ox, oy, oz), (dx, dy, dz) = form, origin, direction
    if shape == SPHERE:
        a, b = dx * dx + dy * dy + dz * dz, ox * dx + oy * dy + oz * dz
        root = b * b - a * (ox * ox + oy * oy + oz * oz - 1)
        return (-b - math.sqrt(root)) / a if root > 0 else MISS
    if shape == CONE:
        radius, widening = 1 + (taper - 1) * oz, (taper - 1) * dz
        a, b = dx * dx + dy * dy - widening * widening, ox * dx + oy * dy - radius * widening
        root = b * b - a * (ox * ox + oy * oy - radius * radius)
        if root <= 0 or abs(a) < 1e-14:
            return MISS
        first, second = (-b - math.sqrt(root)) / a, (-b + math.sqrt(root)) / a
        return min(first if 0 <= oz + first * dz <= 1 else MISS, second if 0 <= oz + second * dz <= 1 else MISS)
    if abs(dz) < 1e-12:
        return MISS
    far = -oz / dz
    x, y = ox + far * dx, oy + far * dy
    if shape == DISC:
        return far if x * x + y * y <= 1 else MISS
    if shape == TRIANGLE:
        return far if x >= 0 and y >= 0 and x + y <= 1 else MISS
    if not (0 <= x <= 1 and 0 <= y <= 1):
        return MISS
    x, y = x * meshes_across, y * meshes_along
    if pattern == DIAMOND_NET:
        x, y = (x + y) * 0.707, (x - y) * 0.707
    return far if pattern < NET or x - math.floor(x) < thread or y - math.floor(y) < thread else MISS


@njit(cache=True, fastmath=True, error_model="numpy")
def cast(solids: Floats, back: Floats, extents: Indices, feet: Singles, slants: Singles) -> tuple[Indices, Singles]:
    """Return the highest solid on each ray (-1 for none) and its height.

    A ray meets the cloth at its foot and moves by its slant for each millimetre up.
    """
    hit = np.full(feet.shape[:2], -1, np.int32)
    height = np.zeros(feet.shape[:2], np.float32)
    for n in range(len(solids)):
        solid, form, m = solids[n], _form(solids[n]), _unpack(back[n])
        vx, vy, vz = solid[VELOCITY], solid[VELOCITY + 1], solid[VELOCITY + 2]
        still = vx == 0 and vy == 0 and vz == 0
        for row in range(extents[n, 1], extents[n, 3]):
            for column in range(extents[n, 0], extents[n, 2]):
                when = 0.0 if still else _moment(row, column)
                origin = _apply(m, feet[row, column, 0] - vx * when, feet[row, column, 1] - vy * when, -vz * when, 1.0)
                # Downwards from the foot, so the least distance is the greatest height.
                z = -_intersect(form, origin, _apply(m, -slants[row, column, 0], -slants[row, column, 1], -1.0, 0.0))
                if z > height[row, column]:
                    hit[row, column], height[row, column] = n, z
    return hit, height


@njit(cache=True, fastmath=True, inline="always")
def _noise(x: float, y: float, z: float) -> float:
    """Return smooth value noise between 0 and 1, which changes about once a unit."""
    i, j, k = math.floor(x), math.floor(y), math.floor(z)
    total = 0.0
    for corner in range(8):
        a, b, c = corner & 1, (corner >> 1) & 1, corner >> 2
        mixed = ((i + a) * 73856093) ^ ((j + b) * 19349663) ^ ((k + c) * 83492791)
        value = (((mixed ^ (mixed >> 13)) * 1274126177) >> 16 & 1023) / 1023
        total += value * (1 - abs(x - i - a)) * (1 - abs(y - j - b)) * (1 - abs(z - k - c))
    return total


@njit(cache=True, fastmath=True, inline="always")
def _second_share(
    solid: Floats, local: tuple[float, float, float], world: tuple[float, float, float], adverts: Pixels
) -> float:
    (x, y, z), pattern, scale, share = local, solid[PATTERN], solid[SCALE], solid[SHARE]
    if pattern == HOOPS or pattern == STRIPES:  # noqa: SIM109 (the compiler needs one type)
        return 1.0 if ((z if pattern == HOOPS else x) * scale + share / 2) % 1.0 < share else 0.0
    if pattern == PANELS or pattern == SEAMS:  # noqa: SIM109
        nearest = 0.0
        for axis in _PANEL_AXES:
            nearest = max(nearest, abs(axis[0] * x + axis[1] * y + axis[2] * z))
        reach = (1 - nearest) / 0.2  # 0 in a panel's middle, 1 where three meet
        return 1.0 if reach < share and (pattern == PANELS or reach > share * 0.5) else 0.0
    if pattern == BLOTCHES:
        return 1.0 if _noise(x * scale + 9, y * scale + 5, z * scale + 7.5) < share else 0.0
    if pattern == MOTTLE:
        value = _noise(world[0] * scale, world[1] * scale, world[2] * scale)
        return float(min(1.0, max(0.0, (share - value) * 5 + 0.5)))
    if pattern == BLOCKS or pattern == PRINT:  # noqa: SIM109
        form = _form(solid)
        _, _, _, across, down, _ = form
        a, b = math.floor(abs(x * across) + share * 7919), math.floor(abs(y * down) + share * 104729)
        if pattern == PRINT:
            return float(adverts[b % adverts.shape[0], a % adverts.shape[1]] / 255)
        return 1.0 if _noise(a, b, 0.0) < share else 0.0
    return 0.0


@njit(cache=True, fastmath=True, inline="always")
def _between_corners(solid: Floats, at: int, x: float, y: float) -> tuple[float, float, float]:
    """Interpolate the three values that a triangle stores for each corner, from column `at` on."""
    rest = 1 - x - y
    return (
        solid[at] * rest + solid[at + 3] * x + solid[at + 6] * y,
        solid[at + 1] * rest + solid[at + 4] * x + solid[at + 7] * y,
        solid[at + 2] * rest + solid[at + 5] * x + solid[at + 8] * y,
    )


@njit(cache=True, fastmath=True, error_model="numpy")
def surfaces(
    solids: Floats, back: Floats, hit: Indices, rows: Indices, columns: Indices, points: Singles, adverts: Pixels
) -> tuple[Singles, Singles]:
    """Return the albedo and the unit normal at points on solids."""
    albedo, normal = np.empty((len(hit), 3), np.float32), np.empty((len(hit), 3), np.float32)
    for n in range(len(hit)):
        solid, m, when = solids[hit[n]], _unpack(back[hit[n]]), _moment(rows[n], columns[n])
        world = (
            points[n, 0] - solid[VELOCITY] * when,
            points[n, 1] - solid[VELOCITY + 1] * when,
            points[n, 2] - solid[VELOCITY + 2] * when,
        )
        x, y, z = local = _apply(m, world[0], world[1], world[2], 1.0)
        share = _second_share(solid, local, world, adverts)
        for k in range(3):
            albedo[n, k] = solid[COLOUR + k] * (1 - share) + solid[SECOND + k] * share
        if solid[SHAPE] == TRIANGLE:
            albedo[n, 0], albedo[n, 1], albedo[n, 2] = _between_corners(solid, CORNER_COLOURS, x, y)
            x, y, z = _between_corners(solid, CORNER_NORMALS, x, y)
        elif solid[SHAPE] == CONE:
            z = (1 - solid[TAPER]) * (1 + (solid[TAPER] - 1) * z)
        elif solid[SHAPE] != SPHERE:
            x, y, z = 0.0, 0.0, 1.0
        for k in range(3):
            normal[n, k] = m[0][k] * x + m[1][k] * y + m[2][k] * z
        length = math.sqrt(normal[n, 0] ** 2 + normal[n, 1] ** 2 + normal[n, 2] ** 2) + 1e-12
        for k in range(3):
            normal[n, k] /= length
    return albedo, normal
