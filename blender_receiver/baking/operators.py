"""`apply` and `bake` as operators on the open scene."""

import dataclasses

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Operator

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.motion import PIPS_PER_BEAT
from ..formats.song import Song, SongSource
from ..jobs.operators import LongWork
from ..rig.choice import scene_armatures
from ..rig.song_options import SOURCES, WithSong
from ..rig.suspend import why_nothing_shows
from ..settings import player_program
from ..ui import InDialog, OnArmature, as_typed, file_picker, needed_path
from .command import apply, bake
from .editable import Errors
from .keying import assign_again
from .placement import SongPlacement
from .song_marks import add_song_marks


class _WithMotion:
    filepath: file_picker("Motion", "A .json or a .zip file")
    filter_glob: StringProperty(default="*.json;*.zip", options={"HIDDEN"})


class Apply(_WithMotion, InDialog, OnArmature, Operator):
    """Put one pip of a motion on the rig, as a new Action"""

    bl_idname = "player.apply"
    bl_label = "Apply pose"
    bl_options = {"UNDO"}

    pip: IntProperty(name="Pip", description="64 to a beat")

    def draw(self, _context: Context) -> None:
        self.draw_options("filepath")
        self.layout.prop(self, "pip", text=f"Pip (beat {self.pip / PIPS_PER_BEAT:g})")
        self.draw_options("armature")

    def run(self, context: Context) -> str:
        motion = needed_path(self, "filepath")
        result = apply(
            player=player_program(), motion=motion, pip=self.pip, armature=self.armature, note=self.note
        )
        return _with_reason(f'Posed "{result["armature"] or context.scene.name}"', result)


def _with_reason(message: str, result: Json) -> str:
    """The status bar shows only the last message, so that one has to say it."""
    return f"{message}. {result['not_shown']}" if result.get("not_shown") else message


def _ignore_note(_text: str) -> None:
    """For notes that a job has given already."""


def _error(unit: str, label: str, description: str) -> FloatProperty:
    default = getattr(Errors(), unit)
    return FloatProperty(name=label, description=description, default=default, min=0.001, max=100, step=10)


class Bake(_WithMotion, WithSong, LongWork, Operator):
    """Put a whole motion, or a song of a show, on the rig as a new Action"""

    bl_idname = "player.bake"
    bl_label = "Bake motion"
    bl_options = {"UNDO"}
    work = staticmethod(bake)

    source: EnumProperty(name="Bake", items=SOURCES)
    action_name: StringProperty(name="New Action's name", description="Leave empty for the dance's own")
    frame_start: FloatProperty(name="Start frame", default=1, step=100)
    target_beat_map: file_picker("Beat map", "A tempo file. Leave empty for a steady tempo")
    editable: BoolProperty(name="Editable", description="Few, smooth keys, and a marker on each beat")
    error_degrees: _error("degrees", "Most error (°)", "How far a bone may be turned from the motion")
    error_cm: _error("cm", "Most error (cm)", "How far it may be moved")
    error_percent: _error("percent", "Most error (%)", "Of a scale, or of any other value's swing")

    def draw(self, _context: Context) -> None:
        self.draw_song("filepath", "target_beat_map")
        errors = [f"error_{unit}" for unit in Errors._fields] if self.editable else []
        self.draw_options("armature", "action_name", "frame_start", "editable", *errors)

    def arguments(self, context: Context) -> Json:
        arguments = self.song_arguments("filepath", "target_beat_map")
        if not arguments.keys() & {"motion", "show"}:
            raise Refusal("Choose a motion or a show")
        arguments |= {f"error_{unit}": as_typed(getattr(self, f"error_{unit}")) for unit in Errors._fields}
        # A job's copy of the file has no receiver to tell of.
        self._not_shown = {it.name: why_nothing_shows(it) for it in scene_armatures()}
        self._not_shown[None] = why_nothing_shows(None)
        self._arguments = arguments
        return arguments | {name: getattr(self, name) for name in ("action_name", "frame_start", "editable")}

    def can_be_job(self, context: Context) -> bool:
        """One pass of a motion is quick, and a rig that a job built would not come back."""
        return bool(scene_armatures()) and (self.source == "SHOW" or self.loop or self.editable)

    def adopt(self, context: Context, result: Json) -> None:
        given: Json = self._arguments | {"beat_map": self._arguments.get("target_beat_map")}
        names = given.keys() & {field.name for field in dataclasses.fields(SongSource)}
        song = Song(player_program(), SongSource(**{name: given[name] for name in names}), _ignore_note)
        assign_again(result, song.profile)
        placement = SongPlacement(
            song, self.frame_start, given.get("from_beat"), given.get("to_beat"), _ignore_note
        )
        add_song_marks(
            placement, song.poses([placement.pips[0], placement.pips[-1]]).bars, self.editable, _ignore_note
        )
        result["not_shown"] = self._not_shown.get(result["armature"], "")

    def summary(self, context: Context, result: Json) -> str:
        message = f'Baked "{result["action"]}": {result["keys"]:,} keys, to frame {result["frame_end"]:.0f}'
        if result["frame_end"] > context.scene.frame_end + 1:
            message += f". The scene ends at frame {context.scene.frame_end}"
        return _with_reason(message, result)


CLASSES = Apply, Bake
