"""The `camera` command."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

import bpy

from ..errors import Refusal, require
from ..formats.documents import Json
from ..formats.tempo import chosen_tempo
from ..rig.suspend import restore_all
from ..scene.frame_range import chosen_frames
from ..scene.rendering import picture_aspect
from ..scene.timeline import LAST_FRAME, scene_fps
from . import moves
from .cuts import ANGLES, bind_cuts, cut_frames, cuts_in
from .objects import add_moving_camera, find_camera, scene_cameras
from .shake import shake
from .subject import find_shot_subject, measure

FRAMING = "subject", "name", "lens", "angle", "elevation", "margin"
_TEMPO = "beat_map", "origin", "bpm", "beat_zero", "beats_per_bar", "bars", "song_start"
OPTIONS = {
    "turntable": (*FRAMING, "turns"),
    "track": (*FRAMING, "smoothing"),
    "shake": ("cameras", "strength", "frequency", "seed"),
    "cuts": (*FRAMING, "smoothing", "cameras", *_TEMPO, "overwrite"),
}
"""Those that apply to each shot, besides the frames."""

LIMITS = {
    "lens": (1, 5000),
    "angle": (-360, 360),
    "elevation": (-90, 90),
    "margin": (0, 45),
    "turns": (-1000, 1000),
    "smoothing": (0, 10),
    "strength": (0.001, 45),
    "frequency": (0.01, 1000),
    "beat_zero": (-86_400, 86_400),
    "bars": (1, 1000),
    "song_start": (-LAST_FRAME, LAST_FRAME),
}


def camera(
    *,
    player: str,
    shot: str,
    frame_start: int | None = None,
    frame_end: int | None = None,
    subject: str | None = None,
    name: str | None = None,
    lens: float = 50.0,
    angle: float = 0.0,
    elevation: float = 10.0,
    margin: float = 5.0,
    turns: int = 1,
    smoothing: float = 0.5,
    cameras: Sequence[str] = (),
    strength: float = 0.5,
    frequency: float = 3.0,
    seed: int = 0,
    beat_map: Path | None = None,
    origin: str | None = None,
    bpm: float | None = None,
    beat_zero: float = 0.0,
    beats_per_bar: int | None = None,
    bars: int = 1,
    song_start: float | None = None,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    changed = _checked_options(shot, {**locals(), "cameras": tuple(cameras)})
    restore_all()  # The receiver may have set animation aside.
    scene, fps = bpy.context.scene, scene_fps()
    if shot == "cuts":
        cameras = _cameras_to_cut(cameras, changed & {*FRAMING, "smoothing"}, note)
    filmed = None if shot == "shake" or cameras else find_shot_subject(subject)
    default_frames = filmed.default_frames() if filmed else (scene.frame_start, scene.frame_end)
    frames = chosen_frames(frame_start, frame_end, default_frames)
    result: Json = {"shot": shot, "frame_start": frames[0], "frame_end": frames[-1]}

    if shot == "shake":
        require(len(cameras) < 2, "a shake is for one camera. Give --camera once")
        require(frames[2:], "a shake starts and ends at rest, so it needs 3 frames or more")
        require(
            frequency <= fps / 2, f"{fps:.4g} frames a second cannot show a --frequency over {fps / 2:.4g}"
        )
        target = find_camera(cameras[0] if cameras else None)
        result["cameras"] = [shake(target, frames, strength, frequency, seed)]
        if (shaken := result["cameras"][0]["name"]) != target.name:
            note(f'"{target.name}" cannot take the keys itself, so its child "{shaken}" shakes in its place')
    elif shot == "cuts":
        tempo = chosen_tempo(player, beat_map, origin, bpm, beat_zero, note)
        zero = default_frames[0] if song_start is None else song_start
        starts = cut_frames(tempo, beats_per_bar, bars, frames, zero)
        if (earlier := cuts_in(frames)) and not overwrite:
            raise Refusal(
                f"frame {earlier[0].frame} has a cut already. Choose other frames, or use --overwrite"
            )
    elif shot == "turntable":
        most = len(frames) // 4
        require(most, "a turntable needs 4 frames or more")
        require(0 < abs(turns) <= most, f"{len(frames)} frames can show 1 to {most} --turns, either way")

    if filmed:
        extent = measure(filmed, frames, player, note)
        framing = moves.Framing(lens, angle, elevation, margin, picture_aspect())
        if shot == "turntable":
            planned = {name or "Turntable": moves.turntable(extent, framing, turns)}
        elif shot == "track":
            planned = {name or "Track": moves.track(extent, framing, smoothing * fps)}
        else:
            framings = {f"{name or 'Cut'} {it.name}": it.framing(framing) for it in ANGLES[: len(starts)]}
            planned = {label: moves.track(extent, it, smoothing * fps) for label, it in framings.items()}
        made = [
            add_moving_camera(it, lens, move, frames[0], shot == "turntable") for it, move in planned.items()
        ]
        result |= {"subject": filmed.name, "cameras": made}
        cameras = [entry["name"] for entry in made]
    if shot == "cuts":
        result["cuts"] = [{"frame": at, "camera": it} for at, it in zip(starts, itertools.cycle(cameras))]
    elif filmed and any(marker.camera for marker in scene.timeline_markers):
        note(f'warning: the timeline\'s cuts choose the camera. Bind "{cameras[0]}" to a marker to see it')
    put_in_use(result, {it.name: it for it in scene_cameras()})
    return result


def put_in_use(result: Json, cameras: dict[str, bpy.types.Object]) -> None:
    """Let the scene be seen through the result's cameras."""
    if "cuts" in result:
        frames = range(result["frame_start"], result["frame_end"] + 1)
        bind_cuts(frames, [(cut["frame"], cameras[cut["camera"]]) for cut in result["cuts"]])
    elif "subject" in result:
        bpy.context.scene.camera = cameras[result["cameras"][0]["name"]]
    bpy.context.view_layer.update()


def _flag(option: str) -> str:
    return "--camera" if option == "cameras" else f"--{option.replace('_', '-')}"


def _checked_options(shot: str, given: Json) -> set[str]:
    """The names of those that differ from their defaults."""
    defaults = camera.__kwdefaults__ or {}
    changed = {it for options in OPTIONS.values() for it in options if given[it] != defaults[it]}
    for option in sorted(changed):
        shots = " or ".join(it for it in OPTIONS if option in OPTIONS[it])
        require(option in OPTIONS[shot], f"{_flag(option)} is for {shots}, and does nothing to {shot}")
        if option in LIMITS:
            (low, high), value = LIMITS[option], given[option]
            require(
                low <= value <= high, f"{_flag(option)} is {value:g}, and may be from {low:,} to {high:,}"
            )
    return changed


def _cameras_to_cut(names: Sequence[str], framing: set[str], note: Callable[[str], None]) -> list[str]:
    """Their names, or none if new cameras are to be made."""
    if names:
        if framing:
            raise Refusal(f"{_flag(min(framing))} is for new cameras. Leave it out, or leave out --camera")
        names = [find_camera(name).name for name in names]
        require(len(set(names)) > 1, "cuts need two cameras or more. Give --camera for each")
        return names
    # Blender passes over a cut to a camera that is not rendered.
    usable = [it for it in scene_cameras() if not it.hide_render]
    names = [it.name for it in usable if not any(child.data == it.data for child in it.children)]
    if framing or len(names) < 2:
        return []
    note("Cutting between the scene's cameras. Give --subject to have new ones made")
    return names
