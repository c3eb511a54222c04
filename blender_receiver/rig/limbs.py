"""Which bones move which, and the controls of a person's arms and legs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bpy.types import Object, PoseBone

from .figure import ARM, LEG, SIDES, Humanoid, control_of, is_rigify

FOOT = re.compile("foot|toe|(?<!w)heel|paw|hoof", re.I)
"""For controls, and for the bones of a rig that is no person."""


def leaders_of(armature: Object, name: str) -> set[str]:
    """Every bone that moves this one, as a parent or through a constraint that is on."""
    found: set[str] = set()
    waiting = [name]
    while waiting:
        fresh = set(_nearest_leaders(armature.pose.bones[waiting.pop()])) - found
        found |= fresh
        waiting += fresh
    return found - {name}


def _nearest_leaders(bone: PoseBone) -> Iterator[str]:
    armature = bone.id_data
    if bone.parent:
        yield bone.parent.name
    # A bone that stretches or points to the next one in its chain does not follow it.
    aiming = "STRETCH_TO", "DAMPED_TRACK", "TRACK_TO", "LOCKED_TRACK"
    for constraint in bone.constraints:
        if constraint.enabled and constraint.influence > 0 and constraint.type not in aiming:
            aims = [it for it in getattr(constraint, "targets", ()) if it.weight > 0] or [constraint]
            names = [getattr(it, "subtarget", "") for it in aims if getattr(it, "target", None) == armature]
            names += [getattr(constraint, "pole_subtarget", "")]
            yield from (name for name in names if name in armature.pose.bones)


@dataclass(frozen=True)
class Limb:
    is_leg: bool
    side: str
    joints: tuple[str, ...]
    """The bones that start at the shoulder, the elbow and the wrist, or the hip, the knee and the ankle."""
    controls: tuple[str, ...]
    """Those that turn them in FK."""

    @property
    def words(self) -> str:
        return "left" if self.side == "L" else "right"

    def ik_control(self, armature: Object) -> str | None:
        """The bone that places the hand or the foot, if the limb is on IK at the current frame."""
        bones = armature.pose.bones
        if is_rigify(armature):
            holder, control = ("thigh_parent", "foot_ik") if self.is_leg else ("upper_arm_parent", "hand_ik")
            switches = bones.get(f"{holder}.{self.side}")
            return f"{control}.{self.side}" if switches and switches.get("IK_FK", 1) < 0.5 else None
        for constraint in (it for name in self.joints[1:] for it in bones[name].constraints):
            is_on = constraint.type == "IK" and constraint.enabled and constraint.influence > 0.5
            if is_on and constraint.target == armature and constraint.subtarget in bones:
                return str(constraint.subtarget)
        return None


def limbs_of(armature: Object, body: Humanoid | None) -> list[Limb]:
    if body is None:
        return []
    limbs = []
    for parts in LEG, ARM:
        for side in SIDES:
            roles = [f"{part}.{side}" for part in parts]
            joints = tuple(body.roles[role] for role in roles)
            controls = tuple(control_of(armature, body, role) for role in roles)
            is_known = all(name in armature.pose.bones for name in controls)
            limbs.append(Limb(parts == LEG, side, joints, controls if is_known else joints))
    return limbs
