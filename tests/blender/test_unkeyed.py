"""The animator's tools keep what has been changed and not keyed yet, on anything in the scene."""

import bpy
import pytest
from blender.animating import run

from blender import robots, scenes


@pytest.fixture
def changes(addon):
    """A keyed property of each kind, changed since. Call it for those that have lost their change."""
    robots.waving(robots.skeleton())
    camera = robots.camera()
    bpy.ops.mesh.primitive_cube_add()
    cube, material = bpy.context.object, bpy.data.materials.new("Paint")
    if material.node_tree is None:  # Before Blender 5.0.
        material.use_nodes = True
    cube.data.materials.append(material)
    cube.shape_key_add()
    cube['say "a.b"'] = 0.0
    wanted = [
        (camera.data.dof, "focus_distance", 3.0),
        (camera, "scale", (2.0, 2.0, 2.0)),
        (cube, "color", (0.5, 0.25, 0.0, 1.0)),
        (cube, "display_type", "WIRE"),
        (cube.modifiers.new("Copies", "ARRAY"), "count", 5),
        (cube.shape_key_add(name="Smile"), "value", 0.75),
        (material.node_tree.nodes["Principled BSDF"].inputs["Roughness"], "default_value", 0.125),
    ]
    for holder, name, _ in wanted:
        holder.keyframe_insert(name, frame=1)
    cube.keyframe_insert(r'["say \"a.b\""]', frame=1)
    scenes.go_to(5)
    for holder, name, value in wanted:
        setattr(holder, name, value)
    cube['say "a.b"'] = 4.0

    def lost():
        now = ((name, getattr(holder, name), value) for holder, name, value in wanted)
        names = [name for name, it, value in now if (it[:] if isinstance(value, tuple) else it) != value]
        return names + ["custom"] * (cube['say "a.b"'] != 4)

    return lost


@pytest.mark.parametrize(
    ("operator", "options"),
    [
        ("audit", {"object": "Camera"}),
        ("refine", {"object": "Armature", "step": "block"}),
        ("camera", {"shot": "track", "frame_end": 9}),
        ("camera", {"shot": "shake", "camera": "Camera", "frame_end": 9}),
    ],
)
def test_unkeyed_changes_outlast_a_tool(changes, operator, options):
    run(operator, **options)
    assert changes() == []
    scenes.go_to(5)
    assert len(changes()) == 8


def test_an_action_that_is_only_judged_leaves_no_value_behind(addon):
    bpy.ops.mesh.primitive_cube_add()
    item = bpy.context.object
    scenes.key(item, "color", {1: (0, 0, 0, 0), 9: (0, 0, 0, 0.5)})
    other, item.animation_data.action = item.animation_data.action, None
    scenes.key(item, "location", {1: (0, 0, 0), 9: (0, 0, 1)})
    item.color = 1, 1, 1, 1
    run("audit", object=item.name, action=other.name)
    assert item.color[:] == (1, 1, 1, 1)
