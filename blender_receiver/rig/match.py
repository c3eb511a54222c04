"""Whether an armature is the rig that a profile describes."""

from collections.abc import Callable

import numpy as np
from bpy.types import Object

from ..errors import Refusal, printable
from ..formats import skeleton
from ..formats.channel import TRANSFORM_WIDTHS, VALUE_TYPES, Channel
from ..formats.compare import compare_channels, compare_skeletons
from ..formats.profile import Profile
from ..formats.scene import parts_of
from .discover import custom_values, discover_channels, discover_source, rest_matrix
from .scene_properties import can_be_a_name

_DIFFERENCES = {
    "skeleton": "some bones rested or were locked a little differently",
    "scene_unit_scale_length": "its scene had another unit scale",
    "rigify_source_sha256": "with another version of Rigify",
}


def check_match(armature: Object, profile: Profile) -> str:
    """Refuse with the first difference, or else return a note, which is empty for an exact match."""
    if (body := parts_of(profile).body) is None:
        raise Refusal("the profile moves a scene, and no armature")
    profile = body
    wanted = skeleton.joints(profile)
    found = [
        skeleton.Joint(bone.name, bone.parent.name if bone.parent else None, tuple(rest_matrix(bone)))
        for bone in armature.pose.bones
    ]
    compare_skeletons(wanted, found)
    for channel in (*profile.channels, *skeleton.omitted_channels(profile)):
        _check_channel(armature, channel)
    if not skeleton.is_discovered(profile):
        return ""
    if extra := {joint.name for joint in found} - {joint.name for joint in wanted}:
        raise Refusal(f'the armature has a bone that the profile lacks: "{min(extra)}"')
    bounds = skeleton.bounds(profile)
    compare_channels(profile.channels, discover_channels(armature, bounds))
    # The channels are equal, so the fingerprints are equal if the sources are.
    source = discover_source(armature, bounds)
    if source == profile.source:
        return ""
    theirs = printable(str(profile.source.get("blender_version")))
    if any(source[key] != profile.source.get(key) for key in ("blender_version", "blender_build_hash")):
        return f"The motion was made in Blender {theirs}, on a rig with the same bones and controls"
    key = min(key for key in {*source, *profile.source} if source.get(key) != profile.source.get(key))
    differs = _DIFFERENCES.get(key, "it was set up a little differently")
    return f"The motion was made on a rig with the same bones and controls, though {differs}"


def _check_channel(armature: Object, channel: Channel) -> None:
    bone = armature.pose.bones.get(channel.bone) if can_be_a_name(channel.bone) else None
    if bone is None:
        raise Refusal(f'the armature has no bone "{channel.bone}"')
    problem = ""
    if not channel.drivable:
        problem = "is not a transform or a custom property, so Blender will not drive it"
    elif channel.rotation_mode and channel.rotation_mode != bone.rotation_mode:
        problem = f"needs the rotation mode {channel.rotation_mode}, not {bone.rotation_mode}"
    elif channel.data_path not in TRANSFORM_WIDTHS:
        key = channel.custom_key or ""
        value = custom_values(bone, key).get(channel.array_index) if can_be_a_name(key) else None
        if value is None:
            problem = "is missing on the armature"
        elif type(value) is not VALUE_TYPES[channel.value_type]:
            problem = f"is {channel.value_type} in the profile and {type(value).__name__} on the armature"
    if problem:
        raise Refusal(f"channel {channel.number} ({channel.label}) {problem}")


def require_match(armature: Object, profile: Profile, origin: str, note: Callable[[str], None]) -> None:
    """`check_match` for a command, whose message names the file that the profile came from."""
    try:
        verdict = check_match(armature, profile)
    except Refusal as problem:
        raise misfit(armature, profile, origin, problem) from None
    if verdict:
        note(verdict)


def misfit(armature: Object, profile: Profile, origin: str, problem: Refusal) -> Refusal:
    return Refusal(
        f'{origin} is for {profile.model}, and does not fit "{armature.name}": {problem}. '
        "Choose the rig that it was made for with --armature"
    )


def structure(armature: Object) -> object:
    """A value that changes when the armature is edited, far cheaper than matching it again."""
    rest = np.empty(16 * len(armature.data.bones), np.float32)
    armature.data.bones.foreach_get("matrix_local", rest)
    bones = armature.pose.bones
    locks = np.empty((3, 3 * len(bones)), np.bool_)
    for row, name in zip(locks, ("lock_location", "lock_rotation", "lock_scale"), strict=True):
        bones.foreach_get(name, row)
    details = [(bone.rotation_mode, bone.parent and bone.parent.name, list(bone.keys())) for bone in bones]
    return rest.tobytes(), locks.tobytes(), details
