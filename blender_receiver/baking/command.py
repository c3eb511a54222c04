"""`apply` and `bake`: a motion, or a song of a show, as new Actions."""

from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

from ..formats.binary import tempo_file
from ..formats.documents import Json
from ..formats.motion import sample_motion
from ..formats.song import Song, SongSource
from ..scene.timeline import scene_fps
from .editable import Errors
from .keying import Rows, key_rows
from .placement import SongPlacement, check_frames
from .song_marks import add_song_marks


def apply(
    *,
    player: str,
    motion: Path,
    pip: int,
    clip: str | None = None,
    armature: str | None = None,
    note: Callable[[str], None] = print,
) -> Json:
    """Key one pose. It is an Action, or the earlier animation would replace it when the file is opened."""
    samples = sample_motion(player, motion, note, clip=clip, pip=pip)
    frames = np.array([float(bpy.context.scene.frame_current)])
    rows = Rows(samples.profile, str(motion), samples.start_pip, samples.rows, frames)
    return key_rows(rows, f"{samples.name} pip {pip}", armature, note)


def bake(
    *,
    player: str,
    motion: Path | None = None,
    clip: str | None = None,
    show: Path | None = None,
    song: str | None = None,
    rig: str | None = None,
    armature: str | None = None,
    action_name: str | None = None,
    frame_start: float = 1.0,
    looped: bool = False,
    audio: Path | None = None,
    target_beat_map: Path | None = None,
    origin: str | None = None,
    bpm: float | None = None,
    beat_zero: float | None = None,
    from_beat: float | None = None,
    to_beat: float | None = None,
    editable: bool = False,
    error_degrees: float = Errors().degrees,
    error_cm: float = Errors().cm,
    error_percent: float = Errors().percent,
    note: Callable[[str], None] = print,
) -> Json:
    errors = Errors(error_degrees, error_cm, error_percent).checked() if editable else None
    source = SongSource(motion, clip, looped, audio, target_beat_map, origin, bpm, beat_zero, show, song, rig)
    has_song = editable or looped or any(it is not None for it in (audio, bpm, beat_zero, from_beat, to_beat))
    if motion and not has_song:
        samples = sample_motion(player, motion, note, clip=clip, tempo=tempo_file(target_beat_map, origin))
        frames = frame_start + samples.seconds * scene_fps()
        check_frames(frames)
        rows = Rows(samples.profile, str(motion), samples.start_pip, samples.rows, frames)
        return key_rows(rows, action_name or samples.name, armature, note)

    loaded = Song(player, source, note)
    placement = SongPlacement(loaded, frame_start, from_beat, to_beat, note)
    poses = loaded.poses(placement.pips)
    rows = Rows(loaded.profile, loaded.origin, placement.pips.start, poses.rows, placement.frames)
    result = key_rows(rows, action_name or loaded.name, armature, note, errors)
    return result | {
        "song_start_frame": placement.zero,
        **add_song_marks(placement, poses.bars, editable, note),
    }
