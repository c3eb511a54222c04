"""Turning what the rigid body simulation does to objects into their keys."""

from collections.abc import Iterator

import bpy
import numpy as np
from bpy.types import Action, Object

from ..formats.channel import TRANSFORM_WIDTHS
from ..formats.documents import Json
from ..rig.actions import LINEAR, KeyframeTrack
from ..rig.keys import rotation_path, rotation_tracks
from ..rig.object_keys import TRANSFORMS_GROUP, rekeyed
from ..vectors import Array, about, inverse, length, nearest_rotation, signed_angle
from .parents import space_marker

_DELTAS = {
    "delta_location": (0, 0, 0),
    "delta_rotation_euler": (0, 0, 0),
    "delta_rotation_quaternion": (1, 0, 0, 0),
    "delta_scale": (1, 1, 1),
}
_MOST_SHEAR = 1e-4


def active_bodies() -> list[Object]:
    scene = bpy.context.scene
    world = scene.rigidbody_world
    members = world.collection.all_objects if world and world.enabled and world.collection else ()
    present = set(scene.objects)
    return [it for it in members if it in present and it.rigid_body and it.rigid_body.type == "ACTIVE"]


class BodyPath:
    """Where one body goes. Make it and call `sample` inside `own_scene`."""

    def __init__(self, item: Object) -> None:
        self.item, self.is_simulated = item, False
        self._worlds: list[Array] = []
        self._spaces: list[Array] = []
        self._marker = item.parent and space_marker(item)

    def sample(self) -> None:
        self._worlds.append(np.array(self.item.matrix_world))
        self._spaces.append(np.array(self._marker.matrix_world) if self._marker else np.eye(4))
        self.is_simulated |= not self.item.rigid_body.kinematic

    def keyed(self, frames: range) -> tuple[Action, bool]:
        """Its new Action, and whether the keys need it to be free of its parent."""
        worlds = np.array(self._worlds)
        matrices = np.linalg.pinv(np.array(self._spaces)) @ worlds
        # Turning under a parent that is scaled unevenly takes a shear, which no key can hold.
        rotations, scales = self._decomposed(matrices)
        error = abs(np.array(self._spaces)[:, :3, :3] @ (rotations * scales[:, None]) - worlds[:, :3, :3])
        leaves_parent = bool(self.item.parent and error.max() > _MOST_SHEAR * abs(worlds[:, :3, :3]).max())
        tracks = self._tracks(np.array(frames), worlds if leaves_parent else matrices)
        name = f"{self.item.name} simulated"
        return rekeyed(self.item, name, map(_without_repeats, tracks), _moves_body), leaves_parent

    def _decomposed(self, matrices: Array) -> tuple[Array, Array]:
        """Rotations and scales. A mirrored object stays mirrored on the axes that it was."""
        axes, signs = matrices[:, :3, :3], np.where(np.array(self.item.scale) < 0, -1, 1)
        hands = np.where(np.linalg.det(axes) < 0, -1, 1)[:, None]
        scales = length(inverse(axes)) * np.where(hands == signs.prod(), signs, hands)
        return nearest_rotation(axes * np.sign(scales)[:, None]), scales

    def _tracks(self, frames: Array, matrices: Array) -> Iterator[KeyframeTrack]:
        rotations, scales = self._decomposed(matrices)
        if np.allclose(scales, scales[0], rtol=1e-5, atol=0):  # Only rounding would make its keys differ.
            scales[:] = scales[0]
        for index in range(3):
            yield KeyframeTrack(TRANSFORMS_GROUP, "location", index, frames, matrices[:, index, 3], LINEAR)
        turns = [*rotation_tracks(self.item, frames, rotations)]
        if rotation_path(self.item) == "rotation_euler":
            _refine_euler([track.values for track in turns], self.item.rotation_mode, rotations)
        for track in turns:
            yield track._replace(bone=TRANSFORMS_GROUP, path=rotation_path(self.item))
        for index in range(3):
            yield KeyframeTrack(TRANSFORMS_GROUP, "scale", index, frames, scales[:, index], LINEAR)


def _refine_euler(angles: list[Array], order: str, rotations: Array) -> None:
    """A box on its side is at gimbal lock, where 32-bit angles can be 0.1 degree out. Correct the first."""
    first, middle, last = map("XYZ".index, order)
    axes = np.eye(3)
    turned = about(axes[last], angles[last]) @ about(axes[middle], angles[middle])
    left = inverse(turned @ about(axes[first], angles[first])) @ rotations
    angles[first] += signed_angle(axes[middle], left[:, :, middle], axes[first])


def _without_repeats(track: KeyframeTrack) -> KeyframeTrack:
    """A body at rest needs a key only where the rest starts and ends."""
    changes = np.diff(track.values.astype(np.float32)) != 0
    needed = np.r_[True, changes[:-1] | changes[1:], True]
    return track._replace(frames=track.frames[needed], values=track.values[needed])


def _moves_body(path: str) -> bool:
    return path in TRANSFORM_WIDTHS or path in _DELTAS or path.startswith(("rigid_body.", "constraints["))


def leave_to_keys(item: Object, entry: Json) -> None:
    """Switch off all else that moves a body, since its keys now hold that. Others still collide with it."""
    item.rigid_body.type, item.rigid_body.kinematic = "PASSIVE", True
    for constraint in item.constraints:
        constraint.enabled = False
    for driver in item.animation_data.drivers:
        driver.mute |= _moves_body(driver.data_path)
    for name, neutral in _DELTAS.items():
        setattr(item, name, neutral)
    if entry["unparented"]:
        item.parent = None
