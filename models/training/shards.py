"""Samples cached on disk, so that an interrupted run carries on. Each shard has its own seed."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from models.training.sample_layout import Arrays

SCENES = 250  # to a shard


def make(folder: Path, name: str, seed: int, draw: Callable[[Generator], list[Arrays]], scenes: int = SCENES) -> Path:
    path = folder / f"{name}.npz"
    if not path.exists():
        rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
        samples = [sample for _ in range(scenes) for sample in draw(rng)]
        keys = sorted({key for sample in samples for key in sample})
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            np.savez(file, **{key: np.concatenate([s[key] for s in samples if key in s]) for key in keys})  # type: ignore[arg-type]
        partial.replace(path)
    return path


def read(paths: Iterable[Path], key: str) -> Iterator[np.typing.NDArray[np.generic]]:
    for path in paths:
        with np.load(path) as shard:
            yield shard[key]
