"""Which frames a preview has, and which of the song's seconds and beats they show."""

import math
from collections.abc import Sequence

import numpy as np

from ..errors import Refusal
from ..formats.motion import PIPS_PER_BEAT
from ..formats.song import AnchoredTempo, Song
from ..formats.tempo import MappedTempo, SteadyTempo
from ..scene.timeline import MOST_FRAMES, scene_fps
from ..vectors import Array

Tempo = AnchoredTempo | MappedTempo | SteadyTempo


class Timing:
    """Without a `song`, it is the scene's own animation that is shown."""

    def __init__(
        self,
        tempo: Tempo,
        song: Song | None,
        scene_range: tuple[float, float],
        part: tuple[float | None, float | None],
        has_video: bool,
    ) -> None:
        """`part` has the beats at which to start and to end, where they are given."""
        self.fps, self._tempo, self._is_keyed = scene_fps(), tempo, song is not None
        self.zero = scene_range[0]
        """The frame of the song's second 0."""
        length = (scene_range[1] + 1 - self.zero) / self.fps
        self._first, self._end = song.dance_span(length, part[1]) if song else (0.0, length)
        whole = song.start if song else 0.0, self._end
        start, end = (
            own if beat is None else self._second_of(beat) for beat, own in zip(part, whole, strict=True)
        )
        count = math.ceil((end - start) * self.fps - 1e-6)
        if has_video and not 0 < count <= MOST_FRAMES:
            raise Refusal(
                f"the video would have {count:,} frames, and may have 1 to {MOST_FRAMES:,}. "
                "Choose its beats with --from-beat and --to-beat"
            )
        self._part = max(start, self._first), min(end, self._end)
        if self._part[0] >= self._part[1]:
            self._part = self._first, self._end
        first_offset = math.floor((start if has_video else self._part[0]) * self.fps + 1e-6)
        if song:  # Blender renders no video from before frame 0.
            self.zero = max(self.zero, -first_offset)
        elif self.zero + first_offset < 0 and has_video:
            raise Refusal(
                f"the video would start at frame {self.zero + first_offset:g}, before 0. "
                "Give a later --from-beat"
            )
        self.song_start = first_offset / self.fps
        self.video_frames = round(self.zero) + first_offset + np.arange(count if has_video else 0)

    def _second_of(self, beat: float) -> float:
        return float(self._tempo.seconds_at([beat])[0])

    def dance_frames(self) -> Array:
        """Those of the chosen part in which there is a dance."""
        first, end = math.floor(self._part[0] * self.fps + 1e-6), math.ceil(self._part[1] * self.fps - 1e-6)
        if len(self.video_frames):  # It may end a frame sooner, by rounding.
            end = min(end, self.video_frames[-1] + 1 - round(self.zero))
        return round(self.zero) + first + np.arange(min(max(end - first, 1), MOST_FRAMES))

    def frame_of(self, beat: float) -> float:
        return self.zero + self._second_of(beat) * self.fps

    def pips_in(self, frames: Array) -> Array:
        """The pip that the player would be sending in the middle of each frame."""
        return pips_of(self._tempo.beats_at(((frames - round(self.zero) + 0.5) / self.fps).tolist()))

    def beat_in(self, frame: float) -> float:
        """The beat whose still has the pose of that frame."""
        if self._is_keyed:
            return float(self.pips_in(np.array([frame]))[0] / PIPS_PER_BEAT)
        return round(float(self._tempo.beats_at([(frame - self.zero) / self.fps], hold=False)[0]), 3)

    def first_beat(self) -> float:
        beat = float(self._tempo.beats_at([self._part[0]], hold=False)[0])
        whole = float(math.ceil(beat - 1e-6))
        return whole if self._second_of(whole) <= self._end else beat

    def check_beats(self, beats: Sequence[float]) -> None:
        for beat, second in zip(beats, self._tempo.seconds_at(beats), strict=True):
            if not self._first - 1e-4 <= second <= self._end + 1e-4:
                low, high = self._tempo.beats_at([self._first, self._end])
                raise Refusal(f"there is no beat {beat:g} to show. Give --beats from {low:.6g} to {high:.6g}")


def pips_of(beats: Sequence[float] | Array) -> Array:
    return np.asarray(np.floor(np.asarray(beats) * PIPS_PER_BEAT + 1e-6))
