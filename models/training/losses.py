"""Each network's loss: it draws a batch, augments it, and scores the outputs."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from models import layout
from models.training.sample_layout import MOST_HIDDEN, NOTHING, STORED_CLOSE_UP, TILE, CloseUpLabel, TileLabel

Metrics = dict[str, Tensor]  # "loss" is minimised; the rest are for the log
# Takes the network, all pictures, their truth and the size of a batch. It draws on PyTorch's own random numbers.
LossFunction = Callable[[nn.Module, Tensor, Tensor, int], Metrics]


def _recolour(pictures: Tensor, swap_odds: float) -> tuple[Tensor, Tensor]:
    """Change each picture's exposure and tint, sometimes swapping red and blue. Also gives the matrices used."""
    count = len(pictures)
    gains = torch.exp(torch.randn(count, 1) * 0.1 - 0.03 + torch.randn(count, 3) * 0.04)
    matrices = torch.where(torch.rand(count, 1, 1) < swap_odds, torch.eye(3).flip(0), torch.eye(3)) * gains[:, :, None]
    with torch.autocast(pictures.device.type, enabled=False):
        changed = pictures.float().flatten(1, 2) @ matrices.transpose(1, 2)
    return changed.round().clamp(max=255).view(pictures.shape), matrices


def _crops(pictures: Tensor, chosen: Tensor, corners: Tensor, size: int, mirrored: Tensor) -> Tensor:
    """Cut squares from the chosen pictures. `corners` and `mirrored` (squares, 2) are for columns, then rows."""
    steps = torch.arange(size)
    columns, rows = (corners[..., None] + torch.where(mirrored[..., None], size - 1 - steps, steps)).unbind(1)
    return pictures[chosen[:, None, None], rows[:, :, None], columns[:, None, :]]


def _median(values: Tensor, among: Tensor) -> Tensor:
    return torch.where(among, values.detach(), torch.nan).nanmedian()


def detector(network: nn.Module, tiles: Tensor, truths: Tensor, count: int) -> Metrics:
    chosen, mirrored = torch.randint(len(tiles), (count,)), torch.rand(count, 2) < 0.5
    pictures, labels = _crops(tiles, chosen, torch.zeros(count, 2, dtype=torch.long), TILE, mirrored), truths[chosen]
    places = labels[..., TileLabel.PLACE]
    places = torch.where(mirrored[:, None], TILE - 1 - places, places)
    half = count // 2
    pictures[:half], places[:half] = pictures[:half].transpose(1, 2).clone(), places[:half].flip(2)
    output, cells = network(_recolour(pictures, 0.15)[0]), TILE // layout.DETECTOR_STRIDE

    kinds, hidden = labels[..., TileLabel.KIND], labels[..., TileLabel.HIDDEN]
    centres = (places + 0.5) / layout.DETECTOR_STRIDE - 0.5
    across, down = (centres[..., k, None] - torch.arange(cells) for k in (0, 1))
    apart = across[:, :, None, :] ** 2 + down[:, :, :, None] ** 2 + 1e4 * (kinds < 0)[..., None, None]
    nearest, who = apart.min(dim=1)

    def of_nearest(values: Tensor) -> Tensor:
        return values.gather(1, who.flatten(1)).view_as(who)

    shown = of_nearest(hidden) < MOST_HIDDEN
    kind = of_nearest(kinds)[:, None] == torch.arange(NOTHING)[:, None, None]
    # Every cell within a stride of a piece should fire and point at it; the ring just beyond is left free.
    inside, free = (nearest < 0.8) & shown, (nearest < 2.2) | (~shown & (nearest < 5))
    target = (kind & inside[:, None]).float()
    errors = functional.binary_cross_entropy_with_logits(output[:, :NOTHING], target, reduction="none")
    focus = (torch.sigmoid(output[:, :NOTHING]) - target).abs()
    scores = (errors * focus * (inside | ~free)[:, None]).sum() / inside.sum().clamp(min=1)
    steps = torch.arange(cells)
    offsets = torch.stack([of_nearest(centres[..., 0]) - steps, of_nearest(centres[..., 1]) - steps[:, None]], dim=1)
    near = ((nearest < 2.2) & shown)[:, None]
    offset_loss = ((output[:, NOTHING:] - offsets).abs() * near).sum() / near.sum().clamp(min=1) / 2
    return {"loss": scores + 1.5 * offset_loss, "scores": scores, "miss mm": offset_loss * 6}


def cover(network: nn.Module, tables: Tensor, truths: Tensor, count: int) -> Metrics:
    size, chosen, mirrored = 128, torch.randint(len(tables), (count,)), torch.rand(count, 2) < 0.5
    corners = torch.stack([torch.randint((tables.shape[axis] - size) // 2 + 1, (count,)) for axis in (2, 1)], dim=1)
    output = network(_recolour(_crops(tables, chosen, 2 * corners, size, mirrored), 0.1)[0])
    target = _crops(truths, chosen, corners, size // 2, mirrored).permute(0, 3, 1, 2) / 255
    errors = functional.binary_cross_entropy_with_logits(output, target, reduction="none")
    found, people = output[:, 0] > 0, target[:, 0] > 0.5
    overlap = (found & people).sum() / (found | people).sum().clamp(min=1)
    return {"loss": errors[:, 0].mean() + 0.4 * errors[:, 1].mean(), "people overlap": overlap}


def outline(network: nn.Module, close_ups: Tensor, truths: Tensor, count: int) -> Metrics:
    size, chosen = layout.CLOSE_UP_SIZE, torch.randint(len(close_ups), (count,))
    labels, slack = truths[chosen], (STORED_CLOSE_UP - size) // 2
    # A first close-up is a little off the piece, and a second one is on it.
    shifts = (torch.randn(count, 2) * torch.where(torch.rand(count, 1) < 0.5, 0.6, 2.0)).round().clamp(-slack, slack)
    mirrored = (torch.rand(count, 2) < 0.5) & (torch.arange(2) == 0)
    offsets = labels[:, CloseUpLabel.OFFSET] - shifts * layout.CLOSE_UP_CELL_MM
    labels[:, CloseUpLabel.OFFSET] = offsets * (1 - 2 * mirrored.float())
    pictures, matrices = _recolour(_crops(close_ups, chosen, shifts.long() + slack, size, mirrored), 0.3)
    true_colours = (
        (labels[:, CloseUpLabel.COLOURS].view(-1, 3, 1, 3) * matrices[:, None]).sum(dim=3).clamp(max=1).flatten(1)
    )
    output = network(pictures, labels[:, CloseUpLabel.TILT])

    kind = labels[:, CloseUpLabel.KIND].long()
    standing, lying, ball, keeper = (kind == k for k in range(NOTHING))
    weights = torch.stack(
        [*[standing + 1.3 * ball + 0.3 * (lying | keeper)] * 2, 0.6 * (standing | ball), 0.2 * standing], 1
    )
    residuals = (output[:, layout.MEASURES] - labels[:, CloseUpLabel.MEASURES]).abs()
    measures = (_laplace_nll(residuals, output[:, layout.LOG_SIGMAS], layout.SIGMA_FLOOR_MM) * weights).sum() / count

    ring_error, disc_error, shirt_error = (output[:, layout.COLOURS] - true_colours).abs().view(-1, 3, 3).mean(dim=2).T
    coloured = (standing | lying | ball).float()
    ring = _laplace_nll(ring_error, output[:, layout.LOG_RING_SIGMA], 0.01)
    colours = ((ring + 2.5 * disc_error + 1.5 * shirt_error) * coloured).mean()
    hidden = ((output[:, layout.HIDDEN] - labels[:, CloseUpLabel.HIDDEN]) ** 2 * (kind < NOTHING)).mean()
    kinds = functional.cross_entropy(output[:, layout.KIND], kind)
    right, down, radius, height = residuals.T
    return {
        "loss": measures + 2.5 * kinds + 1.2 * colours + 4 * hidden,
        "kind right": (output[:, layout.KIND].argmax(dim=1) == kind).float().mean(),
        "base mm": _median(right.hypot(down), standing),
        "ball mm": _median(right.hypot(down), ball),
        "radius mm": _median(radius, standing),
        "height mm": _median(height, standing),
        "ring": _median(ring_error, standing),
    }


def _laplace_nll(residuals: Tensor, log_sigmas: Tensor, floor: float) -> Tensor:
    """Return the Laplace negative log-likelihood, weighted so that hard cases are not simply given up."""
    spread = (log_sigmas.clamp(max=3).exp() + floor) / 2**0.5
    return (residuals / spread + spread.log()) * (spread.detach() / 0.25).clamp(max=4) ** 0.35
