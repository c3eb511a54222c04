"""Giving an object new curves in place of some, while it keeps the rest of its animation."""

from collections.abc import Callable, Iterable

import bpy
import numpy as np
from bpy.types import ID, Action, FCurve, Object

from .actions import KeyframeTrack, curve_holder, curves_of, slot_for, write_tracks
from .other_curves import copy_curve

TRANSFORMS_GROUP = "Object Transforms"
SHAKE_GROUP, SHAKE_PATH = "Shake", "delta_rotation_euler"


def own_curves(item: Object) -> list[FCurve]:
    animation = item.animation_data
    plays = animation and animation.action and getattr(animation, "action_slot", True)
    return curves_of(animation.action, item) if plays else []


def is_shake(curve: FCurve) -> bool:
    """Whether it is of a camera's shake, which lies over the camera's own move."""
    return bool(curve.data_path == SHAKE_PATH and curve.group and curve.group.name == SHAKE_GROUP)


def rekeyed(
    item: Object, name: str, tracks: Iterable[KeyframeTrack], replaces: Callable[[str], bool]
) -> Action:
    """A new Action: `tracks`, and those of the object's present curves whose paths it does not replace."""
    new = write_tracks(name, item.name, tracks, -np.inf)
    if all(replaces(curve.data_path) for curve in own_curves(item)):
        return new
    action = copy_for(item.animation_data.action, item)
    holder = curve_holder(action, item)
    for curve in [curve for curve in holder.fcurves if replaces(curve.data_path)]:
        holder.fcurves.remove(curve)
    for curve in curves_of(new, item):
        copy_curve(curve, holder)
    bpy.data.actions.remove(new)
    action.name, action.use_fake_user, action.use_frame_range = name, True, False
    return action


def copy_for(action: Action, owner: ID) -> Action:
    """A copy without the slots of other objects, which keep their own Action."""
    slot, copy = slot_for(action, owner), action.copy()
    for other in [it.identifier for it in getattr(copy, "slots", ())]:
        if not slot or other != slot.identifier:
            copy.slots.remove(copy.slots[other])
    return copy
