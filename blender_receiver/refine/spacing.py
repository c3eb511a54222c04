"""Changing the lengths of handles where an even ease is too abrupt, as it is in a move of a few frames."""

from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

import numpy as np

from ..rig.actions import BEZIER
from ..rig.faults.curves import sampled
from ..rig.faults.local import jumps_and_jitter
from ..rig.faults.movement import movements
from ..rig.faults.survey import Survey
from ..vectors import Array
from .curve import SAME_VALUE, Curve

# The handles out of one key and into the next, as shares of the time between them. The mildest come first.
_SPACINGS = (
    (0.25, 0.45),
    (0.45, 0.25),
    (0.2, 0.6),
    (0.6, 0.2),
    (0.45, 0.45),
    (0.2, 0.2),
    (0.1, 0.4),
    (0.4, 0.1),
)
_AROUND = 14
"""The frames on each side of a jump that are looked at."""


def respace(curves: list[Curve], survey: Survey, spared: Collection[str | None] = ()) -> None:
    """No key moves. `survey` gives only the object and its size."""
    by_bone = defaultdict(list)
    for curve in curves:
        if curve.moves() and curve.bone not in spared:
            by_bone[curve.bone].append(curve)
    for own in by_bone.values():
        if not any(curve.is_dense() for curve in own):
            keyed = [key.frame for curve in own for key in curve.keys]
            first, last = min(*keyed, survey.frames[0]), max(*keyed, survey.frames[-1])
            frames = np.arange(np.floor(first), np.ceil(last) + _AROUND).astype(int)
            for frame in _jumps(own, survey, frames):
                _mend(own, survey, frames[np.abs(frames - frame) <= _AROUND], frame)


def _jumps(curves: list[Curve], survey: Survey, frames: Array) -> list[int]:
    for curve in curves:
        curve.write()
    samples = [sampled(curve.fcurve, frames) for curve in curves]
    moves = movements(survey.item, frames, samples, survey.own_size, survey.size)
    return [it.frame for pair in moves.items() for it in jumps_and_jitter(survey.item, *pair, frames, 1)]


def _mend(curves: list[Curve], survey: Survey, frames: Array, frame: int) -> None:
    jumps = _jumps(curves, survey, frames)
    for moment in frame + 0.5, frame - 0.5, frame + 2.5, frame - 2.5:
        spans = [
            (curve, at)
            for curve in curves
            for at, (start, end) in enumerate(pairwise(curve.keys))
            if start.frame <= moment < end.frame
            and start.interpolation == BEZIER
            and abs(end.value - start.value) > SAME_VALUE
        ]
        for leaving, arriving in _SPACINGS if spans else ():
            if frame not in jumps:
                return
            kept = {curve: list(curve.keys) for curve, _ in spans}
            for curve, at in spans:
                curve.keys[at] = curve.keys[at]._replace(reach_out=leaving)
                curve.keys[at + 1] = curve.keys[at + 1]._replace(reach_in=arriving)
            if len(now := _jumps(curves, survey, frames)) < len(jumps):
                jumps = now
            else:
                for curve, keys in kept.items():
                    curve.keys = keys
