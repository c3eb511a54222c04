"""Writing each rotation in the form nearest to the one before, so that nothing spins between two poses."""

import math

import numpy as np

from .curve import Curve
from .draft import Draft

_LEAST_WRAP = math.radians(270)


def take_short_ways(draft: Draft) -> None:
    """The poses stay as they are."""
    for curves in draft.parts():
        if curves[0].property == "rotation_euler":
            for curve in curves:
                _unwrap(curve)
        elif curves[0].property == "rotation_quaternion" and len(curves) == 4:
            _keep_one_sign(curves)


def _unwrap(curve: Curve) -> None:
    """From 170 to -175 degrees is a wrap. From 0 to 360, or from -100 to 100, is meant."""
    values = np.array([key.value for key in curve.keys])
    steps, is_folded = np.diff(values), np.abs(values) <= math.pi + 1e-4
    is_whole_turn = np.abs(np.abs(steps) - math.tau) < 1e-3
    wraps = is_folded[1:] & is_folded[:-1] & (np.abs(steps) > _LEAST_WRAP) & ~is_whole_turn
    if wraps.any():
        values[1:] -= math.tau * np.cumsum(np.sign(steps) * wraps)
        curve.keys = [
            key._replace(value=value) for key, value in zip(curve.keys, values.tolist(), strict=True)
        ]


def _keep_one_sign(curves: list[Curve]) -> None:
    if len({tuple(key.frame for key in curve.keys) for curve in curves}) > 1:
        return
    rows = np.array([[key.value for key in curve.keys] for curve in curves]).T
    signs = np.cumprod([1, *np.where((rows[1:] * rows[:-1]).sum(axis=1) < -1e-6, -1, 1)]).tolist()
    for curve in curves:
        curve.keys = [
            key._replace(value=key.value * sign) for key, sign in zip(curve.keys, signs, strict=True)
        ]
