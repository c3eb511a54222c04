"""How a skeletal profile's joints lie in an armature that was imported from the same character.

Importers choose their own units, bone axes and object transforms, and may rest the bones in the skin's bind
pose and not in the file's own pose. None of that changes the lengths, so those tell whether it is that body.
"""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ..errors import Refusal, require
from ..formats.skeleton import Joint
from ..vectors import Array, length, nearest_rotation, turned
from .bone_tree import RestingBone, resting_bones

# Shares of the figure's size.
_SAME_LENGTH = 0.005
_SAME_PLACE = 0.0003
_NEAR_ORIGIN = 0.15

_LONGEST_NAME = 59
"""Before 5.0, Blender cuts a name to 63 bytes, which may include a number."""


@dataclass(frozen=True)
class Alignment:
    bones: dict[str, str]
    """The bone of each joint that has one, parents first."""
    anchors: dict[str, str | None]
    """For each of those joints, the nearest one above it."""
    resting: dict[str, RestingBone]
    axes: dict[str | None, Array]
    """Each joint's axes while the armature rests, and under None those of the profile's space."""
    origin: Array
    units_per_metre: float


def align(armature: Object, joints: list[Joint]) -> Alignment:
    """`joints` has parents first. Refuses with the first difference of the two bodies."""
    bones = _pair_bones(armature, joints)
    anchors = _anchors(armature, joints, bones)
    resting = resting_bones(armature)
    rests = {joint.name: np.reshape(joint.rest_matrix, (4, 4)) for joint in joints}
    require(all(np.abs(rest).max() < 1e9 for rest in rests.values()), "the profile's skeleton is too large")
    figure = _Figure(
        {name: (rests[name][:3, 3], nearest_rotation(rests[name][:3, :3])) for name in bones},
        {name: (resting[bone].head, resting[bone].axes) for name, bone in bones.items()},
        {name: anchor for name in _limb_joints(joints, anchors) if (anchor := anchors[name])},
    )
    turn, origin, is_same_pose = figure.placement()
    if is_same_pose:
        axes = {name: turn @ own_axes for name, (_, own_axes) in figure.ours.items()}
    else:
        axes = figure.axes_by_convention() or figure.axes_by_shape(anchors, turn)
        turn, origin = figure.placement_of_file(armature, turn, axes)
    # The glTF importer leaves a VRM 0.x facing backwards. Unless its object makes up for that, the pose does.
    if _is_half_turn(turn) and not _is_half_turn(nearest_rotation(np.array(armature.matrix_world)[:3, :3])):
        turn = np.eye(3)
    return Alignment(bones, anchors, resting, {None: turn, **dict(axes.items())}, origin, figure.scale)


def _is_half_turn(turn: Array) -> bool:
    return np.allclose(turn, np.diag([-1, -1, 1]), atol=0.01)


def _plain(name: str) -> str:
    """A name without a namespace, signs, or the number that keeps a second copy apart."""
    short = name.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore")
    return re.sub(r"\.\d{3}$|[\W_]", "", short.rpartition(":")[2])


def _unnamed(armature: Object, joints: list[Joint]) -> dict[str, str]:
    """Nodes without names are numbered differently here and by Blender, but both go through them in order."""
    ours = sorted(joint.name for joint in joints if re.fullmatch(r"Joint(\.\d{3})?", joint.name))
    theirs = [bone.name for bone in armature.data.bones if re.fullmatch(r"(Node|Bone)_\d+", bone.name)]
    return dict(zip(ours, theirs, strict=False))


def _pair_bones(armature: Object, joints: list[Joint]) -> dict[str, str]:
    """An importer may make an object of a joint that is no part of the body, or leave it out."""
    names = set(armature.data.bones.keys())
    spare = names - {joint.name for joint in joints}
    counts = Counter(map(_plain, spare))
    renamed = {_plain(name): name for name in spare if counts[_plain(name)] == 1}
    has_roles, unnamed, bones = any(joint.role for joint in joints), _unnamed(armature, joints), {}
    for joint in joints:
        if joint.name in names:
            bones[joint.name] = joint.name
        elif bone := unnamed.get(joint.name) or renamed.pop(_plain(joint.name), None):
            bones[joint.name] = bone
        elif not has_roles or joint.role:
            raise Refusal(f'the armature has no bone "{joint.name}"')
    return bones


def _anchors(armature: Object, joints: list[Joint], bones: dict[str, str]) -> dict[str, str | None]:
    nearest: dict[str | None, str | None] = {None: None}
    for joint in joints:
        nearest[joint.name] = joint.name if joint.name in bones else nearest[joint.parent]
    anchors = {joint.name: nearest[joint.parent] for joint in joints if joint.name in bones}
    paired = set(bones.values())
    for name, anchor in anchors.items():
        above = (bone.name for bone in armature.data.bones[bones[name]].parent_recursive)
        if (found := next((it for it in above if it in paired), None)) != (anchor and bones[anchor]):
            raise Refusal(
                f'the parent of "{name}" is {found or "none"} on the armature '
                f"and {anchor or 'none'} in the profile"
            )
    return anchors


def _limb_joints(joints: list[Joint], anchors: dict[str, str | None]) -> list[str]:
    """The joints that keep their distance from the one above in any pose. Hips and controls do not."""
    if not any(joint.role for joint in joints):
        return list(anchors)
    inside = {joint.name for joint in joints if joint.role}
    for name, anchor in anchors.items():
        if anchor in inside:
            inside.add(name)
    needed = {joint.name for joint in joints if joint.role}
    for name in reversed(anchors):
        if name in needed and (anchor := anchors[name]):
            needed.add(anchor)
    return [name for name, anchor in anchors.items() if name in needed and anchor in inside]


def _best_turn(start: Array, end: Array, usual: Array) -> Array:
    """The rotation that takes vectors closest to others. Where they leave it open, it is near `usual`."""
    return nearest_rotation(end.T @ start + usual * (1e-5 * np.sum(start**2) + 1e-12))


class _Figure:
    """One body twice, as each joint's place and axes: `ours` in the profile, and `theirs` in the armature."""

    def __init__(
        self,
        ours: dict[str, tuple[Array, Array]],
        theirs: dict[str, tuple[Array, Array]],
        limbs: dict[str, str],
    ) -> None:
        self.ours, self._theirs, self._limbs = ours, theirs, limbs
        in_limbs = {*limbs, *limbs.values()}
        self._body = [name for name in ours if name in in_limbs] or list(ours)
        self._size = max(float(np.ptp([ours[name][0] for name in self._body], axis=0).max()), 1e-3)
        wanted, found = (length(self._offsets(body)) for body in (ours, theirs))
        is_long = wanted > 0.02 * self._size
        self.scale = float(np.median(found[is_long] / wanted[is_long])) if is_long.any() else 1.0
        require(0 < self.scale < np.inf, "the armature's bones are all in one place")
        gaps = np.abs(found / self.scale - wanted)
        if gaps.max(initial=0) > _SAME_LENGTH * self._size:
            worst = int(np.argmax(gaps))
            name, anchor = list(limbs.items())[worst]
            raise Refusal(
                f'from "{anchor}" to "{name}" is {100 * wanted[worst]:.1f} cm in the profile, and '
                f"{100 * found[worst] / self.scale:.1f} cm on an armature of that size"
            )

    def _offsets(self, body: dict[str, tuple[Array, Array]], in_own_axes: bool = False) -> Array:
        rows = [
            (body[name][0] - body[anchor][0]) @ (body[anchor][1] if in_own_axes else np.eye(3))
            for name, anchor in self._limbs.items()
        ]
        return np.reshape(rows, (-1, 3))

    def _agree(self, ours: Array, theirs: Array, turn: Array, share: float) -> bool:
        return bool(length(turned(turn, ours) - theirs / self.scale).max(initial=0) < share * self._size)

    def placement(self) -> tuple[Array, Array, bool]:
        """The turn and shift that best lay our joints on theirs, and whether they then coincide."""
        ours, theirs = (np.array([body[it][0] for it in self._body]) for body in (self.ours, self._theirs))
        spreads = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
        turn = _best_turn(spreads[0], spreads[1] / self.scale, np.eye(3))
        origin = theirs.mean(axis=0) - self.scale * turn @ ours.mean(axis=0)
        return turn, origin, self._agree(*spreads, turn, _SAME_PLACE)

    def axes_by_convention(self) -> dict[str, Array] | None:
        """By default an importer turns every node's axes in the same way, which holds in any pose."""
        ours, theirs = (self._offsets(body, in_own_axes=True) for body in (self.ours, self._theirs))
        turn = _best_turn(ours, theirs / self.scale, np.eye(3))
        if not self._agree(ours, theirs, turn, _SAME_LENGTH):
            return None
        return {name: bone_axes @ turn for name, (_, bone_axes) in self._theirs.items()}

    def axes_by_shape(self, anchors: dict[str, str | None], turn: Array) -> dict[str, Array]:
        """Each joint points at its children, and twists as little as it can from the joint above."""
        ours, theirs = self._offsets(self.ours), self._offsets(self._theirs) / self.scale
        turns: dict[str | None, Array] = {None: turn}
        for name, anchor in anchors.items():
            children = np.array([above == name for above in self._limbs.values()], bool)
            turns[name] = _best_turn(ours[children], theirs[children], turns[anchor])
        return {name: turns[name] @ own_axes for name, (_, own_axes) in self.ours.items()}

    def placement_of_file(
        self, armature: Object, roughly: Array, axes: dict[str, Array]
    ) -> tuple[Array, Array]:
        """The profile's space in the armature's, where the two rest in different poses."""
        (our_hips, our_axes), their_hips = self.ours[self._body[0]], self._theirs[self._body[0]][0]
        turn = axes[self._body[0]] @ our_axes.T
        origin = their_hips - self.scale * turn @ our_hips
        if length(np.array(armature.matrix_world)[:3] @ (*origin, 1)) < _SAME_PLACE * self._size:
            return turn, origin
        # The hips rest elsewhere too, or the object was moved. Files are built along their axes.
        turn = np.zeros((3, 3))
        for _ in range(3):
            free = np.outer(~turn.any(axis=1), ~turn.any(axis=0))
            cell = np.unravel_index(np.argmax((np.abs(roughly) + 1) * free), (3, 3))
            turn[cell] = np.copysign(1, roughly[cell])
        origin = their_hips - self.scale * turn @ our_hips
        return turn, origin * (length(origin) > _NEAR_ORIGIN * self._size * self.scale)
