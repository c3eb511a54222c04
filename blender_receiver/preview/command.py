"""The `preview` command."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from bpy.types import Object

from ..errors import Refusal
from ..formats.documents import Json
from ..formats.motion import PIPS_PER_BEAT, MotionRows, sample_motion
from ..formats.output import check_output, staged
from ..formats.tempo import MappedTempo, SteadyTempo
from ..rig.actions import range_to_capture
from ..rig.binding import require_binding
from ..rig.choice import find_armature, require_editable, scene_armatures
from ..rig.create import create_rig
from ..rig.figure import Humanoid, humanoid_of
from ..rig.mannequin import ensure_mesh
from ..rig.performance import write_rows
from ..rig.suspend import restore
from ..scene import rendering
from ..scene.blend import open_file
from ..scene.scratch import scratch_scene
from ..scene.timeline import MOST_FRAMES, scene_fps
from ..vectors import Array
from .shots import Shots
from .sound import SongExcerpt

_VIDEO = "preview.mp4"


def preview(
    *,
    player: str,
    output_dir: Path,
    motion: Path | None = None,
    clip: str | None = None,
    armature: str | None = None,
    audio: Path | None = None,
    beat_map: Path | None = None,
    origin: str | None = None,
    bpm: float | None = None,
    beat_zero: float | None = None,
    beats: Sequence[float] = (),
    from_beat: float | None = None,
    to_beat: float | None = None,
    no_video: bool = False,
    width: int = 640,
    scene_look: bool = False,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    mapped = MappedTempo(player, beat_map, origin, note) if beat_map else None
    samples = sample_motion(player, motion, note, clip=clip) if motion else None
    own_bpm, own_zero = samples.clock if samples and not bpm else (bpm or 120.0, 0.0)
    if not (mapped or bpm):
        note(f"With no --beat-map or --bpm, the tempo is {own_bpm:g} BPM")
    tempo = mapped or SteadyTempo(own_bpm, own_zero if beat_zero is None else beat_zero)
    rig = find_armature(armature) if armature or scene_armatures() or not samples else None
    if rig:
        restore(rig)  # The receiver may have set its Action aside.

    # `zero` is the frame at which the song starts.
    fps, (zero, last) = scene_fps(), range_to_capture(rig) if rig else (1, 1)
    first, end = 0.0, (last + 1 - zero) / fps
    if samples:
        pips = samples.start_pip, samples.start_pip + len(samples.rows)
        first, end = tempo.seconds_at([pip / PIPS_PER_BEAT for pip in pips])
    beats = beats or [_first_beat(tempo, first, end)]
    moments = dict(zip(beats, tempo.seconds_at(beats).tolist(), strict=True))
    if outside := [beat for beat, second in moments.items() if not first - 1e-6 <= second <= end + 1e-6]:
        low, high = tempo.beats_at([first, end])
        raise Refusal(f"there is no beat {outside[0]:g} to show. Give --beats from {low:.6g} to {high:.6g}")
    start = (0.0 if audio else min(first, 0.0)) if from_beat is None else tempo.seconds_at([from_beat])[0]
    count = math.ceil(((end if to_beat is None else tempo.seconds_at([to_beat])[0]) - start) * fps - 1e-6)
    if not (no_video or 0 < count <= MOST_FRAMES):
        raise Refusal(
            f"the video would have {count:,} frames, and may have 1 to {MOST_FRAMES:,}. "
            "Choose its beats with --from-beat and --to-beat"
        )
    offsets = math.floor(start * fps + 1e-6) + np.arange(1 if no_video else count)
    if zero + offsets[0] < 0:  # Blender renders no video from before frame 0.
        if not samples:
            raise Refusal(
                f"the video would start at frame {zero + offsets[0]:g}, before 0. Give a later --from-beat"
            )
        zero = -offsets[0]
    frames = round(zero) + offsets
    sound = SongExcerpt(player, audio, offsets[0] / fps, (len(frames) + 1) / fps, note) if audio else None

    with scratch_scene(*[rig] if rig else [], copy=True) as scratch:
        if samples and rig is None:
            rig = create_rig(samples.profile, "rig")
            scratch.scene.camera = scratch.scene.camera if open_file() else None
        body = _person(rig, player, note)
        stills = [
            (f"beat{beat:.10g}.{view}.png", beat, view) for beat in moments for view in Shots.views(body)
        ]
        for name in [name for name, *_ in stills] + ([] if no_video else [_VIDEO]):
            check_output(output_dir / name, overwrite, [motion, audio])
        shape = scratch.scene.render.resolution_y / scratch.scene.render.resolution_x
        rendering.prepare(width, round(width * shape), scene_look)
        ensure_mesh(rig)
        shots = Shots(rig, body)
        if samples:
            middles = (offsets + 0.5) / fps
            _key(rig, samples, tempo.beats_at(middles.tolist()), frames, str(motion), note)
        with staged(output_dir) as stage:
            if not no_video:
                shots.ensure_camera(frames[:: max(len(frames) // 24, 1)])
                shots.video(range(frames[0], frames[-1] + 1), sound, stage / _VIDEO)
            for name, beat, view in stills:
                frame = zero + moments[beat] * fps
                if samples and view == "camera":  # The beat's own pose, which may fall between two frames.
                    _key(rig, samples, np.array([beat]), np.array([frame]), str(motion), lambda _: None)
                shots.still(view, frame, stage / name)
    result: Json = {"stills": [{"beat": b, "view": v, "path": str(output_dir / n)} for n, b, v in stills]}
    if not no_video:
        timing = {"fps": fps, "frames": count, "song_start": float(offsets[0] / fps)}
        result["video"] = {"path": str(output_dir / _VIDEO), **timing}
    return result


def _first_beat(tempo: MappedTempo | SteadyTempo, first: float, end: float) -> float:
    beat = float(tempo.beats_at([first], hold=False)[0])
    whole = float(math.ceil(beat - 1e-6))
    return whole if tempo.seconds_at([whole])[0] <= end else beat


def _person(rig: Object, player: str, note: Callable[[str], None]) -> Humanoid | None:
    try:
        return humanoid_of(rig, player)
    except Refusal as problem:
        note(f"There are no close-ups of hands, since {problem}")
        return None


def _key(
    rig: Object, samples: MotionRows, beats: Array, frames: Array, origin: str, note: Callable[[str], None]
) -> None:
    """Key each frame with the pip that the player would be sending at that beat."""
    require_editable(rig)
    binding = require_binding(rig, samples.profile, origin, note)
    pips = np.floor(beats * PIPS_PER_BEAT + 1e-6).astype(int) - samples.start_pip
    rows = samples.rows[np.clip(pips, 0, len(samples.rows) - 1)]
    write_rows("Preview", binding, rows, frames).assign(rig)
