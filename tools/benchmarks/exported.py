"""Where an exported GLB puts each joint. It shares no code with the player."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def _matrices(translations: Array, rotations: Array, scale: Array) -> Array:
    x, y, z, w = (rotations / np.linalg.norm(rotations, axis=-1, keepdims=True)).T
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices = np.tile(np.eye(4), (len(rotations), 1, 1))
    matrices[:, :3, :3] = np.moveaxis(np.array(rows), -1, 0) * scale
    matrices[:, :3, 3] = translations
    return matrices


class Exported:
    """The file's one animation, at its own keys. Y is up, and the audience is towards +Z."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.document: dict[str, Any] = json.loads(data[20 : 20 + length])
        self._buffer = data[28 + length :]
        (animation,) = self.document["animations"]
        samplers = animation["samplers"]
        self.times = max((self.floats(it["input"])[:, 0] for it in samplers), key=len)
        self._curves = {
            (it["target"]["node"], it["target"]["path"]): self.floats(samplers[it["sampler"]]["output"])
            for it in animation["channels"]
        }
        nodes = self.document["nodes"]
        self.names = {node.get("name"): index for index, node in enumerate(nodes)}
        self._parents = {child: index for index, it in enumerate(nodes) for child in it.get("children", [])}
        self._worlds: dict[int, Array] = {}

    def floats(self, index: int) -> Array:
        accessor = self.document["accessors"][index]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        view = self.document["bufferViews"][accessor["bufferView"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        values = np.frombuffer(self._buffer, "<f4", accessor["count"] * width, start)
        return values.reshape(-1, width).astype(float)

    def world(self, index: int) -> Array:
        if index not in self._worlds:
            node = self.document["nodes"][index]

            def curve(path: str, rest: list[float]) -> Array:
                keys = self._curves.get((index, path), np.array([node.get(path, rest)], float))
                return keys if len(keys) == len(self.times) else np.tile(keys[0], (len(self.times), 1))

            scale = np.array(node.get("scale", [1, 1, 1]), float)
            own = _matrices(curve("translation", [0, 0, 0]), curve("rotation", [0, 0, 0, 1]), scale)
            if "matrix" in node:
                own = own @ np.reshape(node["matrix"], (4, 4)).T
            self._worlds[index] = self.world(self._parents[index]) @ own if index in self._parents else own
        return self._worlds[index]

    def at(self, *names: str) -> Array:
        """By frame, joint and axis."""
        return np.stack([self.world(self.names[name])[:, :3, 3] for name in names], axis=1)
