"""Running the add-on's exporter on a baked copy of the rig, so that it never touches the user's."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, PoseBone

from .. import progress
from ..errors import Refusal
from ..rig.actions import KeyframeTrack, replace_animation, write_tracks
from ..rig.keys import vector_tracks
from ..scene.addons import operator_error
from ..scene.data_blocks import select_only
from ..scene.scratch import scratch_scene
from ..vectors import Array, length, turned
from .events import Event
from .rules import GRIPS
from .sampling import FPS, LOCATION, ROTATION, Samples

_LEAST_OFFSET = 2e-4
"""In metres. The exporter takes a bone within 0.1 mm of its parent's head for one that has not moved."""


def export(
    armature: Object, kind: str, samples: Samples, bones: set[str], events: list[Event], name: str
) -> str:
    """The text that the exporter writes to a file of that name."""
    with scratch_scene() as scratch, tempfile.TemporaryDirectory(prefix="player-txa-") as folder:
        scratch.scene.render.fps, scratch.scene.render.fps_base = FPS, 1
        rig = _baked_copy(armature, kind in GRIPS, samples)
        for event in events:
            rig.animation_data.action.pose_markers.new(event.marker_name).frame = event.frame
        path = Path(folder, name)
        progress.report("Writing", 0)
        try:
            # It prints a line for each bone that it leaves out.
            with _selected(rig, bones), contextlib.redirect_stdout(io.StringIO()):
                bpy.ops.export_scene.txa(filepath=str(path), eAnimType=kind, bExportSelectedBonesOnly=True)
        except (RuntimeError, TypeError) as error:
            raise Refusal(f"the add-on's exporter failed: {operator_error(error)}") from None
        if not path.is_file():
            raise Refusal("the add-on's exporter wrote no file")
        return path.read_text(errors="replace")


def _baked_copy(armature: Object, is_grip: bool, samples: Samples) -> Object:
    """It is the active object, and its Action starts at frame 0."""
    rig = armature.copy()
    rig.data, rig.parent, rig.hide_viewport, rig.hide_select = armature.data.copy(), None, False, False
    rig.data.pose_position = "POSE"
    rig.animation_data_clear()
    rig.data.animation_data_clear()
    unbaked = _steered_arms(rig) if is_grip else set()
    tracks: list[KeyframeTrack] = []
    for bone in rig.pose.bones:
        rows = (samples.unconstrained if bone.name in unbaked else samples.posed)[bone.name]
        if is_grip:  # The add-on's own grips hold their pose over two frames.
            rows = rows[[0, 0]]
        for constraint in [] if bone.name in unbaked else bone.constraints[:]:
            bone.constraints.remove(constraint)
        bone.rotation_mode, bone.scale, frames = "QUATERNION", (1, 1, 1), np.arange(len(rows))
        tracks += vector_tracks(bone, "location", frames, _off_the_parent(bone, rows[:, LOCATION]))
        tracks += vector_tracks(bone, "rotation_quaternion", frames, rows[:, ROTATION])
    bpy.context.scene.collection.objects.link(rig)
    replace_animation(rig, write_tracks("Baked", rig.name, tracks, 0))
    select_only(rig)
    return rig


def _steered_arms(rig: Object) -> set[str]:
    """The bones of the add-on's own IK. It measures a grip's hands without that IK, and elbows with it."""
    return {
        link.name
        for bone in rig.pose.bones
        for it in bone.constraints
        if it.type == "IK" and it.subtarget.endswith("HandOrigin")
        for link in [bone, *bone.parent_recursive][: it.chain_count or None]
    }


def _off_the_parent(bone: PoseBone, locations: Array) -> Array:
    """Otherwise a bolt that slides back to its parent's head would stay where it last was."""
    rest = np.array(bone.bone.matrix_local)
    axes = rest[:3, :3]
    at_parent = turned(axes.T, (np.array(bone.parent.bone.head_local) if bone.parent else 0) - rest[:3, 3])
    is_near = length(locations - at_parent) < _LEAST_OFFSET
    if is_near.all() and length(at_parent) < _LEAST_OFFSET:
        return locations
    return np.where(is_near[:, None], at_parent + np.array([0, _LEAST_OFFSET, 0]), locations)


@contextlib.contextmanager
def _selected(rig: Object, names: set[str]) -> Iterator[None]:
    """The exporter reads `PoseBone.select`, which Blender has only from 5.0. Until then it is lent one."""
    is_lent = "select" not in PoseBone.bl_rna.properties
    for bone in rig.data.bones if is_lent else rig.pose.bones:
        bone.select = bone.name in names
    if is_lent:
        PoseBone.select = property(lambda bone: bone.bone.select)
    try:
        yield
    finally:
        if is_lent:
            del PoseBone.select
