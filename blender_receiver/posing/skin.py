"""Points all over a hand's mesh, and how they follow its joints."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from bpy.types import Bone, Mesh, Object
from mathutils import Matrix

from ..vectors import Array, length
from .surface import evaluated

_SAMPLES = 20_000
_REACH = 3.0


class Skin(NamedTuple):
    """Each point is a sum of parts, one for the palm and one for each joint that moves it.

    A part is (x, y, z, 1) times its weight.
    """

    parts: Array
    samples: Array
    """Which of the `HandMesh`'s points these are."""

    @property
    def resting(self) -> Array:
        return np.asarray(self.parts.sum(axis=1)[:, :3])

    @property
    def owners(self) -> Array:
        """For each point, the part that weighs most."""
        return np.asarray(self.parts[:, :, 3].argmax(axis=1))

    def posed(self, matrices: Array) -> Array:
        """`matrices` has 3 by 4 numbers for each pose and part. Returns the points of each pose."""
        rows = np.swapaxes(matrices, 1, 2).reshape(len(matrices) * 3, -1)
        points = rows @ self.parts.reshape(len(self.parts), rows.shape[1]).T
        return np.swapaxes(points.reshape(len(matrices), 3, -1), 1, 2)

    def only(self, chosen: Array) -> "Skin":
        return Skin(self.parts[chosen], self.samples[chosen])

    def following(self, columns: Array) -> "Skin":
        """With all parts but these counted as the palm. The rows of `columns` move as one."""
        own = self.parts[:, columns].sum(axis=1)
        palm = self.parts.sum(axis=1) - own.sum(axis=1)
        return Skin(np.concatenate((palm[:, None], own), axis=1), self.samples)

    def thinned(self, spacing: float) -> "Skin":
        cells = np.floor(self.resting / spacing) @ (1, 2**12, 2**24)
        return self.only(np.unique(cells, return_index=True)[1])

    def moved(self, offsets: Array) -> "Skin":
        parts = self.parts.copy()
        parts[:, 0, :3] += offsets
        return Skin(parts, self.samples)


class HandMesh:
    """Make it at rest. `joints` are the hand's bone and its fingers', and `space` leads from the scene."""

    def __init__(
        self, armature: Object, meshes: list[Object], joints: list[str], space: Callable[[], Matrix]
    ) -> None:
        self._bones, self._joints, self._space = armature.data.bones, joints, space
        self._meshes: list[tuple[Object, Array, int]] = []
        corners, weights = [np.empty((0, 3, 3))], [np.empty((0, 3, len(joints)))]
        for item in meshes:
            mesh, points, triangles = evaluated(item, space())
            each = self._weights(item, mesh, points)
            if len(triangles := triangles[(each.sum(axis=1) > 0.5)[triangles].any(axis=1)]):
                each[:, 0] = 1 - each[:, 1:].sum(axis=1)  # The forearm's share stays with the palm.
                self._meshes.append((item, triangles, len(points)))
                corners.append(points[triangles])
                weights.append(each[triangles])

        places, random = np.concatenate(corners), np.random.default_rng(0)
        areas = length(np.cross(places[:, 1] - places[:, 0], places[:, 2] - places[:, 0]))
        count = _SAMPLES if areas.any() else 0
        self._faces = random.choice(len(areas), count, p=areas / areas.sum()) if count else np.empty(0, int)
        # Below 1, this favours edges and corners, which are what stands out of a coarse mesh.
        self._shares = random.dirichlet([0.5] * 3, count)[..., None]
        places = np.concatenate((places[self._faces], np.ones((count, 3, 1))), axis=2)
        parts = np.swapaxes(np.concatenate(weights)[self._faces] * self._shares, 1, 2) @ places
        self.skin = Skin(parts, np.arange(count))

    def _column(self, bone: Bone | None) -> int:
        """Which of the joints carries this bone, or -1."""
        for above in (bone, *bone.parent_recursive) if bone else ():
            for name in above.name, above.name.replace("DEF-", "ORG-", 1):
                if name in self._joints:
                    return self._joints.index(name)
        return -1

    def _weights(self, item: Object, mesh: Mesh, points: Array) -> Array:
        weights = np.zeros((len(points), len(self._joints) + 1))  # The last is for the rest of the body.
        groups = [
            it for it in item.vertex_groups if it.name in self._bones and self._bones[it.name].use_deform
        ]
        columns = {group.index: self._column(self._bones[group.name]) for group in groups}
        if item.parent_type == "BONE":
            weights[:, self._column(self._bones.get(item.parent_bone))] = 1
        else:
            for index in np.flatnonzero(length(points) < _REACH).tolist():
                for member in mesh.vertices[index].groups:
                    if member.group in columns:
                        weights[index, columns[member.group]] += member.weight
        return np.asarray(weights[:, :-1] / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9))

    def now(self) -> Array:
        """The points as Blender deforms them. They are NaN if a modifier makes a mesh for each pose."""
        corners = [np.empty((0, 3, 3))]
        for item, triangles, count in self._meshes:
            points = evaluated(item, self._space())[1]
            corners.append((points if len(points) == count else np.full((count, 3), np.nan))[triangles])
        return np.asarray((np.concatenate(corners)[self._faces] * self._shares).sum(axis=1))
