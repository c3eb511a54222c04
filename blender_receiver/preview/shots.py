"""The views of a preview, and its video."""

import itertools
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Object

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.figure import Facing, PosedBody
from ..scene import rendering
from ..scene.sequencer import strips_of
from ..scene.timeline import go_to
from ..vectors import UP, Array, across, dot, length, unit
from .moments import Moment
from .sound import SongExcerpt
from .survey import PreviewSubject, PreviewSurvey

_HANDS = {"hand-left": "L", "hand-right": "R"}
_LOOKING_DOWN = 0.15
"""A level camera would see the floor edge on."""


class Still(NamedTuple):
    beat: float
    view: str
    moment: Moment | None = None
    """Why it was chosen, if it was not asked for."""

    @property
    def name(self) -> str:
        return f"beat{self.beat:.10g}.{self.view}.png"

    def described(self, folder: Path) -> Json:
        reason = {"kind": self.moment.kind, "why": self.moment.words} if self.moment else {}
        return {"beat": self.beat, "view": self.view, "path": str(folder / self.name), **reason}


class Shots:
    """Renders a subject. One that is no humanoid gets no views of hands, and is taken to face along -Y."""

    def __init__(self, subject: PreviewSubject, survey: PreviewSurvey, floor: Object | None) -> None:
        """If the scene has no camera, one is made that sees all of the survey from the front of its start."""
        self._subject, self._floor, self._has_front = subject, floor, bool(survey.points.size)
        self._own_camera, self._camera = bpy.context.scene.camera, rendering.new_camera()
        if self._own_camera is None:
            if not self._has_front:
                raise Refusal("the scene has nothing to show. Open the file that has the rig, with --blend")
            go_to(survey.frames[0])
            self._own_camera = rendering.new_camera()
            self._aim_from_front(self._own_camera, survey.points.reshape(-1, 3))

    def views(self, close_ups: bool) -> list[str]:
        return [
            "camera",
            *(["front"] if self._has_front else ()),
            *(_HANDS if close_ups and self._subject.body else ()),
        ]

    def _posed(self) -> PosedBody | None:
        armature, body = self._subject.armature, self._subject.body
        return PosedBody(armature, body) if body else None

    def _aim_from_front(self, camera: Object, points: Array) -> None:
        facing = posed.facing() if (posed := self._posed()) else Facing(UP, np.array([1.0, 0, 0]))
        aim = rendering.aim_in_perspective if self._floor else rendering.aim
        aim(camera, points, facing.forward + _LOOKING_DOWN * facing.up, facing.up)

    def still(self, view: str, frame: float, path: Path) -> None:
        go_to(frame)
        rendering.set_format("PNG")
        scene = bpy.context.scene
        if view == "camera":
            has_cuts = any(marker.camera for marker in scene.timeline_markers)
            rendering.render(path, scene.camera if has_cuts else self._own_camera)
            return
        if view in _HANDS:
            self._aim_at_hand(_HANDS[view])
        else:
            self._aim_from_front(self._camera, self._subject.points())
        if self._floor:  # A hand may be best seen from below.
            self._floor.hide_render = view in _HANDS
        # A marker that is bound to a camera would cut to it.
        cuts = [(marker, marker.camera) for marker in scene.timeline_markers]
        for marker, _ in cuts:
            marker.camera = None
        rendering.render(path, self._camera)
        for marker, camera in cuts:
            marker.camera = camera
        if self._floor:
            self._floor.hide_render = False

    def _aim_at_hand(self, side: str) -> None:
        """Aim as straight at the palm as possible, from a side on which no other limb is in the way."""
        posed = self._posed()
        assert posed
        palm, normal, facing = posed.palm(side), posed.palm_normal(side), posed.facing()
        forearm = posed.at(f"hand.{side}") - posed.at(f"forearm.{side}")
        views = unit(np.array([step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]))
        ends = (self._subject.points() - palm) / length(forearm)
        others = np.vstack((ends, (ends[::2] + ends[1::2]) / 2))[:, None]
        room = np.where(dot(others, views) > 0.3, length(across(others, views)), 1).min(axis=0).clip(0, 0.8)
        view = views[np.argmax(4 * room + abs(views @ normal) + 0.3 * views @ facing.forward)]
        corners = palm + 0.5 * length(forearm) * np.vstack((np.eye(3), -np.eye(3)))
        rendering.aim(
            self._camera, corners, view, facing.up if abs(view @ facing.up) < 0.95 else facing.forward, 1.5
        )

    def video(self, frames: Array, sound: SongExcerpt | None, path: Path) -> None:
        """Any sound strips that the scene has are heard too."""
        if not bpy.app.build_options.codec_ffmpeg:
            raise Refusal("this Blender cannot write video. Use an official build, or give --no-video")
        if sound and not bpy.app.build_options.audaspace:
            raise Refusal("this Blender was built without sound. Use an official build, or leave out --audio")
        scene = bpy.context.scene
        scene.frame_start, scene.frame_end, scene.frame_step = int(frames[0]), int(frames[-1]), 1
        rendering.set_format("FFMPEG")
        encoder = scene.render.ffmpeg
        encoder.format, encoder.codec, encoder.constant_rate_factor = "MPEG4", "H264", "HIGH"
        song, strips = path.with_suffix(".wav"), strips_of(scene)
        for strip in [it for it in strips if it.type != "SOUND"]:
            strips.remove(strip)
        if sound:
            sound.write(song)
            strips.new_sound("Song", str(song), 1, scene.frame_start)
        is_heard = bool(strips) and bpy.app.build_options.audaspace
        encoder.use_autosplit, encoder.audio_codec = False, "AAC" if is_heard else "NONE"
        if is_heard:
            encoder.audio_mixrate, encoder.audio_channels, encoder.audio_volume = (
                SongExcerpt.rate,
                "STEREO",
                1,
            )
            # Versions differ on which value of `use_audio` mutes, and a new scene is never muted.
            scene.audio_volume, scene.use_audio = 1, bpy.data.scenes.new("Player scratch").use_audio
            scene.render.use_sequencer = True  # Otherwise the sound is left out.
        rendering.render_animation(path, self._own_camera)
        scene.sequence_editor_clear()
        scene.render.use_sequencer = False
        song.unlink(missing_ok=True)
