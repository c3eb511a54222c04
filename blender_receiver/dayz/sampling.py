"""An Action at the game's frame rate, with all that constraints, drivers and the NLA make of it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from bpy.types import Action, Object
from mathutils import Matrix

from .. import progress
from ..errors import require
from ..rig.actions import bone_and_property, curves_of, keyed_bones, slot_for
from ..scene.scratch import scratch_scene
from ..scene.timeline import LAST_FRAME, go_to
from ..vectors import Array, length, unit

FPS = 30
_MOST_MINUTES = 5

LOCATION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
"""The columns of a row, which is one bone's own transform in one frame."""
REST: Array = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1])


class ExportRange(NamedTuple):
    """The frames of the scene that the file covers."""

    first: float
    last: float
    scene_fps: float

    def in_file(self, frame: float) -> int:
        """The file's nearest frame. The last is rounded up, so that the final pose is not cut off."""
        exact = (frame - self.first) * FPS / self.scene_fps
        return math.ceil(exact - 1e-3) if frame >= self.last else round(exact)

    def in_scene(self, frame: int) -> float:
        return min(self.first + frame * self.scene_fps / FPS, self.last)

    @property
    def length(self) -> int:
        return self.in_file(self.last) + 1

    def check(self) -> None:
        frames = f"frames {self.first:g} to {self.last:g}"
        require(self.first <= self.last, f"{frames} run backwards. Check --frame-start and --frame-end")
        require(max(-self.first, self.last) <= LAST_FRAME, f"{frames} are outside Blender's timeline")
        require(
            self.length <= _MOST_MINUTES * 60 * FPS + 1,
            f"{frames} last over {_MOST_MINUTES} minutes. Choose a part with --frame-start and --frame-end",
        )


def degrees_apart(one: Array, other: Array) -> Array:
    """Between quaternions. It is measured along the chord, which stays exact for small angles."""
    one, other = unit(one), unit(other)
    return np.asarray(np.degrees(4 * np.arcsin(np.minimum(length(one - other), length(one + other)) / 2)))


def differs(rows: Array, other: Array, degrees: float = 0.05, metres: float = 1e-4) -> bool:
    turns = degrees_apart(rows[..., ROTATION], other[..., ROTATION])
    return bool(turns.max() > degrees or length(rows[..., LOCATION] - other[..., LOCATION]).max() > metres)


@dataclass(frozen=True, eq=False)
class Samples:
    """Each bone has a row for each frame of the file."""

    posed: dict[str, Array]
    """As it is seen."""
    unconstrained: dict[str, Array]
    keyed: set[str]
    """The bones that the Action keys, whether or not the rig has them."""
    scale_keyed: set[str]
    """The object's name stands for its own scale."""
    driven: set[str]
    """The bones that a constraint or a driver puts somewhere else."""

    def moves(self, bone: str) -> bool:
        return differs(self.posed[bone], self.posed[bone][0])

    def is_at_rest(self, bone: str) -> bool:
        return not differs(self.posed[bone], REST)

    def is_scaled(self, bone: str) -> bool:
        return bool(np.abs(self.posed[bone][:, SCALE] - 1).max() > 1e-3)


def sample(armature: Object, action: Action, frames: ExportRange) -> Samples:
    bones = armature.pose.bones
    rows = np.empty((2, len(bones), frames.length, len(REST)), np.float32)
    with scratch_scene(armature):
        _play(armature, action)
        for frame in progress.counted("Baking", range(frames.length)):
            go_to(frames.in_scene(frame))
            spaces = {"from_space": "POSE", "to_space": "LOCAL"}
            seen = (armature.convert_space(pose_bone=it, matrix=it.matrix, **spaces) for it in bones)
            rows[:, :, frame] = [*map(_row, seen)], [_row(bone.matrix_basis) for bone in bones]
    posed, unconstrained = (dict(zip(bones.keys(), part, strict=True)) for part in rows)
    for name, values in posed.items():
        require(np.isfinite(values).all(), f'the pose of "{name}" is not a number. Check its keys')

    keys = [bone_and_property(it.data_path) for it in curves_of(action, armature) if not it.mute]
    drivers = armature.animation_data.drivers if armature.animation_data else ()
    with_driver = {bone_and_property(it.data_path)[0] for it in drivers}
    return Samples(
        posed,
        unconstrained,
        {bone for bone, path in keys if bone and path.startswith(("location", "rotation", "scale"))},
        {bone or armature.name for bone, path in keys if path == "scale"},
        {it for it in posed if differs(posed[it], REST if it in with_driver else unconstrained[it])},
    )


def _row(matrix: Matrix) -> tuple[float, ...]:
    location, rotation, scale = matrix.decompose()
    return location[:] + rotation[:] + scale[:]  # type: ignore[no-any-return]


def _play(armature: Object, action: Action) -> None:
    """The NLA stays under the Action, since that is where the add-on keeps the stance of a grip."""
    slot, animation = slot_for(action, armature), armature.animation_data_create()
    animation.use_tweak_mode = False
    if animation.action != action:
        # Those bones would otherwise stay as the other Action left them.
        for name in keyed_bones(animation.action, armature) if animation.action else ():
            if bone := armature.pose.bones.get(name):
                bone.matrix_basis = Matrix()
        animation.action = action
    if slot:
        animation.action_slot = slot
