"""Reading a scene's channels as Blender has evaluated them, with what constraints make of objects."""

import contextlib
import math
from collections.abc import Iterator, Sequence

import bpy
from bpy.types import Object
from mathutils import Euler, Matrix

from ..formats.channel import TRANSFORM_WIDTHS, Channel
from ..formats.values import Values
from ..rig.keys import rotation_near
from ..rig.scene_properties import Place, is_cut, numbers_of
from ..scene.timeline import same_frame
from ..scene.unkeyed import keeping_unkeyed
from .scene_survey import is_constrained, keyed_curves


@contextlib.contextmanager
def as_found() -> Iterator[None]:
    """Come back to this frame, with the poses and values that are not keyed yet."""
    with keeping_unkeyed(), same_frame():
        yield


@contextlib.contextmanager
def all_evaluated() -> Iterator[None]:
    """Blender does not evaluate an object that is disabled in viewports, though it renders it."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    local = [item for item in scene.objects if not item.library]
    hidden = [it for it in local if it.hide_viewport and not _has_animated_visibility(it)]
    linked = [it for it in local if not it.visible_get() and it.name not in scene.collection.objects]
    # One whose visibility is animated is evaluated only while it is shown, or while another depends on it.
    watcher = bpy.data.objects.new("Player watcher", None)
    try:
        scene.collection.objects.link(watcher)
        for item in filter(_has_animated_visibility, local):
            watcher.constraints.new("COPY_LOCATION").target = item
        for item in hidden:
            item.hide_viewport = False
        for item in linked:
            scene.collection.objects.link(item)
        layer.update()
        yield
    finally:
        bpy.data.objects.remove(watcher)
        for item in linked:
            scene.collection.objects.unlink(item)
        for item in hidden:
            item.hide_viewport = True


def _has_animated_visibility(item: Object) -> bool:
    drivers = item.animation_data.drivers if item.animation_data else ()
    return any(curve.data_path == "hide_viewport" for curve in (*keyed_curves(item), *drivers))


def parent_matrix(item: Object) -> Matrix:
    """From the space of an object's own transform to its parent's, at this frame."""
    if item.parent is None:
        return Matrix.Identity(4)
    if item.parent_type == "OBJECT" and item.parent.type != "CURVE":
        return item.matrix_parent_inverse.copy()
    return item.parent.matrix_world.inverted_safe() @ item.matrix_world @ _own_matrix(item).inverted_safe()


def _own_matrix(item: Object) -> Matrix:
    """With its constraints. Only Blender knows where a parent's bone, vertex or path has taken it."""
    if item.parent is None:
        return item.matrix_world
    local = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_local
    return item.matrix_parent_inverse.inverted_safe() @ local


def read_scene(places: list[tuple[Place, list[Channel]]], row: Values, previous: Values | None) -> None:
    """Fill in their columns of a row of the whole profile."""
    for place, channels in places:
        columns = [channel.number - 1 for channel in channels]
        if is_cut(channels[0]):
            choices = {name: float(number) for number, name in channels[0].enum_items}
            numbers = {-1: choices.get(place.get() and place.get().name, math.nan)}
        else:
            numbers = shown_numbers(place, None if previous is None else previous[columns].tolist())
        row[columns] = [numbers[channel.array_index] for channel in channels]


def shown_numbers(place: Place, before: Sequence[float] | None) -> dict[int, float]:
    """A property's numbers by index. A rotation takes the form nearest to `before`, so as not to spin."""
    item, own = place.holder, numbers_of(place.get())
    if not (place.path in TRANSFORM_WIDTHS and is_constrained(item)):
        return own
    location, turn, scale = _own_matrix(item).decompose()
    near, mode = before or [*own.values()], item.rotation_mode
    if place.path == "location":
        return dict(enumerate(location - item.delta_location))
    if place.path == "scale":
        return {axis: scale[axis] / (item.delta_scale[axis] or 1) for axis in range(3)}
    if mode == "QUATERNION":
        turn = item.delta_rotation_quaternion.normalized().inverted() @ turn
    elif mode != "AXIS_ANGLE":
        turn = Euler(item.delta_rotation_euler, mode).to_quaternion().inverted() @ turn
    return dict(enumerate(rotation_near(turn, mode, near)))
