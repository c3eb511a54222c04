"""The `preview` command."""

from collections.abc import Callable, Sequence
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object

from .. import progress
from ..errors import Refusal
from ..formats.documents import Json
from ..formats.output import check_output, staged
from ..formats.scene import parts_of
from ..formats.song import Song, SongSource, Stem
from ..formats.tempo import chosen_tempo
from ..rig.actions import range_to_capture
from ..rig.choice import find_armature, scene_armatures
from ..rig.create import rig_for
from ..rig.figure import Humanoid, humanoid_of
from ..rig.mannequin import ensure_mesh
from ..rig.suspend import restore_all
from ..scene import rendering
from ..scene.blend import open_file
from ..scene.scratch import scratch_scene
from ..vectors import Array
from .floor import add_floor
from .moments import choose_moments, frames_to_study
from .playback import Playback
from .shots import Shots, Still
from .sound import SongExcerpt
from .survey import PreviewSubject, PreviewSurvey
from .timing import Timing

_VIDEO = "preview.mp4"
_FRAMES_FOR_FRAMING = 24


def preview(
    *,
    player: str,
    output_dir: Path,
    motion: Path | None = None,
    clip: str | None = None,
    show: Path | None = None,
    song: str | None = None,
    rig: str | None = None,
    armature: str | None = None,
    looped: bool = False,
    audio: Path | None = None,
    beat_map: Path | None = None,
    origin: str | None = None,
    bpm: float | None = None,
    beat_zero: float | None = None,
    beats: Sequence[float] = (),
    from_beat: float | None = None,
    to_beat: float | None = None,
    no_floor: bool = False,
    no_video: bool = False,
    width: int = 640,
    scene_look: bool = False,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    source = SongSource(motion, clip, looped, audio, beat_map, origin, bpm, beat_zero, show, song, rig)
    loaded = Song(player, source, note) if motion or show else None
    tempo = loaded.tempo if loaded else chosen_tempo(player, beat_map, origin, bpm, beat_zero, note)
    has_body = loaded is None or parts_of(loaded.profile).body
    dancer = find_armature(armature) if has_body and (armature or scene_armatures()) else None
    restore_all()  # The receiver may have set the scene's animation aside.
    scene = bpy.context.scene
    scene_range = range_to_capture(dancer) if dancer else (scene.frame_start, scene.frame_end)
    timing = Timing(tempo, loaded, scene_range, (from_beat, to_beat), not no_video)
    timing.check_beats(beats)
    if not no_video:
        check_output(output_dir / _VIDEO, overwrite, [motion, audio])
    sound = None if no_video else _sound(player, loaded, audio, timing, note)

    with scratch_scene(*[dancer] if dancer else [], copy=True) as scratch:
        if loaded and has_body and dancer is None and not (open_file() or parts_of(loaded.profile).scene):
            scratch.scene.camera = None  # The default scene's is not aimed at a dancer.
        if loaded or audio:  # The scene's own sound goes only with its own animation.
            scratch.scene.sequence_editor_clear()
        dancer = rig_for(loaded.profile, dancer and dancer.name, note) if loaded else dancer
        subject = PreviewSubject(dancer, _person(dancer, player, note) if dancer else None)
        playback = Playback(loaded, dancer, timing, note)
        if playback.has_lighting() and not scene_look:
            note(
                "The quick look shows no change of a light or a material's nodes. Give --scene-look for those"
            )
        shape = scratch.scene.render.resolution_y / scratch.scene.render.resolution_x
        rendering.prepare(width, round(width * shape), scene_look)
        if dancer:
            ensure_mesh(dancer)
        named = [*dict.fromkeys(beats)] or [timing.first_beat()]
        dance = timing.dance_frames()
        studied = np.union1d(_spread(dance), dance[:0] if beats else frames_to_study(dance))
        frames = np.union1d(studied, timing.video_frames)
        playback.fetch(frames, named)
        with playback.of_frames(frames):
            if dancer is None:
                subject.find_objects(_spread(dance))
            survey = PreviewSurvey.take(subject, studied)
            shots = Shots(subject, survey, None if no_floor else add_floor(subject, survey))
        stills = [Still(beat, view) for beat in named for view in shots.views(close_ups=True)]
        for moment in () if beats else choose_moments(survey, timing.frame_of(named[0])):
            beat = timing.beat_in(survey.frames[moment.place])
            stills += [Still(beat, view, moment) for view in shots.views(close_ups=False) if beat != named[0]]
        for still in stills:
            check_output(output_dir / still.name, overwrite, [motion, audio])
        with staged(output_dir) as stage:
            if not no_video:
                with playback.of_frames(frames):
                    shots.video(timing.video_frames, sound, stage / _VIDEO)
            _render_stills(stills, shots, playback, timing, stage)
    result: Json = {"stills": [still.described(output_dir) for still in stills]}
    if not no_video:
        about = {"fps": timing.fps, "frames": len(timing.video_frames), "song_start": timing.song_start}
        result["video"] = {"path": str(output_dir / _VIDEO), **about}
    return result


def _sound(
    player: str, song: Song | None, audio: Path | None, timing: Timing, note: Callable[[str], None]
) -> SongExcerpt | None:
    span = timing.song_start, (len(timing.video_frames) + 1) / timing.fps
    if not (song and song.stems):
        return SongExcerpt(player, [Stem(audio)], *span, note) if audio else None
    sound = SongExcerpt(player, song.stems, *span, lambda _: None)  # Loading the song gave the warnings.
    sound.mute_before(song.sound_from)
    return sound


def _person(rig: Object, player: str, note: Callable[[str], None]) -> Humanoid | None:
    try:
        return humanoid_of(rig, player)
    except Refusal as problem:
        note(f"There are no close-ups of hands, since {problem}")
        return None


def _spread(frames: Array) -> Array:
    return frames[:: max(len(frames) // _FRAMES_FOR_FRAMING, 1)]


def _render_stills(
    stills: list[Still], shots: Shots, playback: Playback, timing: Timing, folder: Path
) -> None:
    for beat in progress.counted("Rendering stills", dict.fromkeys(still.beat for still in stills)):
        with playback.of_beat(beat):
            for still in (it for it in stills if it.beat == beat):
                shots.still(still.view, timing.frame_of(beat), folder / still.name)
