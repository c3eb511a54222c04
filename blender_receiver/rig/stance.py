"""An armature's whole pose, keyed or not, as plain data that an ID property can hold."""

from typing import Any

import numpy as np
from bpy.types import Object

from ..formats.channel import TRANSFORM_WIDTHS


def read(armature: Object) -> dict[str, Any]:
    bones = armature.pose.bones
    stance: dict[str, Any] = {"bones": [{"name": bone.name, "switches": _switches(bone)} for bone in bones]}
    for path, width in TRANSFORM_WIDTHS.items():
        values = np.empty(len(bones) * width, np.float32)
        bones.foreach_get(path, values)
        stance[path] = values.tolist()
    return stance


def _switches(bone: Any) -> dict[str, Any]:
    values = {key: value.to_list() if hasattr(value, "to_list") else value for key, value in bone.items()}
    return {key: value for key, value in values.items() if isinstance(value, int | float | list)}


def write(armature: Object, stance: Any) -> None:
    """Bones and switches that have gone since are passed over."""
    for index, saved in enumerate(stance["bones"]):
        if (bone := armature.pose.bones.get(saved["name"])) is None:
            continue
        for path, width in TRANSFORM_WIDTHS.items():
            setattr(bone, path, stance[path][index * width : (index + 1) * width])
        now = _switches(bone)
        for key, value in _switches(saved["switches"]).items():
            if type(now.get(key)) is type(value) and now[key] != value:
                bone[key] = value
