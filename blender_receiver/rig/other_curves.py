"""Copying into a new Action the curves that it lacks of the one that it replaces."""

from typing import Any

import numpy as np
from bpy.types import ID, Action, FCurve

from ..formats.channel import TRANSFORM_WIDTHS
from .actions import curve_holder, curves_of, is_of_constraint

_KEY_CHOICES = "interpolation", "easing", "type", "handle_left_type", "handle_right_type"
_KEY_NUMBERS = {"co": 2, "handle_left": 2, "handle_right": 2, "back": 1, "amplitude": 1, "period": 1}


def copy_other_curves(owner: ID, action: Action) -> None:
    """From the owner's present Action into one that `write_tracks` made."""
    earlier = owner.animation_data and owner.animation_data.action
    holder = curve_holder(action, owner)
    has = {(curve.data_path, curve.array_index) for curve in holder.fcurves}
    # A transform holds what constraints made of it, and their keys could switch them on again.
    is_placed = any(path in TRANSFORM_WIDTHS for path, _ in has)
    for curve in curves_of(earlier, owner) if earlier else ():
        if (curve.data_path, curve.array_index) in has or (is_placed and is_of_constraint(curve)):
            continue
        copy_curve(curve, holder)


def copy_curve(curve: FCurve, holder: Any) -> None:
    """Into an Action's `fcurves`, with its group and its modifiers."""
    copy = holder.fcurves.new(curve.data_path, index=curve.array_index)
    if curve.group:
        copy.group = holder.groups.get(curve.group.name) or holder.groups.new(curve.group.name)
    copy.extrapolation, copy.auto_smoothing, copy.mute = curve.extrapolation, curve.auto_smoothing, curve.mute
    keys = curve.keyframe_points
    copy.keyframe_points.add(len(keys))
    buffers = {name: np.empty(len(keys), np.int32) for name in _KEY_CHOICES}
    buffers |= {name: np.empty(width * len(keys), np.float32) for name, width in _KEY_NUMBERS.items()}
    for name, buffer in buffers.items():
        keys.foreach_get(name, buffer)
        copy.keyframe_points.foreach_set(name, buffer)
    for point in curve.sampled_points:
        copy.keyframe_points.insert(*point.co, options={"FAST"}).interpolation = "LINEAR"
    for modifier in curve.modifiers:
        _copy_settings(modifier, twin := copy.modifiers.new(modifier.type))
        for point in getattr(modifier, "control_points", ()):
            _copy_settings(point, twin.control_points.add(point.frame))
    copy.update()


def _copy_settings(source: Any, copy: Any) -> None:
    # Twice, since some settings limit others, as the two ends of a range do.
    for setting in [it for it in source.bl_rna.properties if not it.is_readonly] * 2:
        setattr(copy, setting.identifier, getattr(source, setting.identifier))
