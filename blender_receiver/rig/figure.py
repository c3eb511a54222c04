"""Describing an armature to the `player` program, which recognises the person in it."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ..errors import Refusal
from ..formats.binary import ask
from ..formats.documents import Json
from ..vectors import Array, across, from_quaternion, nearest_rotation, turned, unit
from .bone_tree import BoneTree, joined_tree, own_tree, resting_bones
from .choice import has_rigify_id

SIDES = "L", "R"
ARM = "upper_arm", "forearm", "hand"
LEG = "thigh", "shin", "foot"
FINGERS = "thumb", "index", "middle", "ring", "pinky"

_RIGIFY_FINGER_END = re.compile(r"ORG-(f_\w+|thumb)\.03\.[LR]")


def both(*parts: str) -> list[str]:
    return [f"{part}.{side}" for side in SIDES for part in parts]


def finger_roles(finger: str, side: str) -> list[str]:
    return [f"{finger}.0{number}.{side}" for number in (1, 2, 3)]


class NotHumanoid(Refusal):
    pass


def is_rigify(armature: Object) -> bool:
    """Whether it is a generated rig that still has its constraints. Export to glTF or FBX drops them."""
    return has_rigify_id(armature) and any(bone.constraints for bone in armature.pose.bones)


def describe(armature: Object, tree: BoneTree | None = None) -> Json:
    """As `blender/src/armature.rs` reads it. A Rigify rig's body is its `ORG-` bones."""
    bones, originals = armature.data.bones, []
    if tree is None:
        originals = [bone for bone in bones if bone.name.startswith("ORG-")] if is_rigify(armature) else []
        tree = joined_tree(originals) if originals else own_tree(armature)
    resting, index = resting_bones(armature), {name: at for at, name in enumerate(tree)}

    def entry(name: str, parent: str | None, axes: Array, head: Array) -> Json:
        matrix = [*np.column_stack((axes, head)).ravel().tolist(), 0, 0, 0, 1]
        return {"name": name, "parent": parent and index[parent], "matrix": matrix}

    described = [entry(name, above, resting[name].axes, resting[name].head) for name, above in tree.items()]
    # Rigify's fingers rest curled, which only their tips show.
    for name in filter(_RIGIFY_FINGER_END.fullmatch, tree if originals else ()):
        described.append(entry(f"{name} tip", name, resting[name].axes, np.array(bones[name].tail_local)))
    return {"bones": described, "metres": max(map(abs, armature.matrix_world.to_scale()))}


class Facing(NamedTuple):
    up: Array
    left: Array

    @property
    def forward(self) -> Array:
        return unit(np.cross(self.left, self.up))


class Palm(NamedTuple):
    middle: Array
    """The middle of a gripped object."""
    axes: Array
    """Columns: along the fingers, across the palm to the thumb, and at right angles to both."""


@dataclass(frozen=True, eq=False)
class Humanoid:
    """A person at rest, in the armature's space."""

    description: Json
    roles: dict[str, str]
    """The bone of each part, as in a bone map."""
    facing: Facing
    leg_length: float
    palms: dict[str, Palm]

    def rest(self, role: str) -> Array:
        """The matrix of a part's bone."""
        bones = self.description["bones"]
        return np.reshape(next(it["matrix"] for it in bones if it["name"] == self.roles[role]), (4, 4))


def humanoid_of(armature: Object, player: str) -> Humanoid:
    description = describe(armature)
    body, _ = ask(player, print, "body", armature=description)
    if "problem" in body:
        cause = body["problem"].removeprefix("it is not a humanoid: ")
        raise NotHumanoid(f'"{armature.name}" is not recognised as a person: {cause}')
    left, _, up = from_quaternion(np.array(body["facing"])).T
    palms = [Palm(palm[:3], from_quaternion(palm[3:])) for palm in np.array(body["palms"])]
    roles, facing = body["bone_map"]["bones"], Facing(up, left)
    return Humanoid(description, roles, facing, body["leg_length"], dict(zip(SIDES, palms, strict=True)))


def humanoid_if_any(armature: Object, player: str, note: Callable[[str], None]) -> Humanoid | None:
    """For the tools that also take other rigs, and so still work without the `player` program."""
    try:
        with contextlib.suppress(NotHumanoid):
            return humanoid_of(armature, player)
    except Refusal as problem:
        note(f'warning: "{armature.name}" is not treated as a person. {problem}')
    return None


def control_of(armature: Object, body: Humanoid, role: str) -> str:
    """The bone that an animator turns to move a limb or a finger in FK."""
    if not is_rigify(armature):
        return body.roles[role]
    part, _, side = role.partition(".")
    return f"{part}_fk.{side}" if part in (*ARM, *LEG) else body.roles[role].removeprefix("ORG-")


class PosedBody:
    """Where a person's parts are in the scene, as the armature was last evaluated."""

    def __init__(self, armature: Object, body: Humanoid) -> None:
        self._armature, self._body = armature, body

    def _matrix(self, role: str) -> Array:
        return np.array(
            self._armature.matrix_world @ self._armature.pose.bones[self._body.roles[role]].matrix
        )

    def at(self, role: str) -> Array:
        return self._matrix(role)[:3, 3]

    def turn(self, role: str) -> Array:
        """From the armature's rest pose to the scene."""
        return np.asarray(nearest_rotation(self._matrix(role)[:3, :3]) @ self._body.rest(role)[:3, :3].T)

    def palm(self, side: str) -> Array:
        role = f"hand.{side}"
        offset = self._body.palms[side].middle - self._body.rest(role)[:3, 3]
        return self.at(role) + turned(self.turn(role), offset) * float(self._body.description["metres"])

    def palm_normal(self, side: str) -> Array:
        return turned(self.turn(f"hand.{side}"), self._body.palms[side].axes[:, 2]) * (
            1 if side == "L" else -1
        )

    def facing(self) -> Facing:
        """Which way the body faces: level, and at right angles to the mean line of its hips and shoulders."""
        up = unit(turned(np.array(self._armature.matrix_world)[:3, :3], self._body.facing.up))
        left = sum(unit(self.at(f"{part}.L") - self.at(f"{part}.R")) for part in ("thigh", "upper_arm"))
        return Facing(up, unit(across(np.asarray(left), up)))
