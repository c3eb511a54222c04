"""Sounds made from oscillators and noise."""

from collections.abc import Callable
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from . import drums

RATE = 22050
Samples = NDArray[np.float32]
# Gives a held note of a pitch, with so many samples.
Instrument = Callable[[int, int], Samples]

TIME = np.arange(8 * RATE, dtype=np.float32) / RATE
NOISE = np.random.default_rng(0).normal(0, 0.5, 40 * RATE).astype(np.float32)


def noise(rng: Random, count: int) -> Samples:
    start = rng.randrange(len(NOISE) - count)
    return NOISE[start : start + count]


def filtered(samples: Samples, kind: str, hertz: float) -> Samples:
    return np.asarray(signal.lfilter(*_butterworth(kind, round(4 * np.log2(hertz))), samples), np.float32)


@cache
def _butterworth(kind: str, quarter_octaves: int) -> tuple[Samples, Samples]:
    above, below = signal.butter(2, min(2 ** (quarter_octaves / 4), 10000), kind, fs=RATE)
    return above, below


def decay(count: int, seconds: float) -> Samples:
    return np.asarray(np.exp(np.maximum(-TIME[:count] / seconds, -20)), np.float32)


def _saw(turns: Samples) -> Samples:
    return np.asarray(2 * (turns - np.floor(turns)) - 1, np.float32)


def synthesiser(rng: Random, is_bass: bool, is_pad: bool) -> Instrument:
    wave = rng.choice(("saw", "saw", "saws", "saws", "pulse", "pulse", "sine", "fm"))
    cutoff = rng.uniform(120, 1500) if is_bass else rng.uniform(600, 9000)
    attack = rng.uniform(0.05, 0.6) if is_pad else rng.choice((0.002, 0.002, 0.004, 0.02))
    pluck, fall, sustain = (
        rng.choice((0, 0.5, 1)),
        rng.uniform(0.04, 0.4),
        1 if is_pad else rng.choice((0.05, 0.5, 1)),
    )
    width, ratio, detune = rng.uniform(0.12, 0.5), rng.choice((1, 2, 3, 3.5, 7)), rng.uniform(0.002, 0.012)

    def play(pitch: int, count: int) -> Samples:
        turns: Samples = np.multiply(TIME[:count], 440 * 2 ** ((pitch - 69) / 12))
        envelope = decay(count, fall)
        if wave in ("sine", "fm"):
            raw = np.sin(6.2832 * turns + (wave == "fm") * 3 * envelope * np.sin(6.2832 * ratio * turns))
        elif wave == "saws":
            raw = _saw(turns) + _saw(turns * (1 + detune) + 0.3) + _saw(turns * (1 - detune * 0.8) + 0.6)
        else:
            raw = _saw(turns) - (wave == "pulse") * _saw(turns + width)
        dark = filtered(raw, "low", cutoff)
        shape = (sustain + (1 - sustain) * envelope) * np.minimum(TIME[:count] / attack, 1)
        return np.asarray((dark + (raw - dark) * envelope**2 * (0 if is_pad else pluck)) * shape, np.float32)

    return play


def machine_drum(rng: Random, pitch: int) -> Samples:
    count = RATE * 3 // 2 if pitch == drums.CRASH else RATE // 2
    hiss = noise(rng, count)
    if pitch == drums.KICK or pitch in drums.TOMS:
        low = rng.uniform(40, 70) if pitch == drums.KICK else pitch * 9 - 290
        hertz = low * (1 + rng.uniform(1, 6) * decay(count, rng.uniform(0.006, 0.035)))
        body = np.sin(np.cumsum(hertz) * 6.2832 / RATE) * decay(count, rng.uniform(0.04, 0.22))
        sound = np.tanh(body * rng.choice((1, 1, 2, 6))) + hiss * decay(count, 0.004) * rng.uniform(0, 0.5)
    elif pitch in (drums.SNARE, 40, drums.CLAP):
        body = (
            np.sin(TIME[:count] * 6.2832 * rng.uniform(150, 280)) * decay(count, 0.04) * (pitch != drums.CLAP)
        )
        rattle = filtered(filtered(hiss, "high", rng.uniform(300, 1500)), "low", rng.uniform(2500, 10000))
        sound = body * rng.uniform(0.2, 0.8) + rattle * decay(count, rng.uniform(0.03, 0.16))
    else:
        ring = {drums.OPEN: 0.12, drums.CRASH: 0.5, drums.RIDE: 0.15}.get(pitch, 0.025) * rng.uniform(
            0.5, 1.6
        )
        sound = filtered(hiss, "high", rng.uniform(3000, 8000)) * decay(count, ring) * 0.45
    return np.asarray(sound * np.minimum(TIME[:count][::-1] * 20, 1), np.float32)


def syllable(rng: Random, pitch: float, count: int, glide: float) -> Samples:
    """A vowel that slides by up to `glide` semitones, often after a consonant."""
    time = TIME[:count]
    bend = rng.uniform(-glide, glide) * decay(count, rng.uniform(0.04, 0.3)) + 0.35 * np.sin(
        time * 35
    ) * time.clip(0, 1)
    source = _saw(np.cumsum(440 / RATE * np.exp2((pitch + bend - 69) / 12)).astype(np.float32))
    vowel = np.zeros(count)
    for low, high in ((280, 850), (900, 2300), (2400, 3300)):
        pole, angle = 0.982, 6.2832 * rng.uniform(low, high) / RATE
        vowel += signal.lfilter((0.02, 0, -0.02), (1, -2 * pole * np.cos(angle), pole**2), source)
    lead = rng.choice((0, 0.015, 0.04, 0.08))
    sound = (vowel + 0.1 * source) * np.clip((time - lead * 0.5) / rng.uniform(0.01, 0.07), 0, 1)
    hiss = filtered(noise(rng, count), "high", rng.uniform(1000, 5000)) * (time < lead) * rng.uniform(0, 0.35)
    return np.asarray(sound + hiss, np.float32)
