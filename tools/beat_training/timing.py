"""When each place in a score is played."""

from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from .score import Score
from .styles import Style


@dataclass(frozen=True)
class Timing:
    beats: NDArray[np.float64]
    # Where the quarters of a beat fall within it.
    swing: tuple[float, ...]
    # How far, in seconds, a player's notes stray.
    looseness: float

    def seconds(self, places: list[float]) -> NDArray[np.float64]:
        whole, within = np.divmod(places, 1)
        swung = whole + np.interp(within, (0, 0.25, 0.5, 0.75, 1), self.swing)
        return np.asarray(np.interp(swung, np.arange(len(self.beats)), self.beats))


def perform(rng: Random, style: Style, score: Score, bpm: float) -> Timing:
    noise = np.random.default_rng(rng.getrandbits(32))
    count = score.length + 1
    is_played = style.band != "synths" and rng.random() < 0.65
    slowness = np.zeros(count)
    if is_played:
        slowness += _wander(noise, count, 12) * rng.uniform(0, 0.025) + noise.normal(
            0, rng.uniform(0, 0.012), count
        )
    if rng.random() < style.rubato * 0.85:
        freedom = rng.uniform(0.2, 1)
        slowness += freedom * (0.09 * _wander(noise, count, 4) + noise.normal(0, 0.045, count))
        for line in score.bar_lines[4::4]:
            slowness[line - 2 : line] += freedom * rng.uniform(0, 0.3) * np.array((0.4, 1))
    elif rng.random() < 0.08:
        start = rng.randrange(count)
        slowness += rng.uniform(-0.25, 0.25) * np.clip(
            (np.arange(count) - start) / rng.choice((1, 16, 48)), 0, 1
        )
    beats = np.concatenate(([0], np.cumsum(60 / bpm * np.exp(slowness))))
    swing: tuple[float, ...] = (0, 0.25, 0.5, 0.75, 1)
    if not score.metre.is_triple and rng.random() < style.swing:
        late = rng.uniform(0.56, 0.7)
        swings_sixteenths = style.swing < 1 and (bpm < 112 or style.band == "synths")
        swing = (
            (0, late / 2, 0.5, 0.5 + late / 2, 1)
            if swings_sixteenths
            else (0, late / 2, late, 0.5 + late / 2, 1)
        )
    return Timing(beats, swing, rng.uniform(0.003, 0.014) if is_played else 0)


def _wander(noise: np.random.Generator, count: int, beats: int) -> NDArray[np.float64]:
    knots = noise.normal(0, 1, count // beats + 2)
    return np.asarray(np.interp(np.arange(count) / beats, np.arange(len(knots)), knots))
