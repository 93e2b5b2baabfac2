"""Makes the 8-bit copies of the networks that follow video. The cover network is no faster in 8 bits, and has none.

Training ends with this. By itself it is `python -m models.training.quantise --work DIR`.
"""

from __future__ import annotations

import argparse
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
from onnxruntime.quantization import QuantType, quantize_static

import models
from models import layout
from models.training import shards
from models.training.sample_layout import CloseUpLabel

KEYS = {"outline": "close_ups", "detector": "tiles"}
BATCHES = {"outline": 128, "detector": 8}
CALIBRATING_BATCHES = 24

log = logging.getLogger(__name__)

Inputs = dict[str, np.typing.NDArray[np.generic]]


def quantise(name: str, folder: Path, work: Path) -> None:
    """Write a network's 8-bit copy. The last layers stay as floats, since places need hundredths of a millimetre."""
    source, target = folder / f"{name}.onnx", folder / f"{name}-int8.onnx"
    convolutions = [node.name for node in onnx.load(source).graph.node if node.op_type == "Conv"]
    batches = _batches(name, work, shard=1)
    with tempfile.TemporaryDirectory() as scratch:
        onnx.save(onnx.shape_inference.infer_shapes(onnx.load(source)), shaped := Path(scratch) / source.name)
        quantize_static(
            shaped,
            target,
            SimpleNamespace(get_next=lambda: next(batches, None)),
            op_types_to_quantize=["Conv", "Relu"],
            nodes_to_exclude=convolutions[-1:] * (name != "outline"),
            per_channel=True,
            reduce_range=True,  # processors without VNNI would overflow
            activation_type=QuantType.QUInt8,
        )
    full, short = (onnxruntime.InferenceSession(path) for path in (source, target))
    pairs = [[session.run(None, inputs)[0] for session in (full, short)] for inputs in _batches(name, work, shard=0)]
    log.info(
        "%s in 8 bits, on held-out scenes: %s", name, _agreement(name, *map(np.concatenate, zip(*pairs, strict=True)))
    )


def _batches(name: str, work: Path, shard: int) -> Iterator[Inputs]:
    key, size, path = KEYS[name], BATCHES[name], [work / f"pieces-{shard}.npz"]
    (pictures,), (truth,) = shards.read(path, key), shards.read(path, "close_up_truth" if name == "outline" else key)
    for start in range(0, min(size * CALIBRATING_BATCHES, len(pictures)), size):
        batch = pictures[start : start + size]
        if name != "outline":
            yield {"pictures": batch}
        else:
            edge = (batch.shape[1] - layout.CLOSE_UP_SIZE) // 2
            tilts = truth[start : start + size, CloseUpLabel.TILT]
            yield {"pictures": batch[:, edge:-edge, edge:-edge].copy(), "tilts": tilts.copy()}


def _agreement(name: str, full: np.typing.NDArray[np.float32], short: np.typing.NDArray[np.float32]) -> str:
    if name != "outline":
        fired, again = (outputs[:, : len(layout.KINDS)] > 0 for outputs in (full, short))
        return f"its cells overlap the full network's by {(fired & again).sum() / (fired | again).sum():.3f}"
    kinds = full[:, layout.KIND].argmax(axis=1)
    shifts = np.hypot(*(full - short)[kinds < len(layout.KINDS), layout.OFFSET].T)
    same = np.mean(kinds == short[:, layout.KIND].argmax(axis=1))
    return f"the same kind for {same:.3f}, and a median shift of {np.median(shifts):.3f} mm"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="the folder of samples that training drew")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for each in KEYS:
        quantise(each, Path(models.__file__).parent, parser.parse_args().work)
