"""Keying a limb so that its hand or foot is at a given place, on IK or on FK."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object, PoseBone
from mathutils import Matrix, Vector

from ..rig.actions import bone_path
from ..rig.figure import Humanoid
from ..rig.keys import rotation_path
from ..rig.limbs import Limb
from ..scene.timeline import go_to
from ..vectors import Array, across, length, unit


class Value(NamedTuple):
    path: str
    array_index: int
    before: float
    after: float


def reach(armature: Object, body: Humanoid, limb: Limb, frame: float, place: Array) -> list[Value]:
    """The channels that put the wrist or the ankle at `place` in the scene. The rig is left as it was."""
    go_to(frame)
    bones, ik_control = armature.pose.bones, limb.ik_control(armature)
    target = armature.matrix_world.inverted_safe() @ Vector(place)
    controls = [bones[name] for name in ([ik_control] if ik_control else limb.controls)]
    paths = ["location" if ik_control else rotation_path(bone) for bone in controls]
    before = [getattr(bone, path)[:] for bone, path in zip(controls, paths, strict=True)]
    if ik_control:
        _move(controls[0], target - bones[limb.joints[2]].head)
    else:
        _bend(armature, body, limb, np.array(target))
    return [*_take_back(controls, paths, before)]


def _take_back(
    controls: list[PoseBone], paths: list[str], before: list[tuple[float, ...]]
) -> Iterator[Value]:
    for bone, path, old in zip(controls, paths, before, strict=True):
        for index, pair in enumerate(zip(old, getattr(bone, path)[:], strict=True)):
            yield Value(bone_path(bone.name, path), index, *pair)
        setattr(bone, path, old)


def _move(control: PoseBone, offset: Vector) -> None:
    """Each axis is tried, since parents and constraints decide where it points."""
    start, head, columns = control.location.copy(), control.head.copy(), []
    for axis in np.eye(3):
        control.location = start + Vector(axis)
        bpy.context.view_layer.update()
        columns.append(control.head - head)
    control.location = start + Vector(np.linalg.lstsq(np.array(columns).T, np.array(offset), rcond=None)[0])


def _bend(armature: Object, body: Humanoid, limb: Limb, target: Array) -> None:
    """The hand or the foot keeps its direction."""
    joints, controls = (
        [armature.pose.bones[name] for name in names] for names in (limb.joints, limb.controls)
    )
    root, middle, end = (np.array(joint.head) for joint in joints)
    upper, lower = float(length(middle - root)), float(length(end - middle))
    span = float(np.clip(length(target - root), abs(upper - lower) + 1e-6, upper + lower))
    # A straight limb shows no direction, so there a knee goes forward and an elbow back.
    front = (
        np.array((joints[0].matrix @ joints[0].bone.matrix_local.inverted()).to_3x3()) @ body.facing.forward
    )
    outward = across(middle - root, end - root) + unit(front) * upper * (0.05 if limb.is_leg else -0.05)
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    line = unit(target - root)
    elbow = root + line * along + unit(across(outward, line)) * max(upper**2 - along**2, 0) ** 0.5
    last = controls[2].matrix.copy()
    for control, joint, child, goal in zip(controls, joints, joints[1:], (elbow, target), strict=False):
        turn = (child.head - joint.head).rotation_difference(Vector(goal) - joint.head)
        _turn_to(control, turn.to_matrix().to_4x4() @ control.matrix)
    _turn_to(controls[2], last)


def _turn_to(control: PoseBone, matrix: Matrix) -> None:
    own = control.id_data.convert_space(pose_bone=control, matrix=matrix, from_space="POSE", to_space="LOCAL")
    turn = own.to_quaternion()
    if control.rotation_mode == "QUATERNION":
        control.rotation_quaternion = turn if turn.dot(control.rotation_quaternion) >= 0 else -turn
    elif control.rotation_mode == "AXIS_ANGLE":
        axis, angle = turn.to_axis_angle()
        control.rotation_axis_angle = angle, *axis
    else:
        control.rotation_euler = turn.to_euler(control.rotation_mode, control.rotation_euler)
    bpy.context.view_layer.update()
