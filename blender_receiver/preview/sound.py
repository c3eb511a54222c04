"""A video's sound, decoded by the `player` program so that it is in time with a show's."""

import wave
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..formats.binary import ask
from ..formats.song import Stem


class SongExcerpt:
    """Part of a song with its stems mixed, and with silence before the song's start and after its end."""

    rate = 48_000

    def __init__(
        self, player: str, stems: Sequence[Stem], start: float, seconds: float, note: Callable[[str], None]
    ) -> None:
        first, count = round(start * self.rate), round(seconds * self.rate)
        self._start, self._mix = start, np.zeros((count, 2), np.float32)
        for stem in stems:
            _, samples = ask(
                player, note, "sound", path=stem.path, rate=self.rate, frames=(first, first + count)
            )
            self._mix += np.frombuffer(samples, "<i2").reshape(count, -1) * np.float32(stem.gain)

    def mute_before(self, second: float) -> None:
        self._mix[: max(round((second - self._start) * self.rate), 0)] = 0

    def write(self, path: Path) -> None:
        with wave.open(str(path), "wb") as file:
            file.setparams((2, 2, self.rate, 0, "NONE", ""))
            file.writeframes(self._mix.clip(-32_768, 32_767).astype("<i2").tobytes())
