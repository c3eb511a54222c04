"""Small motions and shows to bake and preview."""

import bpy
import numpy as np
from blender.animating import run

from blender import scenes, tools

FRAMES_A_PIP = 0.1875
"""At 120 BPM and 24 fps."""


def all_keys(owner):
    return [key for curve in scenes.curves(owner.animation_data.action) for key in curve.keyframe_points]


def motion_of_the_scene(folder, name, beats, **covers):
    """What is keyed from frame 1, at 120 BPM. One profile serves all the motions of a folder."""
    profile, capture, motion = (
        folder / it for it in ("profile.json", f"{name}.capture.json", f"{name}.json")
    )
    bpy.context.scene.frame_end = 1 + 12 * beats
    if not profile.exists():
        run("export_profile", filepath=profile, **covers)
    run("capture_action", profile=profile, filepath=capture, sample_fps=128)
    clock = "--source-bpm", 120, "--source-beat-zero", 0, "--bpm", 120, "--samples", 64 * beats
    tools.player("compile", capture, motion, *clock)
    return motion


def slide(rig, folder, name, start, end):
    """Two beats in which the first bone goes steadily from one X to another."""
    rig.animation_data_clear()
    scenes.key(rig.pose.bones[0], "location", {1: (start, 0, 0), 25: (end, 0, 0)})
    for key in all_keys(rig):
        key.interpolation = "LINEAR"
    return motion_of_the_scene(folder, name, 2)


def values_at(owner, path, frames):
    """As Blender evaluates the curves: a row for each frame."""
    curves = [it for it in scenes.curves(owner.animation_data.action) if it.data_path == path]
    return np.array([[curve.evaluate(frame) for curve in curves] for frame in frames])


def markers():
    return {marker.name: marker.frame for marker in bpy.context.scene.timeline_markers}


SHOW = """version = 1
outputs = [{ rig = "lead", osc = 9640 }, { rig = "partner", osc = 9640 }]

[[songs]]
name = "Intro"
bpm = 120
clips = [{ rig = "lead", motion = "out.json", at = 0 }]

[[songs]]
name = "Opener"
bpm = 60
beat_zero = 0.5
beats = 8
beats_per_bar = 3
sections = { chorus = 4 }
clips = [
  { rig = "lead", motion = "out.json", at = 0, loop = true },
  { rig = "lead", motion = "back.json", at = 4, fade = 1 },
  { rig = "partner", motion = "back.json", at = 0 },
]
"""


def write_show(rig, folder):
    slide(rig, folder, "out", 0, 1)
    slide(rig, folder, "back", -1, -2)
    (folder / "show.toml").write_text(SHOW)
    return folder / "show.toml"
