"""Rendered pieces, altered afresh each time that they are used."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .spectrum import BANDS, FRAME_RATE

FRAMES = 1024


class Example(NamedTuple):
    bands: Tensor
    beats: Tensor
    downbeats: Tensor


def load(folder: Path) -> list[Example]:
    files = (np.load(path) for path in sorted(folder.glob("*.npz")))
    return [Example(*(torch.from_numpy(file[name]) for name in Example._fields)) for file in files]


def batch(examples: list[Example], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Bands, and how much each frame is a beat and a downbeat."""
    bands, wanted = zip(*(_altered(example, rng) for example in examples), strict=True)
    all_bands, all_wanted = torch.stack(bands), torch.stack(wanted)
    if rng.random() < 0.6:
        # One piece cuts to another, as in a mix.
        cut = rng.integers(FRAMES)
        all_bands[0, cut:], all_wanted[0, cut:] = all_bands[1, cut:], all_wanted[1, cut:]
    return all_bands, all_wanted


def _altered(example: Example, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    speed = float(np.exp(rng.uniform(-0.09, 0.09)))
    first = rng.uniform(0, len(example.bands) - 2 - FRAMES * speed)
    places = first + speed * torch.arange(FRAMES)
    whole = places.long()
    bands = torch.lerp(
        example.bands[whole].float(), example.bands[whole + 1].float(), (places - whole)[:, None]
    )
    tone = np.interp(np.arange(BANDS), (0, 4, 14, 40, 75, 105, BANDS), rng.normal(0, 0.5, 7))
    tone[: rng.choice((0, 0, 0, 3, 8))] -= 2.5
    tone[rng.choice((BANDS, BANDS, BANDS, 120, 105)) :] -= 3.5
    if rng.random() < 0.25:
        # Fades, and passages far quieter than the rest.
        knots = np.sort(rng.uniform(0, FRAMES, 4))
        bands *= torch.from_numpy(np.exp(np.interp(np.arange(FRAMES), knots, rng.normal(0, 1, 4)))).float()[
            :, None
        ]
    if rng.random() < 0.2:
        # Recordings are rougher than anything rendered.
        bands *= 1 + rng.uniform(0.2, 0.9) * (torch.rand_like(bands) - 0.5)
    wanted = torch.zeros(FRAMES, 2)
    for column, times in enumerate((example.beats, example.downbeats)):
        if len(times):
            distance = ((times.float() * FRAME_RATE)[None] - places[:, None]).abs().amin(1) / speed
            wanted[:, column] = (1.25 - distance / 1.7).clamp(0, 1)
    return bands * torch.from_numpy(np.exp(tone)).float(), wanted
