"""The options by which the Bake and Preview dialogs choose a motion and its song, or a song of a show."""

import contextlib
from typing import Any

from bpy.props import BoolProperty, FloatProperty
from bpy.types import Context

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.song import set_list
from ..settings import player_program
from ..ui import InDialog, OnArmature, as_typed, file_picker, given_paths, name_picker, needed_path, user_path

SOURCES = (
    ("MOTION", "Motion", "A motion's file, on a song or at a tempo"),
    ("SHOW", "Show", "A song of a show file, with its own clips, tempo and sound"),
)


def _songs(operator: Any) -> list[Json]:
    """A picker has nowhere to show a refusal. The button gives it."""
    with contextlib.suppress(Refusal):
        return set_list(player_program(), user_path(operator.show)) if operator.show else []
    return []


def _song_names(operator: Any, _context: Context) -> list[str]:
    """A song whose name would not pick it goes by its number."""
    names = [song["name"] for song in _songs(operator)]
    is_clear = (it and not it.isdigit() and [*map(str.lower, names)].count(it.lower()) == 1 for it in names)
    return [
        name if clear else str(number)
        for number, (name, clear) in enumerate(zip(names, is_clear, strict=True), 1)
    ]


def _rig_names(operator: Any, _context: Context) -> list[str]:
    return [*dict.fromkeys(rig for song in _songs(operator) for rig in song["rigs"])]


class WithSong(InDialog, OnArmature):
    """The operator also has an enum `source`, and its own names for the motion and the beat map."""

    # mypy takes no call as an annotation, which is how Blender declares a property.
    show: file_picker("Show", "Its .toml file")  # type: ignore[valid-type]
    song: name_picker("Song of the show", "Leave empty for the first", _song_names)  # type: ignore[valid-type]
    rig: name_picker("Rig of the show", "Leave empty for the song's only one", _rig_names)  # type: ignore[valid-type]
    loop: BoolProperty(name="Loop", description="Repeat to the end of the song, or else of the scene")  # type: ignore[valid-type]
    audio: file_picker("Song", "A sound file")  # type: ignore[valid-type]
    bpm: FloatProperty(name="BPM", description="0 is the motion's, or 120", min=0, max=10_000, step=100)  # type: ignore[valid-type]
    beat_zero: FloatProperty(name="Beat 0 at (s)", description="The time of a downbeat in the song")  # type: ignore[valid-type]
    part: BoolProperty(name="Only some beats")  # type: ignore[valid-type]
    from_beat: FloatProperty(name="From beat", step=100)  # type: ignore[valid-type]
    to_beat: FloatProperty(name="To beat", default=16, step=100)  # type: ignore[valid-type]

    def song_arguments(self: Any, motion: str, beat_map: str) -> Json:
        """For the command. A dialog remembers options that it no longer shows, and those are left out."""
        source = self.source if self.options.is_invoke else None
        arguments: Json = {"armature": self.armature}
        for end in "from_beat", "to_beat":
            if self.part or (source is None and self.properties.is_property_set(end)):
                arguments[end] = as_typed(getattr(self, end))
        if source in ("SHOW", None):
            arguments |= {"song": self.song or None, "rig": self.rig or None, **given_paths(self, "show")}
        if source == "SHOW":
            return arguments | {"show": needed_path(self, "show")}
        if source == "MOTION" or (source is None and getattr(self, motion)):
            arguments["motion"] = needed_path(self, motion)
        arguments["looped"] = self.loop and source != "OWN"
        if self.bpm and not getattr(self, beat_map):
            arguments |= {"bpm": round(self.bpm, 4), "beat_zero": as_typed(self.beat_zero) or None}
        return arguments | given_paths(self, "audio", beat_map)

    def draw_song(self: Any, motion: str, beat_map: str) -> None:
        self.draw_options()
        self.layout.row().prop(self, "source", expand=True)
        names = {"SHOW": ["show", "song", "rig"], "MOTION": [motion, "loop"]}.get(self.source, [])
        if self.source != "SHOW":
            names += ["audio", beat_map]
            names += [] if getattr(self, beat_map) else ["bpm", "beat_zero"] if self.bpm else ["bpm"]
        self.draw_options(*names, "part", *(("from_beat", "to_beat") if self.part else ()))
        self.layout.separator()
