"""A hand-held shake, keyed apart from the camera's own move so that either can be changed."""

import math
import random

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..formats.documents import Json
from ..rig.actions import assign_action
from ..rig.object_keys import SHAKE_GROUP, SHAKE_PATH, is_shake, own_curves, rekeyed
from ..scene.scratch import scratch_scene
from ..scene.timeline import go_to, scene_fps
from ..scene.unkeyed import keeping_unkeyed
from ..vectors import Array, about, inverse, length
from .keys import smooth_tracks

_WAVES = 8
_TILT_PAN_ROLL = np.array([1.0, 1.0, 0.3])
_AIMING = "TRACK_TO", "DAMPED_TRACK", "LOCKED_TRACK", "COPY_ROTATION", "COPY_TRANSFORMS", "LIMIT_ROTATION"


def shake(camera: Object, frames: range, degrees: float, frequency: float, seed: int) -> Json:
    swings = _swings(len(frames), frequency / scene_fps(), seed) * math.radians(degrees)
    if not _takes_delta(camera):
        camera = _shaking_child(camera)
    # Blender applies a delta outside the object's own rotation, and the swings are about the camera's axes.
    own = _own_rotations(camera, frames)
    deltas = own @ about(swings, length(swings)) @ inverse(own)
    rows = np.array([Matrix(delta).to_euler(camera.rotation_mode) for delta in deltas])
    tracks = [*smooth_tracks(SHAKE_GROUP, SHAKE_PATH, frames[0], rows, 0.04 * math.radians(degrees))]
    action = rekeyed(camera, f"{camera.name.removesuffix(' shake')} shake", tracks, SHAKE_PATH.__eq__)
    animation = camera.animation_data_create()
    plays_nla = animation.use_nla
    with keeping_unkeyed():
        assign_action(camera, action)
        animation.use_nla = plays_nla
    camera.delta_rotation_euler = rows[np.clip(bpy.context.scene.frame_current - frames[0], 0, len(rows) - 1)]
    return {"name": camera.name, "action": action.name, "keys": sum(len(track.frames) for track in tracks)}


def _swings(count: int, cycles_per_frame: float, seed: int) -> Array:
    """A rotation vector for each frame, of length 1 at most. It is zero at both ends, so a loop stays one."""
    chance = random.Random(seed)  # Unlike numpy's, its numbers are promised to stay the same.
    shares, phases = np.reshape([chance.random() for _ in range(2 * 3 * _WAVES)], (2, 3, _WAVES))
    # The waves spread over the three octaves below the frequency, and slower ones are larger.
    rates = cycles_per_frame / 8 ** ((np.arange(_WAVES) + shares) / _WAVES)
    frames = np.arange(count)
    waves = np.sin(math.tau * (frames[:, None, None] * rates + phases)) / np.sqrt(rates)
    ramp = np.clip(np.minimum(frames, frames[::-1]) * cycles_per_frame, 0, 1)
    swings = waves.sum(axis=-1) * _TILT_PAN_ROLL * (ramp * ramp * (3 - 2 * ramp))[:, None]
    return np.asarray(swings / max(length(swings).max(), 1e-12))


def _takes_delta(camera: Object) -> bool:
    """Whether keys on its delta rotation would show, and would take the place of nothing but a shake."""
    animation = camera.animation_data
    deltas = [curve for curve in own_curves(camera) if curve.data_path == SHAKE_PATH]
    in_use = not all(map(is_shake, deltas)) if deltas else any(camera.delta_rotation_euler)
    if animation:
        in_use |= (
            any(driver.data_path == SHAKE_PATH for driver in animation.drivers) or animation.use_tweak_mode
        )
        in_use |= animation.action_influence != 1 or animation.action_blend_type != "REPLACE"
    is_aimed = any(it.enabled and it.type in _AIMING for it in camera.constraints)
    return not (in_use or is_aimed or camera.library or camera.rotation_mode in ("QUATERNION", "AXIS_ANGLE"))


def _shaking_child(camera: Object) -> Object:
    """A child that shares the camera's lens, and takes its place in the scene and in the cuts."""
    scene, name = bpy.context.scene, f"{camera.name} shake"
    child = next((it for it in camera.children if it.name == name and it.data == camera.data), None)
    if child is None or not _takes_delta(child):
        child = bpy.data.objects.new(name, camera.data)
        child.parent = camera
        scene.collection.objects.link(child)
    for user in (scene, *scene.timeline_markers):
        if user.camera == camera:
            user.camera = child
    return child


def _own_rotations(camera: Object, frames: range) -> Array:
    rotations = []
    with scratch_scene(camera):
        for frame in frames:
            go_to(frame)
            rotations.append(camera.rotation_euler.to_matrix())
    return np.array(rotations)
