"""Whether hands that pass over a still table make any call. The pictures are synthetic.

    python benchmarks/still.py [--minutes 10] [--passes 6] [--seed 1] [--keep DIR]

A few passes are rendered once, and replayed in a random order. Exits 1 on any call, or if the table was not seen.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
from photo import run
from splicing import splice

from simulation.studio import Actor, Studio, path

FPS, PASS_S = 30, 2.0
OPTIONS = ["--pitch", "1200x800", "--camera-height", "1350", "--home", "red", "--away", "blue", "--home-end", "left"]
# A call is one slip away: the ball is shootable and near the goal, and an attacker stands offside.
BALL = (470.0, 40.0)
HOME = [
    (435, 55),
    (540, -170),
    (250, 200),
    (180, -90),
    (60, 300),
    (-40, -250),
    (-150, 40),
    (-330, 180),
    (-350, -150),
    (-480, 20),
]
AWAY = [
    (500, 150),
    (420, -60),
    (380, 260),
    (330, -280),
    (220, 40),
    (100, -180),
    (-60, 130),
    (-200, -300),
    (-260, 310),
    (20, -20),
]
TABLE = [
    Actor("ball", BALL),
    *(Actor("keeper", (x, 0)) for x in (-590, 590)),
    *(Actor("home", place) for place in HOME),
    *(Actor("away", place) for place in AWAY),
]
OUT_OF_VIEW_MM = 1100.0


def hand(rng: random.Random, number: int) -> Actor:
    """Make a hand that reaches in from outside the picture, and sweeps on or hovers.

    Every second one covers the ball.
    """
    x, y = BALL if number % 2 == 0 else rng.choice(HOME + AWAY)
    angle, height = rng.uniform(-math.pi, math.pi), rng.uniform(45, 140)
    over = x - 50 * math.cos(angle), y - 50 * math.sin(angle), height
    swept = over if number % 3 == 0 else (over[0] + rng.uniform(-250, 250), over[1] + rng.uniform(-250, 250), height)
    reach = OUT_OF_VIEW_MM + math.hypot(x, y) * max(-math.cos(angle - math.atan2(y, x)), 0)
    away = x + reach * math.cos(angle), y + reach * math.sin(angle), 160.0
    where = path((0.15, away), (0.7, over, "roll"), (1.3, swept), (1.8, away))
    return Actor("hand", lambda t: where(t) if 0.15 < t < 1.8 else None, from_angle=angle)


def render(stage: Studio, actors: list[Actor], to: Path) -> Path:
    with av.open(str(to), "w") as container:
        stream = container.add_stream("libx264", rate=FPS, options={"crf": "18", "preset": "veryfast", "threads": "1"})
        stream.width, stream.height = stage.camera.size_px
        for _, rgb in stage.film(actors, PASS_S, FPS):
            picture = av.VideoFrame.from_ndarray(rgb, "rgb24").reformat(format="yuv420p", dst_colorspace="ITU709")
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return to


def lines(file: Path) -> Iterator[str]:
    with file.open(encoding="utf-8") as opened:
        yield from opened


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--passes", type=int, default=6)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="keep the videos and results in this folder")
    args = parser.parse_args()
    rng, stage = random.Random(args.seed), Studio.build(args.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        still = render(stage, TABLE, folder / "still.mp4")
        passes = [render(stage, [*TABLE, hand(rng, n)], folder / f"pass-{n}.mp4") for n in range(args.passes)]
        order = [still, *rng.choices([still, *passes], k=math.ceil(args.minutes * 60 / PASS_S) - 1)]
        film = splice(order, folder / "whole.mp4")
        run(["-m", "service", "analyze", str(film), *OPTIONS, "--no-report", "--out", str(folder / "results")])
        calls = [*lines(folder / "results/calls.jsonl")]
        coverings, seen, figures = 0, False, 0
        for position in map(json.loads, lines(folder / "results/positions.jsonl")):
            was_seen, seen = seen, bool(position["ball"] and position["ball"]["seen"])
            coverings += was_seen and not seen
            figures = sum(figure["role"] == "field" for figure in position["figures"])
    print("".join(calls), end="")
    print(
        f"{len(order) * PASS_S / 60:.1f} minutes, {len(order) - order.count(still)} passes, the ball hidden "
        f"{coverings} times: {len(calls)} calls. At the end, {figures} of 20 figures are known."
    )
    return bool(calls) or not coverings


if __name__ == "__main__":
    sys.exit(int(main()))
