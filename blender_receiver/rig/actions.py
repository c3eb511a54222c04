"""Writing Actions in bulk, and making one the armature's only animation."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Action, FCurve, Object
from numpy.typing import NDArray

from ..formats.channel import Channel
from ..scene.timeline import play_this_frame
from .suspend import restore

CONSTANT, LINEAR, BEZIER = 0, 1, 2
"""Interpolations, as `foreach_set` numbers them."""

FREE, ALIGNED = 0, 3
"""Types of handle, likewise."""

_TAKE_MARK = "_player_scene_range"
_BONE_PATH = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]\.?(.*)')


class KeyframeTrack(NamedTuple):
    bone: str
    path: str
    array_index: int
    frames: NDArray[Any]
    values: NDArray[Any]
    interpolation: int | NDArray[Any] = CONSTANT
    handles: NDArray[Any] | None = None
    """For each key, the frame and value of its left handle and of its right."""


def bone_path(bone: str, data_path: str = "", *, key: str | None = None) -> str:
    """The data path to one of a bone's transforms, or to its custom property `key`."""
    escape = bpy.utils.escape_identifier
    return f'pose.bones["{escape(bone)}"]' + (f".{data_path}" if key is None else f'["{escape(key)}"]')


def channel_path(channel: Channel) -> str:
    return bone_path(channel.bone, channel.data_path, key=channel.custom_key)


def write_tracks(
    name: str, slot_name: str, tracks: Iterable[KeyframeTrack], last: float, id_type: str = "OBJECT"
) -> Action:
    """The keys are written directly, so no keying preference affects them."""
    action = bpy.data.actions.new(name)
    try:
        action.use_fake_user = True
        holder = action
        if hasattr(action, "slots"):  # From Blender 4.4.
            slot = action.slots.new(id_type, slot_name)
            holder = action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)
        groups: dict[str, Any] = {}
        for bone, path, index, frames, values, interpolation, handles in tracks:
            curve = holder.fcurves.new(path, index=index)
            if bone not in groups:
                groups[bone] = holder.groups.new(bone)
            curve.group = groups[bone]
            points = np.column_stack((frames, values)).astype(np.float32)
            if points[-1, 0] < np.float32(last):  # So that the Action is as long as the motion.
                points = np.vstack((points, np.array([last, points[-1, 1]], np.float32)))
            curve.keyframe_points.add(len(points))
            curve.keyframe_points.foreach_set("co", points.ravel())
            set_choices(curve, "interpolation", interpolation)
            if handles is not None:
                _set_handles(curve, np.concatenate((handles, np.repeat(points[len(handles) :, None], 2, 1))))
            curve.update()
    except BaseException:
        bpy.data.actions.remove(action)
        raise
    return action


def set_choices(curve: FCurve, name: str, choices: int | NDArray[Any]) -> None:
    """Set an enum of every key. Blender copies bytes at once, and converts any other type key by key."""
    curve.keyframe_points.foreach_set(name, np.full(len(curve.keyframe_points), choices, np.uint8))


def _set_handles(curve: FCurve, handles: NDArray[Any]) -> None:
    for side, name in enumerate(("handle_left", "handle_right")):
        set_choices(curve, f"{name}_type", FREE)
        curve.keyframe_points.foreach_set(name, handles[:, side].astype(np.float32).ravel())


def slot_for(action: Action, owner: ID) -> Any:
    """The slot that the owner uses, or would. None where Blender has no slots, or the Action has none."""
    animation = owner.animation_data
    if animation and animation.action == action and getattr(animation, "action_slot", None):
        return animation.action_slot
    slots = [it for it in getattr(action, "slots", ()) if it.target_id_type in (owner.id_type, "UNSPECIFIED")]
    return next((slot for slot in slots if slot.name_display == owner.name), slots[0] if slots else None)


def curve_holder(action: Action, owner: ID) -> Any:
    """What has the owner's `fcurves` and `groups`. It is made if the Action has none."""
    if not hasattr(action, "slots"):  # Before Blender 4.4.
        return action
    slot = slot_for(action, owner) or action.slots.new(owner.id_type, owner.name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True)


def curves_of(action: Action, owner: ID, slot: Any = None) -> list[FCurve]:
    if not hasattr(action, "slots"):
        return list(action.fcurves)
    slot = slot or slot_for(action, owner)
    bags = [strip.channelbag(slot) for layer in action.layers for strip in layer.strips] if slot else []
    return [curve for bag in bags if bag for curve in bag.fcurves]


def is_of_constraint(curve: FCurve) -> bool:
    """Whether it keys one of an object's own constraints."""
    return bool(curve.data_path.startswith("constraints["))


def keyed_bones(action: Action, armature: Object) -> set[str]:
    """The bones that the Action keys, whether or not the armature has them."""
    return {bone for curve in curves_of(action, armature) if (bone := bone_and_property(curve.data_path)[0])}


def bone_and_property(path: str) -> tuple[str | None, str]:
    """Split a curve's data path. The object's own curves have no bone."""
    match = _BONE_PATH.fullmatch(path)
    return (bpy.utils.unescape_identifier(match[1]), match[2]) if match else (None, path)


def mark_take(action: Action) -> None:
    """Note the scene's range on a retargeted Action, for `range_to_capture`."""
    action[_TAKE_MARK] = bpy.context.scene.frame_start, bpy.context.scene.frame_end


def range_to_capture(armature: Object) -> tuple[float, float]:
    """The scene's range, or a retargeted take's own range if the scene's has not changed since."""
    scene, action = bpy.context.scene, armature.animation_data and armature.animation_data.action
    span = scene.frame_start, scene.frame_end
    return tuple(action.frame_range) if action and tuple(action.get(_TAKE_MARK, ())) == span else span


def replace_animation(armature: Object, action: Action) -> None:
    """Let `action` alone move the armature. The earlier Action and the NLA tracks stay in the file."""
    restore(armature)
    assign_action(armature, action)
    play_this_frame()


def assign_action(owner: ID, action: Action) -> None:
    slot = slot_for(action, owner)
    animation = owner.animation_data_create()
    animation.use_tweak_mode = False
    if animation.action:
        animation.action.use_fake_user = True
    animation.action = action
    if slot:
        animation.action_slot = slot
    animation.use_nla = False
    animation.action_influence = 1.0
    animation.action_blend_type = "REPLACE"
    animation.action_extrapolation = "HOLD"
