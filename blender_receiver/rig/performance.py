"""A motion as Actions: one for the armature, and one for each other thing that it moves."""

import contextlib
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Action, Object
from numpy.typing import NDArray

from ..errors import Refusal
from ..formats.channel import Channel
from ..formats.scene import described
from ..formats.values import Values
from ..scene.data_blocks import animatable
from ..scene.timeline import play_this_frame, scene_fps
from ..stream.take import LiveTake
from . import suspend
from .actions import CONSTANT, KeyframeTrack, assign_action, channel_path, write_tracks
from .binding import Binding
from .other_curves import copy_other_curves
from .scene_properties import camera_of, is_cut

_ROWS_AT_ONCE = 4096
_OUR_CUTS = "_player_cuts"
_BLENDING = "action_influence", "action_blend_type", "action_extrapolation"
_WEIGHT = Channel(0, "", "Face", "", -1, "unitless", 0.0, 1.0, 0.0)


class Curve(NamedTuple):
    """The keys of one channel, as a `KeyframeTrack` has them."""

    frames: NDArray[Any]
    values: NDArray[Any]
    interpolation: int | NDArray[Any] = CONSTANT
    handles: NDArray[Any] | None = None


Fit = Callable[[Sequence[Channel], NDArray[Any], Values], Iterable[Curve]]
"""From channels, a row of their values for each frame, and the frames, to a curve for each channel."""


def held(_channels: Sequence[Channel], rows: NDArray[Any], frames: Values) -> Iterator[Curve]:
    """A constant key wherever a value changes. Most rows would only repeat the one before."""
    for values in rows.T.astype(np.float32, order="C"):
        moved = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1])))
        yield Curve(frames[moved], values[moved])


@dataclass
class Performance:
    """It holds names but no Blender data, so it can be assigned after an undo."""

    binding: Binding
    body: str | None = None
    """The name of the armature's Action."""
    others: dict[str, str] = field(default_factory=dict)
    """The name of each other Action, by the `repr` of the data-block that it is for."""
    cuts: dict[int, str] = field(default_factory=dict)
    """The camera that is cut to, by frame."""

    @property
    def actions(self) -> list[Action]:
        names = filter(None, (self.body, *self.others.values()))
        return [bpy.data.actions[name] for name in names if name in bpy.data.actions]

    @property
    def action(self) -> Action:
        """The armature's, or else the first."""
        return self.actions[0]

    def _users(self, armature: Object | None) -> dict[ID, Action]:
        # A library override and the linked original have one `repr`.
        names = {it: self.others.get(repr(it)) for it in animatable() if self.others and not it.library}
        names |= {armature: self.body} if armature and self.body else {}
        return {it: bpy.data.actions[name] for it, name in names.items() if name and name in bpy.data.actions}

    def _carry_over(self, users: dict[ID, Action]) -> None:
        """A thing has one Action, so the new one also needs the keys for which the motion has no channel."""
        of_scene = {place.animated for place, _ in self.binding.scene.places()}
        for owner, action in users.items():
            if owner in of_scene and action.name != self.body:
                copy_other_curves(owner, action)

    def assign(self, armature: Object | None) -> None:
        """Let these Actions alone move their things. The earlier Actions and NLA tracks stay in the file."""
        suspend.restore_all()
        users = self._users(armature)
        self._carry_over(users)
        for owner, action in users.items():
            assign_action(owner, action)
        for place, channels in self.binding.scene.places():
            if not is_cut(channels[0]):
                suspend.mute_what_overrides(place)
        if self.cuts:
            self._replace_earlier_cuts()
        self._cut()
        play_this_frame()

    @contextlib.contextmanager
    def shown(self, armature: Object | None) -> Iterator[None]:
        """Assign for a while. Afterwards everything has its own animation, values and cuts again."""
        suspend.restore_all()
        users, markers = self._users(armature), bpy.context.scene.timeline_markers
        blending = {it: [getattr(it.animation_data, name, None) for name in _BLENDING] for it in users}
        earlier_cuts = {marker: marker.camera for marker in markers}
        self._carry_over(users)
        try:
            if armature:
                suspend.suspend_animation(armature)
                for keys in self.binding.shape_keys:
                    if keys.owner:
                        suspend.suspend_shape_keys(armature, keys.owner, keys.names)
            suspend.suspend_properties([place for place, _ in self.binding.scene.places()])
            for owner, action in users.items():
                assign_action(owner, action)
            self._cut()
            play_this_frame()
            yield
        finally:
            for marker in [*markers]:
                if marker in earlier_cuts:
                    marker.camera = earlier_cuts[marker]
                elif self.cuts:
                    markers.remove(marker)
            for owner, values in blending.items():
                if None in values:
                    owner.animation_data_clear()
                    continue
                owner.animation_data.action = None
                for name, value in zip(_BLENDING, values, strict=True):
                    setattr(owner.animation_data, name, value)
            suspend.restore_all()

    def _replace_earlier_cuts(self) -> None:
        """Remove those of the last bake or take, unless they were moved or renamed, and list ours."""
        scene, markers = bpy.context.scene, bpy.context.scene.timeline_markers
        earlier = json.loads(scene.get(_OUR_CUTS, "[]"))
        for marker in [it for it in markers if it.camera and [it.frame, it.name] in earlier]:
            markers.remove(marker)
        scene[_OUR_CUTS] = json.dumps([*self.cuts.items()])

    def _cut(self) -> None:
        """Markers that cut to a camera stay as plain markers, since their cuts were for another tempo."""
        scene = bpy.context.scene
        for marker in scene.timeline_markers if self.cuts else ():
            marker.camera = None
        for frame, name in self.cuts.items():
            scene.timeline_markers.new(name, frame=frame).camera = scene.objects.get(name)


def write_rows(name: str, binding: Binding, rows: Values, frames: Values, fit: Fit = held) -> Performance:
    """Rows of the binding's profile as new Actions, which nothing uses yet."""
    performance, last = Performance(binding), frames[-1]
    others: dict[ID, tuple[str, list[KeyframeTrack]]] = {}
    for keys in binding.shape_keys:
        if owner := keys.owner:
            paths = [f'key_blocks["{bpy.utils.escape_identifier(key)}"].value' for key in keys.names]
            weights = [replace(_WEIGHT, data_path=path) for path in paths]
            curves = zip(paths, fit(weights, keys.values(rows), frames), strict=True)
            others[owner] = (
                owner.user.name,
                [KeyframeTrack("Face", path, 0, *curve) for path, curve in curves],
            )
    for place, channels in binding.scene.places():
        first, values = channels[0], rows[:, [channel.number - 1 for channel in channels]]
        if is_cut(first):
            performance.cuts = _cuts(first, next(held(channels, values, frames)))
        kind, _, owner_name = first.bone.partition(":")
        tracks = others.setdefault(place.animated, (f"{owner_name} {kind}".strip(), []))[1]
        for channel, curve in (
            () if is_cut(first) else zip(channels, fit(channels, values, frames), strict=True)
        ):
            tracks.append(
                KeyframeTrack(described(first.bone), place.path, max(channel.array_index, 0), *curve)
            )
    if binding.channels:
        parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        converted = np.concatenate([binding.convert(part) for part in parts], dtype=np.float32)
        tracks = _body_tracks(binding, fit(binding.channels, converted, frames), frames[0])
        # An object has one Action, for its bones and for itself.
        tracks += others.pop(bpy.data.objects.get(binding.armature_name), ("", []))[1]
        performance.body = write_tracks(name, binding.profile.model, tracks, last).name
    for owner, (label, tracks) in others.items():
        if tracks or not performance.actions:
            action = write_tracks(f"{name} {label}", owner.name, tracks, last, owner.id_type)
            performance.others[repr(owner)] = action.name
    if not performance.actions:
        raise Refusal(
            f"this scene has nothing that {binding.profile.model} moves. Open the file that it was made in"
        )
    return performance


def _cuts(channel: Channel, curve: Curve) -> dict[int, str]:
    """A marker is on a whole frame, so each cut goes on the first one that it has reached."""
    cameras = (camera_of(channel, number) for number in curve.values)
    return {math.ceil(at - 1e-3): it.name for at, it in zip(curve.frames, cameras, strict=True) if it}


def _body_tracks(binding: Binding, curves: Iterable[Curve], first: float) -> list[KeyframeTrack]:
    keyed = list(zip(binding.channels, curves, strict=True))
    keyed += [(c, Curve(np.array([first]), np.array([c.neutral]))) for c in binding.fixed]
    for channel, _ in keyed:
        if not channel.drivable:
            raise Refusal(f"channel {channel.number} ({channel.label}) is not something Blender can key")
    return [KeyframeTrack(c.bone, channel_path(c), max(c.array_index, 0), *curve) for c, curve in keyed]


def write_take(name: str, take: LiveTake, binding: Binding) -> Performance:
    """A take as Actions that start where the scene does."""
    start, fps = bpy.context.scene.frame_start, scene_fps()
    if binding.conversion or binding.scene.channels:
        times, rows = take.rows()
        return write_rows(name, binding, rows, start + times * fps)
    curves = (Curve(start + seconds * fps, values) for seconds, values in take.curves())
    tracks = _body_tracks(binding, curves, start)
    return Performance(
        binding, write_tracks(name, binding.profile.model, tracks, start + take.seconds * fps).name
    )
