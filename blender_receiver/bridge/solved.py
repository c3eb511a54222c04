"""`capture-action --solved`: where an armature's deforming bones end up, frame by frame."""

import math
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from .. import progress
from ..errors import Refusal
from ..formats.binary import ask
from ..formats.capture import FrameRange
from ..formats.documents import MAX_BYTES, Json
from ..rig.bone_tree import joined_tree
from ..rig.figure import describe
from ..scene.point_caches import baked_physics
from ..scene.scratch import scratch_scene
from ..scene.timeline import go_to

_MOST_BYTES_OF_A_BONE = 7 * len("-0.1234567,") + 3
_BYTES_OF_A_BONES_PROFILE = 4096


def capture_solved(
    rig: Object, frames: FrameRange, output: Path, provenance: Json, player: str, note: Callable[[str], None]
) -> Json:
    if not (deforming := [bone for bone in rig.data.bones if bone.use_deform]):
        raise Refusal(f'"{rig.name}" has no deforming bone. Tick Deform on those that move its meshes')
    _check_length(frames, len(deforming))
    tree, bones = joined_tree(deforming), rig.pose.bones
    picks = [bones.find(name) for name in tree]
    metres = bpy.context.scene.unit_settings.scale_length
    columns, matrices = np.empty((len(bones), 4, 4), np.float32), np.empty((frames.count, len(tree), 4, 4))
    with scratch_scene(rig, copy=True), baked_physics():
        for index in progress.counted("Capturing", range(frames.count)):
            go_to(frames.frame(index))
            if index == 0:
                description = describe(rig, tree)
            bones.foreach_get("matrix", columns.ravel())
            matrices[index] = np.array(rig.matrix_world) @ columns[picks].transpose(0, 2, 1)
    description["metres"] *= metres
    matrices[..., :3, 3] *= metres
    details = {"armature": description, "seconds": frames.seconds(), "provenance": provenance}
    fingerprint, _ = ask(player, note, "solved-capture", matrices, output=output, **details)
    return {"path": str(output), "profile_sha256": fingerprint, "frames": frames.count, "bones": len(tree)}


def _check_length(frames: FrameRange, bones: int) -> None:
    fitting = max(
        (MAX_BYTES // bones - _BYTES_OF_A_BONES_PROFILE) // (_MOST_BYTES_OF_A_BONE + 32 // bones), 2
    )
    if frames.count > fitting:
        step = math.ceil((frames.end - frames.start) / (fitting - 1) * 100) / 100
        raise Refusal(
            f"{frames.count:,} frames of {bones:,} bones pass a capture's limit of 64 MiB. {fitting:,} fit: "
            f"give --frame-end {float(frames.frame(fitting - 1)):.10g}, or --frame-step {step:g}"
        )
