"""What the network reads, as `beats/src/sound/features.rs` has it. Tensors are pieces, frames, values."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .spectrum import BANDS, BIN_HERTZ, CORNERS

COUNT = 64
MEAN_MAGNITUDE = 8
RISES = (0, 2, 4, 6, 9, 12, 16, 21, 27, 34, 42, 50, 58, 66, 76, 86, 96, 106, 116, 126, 136)
ATTACKS = (0, 6, 16, 34, 54, 76, 96, 116, 136)
LEVELS = (0, 2, 4, 7, 11, 16, 23, 32, 42, 54, 66, 78, 90, 102, 114, 126, 136)
REGISTERS = (0, 6, 16, 54, 102)
CHANGES = (0, 16, 54, 102)
PITCHED = slice(5, 90)


def _means(edges: tuple[int, ...]) -> Tensor:
    matrix = torch.zeros(BANDS, len(edges) - 1)
    for group, (low, high) in enumerate(pairwise(edges)):
        matrix[low:high, group] = 1 / (high - low)
    return matrix


def _pitch_classes() -> Tensor:
    semitones = 12 * np.log2(CORNERS[1:-1] * BIN_HERTZ / 440)
    matrix = torch.zeros(BANDS, 12)
    distance = np.abs((semitones[:, None] - np.arange(12) + 6) % 12 - 6)
    matrix[PITCHED] = torch.tensor(np.maximum(1 - distance, 0))[PITCHED]
    return matrix


_RISES, _ATTACKS, _LEVELS, _REGISTERS, _CHANGES = map(_means, (RISES, ATTACKS, LEVELS, REGISTERS, CHANGES))
_CLASSES = _pitch_classes()


def features(bands: Tensor) -> Tensor:
    frames = bands.shape[1]
    level = torch.log10(1 + bands * (MEAN_MAGNITUDE / (bands.mean((1, 2), keepdim=True) + 1e-6)))
    earlier = torch.cat((level[:, :1], level[:, :1], level[:, :-1]), 1)
    wide = functional.pad(earlier[:, :-1], (1, 1), "replicate")
    loudest_before = torch.maximum(torch.maximum(wide[..., :-2], wide[..., 1:-1]), wide[..., 2:])
    found = [
        8 * (level - earlier[:, 1:]).relu() @ _RISES,
        8 * (level - loudest_before).relu() @ _ATTACKS,
        2 * level @ _LEVELS - 1.5,
    ]
    wide = functional.pad(level, (2, 2), "replicate")
    peaks = (level - sum(wide[..., first : first + BANDS] for first in range(5)) / 5).relu()
    sums = functional.pad(peaks, (0, 0, 31, 30)).cumsum(1)
    for span in (5, 12, 30):
        now = sums[:, 30 : 30 + frames]
        before = (now - sums[:, 30 - span : 30 - span + frames]) / span
        after = (sums[:, 30 + span : 30 + span + frames] - now) / span
        found.append(
            _change((before * after) @ _CHANGES, before.square() @ _CHANGES, after.square() @ _CHANGES)
        )
        old, new = before @ _CLASSES, after @ _CLASSES
        found.append(_change(*(it.mean(2, keepdim=True) for it in (old * new, old * old, new * new))) * 2)
        if span != 12:
            found.append(20 * (after - before).relu() @ _REGISTERS)
    return torch.cat(found, 2)


def _change(product: Tensor, before: Tensor, after: Tensor) -> Tensor:
    """A cosine distance that fades to nothing where there are no pitches."""
    lengths = (before * after).sqrt()
    return 4 * (lengths - product) / (lengths + 3e-4)
