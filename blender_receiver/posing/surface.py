"""Meshes as triangles, and how far points are from them."""

from collections.abc import Iterable, Iterator

import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix, Vector, bvhtree

from ..vectors import Array, about, placed

# Askew, so that no ray runs along the faces of a box.
_RAYS = [Vector(row) for row in about(np.array([0.3, 0.5, 0.8]), np.array(0.2))]
_MOST_CROSSINGS = 64
_CELL_CORNERS = np.array(list(np.ndindex(2, 2, 2)))


def evaluated(item: Object, space: Matrix) -> tuple[Mesh, Array, Array]:
    """The mesh with its modifiers, its vertices in `space`, and its triangles."""
    mesh = item.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points, triangles = np.empty((len(mesh.vertices), 3), "f"), np.empty((len(mesh.loop_triangles), 3), "i")
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    matrix = np.array(space @ item.matrix_world)
    is_mirrored = np.linalg.det(matrix) < 0
    return mesh, placed(matrix, points), triangles[:, ::-1] if is_mirrored else triangles


class Surface:
    """Props are often overlapping parts, with open ends or inverted normals. None of that matters here."""

    def __init__(self, objects: Iterable[Object], space: Matrix) -> None:
        self.points, self.triangles = np.empty((0, 3)), np.empty((0, 3), int)
        for item in objects:
            if item.type == "MESH":
                _, points, triangles = evaluated(item, space)
                self.triangles = np.vstack((self.triangles, triangles + len(self.points)))
                self.points = np.vstack((self.points, points))
        self.tree = bvhtree.BVHTree.FromPolygons(
            self.points.tolist(), self.triangles.tolist(), all_triangles=True
        )
        self._past = 1e-5 * float(np.abs(self.points).max(initial=1e-3))

    def crossings(self, start: Vector, direction: Vector) -> Iterator[tuple[Vector, Vector]]:
        """The place and the normal of each face along a ray."""
        for _ in range(_MOST_CROSSINGS):
            place, normal, _, _ = self.tree.ray_cast(start, direction)
            if place is None:
                return
            yield place, normal
            start = place + direction * self._past

    def _winding(self, point: Vector, ray: Vector) -> int:
        if self.tree.ray_cast(point, ray)[0] is None:  # The usual case, for speed.
            return 0
        return sum(1 if normal.dot(ray) > 0 else -1 for _, normal in self.crossings(point, ray))

    def contains(self, point: Vector) -> bool:
        """Whether most of three lines through the point leave the mesh at both ends."""

        def is_enclosed(ray: Vector) -> bool:
            winding = self._winding(point, ray)
            return bool(winding) and winding * self._winding(point, -ray) > 0

        first, second = is_enclosed(_RAYS[0]), is_enclosed(_RAYS[1])
        return first if first == second else is_enclosed(_RAYS[2])

    def distance(self, point: Vector, furthest: float, thinnest: float = 0) -> float:
        """Negative inside. A sheet that is thinner than `thinnest` counts as that thick."""
        place, normal, face, distance = self.tree.find_nearest(point)
        if place is None:
            return furthest
        if self.contains(point):
            return -float(distance)
        if distance < 2 * thinnest:
            middle = Vector(self.points[self.triangles[face]].mean(axis=0))
            inwards = normal if normal.dot(place - point) > 0 else -normal
            depth = self.tree.ray_cast(middle + inwards * self._past, inwards)[3] or 0
            distance -= max(thinnest - depth, 0) / 2
        return min(float(distance), furthest)


class DistanceField:
    """A surface's distances within `reach` of the origin, for many points at once."""

    def __init__(self, surface: Surface, reach: float, cell: float) -> None:
        self._near = 3 * cell
        self._coarse, self._fine = _Grid(surface, reach, self._near, 0), _Grid(surface, reach, cell, cell)

    def __call__(self, points: Array) -> Array:
        distances = self._coarse(points)
        near = np.abs(distances) < 0.9 * self._near
        distances[near] = self._fine(points[near])
        return distances

    def extent(self, axis: int) -> float:
        """How far the inside goes from the origin along an axis. It is 0 if that is too far to grip."""
        steps = np.linspace(0, self._near * 4.5, 60)
        return float(steps[(self(np.outer(steps, np.eye(3)[axis])) > 0).argmax()])


class _Grid:
    """It fills as it is read."""

    def __init__(self, surface: Surface, reach: float, cell: float, thinnest: float) -> None:
        self._surface, self._reach, self._cell, self._thinnest = surface, reach, cell, thinnest
        self._side = int(2 * reach / cell) + 2
        self._strides = self._side ** np.arange(2, -1, -1)
        self._values = np.full(self._side**3, np.nan, np.float32)

    def __call__(self, points: Array) -> Array:
        steps = np.clip((points + self._reach) / self._cell, 0, self._side - 1.001).astype(np.float32)
        cells = steps.astype(np.int32)
        nodes = np.add.outer(_CELL_CORNERS @ self._strides, cells @ self._strides)
        values = self._values[nodes]
        if len(missing := np.unique(nodes[np.isnan(values)])):
            places = np.column_stack(np.unravel_index(missing, [self._side] * 3)) * self._cell - self._reach
            self._values[missing] = [
                self._surface.distance(Vector(place), self._reach, self._thinnest)
                for place in places.tolist()
            ]
            values = self._values[nodes]
        for share in np.moveaxis((steps - cells).astype(np.float32), -1, 0):
            low, high = np.split(values, 2)
            values = low + (high - low) * share
        return np.asarray(values[0])
