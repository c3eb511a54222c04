"""`apply` and `bake` as operators on the open scene."""

from bpy.props import FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Operator
from bpy_extras.io_utils import ImportHelper

from ..settings import player_program
from ..ui import OnArmature, user_path
from .command import apply, bake


class _WithDocument(OnArmature):
    filter_glob: StringProperty(default="*.json;*.zip", options={"HIDDEN"})


class Apply(_WithDocument, ImportHelper, Operator):
    """Put one pip of a motion on the rig, as a new Action"""

    bl_idname = "player.apply"
    bl_label = "Apply pose"
    bl_options = {"UNDO"}

    pip: IntProperty(name="Pip", description="64 to a beat")

    def run(self, context: Context) -> str:
        motion = user_path(self.filepath)
        result = apply(
            player=player_program(), motion=motion, pip=self.pip, armature=self.armature, note=self.note
        )
        return f'Posed "{result["armature"]}"'


class Bake(_WithDocument, ImportHelper, Operator):
    """Put a whole motion on the rig, as a new Action"""

    bl_idname = "player.bake"
    bl_label = "Bake motion"
    bl_options = {"UNDO"}

    action_name: StringProperty(name="Action", description="Leave empty for the motion's name")
    frame_start: FloatProperty(name="Start", description="Where the first pip falls", default=1)
    target_beat_map: StringProperty(name="Beat map", description="Leave empty for the motion's own tempo")

    def run(self, context: Context) -> str:
        result = bake(
            player=player_program(),
            motion=user_path(self.filepath),
            armature=self.armature,
            action_name=self.action_name,
            frame_start=self.frame_start,
            target_beat_map=user_path(self.target_beat_map) if self.target_beat_map else None,
            note=self.note,
        )
        return f'Baked "{result["action"]}", to frame {result["frame_end"]:.0f}'


CLASSES = Apply, Bake
