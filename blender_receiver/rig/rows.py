"""Writing rows of a profile's values as new Actions."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID
from numpy.typing import NDArray

from ..errors import Refusal
from ..formats.channel import Channel
from ..formats.scene import described
from ..formats.values import Values
from .actions import CONSTANT, KeyframeTrack, channel_path, write_tracks
from .binding import Binding
from .performance import Performance
from .scene_properties import camera_of, is_cut

_ROWS_AT_ONCE = 4096
_WEIGHT = Channel(0, "", "Face", "", -1, "unitless", 0.0, 1.0, 0.0)


class ChannelKeys(NamedTuple):
    """The keys of one channel, as a `KeyframeTrack` has them."""

    frames: NDArray[Any]
    values: NDArray[Any]
    interpolation: int | NDArray[Any] = CONSTANT
    handles: NDArray[Any] | None = None


Fit = Callable[[Sequence[Channel], NDArray[Any], Values], Iterable[ChannelKeys]]
"""From channels, a row of their values for each frame, and the frames, to a curve for each channel."""


def held(_channels: Sequence[Channel], rows: NDArray[Any], frames: Values) -> Iterator[ChannelKeys]:
    """A constant key wherever a value changes. Most rows would only repeat the one before."""
    for values in rows.T.astype(np.float32, order="C"):
        moved = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1])))
        yield ChannelKeys(frames[moved], values[moved])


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
        tracks = body_tracks(binding, fit(binding.channels, converted, frames), frames[0])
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


def _cuts(channel: Channel, curve: ChannelKeys) -> dict[int, str]:
    """A marker is on a whole frame, so each cut goes on the first one that it has reached."""
    cameras = (camera_of(channel, number) for number in curve.values)
    return {math.ceil(at - 1e-3): it.name for at, it in zip(curve.frames, cameras, strict=True) if it}


def body_tracks(binding: Binding, curves: Iterable[ChannelKeys], first: float) -> list[KeyframeTrack]:
    keyed = list(zip(binding.channels, curves, strict=True))
    keyed += [(c, ChannelKeys(np.array([first]), np.array([c.neutral]))) for c in binding.fixed]
    for channel, _ in keyed:
        if not channel.drivable:
            raise Refusal(f"channel {channel.number} ({channel.label}) is not something Blender can key")
    return [KeyframeTrack(c.bone, channel_path(c), max(c.array_index, 0), *curve) for c, curve in keyed]
