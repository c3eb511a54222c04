"""Which shape keys of an armature's meshes show a profile's face shapes."""

import re
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Key, Object

from ..formats.profile import Profile
from ..formats.skeleton import face_shapes
from ..formats.values import Values
from .meshes import meshes_of


class ShapeKeys(NamedTuple):
    """Those of one mesh. It holds names but no Blender data, which undo would reallocate."""

    owner_name: str
    names: list[str]
    columns: list[int]
    weights: Values
    """For each of `columns`, how far it moves each key."""

    @property
    def owner(self) -> Key | None:
        return bpy.data.shape_keys.get(self.owner_name)

    def values(self, rows: Values) -> Values:
        return np.clip(rows[..., self.columns] @ self.weights, 0, 1)

    def write(self, row: Values) -> None:
        blocks = self.owner.key_blocks if self.owner else {}
        for name, value in zip(self.names, self.values(row).astype(np.float32).tolist(), strict=True):
            # Any assignment makes Blender shape the whole mesh again.
            if (block := blocks.get(name)) and block.value != value:
                block.value = value


def find_shape_keys(armature: Object, profile: Profile) -> list[ShapeKeys]:
    """A shape moves the morph targets that the profile lists for it, or else the keys of its own name."""
    shapes, found = face_shapes(profile), []
    meshes = {item.data: item.name for item in meshes_of(armature)} if shapes else {}
    listed = {target.mesh for shape in shapes for target in shape.targets}
    for mesh in (mesh for mesh in meshes if mesh.shape_keys and not mesh.library):
        # Blender adds a number to the names in a second import of a file.
        guesses = [it for name in (meshes[mesh], mesh.name) for it in (name, re.sub(r"\.\d{3}$", "", name))]
        name_in_file = next((name for name in guesses if name in listed), None)
        keys = mesh.shape_keys.key_blocks.keys()[1:]
        weights = np.zeros((len(shapes), len(keys)))
        for row, shape in zip(weights, shapes, strict=True):
            for target in shape.targets:
                if target.mesh == name_in_file and target.key < len(keys):
                    row[target.key] = target.weight
            if shape.name in keys and not row.any():
                row[keys.index(shape.name)] = 1
        if len(used := np.flatnonzero(weights.any(axis=0))):
            names, columns = [keys[index] for index in used], [shape.column for shape in shapes]
            found.append(ShapeKeys(mesh.shape_keys.name, names, columns, weights[:, used]))
    return found
