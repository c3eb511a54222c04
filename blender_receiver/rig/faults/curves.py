"""An Action's curves as numbers, and the three ratios."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from bpy.types import FCurve

from ...errors import Refusal
from ...progress import counted
from ...scene.timeline import MOST_FRAMES
from ...vectors import Array, without_flips
from ..actions import CONSTANT, LINEAR, bone_and_property
from ..subject import Subject

_MOST_SAMPLES = 20_000_000
_NOTICEABLE = 0.01
"""The smallest overshoot that counts, as a share of a curve's range."""


@dataclass(eq=False)
class SampledCurve:
    bone: str | None
    property: str
    index: int
    key_frames: Array
    key_values: Array
    interpolations: Array
    samples: Array
    """The curve's value at each of the Action's frames."""
    is_cyclic: bool

    def is_animated(self) -> bool:
        return bool(max(np.ptp(self.samples), np.ptp(self.key_values)) > 1e-5)


class Sampled(NamedTuple):
    frames: Array
    """The whole frames that the keys span."""
    curves: list[SampledCurve]
    is_baked: bool


def is_cyclic(curve: FCurve) -> bool:
    return any(it.type == "CYCLES" and not it.mute for it in curve.modifiers)


def sampled(curve: FCurve, frames: Array) -> SampledCurve:
    points = curve.keyframe_points
    keys, kinds = np.empty((len(points), 2), np.float32), np.empty(len(points), np.int32)
    points.foreach_get("co", keys.ravel())
    points.foreach_get("interpolation", kinds)
    samples = np.array([curve.evaluate(frame) for frame in frames.tolist()])
    target = *bone_and_property(curve.data_path), curve.array_index
    return SampledCurve(*target, keys[:, 0], keys[:, 1], kinds, samples, is_cyclic(curve))


def read_curves(subject: Subject) -> Sampled:
    fcurves = subject.curves()
    ends = [end for curve in fcurves for end in curve.range()]
    frames = np.arange(np.floor(min(ends)), np.ceil(max(ends)) + 1).astype(int)
    if len(frames) * len(fcurves) > _MOST_SAMPLES or len(frames) > MOST_FRAMES:
        raise Refusal(
            f'"{subject.action.name}" has {len(fcurves):,} curves over {len(frames):,} frames, and the limit '
            f"is {_MOST_SAMPLES:,} values and {MOST_FRAMES:,} frames. Work on it in parts"
        )
    curves = [sampled(curve, frames) for curve in counted("Reading curves", fcurves)]
    if is_baked := _is_baked(curves):
        _smooth_steps(frames, curves)
    return Sampled(frames, curves, is_baked)


def _is_baked(curves: list[SampledCurve]) -> bool:
    """A bake or a recording has constant keys on its pips, which are closer than any that a person sets."""
    animated = [curve for curve in curves if curve.is_animated()]
    if not animated or np.mean(np.concatenate([it.interpolations for it in animated]) == CONSTANT) < 0.95:
        return False
    frames = np.unique(np.concatenate([curve.key_frames for curve in animated]))
    is_between_frames = np.abs(frames - frames.round()) > 0.005
    return bool(len(frames) >= 12 and np.median(np.diff(frames)) < 2 and is_between_frames.mean() > 0.4)


def _smooth_steps(frames: Array, curves: list[SampledCurve]) -> None:
    """Average each frame's pips. One frame has five and the next six, which would look like jitter."""
    by_property = defaultdict(list)
    for curve in curves:
        by_property[curve.bone, curve.property].append(curve)
    first, last = min(it.key_frames[0] for it in curves), max(it.key_frames[-1] for it in curves)
    # At the ends there are too few pips to average, so the movement is carried straight on.
    inner = np.flatnonzero((frames - 0.5 >= first) & (frames + 0.5 <= last))
    if len(inner) < 2:
        return
    for (_, name), parts in by_property.items():
        times = np.unique(np.concatenate([[first, last], *(part.key_frames for part in parts)]))
        held = [
            it.key_values[np.maximum(np.searchsorted(it.key_frames, times, "right") - 1, 0)] for it in parts
        ]
        rows = np.column_stack(held).astype(float)
        if name == "rotation_euler":
            rows = np.unwrap(rows, axis=0)
        elif name == "rotation_quaternion" and len(parts) == 4:
            rows = without_flips(rows)
        for part, values in zip(parts, rows.T, strict=True):
            area = np.concatenate(([0], np.cumsum(values[:-1] * np.diff(times))))
            means = np.interp(frames[inner] + 0.5, times, area) - np.interp(frames[inner] - 0.5, times, area)
            padding = inner[0], len(frames) - 1 - inner[-1]
            part.samples = np.pad(means, padding, "reflect", reflect_type="odd")


def ratios(curves: list[SampledCurve]) -> dict[str, float]:
    animated = [curve for curve in curves if curve.is_animated()]
    timings = Counter(curve.key_frames.round(2).tobytes() for curve in animated)
    in_unison = sum(count for count in timings.values() if count - 1 > (len(animated) - 1) / 2)
    linear = sum(int((curve.interpolations == LINEAR).sum()) for curve in curves)
    shares = {
        "linear_ratio": linear / max(sum(len(curve.key_frames) for curve in curves), 1),
        "keyframe_unison_ratio": in_unison / max(len(animated), 1),
        "overshoot_ratio": sum(_overshoots(curve.samples) for curve in animated) / max(len(animated), 1),
    }
    return {name: round(share, 4) for name, share in shares.items()}


def _overshoots(samples: Array) -> bool:
    """Whether the curve passes its final value, and then returns to it in a smaller swing."""
    away = samples - samples[-1]
    away = away[np.abs(away) > _NOTICEABLE * np.ptp(samples)]
    swings = np.split(np.abs(away), np.flatnonzero(np.diff(np.sign(away))) + 1)
    return len(swings) > 1 and bool(swings[-1].max() < (1 - _NOTICEABLE) * swings[-2].max())
