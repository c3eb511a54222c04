"""Camera moves that keep a subject in the picture at every frame."""

import math
from typing import NamedTuple

import numpy as np

from ..vectors import UP, Array, about, length
from .subject import Extent

SENSOR_MM = 36.0

_STEADY_HEIGHT = 1.3
"""A tracking camera keeps its height if the subject's rise and fall fit in this many of its heights."""
_MOST_LAG = 0.25
"""How far smoothing may take a tracking camera from the subject, as a share of the subject's size."""


class Framing(NamedTuple):
    """As the options of the same names, with the picture's width over its height."""

    lens: float
    angle: float
    elevation: float
    margin: float
    aspect: float


class Move(NamedTuple):
    locations: Array
    """One for each frame, as are the XYZ Euler `rotations`. A loop has one more, where it starts again."""
    rotations: Array
    distance: float
    depths: tuple[float, float]
    """How near and how far the subject comes."""
    tolerance: float
    """How far keys may stray from `locations`. The distance allows for it."""


def turntable(extent: Extent, framing: Framing, turns: int) -> Move:
    """Even circles about the middle of all the ground that the subject covers."""
    count = len(extent.frames)
    middle = _middle(extent.corners.reshape(-1, 3))
    return _fitted(
        extent, framing, np.tile(middle, (count + 1, 1)), np.linspace(0, math.tau * turns, count + 1)
    )


def track(extent: Extent, framing: Framing, smoothing_frames: float) -> Move:
    """The camera travels with the subject and does not turn."""
    middles, sizes = _middle(extent.corners), np.ptp(extent.corners, axis=1)
    heights = extent.corners[..., 2]
    if np.ptp(heights) <= _STEADY_HEIGHT * sizes[:, 2].max():
        middles[:, 2] = (heights.min() + heights.max()) / 2
    # Behind a small, quick subject the camera would have to stand so far back that it became a speck.
    while True:
        aims = _smoothed(middles, smoothing_frames)
        if length(aims - middles).max() <= _MOST_LAG * length(sizes).max():
            return _fitted(extent, framing, aims, np.zeros(len(aims)))
        smoothing_frames *= 0.7


def _middle(points: Array) -> Array:
    return np.asarray((points.min(axis=-2) + points.max(axis=-2)) / 2)


def _smoothed(rows: Array, frames: float) -> Array:
    """A Gaussian blur. Each end is carried straight on, so that steady travel is followed exactly."""
    reach = int(3 * frames)
    if reach == 0:
        return rows
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    padded = np.pad(rows, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return np.column_stack([np.convolve(column, weights / weights.sum(), "valid") for column in padded.T])


def _fitted(extent: Extent, framing: Framing, aims: Array, turned: Array) -> Move:
    """Look at `aims` from the least distance, the same throughout, that keeps every corner in the margin."""
    pitch = math.radians(90 - framing.elevation)
    yaws = extent.front + math.radians(framing.angle) + turned
    axes = about(UP, yaws) @ about(np.array([1.0, 0, 0]), np.array(pitch))
    count = len(extent.corners)
    seen = (extent.corners - aims[:count, None]) @ axes[:count]
    size = max(float(length(seen).max()), 1e-4)
    tolerance = 0.004 * size
    slope = SENSOR_MM / 2 / framing.lens * (1 - framing.margin / 50)
    slopes = slope * np.array([min(framing.aspect, 1), min(1 / framing.aspect, 1)])
    stand_off = np.maximum(((abs(seen[..., :2]) + 2 * tolerance) / slopes).max(axis=-1), 0.1 * size)
    distance = float((seen[..., 2] + stand_off).max()) + 2 * tolerance
    depths = distance - float(seen[..., 2].max()), distance - float(seen[..., 2].min())
    rotations = np.column_stack((np.full_like(yaws, pitch), np.zeros_like(yaws), yaws))
    return Move(aims + distance * axes[..., 2], rotations, distance, depths, tolerance)
