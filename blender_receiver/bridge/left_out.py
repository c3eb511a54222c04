"""Warnings of the animation that a capture leaves out."""

import re
from collections.abc import Iterator

import bpy
from bpy.types import ID, FCurve, Object

from ..formats.channel import TRANSFORM_WIDTHS
from ..formats.scene import CUTS, described
from ..rig.actions import bone_and_property, channel_path, is_of_constraint
from ..rig.binding import Binding
from .scene_survey import changes, cut_cameras, is_constrained, keyed_curves, listed_places, owners

_MOST_NAMED = 6


def left_out(armature: Object | None, binding: Binding | None) -> list[str]:
    """Without a binding the capture is of solved bones, which hold all that the armature does."""
    places = binding.scene.places() if binding else []
    captured = {(place.animated, place.path, max(c.array_index, 0)) for place, cs in places for c in cs}
    captured |= {
        (armature, channel_path(c), max(c.array_index, 0)) for c in (binding.channels if binding else ())
    }
    could_be: list[str] = []
    cannot_be: list[str] = []
    for owner, found in owners().items():
        if found == armature and not binding:
            continue
        for animated in _parts(found):
            curves = [
                it
                for it in _moving(animated)
                if (animated, it.data_path, it.array_index) not in captured and not is_of_constraint(it)
            ]
            if paths := dict.fromkeys(curve.data_path for curve in curves):
                listed = {
                    p.path for _, p in listed_places(owner.partition(":")[0], found) if p.animated == animated
                }
                for path in paths:
                    (could_be if path in listed else cannot_be).append(
                        _words(owner, animated, path, armature)
                    )
        is_captured = any((found, path, 0) in captured for path in TRANSFORM_WIDTHS)
        if isinstance(found, Object) and _is_simulated(found):
            cannot_be.append(f"the physics of {described(owner)}, until Simulate has turned it into keys")
        elif isinstance(found, Object) and _instances_animation(found):
            cannot_be.append(f"what moves inside the collection that {described(owner)} instances")
        elif is_constrained(found) and not is_captured and (not places or _keys_constraints(found)):
            could_be.append(f"the constraints of {described(owner)}")
    if len(cut_cameras()) > 1 and not any((cs[0].bone, cs[0].data_path) == CUTS for _, cs in places):
        could_be.append("the cuts between cameras")
    for group in bpy.data.node_groups:
        if group.users and _moving(group):
            cannot_be.append(f'the node group "{group.name}"')
    advice = "Export the profile again with --scene" if binding else "Capture it with a --scene-only profile"
    return [
        *(f"the capture leaves out {it}. {advice}" for it in _some(could_be)),
        *(f"the capture leaves out {it}, which the profile has no channel for" for it in _some(cannot_be)),
    ]


def _moving(animated: ID) -> list[FCurve]:
    """Its keys that change, and its drivers that read the time. Any other driver follows what it reads."""
    drivers = animated.animation_data.drivers if animated.animation_data else ()
    timed = [it for it in drivers if not it.mute and re.search(r"\bframe\b", it.driver.expression)]
    return [*filter(changes, keyed_curves(animated)), *timed]


def _keys_constraints(item: Object) -> bool:
    return any(map(is_of_constraint, _moving(item)))


def _instances_animation(item: Object) -> bool:
    """Its objects have channels only if they are in the scene too."""
    collection = item.instance_collection if item.instance_type == "COLLECTION" else None
    return any(
        any(map(_moving, filter(None, (it, it.data)))) or _instances_animation(it)
        for it in (collection.all_objects if collection else ())
        if bpy.context.scene.objects.get(it.name) != it
    )


def _parts(found: ID) -> list[ID]:
    """An owner, and the data of its own that has no other name in a profile."""
    is_plain_object = isinstance(found, Object) and found.type not in ("CAMERA", "LIGHT", "CURVE")
    return [it for it in (found, getattr(found, "node_tree", None), is_plain_object and found.data) if it]


def _is_simulated(item: Object) -> bool:
    return bool(item.rigid_body and item.rigid_body.type == "ACTIVE" and not item.rigid_body.kinematic)


def _words(owner: str, animated: ID, path: str, armature: Object | None) -> str:
    bone, rest = bone_and_property(path)
    if bone is None:
        return f"{_label(animated, path)} of {described(owner)}"
    return f'{rest} of the bone "{bone}"' if animated == armature else f"the bones of {described(owner)}"


def _label(animated: ID, path: str) -> str:
    """A node's input and a shape key go by the names that Blender shows."""
    holder, _, name = path.rpartition(".")
    try:
        return f'"{animated.path_resolve(holder).name}"' if name in ("default_value", "value") else path
    except (ValueError, AttributeError):
        return path


def _some(things: list[str]) -> Iterator[str]:
    if unique := [*dict.fromkeys(things)]:
        more = f" and {len(unique) - _MOST_NAMED} more" if unique[_MOST_NAMED:] else ""
        yield "; ".join(unique[:_MOST_NAMED]) + more
