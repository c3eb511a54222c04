"""Showing a song's poses on the scratch scene."""

import contextlib
from collections.abc import Callable, Sequence

import numpy as np
from bpy.types import Object

from ..formats.scene import WITH_NODES, parts_of
from ..formats.song import Song
from ..rig.binding import require_binding
from ..rig.rows import write_rows
from ..vectors import Array
from .timing import Timing, pips_of


class Playback:
    """Keys the song while something is rendered. Without one, the scene's own animation plays."""

    def __init__(
        self, song: Song | None, rig: Object | None, timing: Timing, note: Callable[[str], None]
    ) -> None:
        self._song, self._rig, self._timing = song, rig, timing
        self._binding = require_binding(rig, song.profile, song.origin, note) if song else None
        self._rows: dict[float, Array] = {}

    def has_lighting(self) -> bool:
        """Whether the song moves anything that only the scene's own engine shows."""
        channels = parts_of(self._song.profile).scene if self._song else ()
        return any(
            it.bone.partition(":")[0] in WITH_NODES and it.data_path != "diffuse_color" for it in channels
        )

    def fetch(self, frames: Array, beats: Sequence[float]) -> None:
        """Get the poses of all that is to be shown. The song is loaded for each call."""
        if self._song:
            pips = np.union1d(self._timing.pips_in(frames), pips_of(beats))
            self._rows = dict(zip(pips.tolist(), self._song.poses(pips).rows, strict=True))

    def of_frames(self, frames: Array) -> contextlib.AbstractContextManager[None]:
        return self._shown(self._timing.pips_in(frames), frames) if self._song else contextlib.nullcontext()

    def of_beat(self, beat: float) -> contextlib.AbstractContextManager[None]:
        """The beat's own pose, which may fall between two frames."""
        return self._shown(pips_of([beat]), np.array([self._timing.frame_of(beat)]))

    def _shown(self, pips: Array, frames: Array) -> contextlib.AbstractContextManager[None]:
        if self._binding is None:
            return contextlib.nullcontext()
        rows = np.array([self._rows[pip] for pip in pips.tolist()])
        return write_rows("Preview", self._binding, rows, frames.astype(float)).shown(self._rig)
