"""`audit` as an operator on the open scene."""

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Operator

from ..settings import player_program
from ..ui import InDialog, OnArmature, listed, publish
from .command import STAGES, audit


class Audit(InDialog, OnArmature, Operator):
    """Measure an Action and list its faults"""

    bl_idname = "player.audit"
    bl_label = "Audit"

    action: StringProperty(name="Action", description="Leave empty for the rig's own")
    stage: EnumProperty(
        name="Stage", items=[(stage, stage.title(), "") for stage in STAGES], default="polish"
    )
    palm_forward: StringProperty(name="Palm forward", description="As in left:10-40, right:20-30")
    unkeyed: StringProperty(name="Unkeyed bones", description="Names with commas between; * matches any text")
    no_scale_keys: BoolProperty(name="No scale keys")

    def run(self, context: Context) -> str:
        result = audit(
            player=player_program(),
            note=self.note,
            armature=self.armature,
            action=self.action,
            stage=self.stage,
            palm_forward=listed(self.palm_forward),
            unkeyed=listed(self.unkeyed),
            no_scale_keys=self.no_scale_keys,
        )
        publish(context, result)
        if failed := [gate["gate"] for gate in result["gates"] if not gate["passed"]]:
            self.report({"WARNING"}, f"Failed: {', '.join(failed)}")
        return f"Faults in {self.stage}: {', '.join(result['faults']) or 'none'}"


CLASSES = (Audit,)
