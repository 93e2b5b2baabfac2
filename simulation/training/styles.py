"""Chooses what goes on a table. Some styles are held out whole, to show how the networks cope with the unknown."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from calibration.camera import Camera, Floats
from simulation.scene import furniture, people, pieces, real_hands, shop_pieces
from simulation.scene import solids as s
from simulation.scene.cloth import Cloth
from simulation.scene.light import Lighting, random_lighting
from simulation.scene.material import Material
from simulation.scene.pieces import BallModel, Kit, Piece
from simulation.scene.render import Render

HELD_OUT_FINISH = "banded"


@dataclass(frozen=True)
class Styles:
    material: Material
    finishes: tuple[str, ...]

    @classmethod
    def of(cls, material: Material, held_out: bool) -> Styles:
        taught = tuple(finish for finish in shop_pieces.FINISHES if finish != HELD_OUT_FINISH)
        return cls(material.split(held_out), shop_pieces.FINISHES if held_out else (*taught, "clear", "lacquered"))

    def kit(self, rng: Generator, cloth: Cloth) -> Kit:
        if rng.random() < 0.35:
            return pieces.random_kit(rng)
        return shop_pieces.shop_kit(rng, self.finishes[rng.integers(len(self.finishes))], cloth.colour)

    def ball(self, rng: Generator) -> BallModel:
        """Choose a ball. Sizes are spread evenly, so that the network measures a radius and does not expect one."""
        radius = rng.uniform(8.3, 13.4)
        return shop_pieces.shop_ball(rng, radius) if rng.random() < 0.6 else pieces.random_ball(rng, radius)

    def keeper(self, rng: Generator, place: tuple[float, float], end: int) -> Piece:
        return (shop_pieces.diving_keeper if rng.random() < 0.4 else pieces.keeper)(rng, place, end)

    def goals(self, rng: Generator, cloth: Cloth) -> Floats:
        return (furniture.shop_goals if rng.random() < 0.6 else furniture.goals)(rng, cloth)

    def arm(self, rng: Generator, with_head: bool = False) -> Floats:
        if self.material.rig and rng.random() < 0.65:
            return real_hands.rigged_arm(rng, self.material.rig, with_head)
        return people.arm(rng, with_head)

    def lighting(self, rng: Generator, camera: Camera, focus_mm: Floats) -> Lighting:
        """Choose the light. Sometimes a lamp hangs where the bases round `focus_mm` mirror it into the camera."""
        lighting, rooms = random_lighting(rng), self.material.rooms
        if rng.random() < 0.2:
            x, y = (camera.parallax(focus_mm) + rng.normal(0, 0.08, 2)).tolist()
            mirrored = replace(lighting.lamps[0], slant=(x, y), size=rng.uniform(0.06, 0.35))
            lighting = replace(lighting, lamps=(mirrored, *lighting.lamps[1:]))
        if rooms:
            lighting = replace(lighting, room=np.roll(rooms[rng.integers(len(rooms))], rng.integers(512), axis=1))
        return lighting

    def overlaid(self, rng: Generator, drawn: Render, px_per_mm: float, odds: float) -> Render:
        """Lay the photo of a hand over a render, with probability `odds`."""
        photos = self.material.photos
        if not photos or rng.random() > odds:
            return drawn
        return real_hands.with_photo(rng, drawn, photos[rng.integers(len(photos))], px_per_mm)


def below(camera: Camera, solids: Floats) -> Floats:
    """Drop the solids that rise to a low camera or past it."""
    return np.asarray(solids[s.bounds(solids)[..., 2].max(axis=1) < 0.85 * camera.height_mm])
