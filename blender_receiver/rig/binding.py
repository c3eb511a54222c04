"""How rows reach an armature and its scene: as they are, or converted for an imported character."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import bpy
from bpy.types import Object

from ..errors import Refusal
from ..formats import skeleton
from ..formats.channel import Channel
from ..formats.profile import Profile
from ..formats.scene import parts_of
from ..formats.values import Values
from .alignment import align
from .conversion import PoseConversion
from .match import check_match, misfit
from .scene_properties import SceneProperties
from .shape_keys import ShapeKeys, find_shape_keys

_ANOTHER_BODY = (
    "Import the character's own file, or put the dance on this one with `player retarget --character FILE`"
)


@dataclass(frozen=True, eq=False)
class Binding:
    profile: Profile
    note: str = ""
    """What the user should know about the fit. Empty for an exact one."""
    conversion: PoseConversion | None = None
    shape_keys: Sequence[ShapeKeys] = ()
    armature_name: str = ""

    @cached_property
    def scene(self) -> SceneProperties:
        return SceneProperties(self.profile, bpy.data.objects.get(self.armature_name))

    @property
    def channels(self) -> Sequence[Channel]:
        """The armature's values, in the order of a converted row."""
        body = parts_of(self.profile).body
        return self.conversion.channels if self.conversion else body.channels if body else ()

    @property
    def fixed(self) -> Sequence[Channel]:
        """The armature's values that must be at their `neutral`."""
        return self.conversion.fixed if self.conversion else skeleton.omitted_channels(self.profile)

    def convert(self, rows: Values) -> Values:
        if self.conversion:
            return self.conversion.convert(rows)
        parts = parts_of(self.profile)
        return rows[:, parts.body_columns] if parts.scene else rows


def bind(armature: Object | None, profile: Profile) -> Binding:
    """Refuses with the first difference between the armature and the rig that the profile describes."""
    if armature is None or parts_of(profile).body is None:
        return Binding(profile)
    try:
        return Binding(profile, check_match(armature, profile), armature_name=armature.name)
    except Refusal:
        if not (
            skeleton.is_skeletal(profile) and (joints := skeleton.parents_first(skeleton.joints(profile)))
        ):
            raise
    try:
        alignment = align(armature, joints)
    except Refusal as problem:
        raise Refusal(f"it is another body: {problem}. {_ANOTHER_BODY}") from None
    conversion = PoseConversion(armature, profile, joints, alignment)
    return Binding(profile, conversion.note, conversion, find_shape_keys(armature, profile))


def require_binding(
    armature: Object | None, profile: Profile, origin: str, note: Callable[[str], None]
) -> Binding:
    """`bind` for a command, whose message names the file that the profile came from."""
    try:
        binding = bind(armature, profile)
    except Refusal as problem:
        raise misfit(armature, profile, origin, problem) from None
    if binding.note:
        note(binding.note)
    for lack in binding.scene.problems():
        note(f"warning: {lack}, so that part of {origin} is left out")
    return binding
