"""Writing a recording of the stream as new Actions."""

import bpy

from ..scene.timeline import scene_fps
from ..stream.take import LiveTake
from .actions import write_tracks
from .binding import Binding
from .performance import Performance
from .rows import ChannelKeys, body_tracks, write_rows


def write_take(name: str, take: LiveTake, binding: Binding) -> Performance:
    """A take as Actions that start where the scene does."""
    start, fps = bpy.context.scene.frame_start, scene_fps()
    if binding.conversion or binding.scene.channels:
        times, rows = take.rows()
        return write_rows(name, binding, rows, start + times * fps)
    curves = (ChannelKeys(start + seconds * fps, values) for seconds, values in take.curves())
    tracks = body_tracks(binding, curves, start)
    return Performance(
        binding, write_tracks(name, binding.profile.model, tracks, start + take.seconds * fps).name
    )
