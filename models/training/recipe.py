"""Makes the three networks from nothing but a seed. Run it again after an interruption and it carries on."""

from __future__ import annotations

import argparse
import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import torch
from numpy.random import Generator

import models
from models.training import lessons, networks, samples, shards
from models.training.fit import Course, export, fit

DETECTOR = Course("detector", networks.detector, lessons.detector, ("tiles", "tile_truth"), 10000, 6e-3)
COVER = Course("cover", networks.cover, lessons.cover, ("tables", "table_truth"), 6000, 8e-3)
OUTLINE = Course("outline", networks.Outliner, lessons.outline, ("close_ups", "close_up_truth"), 30000, 3e-3)
PIECE_SHARDS, TABLE_SHARDS = 40, 11  # the first of each sort is held out


def _one_thread() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)


def teach(course: Course, held_out: Path, taught: list[Path], work: Path, out: Path, seed: int) -> None:
    pictures, truth = course.keys
    taught_set, held_set = ((shards.load(paths, pictures), shards.load(paths, truth)) for paths in (taught, [held_out]))
    export(fit(course, taught_set, held_set, work, seed), out / f"{course.name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training", description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for samples and checkpoints (about 6 GB)")
    parser.add_argument("--out", type=Path, default=Path(models.__file__).parent, help="folder for the ONNX files")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for folder in (args.work, args.out):
        folder.mkdir(parents=True, exist_ok=True)
    _one_thread()
    train = partial(teach, work=args.work, out=args.out, seed=args.seed)

    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), _one_thread) as pool:

        def draw(sort: str, count: int, how: Callable[[Generator], list[samples.Arrays]]) -> list[Path]:
            logging.info("drawing %d scenes of %s", count * shards.SCENES, sort)
            names = (f"{sort}-{n}" for n in range(count))
            return list(pool.map(partial(shards.make, args.work, seed=args.seed, draw=how), names))

        pieces = draw("pieces", PIECE_SHARDS, samples.piece_samples)
        outlining = pool.submit(train, OUTLINE, pieces[0], pieces[1:])  # the longest, so it has a core to itself
        pool.submit(train, DETECTOR, pieces[0], pieces[1:]).result()
        tables = draw("tables", TABLE_SHARDS, samples.cover_samples)
        pool.submit(train, COVER, tables[0], tables[1:]).result()
        outlining.result()
