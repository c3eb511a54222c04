"""One F-curve as a list of keys that is easy to edit."""

import bisect
from typing import NamedTuple

import numpy as np
from bpy.types import ID, FCurve

from ..rig.actions import ALIGNED, BEZIER, CONSTANT, FREE, bone_and_property, set_choices
from ..rig.faults.curves import is_cyclic
from ..rig.faults.movement import MOVING
from ..vectors import Array

EXTREME, BREAKDOWN, MOVING_HOLD, GENERATED = 1, 2, 4, 5
"""Types of key, as `foreach_set` numbers them. What a pass adds between the story poses is generated."""

SAME_FRAME = 0.02
SAME_VALUE = 1e-5
_THIRD = 1 / 3


class Key(NamedTuple):
    frame: float
    value: float
    type: int = GENERATED
    slope_in: float = 0.0
    slope_out: float = 0.0
    reach_in: float = _THIRD
    """How long a handle is, as a share of the way to the neighbouring key."""
    reach_out: float = _THIRD
    interpolation: int = BEZIER
    easing: int = 0

    def sloped(self, slope: float) -> "Key":
        return self._replace(slope_in=slope, slope_out=slope)


class Curve:
    def __init__(self, owner: ID, fcurve: FCurve) -> None:
        self.owner, self.fcurve, self.index = owner, fcurve, int(fcurve.array_index)
        self.path: str = fcurve.data_path
        self.bone, self.property = bone_and_property(self.path)
        self.is_cyclic = is_cyclic(fcurve)
        self.keys = _read(fcurve)
        self._written = list(self.keys)
        try:
            value = owner.path_resolve(self.path)
            value = value[self.index] if hasattr(value, "__len__") and not isinstance(value, str) else value
        except (ValueError, IndexError):
            value = 0.0
        self.is_switch = not isinstance(value, float)
        """Whether it has no values between two others."""

    def is_animated(self) -> bool:
        return any(abs(key.value - self.keys[0].value) > SAME_VALUE for key in self.keys)

    def moves(self) -> bool:
        return self.property in MOVING and self.is_animated()

    def is_dense(self) -> bool:
        """Keyed on about every frame, as mocap is, so that its keys are no poses."""
        frames = [key.frame for key in self.keys if key.type != GENERATED]
        return len(frames) > 8 and bool(np.median(np.diff(frames)) < 1.9)

    def index_at(self, frame: float) -> int | None:
        at = bisect.bisect_left(self.keys, frame - SAME_FRAME, key=lambda key: key.frame)
        return at if at < len(self.keys) and self.keys[at].frame <= frame + SAME_FRAME else None

    def put(self, key: Key) -> None:
        if (at := self.index_at(key.frame)) is None:
            bisect.insort(self.keys, key)
        else:
            self.keys[at] = key

    def pin(self, frame: float, key_type: int = GENERATED) -> None:
        """Have a key at this frame, without changing the curve's shape."""
        if self.index_at(frame) is None:
            slope = (self.at(frame + 0.005) - self.at(frame - 0.005)) / 0.01
            before = self.keys[max(bisect.bisect(self.keys, (frame,)) - 1, 0)]
            self.put(Key(frame, self.at(frame), key_type, interpolation=before.interpolation).sloped(slope))

    def at(self, frame: float) -> float:
        after = bisect.bisect(self.keys, frame, key=lambda key: key.frame)
        if after in (0, len(self.keys)):
            return self.keys[max(after - 1, 0)].value
        start, end = self.keys[after - 1 : after + 1]
        span = end.frame - start.frame
        share = (frame - start.frame) / span
        if start.interpolation != BEZIER:
            return start.value + (start.interpolation != CONSTANT) * share * (end.value - start.value)
        low, high = 0.0, 1.0
        for _ in range(36):
            t = (low + high) / 2
            low, high = (t, high) if _bezier(0, start.reach_out, 1 - end.reach_in, 1, t) < share else (low, t)
        leaving, arriving = start.slope_out * start.reach_out * span, end.slope_in * end.reach_in * span
        return _bezier(start.value, start.value + leaving, end.value - arriving, end.value, low)

    def write(self) -> None:
        if self.keys == self._written:
            return
        self._written, points = list(self.keys), self.fcurve.keyframe_points
        frames, values, types, slope_in, slope_out, reach_in, reach_out, kinds, easings = np.array(
            self.keys
        ).T
        before, after = _gaps(frames)
        before, after = before * reach_in, after * reach_out
        points.clear()
        points.add(len(frames))
        handles = np.where(np.isclose(slope_in, slope_out, 1e-3, 1e-7), ALIGNED, FREE)
        choices = {"type": types, "interpolation": kinds, "easing": easings}
        for name, column in (choices | {"handle_left_type": handles, "handle_right_type": handles}).items():
            set_choices(self.fcurve, name, column)
        for name, pairs in (
            ("co", (frames, values)),
            ("handle_left", (frames - before, values - before * slope_in)),
            ("handle_right", (frames + after, values + after * slope_out)),
        ):
            points.foreach_set(name, np.column_stack(pairs).astype(np.float32).ravel())
        self.fcurve.update()


def _bezier(first: float, second: float, third: float, last: float, t: float) -> float:
    return (1 - t) ** 3 * first + 3 * (1 - t) * t * ((1 - t) * second + t * third) + t**3 * last


def _gaps(frames: Array) -> tuple[Array, Array]:
    """The frames from each key to the one before and to the one after. The ends borrow their only gap."""
    gaps = np.pad(np.diff(frames), 1, "edge") if len(frames) > 1 else np.ones(2)
    return np.maximum(gaps[:-1], 1e-3), np.maximum(gaps[1:], 1e-3)


def _read(fcurve: FCurve) -> list[Key]:
    points = fcurve.keyframe_points

    def column(name: str, width: int, kind: type) -> Array:
        values: Array = np.empty((len(points), width), kind)
        points.foreach_get(name, values.ravel())
        return values

    at, left, right = (
        column(it, 2, np.float32).astype(float) for it in ("co", "handle_left", "handle_right")
    )
    types, kinds, easings = (column(it, 1, np.int32)[:, 0] for it in ("type", "interpolation", "easing"))
    arms = at - left, right - at
    slopes = (arm[:, 1] / np.maximum(arm[:, 0], 1e-6) for arm in arms)
    reaches = (np.clip(arm[:, 0] / gap, 0, 1) for arm, gap in zip(arms, _gaps(at[:, 0]), strict=True))
    columns = *at.T, types, *slopes, *reaches, kinds, easings
    return [Key(*row) for row in zip(*(it.tolist() for it in columns), strict=True)]
