"""Renders the pieces to train on: `python -m tools.beat_training.render SOUNDFONT FOLDER FIRST COUNT`."""

import sys
from pathlib import Path

import numpy as np

from . import piece, spectrum
from .instruments import SoundFont

SECONDS = 24


def main(font_path: str, folder: str, first: str, count: str) -> None:
    font = SoundFont(Path(font_path))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for seed in range(int(first), int(first) + int(count)):
        samples, beats, downbeats = piece.render(seed, font, SECONDS)
        bands = spectrum.bands(samples).astype(np.float16)
        np.savez(Path(folder, f"{seed}.npz"), bands=bands, beats=beats, downbeats=downbeats)


if __name__ == "__main__":
    main(*sys.argv[1:])
