"""Renders photos and clips of a scripted table, with exact ground truth, for the tests."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.camera import Camera, Floats
from simulation.scene import cameras, colours, furniture, people, pieces
from simulation.scene import solids as s
from simulation.scene.cloth import Cloth, random_cloth
from simulation.scene.light import Lamp, Lighting
from simulation.scene.pieces import BallModel, Kit, Piece
from simulation.scene.raycast import Singles
from simulation.scene.render import Scene, render, window
from simulation.scene.sensor import Sensor
from vision.frame import Pixels

Point = tuple[float, ...]  # x, y and, for something lifted, its height off the cloth
Path = Callable[[float], Point | None]  # None while it is not there

HUES = {"home": (0, 0.85, 0.85), "away": (220, 0.8, 0.85), "spare": (52, 0.9, 0.95)}
REDRAW_MARGIN_PX = 12


def path(*steps: tuple[float, Point] | tuple[float, Point, str]) -> Path:
    """Return a path through (time, point) steps: steady, or slowing evenly to a stop at a step marked "roll"."""

    def at(t: float) -> Point:
        later = next((n for n, step in enumerate(steps) if step[0] > t), None)
        if not later:
            return steps[-1 if later is None else 0][1]
        (start, first, *_), (stop, second, *manner) = steps[later - 1], steps[later]
        share = (t - start) / (stop - start)
        share = 1 - (1 - share) ** 2 if manner else share
        return tuple(a + (b - a) * share for a, b in zip((*first, 0)[:3], (*second, 0)[:3], strict=True))

    return at


@dataclass(frozen=True)
class Actor:
    part: str  # "home", "away", "spare", "ball", "orange ball", "keeper" or "hand"
    where: Point | Path
    lying: bool = False
    from_angle: float = -np.pi / 2  # where a hand's arm comes from

    def at(self, t: float) -> Floats | None:
        point = self.where(t) if callable(self.where) else self.where
        return None if point is None else np.array((*point, 0.0)[:3], float)


@dataclass(frozen=True, eq=False)
class Studio:
    """One table, its light and its camera. Home is red, away blue, and a spare yellow."""

    seed: int
    cloth: Cloth
    lighting: Lighting
    camera: Camera
    fixtures: Floats
    kits: Mapping[str, Kit]
    balls: Mapping[str, BallModel]
    arm: Floats
    sensor: Sensor = field(default_factory=Sensor)

    @classmethod
    def build(cls, seed: int, size_px: tuple[int, int] = (1440, 960), tilt_degrees: float = 2.0) -> Studio:
        """Return a 1200 by 800 mm pitch under a camera 1350 mm away."""
        rng = np.random.default_rng([seed, 7])
        green = colours.from_hsv(rng.uniform(100, 150), rng.uniform(0.5, 0.8), rng.uniform(0.35, 0.55))
        cloth = replace(
            random_cloth(rng, busy=False),
            length_mm=1200.0,
            width_mm=800.0,
            line_mm=2.2,
            surround_mm=90.0,
            colour=green,
            paint=colours.white(rng),
            wear=0.05,
        )
        lamp = Lamp((rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)), (0.5, 0.5, 0.5), 0.12)
        scale = min(size_px[0] / 1500, size_px[1] / 1020) * (1 - tilt_degrees / 250)
        camera = cameras.aimed(size_px, scale, 1350, np.radians(tilt_degrees), 0.02, rng.normal(0, 0.015), 0.02)
        balls = {
            name: BallModel(s.ellipsoid((0, 0, 0), 11, s.Surface(colour, gloss=0.3)), 11.0, colour)
            for name, colour in (("ball", colours.white(rng)), ("orange ball", colours.from_hsv(28, 0.95, 1)))
        }
        return cls(
            seed,
            cloth,
            Lighting((lamp,), 0.5, (1e-4, -1e-4), 0.02, 0.5),
            camera,
            s.join(furniture.goals(rng, cloth), furniture.barrier(rng, cloth)),
            {name: pieces.random_kit(rng, colours.from_hsv(*hue)) for name, hue in HUES.items()},
            balls,
            people.arm(rng),
        )

    def _solids(self, number: int, actor: Actor, t: float, exposure_s: float) -> Floats:
        here = actor.at(t)
        if here is None:
            return s.join()
        opened, closed = (actor.at(t + side * exposure_s / 2) for side in (-1, 1))
        smear = np.zeros(3) if opened is None or closed is None else closed - opened
        if actor.part == "hand":
            return s.owned(people.reaching(self.arm, tuple(here), actor.from_angle), s.PERSON, smear)
        rng, place = np.random.default_rng([self.seed, number]), (float(here[0]), float(here[1]))
        piece: Piece
        if actor.part == "keeper":
            piece = pieces.keeper(rng, place, int(np.sign(place[0])))
        elif actor.part in self.balls:
            piece = pieces.ball(self.balls[actor.part], place, (0, 0, 0))
        elif actor.lying:
            piece = pieces.lying(self.kits[actor.part], place, rng)
        else:
            piece = pieces.standing(self.kits[actor.part], place, rng.uniform(0, 6.3))
        return s.owned(s.moved(piece.solids, (0, 0, here[2])), number + 1, smear)

    def _draw(self, cast: Sequence[Floats], camera: Camera) -> Singles:
        return render(Scene(self.cloth, self.lighting, (), s.join(self.fixtures, *cast)), camera).light

    def _footprint(self, solids: Floats) -> list[tuple[int, int, int, int]]:
        """Return the pixels that some solids and their shadows could touch."""
        if not len(solids):
            return []
        points = s.bounds(solids).reshape(-1, 3)
        shadows = [points[:, :2] - points[:, 2:] * lamp.slant for lamp in self.lighting.lamps]
        pixels = np.concatenate(
            [self.camera.to_pixels(points[:, :2], points[:, 2]), *map(self.camera.to_pixels, shadows)]
        )
        left, top = np.clip(pixels.min(axis=0) - REDRAW_MARGIN_PX, 0, self.camera.size_px).astype(int).tolist()
        right, bottom = np.clip(pixels.max(axis=0) + REDRAW_MARGIN_PX, 0, self.camera.size_px).astype(int).tolist()
        return [(left, top, right, bottom)] if right > left and bottom > top else []

    def photo(self, actors: Sequence[Actor], t: float = 0.0) -> Pixels:
        light = self._draw([self._solids(n, actor, t, 0.0) for n, actor in enumerate(actors)], self.camera)
        return self.sensor.capture(light, np.random.default_rng(self.seed))

    def film(
        self, actors: Sequence[Actor], seconds: float, fps: float = 30.0, exposure_s: float = 0.002
    ) -> Iterator[tuple[float, Pixels]]:
        """Yield times and RGB frames. Only what moved is rendered again."""
        rng = np.random.default_rng(self.seed)
        width, height = self.camera.size_px
        specks = np.clip(rng.normal(8, 1.5, (height + 64, width, 3)), 0, 16).astype(np.uint8)
        picture = np.zeros((height, width, 3), np.uint8)
        before: list[Floats] = []
        for t in (np.arange(round(seconds * fps)) / fps).tolist():
            cast = [self._solids(n, actor, t, exposure_s) for n, actor in enumerate(actors)]
            moved = [pair for pair in zip(before, cast, strict=False) if not np.array_equal(*pair)]
            boxes = (
                [box for pair in moved for box in self._footprint(s.join(*pair))] if before else [(0, 0, width, height)]
            )
            for left, top, right, bottom in boxes:
                light = self._draw(cast, window(self.camera, left - 4, top - 4, right - left + 8, bottom - top + 8))
                toned = self.sensor.tone(np.asarray(cv2.GaussianBlur(light, (0, 0), self.sensor.blur_px), np.float32))
                picture[top:bottom, left:right] = cv2.convertScaleAbs(toned[4:-4, 4:-4], alpha=255)
            before, shift = cast, rng.integers(64)
            yield t, np.asarray(cv2.addWeighted(picture, 1, specks[shift : shift + height], 1, -7.5), np.uint8)
