"""Opening a .blend file, and saving only ever a new one."""

import math
import os
from pathlib import Path

import bpy

from ..errors import Refusal
from .addons import operator_error


def open_file() -> Path | None:
    return Path(bpy.data.filepath) if bpy.data.filepath else None


def open_blend(path: Path | None, use_scripts: bool = False) -> None:
    """Without a path, use the default scene without its cube."""
    if path is None:
        bpy.data.batch_remove([*(item for item in bpy.data.objects if item.type == "MESH"), *bpy.data.meshes])
        return
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=use_scripts)
    except RuntimeError as error:
        raise Refusal(f"{path} does not open: {operator_error(error)}. Give --blend a .blend file") from None


def show_all_actions() -> None:
    """Fit the timeline to the animation. Call it only on a scene that the command made."""
    if ends := [end for action in bpy.data.actions for end in action.frame_range]:
        scene = bpy.context.scene
        scene.frame_start, scene.frame_end = math.floor(min(ends)), math.ceil(max(ends))


def check_new_blend(path: Path) -> None:
    if path.suffix.lower() != ".blend":
        raise Refusal(f"{path}: --save needs a name that ends in .blend")
    if os.path.lexists(path):
        raise Refusal(f"{path} exists, and a .blend file is never replaced. Give --save a new name")
    folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise Refusal(f"{path}: {folder} is not a folder that can be written to. Give --save another place")


def save_new_blend(path: Path) -> None:
    check_new_blend(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Blender writes beside the file and renames, so a failure leaves nothing under this name.
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"{path} cannot be written: {operator_error(error)}") from None
