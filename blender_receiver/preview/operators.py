"""`preview` as an operator on the open scene."""

import re

from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Operator

from ..errors import Refusal
from ..settings import player_program
from ..ui import InDialog, OnArmature, given_paths, listed, publish
from .command import preview


class Preview(InDialog, OnArmature, Operator):
    """Render stills and an MP4 with the song. Blender waits until it is done"""

    bl_idname = "player.preview"
    bl_label = "Preview"

    output_dir: StringProperty(name="Folder", subtype="DIR_PATH")
    motion: StringProperty(
        name="Motion", description="Leave empty for the rig's own animation", subtype="FILE_PATH"
    )
    audio: StringProperty(name="Song", subtype="FILE_PATH")
    beat_map: StringProperty(name="Beat map", subtype="FILE_PATH")
    bpm: FloatProperty(
        name="BPM", description="Without a beat map. 0 takes the motion's own", min=0, max=10_000
    )
    beat_zero: FloatProperty(name="Beat 0 at", description="In seconds, with BPM")
    beats: StringProperty(name="Stills at beats", description="As in 0, 4, 7.5")
    no_video: BoolProperty(name="Stills only")
    width: IntProperty(name="Width", default=640, min=16, max=8192, subtype="PIXEL")
    scene_look: BoolProperty(
        name="Scene's look", description="Its own engine and lights, in place of Workbench"
    )
    overwrite: BoolProperty(name="Overwrite")

    def run(self, context: Context) -> str:
        if not self.output_dir:
            raise Refusal("Give the folder to write in")
        if not all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", beat) for beat in listed(self.beats)):
            raise Refusal(f'"{self.beats}" is not a list of beats. Write them as in 0, 4, 7.5')
        result = preview(
            player=player_program(),
            armature=self.armature,
            bpm=round(self.bpm, 4) or None,
            beat_zero=self.beat_zero if self.bpm else None,
            beats=[float(beat) for beat in listed(self.beats)],
            note=self.note,
            **{name: getattr(self, name) for name in ("no_video", "width", "scene_look", "overwrite")},
            **given_paths(self, "output_dir", "motion", "audio", "beat_map"),
        )
        publish(context, result)
        return f"Wrote {len(result['stills']) + (not self.no_video)} files in {self.output_dir}"


CLASSES = (Preview,)
