"""Where on Blender's timeline a song's pips, beats and sounds fall."""

import bisect
import math
from collections.abc import Callable

import bpy
import numpy as np

from ..errors import Refusal
from ..formats.motion import PIPS_PER_BEAT
from ..formats.song import Song
from ..formats.values import Values
from ..scene.timeline import CLOSEST_KEYS, LAST_FRAME, scene_fps

_MOST_VALUES = 100_000_000
_MOST_PIPS = 1_000_000


def check_frames(frames: Values) -> None:
    if not -LAST_FRAME <= frames[0] <= frames[-1] <= LAST_FRAME:
        raise Refusal(
            f"the motion would span frames {frames[0]:.0f} to {frames[-1]:.0f}, and Blender has none "
            f"beyond {LAST_FRAME:,}. Give a --frame-start nearer zero"
        )
    if (np.diff(frames.astype(np.float32)) < CLOSEST_KEYS).any():
        raise Refusal(
            "pips would be so close that Blender merges their keys. "
            "Raise the scene's frame rate, or give a --frame-start nearer zero"
        )


class SongPlacement:
    """The `pips` to bake, their `frames`, and the frame `zero` of the song's second 0."""

    def __init__(
        self,
        song: Song,
        frame_start: float,
        from_beat: float | None,
        to_beat: float | None,
        note: Callable[[str], None],
    ) -> None:
        self.song, self._fps = song, scene_fps()
        self._start, end = self._span(frame_start, from_beat, to_beat)
        self.pips = song.pips_between(self._start, end)
        most = min(_MOST_VALUES // len(song.profile.channels), _MOST_PIPS)
        if len(self.pips) > most:
            raise Refusal(
                f"that is {len(self.pips) // PIPS_PER_BEAT:,} beats, and a bake of this rig may have "
                f"{most // PIPS_PER_BEAT:,}. Choose a part with --from-beat and --to-beat"
            )
        self.zero = frame_start - self._start * self._fps
        if song.stems:  # A sound strip starts on a whole frame.
            self.zero = float(math.ceil(self.zero - 1e-6))
        self._end = math.inf if to_beat is None and not song.source.show else end
        self.frames = self._frames_of(np.array(self.pips) / PIPS_PER_BEAT)
        if len(self.frames) > 1:  # The song starts in the middle of a pip.
            self.frames[0] = max(self.frames[0], min(frame_start, self.frames[1] - 2 * CLOSEST_KEYS))
        check_frames(self.frames)
        first, last = song.tempo.beats[[0, -1]]
        if song.is_bounded and not first <= self.pips[-1] / PIPS_PER_BEAT <= last:
            note(
                f"warning: the beat map has only beats {first:g} to {last:g}, and the pose holds outside them"
            )

    def _span(
        self, frame_start: float, from_beat: float | None, to_beat: float | None
    ) -> tuple[float, float]:
        song, source = self.song, self.song.source
        keeps_lead_in = source.show or source.audio or source.beat_zero is not None
        start = first = song.start if keeps_lead_in else song.motion_span[0]
        if from_beat is not None:
            start = float(song.tempo.seconds_at([from_beat])[0])
        scene_end = start + (bpy.context.scene.frame_end + 1 - frame_start) / self._fps
        last = song.dance_span(scene_end, to_beat)[1]
        end = last if to_beat is None else min(float(song.tempo.seconds_at([to_beat])[0]), last)
        if not song.pips_between(max(start, first), end):
            low, high = song.tempo.beats_at([first, song.dance_span(scene_end, None)[1]])
            raise Refusal(
                f"there is nothing to bake there. The dance has beats {low:.6g} to {high:.6g}; "
                "give a --from-beat and a later --to-beat within them"
            )
        return max(start, first), end

    def _frames_of(self, beats: Values) -> Values:
        return np.asarray(self.zero + self.song.tempo.seconds_at(beats) * self._fps)

    def heard(self) -> tuple[int, float]:
        """The frames at which the sound starts and ends. If it plays out, the end is infinite."""
        start = max(self._start, self.song.sound_from, 0)
        return round(self.zero + start * self._fps), float(np.ceil(self.zero + self._end * self._fps))

    def markers(self, bars: list[tuple[float, float]]) -> dict[str, int]:
        """The frame nearest to each beat, by its name. `5.2` is the second beat of bar 5."""
        first, end = self.pips.start / PIPS_PER_BEAT, self.pips.stop / PIPS_PER_BEAT
        sections = {beat: name for beat, name in self.song.sections.items() if first <= beat < end}
        beats = sorted({*range(math.ceil(first), math.ceil(end)), *sections})
        starts, markers = [start for _, start in bars], {}
        for beat, frame in zip(beats, self._frames_of(np.array(beats)), strict=True):
            number, start = bars[max(bisect.bisect(starts, beat) - 1, 0)]
            markers[f"{number + 1:.0f}.{beat - start + 1:g} {sections.get(beat, '')}".strip()] = round(frame)
        return markers
