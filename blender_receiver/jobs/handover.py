"""Bringing the Actions that a job made into the open file."""

from pathlib import Path

import bpy
from bpy.types import ID, Action

from ..formats.documents import Json
from ..rig.actions import assign_action
from ..rig.suspend import restore
from ..scene.timeline import play_this_frame
from ..scene.unkeyed import keeping_unkeyed

_FILE = "actions.blend"


def write_new_actions(folder: Path, earlier: set[Action]) -> list[Json]:
    """In the job. Returns the name of each new Action, and of the objects that use it."""
    new = [action for action in bpy.data.actions if action not in earlier]
    if new:
        bpy.data.libraries.write(str(folder / _FILE), set(new), fake_user=True)
    return [
        {"action": action.name, "objects": [it.name for it in bpy.data.objects if _uses(it, action)]}
        for action in new
    ]


def _uses(owner: ID, action: Action) -> bool:
    return bool(owner.animation_data and owner.animation_data.action == action)


def adopt_actions(folder: Path, assigned: list[Json]) -> None:
    """In the window. An object that has been deleted meanwhile goes without."""
    if not assigned:
        return
    libraries = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(folder / _FILE)) as (_, wanted):
        wanted.actions = [entry["action"] for entry in assigned]
    bpy.data.batch_remove(set(bpy.data.libraries) - libraries)
    users: dict[ID, Action] = {}
    for entry, action in zip(assigned, wanted.actions, strict=True):
        action.use_fake_user = True
        users |= dict.fromkeys(filter(None, map(bpy.data.objects.get, entry["objects"])), action)
    with keeping_unkeyed(*users):
        for item, action in users.items():
            restore(item)
            assign_action(item, action)
        play_this_frame()
