"""A chequered floor, against which a jump, a sliding foot or a sinking one can be seen."""

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Vector

from ..rig.meshes import meshes_of
from ..scene import rendering
from ..vectors import length
from .survey import PreviewSubject, PreviewSurvey

_TILE_COLOURS = (0.4, 0.43, 0.47, 1.0), (0.55, 0.58, 0.62, 1.0)
_MOST_TILES_ACROSS = 120
# Shares of the subject's size.
_TILE, _SURROUND, _NEAR = 0.25, 5.0, 0.1


def add_floor(subject: PreviewSubject, survey: PreviewSurvey) -> Object | None:
    """Unless the scene has a floor of its own, or its camera would see ours from below."""
    if not survey.points.size:
        return None
    size, level = survey.size, _level(subject, survey)
    low, high = survey.points.min(axis=(0, 1)), survey.points.max(axis=(0, 1))
    camera = bpy.context.scene.camera
    if _stands_on_something(subject, survey) or (camera and camera.matrix_world.translation.z < level):
        return None
    width = float(length((high - low)[:2])) + 2 * _SURROUND * size
    # A power of two, so that a person's tiles are half a metre across.
    tile = 2.0 ** np.round(np.log2(max(_TILE * size, width / _MOST_TILES_ACROSS)))
    count = int(width / tile) + 1
    xs, ys = (
        (np.round(middle / tile) + np.arange(count + 1) - count // 2) * tile
        for middle in (low + high)[:2] / 2
    )
    corners = np.arange(count * (count + 1)).reshape(count, -1)[:, :-1].ravel()
    mesh = bpy.data.meshes.new("Player floor")
    faces = corners[:, None] + (0, 1, count + 2, count + 1)
    mesh.from_pydata([(x, y, level) for y in ys for x in xs], [], faces.tolist())
    for colour in _TILE_COLOURS:
        mesh.materials.append(_material(colour))
    mesh.polygons.foreach_set("material_index", (np.indices((count, count)).sum(axis=0) % 2).ravel().tolist())
    floor = bpy.data.objects.new(mesh.name, mesh)
    bpy.context.scene.collection.objects.link(floor)
    floor.display.show_shadows = False  # It has nothing to cast one on, and that would take time.
    rendering.cast_shadows()
    return floor


def _level(subject: PreviewSubject, survey: PreviewSurvey) -> float:
    """The world's, unless the feet are at the rig's origin instead, or mostly well below the world's."""
    feet, near = float(np.median(survey.points[..., 2].min(axis=1))), _NEAR * survey.size
    origin = float(subject.armature.matrix_world.translation.z) if subject.armature else 0.0
    if abs(feet) < near:
        return 0.0
    if abs(feet - origin) < near:
        return origin
    return min(feet, 0.0)


def _stands_on_something(subject: PreviewSubject, survey: PreviewSurvey) -> bool:
    own = {*subject.objects, *(meshes_of(subject.armature) if subject.armature else ())}
    feet = survey.points[np.arange(len(survey.frames)), survey.points[..., 2].argmin(axis=1)]
    start = Vector(feet[feet[:, 2].argmin()]) + Vector((0, 0, _NEAR * survey.size))
    for item in bpy.context.evaluated_depsgraph_get().objects:
        if item.type == "MESH" and item.data.polygons and not (item.original in own or item.hide_render):
            inward = item.matrix_world.inverted_safe()
            hit, place, *_ = item.ray_cast(inward @ start, inward.to_3x3() @ Vector((0, 0, -1)))
            is_wide = max(item.dimensions) > survey.size
            if hit and is_wide and (item.matrix_world @ place - start).length < survey.size:
                return True
    return False


def _material(colour: tuple[float, ...]) -> Material:
    material = bpy.data.materials.new("Player floor")
    material.diffuse_color, material.roughness = colour, 1.0
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value, node.inputs["Roughness"].default_value = colour, 1.0
    return material
