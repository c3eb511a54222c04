"""The Play button: the `player` program, sending a motion to this Blender."""

import atexit
import subprocess
import tempfile
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty
from bpy.types import Context, Event, Operator, UILayout

from ..errors import Refusal, printable
from ..scene.addons import operator_error
from ..settings import preferences
from ..ui import InDialog, Reporting, as_typed, file_picker, given_paths, needed_path, paragraph, redraw
from .files import remember, usual_path
from .program import command_line, error_in

_TEMPI = [
    ("find", "Listen to the song", "Without a song, the motion's own tempo is used"),
    ("bpm", "A steady tempo", ""),
    ("file", "A tempo file", "A beat list, a MIDI file or a beat map"),
]
_POLL_SECONDS = 0.5


class _Player:
    def __init__(self, line: list[str]) -> None:
        self._said = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (it lasts as long as the process)
        try:
            self._process = subprocess.Popen(
                line, stdin=subprocess.DEVNULL, stdout=self._said, stderr=self._said
            )
        except OSError as error:
            raise Refusal(f"{line[0]} does not run: {error.strerror}") from None

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def failure(self) -> str:
        if not self._process.poll():
            return ""
        self._said.seek(0)
        return printable(error_in(self._said.read().decode(errors="replace")))

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
        self._said.close()


_player: _Player | None = None


def stop_playing() -> None:
    global _player
    ending, _player = _player, None
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
    if ending:
        atexit.unregister(ending.stop)
        ending.stop()


def _watch() -> float | None:
    """Redraws the panel when the player ends, as it does at once for a bad file."""
    if _player and _player.is_running:
        return _POLL_SECONDS
    redraw()
    return None


class Play(InDialog, Reporting, Operator):
    """Listen, and play a motion to a song in this window"""

    bl_idname = "player.play"
    bl_label = "Play"

    motion: file_picker("Motion")
    audio: file_picker("Song", "Leave empty for no sound")
    tempo: EnumProperty(name="Beats from", items=_TEMPI)
    bpm: FloatProperty(name="BPM", default=120, min=1, max=1000)
    beat_zero: FloatProperty(name="First beat at", description="Seconds into the song")
    beat_map: file_picker("Tempo file")
    loop: BoolProperty(name="Repeat the motion", default=True)
    click: BoolProperty(name="Metronome")

    def invoke(self, context: Context, event: Event) -> Any:
        self.motion = usual_path("played", "motion")
        return super().invoke(context, event)

    def draw(self, _context: Context) -> None:
        details = {"find": (), "bpm": ("bpm", "beat_zero"), "file": ("beat_map",)}
        self.draw_options("motion", "audio", "tempo", *details[self.tempo], "loop", "click")

    def run(self, context: Context) -> str:
        global _player
        motion = needed_path(self, "motion")
        options: dict[str, object] = {"motion": motion, "loop": self.loop, "click": self.click}
        if self.tempo == "bpm":
            options |= {name: as_typed(getattr(self, name)) for name in ("bpm", "beat_zero")}
        elif self.tempo == "file":
            options["beat_map"] = needed_path(self, "beat_map")
        else:
            options["find_beats"] = bool(self.audio)
        if not (self.audio or self.click):
            options["device"] = "none"
        line = command_line(**options, **given_paths(self, "audio"), **_destination(preferences().address))
        stop_playing()
        try:
            bpy.ops.player.listen(keep=True)
        except RuntimeError as error:
            raise Refusal(operator_error(error)) from None
        _player = _Player(line)
        atexit.register(_player.stop)
        bpy.app.timers.register(_watch, persistent=True)
        remember("played", motion)
        return f"Playing {motion.name}"


def _destination(listening: str) -> dict[str, str | None]:
    """Where to send, for the receiver to hear it."""
    address, _, interface = listening.strip().partition("@")
    everywhere = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "[::]": "[::1]"}
    host, _, port = address.rpartition(":")
    return {"osc": f"{everywhere.get(host, host)}:{port}", "interface": interface or None}


class StopPlaying(Operator):
    """End the player. The rig keeps its last pose until you press Stop in the Live panel"""

    bl_idname = "player.stop_playing"
    bl_label = "Stop playing"

    def execute(self, _context: Context) -> set[str]:
        stop_playing()
        return {"FINISHED"}


def draw_player(layout: UILayout, context: Context) -> None:
    if _player and _player.is_running:
        layout.operator(StopPlaying.bl_idname, icon="PAUSE", depress=True)
        return
    layout.operator(Play.bl_idname, icon="PLAY")
    if _player and (failure := _player.failure()):
        paragraph(layout.column(align=True), context, failure, "CANCEL")
