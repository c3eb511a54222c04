"""The own movement of each bone and of the object, frame by frame, whatever the rotation mode."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from bpy.types import Object, PoseBone
from mathutils import Euler, Quaternion

from ...vectors import Array, length, turned, unit
from ..keys import rotation_path
from .curves import SampledCurve

MOVING = "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale", "lens"
"""The properties whose change is movement. The others are switches and settings."""

DEGREES_PER_FIGURE = 100
"""Moving by a hundredth of the figure's size counts as much as turning by a degree."""


@dataclass(frozen=True, eq=False)
class Movement:
    quaternions: Array
    """Its rotation at each frame, in its own axes."""
    velocity: Array
    """From each frame to the next, in degrees: turning and moving along the armature's axes, and zooming."""
    still: Array
    """From each frame to the next: whether nothing at all changes, between its first and last key."""


def movements(
    item: Object, frames: Array, curves: list[SampledCurve], own_size: float, size: float
) -> dict[str | None, Movement]:
    """By the name of the bone. The object itself has none. `own_size` is `size` in the armature's units."""
    by_bone = defaultdict(list)
    for curve in curves:
        if curve.property in MOVING and (curve.bone is None or (item.pose and curve.bone in item.pose.bones)):
            by_bone[curve.bone].append(curve)
    return {
        name: _movement(item.pose.bones[name], frames, own, own_size)
        if name
        else _movement(item, frames, own, size)
        for name, own in by_bone.items()
    }


def quaternions_of(rows: Array, mode: str) -> Array:
    """From the values of a rotation in any mode."""
    if mode == "AXIS_ANGLE":
        return np.array([Quaternion(row[1:], row[0]) for row in rows])
    return unit(rows) if mode == "QUATERNION" else np.array([Euler(it, mode).to_quaternion() for it in rows])


def _movement(part: Object | PoseBone, frames: Array, curves: list[SampledCurve], size: float) -> Movement:
    def values(path: str) -> Array:
        rows = np.tile(np.array(getattr(part, path)), (len(frames), 1))
        for curve in curves:
            if curve.property == path and curve.index < rows.shape[1]:
                rows[:, curve.index] = curve.samples
        return rows

    quaternions = quaternions_of(values(rotation_path(part)), part.rotation_mode)
    (w0, v0), (w1, v1) = ((rows[:, :1], rows[:, 1:]) for rows in (quaternions[:-1], quaternions[1:]))
    real, imaginary = w0 * w1 + (v0 * v1).sum(axis=1, keepdims=True), w0 * v1 - w1 * v0 - np.cross(v1, v0)
    turning = (
        unit(imaginary) * np.sign(real) * np.degrees(2 * np.arctan2(length(imaginary)[:, None], abs(real)))
    )
    moving = np.diff(values("location"), axis=0) * DEGREES_PER_FIGURE / size
    if isinstance(part, PoseBone):
        turning = turned(np.array(part.bone.matrix_local)[:3, :3], turning)
        if along := part.bone if part.bone.use_local_location else part.bone.parent:
            moving = turned(np.array(along.matrix_local)[:3, :3], moving)
    zooming = np.zeros(len(frames) - 1)
    for lens in (it for it in curves if it.property == "lens" and getattr(part, "type", "") == "CAMERA"):
        zooming = np.diff(np.degrees(2 * np.arctan2(part.data.sensor_width / 2, lens.samples)))

    keys = np.concatenate([curve.key_frames for curve in curves])
    changes = np.abs(np.diff([curve.samples for curve in curves])).max(axis=0)
    still = (changes < 1e-6) & (frames[:-1] >= keys.min()) & (frames[1:] <= keys.max())
    return Movement(
        quaternions, np.column_stack((turning, moving, zooming)), still & bool((changes >= 1e-6).any())
    )
