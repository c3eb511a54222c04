"""Changes that are not keyed yet. Any change of frame undoes them, and so does a change of Action."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from bpy.types import ID, Object

from ..formats.channel import TRANSFORM_WIDTHS
from . import saved_pose
from .data_blocks import all_curves, all_data_blocks

_OF_POSE = re.compile(rf'pose\.bones\[".*"\](\.({"|".join(TRANSFORM_WIDTHS)})|\[".*"\])')
_CUSTOM = re.compile(r'(.*)\["((?:[^"\\]|\\.)*)"\]')


class Unkeyed:
    """The places and poses of `objects`, and all else that an Action could set, such as a lens."""

    def __init__(self, objects: Iterable[Object], without: Iterable[ID] = ()) -> None:
        blocks, left_out, objects = all_data_blocks(), set(without), set(objects)
        blocks += [it.node_tree for it in blocks if getattr(it, "node_tree", None)]
        owners = objects | {it for it in blocks if getattr(it, "animation_data", None)}
        # Those of every Action, since a tool may try another one.
        keyed = {curve.data_path for action in bpy.data.actions for curve in all_curves(action)}
        paths = [*(it for it in keyed if not _OF_POSE.fullmatch(it)), "hide_viewport", *TRANSFORM_WIDTHS]
        self._values = {owner: _read_all(owner, paths) for owner in owners - left_out}
        self._poses = {item: saved_pose.read(item) for item in objects - left_out if item.pose}

    def adopt_pose(self, armature: Object, copy: Object) -> None:
        if armature in self._poses and armature.pose.bones.keys() == copy.pose.bones.keys():
            self._values[armature] |= _read_all(copy, TRANSFORM_WIDTHS)
            self._poses[armature] = saved_pose.read(copy)

    def restore(self) -> None:
        """Only what differs is set, since any assignment makes Blender evaluate that data again."""
        bpy.context.view_layer.update()  # This plays the Actions again, so it must come first.
        for owner, values in self._values.items():
            for path, value in values.items():
                if _read(owner, path) not in (value, None):
                    _write(owner, path, value)
        for armature, pose in self._poses.items():
            saved_pose.write(armature, pose)
        bpy.context.view_layer.update()


@contextlib.contextmanager
def keeping_unkeyed(*without: ID) -> Iterator[None]:
    """Afterwards the scene's unkeyed changes are back, except on those that were given a new Action."""
    unkeyed = Unkeyed(bpy.context.scene.objects, without)
    try:
        yield
    finally:
        unkeyed.restore()


def _read_all(owner: ID, paths: Iterable[str]) -> dict[str, Any]:
    return {path: value for path in paths if (value := _read(owner, path)) is not None}


def _read(owner: ID, path: str) -> Any:
    """A number, a choice or a list of numbers. None if the owner has no such thing, or has gone."""
    try:
        value = owner.path_resolve(path)
    except (ValueError, ReferenceError):
        return None
    if isinstance(value, int | float | str):
        return value
    numbers = list(value) if hasattr(value, "__len__") and not hasattr(value, "bl_rna") else [None]
    return numbers if all(isinstance(it, int | float) for it in numbers) else None


def _write(owner: ID, path: str, value: Any) -> None:
    custom = _CUSTOM.fullmatch(path)
    holder_path, name = custom.groups() if custom else path.rpartition(".")[::2]
    holder = owner.path_resolve(holder_path) if holder_path else owner
    if not custom:
        with contextlib.suppress(AttributeError):  # It is read-only here, so no Action has set it.
            setattr(holder, name, value)
        return
    holder[bpy.utils.unescape_identifier(name)] = value
    owner.update_tag()  # Otherwise the drivers that read it stay as they were.
