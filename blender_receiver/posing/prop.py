"""The prop in the scratch scene, and its sockets."""

import re
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ..errors import Refusal
from .objects import import_into, new_empty
from .sockets import NAMES, HandleFinder
from .surface import Surface


class Prop(NamedTuple):
    holder: Object
    """An empty on the grip, which hangs from the hand."""
    origin: Object
    """The prop's own space, which hangs from the holder. Moving it moves the grip on the prop."""
    sockets: dict[str, Matrix]
    """In that space."""


def rigid(matrix: Matrix) -> Matrix:
    """Its place and its turn, without its scale."""
    return Matrix.LocRotScale(*matrix.decompose()[:2], None)


def own_socket(parts: list[Object], name: str) -> Object | None:
    # Blender numbers a name that the file has already.
    return next((it for it in parts if re.fullmatch(rf"{NAMES[name]}(\.\d+)?", it.name, re.I)), None)


def import_prop(
    path: Path, collection: Collection, added: dict[str, Matrix | None], side: str, hand_scale: float
) -> Prop:
    """A socket in `added` replaces the file's. One that is None is looked for, if the file lacks it."""
    render = bpy.context.scene.render
    rate = render.fps, render.fps_base
    parts = import_into(path, collection)
    render.fps, render.fps_base = rate  # An FBX file sets its own, which would retime the character's clips.
    sockets = {name: rigid(item.matrix_world) for name in NAMES if (item := own_socket(parts, name))}
    sockets |= {name: matrix for name, matrix in added.items() if matrix is not None}
    if "grip" not in sockets and "grip" not in added:
        raise Refusal(
            f"{path} has no {NAMES['grip']}, the empty that shows where the hand goes. "
            "Add one with --socket grip, or in the prop's own file"
        )
    if missing := [name for name in NAMES if name in added and name not in sockets]:
        finder = HandleFinder(Surface(parts, Matrix()), hand_scale)
        for name in missing:
            support = "L" if side == "R" else "R"
            found = finder.grip() if name == "grip" else finder.foregrip(sockets["grip"], support)
            if found is None:
                raise Refusal(
                    f"{path} has nothing like a handle for the {name}. "
                    f"Give its place with --socket {name}=X,Y,Z"
                )
            sockets[name] = found

    holder = new_empty("Grip", collection, "PLAIN_AXES", 0.01)
    origin = new_empty("Prop", collection, "CUBE", 0.02 * hand_scale)
    origin.parent, origin.matrix_basis, origin.lock_scale = holder, sockets["grip"].inverted(), [True] * 3
    for item in parts:
        if item.parent is None:
            item.parent = origin
    for item in (holder, *parts):
        item.hide_select = True  # The empties are what the user moves.
    bpy.context.view_layer.update()
    return Prop(holder, origin, sockets)
