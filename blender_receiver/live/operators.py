"""The buttons of the live panel."""

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Action, Context, Operator

from ..errors import Refusal
from ..rig.create import create_rig
from ..rig.view import show_in_views
from ..settings import preferences
from ..ui import Reporting
from . import runtime
from .session import last_takes


def _recorded(actions: list[Action]) -> str:
    return "; ".join(f'Recorded the Action "{action.name}"' for action in actions)


class Listen(Reporting, Operator):
    """Receive poses from the player"""

    bl_idname = "player.listen"
    bl_label = "Listen"

    keep: BoolProperty(
        description="Go on as before if it is listening already", options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: Context) -> str:
        session = (self.keep and runtime.session) or runtime.start(preferences().address)
        if session.listener is None:
            raise Refusal(session.report.lines[0])
        return ""


class Stop(Reporting, Operator):
    """Close the port, and give the armatures their own animation back"""

    bl_idname = "player.stop"
    bl_label = "Stop"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> str:
        return _recorded(runtime.stop())


class CreateRig(Reporting, Operator):
    """Build the armature that the stream is for, with a mannequin, and drive it"""

    bl_idname = "player.create_rig"
    bl_label = "Create rig"
    bl_options = {"UNDO"}

    rig: StringProperty(name="Rig", description="The rig's name in the stream", default="main")

    def run(self, context: Context) -> str:
        stream = runtime.session.streams.get(self.rig) if runtime.session else None
        if stream is None or stream.pose is None:
            raise Refusal(f'No profile has arrived for "{self.rig}". Press Listen and start the player')
        armature = create_rig(stream.pose.profile, self.rig)
        links = context.scene.player_links
        link = links[self.rig] if self.rig in links else links.add()
        link.name, link.armature = self.rig, armature
        show_in_views(armature)
        return f'Created "{armature.name}"'


class Record(Reporting, Operator):
    """Start or finish writing what arrives into a new Action"""

    bl_idname = "player.record"
    bl_label = "Record"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> str:
        if runtime.session is None:
            raise Refusal("Press Listen first")
        if runtime.session.takes:
            return _recorded(runtime.session.finish_recording()) or "No pose arrived, so nothing was recorded"
        runtime.session.start_recording()
        return ""


class UseTake(Reporting, Operator):
    """Stop listening, and give all that was recorded its new Action. Earlier ones stay in the file"""

    bl_idname = "player.use_take"
    bl_label = "Use the take"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> str:
        runtime.stop()
        takes = [take for take in last_takes.values() if take.actions]
        last_takes.clear()
        if not takes:
            raise Refusal("This file has no recording. Press Record while the player plays")
        for take in takes:
            take.assign(bpy.data.objects.get(take.binding.armature_name))
        return "The take is on the timeline, from its first frame"


CLASSES = Listen, Stop, CreateRig, Record, UseTake
