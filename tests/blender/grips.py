"""Hands and props for the tests of grips, and a held pose measured apart from the extension."""

import addon_utils
import bmesh
import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from blender import animating, figures, scenes

RADIUS = 0.016
ROD = Matrix.LocRotScale((0.2, 0.1, 0.4), Euler((0.3, 0, 0.5)), None)
"""Where the rod is in its file."""


def export(path, **options):
    """The whole scene, which is then emptied."""
    addon_utils.enable("io_scene_fbx" if path.suffix == ".fbx" else "io_scene_gltf2", default_set=True)
    if path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False, **options)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path.with_suffix(".glb")), **options)
        path.with_suffix(".glb").rename(path)
    scenes.empty()
    return path


def write_rod(path, socket=True, ends="NGON", inverted=False):
    scenes.empty()
    bpy.ops.mesh.primitive_cylinder_add(radius=RADIUS, depth=0.3, vertices=48, end_fill_type=ends)
    bpy.context.object.data.transform(ROD)
    if inverted:
        bpy.context.object.data.flip_normals()
    if socket:
        bpy.ops.object.empty_add()
        bpy.context.object.name, bpy.context.object.matrix_world = "Socket_Grip", ROD
    return export(path)


def write_rifle(path):
    """It has no sockets. Its grip's middle is at (0, 0.01, -0.06), and its barrel is 3 cm up."""
    scenes.empty()
    bpy.context.scene.render.fps = 60  # Importing it sets this, which must not retime a character.
    for place, size in ((0, -0.08, 0.03), (0.04, 0.36, 0.07)), ((0, 0.2, 0.02), (0.035, 0.22, 0.1)):
        bpy.ops.mesh.primitive_cube_add(size=1, location=place, scale=size)
    for place, depth, tilt in ((0, 0.01, -0.06), 0.13, 15), ((0, -0.4, 0.03), 0.3, 90):
        turn = np.radians(tilt), 0, 0
        bpy.ops.mesh.primitive_cylinder_add(radius=0.018, depth=depth, location=place, rotation=turn)
    return export(path)


def write_handed(path, rest="T", naming=str, unit=1, y_up=False):
    """The figure, with a flat palm and round fingers on its right hand."""
    scenes.empty()
    rig, mesh = figures.armature(rest, naming, unit, y_up), bmesh.new()
    layer, names = mesh.verts.layers.deform.new(), []

    def head(name):
        return rig.data.bones[naming(f"RightHand{name}")].head_local

    def add(name, made):
        for vertex in made["verts"]:
            vertex[layer][len(names)] = 1
        names.append(naming(f"RightHand{name}"))

    along, across = (head("Middle1") + head("Ring1")) / 2 - head(""), head("Index1") - head("Pinky1")
    sides = Matrix((along, across * 1.3, along.cross(across).normalized() * 0.024 * unit)).transposed()
    palm = Matrix.Translation(head("") + along / 2) @ sides.to_4x4()
    add("", bmesh.ops.create_cube(mesh, size=1, matrix=palm))
    for name, following in ((f"{it}{n}", f"{it}{n + 1}") for it in figures.FINGERS for n in (1, 2, 3)):
        span, radius = head(following) - head(name), 0.008 * unit
        place = Matrix.LocRotScale(head(name) + span / 2, span.to_track_quat("Z"), None)
        sizes = {"radius1": radius, "radius2": radius, "depth": span.length}
        add(name, bmesh.ops.create_cone(mesh, cap_ends=True, segments=12, matrix=place, **sizes))
    skin = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    for name in names:
        skin.vertex_groups.new(name=name)
    mesh.to_mesh(skin.data)
    bpy.context.scene.collection.objects.link(skin)
    skin.modifiers.new("Armature", "ARMATURE").object = skin.parent = rig
    return export(path)


def matrix_of(entry):
    return Matrix.LocRotScale(entry["location"], Euler(np.radians(entry["rotation"])), None)


def socket_in_scene(rig, prop, at_rest=False):
    bone = rig.pose.bones[prop["bone"]]
    matrix = rig.matrix_world @ (bone.bone.matrix_local if at_rest else bone.matrix) @ matrix_of(prop)
    return Matrix.LocRotScale(*matrix.decompose()[:2], None)


def skin_on_socket(rig, pose, words):
    """Replays the pose. For each word, points on the edges of the bones with it, in the socket's space."""
    rig.animation_data_create().use_nla = False
    animating.replay(rig, pose)
    bpy.context.view_layer.update()
    found, space = {word: [] for word in words}, socket_in_scene(rig, pose["prop"]).inverted()
    for item in (it for it in rig.children if it.type == "MESH"):
        points = np.array([space @ item.matrix_world @ Vector(it) for it in scenes.vertices(item)])
        heaviest = [max(it.groups, key=lambda member: member.weight).group for it in item.data.vertices]
        edges = np.array([edge.vertices for edge in item.data.edges])
        for word in words:
            groups = [group.index for group in item.vertex_groups if word in group.name]
            ends = points[edges[np.isin(heaviest, groups)[edges].all(axis=1)]]
            found[word] += [ends[:, 0] * share + ends[:, 1] * (1 - share) for share in np.linspace(0, 1, 9)]
    near = {word: np.concatenate(parts) for word, parts in found.items()}
    return {word: points[np.linalg.norm(points, axis=1) < 0.2] for word, points in near.items()}


def assert_round_the_rod(rig, pose, fingers, thumb, side="R"):
    """Each digit touches the rod, none is in it, and all reach its far side from the palm."""
    for word, points in skin_on_socket(rig, pose, (*fingers, thumb)).items():
        gap = np.hypot(points[:, 0], points[:, 1]).min() - RADIUS
        assert -0.001 < gap < 0.003, (word, gap)
        assert (points[:, 0] * (1 if side == "R" else -1)).max() > RADIUS, word
        # The fingers go round the front, and the thumb round the back.
        assert (points[:, 1] * (1 if word == thumb else -1)).max() > RADIUS, word
