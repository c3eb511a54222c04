"""`preview` as an operator on the open scene."""

import re

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..errors import Refusal
from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..rig.song_options import SOURCES, WithSong
from ..scene.blend import open_file
from ..ui import file_picker, folder_picker, listed, needed_path
from .command import preview


class Preview(WithSong, LongWork, Operator):
    """Render stills and an MP4 with the song"""

    bl_idname = "player.preview"
    bl_label = "Preview"
    work = staticmethod(preview)

    source: EnumProperty(name="Preview", items=(("OWN", "This scene", "Its own animation"), *SOURCES))
    output_dir: folder_picker("Folder", "Where to write the stills and the video")
    motion: file_picker("Motion", "A .json or a .zip file")
    beat_map: file_picker("Beat map", "A tempo file. Leave empty for a steady tempo")
    beats: StringProperty(
        name="Stills at beats", description="As in 0, 4, 7.5. Leave empty for contacts and extremes"
    )
    no_video: BoolProperty(name="Stills only")
    no_floor: BoolProperty(name="No floor", description="Add none to a scene that lacks one")
    width: IntProperty(name="Width", default=640, min=16, max=8192, subtype="PIXEL")
    scene_look: BoolProperty(
        name="Scene's look", description="Its own engine and lights, in place of Workbench"
    )
    overwrite: BoolProperty(name="Overwrite")

    def invoke(self, context: Context, event: Event) -> set[str]:
        if open_file() and not self.output_dir:
            self.output_dir = "//preview"
        return set(super().invoke(context, event))

    def draw(self, _context: Context) -> None:
        self.draw_song("motion", "beat_map")
        self.draw_options("armature", "output_dir", "beats", "width")
        self.draw_options("no_video", "no_floor", "scene_look", "overwrite")

    def arguments(self, context: Context) -> Json:
        if not all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", beat) for beat in listed(self.beats)):
            raise Refusal(f'"{self.beats}" is not a list of beats. Write them as in 0, 4, 7.5')
        return {
            "output_dir": needed_path(self, "output_dir"),
            "beats": [float(beat) for beat in listed(self.beats)],
            **{it: getattr(self, it) for it in ("no_video", "no_floor", "width", "scene_look", "overwrite")},
            **self.song_arguments("motion", "beat_map"),
        }

    def summary(self, context: Context, result: Json) -> str:
        video = " and preview.mp4" if "video" in result else ""
        return f"Wrote {len(result['stills'])} stills{video} in {self.output_dir}"


CLASSES = (Preview,)
