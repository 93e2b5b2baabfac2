"""Makes the three networks from a seed. Run it again after an interruption and it carries on."""

from __future__ import annotations

import argparse
import logging
import math
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import torch
from numpy.random import Generator

import models
from models.training import losses, networks, quantise, shards
from models.training.fit import TrainingConfig, device, export, fit
from models.training.sample_layout import Arrays
from simulation.scene import material
from simulation.training import samples
from simulation.training.styles import Styles

DETECTOR = TrainingConfig("detector", networks.detector, losses.detector, ("tiles", "tile_truth"), 24000, 64, 6e-3)
COVER = TrainingConfig("cover", networks.cover, losses.cover, ("tables", "table_truth"), 30000, 48, 8e-3)
OUTLINE = TrainingConfig(
    "outline", networks.OutlineNetwork, losses.outline, ("close_ups", "close_up_truth"), 45000, 768, 3e-3
)
PIECE_SHARDS, TABLE_SHARDS = 126, 34  # the first of each sort is held out
WARM_STEPS, WARM_RATE = 1 / 3, 0.6  # of the usual, when starting from trained networks
LEAST_BATCH = 12  # batch normalisation needs a few

Draw = Callable[[Generator, Styles], list[Arrays]]


def _one_thread() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True


def draw_shard(number: int, sort: str, draw: Draw, options: argparse.Namespace) -> Path:
    styles = Styles.of(material.load(options.material), held_out=number == 0)
    return shards.make(options.work, f"{sort}-{number}", options.seed, lambda rng: draw(rng, styles))


def train(config: TrainingConfig, paths: list[Path], options: argparse.Namespace) -> None:
    def load(part: list[Path]) -> tuple[torch.Tensor, torch.Tensor]:
        pictures, truth = (
            torch.cat([torch.from_numpy(a).to(device()) for a in shards.read(part, k)]) for k in config.keys
        )
        return pictures, truth

    config = replace(config, batch=max(LEAST_BATCH, round(config.batch * options.share)))
    if options.start:
        steps, rate = round(config.steps * WARM_STEPS), config.rate * WARM_RATE
        config = replace(config, steps=steps, rate=rate, start=options.start / f"{config.name}.onnx")
    network = fit(config, load(paths[1:]), load(paths[:1]), options.work, options.seed)
    export(network, options.out / f"{config.name}.onnx")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m simulation.training", description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for samples and checkpoints")
    parser.add_argument("--out", type=Path, default=Path(models.__file__).parent, help="folder for the ONNX files")
    parser.add_argument("--material", type=Path, help=f"folder with any of: {', '.join(material.SOURCES)}")
    parser.add_argument(
        "--share",
        type=float,
        default=1.0 if device().type == "cuda" else 0.16,
        help="of the full recipe's scenes and batches (default: 1 with a GPU, otherwise 0.16)",
    )
    parser.add_argument("--start", type=Path, help="folder of ONNX files to carry on from (default: from nothing)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.material and not options.material.is_dir():
        parser.error(f"{options.material} is not a folder")
    return options


def main() -> None:
    options = _options()
    for folder in (options.work, options.out):
        folder.mkdir(parents=True, exist_ok=True)
    _one_thread()
    for name, source in material.SOURCES.items():
        there = options.material and (options.material / name).is_dir()
        logging.info("%s %s: %s", "with" if there else "without", name, source)

    with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn"), _one_thread) as pool:

        def draw(sort: str, full_count: int, how: Draw) -> Callable[[], list[Path]]:
            count = 1 + math.ceil((full_count - 1) * options.share)
            logging.info("drawing %d scenes of %s", count * shards.SCENES, sort)
            return partial(list, pool.map(partial(draw_shard, sort=sort, draw=how, options=options), range(count)))

        drawing = (
            draw("pieces", PIECE_SHARDS, samples.piece_samples),
            draw("tables", TABLE_SHARDS, samples.cover_samples),
        )
        pieces, tables = (finish() for finish in drawing)
        configs = ((OUTLINE, pieces), (DETECTOR, pieces), (COVER, tables))
        for job in [pool.submit(train, config, paths, options) for config, paths in configs]:
            job.result()
    for name in quantise.KEYS:
        quantise.quantise(name, options.out, options.work)
