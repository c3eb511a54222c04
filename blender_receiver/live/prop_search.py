"""Which of the scene's objects are a prop that the user has imported, and where its grip is."""

import math
import re
from typing import NamedTuple

import bpy
from bpy.types import Object
from mathutils import Euler, Matrix, Vector

from ..errors import Refusal
from ..stream.prop import HeldProp, Placement

_MOST_TRIES = 32


class FoundProp(NamedTuple):
    tops: list[Object]
    """Its objects that have no parent in it."""
    grip: Matrix
    """In the world, without scale."""


def matrix_of(placement: Placement) -> Matrix:
    return Matrix.LocRotScale(placement.location, Euler(map(math.radians, placement.rotation)), None)


def outer_matrix(item: Object) -> Matrix:
    """From the space of its transform to the world. A hidden object has no `matrix_world` to rely on."""
    if item.parent is None:
        return Matrix()
    if item.parent_type != "OBJECT":
        return item.matrix_world @ item.matrix_basis.inverted_safe()
    return _world(item.parent) @ item.matrix_parent_inverse


def _world(item: Object) -> Matrix:
    return outer_matrix(item) @ item.matrix_basis


def _plain(name: str) -> str:
    """Without the number that Blender adds to a name which is taken."""
    return re.sub(r"\.\d{3,}$", "", name).casefold()


def _socket(top: Object) -> Object | None:
    return next((it for it in (top, *top.children_recursive) if _plain(it.name) == "socket_grip"), None)


def find_prop(prop: HeldProp, taken: set[Object]) -> FoundProp:
    """Refuses with what the user must do. `taken` are the objects that it may not be."""
    stem = prop.file.rpartition(".")[0]
    free = [it for it in bpy.context.scene.objects if it not in taken and not it.library]
    for tops in (_in_collection(stem, free), _as_in_the_file(prop, free), _by_itself(prop, stem, free)):
        if tops and prop.socket:
            return FoundProp(tops, _moved_by(prop, tops) @ matrix_of(prop.socket))
        if socket := next(filter(None, map(_socket, tops)), None):
            return FoundProp(tops, Matrix.LocRotScale(*_world(socket).decompose()[:2], None))
    raise Refusal(
        f'The pose holds {prop.file}. Import it, or if you have, put it in a collection called "{stem}"'
    )


def _in_collection(stem: str, free: list[Object]) -> list[Object]:
    for collection in (it for it in bpy.data.collections if _plain(it.name) == _plain(stem)):
        members = set(collection.all_objects)
        tops = [it for it in members if it.parent not in members]
        if tops and set(tops) <= set(free):
            return sorted(tops, key=lambda it: it.name)
    return []


def _as_in_the_file(prop: HeldProp, free: list[Object]) -> list[Object]:
    """The objects that have the names of the file's, in its order. Of several sets, the best placed."""
    choices = [[it for it in free if _plain(it.name) == _plain(name)] for name, _ in prop.objects]
    starts = [(at, it) for at, its in enumerate(choices) for it in its if prop.socket or _socket(it)]
    # Of sets that fit as well, the newest is taken, and so not the Cube that every new scene has.
    starts.sort(key=lambda start: -start[1].session_uid)
    sets = [_set_around(prop, choices, *start) for start in starts[:_MOST_TRIES]]
    return min(sets, key=lambda it: it[0])[1] if sets else []


def _set_around(
    prop: HeldProp, choices: list[list[Object]], at: int, first: Object
) -> tuple[float, list[Object]]:
    """The set whose object number `at` is `first`, after how far its others are from their places."""
    shift, misfit = first.location - Vector(prop.objects[at][1]), 0.0
    tops: list[Object] = []
    for number, (_, location) in enumerate(prop.objects):
        others = [first] if number == at else [it for it in choices[number] if it not in (first, *tops)]
        if not others:
            return math.inf, []
        distances = {it: round((it.location - shift - Vector(location)).length, 3) for it in others}
        # What was imported together was made one after another.
        tops.append(min(others, key=lambda it: (distances[it], abs(it.session_uid - first.session_uid))))
        misfit += distances[tops[-1]]
    return misfit, tops


def _by_itself(prop: HeldProp, stem: str, free: list[Object]) -> list[Object]:
    """An object with the file's name or, if the names in the file are unknown, the only one with a grip."""
    named = [it for it in free if _plain(it.name) == _plain(stem)]
    gripped = [] if prop.objects else [it for it in free if it.parent is None and _socket(it)]
    return named[:1] or (gripped if len(gripped) == 1 else [])


def _moved_by(prop: HeldProp, tops: list[Object]) -> Matrix:
    """How far the user has moved a prop aside since importing it."""
    for name, location in prop.objects:
        if top := next((it for it in tops if _plain(it.name) == _plain(name)), None):
            return outer_matrix(top) @ Matrix.Translation(top.location - Vector(location))
    return Matrix()
