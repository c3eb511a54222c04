"""Blender's own timeline, following the song."""

import bpy
from bpy.types import Scene

from ..formats.motion import PIPS_PER_BEAT
from ..scene.timeline import LAST_FRAME, go_to, scene_fps
from ..stream.receiver import Receiver

_FRAME_BEFORE = "_player_frame_before"


def follow(receiver: Receiver) -> bool:
    """Go to the frame that the song has reached, if the scene asks for that. Returns whether it moved."""
    scene = bpy.context.scene
    if scene.player_follow == "OFF":
        return _give_back(scene)
    seconds = _position(receiver, scene)
    if seconds is None or not abs(seconds) * scene_fps() < LAST_FRAME or bpy.app.is_job_running("RENDER"):
        return False
    passed, length = seconds * scene_fps(), scene.frame_end + 1 - scene.frame_start
    frame = scene.frame_start + (passed % length if scene.player_repeat else passed)
    if abs(frame - scene.frame_current_final) < 1e-3:
        return False
    if _FRAME_BEFORE not in scene:
        scene[_FRAME_BEFORE] = scene.frame_current_final
    go_to(frame)
    return True


def _position(receiver: Receiver, scene: Scene) -> float | None:
    """In seconds of the timeline."""
    status = receiver.status()
    heard = [it for it in receiver.streams.values() if it.revision and not it.silent]
    if status is None or not heard:
        return None
    pip = next((it.pip for it in heard if it.frames.run == status.run), status.pip)
    if scene.player_follow == "BEATS":
        return float(pip / PIPS_PER_BEAT * 60 / scene.player_bpm)
    # A status comes ten times a second, and a pose at every pip.
    since = (pip - status.pip) / PIPS_PER_BEAT * 60 / status.bpm if status.bpm > 0 else 0.0
    return status.seconds + since


def release() -> None:
    for scene in getattr(bpy.data, "scenes", ()):
        _give_back(scene)


def _give_back(scene: Scene) -> bool:
    if (frame := scene.pop(_FRAME_BEFORE, None)) is not None:
        scene.frame_set(int(frame // 1), subframe=frame % 1)
    return frame is not None
