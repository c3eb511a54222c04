"""Checks that pass or fail, for scripts."""

import re
from fnmatch import fnmatchcase

import bpy
from bpy.types import Action, Object

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.actions import bone_and_property, replace_animation
from ..rig.choice import require_editable
from ..rig.figure import PosedBody, humanoid_of
from ..rig.subject import Subject
from ..rig.suspend import restore
from ..scene.scratch import scratch_scene
from ..scene.timeline import MOST_FRAMES
from ..vectors import degrees_between

_MOST_PALM_DEGREES = 30
_PALM = re.compile(r"(left|right|l|r)\s*:\s*(-?\d{1,6})(?:\s*-\s*(-?\d{1,6}))?", re.I)


def palm_forward(armature: Object, action: Action, request: str, player: str) -> Json:
    match = _PALM.fullmatch(request.strip())
    frames = range(int(match[2]), int(match[3] or match[2]) + 1) if match else range(0)
    if not (match and 0 < len(frames) <= MOST_FRAMES):
        raise Refusal(
            f'--palm-forward "{request}": write a hand and up to {MOST_FRAMES:,} frames, as in left:10-40'
        )
    if not armature.pose:
        raise Refusal(f'--palm-forward is for a person, and "{armature.name}" is no armature')
    side, posed, angles = match[1][0].upper(), PosedBody(armature, humanoid_of(armature, player)), {}
    require_editable(armature)
    restore(armature)  # The receiver may have set its Action aside.
    with scratch_scene(armature):
        replace_animation(armature, action)
        for frame in frames:
            bpy.context.scene.frame_set(frame)
            angles[frame] = float(degrees_between(posed.palm_normal(side), posed.facing().forward))
    worst = max(frames, key=angles.__getitem__)
    return {
        "gate": "palm_forward",
        "passed": angles[worst] <= _MOST_PALM_DEGREES,
        "hand": "left" if side == "L" else "right",
        "frame": worst,
        "degrees": round(angles[worst], 1),
    }


def _keyed(subject: Subject) -> list[tuple[str | None, str]]:
    """Each curve's bone and property. A muted one counts, since an export may still write it."""
    return [bone_and_property(it.curve.data_path) for it in subject.keyed()]


def unkeyed(subject: Subject, pattern: str) -> Json:
    armature, keyed = subject.item, {bone for bone, _ in _keyed(subject) if bone}
    bones = [
        name
        for name in {*(armature.pose.bones.keys() if armature.pose else ()), *keyed}
        if name == pattern or fnmatchcase(name, pattern)
    ]
    if not bones:  # Otherwise a misspelt name would always pass.
        raise Refusal(f'--unkeyed "{pattern}" matches no bone of "{armature.name}". Check its spelling')
    offenders = sorted(keyed.intersection(bones))
    return {"gate": "unkeyed", "passed": not offenders, "pattern": pattern, "bones": offenders}


def no_scale_keys(subject: Subject) -> Json:
    scaled = (bone for bone, name in _keyed(subject) if name in ("scale", "delta_scale"))
    offenders = sorted({bone or subject.item.name for bone in scaled})
    return {"gate": "no_scale_keys", "passed": not offenders, "bones": offenders}
