"""Keeps Blender 4.2's context from pointing at a scene that is gone.

There, reading `context.layer_collection` leaves the current scene in the context. Once that scene has been
freed, setting `window.scene` reads it, as the glTF importer and exporter both do, and Blender may crash.
"""

import bpy


def refresh(*_: object) -> None:
    """Put the current scene in place of the one that the context remembers."""
    getattr(bpy.context, "layer_collection", None)
