"""A scene's channels and a held prop, written without Blender."""

import copy
import json
import math

import numpy as np

from .documents import fingerprint, ramp, save

CUT_PIP = 128

GRIP = {"file": "props/rifle.gltf", "bone": "RightHand", "location": [0.02, 0.07, 0], "rotation": [0, 90, 0]}


def _object(name, kind, location, rotation, parent=None):
    still = {"parent_matrix": np.eye(4).ravel().tolist(), "rotation_mode": "XYZ", "scale": [1.0] * 3}
    place = {"parent": parent, "location": location, "rotation": rotation, "hidden": False}
    return {"name": name, "type": kind, "data": None if kind == "EMPTY" else name, **place, **still}


_LENS = {"lens": 36.0, "sensor_width": 36.0, "sensor_height": 24.0, "sensor_fit": "AUTO", "ortho_scale": 4.0}
_SCENE = {
    "camera": "Front",
    "metres": 1.0,
    "aspect": 2.0,
    "armature": None,
    "objects": [
        _object("Crane", "EMPTY", [0.0, 0.0, 1.0], [0.0] * 3),
        _object("Front", "CAMERA", [0.0, -4.0, 0.0], [math.pi / 2, 0.0, 0.0], "Crane"),
        _object("Top", "CAMERA", [0.0, 0.0, 9.0], [0.0] * 3),
        _object("Key", "LIGHT", [0.0, 0.0, 3.0], [0.0] * 3),
    ],
    "cameras": [
        {"name": "Front", "type": "PERSP", **_LENS, "shift_x": 0.0, "shift_y": 0.0},
        {"name": "Top", "type": "ORTHO", **_LENS, "shift_x": 0.25, "shift_y": 0.0},
    ],
    "lights": [{"name": "Key", "type": "POINT", "energy": 200.0, "color": [0.0] * 3}],
}

# Each with its greatest value, and its values before and after the cut.
_CHANNELS = [
    ("object:Crane", "rotation_euler", 2, 2 * math.pi, math.pi / 2, 0),
    ("camera:Front", "lens", -1, 100.0, 72, 10),
    ("light:Key", "color", 0, 1.0, 1, 0),
    ("light:Key", "color", 1, 1.0, 0, 1),
    ("material:Floor", "roughness", -1, 1.0, 0, 1),
    ("shapes:Face", '["happy"]', -1, 1.0, 0.25, 0.75),
    ("scene:", "camera", -1, 1.0, 0, 1),
]


def with_scene(body=None):
    """A motion with a scene's channels added, or four beats of those alone.

    A 72 mm camera looks along -X from (4, 0, 1) under a red light. At `CUT_PIP` the light turns green, and
    there is a cut to a flat view from above.
    """
    motion = copy.deepcopy(body) if body else ramp(256, channels=0)
    profile, recording = motion["profile"], motion["recording"]
    for owner, path, index, most, *values in _CHANNELS:
        number = len(profile["channels"]) + 1
        channel = {
            "number": number,
            "name": f"s{number}",
            "bone": owner,
            "data_path": path,
            "unit": "unitless",
        }
        channel |= {"array_index": index, "minimum": 0.0, "maximum": most, "neutral": 0.0, "enum_items": []}
        channel |= {"value_type": "float", "interpolation": "linear"}
        channel["rotation_mode"] = "XYZ" if path == "rotation_euler" else ""
        if owner == "scene:":
            channel |= {"value_type": "integer", "interpolation": "step"}
            channel["enum_items"] = [[0, "Front"], [1, "Top"]]
        profile["channels"].append(channel)
        recording["dimensions"].append(channel["name"])
        for pip, row in enumerate(recording["samples"]):
            row.append(round(2 * values[pip >= CUT_PIP] / most - 1, 12))
    profile["source"]["scene"] = _SCENE
    return motion | {"profile_sha256": fingerprint(profile)}


def write_prop(folder):
    """The file of `GRIP`: a triangle in a linked file, whose tip is half a metre along its grip's -Y."""
    (folder / "props").mkdir()
    (folder / "props/rifle.bin").write_bytes(np.eye(3, dtype="<f4").tobytes())
    corners = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "Stock", "mesh": 0, "translation": [1, 2, 3], "children": [1, 2]},
            {"name": "Socket_Grip", "translation": [0.3, 0, 0]},
            {"name": "Tip", "translation": [0.3, 0, 0.5]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{**corners, "min": [0, 0, 0], "max": [1, 1, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "rifle.bin", "byteLength": 36}],
    }
    (folder / GRIP["file"]).write_text(json.dumps(document))


def write_registry(folder, **poses):
    return save(folder / "poses.json", {"format": "player.poses", "version": 1, "poses": poses})
