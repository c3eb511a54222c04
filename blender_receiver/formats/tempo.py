"""Converting between a song's beats and its seconds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .binary import ask, tempo_file
from .values import Values


@dataclass(frozen=True)
class SteadyTempo:
    """Worked out here, so that a rig's own animation can be previewed without the `player` program."""

    bpm: float
    beat_zero: float

    def seconds_at(self, beats: Sequence[float]) -> Values:
        return np.array([self.beat_zero + beat * 60 / self.bpm for beat in beats])

    def beats_at(self, seconds: Sequence[float], hold: bool = True) -> Values:
        return np.array([(second - self.beat_zero) * self.bpm / 60 for second in seconds])

    def bar_lines(self, start: float, end: float) -> Values:
        """The second at which each bar starts, from `start` to `end`."""
        return even_bar_lines(self, 4, start, end)


class MappedTempo:
    """A tempo file, as the `player` program follows it in a show."""

    def __init__(self, player: str, path: Path, origin: str | None, note: Callable[[str], None]) -> None:
        self._player, self._file = player, tempo_file(path, origin)
        # This refuses a bad file before any other work, and gives its warnings once.
        ask(player, note, "seconds", tempo=self._file, beats=[])

    def seconds_at(self, beats: Sequence[float]) -> Values:
        return self._ask("seconds", beats=beats)

    def beats_at(self, seconds: Sequence[float], hold: bool = True) -> Values:
        """With `hold`, the beat stops at the ends of a map that does not extrapolate, as the pose does."""
        return self._ask("beats", seconds=seconds, hold=hold)

    def bar_lines(self, start: float, end: float) -> Values:
        """The file's own bars, through every change of metre."""
        return self._ask("bars", **{"from": start, "to": end})

    def _ask(self, question: str, **details: object) -> Values:
        _, numbers = ask(self._player, lambda _: None, question, tempo=self._file, **details)
        return np.frombuffer(numbers, "<f8")


def chosen_tempo(
    player: str,
    beat_map: Path | None,
    origin: str | None,
    bpm: float | None,
    beat_zero: float | None,
    note: Callable[[str], None],
) -> SteadyTempo | MappedTempo:
    """The tempo that a command's options of these names give."""
    if beat_map:
        return MappedTempo(player, beat_map, origin, note)
    if not bpm:
        note("With no --beat-map or --bpm, the tempo is 120 BPM")
    return SteadyTempo(bpm or 120.0, beat_zero or 0.0)


def even_bar_lines(tempo: SteadyTempo | MappedTempo, beats_per_bar: int, start: float, end: float) -> Values:
    """As `bar_lines`, for bars of one length that are counted from beat 0."""
    first, last = tempo.beats_at([start, end], hold=False) / beats_per_bar
    bars = range(math.ceil(first - 1e-9), math.floor(last + 1e-9) + 1)
    return tempo.seconds_at([bar * beats_per_bar for bar in bars])
