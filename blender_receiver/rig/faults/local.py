"""Faults of one bone's own movement, or of a pair's."""

import re
from collections.abc import Iterator

import bpy
import numpy as np
from bpy.types import Object

from ...vectors import Array, dot, length, runs
from ..figure import FINGERS, SIDES, Humanoid, control_of, finger_roles, is_rigify
from .curves import SampledCurve
from .finding import Finding
from .movement import DEGREES_PER_FIGURE, Movement

LONGEST_HOLD = 6
_SHORTEST_TWINNING = 6
# In degrees, or degrees a frame.
_LEAST_JUMP = 1.0
_LEAST_JITTER = 0.5
_LEAST_SPEED = 0.05
_MOST_OFF_AXIS = 10

# For controls, and for the bones of a rig that is no person.
_FINGER = re.compile("finger|thumb|index|middle|(?<![a-z])ring|pinky", re.I)
_LEFT = re.compile(r"left|^l[._ -]|[._ -]l(\.\d+)?$", re.I)

Movements = dict[str | None, Movement]


def frozen_holds(
    item: Object, bone: str | None, movement: Movement, frames: Array, is_baked: bool
) -> Iterator[Finding]:
    for run in runs(movement.still):
        # A bake keys every bone at both its ends, also one that starts late or stops early.
        is_padding = is_baked and (run.start <= 1 or run.stop >= len(frames) - 2)
        if len(run) > LONGEST_HOLD and not is_padding:
            text = f"{bone or item.name} is quite still for {len(run)} frames"
            yield Finding("frozen_hold", bone, int(frames[run.start]), text, {"frames": len(run)})


def jumps_and_jitter(
    item: Object, bone: str | None, movement: Movement, frames: Array, size_in_cm: float
) -> Iterator[Finding]:
    name, change = bone or item.name, np.diff(movement.velocity, axis=0)
    for run in runs(_jumps(length(change))):
        first = change[run.start]
        turning, moving = float(length(first[[0, 1, 2, 6]])), float(length(first[3:6]))
        unit, amount = (
            ("degrees", turning) if turning > moving else ("cm", moving * size_in_cm / DEGREES_PER_FIGURE)
        )
        text = f"{name} changes speed at once, by {amount:.1f} {unit} a frame"
        yield Finding("velocity_jump", bone, int(frames[run.start + 1]), text, {unit: round(amount, 1)})
    reverses = (dot(change[1:], change[:-1]) < 0) & (
        np.minimum(length(change[1:]), length(change[:-1])) > _LEAST_JITTER
    )
    for run in runs(reverses):
        if len(run) > 1:
            text = f"{name} shakes for {len(run)} frames"
            yield Finding("jitter", bone, int(frames[run.start + 1]), text, {"frames": len(run)})


def _jumps(changes: Array) -> Array:
    """Changes of velocity far above their neighbours. The largest neighbour is ignored: a pop makes two."""
    padded = np.pad(changes, 2, "reflect" if len(changes) else "constant")
    neighbours = np.sort([padded[shift : shift + len(changes)] for shift in (0, 1, 3, 4)], axis=0)
    return np.asarray(changes > np.maximum(3 * neighbours[-2], _LEAST_JUMP))


def euler_wraps(item: Object, curves: list[SampledCurve]) -> Iterator[Finding]:
    for curve in curves:
        if curve.property == "rotation_euler":
            steps, axis = np.degrees(np.abs(np.diff(curve.key_values))), "XYZ"[curve.index % 3]
            for key in np.flatnonzero(steps > 180.01):
                frame, degrees = round(float(curve.key_frames[key + 1])), round(float(steps[key]), 1)
                text = f"{curve.bone or item.name} spins {degrees:.0f} degrees about {axis} between two keys"
                yield Finding("euler_wrap", curve.bone, frame, text, {"axis": axis, "degrees": degrees})


def fingers_off_axis(
    armature: Object, body: Humanoid | None, moves: Movements, frames: Array
) -> Iterator[Finding]:
    for bone, hinge in _finger_hinges(armature, body).items():
        off = _off_axis(moves[bone].quaternions, hinge) if bone in moves else np.zeros(0)
        for run in runs(off > _MOST_OFF_AXIS):
            worst = run.start + int(np.argmax(off[run]))
            degrees = round(float(off[worst]), 1)
            text = f"{bone} bends {degrees:.0f} degrees off its hinge"
            yield Finding("finger_off_axis", bone, int(frames[worst]), text, {"degrees": degrees})


def twinning(
    armature: Object, body: Humanoid | None, moves: Movements, frames: Array, excused: dict[str, Array]
) -> Iterator[Finding]:
    """`excused` has the frames in which a bone may move as its twin does."""
    across = body.facing.left if body else np.array([1.0, 0, 0])
    for left, right in twins(armature, body):
        if {left, right} <= moves.keys():
            for run in runs(_mirrored(moves[left], moves[right], across) & ~excused.get(left, np.False_)):
                if len(run) >= _SHORTEST_TWINNING:
                    text = f"{left} and {right} mirror each other for {len(run)} frames"
                    details = {"twin": right, "frames": len(run)}
                    yield Finding("twinning", left, int(frames[run.start]), text, details)


def _finger_hinges(armature: Object, body: Humanoid | None) -> dict[str, Array]:
    """The local axis that each finger joint bends about. Knuckles also spread, so they are left out."""
    bones, own_x = armature.data.bones, np.array([1.0, 0, 0])
    if body is None:
        fingers = {bone.name for bone in bones if _FINGER.search(bone.name)}
        return {name: own_x for name in fingers if bones[name].parent and bones[name].parent.name in fingers}
    hinges = {}
    for side in SIDES:
        for finger in FINGERS if is_rigify(armature) else FINGERS[1:]:  # Elsewhere a thumb's axis is unknown.
            for role in body.roles.keys() & finger_roles(finger, side)[1:]:
                if (name := control_of(armature, body, role)) in bones:
                    palm_width = np.array(bones[name].matrix_local)[:3, :3].T @ body.palms[side].axes[:, 1]
                    nearest = np.eye(3)[np.argmax(np.abs(palm_width))]
                    is_aligned = abs(nearest @ palm_width) > 0.97
                    hinges[name] = own_x if is_rigify(armature) else nearest if is_aligned else palm_width
    return hinges


def _off_axis(quaternions: Array, hinge: Array) -> Array:
    about_hinge = np.hypot(quaternions[:, 0], quaternions[:, 1:] @ hinge)
    return np.asarray(np.degrees(2 * np.arccos(np.minimum(about_hinge, 1))))


def twins(armature: Object, body: Humanoid | None) -> set[tuple[str, str]]:
    """Each left bone with its right one: by Blender's own rule for names, and by the parts of a person."""
    pairs = set()
    for bone in armature.pose.bones:
        namespace, colon, own = bone.name.rpartition(":")
        if _LEFT.search(own) and (other := bpy.utils.flip_name(own)) != own:
            pairs.add((bone.name, namespace + colon + other))
    for left in body.roles if body else ():
        if body and left.endswith(".L") and (right := f"{left[:-1]}R") in body.roles:
            pairs.add((control_of(armature, body, left), control_of(armature, body, right)))
    return pairs


def _mirrored(left: Movement, right: Movement, across: Array) -> Array:
    """The frames in which each moves as the other's reflection, and the holds between two such moves."""
    mirror = np.eye(3) - 2 * np.outer(across, across)
    reflected = np.hstack(
        (-right.velocity[:, :3] @ mirror, right.velocity[:, 3:6] @ mirror, right.velocity[:, 6:])
    )
    speed = np.maximum(length(left.velocity), length(reflected))
    mirrored = np.asarray((speed > _LEAST_SPEED) & (length(left.velocity - reflected) < 0.1 * speed))
    for hold in runs(speed <= _LEAST_SPEED):
        if hold.start > 0 and hold.stop < len(speed) and mirrored[hold.start - 1] and mirrored[hold.stop]:
            mirrored[hold] = True
    return mirrored
