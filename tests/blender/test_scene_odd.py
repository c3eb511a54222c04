"""Scenes that are set up in less usual ways."""

import bpy
import pytest
from blender.stage_scene import add, drive, keys
from blender.test_scene import SECONDS, author, said

from blender import scenes, tools


@pytest.fixture
def target(addon):
    bpy.context.scene.frame_end = 49
    keys(target := add("Target"), "location", {0: (1, 2, 0), 4: (-3, 1, 2)})
    return target


def triangle(name, **settings):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [], [(0, 1, 2)])
    return add(name, mesh, **settings)


def shown():
    objects = sorted(bpy.context.scene.objects, key=lambda it: it.name)
    graph = bpy.context.evaluated_depsgraph_get()
    corners = [x for it in objects if it.type == "MESH" for x in it.evaluated_get(graph).data.vertices[0].co]
    return corners + [x for it in objects for row in it.matrix_world for x in row]


def at(frames, read=shown):
    found = []
    for frame in frames:
        scenes.go_to(frame)
        found.append(pytest.approx(read(), abs=1e-5))
    return found


def check_bake(paths, wanted):
    bpy.ops.player.bake(filepath=str(paths.motion), target_beat_map=str(paths.song))
    bpy.ops.wm.save_as_mainfile(filepath=str(saved := paths.motion.with_suffix(".blend")))
    bpy.ops.wm.open_mainfile(filepath=str(saved))
    for second, values in zip(SECONDS, wanted, strict=False):
        scenes.go_to(1.002 + 24 * second)
        assert shown() == values


def test_paths_vertex_parents_switched_constraints_and_absolute_shapes_are_baked(addon, target, tmp_path):
    path = add("Path", bpy.data.curves.new("Path", "CURVE"))
    path.data.splines.new("POLY").points.add(1)
    path.data.splines[0].points[1].co = 3, 1, 0, 1
    path.data.use_path = True
    keys(path.data, "eval_time", {0: 0, 4: 100})
    face = triangle("顔\u3000上")
    face.shape_key_add()
    face.shape_key_add().data[0].co.x = 2
    face.data.shape_keys.use_relative = False
    keys(face.data.shape_keys, "eval_time", {0: 0, 4: 10})
    for item in add("On path", parent=path), add("On vertex", parent=face, parent_type="VERTEX"):
        item.constraints.new("TRACK_TO").target = target
    switched = add("Switched").constraints.new("COPY_LOCATION")
    switched.target, switched.use_offset = target, True
    keys(switched, "enabled", {0: False, 2: True})
    wanted = at((37, 25, 13, 1))[::-1]
    paths = author(tmp_path)
    bpy.ops.player.capture_action(filepath=str(paths.capture), profile=str(paths.profile))
    assert "leaves out" not in said(addon)
    check_bake(paths, wanted)


def test_a_constraint_is_captured_while_keys_hide_its_object(target, tmp_path):
    follower = add("Follower")
    follower.constraints.new("COPY_LOCATION").target = target
    keys(follower, "hide_viewport", {0: True, 3: False})
    before, paths = scenes.inventory(), author(tmp_path)
    assert tools.sample(paths.motion, 128)[:3] == pytest.approx([-1, 1.5, 1])
    assert scenes.inventory() == before


def test_a_library_overrides_bake_is_saved_and_an_instance_is_warned_of(addon, target, tmp_path):
    (group := bpy.data.collections.new("Group")).objects.link(target)
    bpy.data.libraries.write(library := str(tmp_path / "library.blend"), {group})
    bpy.data.batch_remove([group, target])
    with bpy.data.libraries.load(library, link=True) as (_, linked):
        linked.collections, linked.objects = ["Group"], ["Target"]
    bpy.context.scene.collection.objects.link(linked.objects[0].override_create())
    add("Copy", instance_type="COLLECTION", instance_collection=linked.collections[0])
    add("Ring").driver_add("empty_display_size").driver.expression = "frame / 10"
    wanted, paths = at((1, 13, 25, 37)), author(tmp_path)
    bpy.ops.player.capture_action(filepath=str(paths.capture), profile=str(paths.profile))
    assert 'the collection that the object "Copy" instances' in said(addon)
    assert 'empty_display_size of the object "Ring"' in said(addon)
    check_bake(paths, wanted)


def test_a_bake_keeps_the_keys_that_the_motion_has_no_channel_for(addon, tmp_path):
    rig = scenes.chain("hips", "head")
    bpy.context.scene.frame_end = 49
    keys(rig, "location", {0: (0, 0, 0), 4: (1, 0, 0)})
    keys(hips := rig.pose.bones["hips"], "location", {0: (0, 0, 0), 1: (0, 1, 0), 2: (1, 1, 0)})
    x, y, z = scenes.curves(rig.animation_data.action)[3:]
    x.keyframe_points[1].interpolation, z.modifiers.new("NOISE").strength = "BACK", 3
    y.modifiers.new("CYCLES")
    wanted = at(range(1, 49, 5), lambda: hips.location[:])
    paths = author(tmp_path, "scene_only")
    bpy.ops.player.bake(filepath=str(paths.motion), bpm=240, editable=True)
    assert [it.expected for it in at(range(1, 49, 5), lambda: hips.location[:])] == wanted
    assert rig.location.x == pytest.approx(1, abs=0.01)


def test_what_is_not_keyed_yet_outlasts_an_export_and_a_capture(target, tmp_path):
    keys(hips := scenes.chain("hips").pose.bones["hips"], "location", {0: (0, 0, 0)})
    scenes.go_to(7)
    target.location.x = hips.location.x = 9
    author(tmp_path)
    assert (target.matrix_world.translation.x, hips.location.x) == (9, 9)


def test_a_second_bake_replaces_the_cuts_of_the_first(target, tmp_path):
    markers = bpy.context.scene.timeline_markers
    for frame, name in (1, "Near"), (25, "Far"):
        markers.new("Mine", frame=frame).camera = add(name, bpy.data.cameras.new(name))
    paths = author(tmp_path)
    for bpm in 60, 240:
        bpy.ops.player.bake(filepath=str(paths.motion), bpm=bpm)
    assert [(it.name, it.frame) for it in markers] == [("Mine", 1), ("Mine", 25), ("Near", 1), ("Far", 13)]


def test_what_is_changed_while_live_gets_its_driver_and_constraint_back(live, target, tmp_path):
    face = triangle("Face")
    face.shape_key_add()
    drive(smile := face.shape_key_add(name="Smile"), "value", "var / 2", target, "location.z")
    for name in "Off", "On":
        constraint = face.constraints.new("COPY_LOCATION")
        constraint.name, constraint.target, constraint.mute = name, target, name == "Off"
    keys(light := add("Spot", bpy.data.lights.new("Spot", "SPOT")).data, "spot_size", {0: 1, 4: 2})
    live.show(live.sender(tools.read(author(tmp_path).profile)))
    driver = face.data.shape_keys.animation_data.drivers[0]
    assert (driver.mute, constraint.mute) == (True, True)
    face.name, smile.name, constraint.name = "Head", "Grin", "Follow"
    light.type = "SUN"
    bpy.ops.player.stop()
    assert [it.mute for it in (driver, *face.constraints)] == [False, True, False]
    assert light.animation_data.action
