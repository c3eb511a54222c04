"""The files that the show names, for the real soak."""

import shutil
from pathlib import Path

import numpy as np
from support.binary import run
from support.documents import recording, save
from support.stems import RATE, write_floats

SONGS, PIPS, PIPS_A_SECOND = 3, 4096, 128
# A counting sample is its frame, plus the stride for each song before its own, plus one, over the full scale.
SONG_STRIDE, FULL_SCALE = 1 << 21, 1 << 23


def write(folder: Path) -> Path:
    """The band's example gives the music and the moves."""
    run("demo", "--band", folder, timeout=None)
    frames = np.arange(PIPS * RATE // PIPS_A_SECOND)
    for song in range(SONGS):
        rows = [[song / 4, pip / PIPS] for pip in range(PIPS)]
        save(folder / f"probe_{song + 1}.json", recording(["song", "place"], rows))
        write_floats(folder / f"count_{song + 1}.wav", (song * SONG_STRIDE + frames + 1) / FULL_SCALE)
    return Path(shutil.copy(Path(__file__).with_name("show.toml"), folder))
