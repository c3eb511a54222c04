"""The bridge commands as operators on the open scene, and their panel."""

import contextlib
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator, Panel
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..errors import Refusal
from ..formats.skeleton import Bounds
from ..rig.actions import range_to_capture
from ..rig.choice import find_armature
from ..settings import player_program
from ..ui import InSidebar, OnArmature, Reporting, user_path
from .capture import capture_action
from .catalogue import catalogue
from .export import export_profile
from .import_source import import_source


def _as_typed(number: float) -> float:
    """Blender's properties are 32-bit, so 0.1 comes out of one as 0.10000000149."""
    return float(f"{number:.7g}")


class _WithDocument(OnArmature):
    filename_ext = ".json"

    filter_glob: StringProperty(default="*.json;*.zip", options={"HIDDEN"})


class ExportProfile(_WithDocument, ExportHelper, Operator):
    """Write the numbered channels of a rig"""

    bl_idname = "player.export_profile"
    bl_label = "Export profile"

    model: StringProperty(name="Model", description="A lasting name for this rig", default="my_rig")
    kind: EnumProperty(name="Kind", items=[(k, k.title(), "") for k in ("custom", "metarig", "component")])
    previous: StringProperty(name="Previous", description="An earlier profile, whose numbers are kept")
    location_range: FloatProperty(name="Location range", default=Bounds.location_range)
    rotation_range: FloatProperty(name="Rotation range", default=Bounds.rotation_range, subtype="ANGLE")
    scale_max: FloatProperty(name="Largest scale", default=Bounds.scale_max)

    def run(self, context: Context) -> str:
        # A rounded 4 pi would change the fingerprint.
        bounds: dict[str, Any] = {
            name: _as_typed(getattr(self, name))
            for name, default in vars(Bounds()).items()
            if abs(getattr(self, name) - default) > 1e-5
        }
        result = export_profile(
            armature=self.armature,
            model=self.model,
            kind=self.kind,
            output=user_path(self.filepath),
            previous=user_path(self.previous) if self.previous else None,
            overwrite=True,  # The file browser has asked.
            **bounds,
        )
        return f"Wrote {result['channels']} channels"


class CaptureAction(_WithDocument, ExportHelper, Operator):
    """Write the rig's animation as a capture, for `player compile`"""

    bl_idname = "player.capture_action"
    bl_label = "Capture action"

    profile: StringProperty(name="Profile", description="The path of the rig's profile")
    frame_start: FloatProperty(name="Start", options={"SKIP_SAVE"})
    frame_end: FloatProperty(name="End", options={"SKIP_SAVE"})
    frame_step: FloatProperty(name="Step", default=1, min=0.001)
    sample_fps: FloatProperty(name="Samples per second", description="0 goes by Step", min=0)
    visual: BoolProperty(
        name="Visual", description="Capture what constraints and physics make of the controls"
    )
    solved: BoolProperty(
        name="Solved",
        description="Capture the deforming bones, which can go on any character. Needs no profile",
    )

    def invoke(self, context: Context, event: Event) -> Any:
        self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
        with contextlib.suppress(Refusal):  # `run` reports it.
            self.frame_start, self.frame_end = range_to_capture(find_armature(self.armature))
        return super().invoke(context, event)

    def run(self, context: Context) -> str:
        numbers: dict[str, Any] = {
            name: _as_typed(getattr(self, name))
            for name in ("frame_start", "frame_end", "frame_step", "sample_fps")
            if self.properties.is_property_set(name) and (name != "sample_fps" or self.sample_fps)
        }
        result = capture_action(
            armature=self.armature,
            profile=user_path(self.profile) if self.profile else None,
            output=user_path(self.filepath),
            visual=self.visual,
            solved=self.solved,
            player=player_program(),
            overwrite=True,
            note=self.note,
            **numbers,
        )
        return f"Captured {result['frames']} frames"


class ImportSource(Reporting, ImportHelper, Operator):
    """Import BVH, FBX or glTF motion, and set the scene's frame rate and range from it"""

    bl_idname = "player.import_source"
    bl_label = "Import source"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf", options={"HIDDEN"})

    def run(self, context: Context) -> str:
        result = import_source(path=user_path(self.filepath))
        return f"Imported at {result['fps']:.4g} frames a second"


class Catalogue(Reporting, ImportHelper, Operator):
    """Write the profile of every Rigify preset into a folder. Takes about half a minute"""

    bl_idname = "player.catalogue"
    bl_label = "Write catalogue"

    directory: StringProperty(subtype="DIR_PATH")

    def run(self, context: Context) -> str:
        result = catalogue(output_dir=user_path(self.directory))
        return f"Wrote {result['metarigs']} metarigs and {result['components']} components"


_OPERATORS = ImportSource, ExportProfile, CaptureAction, Catalogue


class BridgePanel(InSidebar, Panel):
    bl_idname = "PLAYER_PT_bridge"
    bl_label = "Bridge"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, _context: Context) -> None:
        column = self.layout.column(align=True)
        for name in ("import_source", "export_profile", "capture_action", "apply", "bake", "catalogue"):
            column.operator(f"player.{name}")


CLASSES = *_OPERATORS, BridgePanel
