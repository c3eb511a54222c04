"""What a shot is of, and where that is in each frame."""

import math
from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Depsgraph, LayerCollection, Object

from .. import progress
from ..errors import Refusal, require
from ..rig.actions import range_to_capture
from ..rig.choice import has_rigify_id, scene_armatures
from ..rig.figure import PosedBody, humanoid_if_any
from ..scene.point_caches import baked_physics
from ..scene.scratch import own_scene
from ..scene.timeline import go_to
from ..vectors import Array, length, placed

_SOLID = (
    "MESH",
    "CURVE",
    "CURVES",
    "SURFACE",
    "META",
    "FONT",
    "POINTCLOUD",
    "VOLUME",
    "GREASEPENCIL",
    "GPENCIL",
)
_CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_MOST_CORNERS = 128
_FLESH = 0.08
"""How far a body reaches beyond its bones, as a share of its size."""


class ShotSubject(NamedTuple):
    name: str
    roots: list[Object]

    def default_frames(self) -> tuple[int, int]:
        first, last = range_to_capture(self.roots[0])
        return math.floor(first), math.ceil(last)


class Extent(NamedTuple):
    frames: range
    corners: Array
    """For each frame, the corners of boxes that hold the whole subject, in the scene's space."""
    front: float
    """Where it faces, in radians about Z from -Y."""


def subject_names() -> list[str]:
    scene = bpy.context.scene
    shapes = {bone.custom_shape for rig in scene_armatures() for bone in rig.pose.bones}
    objects = [it for it in scene.objects if it.type not in ("CAMERA", "LIGHT") and it not in shapes]
    return [item.name for item in (*objects, *scene.collection.children_recursive)]


def find_shot_subject(name: str | None) -> ShotSubject:
    scene = bpy.context.scene
    if name and name in scene.objects:
        return ShotSubject(name, [scene.objects[name]])
    for collection in scene.collection.children_recursive:
        if collection.name == name and (roots := [it for it in collection.all_objects if _can_be_seen(it)]):
            return ShotSubject(collection.name, roots)
    rigs = [rig for rig in scene_armatures() if rig.visible_get()] or scene_armatures()
    seen = [item for item in scene.objects if _can_be_seen(item)]
    candidates = [rig for rig in rigs if has_rigify_id(rig)] or rigs or seen
    active = bpy.context.view_layer.objects.active
    if not name and (active in candidates or len(candidates) == 1):
        chosen = active if active in candidates else candidates[0]
        return ShotSubject(chosen.name, [chosen])
    require(seen, "the scene has nothing to point a camera at. Add an object or a rig")
    problem = f'the scene has nothing to film called "{name}"' if name else "the subject is not clear"
    names = [*dict.fromkeys(item.name for item in (*candidates, *seen))]
    raise Refusal(f"{problem}. Choose with --subject: {', '.join(names[:10])}{', ...' * (len(names) > 10)}")


def _can_be_seen(item: Object) -> bool:
    return item.type in (*_SOLID, "ARMATURE") or bool(item.instance_collection)


def _rendered(layer: LayerCollection) -> set[Object]:
    if layer.exclude or layer.collection.hide_render:
        return set()
    own = {item for item in layer.collection.objects if not item.hide_render}
    return own.union(*map(_rendered, layer.children))


def _parts(subject: ShotSubject) -> list[Object]:
    """The subject, and whatever hangs from it or is deformed by it and would be rendered."""
    family = {*subject.roots, *(child for root in subject.roots for child in root.children_recursive)}
    shapes = {bone.custom_shape for item in family if item.pose for bone in item.pose.bones}
    rendered = _rendered(bpy.context.view_layer.layer_collection) - shapes
    family |= {
        it for it in rendered if any(m.type == "ARMATURE" and m.object in family for m in it.modifiers)
    }
    visible = [item for item in family & rendered if _can_be_seen(item)]
    solids = [item for item in visible if item.type != "ARMATURE"]
    skinned = {item.find_armature() for item in solids}
    bare = [item for item in visible if item.type == "ARMATURE" and item not in skinned]
    return sorted(solids + bare or subject.roots, key=lambda item: item.name)


def measure(subject: ShotSubject, frames: range, player: str, note: Callable[[str], None]) -> Extent:
    parts = _parts(subject)
    family = (
        item for root in subject.roots for item in (root.find_armature(), root, *root.children_recursive)
    )
    rig = next((item for item in family if item and item.type == "ARMATURE" and item.data.bones), None)
    body = rig and humanoid_if_any(rig, player, note)
    corners, forwards = [], []
    with own_scene(*{*parts, *filter(None, [rig])}), baked_physics(frames[-1]):
        for frame in progress.counted("Measuring the subject", frames):
            go_to(frame)
            corners.append(_corners(parts, bpy.context.evaluated_depsgraph_get()))
            if body:
                forwards.append(PosedBody(rig, body).facing().forward)
    most = max(map(len, corners))
    rows = np.array([np.resize(row, (most, 3)) for row in corners])
    if not (finite := np.isfinite(rows).all(axis=(1, 2))).all():
        raise Refusal(
            f'"{subject.name}" has no finite place at frame {frames[finite.argmin()]}. Mend its keys'
        )
    return Extent(frames, rows, _front(np.array(forwards)) if forwards else 0.0)


def _front(forwards: Array) -> float:
    """The way that a person faces most, or at first if they turn every way."""
    mean = forwards.mean(axis=0)
    x, y, _ = mean if length(mean[:2]) > 0.2 else forwards[0]
    return math.atan2(x, -y)


def _corners(parts: list[Object], depsgraph: Depsgraph) -> Array:
    boxes = [_box(item.evaluated_get(depsgraph)) for item in parts]
    if sources := {it for it in parts if it.is_instancer or any(m.type == "NODES" for m in it.modifiers)}:
        boxes += [
            placed(it.matrix_world, np.array(it.object.bound_box))
            for it in depsgraph.object_instances
            if it.is_instance and it.parent.original in sources and it.object.type in _SOLID
        ]
    corners = np.vstack(boxes)
    if len(corners) == 0:  # An empty, or a mesh that has no vertices just now.
        corners = np.vstack([placed(it.matrix_world, _CUBE * it.empty_display_size) for it in parts])
    return corners if len(corners) <= _MOST_CORNERS else _around(corners, 0)


def _box(item: Object) -> Array:
    if item.type == "ARMATURE" and item.pose.bones:
        bones = [bone for bone in item.pose.bones if bone.bone.use_deform] or item.pose.bones
        ends = placed(item.matrix_world, np.array([end for bone in bones for end in (bone.head, bone.tail)]))
        return _around(ends, _FLESH * float(length(np.ptp(ends, axis=0))))
    box = np.array(item.bound_box)
    return placed(item.matrix_world, box) if item.type in _SOLID and np.ptp(box, axis=0).any() else box[:0]


def _around(points: Array, room: float) -> Array:
    return np.asarray(np.where(_CUBE < 0, points.min(axis=0) - room, points.max(axis=0) + room))
