"""One excerpt, from its seed."""

import math
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import beatless, composer, instruments, mixing, timing
from .instruments import SoundFont
from .styles import STYLES
from .synths import RATE, Samples


class Piece(NamedTuple):
    samples: Samples
    beats: NDArray[np.float64]
    downbeats: NDArray[np.float64]


def render(seed: int, font: SoundFont, seconds: int) -> Piece:
    """`seconds` is even."""
    rng, count = Random(seed), seconds * RATE
    if rng.random() < 0.05:
        return Piece(mixing.master(rng, beatless.sound(rng, font, count)), np.zeros(0), np.zeros(0))
    style = rng.choices(STYLES, [style.odds for style in STYLES])[0]
    bpm = math.exp(rng.uniform(*map(math.log, style.bpm)))
    start = -rng.uniform(0, 6) if rng.random() < 0.15 else rng.uniform(0, 8)
    score = composer.compose(rng, style, bpm, (seconds + 9) * bpm / 60 * 1.3)
    played = timing.perform(rng, style, score, bpm)
    beats = played.beats - start
    pumps = style.grooves.startswith("four") and style.band == "synths" and rng.random() < 0.45
    mix = np.zeros(count, np.float32)
    for track in score.tracks:
        if track.notes:
            shared = seed if style.band == "piano" else rng.getrandbits(32)
            samples = instruments.play(rng, font, track, played, start, count, shared)
            mix += mixing.treat(rng, track, samples, beats, pumps)
    if rng.random() < 0.15:
        other = beatless.sound(rng, font, count)
        mix += other * (mix.std() / (other.std() + 1e-9) * rng.uniform(0.15, 0.7))
    heard, downbeats = beats[(beats >= 0) & (beats < seconds)], beats[score.bar_lines]
    return Piece(mixing.master(rng, mix), heard, downbeats[(downbeats >= 0) & (downbeats < seconds)])
