"""What the user sets: preferences for this computer, and in each scene how it follows the stream."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import AddonPreferences, Context, Object, PropertyGroup

from .stream.address import DEFAULT_ADDRESS


class Preferences(AddonPreferences):
    bl_idname = __package__

    address: StringProperty(
        name="Address",
        description="Where to listen. 0.0.0.0:9640 also takes a player on another computer. "
        "A multicast group is joined, on the interface whose address follows an @",
        default=DEFAULT_ADDRESS,
    )
    listen_on_start: BoolProperty(name="Listen when Blender starts")
    player_path: StringProperty(
        name="Player",
        description="The player program, which reads motions and takes. Leave empty if it is on PATH",
        subtype="FILE_PATH",
    )

    def draw(self, _context: Context) -> None:
        for name in ("address", "listen_on_start", "player_path"):
            self.layout.prop(self, name)


def preferences() -> Any:
    return bpy.context.preferences.addons[__package__].preferences


def player_program() -> str:
    """The path of the `player` program, or empty for the one on PATH."""
    return str(bpy.path.abspath(preferences().player_path))


def scene_settings() -> dict[str, Any]:
    """The properties that the extension gives every scene."""
    ways = [
        ("OFF", "Stays still", "Only what the stream has channels for moves"),
        ("BEATS", "Follows the beat", "Keys made at a steady tempo land on the song's beats, at any tempo"),
        (
            "SECONDS",
            "Follows the song's time",
            "The song's start is the first frame, and a second is a second",
        ),
    ]
    return {
        "player_links": CollectionProperty(type=RigLink),
        "player_follow": EnumProperty(name="Timeline", items=ways, options=set()),
        "player_repeat": BoolProperty(name="Repeat the frame range", options=set()),
        "player_bpm": FloatProperty(
            name="Keyed at BPM",
            description="The tempo that the scene was animated to. Its first frame is beat 0",
            default=120,
            min=1,
            max=1000,
            options=set(),
        ),
    }


def _is_armature(_link: PropertyGroup, item: Object) -> bool:
    return bool(item.type == "ARMATURE")


class RigLink(PropertyGroup):
    """Which armature a rig drives. Its `name` is the rig's name in the stream."""

    armature: PointerProperty(
        name="Armature", description="The armature that this rig drives", type=Object, poll=_is_armature
    )
