"""The `retarget` command."""

from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.types import Object

from ..formats.documents import Json
from ..rig.actions import mark_take, replace_animation, write_tracks
from ..rig.choice import find_armature, require_editable, scene_armatures
from ..rig.dayz import is_dayz
from ..rig.figure import humanoid_of, is_rigify
from ..rig.mannequin import add_mannequin
from ..rig.presets import generate, presets
from ..rig.suspend import restore
from ..scene.blend import open_file
from ..scene.data_blocks import new_data, select_only
from ..scene.scratch import scratch_scene
from ..scene.timeline import scene_fps
from ..scene.unkeyed import keeping_unkeyed
from . import bones, rigify
from .dayz import as_emote
from .measure import measure
from .solution import solve


def retarget(
    *,
    player: str,
    source: Path,
    clip: str | None = None,
    armature: str | None = None,
    bone_map: Path | None = None,
    action_name: str | None = None,
    up: str | None = None,
    source_fps: float | None = None,
    face_front: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    has_rig = bool(scene_armatures() or open_file())
    with new_data(keep=True):
        target = find_armature(armature) if has_rig else _basic_human(armature or "rig", note)
        require_editable(target)
        if has_controls := is_rigify(target):
            rigify.require_human(target)
        restore(target)  # The receiver may have set its Action aside.
        body = humanoid_of(target, player)
        take = {"source": source, "clip": clip, "bone_map": bone_map, "up": up and up.lower()}
        options = {"source_fps": source_fps, "face_front": face_front, "in_bone_space": not has_controls}
        solution = solve(player, body, note, **take, **options)
        if is_dayz(target) and body.roles["hips"] == "Pelvis":
            solution = as_emote(target, body, solution)
            note("This is DayZ's rig, so the take is turned to the game's front, which is +Y")
        if (animation := target.animation_data) and animation.use_nla and animation.nla_tracks:
            note("The rig's NLA is switched off, so that the take alone moves it. Its tracks are kept")
        count = len(solution.frames)
        with scratch_scene(target) as scratch:
            tracks = rigify.tracks(target, body, solution) if has_controls else bones.tracks(target, solution)
            action = write_tracks(action_name or source.stem, target.name, tracks, count)
            replace_animation(target, action)
            report = solution.report | measure(target, body, solution)
            scratch.keep(action)
    mark_take(action)
    with keeping_unkeyed(target):
        replace_animation(target, action)
    if bpy.context.scene.frame_end < count and has_rig:
        note(f"The take runs to frame {count}, past the scene's range, which is left as it was")
    if _is_poor(report) and not _is_poor(solution.report):
        note("warning: the rig follows the take poorly. Check the rig's constraints")
    summary = {"armature": target.name, "action": action.name, "fps": scene_fps()}
    return summary | {"frame_start": 1, "frame_end": count} | report


def _is_poor(report: Json) -> bool:
    return bool(report["limb_error_degrees"]["mean"] > 5 or report["foot_slide_cm"] > 2)


def _basic_human(name: str, note: Callable[[str], None]) -> Object:
    rig = generate(next(preset for preset in presets() if preset.model == "Basic.basic_human"), name)
    add_mannequin(rig, along_bones=True)
    select_only(rig)
    note("The scene has no armature, so Rigify's basic human was built")
    return rig
