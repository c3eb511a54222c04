"""`audit` as an operator on the open scene."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..rig.faults.finding import STAGES
from ..rig.subject import animated_names, offer_active
from ..ui import InDialog, OnArmature, action_picker, listed, name_picker
from . import panel
from .command import audit

_STAGE_HINTS = "Held poses", "The movement between the poses", "Overlap, overshoot and moving holds"


class Audit(InDialog, LongWork, OnArmature, Operator):
    """Measure the Action of a rig, an object or a camera, and list its faults"""

    bl_idname = "player.audit"
    bl_label = "Audit"

    work = staticmethod(audit)

    object: name_picker("Object", "A rig, a camera or any other object", lambda *_: animated_names())
    action: action_picker("Action", "Leave empty for the object's own")
    stage: EnumProperty(
        name="Stage",
        items=[(stage, stage.title(), hint) for stage, hint in zip(STAGES, _STAGE_HINTS, strict=True)],
        default="polish",
    )
    use_floor: BoolProperty(name="Set the floor", description="Otherwise it is where the rig stands")
    floor: FloatProperty(name="Floor", description="Its height", unit="LENGTH")
    palm_forward: StringProperty(name="Palm forward", description="As in left:10-40, right:20-30")
    unkeyed: name_picker(
        "Unkeyed bones",
        "Names with commas between; * matches any text",
        lambda self, context: _bones(self, context),
    )
    no_scale_keys: BoolProperty(name="No scale keys")
    no_faults: BoolProperty(name="No faults", options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        offer_active(self)
        return set(super().invoke(context, event))

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "object")
        layout.prop(self, "action", placeholder="Its own")
        layout.row().prop(self, "stage", expand=True)
        layout.prop(self, "use_floor")
        if self.use_floor:
            layout.prop(self, "floor")
        layout.separator()
        gates = layout.column(heading="Gates")
        gates.prop(self, "no_scale_keys")
        if _bones(self, context):
            gates.prop(self, "unkeyed", placeholder="None")
            gates.prop(self, "palm_forward", placeholder="As in left:10-40")

    def arguments(self, context: Context) -> Json:
        plain = "armature", "object", "action", "stage", "no_scale_keys", "no_faults"
        return {name: getattr(self, name) for name in plain} | {
            "floor": self.floor if self.use_floor else None,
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
