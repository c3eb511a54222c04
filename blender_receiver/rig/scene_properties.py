"""Finding, reading and writing what a profile's scene channels stand for."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Object

from ..formats.channel import VALUE_TYPES, Channel, custom_key_in
from ..formats.profile import Profile
from ..formats.scene import CUTS, LISTED, WITH_NODES, described, parts_of, socket_in
from ..formats.values import Values


class Place(NamedTuple):
    """One property. It must not be kept, since undo reallocates Blender's data."""

    holder: Any
    name: str
    is_custom: bool = False

    @property
    def animated(self) -> ID:
        """The data-block whose Action would key it."""
        return self.holder.id_data

    @property
    def holder_path(self) -> str:
        return "" if self.holder == self.animated else str(self.holder.path_from_id())

    @property
    def path(self) -> str:
        """As a curve has it."""
        if self.is_custom:
            return f'["{bpy.utils.escape_identifier(self.name)}"]'
        return ".".join(filter(None, (self.holder_path, self.name)))

    def get(self) -> Any:
        """A list for an array."""
        value: Any = self.holder.get(self.name) if self.is_custom else getattr(self.holder, self.name, None)
        is_array = hasattr(value, "__len__") and not (isinstance(value, str) or hasattr(value, "keys"))
        return list(value) if is_array else value

    def set(self, value: Any) -> None:
        if not self.is_custom:
            setattr(self.holder, self.name, value)
            return
        if isinstance(value, list):
            self.holder[self.name][:] = value
        else:
            self.holder[self.name] = value
        self.holder.update_tag()  # Otherwise the drivers that read it stay as they were.


def can_be_a_name(text: str) -> bool:
    """Blender cuts a name short at a null, and raises an error at half of a surrogate pair."""
    return not re.search("[\0\ud800-\udfff]", text)


def find_owner(owner: str) -> ID | None:
    kind, _, name = owner.partition(":")
    scene, data = bpy.context.scene, bpy.data
    if kind == "scene":
        return scene
    if not can_be_a_name(name):
        return None
    if kind == "shapes":
        item = scene.objects.get(name)
        return getattr(item and item.data, "shape_keys", None)
    collections = {"object": scene.objects, "camera": data.cameras, "light": data.lights}
    collections |= {"material": data.materials, "world": data.worlds, "curve": data.curves}
    return collections[kind].get(name)


def find_place(found: ID | None, kind: str, path: str) -> Place | None:
    """The listed property of that owner. None if it has none, or `path` is no listed kind."""
    if found is None or found.library:
        return None
    if path in LISTED[kind]:
        part, _, name = path.rpartition(".")
        place = Place(getattr(found, part) if part else found, name)
        return place if hasattr(place.holder, name) else None
    if (key := custom_key_in(path)) and can_be_a_name(key):
        if kind == "shapes":
            return Place(found.key_blocks[key], "value") if key in found.key_blocks else None
        return Place(found, key, True) if found.get(key) is not None and not key.startswith("_") else None
    if kind in WITH_NODES and found.node_tree and (wanted := socket_in(path)) and can_be_a_name(wanted.node):
        for socket in getattr(found.node_tree.nodes.get(wanted.node), wanted.side, ()):
            if socket.identifier == wanted.identifier and hasattr(socket, "default_value"):
                return Place(socket, "default_value")
    return None


def numbers_of(value: Any) -> dict[int, Any]:
    """A property's numbers by array index, which is -1 for a single one. Empty for any other value."""
    parts = dict(enumerate(value)) if isinstance(value, list) else {-1: value}
    return parts if all(isinstance(part, int | float) for part in parts.values()) else {}


class SceneProperties:
    """A profile's scene channels. It holds names but no Blender data, and looks them up at each use."""

    def __init__(self, profile: Profile, armature: Object | None = None) -> None:
        self.channels = parts_of(profile).scene
        self._by_property: dict[tuple[str, str], list[Channel]] = {}
        for channel in self.channels:
            self._by_property.setdefault((channel.bone, channel.data_path), []).append(channel)
        # The armature that is driven takes the place of the one that was profiled, whatever its name.
        profiled = profile.source["scene"].get("armature") if self.channels else None
        self._renamed = {f"object:{profiled}": f"object:{armature.name}"} if armature and profiled else {}

    def places(self) -> list[tuple[Place, list[Channel]]]:
        """Those that the scene has, with their channels."""
        looked_up = ((self._look_up(channels), channels) for channels in self._by_property.values())
        return [(place, channels) for place, channels in looked_up if isinstance(place, Place)]

    def problems(self) -> list[str]:
        """Why each of the others cannot be set."""
        return [
            *dict.fromkeys(it for it in map(self._look_up, self._by_property.values()) if isinstance(it, str))
        ]

    def _look_up(self, channels: Sequence[Channel]) -> Place | str:
        first = channels[0]
        found = find_owner(self._renamed.get(first.bone, first.bone))
        place = find_place(found, first.bone.partition(":")[0], first.data_path)
        if found is None:
            return f"this scene lacks {described(first.bone)}"
        if found.library:
            return f"{described(first.bone)} is linked from another file"
        if (first.bone, first.data_path) == CUTS and place:
            lacking = [name for _, name in first.enum_items if find_owner(f"object:{name}") is None]
            return f'this scene lacks the camera "{lacking[0]}"' if lacking else place
        numbers = numbers_of(place.get()) if place else {}
        if place is None or any(
            type(numbers.get(c.array_index)) is not VALUE_TYPES[c.value_type] for c in channels
        ):
            return f"{described(first.bone)} has no {first.data_path} that can be set"
        if first.rotation_mode and first.rotation_mode != getattr(found, "rotation_mode", None):
            return f"{described(first.bone)} needs the rotation mode {first.rotation_mode}"
        return place


def is_cut(channel: Channel) -> bool:
    return (channel.bone, channel.data_path) == CUTS


def camera_of(channel: Channel, number: float) -> Object | None:
    camera = find_owner(f"object:{dict(channel.enum_items).get(int(number), '')}")
    return camera if camera and camera.type == "CAMERA" else None


def write_places(places: list[tuple[Place, list[Channel]]], row: Values) -> None:
    """Only what differs is set, since any assignment makes Blender shape a mesh or build a shader again."""
    rounded = row.astype(np.float32)
    for place, channels in places:
        before = place.get()
        if is_cut(channels[0]):
            wanted = camera_of(channels[0], row[channels[0].number - 1]) or before
        else:
            numbers = numbers_of(before)
            numbers |= {c.array_index: VALUE_TYPES[c.value_type](rounded[c.number - 1]) for c in channels}
            wanted = numbers[-1] if -1 in numbers else [*numbers.values()]
        if wanted != before:
            place.set(wanted)
