"""`preflight` as an operator, and the panel of the animator's tools."""

from bpy.types import Context, Operator, Panel

from ..posing.session import scratch_collection
from ..settings import player_program
from ..ui import InSidebar, Reporting, file_picker, given_paths, listed, publish
from .preflight import preflight


class Preflight(Reporting, Operator):
    """Report the file's settings, armatures and Actions"""

    bl_idname = "player.preflight"
    bl_label = "Preflight"

    profile: file_picker("Profile", "Leave empty for the built-in ones")

    def run(self, context: Context) -> str:
        result = preflight(player=player_program(), note=self.note, **given_paths(self, "profile"))
        publish(context, result)
        rigs = [
            f"{a['name']} is {a['rig_match']['model']}"
            for a in result["armatures"]
            if a["rig_match"]["matches"]
        ]
        timing = f"{result['fps']:.4g} fps, frames {result['frame_start']} to {result['frame_end']}"
        return ", ".join([timing, f"auto-key {'on' if result['auto_key'] else 'off'}", *rigs])


class AnimatePanel(InSidebar, Panel):
    bl_idname = "PLAYER_PT_animate"
    bl_label = "Animate"
    bl_order = 3
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, _context: Context) -> None:
        column = self.layout.column(align=True)
        if scratch := scratch_collection():
            column.label(text="Move the targets, then:")
            for name in ("pose_solve", "pose_approve", "pose_cancel"):
                column.operator(f"player.{name}")
            for line in listed(scratch.get("report", "")):
                column.label(text=line.capitalize())
            return
        for name in (
            "preflight",
            "retarget",
            "pose",
            "refine",
            "audit",
            "camera",
            "simulate",
            "preview",
            "txa",
        ):
            column.operator(f"player.{name}")


CLASSES = Preflight, AnimatePanel
