"""Bringing the character and its prop into the scratch collection."""

from collections.abc import Container
from pathlib import Path

import bpy
from bpy.types import Collection, Object

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.actions import slot_for
from ..rig.meshes import meshes_of
from ..scene.importers import import_file
from . import clips

_GLTF: Json = {"disable_bone_shape": True}
# A VRM rests as its nodes do, and not as its skin was bound. The player turns a held pose's bones from there.
_VRM = _GLTF | {"guess_original_bind_pose": False}
_IMPORT_OPTIONS: dict[str, Json] = {".glb": _GLTF, ".gltf": _GLTF, ".vrm": _VRM, ".fbx": {"anim_offset": 0}}


def import_into(path: Path, collection: Collection) -> list[Object]:
    """Each of the file's clips is left on an NLA track, from where it can be exported again."""
    if (suffix := path.suffix.lower()) not in _IMPORT_OPTIONS:
        raise Refusal(f"{path}: this must be a .glb, .gltf, .vrm or .fbx file")
    earlier = set(bpy.data.actions)
    imported = import_file(path, **_IMPORT_OPTIONS[suffix])
    if suffix == ".fbx":
        clips.add_fbx_takes(imported, [action for action in bpy.data.actions if action not in earlier])
    for item in imported:
        for holder in item.users_collection:
            holder.objects.unlink(item)
        collection.objects.link(item)
    for owner in clips.owners(imported):
        if owner.animation_data:
            owner.animation_data.action, owner.animation_data.use_nla = None, False
    bpy.context.view_layer.update()
    return imported


def import_character(path: Path, collection: Collection) -> tuple[Object, dict[Object, str]]:
    """Returns the character's armature, and all of its objects with their names."""
    imported = import_into(path, collection)
    armatures = [item for item in imported if item.type == "ARMATURE"]
    if not armatures:
        raise Refusal(f"{path} has no skeleton. Export the character with its armature")
    return max(armatures, key=lambda item: len(item.data.bones)), {item: item.name for item in imported}


def copy_character(
    armature: Object, meshes: list[Object], collection: Collection
) -> tuple[Object, dict[Object, str]]:
    """Returns the armature's copy, and every copy with its original's name. The user's rig is left alone."""
    copies = {item: item.copy() for item in (armature, *meshes)}
    duplicate = copies[armature]
    duplicate.data = armature.data.copy()
    duplicate.data.pose_position = "POSE"
    duplicate.constraints.clear()
    for original, copy in copies.items():
        collection.objects.link(copy)
        copy.hide_select = False
        if animation := copy.animation_data:
            animation.use_tweak_mode, animation.action = False, None
            for track in animation.nla_tracks[:]:
                animation.nla_tracks.remove(track)
        if original.parent in copies:
            copy.parent, copy.parent_type = copies[original.parent], original.parent_type
            copy.matrix_parent_inverse = original.matrix_parent_inverse
        else:
            copy.parent, copy.matrix_world = None, original.matrix_world
        for modifier in copy.modifiers:
            if modifier.type == "ARMATURE" and modifier.object == armature:
                modifier.object = duplicate
    for action in clips.actions_of(armature):
        clips.add_clip(duplicate, action.name, action, slot_for(action, armature))
    duplicate.animation_data_create().use_nla = duplicate.hide_viewport = False
    bpy.context.view_layer.update()
    return duplicate, {copy: original.name for original, copy in copies.items()}


def visible_meshes(armature: Object, without: Container[Object] = ()) -> list[Object]:
    return [mesh for mesh in meshes_of(armature) if not mesh.hide_render and mesh not in without]


def new_empty(name: str, collection: Collection, display: str, size: float) -> Object:
    empty = bpy.data.objects.new(name, None)
    empty.empty_display_type, empty.empty_display_size, empty.show_in_front = display, size, True
    collection.objects.link(empty)
    return empty
