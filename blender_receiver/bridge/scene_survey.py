"""What is animated in the current scene."""

import json
from collections.abc import Iterable, Iterator

import bpy
from bpy.types import ID, FCurve, NlaStrip, Object

from ..formats.channel import TRANSFORM_WIDTHS
from ..formats.scene import LISTED, WITH_NODES, Socket
from ..rig.actions import curves_of, is_of_constraint
from ..rig.keys import rotation_path
from ..rig.scene_properties import Place, find_place

_KINDS_OF_DATA = {"CAMERA": "camera", "LIGHT": "light", "CURVE": "curve"}


def owners() -> dict[str, ID]:
    """All that the scene shows and that a channel could move, by the name that a profile gives it."""
    scene = bpy.context.scene
    found: dict[str, ID] = {"scene:": scene}
    if scene.world:
        found[f"world:{scene.world.name}"] = scene.world
    for item in sorted(scene.objects, key=lambda it: it.name):
        found[f"object:{item.name}"] = item
        if kind := _KINDS_OF_DATA.get(item.type):
            found[f"{kind}:{item.data.name}"] = item.data
        if (keys := getattr(item.data, "shape_keys", None)) and keys not in found.values():
            found[f"shapes:{item.name}"] = keys
        found |= {f"material:{it.material.name}": it.material for it in item.material_slots if it.material}
    return dict(sorted(found.items()))


def keyed_curves(animated: ID | None) -> list[FCurve]:
    """Those of its Action and of its NLA strips, unless they are muted."""
    animation = animated and animated.animation_data
    if not animation:
        return []
    tracks = [track for track in animation.nla_tracks if animation.use_nla and not track.mute]
    curves = curves_of(animation.action, animated) if animation.action else []
    for strip in (strip for track in tracks for strip in _playing(track.strips)):
        curves += curves_of(strip.action, animated, getattr(strip, "action_slot", None))
    return [curve for curve in curves if not curve.mute]


def _playing(strips: Iterable[NlaStrip]) -> Iterator[NlaStrip]:
    """A meta strip holds others."""
    for strip in (it for it in strips if not it.mute):
        yield from [strip] if strip.action else _playing(strip.strips)


def changes(curve: FCurve) -> bool:
    values = [key.co.y for key in curve.keyframe_points or curve.sampled_points]
    return bool(any(not it.mute for it in curve.modifiers) or (values and max(values) - min(values) > 1e-4))


def is_constrained(item: ID) -> bool:
    """At any frame, since keys may switch a constraint on."""
    if not (isinstance(item, Object) and item.constraints):
        return False
    return any(not it.mute for it in item.constraints) or any(map(is_of_constraint, keyed_curves(item)))


def listed_places(kind: str, found: ID) -> Iterator[tuple[str, Place]]:
    """Every property of an owner that may have a channel, with that channel's `data_path`."""
    keys = found.key_blocks.keys()[1:] if kind == "shapes" else sorted(found.keys())
    paths = [*LISTED[kind], *(f"[{json.dumps(key)}]" for key in keys)]
    if kind == "object":
        rotation = rotation_path(found)
        paths = [path for path in paths if path == rotation or not path.startswith("rotation_")]
    if kind in WITH_NODES and found.node_tree and found.node_tree.animation_data:
        for node in sorted(found.node_tree.nodes, key=lambda it: it.name):
            for side in ("inputs", "outputs"):
                paths += [Socket(node.name, side, it.identifier).path for it in getattr(node, side)]
    for path in dict.fromkeys(paths):
        if place := find_place(found, kind, path):
            yield path, place


def moved_places(kind: str, found: ID) -> Iterator[tuple[str, Place, bool]]:
    """Those that something moves, each with whether it has keys. Else it has a driver or constraint."""
    keyed: dict[ID, set[str]] = {}
    for path, place in listed_places(kind, found):
        animated = place.animated
        if animated not in keyed:
            keyed[animated] = {curve.data_path for curve in keyed_curves(animated)}
        drivers = animated.animation_data.drivers if animated.animation_data else ()
        if place.path in keyed[animated]:
            yield path, place, True
        elif (path in TRANSFORM_WIDTHS and is_constrained(found)) or any(
            it.data_path == place.path and not it.mute for it in drivers
        ):
            yield path, place, False


def cut_cameras() -> list[str]:
    """The cameras that the timeline's markers cut to."""
    return sorted({it.camera.name for it in bpy.context.scene.timeline_markers if it.camera})
