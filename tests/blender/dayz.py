"""A small rig with the bone names of DayZ's skeleton, and a reader of what the stand-in add-on writes."""

import math
import re
from pathlib import Path

import bpy
import numpy as np
from mathutils import Quaternion, Vector

from blender import scenes

STAND_IN = Path(__file__).with_name("stand_in")


def _side(side, x):
    joints = [
        ("UpLeg", "Pelvis", (0.1, 0, 0.93)),
        ("UpLegRoll", "UpLeg", (0.1, 0, 0.72)),
        ("Leg", "UpLegRoll", (0.1, -0.01, 0.51)),
        ("KneeExtra", "UpLegRoll", (0.1, -0.02, 0.51)),
        ("LegRoll", "Leg", (0.1, 0.01, 0.3)),
        ("Foot", "LegRoll", (0.1, 0.03, 0.09)),
        ("ToeBase", "Foot", (0.1, -0.1, 0.02)),
        ("Shoulder", "Spine3", (0.03, 0, 1.42)),
        ("Arm", "Shoulder", (0.17, 0, 1.44)),
        ("ArmRoll", "Arm", (0.28, 0, 1.35)),
        ("ForeArm", "ArmRoll", (0.39, 0, 1.26)),
        ("ForeArmRoll", "ForeArm", (0.49, -0.01, 1.18)),
        ("Hand", "ForeArmRoll", (0.59, -0.02, 1.1)),
        ("HandIndex1", "Hand", (0.66, -0.04, 1.04)),
        ("HandIndex2", "HandIndex1", (0.69, -0.04, 1.01)),
        ("Hand_Dummy", "Hand", (0.65, -0.02, 1.02)),
    ]
    for name, parent, (out, back, up) in joints:
        yield side + name, parent if parent in ("Pelvis", "Spine3") else side + parent, (x * out, back, up)


_JOINTS = [
    ("EntityPosition", None, (0, 0, 0)),
    ("Pelvis", None, (0, 0, 1)),
    ("Spine", "Pelvis", (0, 0, 1.06)),
    ("Spine1", "Spine", (0, 0, 1.14)),
    ("Spine3", "Spine1", (0, 0, 1.26)),
    ("Neck", "Spine3", (0, 0, 1.5)),
    ("Head", "Neck", (0, 0, 1.6)),
    *_side("Left", 1),
    *_side("Right", -1),
    ("RightHandOrigin", "RightShoulder", (-0.5, -0.2, 1.2)),
    ("Weapon_Root", "RightHand_Dummy", (-0.65, -0.02, 1.02)),
    ("Weapon_Bolt", "Weapon_Root", (-0.65, -0.02, 1.02)),
    ("Weapon_Magazine", "Weapon_Root", (-0.65, -0.1, 1)),
]


def survivor(*extra_joints, fps=25):
    """It faces -Y, and is left in Pose Mode."""
    bpy.context.scene.render.fps = fps
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    rig.name, bones = "survivor", rig.data.edit_bones
    bones.remove(bones[0])
    for number, (name, parent, head) in enumerate([*_JOINTS, *extra_joints]):
        bone = bones.new(name)
        bone.head, bone.tail = head, Vector(head) + Vector((0.01, 0.03, 0.02))
        bone.parent, bone.roll = parent and bones[parent], 0.4 * number
    bpy.ops.object.mode_set(mode="POSE")
    return rig


def bend(rig, bone, degrees_at):
    turns = {frame: Quaternion((1, 0, 0), math.radians(degrees)) for frame, degrees in degrees_at.items()}
    scenes.key(rig.pose.bones[bone], "rotation_quaternion", turns)


def read(path, count):
    """Each bone's offsets and quaternions. As in the real importer, lines join the starts of keys."""

    def curve(keys, word, width):
        found = re.findall(rf"\$frame (\d+)[^}}]*?#{word} (.*)", keys)
        rows = np.array([[frame, *values.split()] for frame, values in found] or [[0] * (width + 1)], float)
        return np.array([np.interp(range(count), rows[:, 0], column) for column in rows.T[1:]]).T

    nodes = re.findall(r'\$node "(\w+)"(.*?)\n }', path.read_text(), re.S)
    return {name: (curve(keys, "t", 3), curve(keys, "q", 4)) for name, keys in nodes if name != "Scene_Root"}


def worst_errors(rig, path, frames):
    """Between the file and the rig as it is seen at those frames, in degrees and in millimetres."""
    written, degrees, millimetres = read(path, len(frames)), [], []
    for index, frame in enumerate(frames):
        scenes.go_to(frame)
        for name, (offsets, quaternions) in written.items():
            bone = rig.pose.bones[name]
            offset, turn, _ = (
                bone.parent.matrix.inverted() @ bone.matrix if bone.parent else bone.matrix
            ).decompose()
            between = turn.rotation_difference(Quaternion(quaternions[index]).normalized())
            degrees.append(math.degrees(2 * math.asin(min(Vector(between[1:]).length, 1))))
            millimetres.append(1000 * (offset - Vector(offsets[index])).length)
    return max(degrees), max(millimetres)
