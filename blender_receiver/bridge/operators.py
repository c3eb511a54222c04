"""The bridge commands as operators on the open scene, and their panel."""

import contextlib
import re
from pathlib import Path
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator, Panel, UILayout
from bpy_extras.io_utils import ImportHelper

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.skeleton import Bounds
from ..jobs.operators import LongWork
from ..rig.actions import range_to_capture
from ..rig.choice import find_armature
from ..scene.blend import open_file
from ..ui import InSidebar, OnArmature, Reporting, as_typed, file_picker, given_paths, user_path
from .capture import capture_action
from .catalogue import catalogue
from .compiling import Compile, Loop
from .export import export_profile
from .files import WritesDocument, remember, usual_path
from .import_source import import_source
from .playing import Play, StopPlaying, draw_player

_COVERS = [
    ("bones", "The armature", "Its controls"),
    ("scene", "The armature and the scene", "Also objects, cameras, lights, materials and shape keys"),
    ("scene_only", "The scene alone", "For a rig of its own, beside the dancers of a show"),
]
_KINDS = [
    ("custom", "My own rig", "It plays in this file"),
    ("metarig", "A stock Rigify rig", "The name is then its model, such as Basic.basic_human"),
    ("component", "A Rigify sample", "The name is then its model, such as limbs.arm"),
]


class ExportProfile(WritesDocument, OnArmature, Operator):
    """Write a profile: the numbered list of what can move. A capture needs one"""

    bl_idname = "player.export_profile"
    bl_label = "Export profile"

    covers: EnumProperty(name="What moves", items=_COVERS)
    model: StringProperty(name="Name", description="A lasting name for this rig", default="my_rig")
    kind: EnumProperty(name="Kind", items=_KINDS)
    previous: file_picker("Earlier profile", "Its channel numbers are kept. Leave empty for a first profile")
    location_range: FloatProperty(
        name="Furthest move",
        description="How far a control may move each way. At 10, it is widened for a rig in centimetres",
        default=Bounds.location_range,
    )
    rotation_range: FloatProperty(name="Furthest turn", default=Bounds.rotation_range, subtype="ANGLE")
    scale_max: FloatProperty(name="Largest scale", default=Bounds.scale_max)

    def invoke(self, context: Context, event: Event) -> Any:
        self.filepath = usual_path("profile")
        if (blend := open_file()) and self.model == "my_rig":
            self.model = re.sub(r"[^A-Za-z0-9_-]+", "_", blend.stem)
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        of_bones = ("armature", "kind", *vars(Bounds())) if self.covers != "scene_only" else ()
        self.draw_options("covers", "model", *of_bones, "previous")
        self.draw_output()

    def run(self, context: Context) -> str:
        # A rounded 4 pi would change the fingerprint.
        bounds: Json = {
            name: as_typed(getattr(self, name))
            for name, default in vars(Bounds()).items()
            if abs(getattr(self, name) - default) > 1e-5
        }
        output = self.output()
        result = export_profile(
            armature=self.armature,
            model=self.model,
            kind=self.kind,
            output=output,
            scene=self.covers == "scene",
            scene_only=self.covers == "scene_only",
            overwrite=True,
            note=self.note,
            **given_paths(self, "previous"),
            **bounds,
        )
        remember("profile", output)
        if moved := dict.fromkeys(it.partition(":")[2] or "the scene" for it in result.get("scene", ())):
            self.note(f"It moves {', '.join(moved)}")
        return f"Wrote {result['channels']} channels to {output.name}"


class CaptureAction(LongWork, WritesDocument, OnArmature, Operator):
    """Write the animation frame by frame, as a capture that Compile puts on beats"""

    bl_idname = "player.capture_action"
    bl_label = "Capture action"
    work = staticmethod(capture_action)

    profile: file_picker("Profile", "From Export profile")
    frame_start: FloatProperty(name="Start", options={"SKIP_SAVE"})
    frame_end: FloatProperty(name="End", options={"SKIP_SAVE"})
    frame_step: FloatProperty(name="Step", default=1, min=0.001)
    sample_fps: FloatProperty(name="Samples per second", description="0 goes by Step", min=0)
    visual: BoolProperty(
        name="With constraints and physics", description="Capture what those make of the controls"
    )
    solved: BoolProperty(
        name="For any character",
        description="Capture the deforming bones in place of the controls. It needs no profile",
    )

    def invoke(self, context: Context, event: Event) -> Any:
        self.filepath, self.profile = usual_path("capture"), usual_path("profile")
        self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
        with contextlib.suppress(Refusal):  # The command reports it.
            self.frame_start, self.frame_end = range_to_capture(find_armature(self.armature))
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        self.draw_options("armature", "solved", *(() if self.solved else ("visual", "profile")))
        self.draw_options("frame_start", "frame_end", "frame_step", "sample_fps")
        self.draw_output()

    def arguments(self, context: Context) -> Json:
        numbers: Json = {
            name: as_typed(getattr(self, name))
            for name in ("frame_start", "frame_end", "frame_step", "sample_fps")
            if self.properties.is_property_set(name) and (name != "sample_fps" or self.sample_fps)
        }
        choices = {name: getattr(self, name) for name in ("armature", "visual", "solved")}
        return numbers | choices | given_paths(self, "profile") | {"output": self.output(), "overwrite": True}

    def summary(self, context: Context, result: Json) -> str:
        remember("capture", path := Path(result["path"]))
        return f"Captured {result['frames']} frames to {path.name}"


class ImportSource(Reporting, ImportHelper, Operator):
    """Import BVH, FBX or glTF motion, and set the scene's frame rate and range from it"""

    bl_idname = "player.import_source"
    bl_label = "Import source"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf", options={"HIDDEN"})

    def run(self, context: Context) -> str:
        result = import_source(path=user_path(self.filepath))
        return f"Imported at {result['fps']:.4g} frames a second"


class Catalogue(LongWork, ImportHelper, Operator):
    """Write the profile of every Rigify preset into a folder. Takes about half a minute"""

    bl_idname = "player.catalogue"
    bl_label = "Write catalogue"
    work = staticmethod(catalogue)

    directory: StringProperty(subtype="DIR_PATH")

    def draw(self, _context: Context) -> None:
        """The file browser shows the folder already."""

    def arguments(self, context: Context) -> Json:
        return {"output_dir": user_path(self.directory)}

    def summary(self, context: Context, result: Json) -> str:
        return f"Wrote {result['metarigs']} metarigs and {result['components']} components"


class BridgePanel(InSidebar, Panel):
    bl_idname = "PLAYER_PT_bridge"
    bl_label = "Bridge"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        _draw_buttons(
            self.layout, "From this scene to the stage", "export_profile", "capture_action", "compile", "loop"
        )
        draw_player(self.layout, context)
        _draw_buttons(self.layout, "Into this scene", "import_source", "apply", "bake")
        self.layout.operator(Catalogue.bl_idname)


def _draw_buttons(layout: UILayout, heading: str, *names: str) -> None:
    column = layout.column(align=True)
    column.label(text=heading)
    for name in names:
        column.operator(f"player.{name}")


CLASSES = ImportSource, ExportProfile, CaptureAction, Compile, Loop, Play, StopPlaying, Catalogue, BridgePanel
