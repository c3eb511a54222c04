"""Giving an object new curves in place of some, while it keeps the rest of its animation."""

from collections.abc import Callable, Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, FCurve, Object

from .actions import KeyframeTrack, curves_of, write_tracks

_KEY_PARTS = {"co": 2, "interpolation": 1, "handle_left_type": 1, "handle_right_type": 1}
_KEY_PARTS |= {"handle_left": 2, "handle_right": 2}


def own_curves(item: Object) -> list[FCurve]:
    animation = item.animation_data
    plays = animation and animation.action and getattr(animation, "action_slot", True)
    return curves_of(animation.action, item) if plays else []


def rekeyed(
    item: Object, name: str, tracks: Iterable[KeyframeTrack], replaces: Callable[[str], bool]
) -> Action:
    """A new Action: `tracks`, and those of the object's present curves whose paths it does not replace."""
    new = write_tracks(name, item.name, tracks, -np.inf)
    if all(replaces(curve.data_path) for curve in own_curves(item)):
        return new
    action, holder = _copy_own_action(item)
    for curve in [curve for curve in holder.fcurves if replaces(curve.data_path)]:
        holder.fcurves.remove(curve)
    for curve in curves_of(new, item):
        _copy_curve(curve, holder)
    bpy.data.actions.remove(new)
    action.name, action.use_fake_user, action.use_frame_range = name, True, False
    return action


def _copy_own_action(item: Object) -> tuple[Action, Any]:
    """The copy has only the object's own slot. Also returns what holds its curves."""
    action = item.animation_data.action.copy()
    if not hasattr(action, "slots"):
        return action, action
    own = item.animation_data.action_slot.identifier
    for other in [slot.identifier for slot in action.slots if slot.identifier != own]:
        action.slots.remove(action.slots[other])
    return action, action.layers[0].strips[0].channelbag(action.slots[0])


def _copy_curve(source: FCurve, holder: Any) -> None:
    curve = holder.fcurves.new(source.data_path, index=source.array_index)
    curve.group = holder.groups.get(source.group.name) or holder.groups.new(source.group.name)
    curve.keyframe_points.add(len(source.keyframe_points))
    for part, width in _KEY_PARTS.items():
        numbers = np.empty(len(source.keyframe_points) * width, np.float32 if width == 2 else np.int32)
        source.keyframe_points.foreach_get(part, numbers)
        curve.keyframe_points.foreach_set(part, numbers)
    curve.update()
