"""Stems whose every sample says which frame it is."""

import struct

import numpy as np

RATE = 48_000
# With this, a float holds the number of every frame of a minute and a half exactly.
FULL_SCALE = 1 << 22


def write_floats(path, samples):
    channels, data = samples.reshape(len(samples), -1).shape[1], samples.astype("<f4").tobytes()
    layout = struct.pack("<IHHIIHH", 16, 3, channels, RATE, 4 * channels * RATE, 4 * channels, 32)
    head = b"WAVEfmt " + layout + b"data" + struct.pack("<I", len(data))
    path.write_bytes(b"RIFF" + struct.pack("<I", len(head) + len(data)) + head + data)
    return path.name


def counting(seconds, *scales, first=0):
    """A channel for each scale, which must be a power of two."""
    return np.outer(np.arange(first + 1, first + seconds * RATE + 1) / FULL_SCALE, scales)


def stretches(samples):
    """The first frame and the one after the last of each part that plays straight on, less crossfades."""
    frames = samples.astype(float) * FULL_SCALE - 1
    parts = np.split(frames, np.flatnonzero(np.diff(frames) != 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part) > 500]
