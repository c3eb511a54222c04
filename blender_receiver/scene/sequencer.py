"""A scene's sound strips."""

from typing import Any

from bpy.types import Scene


def strips_of(scene: Scene) -> Any:
    """It gives the scene a sequencer if it has none."""
    editor = scene.sequence_editor_create()
    return editor.strips if hasattr(editor, "strips") else editor.sequences  # Renamed in 4.4.
