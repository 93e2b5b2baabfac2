"""Starts a network from the weights in an ONNX file, so that two cores can teach it new styles in an hour."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

FILTER_RMS = 0.1  # what training settles at; the batch normalisation after each filter makes its scale free


def load_exported(network: nn.Module, path: Path, run_a_batch: Callable[[], object]) -> None:
    """Load an ONNX file's weights. One batch gives the statistics to unfold its folded batch normalisations."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    state = network.state_dict()
    state.update({name: values for name, values in stored.items() if name in state})
    network.load_state_dict(state)
    transposed = [stored[node.input[1]].T for node in graph.node if node.op_type == "MatMul"]
    for layer, weight in zip(
        (m for m in network.modules() if isinstance(m, nn.Linear) and m.bias is None), transposed, strict=True
    ):
        layer.weight.data.copy_(weight)

    folded = iter([stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv")
    biases: list[Tensor] = []

    def unfold_filter(layer: nn.Module, inputs: object) -> None:
        weight, bias = (each.to(layer.weight.device) for each in next(folded))
        scale = (weight.flatten(1).pow(2).mean(dim=1).sqrt() / FILTER_RMS).clamp(min=1e-4)
        layer.weight.data.copy_(weight / scale[:, None, None, None])
        biases.append(torch.stack([scale, bias]))

    def unfold_normalisation(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        (scale, bias), (variance, mean) = biases.pop(), torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        layer.running_mean.copy_(mean)
        layer.running_var.copy_(variance)
        layer.weight.data.copy_(scale * (variance + layer.eps).sqrt())
        layer.bias.data.copy_(scale * mean + bias)

    hooks = [
        layer.register_forward_pre_hook(unfold_filter if isinstance(layer, nn.Conv2d) else unfold_normalisation)
        for layer in network.modules()
        if isinstance(layer, nn.BatchNorm2d) or (isinstance(layer, nn.Conv2d) and layer.bias is None)
    ]
    network.eval()
    with torch.no_grad():
        run_a_batch()
    network.train()
    for hook in hooks:
        hook.remove()
