"""Where the dancer, or whatever else moves, is through a preview."""

from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Object, PoseBone

from .. import progress
from ..rig.figure import SIDES, Humanoid, PosedBody, both, is_rigify
from ..scene.timeline import go_to
from ..vectors import Array, length, placed

_SOLID = "MESH", "CURVE", "SURFACE", "FONT", "META"
_MOST_OBJECTS = 200
_SIDE_WORDS = dict(zip(SIDES, ("left", "right"), strict=True))


class PreviewSubject:
    """What a preview is about: a rig, or else the scene's objects that move."""

    def __init__(self, armature: Object | None, body: Humanoid | None) -> None:
        self.armature, self.body = armature, body
        self.objects: list[Object] = []
        self._bones = _visible_bones(armature, body) if armature else []

    def find_objects(self, frames: Array) -> None:
        """Without a rig, it is the objects that move in these frames, or all of them if none does."""
        solids = [it for it in bpy.context.scene.objects if it.type in _SOLID and not it.hide_render]
        places = []
        for frame in frames if solids else ():
            go_to(frame)
            places.append([np.array(it.matrix_world).ravel() for it in solids])
        moves = np.ptp(places, axis=0).max(axis=1) > 1e-5 if solids else ()
        moving = [it for it, moved in zip(solids, moves, strict=True) if moved]
        self.objects = (moving or solids)[:_MOST_OBJECTS]

    def points(self) -> Array:
        """The head and tail of each bone, or the corners of each object."""
        if self.armature is None:
            return np.array([corner for it in self.objects for corner in _corners(it)]).reshape(-1, 3)
        ends = np.array([end for bone in self._bones for end in (bone.head, bone.tail)])
        return placed(self.armature.matrix_world, ends)

    def pose(self) -> Array:
        """The points that tell one pose from another. A person's travel is left out."""
        if not (self.armature and self.body):
            return self.points()
        posed = PosedBody(self.armature, self.body)
        roles = [
            role for role in ("head", *both("forearm", "hand", "shin", "foot")) if role in self.body.roles
        ]
        return np.array([posed.at(role) - posed.at("hips") * (1, 1, 0) for role in roles])

    def heights(self) -> dict[str, float]:
        """Of the lowest point of each thing that can land."""
        if self.armature is None:
            return {f'"{it.name}"': _corners(it)[:, 2].min() for it in self.objects}
        if self.body is None:
            return {f'"{self.armature.name}"': self.points()[:, 2].min()}
        body, posed, heights = self.body, PosedBody(self.armature, self.body), {}
        for side, word in _SIDE_WORDS.items():
            roles = [role for role in (f"foot.{side}", f"toe.{side}") if role in body.roles]
            # An ankle is above the sole by as much as it is in the rest pose.
            above = [body.rest(role)[:3, 3] @ body.facing.up * body.description["metres"] for role in roles]
            soles = (posed.at(role)[2] - up + min(above) for role, up in zip(roles, above, strict=True))
            heights[f"the {word} foot"] = min(soles)
        return heights


def _visible_bones(armature: Object, body: Humanoid | None) -> list[PoseBone]:
    """Importers mark even a root and IK targets as deforming, and those stay behind as a person moves."""
    bones = armature.pose.bones
    if body and not is_rigify(armature):
        hips = bones[body.roles["hips"]]
        if all(hips in bones[body.roles[role]].parent_recursive for role in both("hand", "foot")):
            return [hips, *hips.children_recursive]
    return [bone for bone in bones if bone.bone.use_deform] or list(bones)


def _corners(item: Object) -> Array:
    return placed(item.matrix_world, np.array(item.bound_box))


@dataclass(frozen=True, eq=False)
class PreviewSurvey:
    """A subject's measures. The first axis of each is the frame."""

    frames: Array
    points: Array
    poses: Array
    heights: dict[str, Array]

    @classmethod
    def take(cls, subject: PreviewSubject, frames: Array) -> "PreviewSurvey":
        points, poses, heights = [], [], []
        for frame in progress.counted("Studying the dance", frames):
            go_to(frame)
            points.append(subject.points())
            poses.append(subject.pose())
            heights.append(subject.heights())
        by_name = {name: np.array([each[name] for each in heights]) for name in heights[0]}
        return cls(frames, np.array(points), np.array(poses), by_name)

    @property
    def size(self) -> float:
        """The subject's usual diagonal. It must have points."""
        return float(np.median(length(np.ptp(self.points, axis=1)))) or 1.0
