import numpy as np
import pytest
from support.dancer import write_take
from support.songs import RATE, band, note, steady, write_song


@pytest.fixture(scope="session")
def song(tmp_path_factory):
    """Four bars with no beat, and then a verse and a chorus twice, of eight bars each, at 120 BPM."""
    mix = band(steady(120, 128, first=8), is_chorus=lambda bar: bar // 8 % 2 == 1)
    mix[: 8 * RATE] += 0.03 * np.hanning(8 * RATE) * sum(note(pitch, 8, 1) for pitch in (57, 64))
    return write_song(tmp_path_factory.mktemp("songs") / "song.wav", mix)


@pytest.fixture(scope="session")
def short_song(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("songs") / "short.wav", band(steady(110, 32)))


@pytest.fixture(scope="session")
def takes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    for style, (name, bpm, size, drift) in enumerate(
        [("calm", 116, 0.3, 0), ("easy", 108, 0.4, 0), ("wild", 124, 1, 0), ("roaming", 130, 1, 9)]
    ):
        write_take(folder / f"{name}.bvh", bpm, 24, style, size, drift, calibrates=2 * (name == "easy"))
    return folder
