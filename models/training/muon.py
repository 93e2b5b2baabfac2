"""The Muon optimiser in single precision. PyTorch's own works in bfloat16, which most processors run very slowly."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.775, 2.0315), 5
UPDATE_RMS = 0.2  # as Adam's usually is, so that both take the same learning rate


class Muon(torch.optim.Optimizer):
    """Momentum whose steps are made nearly orthogonal. It needs far fewer of them than Adam does."""

    def __init__(self, layers: Iterable[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(layers, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for layer in group["params"]:
                momentum = self.state[layer].setdefault("momentum", torch.zeros_like(layer))
                momentum.lerp_(layer.grad, 1 - MOMENTUM)
                update = _orthogonal(layer.grad.lerp(momentum, MOMENTUM).flatten(1))
                layer.mul_(1 - group["lr"] * group["weight_decay"])
                layer.add_(update.view(layer.shape), alpha=-group["lr"] * UPDATE_RMS * max(update.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    (a, b, c), matrix = NEWTON_SCHULZ, matrix / (matrix.norm() + 1e-7)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
