"""The network that `beats/src/sound/built_in.rs` runs."""

import torch
from torch import Tensor, nn

from . import features

FINE, COARSE = 32, 64
DILATIONS = (1, 2, 4, 8, 16, 32, 1, 3, 9, 27)


def _convolution(inputs: int, outputs: int, width: int, dilation: int = 1) -> nn.Conv2d:
    # With a height of one, in channels-last order, a processor runs this fastest.
    return nn.Conv2d(inputs, outputs, (1, width), padding=(0, width // 2 * dilation), dilation=(1, dilation))


class Block(nn.Module):
    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.look = _convolution(channels, channels, 5, dilation)
        self.add = _convolution(channels, channels, 1)
        nn.init.zeros_(self.add.weight)

    def forward(self, values: Tensor) -> Tensor:
        added: Tensor = self.add(self.look(values).relu())
        return values + added


class Network(nn.Module):
    """Onsets are found at the full frame rate, and their pattern at half of it, over 8 s each way."""

    def __init__(self) -> None:
        super().__init__()
        self.read = _convolution(features.COUNT, COARSE, 3)
        self.narrow = _convolution(COARSE, FINE, 1)
        self.onsets = Block(FINE, 1)
        self.pattern = nn.Sequential(*(Block(COARSE, dilation) for dilation in DILATIONS))
        self.spread = _convolution(COARSE, COARSE, 1)
        self.place = nn.Sequential(Block(FINE, 1), Block(FINE, 3))
        self.answer = _convolution(FINE, 2, 1)

    def forward(self, values: Tensor) -> Tensor:
        """From an even number of frames to the log odds of a beat and of a downbeat in each."""
        fine = self.onsets(self.narrow(self.read(values[:, None].permute(0, 3, 1, 2)).relu()))
        coarse = self.spread(self.pattern(_regrouped(fine, COARSE)))
        odds: Tensor = self.answer(self.place(fine + _regrouped(coarse, FINE)))
        return odds[:, :, 0].transpose(1, 2)

    def to_bytes(self) -> bytes:
        """Each layer's weights by tap, input and output, and then its biases, as little-endian bfloat16."""
        parts = [it[:, :, 0].permute(2, 1, 0) if it.dim() == 4 else it for it in self.parameters()]
        joined = torch.cat([it.detach().flatten() for it in parts])
        return bytes(joined.to(torch.bfloat16).view(torch.int16).numpy().astype("<i2").data)


def _regrouped(values: Tensor, channels: int) -> Tensor:
    """Two frames become one with twice the channels, or the other way."""
    return values.permute(0, 2, 3, 1).reshape(len(values), 1, -1, channels).permute(0, 3, 1, 2)
