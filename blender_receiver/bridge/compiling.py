"""The Compile and Loop buttons."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Event, Operator

from ..formats.motion import PIPS_PER_BEAT
from ..ui import Reporting, as_typed, file_picker, needed_path
from .files import WritesDocument, remember, usual_path
from .program import run_player

_TEMPI = [
    ("bpm", "A steady tempo", "It was animated to a known BPM"),
    ("file", "A tempo file", "A beat list, a MIDI file or a beat map"),
    ("find", "Find it", "From the movement of a person, as for mocap"),
]


class Compile(WritesDocument, Reporting, Operator):
    """Put a capture on beats, as a motion that plays to any song"""

    bl_idname = "player.compile"
    bl_label = "Compile"

    capture: file_picker("Capture")
    tempo: EnumProperty(name="Animated to", items=_TEMPI)
    source_bpm: FloatProperty(name="BPM", default=120, min=1, max=1000)
    source_beat_zero: FloatProperty(name="First beat at", description="Seconds into the capture")
    source_beat_map: file_picker("Tempo file")

    def invoke(self, context: Context, event: Event) -> Any:
        self.capture, self.filepath = usual_path("capture"), usual_path("motion")
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        details = {"bpm": ("source_bpm", "source_beat_zero"), "file": ("source_beat_map",), "find": ()}
        self.draw_options("capture", "tempo", *details[self.tempo])
        self.draw_output()

    def run(self, context: Context) -> str:
        tempo: dict[str, object] = {"find_beats": True}
        if self.tempo == "bpm":
            tempo = {name: as_typed(getattr(self, name)) for name in ("source_bpm", "source_beat_zero")}
        elif self.tempo == "file":
            tempo = {"source_beat_map": needed_path(self, "source_beat_map")}
        capture, output = needed_path(self, "capture").absolute(), self.output().absolute()
        result = run_player(self.note, "compile", capture, output, overwrite=True, **tempo)
        for kind in ("motion", "played"):
            remember(kind, output)
        return f"Wrote {result['samples'] // PIPS_PER_BEAT} whole beats to {output.name}"


class Loop(WritesDocument, Reporting, Operator):
    """Cut whole beats out of a motion, and bend its end to meet its start"""

    bl_idname = "player.loop"
    bl_label = "Loop"

    motion: file_picker("Motion")
    beats: IntProperty(name="Beats", default=4, min=1)
    find_start: BoolProperty(name="Start where it repeats best", default=True)
    start_beat: IntProperty(name="Start at beat")
    blend: FloatProperty(name="Close the seam over", description="The last beats", default=1, min=1 / 64)

    def invoke(self, context: Context, event: Event) -> Any:
        self.motion, self.filepath = usual_path("motion"), usual_path("loop")
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        self.draw_options("motion", "beats", "find_start", *["start_beat"] * (not self.find_start), "blend")
        self.draw_output()

    def run(self, context: Context) -> str:
        motion, output = needed_path(self, "motion").absolute(), self.output().absolute()
        cut = {"beats": self.beats, "start_beat": None if self.find_start else self.start_beat}
        blend = round(self.blend * PIPS_PER_BEAT) / PIPS_PER_BEAT
        run_player(self.note, "loop", motion, output, blend=blend, overwrite=True, **cut)
        for kind in ("loop", "played"):
            remember(kind, output)
        return f"Wrote {output.name}"
