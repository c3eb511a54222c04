"""The parents of rigid bodies. Call all of this inside `own_scene`, which removes the empties."""

import contextlib
from collections.abc import Callable, Iterator

import bpy
from bpy.types import Object

from ..rig.object_keys import own_curves


def _parenting(item: Object) -> dict[str, object]:
    bone = {"parent_bone": item.parent_bone} if item.parent_type == "BONE" else {}
    rest = {
        "parent_vertices": item.parent_vertices[:],
        "matrix_parent_inverse": item.matrix_parent_inverse.copy(),
    }
    return {"parent": item.parent, "parent_type": item.parent_type, **bone, **rest}


def _set(item: Object, values: dict[str, object]) -> None:
    for name, value in values.items():
        setattr(item, name, value)


def _new_empty() -> Object:
    empty = bpy.data.objects.new("Player scratch", None)
    bpy.context.scene.collection.objects.link(empty)
    return empty


def space_marker(item: Object) -> Object:
    """An empty whose matrix is the space of the object's keys, also under a bone or a vertex."""
    marker = _new_empty()
    _set(marker, _parenting(item))
    return marker


def _ancestors(item: Object) -> list[Object]:
    return [item.parent, *_ancestors(item.parent)] if item.parent else []


def _is_ever_carried(item: Object) -> bool:
    keyed = any(curve.data_path == "rigid_body.kinematic" for curve in own_curves(item))
    return keyed or item.rigid_body.kinematic or item.rigid_body.type == "PASSIVE"


@contextlib.contextmanager
def parents_held_still(active: list[Object], note: Callable[[str], None]) -> Iterator[None]:
    """Hold still the parents of bodies that hang from active bodies. Enter it at the cache's first frame.

    Such a body and the simulation each depend on the other, so Blender gives a different answer each time.
    A simulated body ignores its parent once it has started, so nothing is lost.
    """
    moving = set(active)
    bodies = [it for it in bpy.context.scene.objects if it.rigid_body and moving.intersection(_ancestors(it))]
    bodies = [it for it in bodies if getattr(it.parent.rigid_body, "collision_shape", "") != "COMPOUND"]
    saved = {it: _parenting(it) for it in bodies if not (_is_ever_carried(it) or it.library)}
    for item in [it for it in bodies if it not in saved][:1]:
        note(
            f'warning: "{item.name}" is carried by an active rigid body, which Blender simulates unreliably. '
            "Join them with a rigid body constraint"
        )
    try:
        depths = {item: len(_ancestors(item)) for item in saved}
        for depth in sorted({*depths.values()}):
            markers = {item: space_marker(item) for item in saved if depths[item] == depth}
            bpy.context.view_layer.update()
            for item, marker in markers.items():
                space = marker.matrix_world.copy()
                _set(item, {"parent_type": "OBJECT", "parent": _new_empty(), "matrix_parent_inverse": space})
        yield
    finally:
        for item, parenting in saved.items():
            _set(item, parenting)
