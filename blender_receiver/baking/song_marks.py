"""A bake's sound strips and beat markers."""

import json
from collections.abc import Callable

import bpy

from ..formats.documents import Json
from ..formats.song import Stem
from ..scene.sequencer import strips_of
from .placement import SongPlacement

_OURS = "_player_bake"
"""The custom property by which the next bake tells these from the animator's own."""
_LAST_CHANNEL = 128
_ENDS = "left_handle", "right_handle"
_ENDS_IN_BLENDER_4 = "frame_final_start", "frame_final_end"


def add_song_marks(
    placement: SongPlacement, bars: list[tuple[float, float]], is_editable: bool, note: Callable[[str], None]
) -> Json:
    """Returns how many `markers` were made, and the files of the `sounds`."""
    _remove_earlier()
    markers = placement.markers(bars) if is_editable or placement.song.stems else {}
    _add_markers(markers)
    sounds = []
    for stem in placement.song.stems:
        try:
            _add_strip(stem, placement)
            sounds.append(str(stem.path))
        except (RuntimeError, UnicodeError):
            cause = "cannot read it" if bpy.app.build_options.audaspace else "was built without sound"
            note(f"warning: {stem.path} has no sound strip, since this Blender {cause}")
    return {"markers": len(markers), "sounds": sounds}


def _remove_earlier() -> None:
    """Those of an earlier bake, which were for another tempo. A marker that was moved or renamed stays."""
    scene, markers = bpy.context.scene, bpy.context.scene.timeline_markers
    earlier = {(name, frame) for name, frame in json.loads(scene.pop(_OURS, "[]"))}
    for marker in [it for it in markers if (it.name, it.frame) in earlier and not it.camera]:
        markers.remove(marker)
    for strip in [it for it in strips_of(scene) if _OURS in it] if scene.sequence_editor else ():
        strips_of(scene).remove(strip)


def _add_markers(frames: dict[str, int]) -> None:
    scene = bpy.context.scene
    made = [scene.timeline_markers.new(name, frame=frame) for name, frame in frames.items()]
    for marker in made:
        marker.select = False
    if made:  # A marker holds no custom property, so the scene lists them.
        scene[_OURS] = json.dumps([(marker.name, marker.frame) for marker in made])


def _add_strip(stem: Stem, placement: SongPlacement) -> None:
    strips, (start, end) = strips_of(bpy.context.scene), placement.heard()
    channel = min(max((strip.channel for strip in strips), default=0) + 1, _LAST_CHANNEL)
    strip = strips.new_sound(stem.path.stem, str(stem.path.absolute()), channel, round(placement.zero))
    strip[_OURS], strip.volume, strip.show_waveform = True, stem.gain, True
    left, right = _ENDS if hasattr(strip, _ENDS[0]) else _ENDS_IN_BLENDER_4
    own_end = getattr(strip, right)
    strip.mute = start >= min(own_end, end)
    if not strip.mute:
        setattr(strip, right, int(min(own_end, end)))
        setattr(strip, left, start)
