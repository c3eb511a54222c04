"""Making, selecting and removing Blender's data-blocks."""

import contextlib
from collections.abc import Iterable, Iterator

import bpy
from bpy.types import ID, Action, FCurve, Object


def all_data_blocks() -> list[ID]:
    kinds = [p.identifier for p in bpy.data.bl_rna.properties if p.type == "COLLECTION"]
    return list({item for kind in kinds for item in getattr(bpy.data, kind)})


def animatable() -> list[ID]:
    """The data-blocks that a profile's channels can move, with the node trees inside them."""
    kinds = "objects", "cameras", "lights", "materials", "worlds", "curves", "shape_keys", "scenes"
    # `bpy.data` has none of these while Blender starts up or shuts down.
    found = [item for kind in kinds for item in getattr(bpy.data, kind, ())]
    return found + [item.node_tree for item in found if getattr(item, "node_tree", None)]


def all_curves(action: Action) -> Iterable[FCurve]:
    if not hasattr(action, "slots"):  # Before Blender 4.4.
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return (curve for bag in bags for curve in bag.fcurves)


def leave_edit_modes() -> None:
    active = bpy.context.view_layer.objects.active
    if active and active.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def select_only(item: Object) -> None:
    for other in bpy.context.view_layer.objects.selected[:]:
        other.select_set(False)
    item.select_set(True)
    bpy.context.view_layer.objects.active = item


@contextlib.contextmanager
def new_data(*, keep: bool) -> Iterator[None]:
    """Remove the data-blocks made inside if it fails, and unless `keep` also if it succeeds."""
    before = {item.session_uid for item in all_data_blocks()}
    objects = bpy.context.view_layer.objects
    active, selected = objects.active, objects.selected[:]
    kept = False
    try:
        yield
        kept = keep
    finally:
        if not kept:
            if objects.active != active:
                leave_edit_modes()
            bpy.data.batch_remove([item for item in all_data_blocks() if item.session_uid not in before])
            objects.active = active
            for item in selected:
                item.select_set(True)


@contextlib.contextmanager
def new_armature(name: str) -> Iterator[Object]:
    """An empty armature at the 3D cursor, active and in Edit Mode."""
    leave_edit_modes()
    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    armature.location = bpy.context.scene.cursor.location
    layer = bpy.context.view_layer.active_layer_collection
    usable = layer.is_visible and not layer.collection.hide_select and not layer.collection.library
    if not usable:
        layer = bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection
    layer.collection.objects.link(armature)
    select_only(armature)
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        yield armature
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
