"""`simulate` as an operator on the open scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Event, Operator

from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..scene.blend import open_file
from ..scene.point_caches import has_bake_on_disk
from ..ui import InDialog, file_picker, given_paths
from .alembic import cloth_modifiers, has_alembic
from .command import simulate
from .rigid_bodies import active_bodies, leave_to_keys


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


class Simulate(InDialog, LongWork, Operator):
    """Bake the physics, turn rigid bodies into keys, and write cloth to Alembic"""

    bl_idname = "player.simulate"
    bl_label = "Simulate"
    bl_options = {"UNDO"}
    work = staticmethod(simulate)

    frame_start: IntProperty(name="First frame", options={"SKIP_SAVE"})
    frame_end: IntProperty(name="Last frame", options={"SKIP_SAVE"})
    no_keys: BoolProperty(
        name="Cloth only", description="Leave the rigid bodies simulated", options={"SKIP_SAVE"}
    )
    alembic: file_picker("Alembic file", "Where to write the cloth and soft bodies. Leave empty for nowhere")
    overwrite: BoolProperty(name="Overwrite", description="Replace the Alembic file if it exists")

    def invoke(self, context: Context, event: Event) -> Any:
        if not (active_bodies() or cloth_modifiers()):
            return self.conclude(lambda: self.run(context))  # It says what is missing.
        self.frame_start, self.frame_end = context.scene.frame_start, context.scene.frame_end
        if not (cloth_modifiers() and has_alembic()):
            self.alembic = ""
        elif (blend := open_file()) and not self.alembic:
            self.alembic = f"//{blend.stem}.abc"
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        bodies, cloth = len(active_bodies()), len(cloth_modifiers())
        if bodies and not self.no_keys:
            self.layout.label(
                text=f"{_counted(bodies, 'rigid body', 'rigid bodies')} will get keys", icon="RIGID_BODY"
            )
        self.draw_options("frame_start", "frame_end")
        if cloth and not has_alembic():
            self.layout.label(
                text="This Blender was built without Alembic, so it cannot write cloth", icon="ERROR"
            )
        elif cloth:
            self.draw_options("alembic", "overwrite", *["no_keys"] * bool(bodies))

    def can_be_job(self, context: Context) -> bool:
        return not (has_bake_on_disk() or context.mode.startswith("EDIT"))

    def arguments(self, context: Context) -> Json:
        frames = [name for name in ("frame_start", "frame_end") if self.properties.is_property_set(name)]
        return {name: getattr(self, name) for name in (*frames, "no_keys", "overwrite")} | given_paths(
            self, "alembic"
        )

    def adopt(self, context: Context, result: Json) -> None:
        for entry in result["rigid_bodies"]:
            if (item := bpy.data.objects.get(entry["name"])) and item.rigid_body:
                leave_to_keys(item, entry)

    def summary(self, context: Context, result: Json) -> str:
        done = []
        if bodies := result["rigid_bodies"]:
            done.append(f"keyed {_counted(len(bodies), 'rigid body', 'rigid bodies')}")
        if cloth := result.get("alembic"):
            done.append(f"wrote {_counted(len(cloth['objects']), 'object', 'objects')} to {cloth['path']}")
        frames = f"Frames {result['frame_start']} to {result['frame_end']}"
        return f"{frames}: {', and '.join(done) or 'nothing was simulated'}"


CLASSES = (Simulate,)
