"""The curves of an editable bake: few Bézier keys, within a stated error of every pip."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .. import progress
from ..errors import Refusal
from ..formats.channel import TRANSFORM_WIDTHS, Channel
from ..formats.values import Values
from ..rig.actions import BEZIER, CONSTANT
from ..rig.rows import ChannelKeys, held
from ..vectors import Array, length, without_flips
from .splines import Spline, fit_splines

_MARGIN = 0.98
"""Blender keeps keys in 32 bits, which moves a curve a little."""
_SAMPLES_AT_ONCE = 200_000
_NOISE = 1e-5


class Errors(NamedTuple):
    degrees: float = 1.0
    cm: float = 0.2
    percent: float = 1.0

    def checked(self) -> "Errors":
        for unit, error in self._asdict().items():
            if not 0.001 <= error <= 100:
                raise Refusal(f"--error-{unit} is {error:g}, and must be from 0.001 to 100")
        return self


class _Track(NamedTuple):
    """The curves of one property that move, which are keyed together."""

    columns: list[int]
    values: Array
    """Scaled, so that an error of length 1 is just allowed."""
    scales: Array
    unit: str


class SmoothFit:
    """A `Fit`. `worst` has a bound on the errors of all that it has fitted."""

    def __init__(self, allowed: Errors, cm_per_unit: dict[str, float]) -> None:
        """`cm_per_unit` is for the location of each bone or object, by a channel's `bone`."""
        self._allowed, self._cm_per_unit = allowed, cm_per_unit
        self.worst = dict.fromkeys(Errors._fields, 0.0)

    def __call__(self, channels: Sequence[Channel], rows: Array, frames: Values) -> list[ChannelKeys]:
        frames = frames.astype(np.float32).astype(float)
        curves: dict[int, ChannelKeys] = {}
        for batch in progress.counted("Fitting keys", self._batches(channels, rows)):
            tracks = [self._track(channels, rows, columns) for columns in batch]
            splines = fit_splines(frames, np.array([track.values for track in tracks]))
            for track, spline in zip(tracks, splines, strict=True):
                curves.update(zip(track.columns, _curves(spline, track.scales), strict=True))
                error = spline.error * _MARGIN * getattr(self._allowed, track.unit)
                self.worst[track.unit] = max(self.worst[track.unit], error)
        for column, channel in enumerate(channels):
            if column not in curves and _is_stepped(channel):
                curves[column] = next(held([channel], rows[:, [column]], frames))
            elif column not in curves:
                curves[column] = ChannelKeys(frames[:1], rows[:1, column], BEZIER)
        return [curves[column] for column in range(len(channels))]

    @staticmethod
    def _batches(channels: Sequence[Channel], rows: Array) -> list[list[list[int]]]:
        """The columns of each property that moves, in batches of one width."""
        moves = np.ptp(rows, axis=0) > 0.1 * _NOISE
        properties, by_width = defaultdict(list), defaultdict(list)
        for column, channel in enumerate(channels):
            if not _is_stepped(channel):
                properties[channel.bone, channel.data_path].append(column)
        for (_, path), columns in properties.items():
            if moves[columns].any():
                # A quaternion may have to change sign, and then all four parts do.
                columns = [it for it in columns if moves[it] or path == "rotation_quaternion"]
                by_width[len(columns)].append(columns)
        count = max(_SAMPLES_AT_ONCE // len(rows), 1)
        return [same[at : at + count] for same in by_width.values() for at in range(0, len(same), count)]

    def _track(self, channels: Sequence[Channel], rows: Array, columns: list[int]) -> _Track:
        first, values = channels[columns[0]], rows[:, columns].astype(float)
        path, radians = first.data_path.removeprefix("delta_"), math.radians(self._allowed.degrees)
        unit = "degrees"
        if path == "rotation_quaternion":
            values = without_flips(values)  # A curve through a flip would spin.
            sizes = np.full(len(columns), math.sin(radians / 2) * max(length(values).min(), 0.01))
        elif path in TRANSFORM_WIDTHS and path.startswith("rotation"):
            # The errors of the parts may add up, and an axis that is off turns a bone twice as far.
            is_axis = [path == "rotation_axis_angle" and channels[it].array_index > 0 for it in columns]
            values = values if path == "rotation_axis_angle" else np.unwrap(values, axis=0)
            sizes = radians / math.sqrt(len(columns)) / np.where(is_axis, 2, 1)
        elif path == "location":
            unit, sizes = "cm", np.full(len(columns), self._allowed.cm / self._cm_per_unit[first.bone])
        else:
            whole = abs(values).max(axis=0) if path == "scale" else np.ptp(values, axis=0)
            unit, sizes = "percent", whole * self._allowed.percent / 100
        scales = _MARGIN * np.maximum(sizes, 0.01 * _NOISE * abs(values).max(axis=0))
        return _Track(columns, values / scales, scales, unit)


def _is_stepped(channel: Channel) -> bool:
    return channel.interpolation == "step" or channel.value_type != "float"


def _curves(spline: Spline, scales: Array) -> Iterator[ChannelKeys]:
    thirds = np.diff(spline.frames) / 3
    reach = np.column_stack((-np.append(thirds[0], thirds), np.append(thirds, thirds[-1])))
    interpolations = np.where(np.append(spline.cuts[:-1], False), CONSTANT, BEZIER)
    for values, slopes in zip((spline.values * scales).T, (spline.slopes * scales).T, strict=True):
        handles = np.stack(
            (spline.frames[:, None] + reach, values[:, None] + slopes[:, None] * reach), axis=2
        )
        yield ChannelKeys(spline.frames, values, interpolations, handles)
