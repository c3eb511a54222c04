"""Showing a new rig to the user."""

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Euler, Vector

from .meshes import meshes_of

_FROM_THE_FRONT = Euler((1.4, 0, 0.3)).to_quaternion()
_DISTANCE_IN_SIZES = 1.7


def show_in_views(armature: Object) -> None:
    """Frame the figure in each 3D view, and hide the bones and controls that would cover it."""
    bpy.context.view_layer.update()
    meshes = meshes_of(armature)
    corners = np.array([it.matrix_world @ Vector(corner) for it in meshes for corner in it.bound_box])
    if not meshes:
        return
    # Hiding the object would deselect it, and the other tools work on the active rig.
    for bones in armature.data.collections_all:
        bones.is_visible = False
    if loose := [bone for bone in armature.data.bones if not bone.collections]:
        bones = armature.data.collections.new("Joints")
        for bone in loose:
            bones.assign(bone)
        bones.is_visible = False
    for window in bpy.context.window_manager.windows:
        for area in (area for area in window.screen.areas if area.type == "VIEW_3D"):
            view = area.spaces.active.region_3d
            if view.view_perspective != "CAMERA":
                view.view_location = (corners.min(axis=0) + corners.max(axis=0)) / 2
                view.view_distance = _DISTANCE_IN_SIZES * np.ptp(corners, axis=0).max()
                view.view_rotation = _FROM_THE_FRONT
