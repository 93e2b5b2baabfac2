"""The training loop, its checkpoints, and the export to ONNX."""

from __future__ import annotations

import logging
import math
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from models import layout
from models.training import networks
from models.training.losses import LossFunction
from models.training.muon import Muon
from models.training.warm_start import load_exported

log = logging.getLogger(__name__)

CHECKPOINT_STEPS = 2000
WARM_UP_STEPS = 200
DECAY_SHARE = 0.6  # of the steps, over which the learning rate falls to nothing


@dataclass(frozen=True)
class TrainingConfig:
    name: str
    build: Callable[[], nn.Module]
    loss_function: LossFunction
    keys: tuple[str, str]  # of the pictures and their truth in a shard
    steps: int
    batch: int
    rate: float
    start: Path | None = None  # an ONNX file to carry on from


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _half_precision() -> torch.autocast:
    """Use bfloat16 only on a processor that has it, where it doubles the speed. A GPU gains nothing."""
    useful = device().type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast("cpu", torch.bfloat16, enabled=useful)


def _evaluate(config: TrainingConfig, network: nn.Module, held_out: tuple[Tensor, Tensor]) -> str:
    network.eval()
    torch.manual_seed(0)
    metrics = defaultdict(list)
    with torch.no_grad(), device():
        for _ in range(20):
            for name, metric in config.loss_function(network, *held_out, config.batch).items():
                metrics[name].append(float(metric))
    network.train()
    return ", ".join(f"{name} {np.nanmean(values):.3f}" for name, values in metrics.items())


def fit(
    config: TrainingConfig, samples: tuple[Tensor, Tensor], held_out: tuple[Tensor, Tensor], work: Path, seed: int
) -> nn.Module:
    """Train, or carry on from the last checkpoint. Each step has its own seed, so both give the same network."""
    torch.manual_seed(seed)
    network = config.build().to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    if config.start:
        with device():
            load_exported(network, config.start, lambda: config.loss_function(network, *samples, 4 * config.batch))
        log.info("%s, as it starts: %s", config.name, _evaluate(config, network, held_out))
    layers = [p for name, p in network.named_parameters() if p.ndim > 1 and not name.startswith("head")]
    rest = [p for p in network.parameters() if not any(p is layer for layer in layers)]
    optimisers = [Muon(layers, config.rate, 0.03), torch.optim.AdamW(rest, config.rate, weight_decay=0.0)]
    path, done = work / f"{config.name}.pt", 0
    if path.exists():
        checkpoint = torch.load(path, device())
        done = checkpoint["step"]
        for part, state in zip([network, *optimisers], checkpoint["states"], strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, config.steps + 1):
        rate_factor = min(1, step / WARM_UP_STEPS, (1 - (step - 1) / config.steps) / DECAY_SHARE)
        torch.manual_seed(seed * config.steps + step)
        with _half_precision(), device():
            loss = config.loss_function(network, *samples, config.batch)["loss"]
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = config.rate * rate_factor
            optimiser.step()
        if step % CHECKPOINT_STEPS == 0 or step == config.steps:
            if not math.isfinite(loss.item()):
                raise ArithmeticError(f"the {config.name} network's loss is not finite by step {step}")
            partial = path.with_suffix(".partial")
            torch.save({"step": step, "states": [part.state_dict() for part in (network, *optimisers)]}, partial)
            partial.replace(path)
            log.info("%s, step %d of %d: %s", config.name, step, config.steps, _evaluate(config, network, held_out))
    trained: nn.Module = network.cpu().eval()
    return trained


def export(network: nn.Module, path: Path) -> None:
    size = layout.CLOSE_UP_SIZE
    inputs, axes = {"pictures": torch.zeros(2, size, size, 3, dtype=torch.uint8)}, {0: "batch"}
    if isinstance(network, networks.OutlineNetwork):
        inputs["tilts"] = torch.zeros(2)
    else:
        axes |= {1: "rows", 2: "columns"}
    partial = path.with_suffix(".partial")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the newer exporter stores source paths in the file
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            partial,
            input_names=list(inputs),
            output_names=["answers"],
            dynamic_axes=dict.fromkeys(inputs, axes),
            opset_version=17,
            dynamo=False,
        )
    partial.replace(path)
