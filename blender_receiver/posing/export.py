"""The character as a GLB file with its present pose as a clip, and the prop with its sockets."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Object
from mathutils import Matrix

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.actions import KeyframeTrack, bone_path, curve_holder, curves_of, write_tracks
from ..rig.figure import is_rigify
from ..rig.keys import controls_of, rotation_tracks, switch_defaults, switch_track
from ..scene.addons import enable, operator_error
from ..scene.data_blocks import leave_edit_modes
from ..scene.scratch import scratch_scene
from .clips import add_clip
from .prop import own_socket
from .session import PoseSession
from .sockets import NAMES
from .workspace import unmarked


def _write_glb(path: Path, objects: list[Object], **options: object) -> None:
    for item in bpy.context.scene.objects:
        item.select_set(item in objects)
    try:
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_format="GLB", use_active_scene=True, use_selection=True, **options
        )
    except RuntimeError as error:
        raise Refusal(f"{path.name} could not be exported: {operator_error(error)}") from None


@contextlib.contextmanager
def _named(names: dict[Object, str]) -> Iterator[None]:
    """Lend these objects names that others have, or a copy would be exported as "rig.001"."""
    holders = [item for item in bpy.data.objects if item.name in names.values() and not item.library]
    before = {item: item.name for item in (*holders, *names)}

    def rename(wanted: dict[Object, str]) -> None:
        for item in before:
            item.name = f"Player {item.session_uid}"
        for item, name in wanted.items():
            item.name = name

    try:
        rename(names)
        yield
    finally:
        rename(before)


def export_character(session: PoseSession, name: str, pose: Json, path: Path) -> None:
    """A clip of that name is replaced, and the character's other clips are kept."""
    enable("io_scene_gltf2")
    leave_edit_modes()
    rig, frames, bones = session.rig, np.array([0.0]), session.rig.pose.bones
    tracks: list[KeyframeTrack] = []
    for bone in pose["rotations"]:
        tracks += rotation_tracks(bones[bone], frames, [np.array(bones[bone].matrix_basis.to_3x3())])
    for bone, switches in pose["switches"].items():
        tracks += [switch_track(bones[bone], key, 0, value) for key, value in switches.items()]
    # Controls reach the deforming bones through constraints, which only sampling sees.
    is_sampled = any(bone.constraints for bone in bones)
    with scratch_scene(*session.character), unmarked(), _named(session.character):
        for bone in bones:
            bone.matrix_basis = Matrix()
        animation = rig.animation_data_create()
        replaced = [track for track in animation.nla_tracks if track.name.casefold() == name.casefold()]
        for track in replaced:
            animation.nla_tracks.remove(track)
        track = add_clip(rig, name, write_tracks(name, rig.name, tracks, 1))
        strips = [strip for each in animation.nla_tracks for strip in each.strips] if is_sampled else []
        actions = [strip.action for strip in strips]
        try:
            switches = dict(_switches(rig, session.original or rig, actions))
            for strip in strips:
                strip.action = _with_switches(strip.action, rig, switches)
            _write_glb(
                path,
                list(session.character),
                export_animation_mode="ACTIONS",
                export_anim_single_armature=False,
                export_force_sampling=is_sampled,
                export_def_bones=is_rigify(rig),
                export_extras=not is_rigify(rig),
                **({"export_merge_animation": "NLA_TRACK"} if bpy.app.version >= (4, 4) else {}),
            )
        finally:
            for strip, action in zip(strips, actions, strict=True):
                strip.action = action
            animation.nla_tracks.remove(track)


def _switches(rig: Object, original: Object, actions: list[Action]) -> Iterator[tuple[str, float]]:
    """The data path of each switch that some Action keys, and its value on the user's own rig."""
    keyed = {curve.data_path for action in actions for curve in curves_of(action, rig)}
    for bone in controls_of(original):
        for key in switch_defaults(bone):
            if (path := bone_path(bone.name, key=key)) in keyed:
                yield path, float(bone[key])


def _with_switches(action: Action, rig: Object, switches: dict[str, float]) -> Action:
    """A copy that keys all of these. Otherwise the clip before it could leave an arm in FK."""
    missing = switches.keys() - {curve.data_path for curve in curves_of(action, rig)}
    if not (missing and curves_of(action, rig)):
        return action
    copy = action.copy()
    holder = curve_holder(copy, rig)
    for path in missing:
        holder.fcurves.new(path).keyframe_points.insert(action.frame_range[0], switches[path])
    return copy


def export_prop(session: PoseSession, path: Path) -> None:
    """In its own space, with a socket where each hand holds it."""
    enable("io_scene_gltf2")
    leave_edit_modes()
    sockets, parts = session.sockets(), session.prop_parts
    own = {name: item for name in sockets if (item := own_socket(parts, name))}
    with scratch_scene() as scratch, unmarked():
        copies = {item: item.copy() for item in parts}
        for item, copy in copies.items():
            scratch.scene.collection.objects.link(copy)
            copy.parent, copy.hide_select = copies.get(item.parent), False
            for modifier in copy.modifiers:
                if modifier.type == "ARMATURE":
                    modifier.object = copies.get(modifier.object)
        bpy.context.view_layer.update()
        names = {copy: item.name for item, copy in copies.items()}
        for name, matrix in sockets.items():
            socket = copies[own[name]] if name in own else bpy.data.objects.new(NAMES[name], None)
            if name not in own:
                scratch.scene.collection.objects.link(socket)
            socket.matrix_world, names[socket] = matrix, NAMES[name]
        with _named(names):
            _write_glb(path, list(names), export_extras=True)
