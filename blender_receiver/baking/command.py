"""`apply` and `bake`: a motion as a new Action."""

from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

from ..errors import Refusal
from ..formats.binary import tempo_file
from ..formats.documents import Json
from ..formats.motion import MotionRows, sample_motion
from ..formats.values import Values
from ..rig.binding import require_binding
from ..rig.choice import find_armature, require_editable, scene_armatures
from ..rig.create import create_rig
from ..rig.performance import write_rows
from ..scene.data_blocks import new_data
from ..scene.timeline import LAST_FRAME, scene_fps

_CLOSEST_KEYS = 0.0105  # Blender merges keys less than 0.01 frame apart.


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
    return _key(samples, frames, f"{samples.name} pip {pip}", armature, motion, note)


def bake(
    *,
    player: str,
    motion: Path,
    clip: str | None = None,
    armature: str | None = None,
    action_name: str | None = None,
    frame_start: float = 1.0,
    target_beat_map: Path | None = None,
    origin: str | None = None,
    note: Callable[[str], None] = print,
) -> Json:
    samples = sample_motion(player, motion, note, clip=clip, tempo=tempo_file(target_beat_map, origin))
    frames = frame_start + samples.seconds * scene_fps()
    if not -LAST_FRAME <= frames[0] <= frames[-1] <= LAST_FRAME:
        raise Refusal(
            f"the motion would span frames {frames[0]:.0f} to {frames[-1]:.0f}, and Blender has none "
            f"beyond {LAST_FRAME:,}. Give a --frame-start nearer zero"
        )
    if (np.diff(frames.astype(np.float32)) < _CLOSEST_KEYS).any():
        raise Refusal(
            "pips would be so close that Blender merges their keys. "
            "Raise the scene's frame rate, or give a --frame-start nearer zero"
        )
    return _key(samples, frames, action_name or samples.name, armature, motion, note)


def _key(
    samples: MotionRows,
    frames: Values,
    name: str,
    armature: str | None,
    motion: Path,
    note: Callable[[str], None],
) -> Json:
    profile = samples.profile
    with new_data(keep=True):
        if armature or scene_armatures():
            rig = find_armature(armature)
        else:
            rig = create_rig(profile, "rig")
            note(f"The scene has no armature, so one was built for {profile.model}")
        require_editable(rig)
        performance = write_rows(name, require_binding(rig, profile, str(motion), note), samples.rows, frames)
    performance.assign(rig)
    return {
        "armature": rig.name,
        "action": performance.action.name,
        "start_pip": samples.start_pip,
        "pips": len(frames),
        "frame_start": float(frames[0]),
        "frame_end": float(frames[-1]),
    }
