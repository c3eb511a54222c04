"""`txa` as an operator on the open scene."""

import contextlib
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Event, Operator

from ..errors import Refusal
from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..ui import InDialog, OnArmature, action_picker, as_typed, file_picker, folder_picker, needed_path
from .command import find_action, find_rig, txa
from .plugin import enabled_folder
from .rules import GRIPS

_TYPES = [
    ("FB", "Emote (FB)", "The whole body"),
    ("ADD", "Action (ADD)", "A reload, a shot or an unjam, from the spine up"),
    ("IK1H", "One-handed grip (IK1H)", "One pose of the right hand"),
    ("IK2H", "Two-handed grip (IK2H)", "One pose of both hands"),
]
_NUMBERS = "frame_start", "frame_end", "loop_start", "loop_end", "hold"


class ExportTxa(LongWork, OnArmature, InDialog, Operator):
    """Check an Action against DayZ's rules, and have the DayzAnimationTools add-on write it as a .txa"""

    bl_idname = "player.txa"
    bl_label = "Export for DayZ"
    work = staticmethod(txa)

    action: action_picker("Action", "Leave empty for the armature's")
    type: EnumProperty(name="Type", items=_TYPES)
    plugin: folder_picker(
        "Add-on", "The folder DayzAnimationTools. Leave empty for the one that is turned on"
    )
    output: file_picker("File", "The .txa to write")
    overwrite: BoolProperty(name="Overwrite", description="Replace the file if it exists")
    use_range: BoolProperty(name="Choose frames", description="Otherwise the whole Action is exported")
    frame_start: IntProperty(name="First frame", description="For a grip, the frame that has its pose")
    frame_end: IntProperty(name="Last frame")
    use_loop: BoolProperty(
        name="Set loop marks", description="Otherwise markers called LoopStart and LoopEnd are used"
    )
    loop_start: IntProperty(name="Loop start")
    loop_end: IntProperty(name="Loop end")
    hold: FloatProperty(
        name="Held for (s)",
        description="How long the game holds the action, such as 5 for an unjam. 0 is no hold",
        min=0,
    )
    drop_forbidden: BoolProperty(
        name="Drop forbidden keys",
        description="Leave out the bones and scale keys that a rule forbids, in place of refusing",
    )

    def invoke(self, context: Context, event: Event) -> Any:
        self.plugin = self.plugin or str(enabled_folder() or "")
        with contextlib.suppress(Refusal):  # The dialog is where another rig or Action is chosen.
            rig = find_rig(None)
            self.armature = rig.name
            action = find_action(rig, None)
            if action.name != self.action:
                self.action, (first, last) = action.name, map(round, action.frame_range)
                self.frame_start, self.frame_end = self.loop_start, self.loop_end = first, last
                self.use_range = self.use_loop = self.overwrite = False
                folder = self.output.removesuffix(bpy.path.basename(self.output)) or "//" * bpy.data.is_saved
                self.output = folder and f"{folder}{bpy.path.clean_name(action.name)}.txa"
        return super().invoke(context, event)

    def _shown(self) -> list[str]:
        is_grip = self.type in GRIPS
        names = ["armature", "action", "type", "plugin", "output", "overwrite", "use_range"]
        names += ["frame_start"] * self.use_range
        if not is_grip:
            names += (
                ["frame_end"] * self.use_range + ["use_loop"] + ["loop_start", "loop_end"] * self.use_loop
            )
        return names + ["hold"] * (self.type == "ADD") + ["drop_forbidden"]

    def draw(self, _context: Context) -> None:
        self.draw_options(*self._shown())

    def arguments(self, _context: Context) -> Json:
        # A script gives just the options that it means. The dialog fills them all in, and hides some.
        in_dialog = self.options.is_invoke
        given = self._shown() if in_dialog else filter(self.properties.is_property_set, _NUMBERS)
        numbers = {name: getattr(self, name) for name in given if name in _NUMBERS}
        return numbers | {
            "plugin": (not self.plugin and enabled_folder()) or needed_path(self, "plugin"),
            "kind": self.type,
            "output": needed_path(self, "output"),
            "armature": self.armature or None,
            "action": self.action or None,
            "hold": as_typed(numbers.get("hold", 0)) or None,
            "drop_forbidden": self.drop_forbidden,
            "overwrite": self.overwrite,
        }

    def summary(self, _context: Context, result: Json) -> str:
        return (
            f"Wrote {result['path']} as {result['type']}: {result['frames']} frames at {result['fps']} fps, "
            f"{len(result['bones'])} bones, {len(result['bones_left_out'])} left out. "
            f"Its .anm is {result['anm']}"
        )


CLASSES = (ExportTxa,)
