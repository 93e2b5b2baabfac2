"""Generated tables for the tests. Their seeds are not among those that the networks learnt from."""

import math
from functools import cache

import numpy as np

from calibration import Hints
from rules.values.position import Role
from simulation.studio import Actor, Studio
from vision import Kits, VisionPipeline

RED, BLUE = (255, 0, 0), (0, 0, 255)
KEEPERS = (Actor("keeper", (-590, 10)), Actor("keeper", (590, -35)))


@cache
def stage(seed, tilt_degrees=2.0, size_px=(1440, 960)):
    return Studio.build(seed, size_px, tilt_degrees)


def observer(table):
    return VisionPipeline(Hints((1200, 800), table.camera.position_mm[2]), Kits(RED, BLUE))


def scattered(seed, home=10, away=10, keep_clear=lambda x, y: False):
    rng, places = np.random.default_rng(seed), []
    while len(places) < home + away:
        x, y = rng.uniform((-520, -370), (520, 370)).tolist()
        if not keep_clear(x, y) and all(math.dist((x, y), other) > 30 for other in places):
            places.append((x, y))
    return [Actor("home" if n < home else "away", place) for n, place in enumerate(places)]


def apart(outline, point):
    return math.dist((outline.x, outline.y), point[:2])


def nearest(position, point):
    return min(position.figures, key=lambda figure: apart(figure.outline, point))


def field(position):
    return [figure for figure in position.figures if figure.role is Role.FIELD]
