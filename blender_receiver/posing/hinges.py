"""The ways in which fingers and thumbs turn, and how far. Everything is in hand space."""

from typing import NamedTuple

import numpy as np

from ..vectors import Array, about, across, signed_angle, turned, unit
from .hand import Digit

_ALONG, _TO_THUMB, _OUT = np.eye(3)

# The least, the most and the usual degrees in a loose fist, from a flat hand.
_FINGER_BENDS = (-15, 95, 65), (0, 110, 85), (0, 80, 50)
_SPREAD, _SPREAD_STIFFNESS = (-14, 14, 0), 6
_THUMB_ACROSS, _THUMB_AWAY, _THUMB_ROLL = (-10, 115, 65), (10, 80, 42), (-40, 40, 0)
_THUMB_BENDS = (-10, 65, 30), (-10, 80, 35)


class Hinge(NamedTuple):
    joint: int
    axis: Array
    degrees: Array
    """The least, the most and the usual turn from rest."""
    stiffness: float


def hinges_of(name: str, digit: Digit) -> list[Hinge]:
    """Those of one joint are listed from the palm outwards."""
    return _thumb(digit) if name == "thumb" else _finger(digit)


def _hinge(
    joint: int, axis: Array, degrees: tuple[int, ...], at_rest: Array | float, stiffness: float
) -> Hinge:
    return Hinge(joint, axis, np.array(degrees) - np.degrees(at_rest), stiffness)


def _own_axis(digit: Digit, joint: int, axis: Array, within_degrees: float) -> Array:
    """The bone's own axis if one is near, since that is the hinge that the skin was made for."""
    cosines = digit.bone_axes[joint] @ axis
    nearest = np.abs(cosines).argmax()
    is_near = abs(cosines[nearest]) > np.cos(np.radians(within_degrees))
    return np.asarray(digit.bone_axes[joint, nearest] * np.sign(cosines[nearest])) if is_near else axis


def _finger(digit: Digit) -> list[Hinge]:
    # Fingers that rest fanned out come together as they close.
    fan = np.arcsin(digit.directions[0] @ _TO_THUMB)
    hinges, before = [_hinge(0, _OUT, _SPREAD, 0.7 * fan, _SPREAD_STIFFNESS)], _ALONG
    for joint, direction in enumerate(digit.directions):
        axis = _own_axis(digit, joint, unit(across(-_TO_THUMB, direction)), 30)
        hinges.append(_hinge(joint, axis, _FINGER_BENDS[joint], signed_angle(before, direction, axis), 1))
        if joint == 0:
            hinges.append(_hinge(0, np.cross(axis, direction), _SPREAD, 0, _SPREAD_STIFFNESS))
        before = direction
    return hinges


def _thumb(digit: Digit) -> list[Hinge]:
    """Its base swings across the palm and away from the fingers, and its other joints bend towards them."""
    base = digit.directions[0]
    around = unit(np.cross(_ALONG, base + 1e-3 * _TO_THUMB))
    hinges = [
        _hinge(0, _ALONG, _THUMB_ACROSS, np.arctan2(base[2], base[1]), 0.7),
        _hinge(0, around, _THUMB_AWAY, np.arccos(base[0]), 0.7),
        _hinge(0, base, _THUMB_ROLL, 0, 1.5),
    ]
    for joint, direction in enumerate(digit.directions[1:], 1):
        usual = turned(about(direction, np.radians(-20)), unit(across(-around, direction)))
        axis = _own_axis(digit, joint, usual, 45)
        bent = signed_angle(digit.directions[joint - 1], direction, axis)
        hinges.append(_hinge(joint, axis, _THUMB_BENDS[joint - 1], bent, 0.7))
    return hinges


def joint_turns(digit: Digit, hinges: list[Hinge], degrees: Array) -> Array:
    """For each row of `degrees`, each joint's own turn."""
    turns = np.tile(np.eye(3), (len(degrees), len(digit.joints), 1, 1))
    each = about(np.array([hinge.axis for hinge in hinges]), np.radians(degrees))
    for index, hinge in enumerate(hinges):
        turns[:, hinge.joint] = turns[:, hinge.joint] @ each[:, index]
    return turns


def skin_matrices(digit: Digit, turns: Array) -> Array:
    """What `Skin.posed` takes."""
    matrices = np.tile(np.eye(4), (len(turns), len(digit.joints) + 1, 1, 1))
    matrices[:, 1:, :3, :3], matrices[:, 1:, :3, 3] = turns, digit.joints - turned(turns, digit.joints)
    for joint in range(1, len(digit.joints)):
        matrices[:, joint + 1] = matrices[:, joint] @ matrices[:, joint + 1]
    return matrices[:, :, :3]
