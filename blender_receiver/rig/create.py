"""Building the armature that a profile describes."""

from collections import defaultdict
from collections.abc import Callable

from bpy.types import Object, PoseBone
from mathutils import Matrix

from ..errors import Refusal
from ..formats import skeleton
from ..formats.channel import VALUE_TYPES, Channel
from ..formats.profile import RIGIFY_TYPES, Profile
from ..formats.scene import parts_of
from ..scene.data_blocks import leave_edit_modes, new_armature, new_data, select_only
from .choice import find_armature, require_editable, scene_armatures
from .mannequin import add_mannequin
from .match import check_match
from .presets import generate, presets
from .scene_properties import can_be_a_name

_PRESET_TYPES = f"{RIGIFY_TYPES}metarig/", f"{RIGIFY_TYPES}component/"
_SHORTEST_BONE = 0.001  # Blender deletes bones of no length.


def check_buildable(profile: Profile) -> None:
    if skeleton.is_discovered(profile) and not profile.type_uri.startswith(_PRESET_TYPES):
        raise Refusal(
            f"{profile.model} is a custom rig, and a profile holds none of its constraints. "
            "Open the file that has the rig"
        )


def rig_for(profile: Profile, name: str | None, note: Callable[[str], None]) -> Object | None:
    """The armature to put a motion on, which is built if the scene has none. None if it moves no bone."""
    if parts_of(profile).body is None:
        return None
    if name or scene_armatures():
        rig = find_armature(name)
        require_editable(rig)
        return rig
    rig = create_rig(profile, "rig")
    note(f"The scene has no armature, so one was built for {profile.model}")
    return rig


def create_rig(profile: Profile, name: str) -> Object:
    """A matching armature with a mannequin, selected. A failure leaves nothing behind."""
    check_buildable(profile)
    profile = parts_of(profile).body or profile
    leave_edit_modes()
    with new_data(keep=True):
        generated = skeleton.is_discovered(profile)
        armature = _from_preset(profile, name) if generated else _from_joints(profile, name)
        try:
            check_match(armature, profile)
        except Refusal as problem:
            raise Refusal(
                f"{profile.model} cannot be rebuilt here: {problem}. Open the file that has the rig"
            ) from None
        add_mannequin(armature, along_bones=generated)
        select_only(armature)
    return armature


def _from_preset(profile: Profile, name: str) -> Object:
    for preset in presets():
        if preset.type_uri == profile.type_uri:
            return generate(preset, name)
    raise Refusal(f"this Blender's Rigify has no preset {profile.model}. Open the file that has the rig")


def _from_joints(profile: Profile, name: str) -> Object:
    identity = tuple(value for row in Matrix.Identity(4) for value in row)
    joints = skeleton.joints(profile) or [
        skeleton.Joint(bone, None, identity) for bone in dict.fromkeys(c.bone for c in profile.channels)
    ]
    with new_armature(name) as armature:
        bones = armature.data.edit_bones
        for joint in joints:
            bone = bones.new(joint.name) if can_be_a_name(joint.name) else None
            if bone is None or bone.name != joint.name:
                raise Refusal(f'Blender cannot call a bone "{joint.name}". Give it a short, plain name')
            bone.tail = 0, max(joint.length, _SHORTEST_BONE), 0
            bone.matrix = Matrix([joint.rest_matrix[row : row + 4] for row in (0, 4, 8, 12)])
            bone.use_deform = joint.use_deform
        for joint in joints:
            bones[joint.name].parent = bones[joint.parent] if joint.parent else None
    armature.data.display_type = "STICK"
    customs: dict[tuple[str, str], list[Channel]] = defaultdict(list)
    for channel in profile.channels:
        if can_be_a_name(channel.bone) and (bone := armature.pose.bones.get(channel.bone)):
            bone.rotation_mode = channel.rotation_mode or bone.rotation_mode
            if channel.custom_key:
                customs[channel.bone, channel.custom_key].append(channel)
    for (bone_name, key), channels in customs.items():
        _add_property(armature.pose.bones[bone_name], key, channels)
    return armature


def _add_property(bone: PoseBone, key: str, channels: list[Channel]) -> None:
    first = channels[0]
    cast = VALUE_TYPES[first.value_type]
    size = max(channel.array_index for channel in channels) + 1
    try:
        bone[key] = [cast(first.neutral)] * size if size else cast(first.neutral)
        if cast is not bool:
            bone.id_properties_ui(key).update(min=cast(first.minimum), max=cast(first.maximum))
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        raise Refusal(f"Blender cannot hold channel {first.number} ({first.label}): {error}") from None
