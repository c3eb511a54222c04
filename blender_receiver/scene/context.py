"""Keeps Blender 4.2's context from pointing at a scene that is gone.

There, reading `context.layer_collection` leaves the current scene in the context. Once that scene has been
freed, setting `window.scene` reads it, as the glTF importer and exporter both do, and Blender may crash.
"""

import bpy
from bpy.app import handlers

# Each of these frees scenes.
_EVENTS = handlers.load_post, handlers.undo_post, handlers.redo_post


def refresh(*_: object) -> None:
    """Put the current scene in place of the one that the context remembers."""
    getattr(bpy.context, "layer_collection", None)


def add_handlers() -> None:
    for event in _EVENTS:
        event.append(handlers.persistent(refresh))


def remove_handlers() -> None:
    for event in _EVENTS:
        if refresh in event:
            event.remove(refresh)
