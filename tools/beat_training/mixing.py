"""Effects and the mix."""

from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal

from . import synths
from .score import Track
from .synths import RATE, Samples

LEVELS_DB = {"drums": 1, "hand drums": -6, "bass": -1, "chords": -3, "more chords": -7, "tune": -2}
BLOCK = 63


def treat(rng: Random, track: Track, samples: Samples, beats: NDArray[np.float64], pumps: bool) -> Samples:
    """One track as it goes into the mix. `beats` are in seconds."""
    samples = _levelled(samples)
    is_drums = track.role.endswith("drums")
    if track.instrument == "driven" or rng.random() < 0.08:
        drive = rng.uniform(3, 40) if track.instrument == "driven" else rng.uniform(0.5, 3)
        samples = _levelled(synths.filtered(np.tanh(samples * drive), "low", rng.uniform(2500, 7000)))
    if track.role != "bass" and rng.random() < (
        0.03 if is_drums else 0.3 if track.instrument == "synth" else 0.07
    ):
        delay = int(np.median(np.diff(beats)) * rng.choice((0.75, 0.75, 0.5, 1, 1.5, 0.37)) * RATE)
        feedback = rng.uniform(0.2, 0.5)
        for echo in (1, 2):
            samples[delay * echo :] += samples[: -delay * echo] * feedback**echo
    times = np.arange(len(samples) // BLOCK) * BLOCK / RATE
    phase = np.interp(times, beats, np.arange(len(beats)))
    gain = np.full(len(times), 10 ** (rng.gauss(LEVELS_DB[track.role], 3.5) / 20))
    if pumps and not is_drums and rng.random() < 0.8:
        gain *= 1 - rng.uniform(0.5, 0.95) * np.clip(1 - phase % 1 / rng.uniform(0.3, 0.7), 0, 1)
    elif track.instrument in ("synth", "pad") and rng.random() < 0.15:
        gain *= 0.55 + 0.45 * np.cos(6.2832 * phase * rng.choice((1, 2, 3, 4)) - rng.choice((1, 3.14)))
    return np.asarray(samples * np.repeat(gain.astype(np.float32), BLOCK))


def master(rng: Random, mix: Samples) -> Samples:
    mix = _levelled(mix)
    if rng.random() < 0.7:
        seconds = rng.uniform(0.05, 0.4)
        room = synths.noise(rng, int(seconds * 5 * RATE))
        room = synths.filtered(room * synths.decay(len(room), seconds), "low", rng.uniform(1500, 8000))
        wet = signal.oaconvolve(mix, synths.filtered(room, "high", 150))[: len(mix)]
        mix = mix + _levelled(wet) * 10 ** (rng.uniform(-20, -2) / 20)
    if rng.random() < 0.55:
        power = ndimage.uniform_filter1d((mix**2).reshape(-1, BLOCK).mean(axis=1), rng.randint(5, 50))
        mix = _levelled(mix * np.repeat(np.maximum(power, 0.3) ** -rng.uniform(0.15, 0.42), BLOCK))
        mix = np.tanh(mix * rng.uniform(0.1, 0.6))
    hiss = synths.filtered(synths.noise(rng, len(mix)), "low", rng.uniform(300, 10000))
    return np.asarray((_levelled(mix) + hiss * 10 ** (rng.uniform(-70, -22) / 20)) * 0.1, np.float32)


def _levelled(samples: Samples) -> Samples:
    """Scaled by its loud stretches, so that a part that often rests is not made louder."""
    power = (samples**2).reshape(-1, BLOCK * 100).mean(axis=1)
    return np.asarray(
        samples / np.float32(np.sqrt((power**2).sum() / (power.sum() + 1e-12)) + 1e-6), np.float32
    )
