"""A plain figure skinned to an armature, so that there is something to watch."""

import math
from collections import defaultdict
from typing import NamedTuple

import bpy
from bpy.types import Bone, Collection, Material, Object
from mathutils import Vector

from .figure import is_rigify
from .meshes import meshes_of

_SIDES = 14
_CAP_RINGS = 4
_SHAFT_RINGS = 4  # Bendy bones need vertices along the way to bend.
_COLOUR = (0.95, 0.5, 0.18, 1.0)
# Shares of the figure's size.
_TRUNK_RADIUS = 0.058
_HEAD_RADIUS = 0.05
_HAND_RADIUS = 0.016
_LEAST_RADIUS = 0.003


class _Segment(NamedTuple):
    bone: Bone
    start: Vector
    end: Vector
    toward: str = ""
    """The child that it leads to, where segments run from joint to joint."""


def add_mannequin(armature: Object, along_bones: bool, collection: Collection | None = None) -> None:
    """Mocap bones point anywhere, so without `along_bones` the segments run from joint to joint."""
    bones = [
        bone
        for bone in armature.data.bones
        if bone.use_deform and not bone.name.startswith(("DEF-breast", "DEF-pelvis"))
    ] or list(armature.data.bones)
    segments = [segment for bone in bones for segment in _segments(bone, along_bones)]
    # In the rig of a prop, the joints are often all in one place.
    if all(segment.start == segment.end for segment in segments):
        segments = [segment for bone in bones for segment in _segments(bone, along_bones=True)]
    points = [point for segment in segments for point in (segment.start, segment.end)]
    size = max(max(axis) - min(axis) for axis in zip(*points, strict=True))
    head = next((b for b in armature.data.bones if b.name.lower().split(":")[-1] == "head"), None)

    vertices: list[Vector] = []
    faces: list[tuple[int, ...]] = []
    members: dict[str, list[int]] = defaultdict(list)
    for segment, (near, far) in zip(segments, _radii(segments, size), strict=True):
        start, end, first = segment.start, segment.end, len(vertices)
        if head and (start - head.head_local).length < 1e-4 and (along_bones or segment.bone == head):
            near, far = 0.85 * _HEAD_RADIUS * size, _HEAD_RADIUS * size
            start, end = start.lerp(end, 0.3), start.lerp(end, 0.6)
            head = None
        vertices += _capsule(start, end, near, far)
        for index in range(first, len(vertices) - _SIDES):
            beside = index + 1 - _SIDES * ((index + 1 - first) % _SIDES == 0)
            faces.append((index, beside, beside + _SIDES, index + _SIDES))
        members[segment.bone.name] += range(first, len(vertices))

    mesh = bpy.data.meshes.new(f"{armature.name} mannequin")
    mesh.from_pydata(vertices, [], faces)
    mesh.shade_smooth()
    mesh.materials.append(_material())
    figure = bpy.data.objects.new(mesh.name, mesh)
    for name, indices in members.items():
        figure.vertex_groups.new(name=name).add(indices, 1.0, "REPLACE")
    figure.parent = armature
    figure.modifiers.new("Armature", "ARMATURE").object = armature
    (collection or armature.users_collection[0]).objects.link(figure)


def ensure_mesh(armature: Object) -> None:
    """Add a mannequin if the armature has no visible mesh, because bones do not render."""
    if all(mesh.hide_render for mesh in meshes_of(armature)):
        add_mannequin(armature, is_rigify(armature), bpy.context.scene.collection)


def _segments(bone: Bone, along_bones: bool) -> list[_Segment]:
    start = bone.head_local
    if along_bones or not (bone.children or bone.parent):
        return [_Segment(bone, start, bone.tail_local)]
    if bone.children:
        return [_Segment(bone, start, child.head_local, child.name) for child in bone.children]
    onward = (start - bone.parent.head_local).normalized()
    return [_Segment(bone, start, start + onward * bone.length)]


def _lineage(bone: Bone) -> set[str]:
    """The bone and its ancestors. Rigify parents limbs to the `ORG-` copy of a `DEF-` bone."""
    names, bones = set(), bone.id_data.bones
    while bone:
        names.add(bone.name)
        twin = bones.get(bone.name.replace("ORG-", "DEF-", 1))
        bone = twin if twin and twin.name not in names else bone.parent
    return names


def _radii(segments: list[_Segment], size: float) -> list[tuple[float, float]]:
    """Each segment's radius at both ends. It grows with the length of all below, so needs no names."""
    lengths = [(segment.end - segment.start).length for segment in segments]
    # A short segment counts for little, or fingers and faces would fatten arms and necks.
    weights = [length * min(length / (0.08 * size), 1) for length in lengths]
    carried: dict[str, float] = defaultdict(float)
    for segment, weight in zip(segments, weights, strict=True):
        for name in _lineage(segment.bone):
            carried[name] += weight
    trunk = 0.4 * sum(weights)  # Whatever carries this much is trunk, and grows no thicker.

    radii = []
    for segment, length, weight in zip(segments, lengths, weights, strict=True):
        load = weight + carried[segment.toward] if segment.toward else carried[segment.bone.name]
        least = max(min(0.35 * length, _HAND_RADIUS * size), _LEAST_RADIUS * size)
        near, far = (_TRUNK_RADIUS * size * math.sqrt(min(abs(x) / trunk, 1)) for x in (load, load - weight))
        radii.append((max(near, least), max(far, least)))
    return radii


def _capsule(start: Vector, end: Vector, near: float, far: float) -> list[Vector]:
    """Rings of vertices, from pole to pole."""
    axis = (end - start).normalized() if end != start else Vector((0, 0, 1))
    across = axis.orthogonal().normalized()
    around = axis.cross(across)
    cap = [(math.sin(a), math.cos(a)) for a in (math.pi / 2 * i / _CAP_RINGS for i in range(_CAP_RINGS))]
    shaft = [step / _SHAFT_RINGS for step in range(_SHAFT_RINGS + 1)]
    rings = [(start - axis * near * depth, near * width) for width, depth in cap]
    rings += [(start.lerp(end, share), near + (far - near) * share) for share in shaft]
    rings += [(end + axis * far * depth, far * width) for width, depth in reversed(cap)]
    angles = [math.tau * side / _SIDES for side in range(_SIDES)]
    spokes = [across * math.cos(angle) + around * math.sin(angle) for angle in angles]
    return [centre + spoke * radius for centre, radius in rings for spoke in spokes]


def _material() -> Material:
    material = bpy.data.materials.new("Mannequin")
    material.diffuse_color = _COLOUR
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = _COLOUR
    return material
