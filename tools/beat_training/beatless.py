"""Sound that has no beat: talk, drones, noise and stray knocks."""

from random import Random

import numpy as np

from . import drums, synths
from .instruments import KITS, PROGRAMS, SoundFont
from .synths import RATE, Samples


def sound(rng: Random, font: SoundFont, count: int) -> Samples:
    kind = rng.choice(("talk", "talk", "talk", "drone", "drone", "knocks", "noise"))
    if kind == "noise":
        swell = np.interp(np.arange(count), np.linspace(0, count, 12), [rng.random() for _ in range(12)])
        return np.asarray(
            synths.filtered(synths.noise(rng, count), "low", rng.uniform(100, 9000)) * swell, np.float32
        )
    out = np.zeros(count + 8 * RATE, np.float32)
    at, pitch, pace = 0.0, rng.uniform(42, 60), rng.uniform(0.13, 0.26)
    program = rng.choice((*PROGRAMS["strings"], *range(88, 104)))
    while at * RATE < count:
        if kind == "talk":
            length = min(pace * rng.lognormvariate(0, 0.35), 1)
            part = synths.syllable(rng, pitch + rng.gauss(0, 2), int(length * RATE), 4)
            part = part * np.minimum(synths.TIME[: len(part)][::-1] / rng.uniform(0.01, 0.08), 1)
            gap = length + (rng.uniform(0.15, 0.9) if rng.random() < 0.1 else rng.choice((0, 0, 0.03, 0.06)))
        elif kind == "drone":
            part = font.note(program, int(pitch) + rng.choice((0, 7, 12, 16, 19)), False)
            part, gap = part * np.hanning(len(part)).astype(np.float32), rng.uniform(0.2, 2.5)
        else:
            part, gap = font.note(rng.choice(KITS), rng.choice(drums.HAND), True), rng.expovariate(0.6 / pace)
        out[int(at * RATE) : int(at * RATE) + len(part)] += part * rng.lognormvariate(0, 0.4)
        at += gap
    return out[:count]
