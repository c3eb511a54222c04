"""Vectors and rotation matrices, singly or one for each frame along the first axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UP: Array = np.array([0.0, 0.0, 1.0])


def length(vector: Array) -> Array:
    return np.asarray(np.linalg.norm(vector, axis=-1))


def unit(vector: Array) -> Array:
    return np.asarray(vector / np.maximum(length(vector), 1e-12)[..., None])


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.sum(first * second, axis=-1))


def degrees_between(first: Array, second: Array) -> Array:
    return np.asarray(np.degrees(np.arctan2(length(np.cross(first, second)), dot(first, second))))


def across(vector: Array, axis: Array) -> Array:
    """The part of `vector` at right angles to `axis`."""
    axis = unit(axis)
    return np.asarray(vector - axis * dot(vector, axis)[..., None])


def turned(turn: Array, vector: Array) -> Array:
    return np.asarray((turn @ vector[..., None])[..., 0])


def placed(matrix: Any, points: Array) -> Array:
    """The points, moved by one 4 by 4 matrix."""
    rows = np.array(matrix)
    return np.asarray(points @ rows[:3, :3].T + rows[:3, 3])


def inverse(turn: Array) -> Array:
    return np.swapaxes(turn, -1, -2)


def axes(first: Array, second: Array) -> Array:
    """The rotation whose first column is along `first`, and whose second is as near `second` as can be."""
    first, second = np.broadcast_arrays(unit(first), second)
    second = unit(across(second, first))
    return np.stack((first, second, np.cross(first, second)), axis=-1)


def from_quaternion(quaternion: Array) -> Array:
    w, x, y, z = np.moveaxis(unit(quaternion), -1, 0)
    rows = (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )
    return np.stack([np.stack(row, axis=-1) for row in rows], axis=-2)


def without_flips(quaternions: Array) -> Array:
    """A quaternion and its negative are one rotation. Each row gets the sign nearest to the row before."""
    flips = np.where(dot(quaternions[1:], quaternions[:-1]) < 0, -1, 1)
    return np.asarray(quaternions * np.cumprod(np.append(1, flips))[:, None])


def about(axis: Array, radians: Array) -> Array:
    half = np.asarray(radians)[..., None] / 2
    imaginary = unit(axis) * np.sin(half)
    real = np.broadcast_to(np.cos(half), (*imaginary.shape[:-1], 1))
    return from_quaternion(np.concatenate((real, imaginary), axis=-1))


def signed_angle(start: Array, end: Array, axis: Array) -> Array:
    """The angle about `axis` from `start` to `end`, in radians."""
    start, end = across(start, axis), across(end, axis)
    return np.asarray(np.arctan2(dot(np.cross(start, end), unit(axis)), dot(start, end)))


def nearest_rotation(matrix: Array) -> Array:
    """Takes scale out of a matrix, and makes a weighted sum of rotations their blend."""
    left, _, right = np.linalg.svd(matrix)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)


def runs(flags: Array) -> list[range]:
    """Each stretch of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate(([0], np.asarray(flags, int), [0]))))
    return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
