"""The channels of a profile that move a scene, and not an armature's bones.

Such a channel has an owner in place of a bone, as in `light:Key`. Only the kinds of property listed here are
ever set. A path is matched against them, and never evaluated.
"""

import functools
import json
import re
from dataclasses import replace
from typing import NamedTuple

from .channel import TRANSFORM_WIDTHS, Channel
from .profile import Profile

DELTAS = "delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"
_LENS = "lens", "ortho_scale", "sensor_width", "shift_x", "shift_y"
_BEAM = "spot_size", "spot_blend", "shadow_soft_size", "size", "size_y", "angle"

LISTED: dict[str, tuple[str, ...]] = {
    "object": (*TRANSFORM_WIDTHS, *DELTAS, "hide_viewport", "hide_render", "color"),
    "camera": (*_LENS, "dof.focus_distance", "dof.aperture_fstop"),
    "light": ("energy", "color", *_BEAM),
    "material": ("diffuse_color", "metallic", "roughness"),
    "world": ("color",),
    "curve": ("eval_time",),
    "shapes": ("eval_time",),
    "scene": ("camera",),
}
"""Each kind of owner, with its own properties. All have custom ones, which for `shapes` are the keys."""

WITH_NODES = "light", "material", "world"
CUTS = "scene:", "camera"
"""The owner and path of the channel that says which camera is cut to."""

_TEXT = r'"(?:[^"\\]|\\.)+"'
_SOCKET = re.compile(rf"nodes\[({_TEXT})\]\.(inputs|outputs)\[({_TEXT})\]")


class Socket(NamedTuple):
    node: str
    side: str
    identifier: str
    """Not its number, which differs between versions of Blender."""

    @property
    def path(self) -> str:
        return f"nodes[{json.dumps(self.node)}].{self.side}[{json.dumps(self.identifier)}]"


def socket_in(path: str) -> Socket | None:
    found = _SOCKET.fullmatch(path)
    try:
        return Socket(json.loads(found[1]), found[2], json.loads(found[3])) if found else None
    except ValueError:
        return None


def is_owner(name: str) -> bool:
    kind, colon, _ = name.partition(":")
    return bool(colon) and kind in LISTED


class ProfileParts(NamedTuple):
    body: Profile | None
    """The armature's channels as a profile of their own. None if there are none."""
    body_columns: list[int]
    scene: list[Channel]


@functools.lru_cache(maxsize=64)
def parts_of(profile: Profile) -> ProfileParts:
    if not isinstance(profile.source.get("scene"), dict):
        return ProfileParts(profile, [*range(len(profile.channels))], [])
    bones = [channel for channel in profile.channels if not is_owner(channel.bone)]
    body = replace(
        profile,
        source={key: value for key, value in profile.source.items() if key != "scene"},
        channels=tuple(replace(channel, number=number) for number, channel in enumerate(bones, 1)),
    )
    scene = [channel for channel in profile.channels if is_owner(channel.bone)]
    return ProfileParts(body if bones else None, [channel.number - 1 for channel in bones], scene)


def described(owner: str) -> str:
    """Such as `the light "Key"`."""
    kind, _, name = owner.partition(":")
    return {"scene": "the scene", "shapes": f'the shape keys of "{name}"'}.get(kind, f'the {kind} "{name}"')
