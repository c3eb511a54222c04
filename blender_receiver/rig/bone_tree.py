"""An armature's bones at rest, and some of them as one tree.

A rig with controls hangs its body's bones from its mechanism or its root, and moves them by constraints.
"""

from typing import NamedTuple

import numpy as np
from bpy.types import Bone, Object

from ..vectors import Array, dot, length
from .choice import has_rigify_id

BoneTree = dict[str, str | None]
"""The parent of each bone. Parents come first."""


class RestingBone(NamedTuple):
    """In the armature's space."""

    head: Array
    axes: Array
    outer_scale: float
    """The scale of all its ancestors together."""
    scale: float


def own_tree(armature: Object) -> BoneTree:
    bones = sorted(armature.data.bones, key=lambda bone: len(bone.parent_recursive))
    return {bone.name: bone.parent.name if bone.parent else None for bone in bones}


def resting_bones(armature: Object) -> dict[str, RestingBone]:
    """Importers keep a node's scale in the pose, so that counts as rest, except on a Rigify rig."""
    found: dict[str, RestingBone] = {}
    for name, above in own_tree(armature).items():
        posed = armature.pose.bones[name]
        rest, outer = np.array(posed.bone.matrix_local), 1.0
        head, own = rest[:3, 3], 1.0 if has_rigify_id(armature) else float(np.cbrt(np.prod(posed.scale)))
        if above:
            outer = found[above].scale
            head = found[above].head + outer * (head - np.array(posed.parent.bone.head_local))
        # A bone that is scaled to nothing, to hide it, says nothing about the file.
        found[name] = RestingBone(head, rest[:3, :3], outer, outer * (own if abs(own) > 1e-9 else 1))
    return found


def joined_tree(bones: list[Bone]) -> BoneTree:
    """Each of `bones` hangs from its nearest ancestor among them, or else from the one that it starts at."""
    parents: BoneTree = dict.fromkeys(bone.name for bone in bones)
    for bone in bones:
        lineage = [above.name for above in (bone, *bone.parent_recursive)]
        # Rigify hangs a limb from the `ORG-` bone that the deforming one of the same name copies.
        twins = (each for above in lineage for each in (above, above.replace("ORG-", "DEF-", 1)))
        others = (it for it in twins if it in parents and _lineage(parents, it)[-1] != bone.name)
        parents[bone.name] = next(others, None)
    _join_roots(bones, parents)
    return dict(sorted(parents.items(), key=lambda item: len(_lineage(parents, item[0]))))


def _lineage(parents: BoneTree, name: str) -> list[str]:
    line = [name]
    while above := parents[line[-1]]:
        line.append(above)
    return line


def _join_roots(bones: list[Bone], parents: BoneTree) -> None:
    names = list(parents)
    heads, tails = (np.array([getattr(bone, end) for bone in bones]) for end in ("head_local", "tail_local"))
    tree_of = np.array([names.index(_lineage(parents, name)[-1]) for name in names])
    roots = np.unique(tree_of)
    spans, offsets = tails - heads, heads[roots, None] - heads
    shares = np.clip(dot(offsets, spans) / np.maximum(dot(spans, spans), 1e-12), 0, 1)
    # Of two bones that meet at a point, the one that ends there is the parent.
    gaps = length(offsets - shares[..., None] * spans) + 0.01 * length(heads[roots, None] - tails)

    def unlike_hips(root: int) -> tuple[bool, float]:
        """A tree that spans the body has the right root already. Otherwise, hips are half way up."""
        is_part = length(np.ptp(heads[tree_of == root], axis=0)) < 0.9 * length(np.ptp(heads, axis=0))
        return bool(is_part), float(length(heads[root] - (heads.min(axis=0) + heads.max(axis=0)) / 2))

    joined = tree_of == min(roots, key=unlike_hips)
    while not joined.all():
        open_gaps = np.where(np.outer(~joined[roots], joined), gaps, np.inf)
        root, parent = np.unravel_index(np.argmin(open_gaps), gaps.shape)
        parents[names[roots[root]]] = names[parent]
        joined |= tree_of == roots[root]
