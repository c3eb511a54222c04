"""Putting a palm on a socket. It sets the FK controls themselves, so no constraint is ever added.

A socket is held as a pistol's grip is: the fingers point along its -Y, and the thumb is up its Z.
"""

import re

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..formats.binary import ask
from ..rig.figure import ARM, Humanoid, PosedBody, control_of, is_rigify
from ..vectors import UP, Array, about, axes, from_quaternion, inverse, length, nearest_rotation

HAND_IN_SOCKET = axes(np.array([0.0, -1.0, 0.0]), UP)


def frame(place: Array, turn: Array) -> Matrix:
    return Matrix.LocRotScale(place, Matrix(turn), None)


def grip_frame(armature: Object, body: Humanoid, side: str) -> Matrix:
    """Where a socket is in the scene when this hand holds it."""
    posed = PosedBody(armature, body)
    return frame(
        posed.palm(side), posed.turn(f"hand.{side}") @ body.palms[side].axes @ inverse(HAND_IN_SOCKET)
    )


def arm_controls(armature: Object, body: Humanoid, side: str) -> list[str]:
    """The bones from the chest to the hand. Storing them all keeps the hands together over any dance."""
    if is_rigify(armature):
        roles = [role for part in ("shoulder", *ARM) if (role := f"{part}.{side}") in body.roles]
        tweaks = re.compile(rf"(upper_arm|forearm|hand)_tweak\.{side}(\.\d+)?")
        controls = [control_of(armature, body, role) for role in roles]
        return controls + [bone.name for bone in armature.pose.bones if tweaks.fullmatch(bone.name)]
    own, other = (armature.data.bones[body.roles[f"hand.{it}"]] for it in (side, "L" if side == "R" else "R"))
    return [bone.name for bone in (own, *own.parent_recursive) if bone not in other.parent_recursive]


def reach(
    armature: Object, body: Humanoid, side: str, seat: Array, socket: Matrix, elbow: Matrix, player: str
) -> None:
    """Put `seat`, a point of the resting hand, on `socket` or as near as the arm goes.

    The elbow bends towards `elbow`.
    """
    into_armature = armature.matrix_world.inverted_safe()
    palm = np.array(into_armature @ socket)
    palm[:3, :3] = nearest_rotation(palm[:3, :3]) @ HAND_IN_SOCKET
    palm[:3, 3] += palm[:3, :3] @ inverse(body.palms[side].axes) @ (body.palms[side].middle - seat)
    controls = [armature.pose.bones[control_of(armature, body, f"{part}.{side}")] for part in ARM]
    goal = {
        "is_left": side == "L",
        "shoulder": controls[0].head[:],
        "palm": palm.ravel().tolist(),
        "elbow": (into_armature @ elbow).translation[:],
        # Rigify itself spreads the wrist's twist along the forearm.
        "forearm_roll": 0 if is_rigify(armature) else 0.5,
    }
    turns, _ = ask(player, print, "reach", armature=body.description, goal=goal)
    for control, turn in zip(controls, from_quaternion(np.array(turns)), strict=True):
        control.matrix = frame(np.array(control.head), turn @ np.array(control.bone.matrix_local)[:3, :3])
        control.location, control.scale = (0, 0, 0), (1, 1, 1)
        bpy.context.view_layer.update()


def first_targets(
    armature: Object, body: Humanoid, side: str, to_foregrip: Array | None
) -> dict[str, Matrix]:
    """The starting targets: the prop is before the chest, as near to forwards as both hands can reach."""
    posed, support = PosedBody(armature, body), "L" if side == "R" else "R"
    facing = posed.facing()
    shoulders = {each: posed.at(f"upper_arm.{each}") for each in "LR"}
    arm = length(np.diff([posed.at(f"{part}.{side}") for part in ARM], axis=0)).sum()
    outward = {"L": facing.left, "R": -facing.left}
    square = np.column_stack((facing.left, -facing.forward, facing.up))
    ahead = arm * (0.68 * facing.forward - 0.3 * facing.up)
    grip = frame(shoulders[side] + ahead, square)
    if to_foregrip is not None:
        choices = []
        for degrees in range(-90, 91, 15):
            turn = about(facing.up, np.radians(degrees)) @ square
            place = (shoulders["L"] + shoulders["R"]) / 2 + ahead - turn @ to_foregrip / 2
            spans = length(
                np.array([place - shoulders[side], place + turn @ to_foregrip - shoulders[support]])
            )
            crossed = max((turn @ to_foregrip) @ outward[side], 0)
            strain = (
                np.maximum(spans - 0.95 * arm, 0).sum() + np.maximum(0.6 * arm - spans, 0).sum() + crossed
            ) / arm
            choices.append((strain + abs(degrees) / 900, degrees, frame(place, turn)))
        grip = min(choices)[2]
    elbows = {
        name: frame(
            shoulders[each] + arm * (0.4 * outward[each] - 0.7 * facing.up - 0.1 * facing.forward), square
        )
        for name, each in (("elbow", side), ("support-elbow", support))
    }
    return {"grip": grip, "elbow": elbows["elbow"]} | ({} if to_foregrip is None else elbows)
