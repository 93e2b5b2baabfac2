"""Measures `flickref analyze` against the exact truth of generated photos.

    python -m benchmarks.accuracy [--photos 20] [--seed 9000]

Each photo has a new cloth, kits and light, twenty figures, and the ball within 6 mm of being out over a touchline.
The networks learnt from other scenes by the same generator, so real pictures will be harder.
Exits 1 on a wrong verdict.
"""

from __future__ import annotations

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from simulation.studio import Actor, Studio

CAMERAS = {"overhead": ((2304, 1296), 2.0), "tripod": ((1920, 1080), 35.0), "webcam": ((1280, 720), 5.0)}  # size, tilt
OPTIONS = ["--pitch", "1200x800", "--home", "red", "--away", "blue", "--home-end", "left", "--no-report"]
BALL_MM, DISTANCE_MM, HALF_WIDTH_MM = 11.0, 90.0, 400.0
FOUND_MM = 6.0  # a piece that is reported further than this from the truth was not found

Samples = dict[str, list[float]]


def random_position(studio: Studio, rng: np.random.Generator) -> tuple[list[Actor], float]:
    """Return the pieces, the ball first, and the ball's true margin for `out`. Two figures are 90 mm away."""
    x, side, margin = rng.uniform(-450, 450), rng.choice((-1, 1)), rng.uniform(-6, 6)
    ball = complex(x, side * (HALF_WIDTH_MM + BALL_MM + margin) + float(studio.cloth.bow(1, x)))
    places = [ball - side * 1j ** (1 + turn) * rng.uniform(105, 117) for turn in (-0.4, 0.4)]
    while len(places) < 20:
        place = complex(rng.uniform(-540, 540), rng.uniform(-370, 370))
        if all(abs(place - other) > 25 for other in (ball, *places)):
            places.append(place)
    figures = [Actor(("home", "away")[n % 2], (place.real, place.imag)) for n, place in enumerate(places)]
    keepers = [Actor("keeper", (end * 590, rng.uniform(-40, 40))) for end in (-1, 1)]
    return [Actor("ball", (ball.real, ball.imag)), *figures, *keepers], margin


def analyze(studio: Studio, actors: list[Actor]) -> Any:
    """Return the line of positions.jsonl that the command writes for a photo of these pieces."""
    with tempfile.TemporaryDirectory() as folder:
        photo, height = Path(folder, "photo.jpg"), f"{studio.camera.position_mm[2]:.0f}"
        Image.fromarray(studio.photo(actors)).save(photo, quality=90)
        command = [sys.executable, "-m", "service", "analyze", str(photo), *OPTIONS, "--camera-height", height]
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        return json.loads(Path(folder, "positions.jsonl").read_text())


def add_judgement(samples: Samples, judgement: Any, true_mm: float) -> None:
    sure = judgement["verdict"] in ("yes", "no")
    samples["wrong"].append(sure and (judgement["verdict"] == "yes") != (true_mm > 0))
    if 2 < abs(true_mm) < 30:
        samples["decided"].append(sure)
    if abs(true_mm) < 30 and judgement["margin"] is not None:
        samples["margin"].append(abs(judgement["margin"] - true_mm))
        samples["covered"].append(samples["margin"][-1] <= 2 * judgement["sigma"])


def measure(seed: int, camera: str) -> Samples:
    studio, samples = Studio.build(seed, *CAMERAS[camera]), defaultdict[str, list[float]](list)
    actors, out_mm = random_position(studio, np.random.default_rng(seed))
    position = analyze(studio, actors)
    unmatched = [figure for figure in position["figures"] if figure["role"] == "field"]
    true_ball = None
    for actor in (actor for actor in actors if actor.part != "keeper"):
        assert isinstance(actor.where, tuple)
        true_ball, kind = true_ball or actor.where, "ball" if actor.part == "ball" else "base"
        reported = [position["ball"]] * bool(position["ball"]) if kind == "ball" else unmatched
        errors = [math.dist((each["x"], each["y"]), actor.where) for each in reported]
        samples[f"{kind} found"].append(min(errors, default=math.inf) < FOUND_MM)
        if not samples[f"{kind} found"][-1]:
            continue
        piece = reported.pop(errors.index(min(errors)))
        samples[kind].append(min(errors))
        if kind == "ball":
            add_judgement(samples, piece["out"], out_mm)
        else:
            samples["team"].append(piece["team"] == actor.part)
            gap = math.dist(actor.where, true_ball) - BALL_MM - studio.kits[actor.part].radius_mm
            add_judgement(samples, piece["distance"], gap - DISTANCE_MM)
    samples["ghosts"].append(len(unmatched))
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=20, help="for each camera")
    parser.add_argument("--seed", type=int, default=9000, help="of the first photo")
    options, wrong = parser.parse_args(), 0.0
    for camera in CAMERAS:
        with ProcessPoolExecutor() as pool:
            photos = [*pool.map(partial(measure, camera=camera), range(options.seed, options.seed + options.photos))]
        samples = {name: [x for each in photos for x in each.get(name, ())] for name in set().union(*photos)}
        print(f"{camera}:")
        for label, name in (("bases found", "base found"), ("ball found", "ball found"), ("team right", "team")):
            print(f"  {label}: {sum(samples[name])} of {len(samples[name])}")
        print(f"  figures that are not there: {sum(samples['ghosts'])}")
        for name in ("base", "ball", "margin"):
            print(f"  {name}'s error, 95th percentile: {np.percentile(samples[name], 95):.2f} mm")
        labels = {"covered": "margins within two sigma", "decided": "decided at 2 to 30 mm", "wrong": "wrong verdicts"}
        for name, label in labels.items():
            print(f"  {label}: {sum(samples[name])} of {len(samples[name])}")
        wrong += sum(samples["wrong"])
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
