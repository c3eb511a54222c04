"""One rig's dance through a song, as the `player` program would send it."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import Refusal
from .binary import ask, tempo_file
from .documents import Json
from .motion import PIPS_PER_BEAT
from .profile import parse_profile
from .values import Values

_SLACK = 0.01
"""In pips. A song starts and ends on a sample of its sound, which is never quite on a pip."""


class Stem(NamedTuple):
    path: Path
    gain: float = 1.0


class Poses(NamedTuple):
    rows: Values
    bars: list[tuple[float, float]]
    """The number and the first beat of each bar that the rows fall in."""


@dataclass(frozen=True)
class SongSource:
    """A motion and the song that it is put on, or a song of a show. The fields are the commands' options."""

    motion: Path | None = None
    clip: str | None = None
    looped: bool = False
    audio: Path | None = None
    beat_map: Path | None = None
    origin: str | None = None
    bpm: float | None = None
    beat_zero: float | None = None
    show: Path | None = None
    song: str | None = None
    rig: str | None = None

    def __post_init__(self) -> None:
        if self.show and (self.motion or self.looped or self.audio or self.beat_map or self.bpm):
            raise Refusal(
                f"{self.show}: a show names its own clips, sound and tempo. Leave those options out"
            )
        if not self.show and (self.song or self.rig):
            raise Refusal("--song and --rig choose from a show file. Give --show")
        if self.looped and not self.motion:
            raise Refusal("--loop repeats a motion. Give --motion")

    def request(self) -> Json:
        """As `blender/src/song.rs` reads it."""
        if self.show:
            return {"show": {"path": self.show, "song": self.song, "rig": self.rig}}
        fields = {name: getattr(self, name) for name in ("clip", "looped", "audio", "bpm", "beat_zero")}
        return {"motion": {"path": self.motion, "tempo": tempo_file(self.beat_map, self.origin), **fields}}


@dataclass(frozen=True, eq=False)
class AnchoredTempo:
    """Straight lines between anchors, which go on past the first and the last."""

    beats: Values
    seconds: Values

    def seconds_at(self, beats: Sequence[float] | Values) -> Values:
        return _follow(self.beats, self.seconds, np.asarray(beats, float))

    def beats_at(self, seconds: Sequence[float] | Values, hold: bool = True) -> Values:
        """`hold` makes no difference, since the program itself holds the pose outside a bounded map."""
        return _follow(self.seconds, self.beats, np.asarray(seconds, float))


def _follow(xs: Values, ys: Values, x: Values) -> Values:
    line = np.clip(np.searchsorted(xs, x, "right"), 1, len(xs) - 1) - 1
    return np.asarray(ys[line] + (x - xs[line]) * np.diff(ys)[line] / np.diff(xs)[line])


class Song:
    """Its times are the song's own seconds."""

    def __init__(self, player: str, source: SongSource, note: Callable[[str], None]) -> None:
        self._player, self.source, self.origin = player, source, str(source.show or source.motion)
        about, _ = ask(player, note, "song", source=source.request())
        self.profile, self.name = parse_profile(about["profile"]), str(about["name"])
        self.tempo, self.is_bounded = AnchoredTempo(*np.array(about["anchors"], float).T), about["is_bounded"]
        self.start: float = about["start"]
        self.sound_from: float = about["sound_from"]
        self.end: float | None = about["end"]
        """None if it would play until it is stopped."""
        self.stems = [Stem(Path(os.fsdecode(bytes(it["path"]))), it["gain"]) for it in about["stems"]]
        self.sections: dict[float, str] = dict(about["sections"])
        self.motion_span = self.tempo.seconds_at(np.array(about["motion_pips"]) / PIPS_PER_BEAT).tolist()
        """When its first motion starts and ends, played once."""
        if not (source.show or source.beat_map or source.bpm):
            note(f"No tempo is given, so it is the motion's own {60 / np.ptp(self.tempo.seconds):g} BPM")

    def dance_span(self, scene_end: float, to_beat: float | None) -> tuple[float, float]:
        """Its start and end. An endless dance goes to `to_beat`, or else fills the scene and the map."""
        first, end = self.motion_span
        if not (self.source.show or self.source.looped):
            return first, end
        if self.end is not None:
            return self.start, self.end
        if to_beat is not None:
            return self.start, float(self.tempo.seconds_at([to_beat])[0])
        return self.start, max(end, scene_end, self.tempo.seconds[-1])

    def pips_between(self, start: float, end: float) -> range:
        first, last = self.tempo.beats_at([start, end]) * PIPS_PER_BEAT
        if not max(abs(first), abs(last)) < 2**31 - 1:
            raise Refusal("no song has so many beats. Give a --from-beat and a --to-beat nearer zero")
        return range(math.floor(first + _SLACK), math.ceil(last - _SLACK))

    def poses(self, pips: Sequence[int] | Values) -> Poses:
        """The pips are in order. The warnings have been given already."""
        wanted = np.clip(pips, -(2**31), 2**31 - 1).astype(int).tolist()
        bars, numbers = ask(self._player, lambda _: None, "poses", source=self.source.request(), pips=wanted)
        return Poses(np.frombuffer(numbers, "<f4").reshape(len(wanted), -1), bars)


def set_list(player: str, show: Path) -> list[Json]:
    """The `name` and the `rigs` of each song."""
    return list(ask(player, lambda _: None, "set-list", path=show)[0])
