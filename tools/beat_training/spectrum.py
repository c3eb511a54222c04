"""The bands of `beats/src/sound/spectrum.rs`."""

import numpy as np
from scipy import fft

from .synths import RATE, Samples

WINDOW, HOP, BINS = 1411, 441, 705
FRAME_RATE = RATE / HOP
BIN_HERTZ = RATE / (WINDOW - 1)
CORNERS = np.unique(np.minimum(np.round(440 * 2 ** (np.arange(-92, 127) / 24) / BIN_HERTZ), BINS - 1))
BANDS = len(CORNERS) - 2
_TRIANGLES = np.stack(
    [np.interp(np.arange(BINS), CORNERS[band : band + 3], (0, 1, 0)) for band in range(BANDS)], 1
)
_FILTERS = (_TRIANGLES / _TRIANGLES.sum(axis=0)).astype(np.float32)


def bands(samples: Samples) -> Samples:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, WINDOW // 2), WINDOW)[::HOP]
    return np.asarray(np.abs(fft.rfft(frames * np.hanning(WINDOW).astype(np.float32)))[:, :BINS] @ _FILTERS)
