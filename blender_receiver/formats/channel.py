"""One numbered channel of a rig profile, and what it is bound to."""

import json
import re
from dataclasses import MISSING, dataclass, fields
from typing import Any

from ..errors import require
from .documents import is_number, require_fields

TRANSFORM_WIDTHS = {
    "location": 3,
    "rotation_quaternion": 4,
    "rotation_axis_angle": 4,
    "rotation_euler": 3,
    "scale": 3,
}
VALUE_TYPES: dict[str, type] = {"float": float, "integer": int, "boolean": bool}
_ROTATION_MODES = ("", "QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")

_NAME = re.compile(r"[a-z][a-z0-9_]{0,127}")
_CUSTOM_PATH = re.compile(r'\[("(?:[^"\\]|\\.)+")\]')

Target = tuple[str, str, int]
"""Bone, data path and array index."""


def custom_key_in(path: str) -> str | None:
    """The key in a path of the form `["key"]`. Paths are only ever matched, never evaluated."""
    found = _CUSTOM_PATH.fullmatch(path)
    try:
        return str(json.loads(found[1])) if found else None
    except ValueError:
        return None


@dataclass(frozen=True)
class Channel:
    number: int
    name: str
    bone: str
    data_path: str
    array_index: int
    unit: str
    minimum: float
    maximum: float
    neutral: float
    value_type: str = "float"
    interpolation: str = "linear"
    rotation_mode: str = ""
    enum_items: tuple[tuple[int, str], ...] = ()

    @property
    def target(self) -> Target:
        return self.bone, self.data_path, self.array_index

    @property
    def custom_key(self) -> str | None:
        return custom_key_in(self.data_path)

    @property
    def drivable(self) -> bool:
        if self.data_path in TRANSFORM_WIDTHS:
            return 0 <= self.array_index < TRANSFORM_WIDTHS[self.data_path]
        return self.custom_key is not None

    @property
    def label(self) -> str:
        """Such as `hand_ik.L location X`."""
        if self.data_path in TRANSFORM_WIDTHS and self.drivable:
            axis = "WXYZ"[-TRANSFORM_WIDTHS[self.data_path] :][self.array_index]
            return f"{self.bone} {self.data_path} {axis}"
        index = "" if self.array_index < 0 else f"[{self.array_index}]"
        return f"{self.bone} {self.data_path}{index}"

    def differences(self, other: "Channel") -> list[str]:
        """The fields that give the same target another meaning."""
        ours, theirs = vars(self), vars(other)
        return [key for key in ours if key not in ("number", "name") and ours[key] != theirs[key]]


_FIELDS = {field.name for field in fields(Channel)}
_REQUIRED = {field.name for field in fields(Channel) if field.default is MISSING}


def channel_name(number: int, target: Target) -> str:
    slug = re.sub(r"[^a-z0-9]+", "_", "{}_{}_{}".format(*target).lower()).strip("_")
    return f"c{number:06d}_{slug}"[:128]


def parse_channel(value: Any, number: int) -> Channel:
    members = require_fields(value, _REQUIRED, _FIELDS)
    for key in ("name", "bone", "data_path", "unit"):
        require(isinstance(members[key], str) and members[key], f"{key} must be text")
    for key in ("number", "array_index"):
        require(type(members[key]) is int, f"{key} must be an integer")
    for key in ("minimum", "maximum", "neutral"):
        require(is_number(members[key]), f"{key} must be a number")
        members[key] = float(members[key])
    items = members.get("enum_items", [])
    require(
        isinstance(items, list) and all(isinstance(i, list) and [*map(type, i)] == [int, str] for i in items),
        "enum_items must be [integer, label] pairs",
    )
    members["enum_items"] = tuple(map(tuple, items))
    channel = Channel(**members)
    require(channel.number == number, f"it is numbered {channel.number}")
    _check_meaning(channel)
    return channel


def _check_meaning(channel: Channel) -> None:
    low, high, neutral = channel.minimum, channel.maximum, channel.neutral
    require(_NAME.fullmatch(channel.name), "its name must be lower-case letters, digits and _")
    require(-1 <= channel.array_index <= 1024, "array_index must be -1 to 1024")
    require(low < high and low <= neutral <= high, "it needs minimum < maximum and neutral between them")
    require(channel.value_type in ("float", "integer", "boolean"), "unknown value_type")
    require(channel.interpolation in ("linear", "step", "quaternion"), "unknown interpolation")
    require(channel.rotation_mode in _ROTATION_MODES, "unknown rotation_mode")
    if channel.value_type != "float":
        require(channel.interpolation == "step", "a selector needs step interpolation")
        require(all(x.is_integer() for x in (low, high, neutral)), "a selector needs whole bounds")
        require(high - low <= 1e11, "a selector's bounds may be at most 1e11 apart")
        require(channel.value_type == "integer" or (low, high) == (0, 1), "a Boolean spans 0..1")
    if choices := [choice for choice, _ in channel.enum_items]:
        require(channel.value_type == "integer", "only an integer channel has enum_items")
        require(len(set(choices)) == len(choices), "enum_items repeats a number")
        require(low <= min(choices) and max(choices) <= high, "enum_items leaves the range")
        require(neutral in choices, "enum_items lacks the neutral")
    if channel.interpolation == "quaternion" or channel.data_path == "rotation_quaternion":
        found = channel.interpolation, channel.data_path, channel.rotation_mode, low, high
        require(
            found == ("quaternion", "rotation_quaternion", "QUATERNION", -1, 1),
            "quaternion interpolation goes with rotation_quaternion, mode QUATERNION and range -1..1",
        )
