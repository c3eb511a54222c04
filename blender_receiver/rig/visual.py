"""The control values that would give the pose which constraints and physics produce."""

from bpy.types import Constraint, Object, PoseBone

from ..formats.channel import TRANSFORM_WIDTHS
from ..formats.profile import Profile
from ..formats.values import Values
from .choice import has_rigify_id
from .keys import rotation_near, rotation_path

_RIGIFY_KINDS = ("COPY_LOCATION", "COPY_ROTATION", "COPY_SCALE", "LIMIT_DISTANCE")


def _belongs_to_rigify(armature: Object, bone: PoseBone, constraint: Constraint) -> bool:
    """Rigify's own constraints on controls act again on playback, so capturing them would double them."""
    if not has_rigify_id(armature) or getattr(constraint, "target", None) != armature:
        return False
    local = constraint.type in _RIGIFY_KINDS and constraint.owner_space in ("LOCAL", "CUSTOM")
    return bool(local or bone.name.startswith("VIS_"))


def _constrained(armature: Object, controls: set[str]) -> set[str]:
    names = set()
    for bone in (armature.pose.bones[name] for name in controls):
        for constraint in bone.constraints:
            if constraint.enabled and not _belongs_to_rigify(armature, bone, constraint):
                reach = getattr(constraint, "chain_count", 1) or None  # IK moves a chain; 0 is all of it.
                names |= {link.name for link in [bone, *bone.parent_recursive][:reach]}
    return names & controls


class VisualPose:
    def __init__(self, armature: Object, profile: Profile) -> None:
        self._armature = armature
        channels = [channel for channel in profile.channels if channel.data_path in TRANSFORM_WIDTHS]
        self.bones = sorted(_constrained(armature, {channel.bone for channel in channels}))
        self._channels = {name: [c for c in channels if c.bone == name] for name in self.bones}

    def overlay(self, row: Values, previous: Values | None) -> None:
        """Replace the constrained bones' values in `row`, without a jump in rotation from `previous`."""
        for name, channels in self._channels.items():
            bone = self._armature.pose.bones[name]
            basis = self._armature.convert_space(
                pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL"
            )
            location, rotation, scale = basis.decompose()
            before = {path: list(getattr(bone, path)) for path in TRANSFORM_WIDTHS}
            if previous is not None:
                for channel in channels:
                    before[channel.data_path][channel.array_index] = previous[channel.number - 1]
            path = rotation_path(bone)
            turn = rotation_near(rotation, bone.rotation_mode, before[path])
            parts = {"location": location, "scale": scale, path: turn}
            for channel in channels:
                if channel.data_path in parts:
                    row[channel.number - 1] = parts[channel.data_path][channel.array_index]
