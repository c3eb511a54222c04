"""Warnings about what breaks no rule, but is unlike the game's own animations."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Action, Object

from ..rig.actions import curves_of
from ..rig.dayz import FRONT, UPRIGHT, is_dayz
from ..vectors import UP, Array, degrees_between, from_quaternion, length, turned
from .rules import GRIPS, some_of
from .sampling import LOCATION, ROTATION, Samples

_FURTHEST_METRES = 0.5


def warnings(armature: Object, action: Action, kind: str, samples: Samples) -> Iterator[str]:
    if any(it.data_path.startswith(("location", "rotation")) for it in curves_of(action, armature)):
        yield "the Action keys the armature object itself, and a .txa holds only bones. Move Pelvis instead"
    if kind in GRIPS:
        yield from _about_grip(kind, samples)
    elif kind == "FB" and is_dayz(armature):
        yield from _about_emote(armature, samples)


def _about_grip(kind: str, samples: Samples) -> Iterator[str]:
    if lacking := sorted(name for name in GRIPS[kind] - samples.posed.keys() if name.endswith("HandOrigin")):
        yield (
            f"the rig has no {some_of(lacking)}, so the grip does not place the hands. "
            "Use the add-on's Tools > Add Survivor IK Bones"
        )
    if "RightHand_Dummy" in samples.posed and samples.is_at_rest("RightHand_Dummy"):
        yield "RightHand_Dummy is at rest, which is on the character's back. Move it into the hand"


def _about_emote(armature: Object, samples: Samples) -> Iterator[str]:
    bones = armature.data.bones

    def placed(name: str) -> tuple[Array, Array]:
        """A root bone's axes and head in each frame."""
        rest, rows = np.array(bones[name].matrix_local), samples.posed[name]
        axes = rest[:3, :3]
        return axes @ from_quaternion(rows[:, ROTATION]), rest[:3, 3] + turned(axes, rows[:, LOCATION])

    (pelvis_axes, pelvis), (entity_axes, entity) = placed("Pelvis"), placed("EntityPosition")
    if "LeftUpLeg" in bones and "RightUpLeg" in bones:
        left = np.array(bones["LeftUpLeg"].head_local - bones["RightUpLeg"].head_local)
        left = pelvis_axes[0] @ np.array(bones["Pelvis"].matrix_local)[:3, :3].T @ left
        if degrees_between(np.cross(left, UP), FRONT) > 120:
            yield "the emote starts with its back to the game's front, which is +Y. Turn Pelvis round"
    if degrees_between(entity_axes[:, :, 2], UPRIGHT[:, 2]).max() > 5:
        yield "EntityPosition is not upright, as it is in the add-on's sample poses. Start from one of those"
    if (metres := length((pelvis - entity)[-1, :2])) > _FURTHEST_METRES:
        yield f"the emote ends {100 * metres:.0f} cm from EntityPosition, which is where the character stands"
