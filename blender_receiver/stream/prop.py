"""The prop that a rig has in its hand, as the stream describes it."""

from typing import Any, NamedTuple

from ..errors import Refusal, require
from ..formats.documents import is_number, parse_json

_LARGEST_NUMBER = 1e9

Triple = tuple[float, float, float]


class Placement(NamedTuple):
    location: Triple
    rotation: Triple
    """XYZ Euler degrees."""


class HeldProp(NamedTuple):
    file: str
    """Only ever compared with names in the scene, and never opened."""
    bone: str
    on_bone: Placement
    socket: Placement | None
    """The grip in the prop's own space, if its file has no Socket_Grip."""
    objects: tuple[tuple[str, Triple], ...]
    """The name and location of each of the file's top objects. Empty if the player does not know them."""


class PropMessage(NamedTuple):
    run: int
    rig: str
    prop: HeldProp | None


def parse_prop_message(text: bytes) -> PropMessage:
    message = parse_json(text)
    try:
        prop = message["prop"]
        require(isinstance(message["run"], int), "its run is no number")
        return PropMessage(message["run"], _name(message["rig"]), None if prop is None else _prop(prop))
    except (KeyError, TypeError, ValueError):
        raise Refusal("a part is missing") from None


def _prop(prop: Any) -> HeldProp:
    file, bone = _name(prop["file"]), _name(prop["bone"])
    objects = tuple((_name(name), _triple(place)) for name, *place in prop.get("objects", ()))
    socket = _placement(prop["socket"]) if prop.get("socket") else None
    return HeldProp(file, bone, _placement(prop), socket, objects)


def _name(name: Any) -> str:
    require(isinstance(name, str), "a name is no text")
    # Blender takes neither a NUL nor half of a surrogate pair.
    return str(name.replace("\0", "").encode(errors="replace").decode())


def _placement(entry: Any) -> Placement:
    return Placement(_triple(entry["location"]), _triple(entry["rotation"]))


def _triple(numbers: Any) -> Triple:
    x, y, z = numbers
    require(all(is_number(it) and abs(it) < _LARGEST_NUMBER for it in numbers), "a number is unusable")
    return x, y, z
