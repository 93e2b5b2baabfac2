"""Draws a scene through a camera, in linear light."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from simulation.scene import raycast
from simulation.scene import solids as s
from simulation.scene.cloth import Cloth, noise
from simulation.scene.lettering import adverts
from simulation.scene.light import Lamp, Lighting, Shadows
from simulation.scene.pieces import Piece
from simulation.scene.raycast import Indices, Singles

RAY_GRID = 8  # samples between exactly computed rays; directions are smooth enough to interpolate
TABLE_REACH_MM = 900.0
SKY = Lamp((0.0, 0.0), (0.0, 0.0, 0.0), 0.3)  # stands in for the ambient light that things block


@dataclass(frozen=True, eq=False)
class Scene:
    cloth: Cloth
    lighting: Lighting
    pieces: tuple[Piece, ...]  # numbered from 1 in `Render.owners`
    others: Floats  # goals, barrier, oddments and people

    @property
    def solids(self) -> Floats:
        pieces = (s.owned(piece.solids, n, (*piece.smear_mm, 0)) for n, piece in enumerate(self.pieces, 1))
        return s.join(self.others, *pieces)


@dataclass(frozen=True, eq=False)
class Render:
    light: Singles  # (rows, columns, 3)
    glow: Singles  # the light that falls on anything flat at each pixel, pieces' own shadows apart
    owners: Indices


def window(camera: Camera, left: int, top: int, width: int, height: int) -> Camera:
    """Return the camera that sees just this part of the picture."""
    return replace(camera, size_px=(width, height), centre_px=(camera.centre_px[0] - left, camera.centre_px[1] - top))


def _slants(camera: Camera, fine: int) -> Singles:
    width, height = camera.size_px[0] * fine, camera.size_px[1] * fine
    across, down = (((np.arange(-1, n // RAY_GRID + 2) + 0.5) * RAY_GRID) / fine - 0.5 for n in (width, height))
    coarse = camera.rays(np.dstack(np.meshgrid(across, down))).astype(np.float32)
    rays = cv2.resize(coarse, None, fx=RAY_GRID, fy=RAY_GRID)[RAY_GRID:, RAY_GRID:][:height, :width]
    fall = np.minimum(rays[..., 2], -0.02)
    return np.asarray(cv2.merge([rays[..., 0] / fall, rays[..., 1] / fall]), np.float32)


def _shade(
    scene: Scene, albedo: Singles, normal: Singles, finish: Singles, eye: Singles, lit: list[Singles], behind: Singles
) -> Singles:
    """Shade points on solids. `finish` has their columns from GLOSS to CLEAR, and `behind` is the cloth's light."""
    gloss, (mirror, metal, clear) = finish[:, 0], finish.T[1:, :, None]
    normal *= np.sign(np.einsum("ij,ij->i", normal, eye))[:, None]
    up = (1 + normal[:, 2:]) / 2
    light = scene.lighting.ambient * (0.15 + 0.85 * up) + (1 - up) * np.array(scene.cloth.colour, np.float32) * 0.7
    shine = np.zeros_like(light)
    for lamp, share in zip(scene.lighting.lamps, lit, strict=True):
        power = np.array(lamp.power, np.float32) / max(float(lamp.direction[2]), 0.55)
        light += (np.maximum(normal @ lamp.direction, 0) * share)[:, None] * power
        half = eye + lamp.direction
        facing = np.einsum("ij,ij->i", normal, half) / np.sqrt(np.einsum("ij,ij->i", half, half))
        shine += (np.exp((facing - 1) * (12 + 110 * gloss)) * gloss * share)[:, None] * power
    light = albedo * light * (1 - 0.75 * metal) * (1 - clear) + behind * clear * np.sqrt(albedo) + shine
    shiny = np.flatnonzero(mirror + metal)
    cosine = np.einsum("ij,ij->i", normal[shiny], eye[shiny])[:, None]
    fresnel = mirror[shiny] * (1 + 6 * (1 - cosine) ** 4)
    room = scene.lighting.reflected(2 * cosine * normal[shiny] - eye[shiny])
    light[shiny] += room * fresnel + np.minimum(room, 3) * metal[shiny] * albedo[shiny]
    return np.asarray(light, np.float32)


def render(scene: Scene, camera: Camera, fine: int = 2) -> Render:
    """Render a scene with `fine` by `fine` samples a pixel."""
    solids, lighting = scene.solids, scene.lighting
    back, corners = raycast.inverses(solids), s.bounds(solids)
    slants = _slants(camera, fine)
    x, y = (camera.position_mm[k] - slants[..., k] * camera.height_mm for k in (0, 1))
    corners_px = (camera.to_pixels(corners[..., :2], corners[..., 2]) + 0.5) * fine - 0.5
    hit, height = raycast.cast(solids, back, raycast.boxes(corners_px, *x.shape[::-1]), cv2.merge([x, y]), slants)
    owners = raycast.owners(solids, hit)

    middle = (*np.clip(camera.to_cloth(np.divide(camera.size_px, 2)), -TABLE_REACH_MM, TABLE_REACH_MM), 0.0)
    sample_mm = float(math.dist(camera.position_mm, middle) / camera.focal_px / fine)
    region = np.clip([(x.min(), y.min()), (x.max(), y.max())], -TABLE_REACH_MM, TABLE_REACH_MM)
    opaque = solids[:, s.CLEAR] < 0.5
    casting = solids[opaque], back[opaque], corners[opaque]
    sky, *shadows = (
        Shadows(*casting, lamp, region, max(2 * sample_mm, 1.6 if lamp is SKY else 0.9))
        for lamp in (SKY, *lighting.lamps)
    )
    powers = np.array([(lighting.ambient,) * 3, *(lamp.power for lamp in lighting.lamps)]).T

    def mix(shares: list[Singles]) -> Singles:
        return np.asarray(cv2.transform(cv2.merge(shares), powers), np.float32)

    # Shadows on the cloth are smooth, so one look-up a pixel is enough.
    cx, cy = (np.asarray(cv2.resize(v, camera.size_px, interpolation=cv2.INTER_AREA), np.float32) for v in (x, y))
    on_cloth = mix([1 - lighting.contact * (1 - sky.on_cloth(cx, cy)), *(each.on_cloth(cx, cy) for each in shadows)])
    light = scene.cloth.albedo(x, y, sample_mm) * cv2.resize(on_cloth, x.shape[::-1])

    rows, columns = (index.astype(np.int32) for index in np.nonzero(hit >= 0))
    which, z, slant = hit[rows, columns], height[rows, columns], slants[rows, columns]
    points = np.column_stack([x[rows, columns] + slant[:, 0] * z, y[rows, columns] + slant[:, 1] * z, z])
    albedo, normal = raycast.surfaces(solids, back, which, rows, columns, points, adverts())
    eye = np.column_stack([slant, np.ones_like(z)]) / np.sqrt(1 + slant[:, :1] ** 2 + slant[:, 1:] ** 2)
    lit = [each.on_solids(points, owners[rows, columns] == s.PERSON) for each in shadows]
    finish = solids[:, s.GLOSS : s.VELOCITY].astype(np.float32)[which]
    light[rows, columns] = _shade(scene, albedo, normal, finish, eye, lit, light[rows, columns])

    spread = np.clip(cx * lighting.falloff[0] + cy * lighting.falloff[1], -0.9, 0.6)
    uneven = np.exp(spread + lighting.patchiness * noise(cx, cy, 90, scene.cloth.seed + 7))[..., None]
    return Render(
        np.asarray(cv2.resize(light, camera.size_px, interpolation=cv2.INTER_AREA) * uneven, np.float32),
        mix([np.ones_like(cx), *(each.of_people(cx, cy) for each in shadows)]) * uneven,
        owners[fine // 2 :: fine, fine // 2 :: fine],
    )
