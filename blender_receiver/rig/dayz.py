"""The skeleton of DayZ's survivor, as the rig of the DayzAnimationTools add-on has it."""

import numpy as np
from bpy.types import Object

from ..vectors import UP, Array, about

FRONT: Array = np.array([0.0, 1.0, 0.0])
"""Where the game's own poses face. The rig rests facing the other way."""

ENTITY_BONES = "EntityPosition", "Collision"
UPRIGHT: Array = about(UP, np.array(-np.pi / 2))
"""The axes of those bones in the game's own poses. At rest they lie on their side."""

_SIDES = "Left", "Right"


def _on_both_sides(parts: str) -> set[str]:
    return {side + part for side in _SIDES for part in parts.split()}


def grip_bones(side: str) -> set[str]:
    """One hand's fingers, the place of what it holds, and the bones that steer its arm's IK."""
    joints = {f"Hand{name}{n}" for name in ("Thumb", "Index", "Middle", "Ring", "Pinky") for n in "1234"}
    steering = "HandOrigin", "ForeArmDirection", "ForeArmDirectionOrigin"
    return {side + part for part in (*joints, "HandRing", "HandPinky", "Hand_Dummy", *steering)}


_GRIPS = grip_bones("Left") | grip_bones("Right")

BODY = {
    *ENTITY_BONES,
    *("Pelvis", "Spine", "Spine1", "Spine2", "Spine3", "Neck", "Neck1", "Head"),
    *_on_both_sides("UpLeg UpLegRoll Leg LegRoll Foot ToeBase HipExtra KneeExtra"),
    *_on_both_sides("Shoulder Arm ArmRoll ForeArm ForeArmRoll Hand"),
    *_on_both_sides("ArmExtra ElbowExtra ForeArmExtra WristExtra"),
    *(name for name in _GRIPS if name.endswith(("1", "2", "3", "Ring", "Pinky"))),
}
"""The bones that a whole pose has."""

_FACE_MIDDLE = "Hub Jawbone Chin Jowl Tongue Eyelids Forehead BrowMiddle LipLowerMiddle LipUpperMiddle"
_FACE_PAIRS = (
    "EyelidUpper EyelidLower Chop LipLower LipUpper CheekFront CheekUpper CheekSide Corner BrowFront "
    "BrowSide Nostril"
)

BONES = {
    *BODY,
    *_GRIPS,
    *_on_both_sides("ToeBase_End Hip_Helper HandIK HandIKTarget"),
    *("Scene_Root", "Camera1st_lock", "Camera1st_free", "EyeLeft", "EyeRight"),
    *(f"Face_{part}" for part in _FACE_MIDDLE.split()),
    *(f"Face_{part}{side}" for part in _FACE_PAIRS.split() for side in _SIDES),
    *(f"Weapon_{part}" for part in ("Root", "Bullet", "Trigger", "Magazine", "Bolt", "Holster")),
    *(f"Weapon_Bone_0{number}" for number in "123456"),
    *("weapon", "Pistol_Holster", "Weapon2hnd_Holster"),
}


def is_dayz(armature: Object) -> bool:
    """Whether the body stands beside an `EntityPosition`, as only this skeleton's does."""
    roots = {bone.name for bone in armature.data.bones if not bone.parent}
    return {"EntityPosition", "Pelvis"} <= roots
