"""Making a take that was solved for DayZ's rig stand as the game's own animations do."""

from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..rig.dayz import ENTITY_BONES, FRONT, UPRIGHT
from ..rig.figure import Humanoid
from ..vectors import UP, Array, about, signed_angle, turned, unit
from .solution import Solution

_HALFWAY = {
    "HipExtra": "UpLeg",
    "KneeExtra": "Leg",
    "ArmExtra": "ArmRoll",
    "ElbowExtra": "ForeArm",
    "ForeArmExtra": "ForeArmRoll",
    "WristExtra": "Hand",
}
"""Each of these keeps the skin of a joint round, by turning half as far as the bone beside it."""


def as_emote(armature: Object, body: Humanoid, solution: Solution) -> Solution:
    bones = armature.data.bones
    axes = {bone.name: np.array(bone.matrix_local)[:3, :3] for bone in bones}
    places, quaternions = dict(solution.places), dict(solution.quaternions)

    to_front = about(UP, signed_angle(body.facing.forward, FRONT, UP))
    pelvis, head = axes["Pelvis"], np.array(bones["Pelvis"].head_local)
    places["Pelvis"] = turned(pelvis.T, turned(to_front, head + turned(pelvis, places["Pelvis"])) - head)
    quaternions["Pelvis"] = _quaternions(pelvis.T @ to_front @ pelvis @ solution.turns("Pelvis"))

    for name in axes.keys() & ENTITY_BONES:
        if not bones[name].children:
            quaternions[name] = _quaternions([axes[name].T @ UPRIGHT]).repeat(len(solution.frames), axis=0)

    for side in "Left", "Right":
        for extra, leader in ((side + one, side + other) for one, other in _HALFWAY.items()):
            if extra in axes and leader in quaternions:
                half = _halved(quaternions[leader])
                axis = turned(axes[extra].T @ axes[leader], half[:, 1:])
                quaternions[extra] = np.column_stack((half[:, 0], axis))

    joints = {role: turned(to_front, path) for role, path in solution.take_joints.items()}
    return replace(solution, places=places, quaternions=quaternions, take_joints=joints)


def _quaternions(rotations: Array | list[Array]) -> Array:
    return np.array([Matrix(rotation).to_quaternion() for rotation in rotations])


def _halved(quaternions: Array) -> Array:
    short_way = np.where(quaternions[:, :1] < 0, -quaternions, quaternions)
    return unit(short_way + np.array([1, 0, 0, 0]))
