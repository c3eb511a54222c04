"""The story poses as they were before the passes, to measure how well they are kept."""

import numpy as np

from ..formats.documents import Json
from ..rig.faults.movement import quaternions_of
from ..rig.keys import rotation_path
from ..vectors import Array, dot
from .block import sample
from .curve import BREAKDOWN, Curve
from .draft import Draft

_MOST_LISTED = 500


class StoryPoses:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._frames = draft.story_frames()
        self._breakdowns = {key.frame for it in draft.curves for key in it.keys if key.type == BREAKDOWN}
        # A pose is only what has a key on its frame, which after `block` is everything.
        self._parts = [(curves, self._keyed(curves)) for curves in draft.parts()]
        self._before = [self._rotations(*part) for part in self._parts]

    def _keyed(self, curves: list[Curve]) -> list[float]:
        keyed = {key.frame for curve in curves if not curve.is_dense() for key in curve.keys}
        return [frame for frame in self._frames if frame in keyed][:_MOST_LISTED]

    def _rotations(self, curves: list[Curve], frames: list[float]) -> Array:
        item, name = self._draft.item, curves[0].bone
        part = item if name is None else item.pose and item.pose.bones.get(name)
        if not (part and frames and curves[0].property == rotation_path(part)):
            return np.zeros((0, 4))
        rows = np.tile(np.array(getattr(part, curves[0].property)), (len(frames), 1))
        for curve in curves:
            rows[:, curve.index] = sample(curve, frames)
        return quaternions_of(rows, part.rotation_mode)

    def report(self) -> Json:
        alike = [
            np.abs(dot(old, self._rotations(*part)))
            for part, old in zip(self._parts, self._before, strict=True)
        ]
        worst = np.degrees(2 * np.arccos(min(np.concatenate([[1.0], *alike]))))
        poses = [
            {"frame": round(frame, 3), "type": "breakdown" if frame in self._breakdowns else "extreme"}
            for frame in self._frames[:_MOST_LISTED]
        ]
        return {"story_poses": poses, "story_error_degrees": round(float(worst), 2)}
