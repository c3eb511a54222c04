"""`export-profile --scene`: channels for what is animated in a scene, and its cameras and lights."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

from .. import progress
from ..errors import Refusal
from ..formats.channel import TRANSFORM_WIDTHS, Channel
from ..formats.documents import Json
from ..formats.scene import CUTS, DELTAS, described
from ..rig.keys import rotation_path
from ..rig.scene_properties import Place, numbers_of
from ..scene.rendering import picture_aspect
from ..scene.timeline import go_to
from .scene_survey import cut_cameras, is_constrained, moved_places, owners
from .scene_values import all_evaluated, as_found, parent_matrix, shown_numbers

_MOST_FRAMES_SEEN = 2000
_STILL = 1e-6
_USUAL_REACH = 1e4
_WIDEST_USEFUL_RANGE = 1e6
"""A sample has twelve decimals of its range. In a wider one it would be coarser than Blender's numbers."""


@dataclass
class _Moved:
    owner: str
    path: str
    place: Place
    is_keyed: bool
    seen: list[list[float]] = field(default_factory=list)

    @property
    def counts(self) -> bool:
        return self.is_keyed or bool(np.ptp(np.array(self.seen, float), axis=0).max() > _STILL)


def scene_channels() -> list[Channel]:
    """Not yet numbered or named. What has no keys gets a channel only if it changes in the scene's range."""
    moved = [
        _Moved(owner, *entry)
        for owner, found in owners().items()
        for entry in moved_places(owner.partition(":")[0], found)
        if numbers_of(entry[1].get())
    ]
    scene = bpy.context.scene
    span = scene.frame_end - scene.frame_start
    frames = np.unique(
        np.linspace(scene.frame_start, scene.frame_end, min(span + 1, _MOST_FRAMES_SEEN)).round()
    )
    with as_found(), all_evaluated():
        for frame in progress.counted("Looking at the scene", frames.tolist() if moved else []):
            go_to(frame)
            for each in moved:
                each.seen.append([*shown_numbers(each.place, each.seen[-1] if each.seen else None).values()])
    # Playing switches an object's constraints off, so it needs the whole of its transform or none.
    whole = {
        it.owner
        for it in moved
        if it.path in TRANSFORM_WIDTHS and it.counts and is_constrained(it.place.holder)
    }
    kept = [it for it in moved if it.counts or (it.owner in whole and it.path in TRANSFORM_WIDTHS)]
    return [*(channel for each in kept for channel in _channels(each)), *_cut_channel()]


def _channels(moved: _Moved) -> Iterator[Channel]:
    place, seen = moved.place, np.array(moved.seen, float)
    if not np.isfinite(seen).all():
        raise Refusal(
            f"{moved.path} of {described(moved.owner)} is undefined at some frames. Correct its driver"
        )
    numbers = numbers_of(place.get())
    kind = {bool: "boolean", int: "integer", float: "float"}[type(next(iter(numbers.values())))]
    mode = place.holder.rotation_mode if moved.path.startswith("rotation_") else ""
    blend = "linear" if kind == "float" else "step"
    if moved.path == "rotation_quaternion":
        blend, low, high, seen = "quaternion", -1.0, 1.0, seen / (np.linalg.norm(seen[0]) or 1)
    else:
        low, high = (0.0, 1.0) if kind == "boolean" else _range(place, seen.min(), seen.max())
    is_angle = "rotation_euler" in moved.path or moved.path in ("spot_size", "angle")
    unit = "radian" if is_angle else "blender_unit" if moved.path.endswith("location") else "unitless"
    for index, neutral in zip(numbers, seen[0].clip(low, high).tolist(), strict=True):
        yield Channel(0, "", moved.owner, moved.path, index, unit, low, high, neutral, kind, blend, mode)


def _range(place: Place, least: float, most: float) -> tuple[float, float]:
    """That of the property's slider, or else a round one with room for the animation to grow."""
    limits: list[tuple[float, float]] = []
    if place.is_custom:
        settings = place.holder.id_properties_ui(place.name).as_dict()
        limits += [(settings.get(f"{it}min", 0), settings.get(f"{it}max", 0)) for it in ("soft_", "")]
    elif place.name == "value":
        limits.append((place.holder.slider_min, place.holder.slider_max))
    else:
        declared = place.holder.bl_rna.properties[place.name]
        limits += [(declared.soft_min, declared.soft_max), (declared.hard_min, declared.hard_max)]
    for low, high in limits:
        if low <= least and most <= high and 0 < high - low <= _WIDEST_USEFUL_RANGE:
            return float(low), float(high)
    reach = max(_USUAL_REACH, 10.0 ** math.ceil(math.log10(2 * max(-least, most, 1))))
    return 0.0 if min(limits[-1][0], least) >= 0 else -reach, reach


def _cut_channel() -> Iterator[Channel]:
    if len(cameras := cut_cameras()) > 1:
        first = min((it for it in bpy.context.scene.timeline_markers if it.camera), key=lambda it: it.frame)
        limits = 0.0, len(cameras) - 1.0, float(cameras.index(first.camera.name))
        yield Channel(0, "", *CUTS, -1, "unitless", *limits, "integer", "step", "", (*enumerate(cameras),))


def like_earlier(channels: list[Channel], earlier: list[Channel]) -> list[Channel]:
    """Earlier channels stay as they were, even if their keys have gone. A wider range is a change."""
    by_target = {channel.target: channel for channel in channels}
    for old in earlier:
        new = by_target.get(old.target, old)
        if old.minimum <= new.minimum and new.maximum <= old.maximum:
            new = replace(new, minimum=old.minimum, maximum=old.maximum, neutral=old.neutral)
        by_target[old.target] = new
    return [*by_target.values()]


def describe_scene(armature: Object | None) -> Json:
    """What a program without Blender needs to place the cameras and lights, at the first frame."""
    scene = bpy.context.scene
    wanted = {item for item in scene.objects if item.type in ("CAMERA", "LIGHT") or item == armature}
    for item in [*wanted]:
        while item := item.parent:
            wanted.add(item)
    objects = sorted(wanted, key=lambda item: item.name)
    data = sorted({it.data for it in objects if it.data}, key=lambda it: it.name)
    lens = "type", "lens", "sensor_width", "sensor_height", "sensor_fit", "ortho_scale", "shift_x", "shift_y"
    beam = "type", "energy", "color", "spot_size", "spot_blend"
    with as_found(), all_evaluated():
        go_to(scene.frame_start)
        return {
            "camera": scene.camera.name if scene.camera else None,
            "metres": _plain(scene.unit_settings.scale_length),
            "aspect": _plain(picture_aspect()),
            "armature": armature.name if armature else None,
            "objects": [_describe_object(item) for item in objects],
            "cameras": [_settings(it, lens) for it in data if it.id_type == "CAMERA"],
            "lights": [_settings(it, beam) for it in data if it.id_type == "LIGHT"],
        }


def _describe_object(item: Object) -> Json:
    def shown(path: str) -> Any:
        return _plain([*shown_numbers(Place(item, path), None).values()])

    return {
        "name": item.name,
        "type": item.type,
        "data": item.data.name if item.data else None,
        "parent": item.parent.name if item.parent else None,
        "parent_matrix": _plain([value for row in parent_matrix(item) for value in row]),
        "rotation_mode": item.rotation_mode,
        "location": shown("location"),
        "rotation": shown(rotation_path(item)),
        "scale": shown("scale"),
        "deltas": {path: shown(path) for path in DELTAS},
        "hidden": item.hide_render,
    }


def _settings(data: ID, names: tuple[str, ...]) -> Json:
    return {"name": data.name} | {it: _plain(Place(data, it).get()) for it in names if hasattr(data, it)}


def _plain(value: Any) -> Any:
    """Rounded, so that the last bits of a computed transform do not change the fingerprint."""
    if isinstance(value, list):
        return [*map(_plain, value)]
    return round(value, 6) + 0.0 if isinstance(value, float) else value
