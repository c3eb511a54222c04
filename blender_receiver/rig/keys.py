"""Rotations and other values of pose bones as tracks, in whichever rotation mode a bone has."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from bpy.types import Object, PoseBone
from mathutils import Euler, Matrix, Quaternion

from ..formats.skeleton import MECHANISM_PREFIXES
from ..vectors import Array
from .actions import CONSTANT, LINEAR, KeyframeTrack, bone_path
from .figure import is_rigify

_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def controls_of(armature: Object) -> list[PoseBone]:
    mechanism = (*MECHANISM_PREFIXES, "VIS_") if is_rigify(armature) else ()
    return [bone for bone in armature.pose.bones if not bone.name.startswith(mechanism)]


def switch_defaults(bone: PoseBone) -> dict[str, float]:
    """Its custom properties that are single numbers, each with its default in its own type."""
    return {
        key: type(value)(bone.id_properties_ui(key).as_dict().get("default", 0))
        for key, value in bone.items()
        if isinstance(value, int | float) and not key.startswith("_")
    }


def rotation_path(bone: PoseBone | Object) -> str:
    return _ROTATIONS.get(bone.rotation_mode, "rotation_euler")


def rotation_near(turn: Quaternion, mode: str, near: Sequence[float]) -> Sequence[float]:
    """The turn's values in a rotation mode, in the form nearest to the values `near`."""
    if mode == "QUATERNION":
        return tuple(-turn if turn.dot(Quaternion(near)) < 0 else turn)
    if mode == "AXIS_ANGLE":
        axis, angle = turn.to_axis_angle()
        sign = -1 if axis.dot(near[1:]) < 0 else 1
        return sign * angle, *(sign * axis)
    return tuple(turn.to_euler(mode, Euler(near, mode)))


def vector_tracks(bone: PoseBone, path: str, frames: Array, values: Array) -> Iterator[KeyframeTrack]:
    for index, column in enumerate(np.asarray(values).T):
        yield KeyframeTrack(bone.name, bone_path(bone.name, path), index, frames, column, LINEAR)


def rotation_tracks(bone: PoseBone, frames: Array, rotations: Iterable[Array]) -> Iterator[KeyframeTrack]:
    """Each value is the form nearest to the one before, so that nothing spins between keys."""
    rows, quaternion, euler = [], Quaternion(), Euler()
    for rotation in rotations:
        following = Matrix(rotation).to_quaternion()
        quaternion = following if following.dot(quaternion) >= 0 else -following
        if bone.rotation_mode == "QUATERNION":
            rows.append(quaternion[:])
        elif bone.rotation_mode == "AXIS_ANGLE":
            axis, angle = quaternion.to_axis_angle()
            rows.append((angle, *axis))
        else:
            euler = quaternion.to_euler(bone.rotation_mode, euler)
            rows.append(euler[:])
    return vector_tracks(bone, rotation_path(bone), frames, np.array(rows))


def switch_track(bone: PoseBone, key: str, frame: float, value: float) -> KeyframeTrack:
    return KeyframeTrack(
        bone.name, bone_path(bone.name, key=key), 0, np.array([frame]), np.array([value]), CONSTANT
    )
