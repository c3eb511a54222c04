"""`camera` as an operator on the open scene."""

import contextlib
from typing import Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, Event, Operator, PropertyGroup

from ..errors import Refusal, require
from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..scene.point_caches import has_bake_on_disk
from ..scene.timeline import LAST_FRAME
from ..ui import InDialog, as_typed, file_picker, given_paths, name_picker, object_picker
from .command import FRAMING, LIMITS, OPTIONS, camera, put_in_use
from .cuts import cuts_in
from .objects import adopt_camera, scene_cameras
from .subject import find_shot_subject, subject_names

_SHOTS = (
    ("turntable", "Turntable", "A new camera that circles the subject, and loops"),
    ("track", "Track", "A new camera that travels with the subject"),
    ("shake", "Shake", "Add a hand-held shake to a camera"),
    ("cuts", "Cuts", "Change cameras on the bar, with timeline markers"),
)


def _number(option: str, label: str, description: str, **more: Any) -> Any:
    """A property with the default and the limits of the command's option."""
    default, (low, high) = (camera.__kwdefaults__ or {})[option], LIMITS[option]
    kind = IntProperty if isinstance(default, int) else FloatProperty
    return kind(name=label, description=description, default=default or 0, min=low, max=high, **more)


class CutCamera(PropertyGroup):
    use: BoolProperty(name="Use", description="Cut to this camera", default=True)


class Camera(InDialog, LongWork, Operator):
    """Make a turntable, a tracking shot, a shake, or cuts on the bar"""

    bl_idname = "player.camera"
    bl_label = "Camera"
    bl_options = {"UNDO"}
    work = staticmethod(camera)

    shot: EnumProperty(name="Shot", items=_SHOTS)
    whole_range: BoolProperty(
        name="All frames", description="The scene's, or a retargeted take's", default=True
    )
    frame_start: IntProperty(name="First frame", options={"SKIP_SAVE"})
    frame_end: IntProperty(name="Last frame", options={"SKIP_SAVE"})
    subject: name_picker("Subject", "An object or a collection", lambda *_: subject_names())
    name: StringProperty(
        name="Name", description="Of the new camera. Leave empty for the shot's", options={"SKIP_SAVE"}
    )
    lens: _number("lens", "Lens (mm)", "The focal length", step=100, precision=0)
    angle: _number("angle", "Angle (°)", "From the subject's front towards its left", step=500, precision=0)
    elevation: _number("elevation", "Elevation (°)", "How steeply it looks down", step=100, precision=0)
    margin: _number("margin", "Margin", "Kept free at each edge", subtype="PERCENTAGE", precision=0)
    turns: _number("turns", "Turns", "Negative is clockwise from above")
    smoothing: _number("smoothing", "Smoothing (s)", "Quicker movements are not followed")
    camera: object_picker("Camera", "Leave empty for the scene's", "CAMERA")
    strength: _number("strength", "Strength (°)", "The furthest that the camera turns")
    frequency: _number("frequency", "Frequency (Hz)", "The quickest swings in a second")
    seed: IntProperty(name="Seed", description="The same number gives the same shake", min=0)
    new_cameras: BoolProperty(name="Make new cameras", description="Else use the scene's", default=True)
    cameras: CollectionProperty(name="Cameras", type=CutCamera, options={"SKIP_SAVE"})
    beat_map: file_picker("Tempo file", "Leave empty for a steady tempo")
    bpm: FloatProperty(name="BPM", default=120, min=1, max=10_000, step=100)
    beat_zero: _number("beat_zero", "Beat 0 at (s)", "The time of a downbeat in the song")
    beats_per_bar: IntProperty(
        name="Beats per bar (0: auto)", description="0 takes the tempo file's, or 4", min=0, max=999
    )
    bars: _number("bars", "Bars per shot", "Bars from one cut to the next")
    song_start: _number("song_start", "Song starts at frame", "", precision=0, options={"SKIP_SAVE"})
    overwrite: BoolProperty(name="Replace cuts", description="Those that these frames already have")

    def invoke(self, context: Context, event: Event) -> Any:
        scene = context.scene
        self.frame_start, self.frame_end, self.song_start = (
            scene.frame_start,
            scene.frame_end,
            scene.frame_start,
        )
        for item in scene_cameras():
            self.cameras.add().name = item.name
        self.camera = scene.camera.name if scene.camera else ""
        if self.subject not in subject_names():
            self.subject = ""
            with contextlib.suppress(Refusal):
                self.subject = find_shot_subject(None).name
        return super().invoke(context, event)

    def _keeps_cameras(self) -> bool:
        """A script may list `cameras` without turning `new_cameras` off."""
        listed = self.cameras and not self.options.is_invoke
        return self.shot == "cuts" and bool(listed or not self.new_cameras)

    def _options(self) -> list[str]:
        """Those of the command's that apply, and that have a property of the same name and value."""
        unused = {"cameras", "origin", *(("bpm", "beat_zero") if self.beat_map else ())}
        unused |= {*FRAMING, "smoothing"} if self._keeps_cameras() else set()
        return [option for option in OPTIONS[self.shot] if option not in unused]

    def draw(self, _context: Context) -> None:
        self.layout.row().prop(self, "shot", expand=True)
        if self.shot in ("shake", "cuts"):
            self.draw_options("camera" if self.shot == "shake" else "new_cameras")
        for item in self.cameras if self._keeps_cameras() else ():
            self.layout.prop(item, "use", text=item.name, translate=False)
        has_cuts = cuts_in(range(-LAST_FRAME, LAST_FRAME))
        self.draw_options(*(option for option in self._options() if option != "overwrite" or has_cuts))
        self.draw_options("whole_range", *(() if self.whole_range else ("frame_start", "frame_end")))

    def can_be_job(self, context: Context) -> bool:
        return not (self.shot == "shake" or self._keeps_cameras() or has_bake_on_disk())

    def arguments(self, context: Context) -> Json:
        values = {option: getattr(self, option) for option in self._options()}
        given: Json = {
            name: as_typed(it) if isinstance(it, float) else it for name, it in values.items() if it != ""
        }
        given |= {"shot": self.shot, **(given_paths(self, "beat_map") if "beat_map" in given else {})}
        if not (self.whole_range and self.options.is_invoke):
            given |= {
                name: getattr(self, name) for name in ("frame_start", "frame_end") if self._is_set(name)
            }
        if not self._is_set("song_start"):
            given.pop("song_start", None)
        if self.shot == "shake" and self.camera:
            given["cameras"] = [self.camera]
        elif self._keeps_cameras():
            names = [item.name for item in self.cameras if item.use]
            given["cameras"] = names if self.cameras else [item.name for item in scene_cameras()]
            require(given["cameras"][1:], 'Cuts need two cameras or more. Tick them, or "Make new cameras"')
        elif self.shot == "cuts":
            given["subject"] = find_shot_subject(self.subject).name
        return given

    def _is_set(self, name: str) -> bool:
        return bool(self.properties.is_property_set(name))

    def adopt(self, context: Context, result: Json) -> None:
        put_in_use(result, {entry["name"]: adopt_camera(entry) for entry in result["cameras"]})

    def summary(self, context: Context, result: Json) -> str:
        frames = f"frames {result['frame_start']} to {result['frame_end']}"
        if "cuts" in result:
            cameras = {cut["camera"] for cut in result["cuts"]}
            return f"{len(result['cuts'])} shots from {len(cameras)} cameras, in {frames}"
        (made,) = result["cameras"]
        if result["shot"] == "shake":
            return f'"{made["name"]}" shakes in {frames}'
        verb = "circles" if result["shot"] == "turntable" else "follows"
        return f'"{made["name"]}" {verb} "{result["subject"]}" from {made["distance_m"]:.3g} m, in {frames}'


CLASSES = CutCamera, Camera
