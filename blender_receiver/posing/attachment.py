"""A pose's `prop` entry, which tells other programs how to attach the prop."""

import os
from pathlib import Path

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ..formats.documents import Json
from ..rig.figure import Humanoid
from .fk import xyz_degrees
from .prop import rigid


def placement(matrix: Matrix) -> Json:
    place, turn, _ = matrix.decompose()
    return {"location": [round(x, 5) + 0.0 for x in place], "rotation": xyz_degrees(turn)}


def relative_path(file: Path, registry: Path) -> str:
    try:
        return Path(os.path.relpath(file.parent.resolve() / file.name, registry.parent.resolve())).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return file.absolute().as_posix()


def upright(armature: Object, body: Humanoid) -> Matrix:
    """The armature object's matrix without its place and turn in the scene, but still standing."""
    axis = int(np.abs(body.facing.up).argmax())
    up = Vector(np.eye(3)[axis] * np.sign(body.facing.up[axis]))
    return Matrix.LocRotScale(None, up.rotation_difference((0, 0, 1)), armature.matrix_world.to_scale())


def on_bone(armature: Object, holder: Object, standing: Matrix) -> Json:
    """Where `holder` is on its parent bone, and where that would be at rest with the armature `standing`."""
    bone = armature.pose.bones[holder.parent_bone]
    offset = (armature.matrix_world @ bone.matrix).inverted_safe() @ holder.matrix_world
    rest = [round(x, 6) + 0.0 for row in rigid(standing @ bone.bone.matrix_local @ offset) for x in row]
    return {"bone": bone.name, **placement(offset), "rest": rest}
