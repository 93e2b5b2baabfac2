"""The three networks. Each takes RGB bytes (batch, rows, columns, 3), as `models.layout` describes."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from models import layout


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    padding = dilation * (size - 1) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


def _planes(pictures: Tensor) -> Tensor:
    return pictures.float().permute(0, 3, 1, 2) / 255


class _DenseNetwork(nn.Module):
    """A fully convolutional network, with a fine branch for place and a coarse one for context."""

    def __init__(self, stem: nn.Module, fine: int, coarse: nn.Module, outputs: int) -> None:
        super().__init__()
        self.stem, self.coarse, self.merge, self.head = stem, coarse, _conv(fine, fine), nn.Conv2d(fine, outputs, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        # The square root evens out dark and bright pictures without looking beyond a pixel.
        fine = self.stem(torch.sqrt(_planes(pictures) + 0.02) * 4 - 2.6)
        merged = self.merge(fine + functional.interpolate(self.coarse(fine), scale_factor=2.0))
        with torch.autocast(pictures.device.type, enabled=False):
            scores: Tensor = self.head(merged.float())
        return scores


def detector() -> nn.Module:
    stem = nn.Sequential(_conv(3, 16, 4, 2), _conv(16, 32, 4, 2), _conv(32, 32))
    coarse = nn.Sequential(_conv(32, 48, 4, 2), _conv(48, 48), _conv(48, 48), _conv(48, 32, 1))
    network = _DenseNetwork(stem, 32, coarse, len(layout.KINDS) + 2)
    assert network.head.bias is not None
    network.head.bias.data[: len(layout.KINDS)] = -4.0  # nearly every cell is empty
    return network


def cover() -> nn.Module:
    coarse = nn.Sequential(
        _conv(8, 16, 4, 2),
        _conv(16, 32, 4, 2),
        _conv(32, 32),
        _conv(32, 32, dilation=2),
        _conv(32, 32, dilation=4),
        _conv(32, 16, 1),
        nn.Upsample(scale_factor=2.0),
        _conv(16, 8),
    )
    return _DenseNetwork(_conv(3, 8, 4, 2), 8, coarse, 2)


class OutlineNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(4, 32, 4, 2),
            _conv(32, 48, 4, 2),
            _conv(48, 48),
            _conv(48, 48),
            _conv(48, 64, 3, 2),
            _conv(64, 64),
            _conv(64, 32, 1),
        )
        self.mix = nn.Sequential(nn.Linear(32 * 36, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU())
        self.head = nn.Sequential(nn.Linear(192, 128), nn.ReLU(), nn.Linear(128, layout.OUTLINE_OUTPUTS))
        usual = torch.zeros(layout.OUTLINE_OUTPUTS)
        usual[layout.MEASURES], usual[layout.COLOURS] = torch.tensor([0, 0, 10.0, 6.0]), 1.0
        usual[layout.LOG_RING_SIGMA] = -2.0
        self.usual = nn.Buffer(usual)

    def forward(self, pictures: Tensor, tilts: Tensor) -> Tensor:
        planes = _planes(pictures)
        level = planes.mean(dim=(1, 2, 3), keepdim=True) + 0.1
        tilt = (tilts.view(-1, 1, 1, 1) * 3 - 1.2).expand(-1, 1, layout.CLOSE_UP_SIZE, layout.CLOSE_UP_SIZE)
        inputs = torch.cat([(planes / level - 0.8) * 2, tilt], dim=1).contiguous(memory_format=torch.channels_last)
        features = self.body(inputs).flatten(1)
        with torch.autocast(pictures.device.type, enabled=False):  # hundredths of a millimetre need every bit
            raw = self.head(self.mix(features.float())) + self.usual
            start, stop = layout.COLOURS.start, layout.COLOURS.stop
            return torch.cat([raw[:, :start], raw[:, start:stop] * level.view(-1, 1), raw[:, stop:]], dim=1)
