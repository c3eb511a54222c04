"""A song's sound and beats, as the `player` binary reads them, so that a preview agrees with a show."""

import wave
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..body.vectors import Array
from ..formats.binary import header_and_body, run_player

_MAGIC = b"player-song 1\n"


@dataclass(frozen=True)
class Tempo:
    seconds: Array
    beats: Array
    extrapolate: bool = True

    @staticmethod
    def steady(bpm: float, beat_zero: float) -> "Tempo":
        return Tempo(np.array([beat_zero, beat_zero + 60 / bpm]), np.array([0.0, 1.0]))

    def beat_at(self, seconds: Array) -> Array:
        """Outside a bounded map the edge pose holds, as in the player."""
        beats = _follow(seconds, self.seconds, self.beats)
        return beats if self.extrapolate else np.clip(beats, self.beats[0], self.beats[-1])

    def seconds_at(self, beat: float) -> float:
        return float(_follow(np.array(beat), self.beats, self.seconds))


def _follow(x: Array, xs: Array, ys: Array) -> Array:
    index = np.clip(np.searchsorted(xs, x, "right"), 1, len(xs) - 1) - 1
    return np.asarray(ys[index] + (x - xs[index]) * (ys[index + 1] - ys[index]) / (xs[index + 1] - xs[index]))


@dataclass(frozen=True)
class Sound:
    rate: int
    samples: Array
    """A row of 16-bit channels for each instant."""

    def write(self, path: Path, start: float, seconds: float) -> None:
        """That stretch as a WAV file, with silence where the song is not."""
        first, count = round(start * self.rate), round(seconds * self.rate)
        cut = np.zeros((count, self.samples.shape[1]), "<i2")
        part = self.samples[max(first, 0) : max(first + count, 0)]
        cut[max(-first, 0) :][: len(part)] = part
        with wave.open(str(path), "wb") as file:
            file.setparams((cut.shape[1], 2, self.rate, count, "NONE", ""))
            file.writeframes(cut.tobytes())


def read_song(
    player: str, audio: Path | None, beat_map: Path | None, origin: str | None, note: Callable[[str], None]
) -> tuple[Sound | None, Tempo | None]:
    output = run_player(
        player, "blender-song", {"audio": audio, "beat-map": beat_map, "origin": origin}, note
    )
    header, body = header_and_body(player, output, _MAGIC)
    sound = Sound(round(header["rate"]), np.frombuffer(body, "<i2").reshape(-1, header["channels"]))
    if not (found := header["map"]):
        return sound if audio else None, None
    return sound if audio else None, Tempo(
        np.array(found["seconds"]), np.array(found["beats"]), found["extrapolate"]
    )
