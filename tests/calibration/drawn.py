"""Draws a simple table through a known camera, so that every measurement has a truth."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import cv2
import numpy as np

from calibration import Camera


def look(position, target=(0, 0), focal=1000.0, size=(1280, 720), roll=0.0, distortion=(0.0, 0.0)):
    """With no roll, +x runs to the right of the picture."""
    ahead = np.subtract((*target, 0.0), position)
    ahead /= np.linalg.norm(ahead)
    right = np.array([np.cos(np.radians(roll)), np.sin(np.radians(roll)), 0])
    right -= ahead * (right @ ahead)
    right /= np.linalg.norm(right)
    rotation = cv2.Rodrigues(np.array([right, np.cross(ahead, right), ahead]))[0].ravel()
    return Camera(size, focal, ((size[0] - 1) / 2, (size[1] - 1) / 2), tuple(rotation), tuple(position), distortion)


OVERHEAD = look((20, -15, 1300), (25, -20), roll=2)


@lru_cache(4)
def _places(camera):
    columns, rows = camera.size_px
    places = camera.to_cloth(np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1))
    return np.ascontiguousarray(np.clip(places, -9000, 9000).transpose(2, 0, 1), np.float32)


@dataclass(frozen=True)
class Drawn:
    camera: Camera = OVERHEAD
    length: float = 1200
    width: float = 800
    line: float = 2.5
    shooting: tuple = (-300, 300)
    bow: float = 0  # of the shooting lines, at their middles
    circle: float = 90
    area: tuple = (170, 440)
    box: tuple = (60, 240)
    spot: float = 120
    arc: float = 0  # the penalty arcs' radius
    cloth: tuple = (40, 115, 55)
    paint: tuple = (225, 225, 220)
    chequers: float = 0
    stripes: float = 0  # whose edges lie under the goal, shooting and centre lines
    goals: bool = True
    goal: tuple = (0, 125, 35)  # its middle, its width between the posts, and the depth of its roof
    rails: bool = False  # along the cloth from each post, under the side netting
    figures: int = 20
    covers: tuple = ()  # (x0, y0, x1, y1) in mm
    blur: float = 0.6
    noise: float = 2
    seed: int = 0

    def but(self, **changes):
        return replace(self, **changes)

    def shooting_x(self, which, y):
        return self.shooting[which] + self.bow * (1 - (2 * y / self.width) ** 2)

    def picture(self):
        return _picture(self).copy()

    def draw(self):
        random = np.random.default_rng(self.seed)
        columns, rows = self.camera.size_px
        x, y = _places(self.camera)
        cloth, paint = (np.float32(colour) ** 2.2 for colour in (self.cloth, self.paint))
        light = cloth * (1 + self.chequers * ((x // 75 + y // 75) % 2))[..., None]
        light *= 1 + self.stripes * (x // (self.length / 12) % 2)[..., None]
        light += self._paint(x, y)[..., None] * (paint - light)
        beyond = np.maximum(abs(x) - self.length / 2, abs(y) - self.width / 2)
        light[beyond > 80] = np.float32((120, 110, 100)) ** 2.2
        light[(beyond > 80) & ((x % 200 < 5) | (y % 200 < 5))] = 200**2.2
        light[(beyond > 80) & (beyond < 85)] = 230**2.2
        rgb = (cv2.GaussianBlur(light, (0, 0), self.blur) ** (1 / 2.2)).round().astype(np.uint8)
        self._things(rgb, random)
        return np.clip(rgb + self.noise * random.standard_normal((rows, columns, 1)), 0, 255).round().astype(np.uint8)

    def _paint(self, x, y):
        def band(off):
            pixel = np.hypot(*np.gradient(off)) + 1e-6
            return np.clip((off + self.line / 2) / pixel + 0.5, 0, 1) - np.clip(
                (off - self.line / 2) / pixel + 0.5, 0, 1
            )

        deep, wide, half = self.length / 2 - abs(x), abs(y), self.line / 2
        markings = [band(x) * (wide < self.width / 2)]
        markings += [band(x - self.shooting_x(n, y)) * (wide < self.width / 2) for n in range(len(self.shooting))]
        for depth, width in filter(None, ((self.line, self.width), self.area, self.box)):
            markings.append(band(deep - depth + half) * (wide < width / 2))
            markings.append(band(wide - width / 2 + half) * (deep > 0) * (deep < (depth if depth > 10 else 9000)))
        if self.circle:
            markings.append(band(np.hypot(x, y) - self.circle + half))
        if self.arc:
            markings.append(band(np.hypot(deep - self.spot, y) - self.arc) * (deep > self.area[0]))
        markings.append(np.clip(3 - np.hypot(deep - self.spot, y), 0, 1))
        return np.max(markings, axis=0)

    def _things(self, rgb, random):
        def solid(points, colour):
            points = np.array(points, float)
            pixels = self.camera.to_pixels(points[:, :2], points[:, 2])
            cv2.fillConvexPoly(rgb, cv2.convexHull((pixels * 16).round().astype(np.int32)), colour, cv2.LINE_AA, 4)

        def block(xs, ys, zs, colour):
            solid([(x, y, z) for x in xs for y in ys for z in zs], colour)

        ring = np.linspace(0, 2 * np.pi, 16)
        for x, y in random.uniform(-0.5, 0.5, (self.figures, 2)) * (self.length, self.width):
            for radius, colour in ((10.5, (200, 40, 40)), (7, (235, 235, 235))):
                solid([(x + radius * np.cos(angle), y + radius * np.sin(angle), 6) for angle in ring], colour)
        for end in (-1, 1) if self.goals else ():
            x = end * (self.length - self.line) / 2
            middle, width, depth = self.goal
            low, high = middle - width / 2 - 1.5, middle + width / 2 + 1.5
            for y in (low, high):
                block((x - 1.5, x + 1.5), (y - 1.5, y + 1.5), (0, 63), (240, 240, 240))
                if self.rails:
                    block((x, x + end * depth), (y - 1, y + 1), (0, 2), (240, 240, 240))
            for bar in (x, x + end * depth):
                block((bar - 1.5, bar + 1.5), (low - 1, high + 1), (60, 63), (240, 240, 240))
        for x0, y0, x1, y1 in self.covers:
            block((x0, x1), (y0, y1), (0,), (205, 150, 125))

    def place_errors(self, table, height=0.0):
        """How far from the truth the table puts points spread over the part of the pitch in view."""
        places = np.array([(x, y) for x in np.linspace(-0.5, 0.5, 7) for y in np.linspace(-0.5, 0.5, 5)])
        places *= (self.length, self.width)
        pixels = self.camera.to_pixels(places, height)
        return np.linalg.norm(table.camera.to_cloth(pixels, height) - places, axis=1)[self.camera.shows(pixels)]


_picture = cache(Drawn.draw)
