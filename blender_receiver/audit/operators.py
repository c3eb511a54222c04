"""`audit` as an operator on the open scene."""

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Operator

from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..rig.faults.finding import STAGES
from ..rig.faults.options import OnAction
from ..ui import listed, name_picker
from . import panel
from .command import audit

_STAGE_HINTS = "Held poses", "The movement between the poses", "Overlap, overshoot and moving holds"


class Audit(LongWork, OnAction, Operator):
    """Measure the Action of a rig, an object or a camera, and list its faults"""

    bl_idname = "player.audit"
    bl_label = "Audit"

    work = staticmethod(audit)

    stage: EnumProperty(
        name="Stage",
        items=[(stage, stage.title(), hint) for stage, hint in zip(STAGES, _STAGE_HINTS, strict=True)],
        default="polish",
    )
    palm_forward: StringProperty(name="Palm forward", description="As in left:10-40, right:20-30")
    unkeyed: name_picker(
        "Unkeyed bones",
        "Names with commas between; * matches any text",
        lambda self, context: _bones(self, context),
    )
    no_scale_keys: BoolProperty(name="No scale keys")
    no_faults: BoolProperty(name="No faults", options={"HIDDEN"})

    def draw(self, context: Context) -> None:
        layout = self.layout
        self.draw_options("object", "action")
        layout.row().prop(self, "stage", expand=True)
        self.draw_floor()
        layout.separator()
        gates = layout.column(heading="Gates")
        gates.prop(self, "no_scale_keys")
        if _bones(self, context):
            gates.prop(self, "unkeyed", placeholder="None")
            gates.prop(self, "palm_forward", placeholder="As in left:10-40")

    def arguments(self, context: Context) -> Json:
        return {
            **self.action_arguments(),
            **{name: getattr(self, name) for name in ("stage", "no_scale_keys", "no_faults")},
            "palm_forward": listed(self.palm_forward),
            "unkeyed": listed(self.unkeyed),
        }

    def summary(self, context: Context, result: Json) -> str:
        panel.show(context, result)
        if failed := [gate["gate"] for gate in result["gates"] if not gate["passed"]]:
            self.say("WARNING", f"Failed: {', '.join(failed)}")
        faults = ", ".join(panel.TITLES[name].lower() for name in result["faults"])
        if not faults:
            return f"Faults in {self.stage}: none"
        self.say("WARNING", f"Faults in {self.stage}: {faults}")
        return ""


def _bones(operator: Audit, context: Context) -> list[str]:
    item = context.scene.objects.get(operator.armature or operator.object)
    return item.pose.bones.keys() if item and item.pose else []


CLASSES = Audit, *panel.CLASSES
