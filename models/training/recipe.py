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
from calibration.camera import Floats
from models.training import lessons, networks, samples, shards
from models.training.fit import Course, export, fit
from vision.detection import find_peaks
from vision.frame import Pixels
from vision.network import Network

DETECTOR = Course("detector", networks.detector, lessons.detector, ("tiles", "tile_truth"), 8000, 6e-3)
COVER = Course("cover", networks.cover, lessons.cover, ("tables", "table_truth"), 4000, 8e-3)
OUTLINE = Course("outline", networks.Outliner, lessons.outline, ("close_ups", "close_up_truth"), 30000, 3e-3)
PIECE_SHARDS, DECOY_SHARDS, TABLE_SHARDS = 20, 24, 9  # the first of each sort is held out


def with_decoys(detector: Path, rng: Generator) -> list[samples.Arrays]:
    """Adds whatever fools the detector, so that the outline network learns to refuse it."""
    network = Network.load(detector)

    def suspects(tile: Pixels) -> Floats:
        return find_peaks(network.run(tile[None])[0])[0]

    return samples.piece_samples(rng, suspects)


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
    parser.add_argument("--work", type=Path, required=True, help="folder for samples and checkpoints (about 5 GB)")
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
        detecting = pool.submit(train, DETECTOR, pieces[0], pieces[1:])
        tables = draw("tables", TABLE_SHARDS, samples.cover_samples)
        covering = pool.submit(train, COVER, tables[0], tables[1:])
        detecting.result()
        decoys = draw("decoys", DECOY_SHARDS, partial(with_decoys, args.out / "detector.onnx"))
        covering.result()
        pool.submit(train, OUTLINE, decoys[0], decoys[1:] + pieces[1:]).result()
