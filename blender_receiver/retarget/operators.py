"""`retarget` as an operator on the open scene."""

import contextlib
import functools
from pathlib import Path
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..errors import Refusal
from ..formats.binary import ask
from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..rig.choice import find_armature, scene_armatures
from ..rig.suspend import why_nothing_shows
from ..settings import player_program
from ..ui import InDialog, OnArmature, file_picker, given_paths, name_picker, needed_path
from .command import retarget


@functools.lru_cache(maxsize=1)
def _clips_in(path: Path, _changed: float) -> list[str]:
    return list(ask(player_program(), lambda _: None, "clips", path=path)[0])


def _clip_names(operator: Operator, _context: Context) -> list[str]:
    """A picker has nowhere to show a refusal. The button gives it."""
    with contextlib.suppress(Refusal, OSError):
        path = needed_path(operator, "filepath")
        return _clips_in(path, path.stat().st_mtime)
    return []


class Retarget(LongWork, InDialog, OnArmature, Operator):
    """Put a humanoid take on a Rigify human or any humanoid armature, as a new Action"""

    bl_idname = "player.retarget"
    bl_label = "Retarget"
    bl_options = {"UNDO"}
    work = staticmethod(retarget)

    filepath: file_picker("Take", "BVH, FBX, glTF, GLB, VRMA or VMD, or a capture")
    filter_glob: StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf;*.vrma;*.vmd;*.json", options={"HIDDEN"})
    clip: name_picker("Clip", "Leave empty for the first that moves", _clip_names)
    bone_map: file_picker("Bone map", "An edited map. Leave empty to recognise the bones")
    action_name: StringProperty(name="New Action", description="Leave empty for the take's name")
    up: EnumProperty(name="Up", items=[(a, a.title(), "") for a in ("auto", "x", "y", "z", "-x", "-y", "-z")])
    source_fps: FloatProperty(name="BVH frame rate", description="0 trusts the file", min=0, max=10_000)
    face_front: BoolProperty(name="Face front", description="Start facing the way that the rig does")

    def invoke(self, context: Context, event: Event) -> Any:
        self.clip = ""  # It was the last take's.
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        of_format = "source_fps" if self.filepath.lower().endswith(".bvh") else "clip"
        self.draw_options("filepath", of_format, "armature", "face_front", "up", "bone_map", "action_name")

    def can_be_job(self, context: Context) -> bool:
        """A job cannot bring back the rig that it would build."""
        return bool(scene_armatures())

    def arguments(self, context: Context) -> Json:
        self._not_shown = why_nothing_shows(find_armature(self.armature)) if scene_armatures() else ""
        choices = {name: getattr(self, name) for name in ("armature", "action_name", "face_front")}
        return choices | {
            "source": needed_path(self, "filepath"),
            "clip": self.clip or None,
            "up": None if self.up == "auto" else self.up,
            "source_fps": round(self.source_fps, 3) or None,
            **given_paths(self, "bone_map"),
        }

    def summary(self, context: Context, result: Json) -> str:
        if self._not_shown:
            self.say("WARNING", self._not_shown)
        return (
            f"{result['frame_end']} frames. Limbs are {result['limb_error_degrees']['mean']} degrees off, "
            f"and feet slide up to {result['foot_slide_cm']} cm in {result['contacts']} contacts"
        )


CLASSES = (Retarget,)
