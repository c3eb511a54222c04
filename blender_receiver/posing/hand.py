"""A hand's joints and skin, apart from Blender, so that thousands of poses can be tried.

In hand space, X is along the fingers, Y across to the thumb, and Z out of the palm, so a right hand is
mirrored. The origin is the palm that `Humanoid` gives, and the unit is half of the hand's length.
"""

from typing import NamedTuple

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..rig.figure import FINGERS, Humanoid, finger_roles
from ..vectors import Array, length, unit
from .skin import HandMesh, Skin

_HAND_PER_FOREARM, _USUAL_METRES = 0.36, 0.1
_FINE_SPACING, _COARSE_SPACING = 0.025, 0.07
_BEADS = 7
_LEAST_WEIGHT, _JOINED_SHARE = 0.15, 0.25


def _hand_size(body: Humanoid, side: str) -> float:
    """Half of the hand's length, in the armature's units. That is usually from the wrist to the knuckles."""
    wrist, halves = body.rest(f"hand.{side}")[:3, 3], []
    for name in FINGERS[1:]:
        if joints := [body.rest(it)[:3, 3] for it in finger_roles(name, side) if it in body.roles]:
            bones = length(np.diff([wrist, *joints], axis=0))
            halves.append(max(bones[0], (bones.sum() + bones[-1]) / 2))  # The tip is like the bone before it.
    usual = _HAND_PER_FOREARM * length(wrist - body.rest(f"forearm.{side}")[:3, 3])
    return float(np.mean(halves) if any(halves) else usual)


def hand_scale(body: Humanoid) -> float:
    """How large the hands are in the scene, with 1 for a grown person's."""
    return _hand_size(body, "R") * float(body.description["metres"]) / _USUAL_METRES


class Digit(NamedTuple):
    """A finger or a thumb, at rest."""

    roles: list[str]
    joints: Array
    directions: Array
    """From each joint towards the tip."""
    bone_axes: Array
    fine: Skin
    coarse: Skin
    beads: Skin
    """A row of balls that stands for the digit, from its base to its tip."""
    radii: Array
    joined: list[str]
    """The fingers that it must move with."""


class Hand:
    """Make it while the armature is at rest."""

    def __init__(self, armature: Object, body: Humanoid, side: str, meshes: list[Object]) -> None:
        self._armature, self._body = armature, body
        chains = {name: [it for it in finger_roles(name, side) if it in body.roles] for name in FINGERS}
        self._chains = {name: roles for name, roles in chains.items() if roles}
        self._fingers = {name: roles for name, roles in self._chains.items() if name != "thumb"}
        self._roles = [f"hand.{side}", *(role for roles in self._chains.values() for role in roles)]

        palm, wrist = body.palms[side], body.rest(f"hand.{side}")[:3, 3]
        self.size = _hand_size(body, side)
        """In the armature's units."""
        self.metres = self.size * float(body.description["metres"])
        self.axes = palm.axes * (1, 1, 1 if side == "L" else -1)
        self.into_armature = np.eye(4)
        self.into_armature[:3] = np.column_stack((self.axes * self.size, palm.middle))
        self.knuckles = float(self._place(wrist)[0]) + 1

        self.mesh = HandMesh(armature, meshes, [body.roles[role] for role in self._roles], self._space)
        skin = self.mesh.skin
        columns = {name: [self._roles.index(it) for it in roles] for name, roles in self._chains.items()}
        pulls = {name: skin.parts[:, own, 3].sum(axis=1) for name, own in columns.items()}
        # The ball of the thumb moves with the thumb, so that must make room for it.
        is_pad = np.isin(skin.owners, [own[0] for own in columns.values()])
        is_palm = (skin.owners == 0) | (is_pad & (skin.resting[:, 0] < self.knuckles + 0.05))
        is_palm &= pulls.get("thumb", 0) < _LEAST_WEIGHT
        self._is_palm = is_palm
        self.palm = skin.only(is_palm).thinned(1.5 * _FINE_SPACING).resting
        self.digits: dict[str, Digit] = {}
        for name in self._chains:
            joined = [it for it in self._fingers if it != name and self._are_joined(name, it, pulls)]
            moved = skin.only(np.sum([pulls[it] for it in (name, *joined)], axis=0) > _LEAST_WEIGHT)
            own = moved.following(np.array([columns[it] for it in (name, *joined)]))
            self.digits[name] = self._digit(self._chains[name], own, joined)

    def _are_joined(self, first: str, second: str, pulls: dict[str, Array]) -> bool:
        """Whether two fingers share their skin, as in a mitten."""
        shared = np.minimum(pulls[first], pulls[second]).sum()
        is_alike = len(self._fingers.get(first, ())) == len(self._fingers[second])
        return bool(is_alike and shared > _JOINED_SHARE * min(pulls[first].sum(), pulls[second].sum()))

    def _space(self) -> Matrix:
        """From the scene, wherever the hand is now."""
        hand = self._armature.pose.bones[self._body.roles[self._roles[0]]]
        carried = self._armature.matrix_world @ hand.matrix @ hand.bone.matrix_local.inverted()
        return (carried @ Matrix(self.into_armature)).inverted_safe()

    def _place(self, point: Array) -> Array:
        return np.asarray((point - self.into_armature[:3, 3]) @ self.axes / self.size)

    def posed_skin(self) -> dict[str, Array]:
        """Points on the palm and on each digit, as Blender deforms them now."""
        points = self.mesh.now()
        names = np.array(["palm", *(role.partition(".")[0] for role in self._roles[1:])])
        owners, is_known = names[self.mesh.skin.owners], ~np.isnan(points[:, 0])
        masks = {"palm": self._is_palm | (owners == "palm")}
        masks |= {name: np.isin(owners, (name, *digit.joined)) for name, digit in self.digits.items()}
        return {name: points[mask & is_known] for name, mask in masks.items() if (mask & is_known).any()}

    def _digit(self, roles: list[str], skin: Skin, joined: list[str]) -> Digit:
        rests = np.array([self._body.rest(role) for role in roles])
        joints, fine = self._place(rests[:, :3, 3]), skin.thinned(_FINE_SPACING)
        # Bones point anywhere after an import, so the skin shows where the tip is.
        last = fine.resting[fine.owners == len(roles)]
        onward = joints[-1] - joints[-2] if len(roles) > 1 else np.array([1.0, 0, 0])
        tip = unit(onward) * 0.05 + (last.mean(axis=0) - joints[-1] if len(last) else 0)
        directions = unit(np.vstack((np.diff(joints, axis=0), tip)))
        order = np.argsort(fine.resting @ directions.mean(axis=0))
        order = order[fine.owners[order] > 0]
        slices = [each for each in np.array_split(order, _BEADS) if len(each)]
        middles = np.reshape([fine.parts[each].mean(axis=0) for each in slices], (-1, len(roles) + 1, 4))
        beads = Skin(middles, np.empty(0, int))
        radii = [
            np.quantile(length(fine.resting[each] - middle), 0.2)
            for each, middle in zip(slices, beads.resting, strict=True)
        ]
        bone_axes = np.swapaxes(self.axes.T @ rests[:, :3, :3], 1, 2)
        coarse = fine.thinned(_COARSE_SPACING)
        return Digit(roles, joints, directions, bone_axes, fine, coarse, beads, np.array(radii), joined)
