"""Finding cameras, and making new ones."""

import bpy
import numpy as np
from bpy.types import Action, Object

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.actions import assign_action, curves_of, write_tracks
from ..rig.object_keys import TRANSFORMS_GROUP
from .keys import smooth_tracks
from .moves import SENSOR_MM, Move

_MADE_FOR = "_player_camera"


def scene_cameras() -> list[Object]:
    return sorted((it for it in bpy.context.scene.objects if it.type == "CAMERA"), key=lambda it: it.name)


def find_camera(name: str | None) -> Object:
    """The camera of that name; else the scene's, or the only one."""
    scene, cameras = bpy.context.scene, scene_cameras()
    found = scene.objects.get(name) if name else scene.camera or (cameras[0] if len(cameras) == 1 else None)
    if found in cameras:
        return found
    if not cameras:
        raise Refusal("the scene has no camera. Add one, or make a turntable or a tracking shot first")
    problem = f'the scene has no camera "{name}"' if name else "the scene has no active camera"
    raise Refusal(f"{problem}. Choose with --camera: {', '.join(it.name for it in cameras)}")


def add_moving_camera(name: str, lens: float, move: Move, first_frame: int, loops: bool) -> Json:
    """Returns its entry in the result, from which `adopt_camera` can make it again."""
    clip = [min(0.1, move.depths[0] / 4), max(1000.0, move.depths[1] * 4)]
    camera = _new_camera(name, lens, clip)
    tracks = (
        *smooth_tracks(TRANSFORMS_GROUP, "location", first_frame, move.locations, move.tolerance),
        *smooth_tracks(TRANSFORMS_GROUP, "rotation_euler", first_frame, move.rotations, 1e-6),
    )
    action = write_tracks(camera.name, camera.name, tracks, -np.inf)
    action[_MADE_FOR] = camera.name
    for curve in curves_of(action, camera) if loops else ():
        cycles = curve.modifiers.new("CYCLES")
        if curve.data_path == "rotation_euler":
            cycles.mode_before = cycles.mode_after = "REPEAT_OFFSET"
    assign_action(camera, action)
    return {
        "name": camera.name,
        "action": action.name,
        "keys": sum(len(track.frames) for track in tracks),
        "lens_mm": lens,
        "distance_m": round(move.distance * bpy.context.scene.unit_settings.scale_length, 3),
        "clip": clip,
    }


def adopt_camera(entry: Json) -> Object:
    """Make a camera that a job made. Its Action has come back already, perhaps under another name."""
    actions: list[Action] = [it for it in bpy.data.actions if it.get(_MADE_FOR) == entry["name"]]
    camera = _new_camera(entry["name"], entry["lens_mm"], entry["clip"])
    assign_action(camera, max(actions, key=lambda action: action.session_uid))
    return camera


def _new_camera(name: str, lens: float, clip: list[float]) -> Object:
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    data = camera.data
    data.lens, data.sensor_width, (data.clip_start, data.clip_end) = lens, SENSOR_MM, clip
    bpy.context.scene.collection.objects.link(camera)
    return camera
