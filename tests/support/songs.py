"""Simple songs whose beats are known exactly. They share no code with the network's training music."""

import numpy as np

from .documents import write_wav

RATE = 44_100
VERSE, CHORUS = (45, 41, 48, 43), (50, 46, 53, 48)


def _sounds():
    time, noise = np.arange(RATE) / RATE, np.random.default_rng(1).normal(size=RATE)
    kick = np.sin(2 * np.pi * (50 * time + 3 * (1 - np.exp(-time / 0.03)))) * np.exp(-time / 0.1)
    snare = (0.4 * noise + 0.5 * np.sin(2 * np.pi * 190 * time)) * np.exp(-time / 0.06)
    return (
        kick + 0.2 * noise * np.exp(-time / 0.003),
        snare,
        0.06 * np.diff(noise) * np.exp(-time[1:] / 0.015),
    )


def note(pitch, seconds, partials=5):
    time = np.arange(int(seconds * RATE)) / RATE
    phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time
    wave = sum(np.sin(partial * phase) / partial for partial in range(1, partials + 1))
    return wave * np.exp(-time / seconds) * np.minimum(1, time[::-1] / 0.02)


def band(beats, per_bar=4, is_chorus=lambda bar: False):
    """Drums, a bass and a chord in each bar. `beats` has one more time than is played."""
    (kick, snare, hat), mix = _sounds(), np.zeros(int((beats[-1] + 3) * RATE))

    def play(sound, seconds):
        mix[round(seconds * RATE) :][: len(sound)] += sound

    for index, (start, length) in enumerate(zip(beats, np.diff(beats), strict=False)):
        bar, place = divmod(index, per_bar)
        root, level = (CHORUS[bar % 4], 1) if is_chorus(bar) else (VERSE[bar % 4], 0.45)
        play(level * (kick if place == 0 or (place == 2 and per_bar == 4) else 0.7 * snare), start)
        for half in (0, 0.5):
            play(level * hat, start + half * length)
        if place == 0:
            play(0.3 * level * note(root - 12, length * per_bar), start)
            for step in (12, 19, 24, 28):
                play(0.1 * level * note(root + step, length * per_bar, 14 if is_chorus(bar) else 3), start)
    return 0.4 * mix[: int(beats[-1] * RATE)]


def steady(bpm, count, first=0.0):
    return first + np.arange(count + 1) * 60 / bpm


def write_song(path, samples):
    return write_wav(path, samples, RATE)
