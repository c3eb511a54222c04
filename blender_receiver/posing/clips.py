"""Finding a character's Actions, so that an export has each as a clip."""

import re
from typing import Any

import bpy
from bpy.types import ID, Action, NlaTrack, Object

from ..rig.actions import keyed_bones, slot_for


def owners(objects: list[Object]) -> list[ID]:
    """The objects and their shape keys, which is what a clip can move."""
    return [*objects, *(it.data.shape_keys for it in objects if it.type == "MESH" and it.data.shape_keys)]


def add_clip(owner: ID, name: str, action: Action, slot: Any = None) -> NlaTrack:
    """The exporter names a clip after its NLA track, and joins the tracks of one name."""
    track = owner.animation_data_create().nla_tracks.new()
    track.name = name
    strip = track.strips.new(name, int(action.frame_range[0]), action)
    if slot := slot or slot_for(action, owner):
        strip.action_slot = slot
    return track


def add_fbx_takes(objects: list[Object], actions: list[Action]) -> None:
    """The FBX importer calls an Action "owner|take|layer", and assigns only the first take."""
    for owner in owners(objects):
        for action in actions:
            if action.name.startswith(f"{owner.name}|"):
                take = re.sub(
                    r"\|[^|]*(layer|base)[^|]*$", "", action.name[len(owner.name) + 1 :], flags=re.I
                )
                add_clip(owner, take, action)


def actions_of(armature: Object) -> list[Action]:
    """Those that it uses, and others that are mostly about bones that it has."""
    animation = armature.animation_data
    used = {strip.action for track in animation.nla_tracks for strip in track.strips} if animation else set()
    used |= {animation.action} if animation else set()

    def fits(action: Action) -> bool:
        bones = keyed_bones(action, armature)
        return 2 * sum(name in armature.data.bones for name in bones) > len(bones)

    return [action for action in bpy.data.actions if action in used or fits(action)]
