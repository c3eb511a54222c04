"""Writing cloth and soft bodies to an Alembic file, and reading it back to check it."""

import re
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Modifier, Object

from ..errors import Refusal
from ..scene.addons import operator_error
from ..scene.scratch import scratch_scene
from ..scene.timeline import go_to
from ..vectors import Array, length, placed


def cloth_modifiers() -> list[Modifier]:
    """Those of cloth and of soft bodies that are switched on."""
    modifiers = (it for item in bpy.context.scene.objects if item.type == "MESH" for it in item.modifiers)
    return [it for it in modifiers if it.type in ("CLOTH", "SOFT_BODY") and it.show_viewport]


def has_alembic() -> bool:
    return bool(bpy.app.build_options.alembic)


def require_distinct_names(objects: list[Object]) -> None:
    """The exporter changes some characters of a name, and loses one of two objects that then share it."""
    first_with: dict[str, Object] = {}
    for item in objects:
        other = first_with.setdefault(re.sub("[ .:/]", "_", item.name), item)
        if other != item:
            raise Refusal(f'"{other.name}" and "{item.name}" would have one name in Alembic. Rename one')


def vertices(item: Object) -> Array:
    """As they are shown at this frame, in the scene's space."""
    shown = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty((len(shown.data.vertices), 3), np.float32)
    shown.data.vertices.foreach_get("co", points.ravel())
    return placed(shown.matrix_world, points)


def export(objects: list[Object], frames: range, path: Path) -> None:
    """Call it inside `own_scene`, with the physics baked."""
    # Exporting a collection leaves the selection alone.
    collection = bpy.data.collections.new("Player scratch")
    for item in objects:
        collection.objects.link(item)
    hidden = [item for item in objects if item.hide_get()]  # Blender 5 would write them as empties.
    try:
        for item in hidden:
            item.hide_set(False)
        bpy.ops.wm.alembic_export(
            filepath=str(path),
            collection=collection.name,
            start=frames[0],
            end=frames[-1],
            flatten=True,
            evaluation_mode="VIEWPORT",  # That is what was baked.
            apply_subdiv=True,
            face_sets=True,
            export_hair=False,
            export_particles=False,
        )
    except RuntimeError as error:
        raise Refusal(f"Blender could not write the Alembic file: {operator_error(error)}") from None
    finally:
        for item in hidden:
            item.hide_set(True)
    if not path.is_file():
        raise Refusal("Blender did not write the Alembic file. Try a folder with a plainer name")


def read_back_error(path: Path, expected: dict[int, dict[str, Array]]) -> float:
    """The furthest that a vertex of the file is from its place. `expected` has each object at some frames."""
    worst = 0.0
    with scratch_scene() as scratch:
        bpy.ops.wm.alembic_import(filepath=str(path), set_frame_range=False)
        for frame, objects in expected.items():
            go_to(frame)
            found = [vertices(item) for item in scratch.scene.objects if item.type == "MESH"]
            for name, points in objects.items():
                # Alembic changes names, so an object is known by its vertices.
                errors = [length(it - points).max(initial=0) for it in found if it.shape == points.shape]
                if not errors:
                    raise Refusal(f'Blender left "{name}" out of the Alembic file at frame {frame}')
                worst = max(worst, float(min(errors)))
    return worst
