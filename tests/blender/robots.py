"""Robotic Actions, with linear keys in lockstep and dead holds, and plain ways to measure them."""

import math

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from blender import figures, scenes

PATHS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


def curves(item):
    return scenes.curves(item.animation_data.action)


def make_linear(*owners):
    for action in (owner.animation_data.action for owner in owners):
        bags = action.layers[0].strips[0].channelbags if hasattr(action, "slots") else [action]
        for point in (point for bag in bags for curve in bag.fcurves for point in curve.keyframe_points):
            point.interpolation = "LINEAR"


def turn(bone, frames, poses):
    """Each pose is degrees about the armature's X, Y and Z."""
    rest = bone.bone.matrix_local.to_3x3()
    for frame, degrees in zip(frames, poses, strict=True):
        own = rest.inverted() @ Euler(np.radians(degrees)).to_matrix() @ rest
        bone.matrix_basis = Matrix.LocRotScale(bone.location, own, None)
        bone.keyframe_insert(PATHS.get(bone.rotation_mode, "rotation_euler"), frame=frame)


def move(bone, frames, places):
    """Each place is an offset along the armature's axes."""
    axes = bone.bone.matrix_local.to_3x3().inverted() if bone.bone.use_local_location else Matrix.Identity(3)
    scenes.key(bone, "location", {it: axes @ Vector(place) for it, place in zip(frames, places, strict=True)})


def mirrored(poses):
    return [(x, -y, -z) for x, y, z in poses]


def skeleton(mode="QUATERNION"):
    rig = figures.armature()
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    return rig


def waving(
    rig,
    frames=(1, 13, 33, 45, 57),
    arm=("Arm", "ForeArm", "Hand"),
    trunk=("Spine", "Spine2", "Head"),
    sides=("Left{}", "Right{}"),
):
    """Both arms alike, from rest to a pose that is held, to another, and back."""
    bones = rig.pose.bones
    for name in trunk:
        turn(bones[name], frames, [(0, 0, 0), (8, 0, 10), (8, 0, 10), (-6, 0, -12), (0, 0, 0)])
    for name, size in zip(arm, (1, 0.8, 0.5), strict=True):
        poses = np.array([(0, 0, 0), (0, -50, -20), (0, -50, -20), (0, 15, -35), (0, 0, 0)]) * size
        turn(bones[sides[0].format(name)], frames, poses)
        turn(bones[sides[1].format(name)], frames, mirrored(poses))
    make_linear(rig)
    return rig


def rotations(item, frames):
    """The own rotation of each bone and of the object, at each frame."""
    rows = []
    for frame in frames:
        scenes.go_to(frame)
        rows.append(
            [it.matrix_basis.to_quaternion()[:] for it in (item, *(item.pose.bones if item.pose else ()))]
        )
    return np.array(rows)


def degrees_apart(first, second):
    gap = np.minimum(np.linalg.norm(first - second, axis=-1), np.linalg.norm(first + second, axis=-1))
    return np.degrees(4 * np.arcsin(gap / 2))


def path(rig, name, frames):
    rows = []
    for frame in frames:
        scenes.go_to(frame)
        rows.append(rig.matrix_world @ rig.pose.bones[name].head)
    return np.array(rows)


def camera(frames=(1, 25, 49, 73)):
    bpy.ops.object.camera_add()
    item = bpy.context.object
    for path_name, values in {
        "location": [(0, -6, 1), (3, -4, 2), (3, -4, 2), (5, 0, 1.5)],
        "rotation_euler": [(math.pi / 2, 0, 0), (1.4, 0, 0.6), (1.4, 0, 0.6), (1.5, 0, 1.5)],
    }.items():
        scenes.key(item, path_name, dict(zip(frames, values, strict=True)))
    scenes.key(item.data, "lens", dict(zip(frames, (35, 60, 60, 28), strict=True)))
    make_linear(item, item.data)
    return item
