"""`block`: stepped keys on every channel at each story pose."""

import bisect
import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..rig.actions import CONSTANT
from ..vectors import Array, dot, length
from .curve import BREAKDOWN, EXTREME, GENERATED, Curve, Key
from .draft import Draft
from .rotations import take_short_ways

_NEAREST_POSES = 3
"""Keys that are fewer frames apart, on different curves, are one pose that has been offset."""
_NEAREST_IN_MOCAP = 5
_MOCAP_TOLERANCE = 0.3
"""How far mocap may stray from a line between two story poses: 17 degrees, or 30 cm."""


def block(draft: Draft, frames: Sequence[float]) -> None:
    take_short_ways(draft)
    frames = sorted(set(frames)) or _with_quarter_turns(draft, _story_frames(draft))
    poses = {curve: sample(curve, frames) for curve in draft.curves}
    key_poses(draft, frames, poses, [None] * len(frames))


def key_poses(
    draft: Draft, frames: Sequence[float], poses: dict[Curve, list[float]], types: Sequence[int | None]
) -> None:
    """Replace all keys. A pose whose type is not given gets it from the movement."""
    for curve, values in poses.items():
        # These keys already have the repeats in them.
        if curve.is_cyclic and (curve.keys[0].frame, curve.keys[-1].frame) != (frames[0], frames[-1]):
            for modifier in [it for it in curve.fcurve.modifiers if it.type == "CYCLES"]:
                curve.fcurve.modifiers.remove(modifier)
            curve.is_cyclic = False
        curve.keys = [Key(*pair, interpolation=CONSTANT) for pair in zip(frames, values, strict=True)]
    take_short_ways(draft)
    rows = _comparable(draft, {curve: [key.value for key in curve.keys] for curve in draft.curves})
    kinds = [given or _type_of(rows, at) for at, given in enumerate(types)]
    for curve in poses:
        curve.keys = [key._replace(type=kind) for key, kind in zip(curve.keys, kinds, strict=True)]


def sample(curve: Curve, frames: Sequence[float]) -> list[float]:
    """Without noise and the like, since those modifiers stay on the curve."""
    curve.write()
    modifiers = [it for it in curve.fcurve.modifiers if it.type != "CYCLES" and not it.mute]
    for modifier in modifiers:
        modifier.mute = True
    values = [curve.fcurve.evaluate(frame) for frame in frames]
    for modifier in modifiers:
        modifier.mute = False
    return values


def _story_frames(draft: Draft) -> list[float]:
    curves = [curve for curve in draft.curves if curve.is_animated()] or draft.curves
    if any(curve.is_dense() for curve in curves):
        return _poses_of_mocap(draft, curves)
    keyed = [{round(key.frame, 3) for key in it.keys if key.type != GENERATED} for it in curves]
    keyed = keyed if any(keyed) else [{round(key.frame, 3) for key in it.keys} for it in curves]
    counts = Counter(frame for frames in keyed for frame in frames)
    chosen: list[float] = []
    for frame in sorted(counts, key=lambda it: (-counts[it], it)):
        near = [other for other in chosen if abs(other - frame) < _NEAREST_POSES]
        is_end = frame == max(counts)
        if is_end or all(any({frame, other} <= frames for frames in keyed) for other in near):
            chosen.append(frame)
    return sorted(chosen)


def _poses_of_mocap(draft: Draft, curves: list[Curve]) -> list[float]:
    """Split the take again and again, where it strays furthest from a line between the poses so far."""
    first, last = min(it.keys[0].frame for it in curves), max(it.keys[-1].frame for it in curves)
    frames = [first, *range(math.floor(first) + 1, math.ceil(last)), last]
    rows = _comparable(draft, {curve: sample(curve, frames) for curve in curves})

    def furthest(start: int, end: int) -> int | None:
        line = np.linspace(rows[start], rows[end], end - start + 1)
        strays = np.abs(rows[start : end + 1] - line)[_NEAREST_IN_MOCAP:-_NEAREST_IN_MOCAP]
        is_needed = strays.max(initial=0) > _MOCAP_TOLERANCE
        return start + _NEAREST_IN_MOCAP + int(np.argmax(length(strays))) if is_needed else None

    chosen, waiting = [0, len(frames) - 1], [(0, len(frames) - 1)]
    while waiting:
        start, end = waiting.pop()
        if middle := furthest(start, end):
            bisect.insort(chosen, middle)
            waiting += [(start, middle), (middle, end)]
    # An early split may have been made needless by later ones.
    for index in chosen[1:-1]:
        at = chosen.index(index)
        if chosen[at + 1] - chosen[at - 1] > 2 * _NEAREST_IN_MOCAP and not furthest(
            chosen[at - 1], chosen[at + 1]
        ):
            del chosen[at]
    return [float(frames[index]) for index in chosen]


def _with_quarter_turns(draft: Draft, frames: list[float]) -> list[float]:
    """A spin of over half a turn needs breakdowns, or nothing says which way it goes."""
    eulers = [it for it in draft.curves if it.property == "rotation_euler"]
    turns = np.abs(np.diff([sample(curve, frames) for curve in eulers] or [[0.0] * len(frames)])).max(axis=0)
    added: set[float] = set()
    for (start, end), turn in zip(pairwise(frames), turns, strict=True):
        if turn > math.radians(180.01):
            count = min(math.ceil(turn / (math.pi / 2) - 1e-3), int(end - start))
            added.update(np.linspace(start, end, count + 1)[1:-1].round().tolist())
    return sorted({*frames, *added})


def _comparable(draft: Draft, values: dict[Curve, list[float]]) -> Array:
    """A row for each frame, in which a radian and a metre are about as long."""
    metres = max(map(abs, draft.item.scale)) if draft.item.pose else 1
    columns = []
    for curve, column in values.items():
        weights = {"rotation_quaternion": 2, "lens": 0.02, "location": metres if curve.bone else 1}
        is_setting = not curve.property.startswith(("rotation", "scale")) and curve.property not in weights
        weight = 0.3 / max(np.ptp(column), 1e-9) if is_setting else weights.get(curve.property, 1)
        columns.append(np.array(column) * weight)
    return np.column_stack(columns)


def _type_of(rows: Array, at: int) -> int:
    """A breakdown is passed on the way from one pose to another. At an extreme, movement stops or turns."""
    if at in (0, len(rows) - 1):
        return EXTREME
    before, after = rows[at] - rows[at - 1], rows[at + 1] - rows[at]
    return BREAKDOWN if dot(before, after) > 0.5 * length(before) * length(after) + 1e-9 else EXTREME
