"""BVH, FBX, glTF and VRM files into the current scene, through Blender's own importers."""

import codecs
import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from bpy.types import Object

from ..errors import Refusal
from ..formats.documents import Json
from .addons import enable, operator_error
from .data_blocks import leave_edit_modes, new_data

_Importer = tuple[str, str, str, Json]
"""Add-on, operator group, operator and options."""

_GLTF: _Importer = "io_scene_gltf2", "import_scene", "gltf", {}
_IMPORTERS: dict[str, _Importer] = {
    ".bvh": ("io_anim_bvh", "import_anim", "bvh", {"update_scene_fps": True}),
    ".fbx": ("io_scene_fbx", "import_scene", "fbx", {}),
    ".glb": _GLTF,
    ".gltf": _GLTF,
    ".vrm": _GLTF,
}


@contextlib.contextmanager
def _as_plain_text(path: Path) -> Iterator[Path]:
    """Blender's BVH importer fails on a byte-order mark, so it gets a copy without one."""
    try:
        with path.open("rb") as file:
            start = file.read(3) if path.suffix.lower() == ".bvh" else b""
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    if not start.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        text = path.read_text("utf-8-sig" if start == codecs.BOM_UTF8 else "utf-16", "replace")
        (copy := Path(folder, path.name)).write_text(text, "utf-8")
        yield copy


def import_file(path: Path, **more_options: object) -> list[Object]:
    """Import into the current scene. Returns the new objects."""
    if path.suffix.lower() not in _IMPORTERS:
        raise Refusal(f"{path}: only .bvh, .fbx, .glb, .gltf and .vrm files can be imported")
    if not os.path.isfile(path):
        raise Refusal(f"{path}: there is no such file")
    addon, group, name, options = _IMPORTERS[path.suffix.lower()]
    enable(addon)
    scene = bpy.context.scene
    before, rate = set(bpy.data.objects), (scene.render.fps, scene.render.fps_base)
    leave_edit_modes()
    with new_data(keep=True), _as_plain_text(path) as readable:
        try:
            importer = getattr(getattr(bpy.ops, group), name)
            outcome = importer(filepath=str(readable.absolute()), **options, **more_options)
            problem = "" if "FINISHED" in outcome else "the importer gave up"
        except RuntimeError as error:
            problem = operator_error(error)
        if problem:
            scene.render.fps, scene.render.fps_base = rate
            raise Refusal(f"{path} does not import: {problem}. Check that it is a whole {name.upper()} file")
    return [item for item in scene.objects if item not in before]
