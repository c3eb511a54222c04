"""Where the object and its joints are in the scene at each frame, as Blender evaluates them."""

from collections.abc import Iterable

import bpy
import numpy as np
from bpy.types import Object

from ...progress import counted
from ...vectors import Array, turned
from ..limbs import Limb


class Paths:
    """It steps through the current scene's frames, so make it in a scratch scene."""

    def __init__(self, item: Object, names: Iterable[str], limbs: list[Limb], frames: Array) -> None:
        self.frames, self._item = frames, item
        bones = {name: item.pose.bones[name] for name in names}
        self.ik_controls: dict[Limb, list[str | None]] = {limb: [] for limb in limbs}
        rows = np.empty((len(frames), len(bones) + 1, 4, 4))
        for index, frame in enumerate(counted("Following the movement", frames.tolist())):
            bpy.context.scene.frame_set(frame)
            rows[index] = [item.matrix_world, *(bone.matrix for bone in bones.values())]
            for limb in limbs:
                self.ik_controls[limb].append(limb.ik_control(item))
        self.world: Array = rows[:, 0]
        self._matrices = {name: self.world @ rows[:, place + 1] for place, name in enumerate(bones)}

    def head(self, name: str) -> Array:
        return self._matrices[name][:, :3, 3]

    def carried(self, name: str | None, point: Array) -> Array:
        """The path of a point that is fixed to a bone, given where it rests in the object's space."""
        matrices = self.world
        if name is not None:
            matrices = self._matrices[name] @ np.linalg.inv(self._item.data.bones[name].matrix_local)
        return np.asarray(turned(matrices[:, :3, :3], np.asarray(point)) + matrices[:, :3, 3])

    def control(self, limb: Limb, index: int, fk_joint: int) -> str:
        """The control that moves the limb at a frame: its IK control, or else one of its FK ones."""
        return self.ik_controls[limb][index] or limb.controls[fk_joint]
