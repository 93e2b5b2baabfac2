"""Measures the depth of generated goals, against the truth.

    python -m benchmarks.goal_depth [--goals 40] [--seed 7000]

Each goal has a new make, depth (35 to 95 mm), cloth, barrier, goalkeeper, light and sensor. The camera is the true one.
Exits 1 if more than one depth in ten is out by over two sigma.
"""

from __future__ import annotations

import argparse
from dataclasses import replace

import numpy as np

from calibration.camera import Camera
from calibration.fit.goal_depth import measure_depth
from simulation.scene import cameras, furniture, pieces, solids
from simulation.scene.cloth import random_cloth
from simulation.scene.light import random_lighting
from simulation.scene.render import Scene, render, window
from simulation.scene.sensor import random_sensor
from vision.frame import Pixels

RIGS = ("overhead", "tripod", "close")


def _camera(rng: np.random.Generator, rig: str, x: float) -> Camera:
    if rig == "close":
        return cameras.close_camera(rng, rng.uniform(0.9, 2.2), np.array([x - 100, 0]))
    tilt = np.radians(rng.uniform(0, 5) if rig == "overhead" else rng.uniform(18, 40))
    bearing = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    return cameras.aimed((3000, 3000), rng.uniform(0.8, 1.4), rng.uniform(950, 1500), tilt, bearing)


def picture_of_a_goal(seed: int, rig: str) -> tuple[Pixels, Camera, float, float]:
    """Return a picture of the right-hand goal alone, its camera, the x of its posts, and its depth."""
    rng = np.random.default_rng([seed, RIGS.index(rig)])
    cloth, depth = random_cloth(rng, busy=False), rng.uniform(35, 95)
    x = (cloth.length_mm - cloth.line_mm) / 2
    goals = (furniture.shop_goals if seed % 2 else furniture.goals)(rng, cloth, depth)
    keeper = pieces.keeper(rng, (x - rng.uniform(0, 30), rng.uniform(-50, 50)), 1)
    scene = Scene(cloth, random_lighting(rng), (keeper,), solids.join(goals, furniture.barrier(rng, cloth)))
    camera = _camera(rng, rig, x)
    box = np.array([(x + behind, y) for behind in (-30, 130) for y in (-110, 110)] * 2)
    pixels = camera.to_pixels(box, np.repeat([0.0, 75.0], 4))
    left, top, width, height = np.rint([*pixels.min(axis=0), *np.ptp(pixels, axis=0)]).astype(int).tolist()
    camera = window(camera, left, top, width, height)
    sensor = replace(random_sensor(rng), shake_px=(0.0, 0.0))
    rgb = sensor.capture(render(scene, camera).light, rng)
    return rgb, camera, x, depth


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=40, help="for each camera")
    parser.add_argument("--seed", type=int, default=7000)
    arguments = parser.parse_args()
    beyond = measured = 0
    for rig in RIGS:
        rows = []
        for seed in range(arguments.seed, arguments.seed + arguments.goals):
            rgb, camera, x, depth = picture_of_a_goal(seed, rig)
            if found := measure_depth(rgb, camera, x):
                rows.append((abs(found[0] - depth), found[1]))
        errors, sigmas = np.reshape(rows, (-1, 2)).T
        beyond, measured = beyond + int((errors > 2 * sigmas).sum()), measured + len(rows)
        print(
            f"{rig}: {len(rows)} of {arguments.goals} measured; error {np.median(errors):.1f} mm (median), "
            f"{np.percentile(errors, 90):.1f} (90%), {errors.max():.1f} (most); median sigma {np.median(sigmas):.1f}; "
            f"{(errors <= 2 * sigmas).sum()} within two sigma"
        )
    return int(beyond > measured / 10)


if __name__ == "__main__":
    raise SystemExit(main())
