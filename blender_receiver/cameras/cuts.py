"""Cuts on the bar, as timeline markers that are bound to cameras."""

from collections.abc import Iterable
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object, TimelineMarker

from ..errors import Refusal
from ..formats.tempo import MappedTempo, SteadyTempo, even_bar_lines
from ..scene.timeline import scene_fps
from .moves import Framing


class Angle(NamedTuple):
    """How one of the cameras that are made for cuts differs from the options."""

    name: str
    around: float
    above: float
    size: float

    def framing(self, given: Framing) -> Framing:
        return given._replace(
            angle=given.angle + self.around,
            elevation=float(np.clip(given.elevation + self.above, -89, 89)),
            margin=50 - (50 - given.margin) * self.size,
        )


# Each is over 30 degrees from the one before, or the cut would look like a jump.
ANGLES = (
    Angle("wide", 0, 0, 0.7),
    Angle("left", 45, -5, 1),
    Angle("right", -40, -10, 1),
    Angle("high", 20, 30, 1),
)


def cut_frames(
    tempo: MappedTempo | SteadyTempo, beats_per_bar: int | None, bars: int, frames: range, song_start: float
) -> list[int]:
    """The frame at which each shot starts: the nearest to every `bars`th bar line, counted from beat 0."""
    fps = scene_fps()
    start, end = ((frame - song_start) / fps for frame in (frames[0] - 1, frames[-1] + 1))
    zero = float(tempo.seconds_at([0])[0])
    span = min(start, zero), max(end, zero)
    lines = even_bar_lines(tempo, beats_per_bar, *span) if beats_per_bar else tempo.bar_lines(*span)
    chosen = lines[np.searchsorted(lines, zero - 1e-6) % bars :: bars]
    cuts = [
        frame for frame in np.floor(song_start + chosen * fps + 0.5).astype(int).tolist() if frame in frames
    ]
    if not any(frame > frames[0] for frame in cuts):
        raise Refusal(
            f"no cut falls between frames {frames[0]} and {frames[-1]}. Give more frames, or fewer --bars"
        )
    if len(set(cuts)) < len(cuts):
        raise Refusal("the bars are shorter than a frame. Check the tempo, or give more --bars")
    # Blender also shows the first cut's camera before that cut, so a short lead-in need not flash by.
    shot = cuts[1] - cuts[0] if cuts[1:] else 0
    follows_cuts = bool(cuts_in(range(-(2**31), frames[0])))
    needs_opening = cuts[0] - frames[0] >= shot / 2 or (follows_cuts and cuts[0] > frames[0])
    return [frames[0], *cuts] if needs_opening else cuts


def cuts_in(frames: range) -> list[TimelineMarker]:
    return [
        marker for marker in bpy.context.scene.timeline_markers if marker.camera and marker.frame in frames
    ]


def bind_cuts(frames: range, cuts: Iterable[tuple[int, Object]]) -> None:
    """These take the place of the cuts in those frames. Markers without a camera stay."""
    scene = bpy.context.scene
    for marker in cuts_in(frames):
        scene.timeline_markers.remove(marker)
    for frame, camera in cuts:
        marker = scene.timeline_markers.new(camera.name, frame=frame)
        marker.camera, marker.select = camera, False
    # A change of frame would choose the camera too, but would lose any pose that is not keyed.
    markers = sorted((it for it in scene.timeline_markers if it.camera), key=lambda it: it.frame)
    scene.camera = next((it for it in markers[::-1] if it.frame <= scene.frame_current), markers[0]).camera
