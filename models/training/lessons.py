"""For each network: how a batch is drawn from the samples and varied, and how its answers are marked."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from models import layout
from models.training.samples import CUT, MOST_HIDDEN, NOTHING, TILE

Array = NDArray[Any]
Marks = dict[str, Tensor]  # "loss" is minimised; the rest are for the log
Lesson = Callable[[nn.Module, Array, Array, Generator], Marks]


def _recolour(pictures: list[Array], rng: Generator, swap_odds: float) -> tuple[Tensor, Array]:
    """Changes each picture's exposure and tint, sometimes swapping red and blue. Also gives the matrices used."""
    count = len(pictures)
    gains = np.exp(rng.normal(-0.03, 0.1, (count, 1)) + rng.normal(0, 0.04, (count, 3)))
    orders = np.where(rng.random((count, 1, 1)) < swap_odds, np.eye(3)[::-1], np.eye(3))
    matrices = (orders * gains[:, :, None]).astype(np.float32)
    changed = [cv2.transform(np.ascontiguousarray(p), m) for p, m in zip(pictures, matrices, strict=True)]
    return torch.from_numpy(np.stack(changed)), matrices


def detector(network: nn.Module, tiles: Array, truths: Array, rng: Generator) -> Marks:
    chosen, cells = rng.integers(len(tiles), size=16), TILE // layout.DETECTOR_STRIDE
    pictures, truth = [], truths[chosen].copy()
    for tile, pieces in zip(tiles[chosen], truth, strict=True):
        for axis in (0, 1):
            if rng.random() < 0.5:
                tile, pieces[:, 2 - axis] = cv2.flip(tile, axis), TILE - 1 - pieces[:, 2 - axis]
        if rng.random() < 0.5:
            tile, pieces[:, 1:3] = cv2.transpose(tile), pieces[:, [2, 1]]
        pictures.append(tile)
    output = network(_recolour(pictures, rng, 0.15)[0])

    known = torch.from_numpy(truth)
    kinds, hidden = known[..., 0], known[..., 3]
    centres = (known[..., 1:3] + 0.5) / layout.DETECTOR_STRIDE - 0.5
    across, down = (centres[..., k, None] - torch.arange(cells) for k in (0, 1))
    apart = across[:, :, None, :] ** 2 + down[:, :, :, None] ** 2 + 1e4 * (kinds < 0)[..., None, None]
    nearest, who = apart.min(dim=1)

    def of_nearest(values: Tensor) -> Tensor:
        return values.gather(1, who.flatten(1)).view_as(who)

    shown = of_nearest(hidden) < MOST_HIDDEN
    kind = functional.one_hot(of_nearest(kinds).long().clamp(min=0), NOTHING).permute(0, 3, 1, 2)
    # Every cell within a stride of a piece should fire and point at it; the ring just beyond is left free.
    inside, free = (nearest < 0.8) & shown, (nearest < 2.2) | (~shown & (nearest < 5))
    target = kind * inside[:, None]
    errors = functional.binary_cross_entropy_with_logits(output[:, :NOTHING], target.float(), reduction="none")
    focus = (torch.sigmoid(output[:, :NOTHING]) - target).abs()
    scores = (errors * focus * (inside | ~free)[:, None]).sum() / inside.sum().clamp(min=1)
    steps = torch.arange(cells)
    offsets = torch.stack([of_nearest(centres[..., 0]) - steps, of_nearest(centres[..., 1]) - steps[:, None]], dim=1)
    near = ((nearest < 2.2) & shown)[:, None]
    miss = ((output[:, NOTHING:] - offsets).abs() * near).sum() / near.sum().clamp(min=1) / 2
    return {"loss": scores + 1.5 * miss, "scores": scores, "miss mm": miss * 6}


def cover(network: nn.Module, tables: Array, truths: Array, rng: Generator) -> Marks:
    size, pictures, masks = 128, [], []
    for n in rng.integers(len(tables), size=16):
        row, column = (rng.integers(0, (extent - size) // 2 + 1) for extent in tables.shape[1:3])
        picture = tables[n, 2 * row : 2 * row + size, 2 * column : 2 * column + size]
        mask = truths[n, row : row + size // 2, column : column + size // 2]
        for axis in (0, 1):
            if rng.random() < 0.5:
                picture, mask = cv2.flip(picture, axis), cv2.flip(mask, axis)
        pictures.append(picture)
        masks.append(mask)
    output = network(_recolour(pictures, rng, 0.1)[0])
    target = torch.from_numpy(np.stack(masks)).permute(0, 3, 1, 2) / 255
    errors = functional.binary_cross_entropy_with_logits(output, target, reduction="none")
    found, people = output[:, 0] > 0, target[:, 0] > 0.5
    overlap = (found & people).sum() / (found | people).sum().clamp(min=1)
    return {"loss": errors[:, 0].mean() + 0.4 * errors[:, 1].mean(), "people overlap": overlap}


def outline(network: nn.Module, close_ups: Array, truths: Array, rng: Generator) -> Marks:
    count, size = 96, layout.CLOSE_UP_SIZE
    chosen, slack = rng.integers(len(close_ups), size=count), (CUT - size) // 2
    truth = truths[chosen].copy()
    # A first look is a little off the piece, and a second one is on it.
    shifts = np.clip(np.rint(rng.normal(0, 1, (count, 2)) * rng.choice([0.6, 2.0], (count, 1))), -slack, slack)
    truth[:, 2:4] -= shifts * layout.CLOSE_UP_CELL_MM
    mirrored = rng.random(count) < 0.5
    truth[mirrored, 2] *= -1
    views = [
        close_ups[n, y : y + size, x : x + size] for n, (x, y) in zip(chosen, shifts.astype(int) + slack, strict=True)
    ]
    pictures, matrices = _recolour([cv2.flip(v, 1) if m else v for v, m in zip(views, mirrored, strict=True)], rng, 0.3)
    truth[:, 6:15] = np.minimum(truth[:, 6:15].reshape(-1, 3, 3) @ matrices.transpose(0, 2, 1), 1).reshape(-1, 9)
    known = torch.from_numpy(truth)
    output = network(pictures, known[:, 1])

    kind = known[:, 0].long()
    standing, lying, ball, keeper = (kind == k for k in range(NOTHING))
    weights = torch.stack(
        [*[standing + 1.3 * ball + 0.3 * (lying | keeper)] * 2, 0.6 * (standing | ball), 0.2 * standing], 1
    )
    misses = (output[:, layout.MEASURES] - known[:, 2:6]).abs()
    measures = (_surprise(misses, output[:, layout.LOG_SIGMAS], layout.SIGMA_FLOOR_MM) * weights).sum() / count

    tints = (output[:, layout.COLOURS] - known[:, 6:15]).abs().view(-1, 3, 3).mean(dim=2)
    coloured = (standing | lying | ball).float()
    ring = _surprise(tints[:, 0], output[:, layout.LOG_RING_SIGMA], 0.01)
    colours = ((ring + 2.5 * tints[:, 1] + 1.5 * tints[:, 2]) * coloured).mean()
    hidden = ((output[:, layout.HIDDEN] - known[:, 15]) ** 2 * (kind < NOTHING)).mean()
    kinds = functional.cross_entropy(output[:, layout.KIND], kind)
    return {
        "loss": measures + 2.5 * kinds + 1.2 * colours + 4 * hidden,
        "kind right": (output[:, layout.KIND].argmax(dim=1) == kind).float().mean(),
        "base mm": misses[standing, :2].norm(dim=1).median(),
        "ball mm": misses[ball, :2].norm(dim=1).median(),
        "radius mm": misses[standing, 2].median(),
        "height mm": misses[standing, 3].median(),
        "ring": tints[standing, 0].median(),
    }


def _surprise(misses: Tensor, log_sigmas: Tensor, floor: float) -> Tensor:
    """Laplace's negative log-likelihood, weighted so that hard cases are not simply given up."""
    spread = (log_sigmas.clamp(max=3).exp() + floor) / 2**0.5
    return (misses / spread + spread.log()) * (spread.detach() / 0.25).clamp(max=4) ** 0.35
