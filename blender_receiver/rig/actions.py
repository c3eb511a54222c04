"""Writing Actions in bulk, and making one the armature's only animation."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object
from numpy.typing import NDArray

from ..errors import Refusal
from ..formats.channel import Channel
from ..formats.profile import Profile
from ..formats.skeleton import omitted_channels
from ..stream.take import Take
from .silence import restore

Curve = tuple[NDArray[np.floating[Any]], NDArray[np.floating[Any]]]
"""Frames and values."""

LAST_FRAME = 1_048_574
"""Blender has no frame further from zero."""

_CONSTANT = 0


def scene_fps() -> float:
    render = bpy.context.scene.render
    return float(render.fps / render.fps_base)


def _rna_path(channel: Channel) -> str:
    escape, key = bpy.utils.escape_identifier, channel.custom_key
    tail = f".{channel.data_path}" if key is None else f'["{escape(key)}"]'
    return f'pose.bones["{escape(channel.bone)}"]{tail}'


def write_action(name: str, profile: Profile, curves: Iterable[Curve], first: float, last: float) -> Action:
    """A new Action that holds each value until the next, with a curve for every channel of `profile`."""
    keyed = list(zip(profile.channels, curves, strict=True))
    keyed += [(c, (np.array([first]), np.array([c.neutral]))) for c in omitted_channels(profile)]
    for channel, _ in keyed:
        if not channel.drivable:
            raise Refusal(f"channel {channel.number} ({channel.label}) is not something Blender can key")
    action = bpy.data.actions.new(name)
    try:
        action.use_fake_user = True
        holder = action
        if hasattr(action, "slots"):  # From Blender 4.4.
            slot = action.slots.new("OBJECT", profile.model)
            holder = action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)
        groups: dict[str, Any] = {}
        for channel, (frames, values) in keyed:
            curve = holder.fcurves.new(_rna_path(channel), index=max(channel.array_index, 0))
            if channel.bone not in groups:
                groups[channel.bone] = holder.groups.new(channel.bone)
            curve.group = groups[channel.bone]
            points = np.column_stack((frames, values)).astype(np.float32)
            if points[-1, 0] < np.float32(last):  # So that the Action is as long as the motion.
                points = np.vstack((points, np.array([last, points[-1, 1]], np.float32)))
            curve.keyframe_points.add(len(points))
            curve.keyframe_points.foreach_set("co", points.ravel())
            curve.keyframe_points.foreach_set("interpolation", np.full(len(points), _CONSTANT, np.int32))
            curve.update()
    except BaseException:
        bpy.data.actions.remove(action)
        raise
    return action


def write_take(name: str, take: Take) -> Action:
    """A take as an Action that starts where the scene does."""
    assert take.profile
    start, fps = bpy.context.scene.frame_start, scene_fps()
    curves = ((start + seconds * fps, values) for seconds, values in take.curves())
    return write_action(name, take.profile, curves, start, start + take.seconds * fps)


def require_editable(armature: Object) -> None:
    if armature.library:
        raise Refusal(f'"{armature.name}" is linked from another file. Make a library override of it')


def replace_animation(armature: Object, action: Action) -> None:
    """Let `action` alone move the armature. The earlier Action and the NLA tracks stay in the file."""
    restore(armature)
    animation = armature.animation_data_create()
    animation.use_tweak_mode = False
    if animation.action:
        animation.action.use_fake_user = True
    animation.action = action
    if hasattr(action, "slots"):
        animation.action_slot = action.slots[0]
    animation.use_nla = False
    animation.action_influence = 1.0
    animation.action_blend_type = "REPLACE"
    animation.action_extrapolation = "HOLD"
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
