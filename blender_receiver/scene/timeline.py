"""The current scene's frames."""

import contextlib
import math
from collections.abc import Iterator
from fractions import Fraction

import bpy

LAST_FRAME = 1_048_574
"""Blender has no frame further from zero."""

CLOSEST_KEYS = 0.0105
"""In frames. Blender merges keys that are less than 0.01 frame apart."""

MOST_FRAMES = 50_000
"""The most frames that one of the animator's tools will step through."""


def scene_fps() -> float:
    render = bpy.context.scene.render
    return float(render.fps / render.fps_base)


def go_to(frame: float | Fraction) -> None:
    bpy.context.scene.frame_set(math.floor(frame), subframe=float(frame % 1))


def play_this_frame() -> None:
    """Evaluate the current frame again, as a new Action needs."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


@contextlib.contextmanager
def same_frame() -> Iterator[None]:
    scene = bpy.context.scene
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
