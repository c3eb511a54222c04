"""Keys and Alembic files are compared with the simulation as Blender itself plays it."""

import bpy
import numpy as np
import pytest
from blender.animating import changing, refused, run

from blender import scenes

LAST = 40


def body(location, kind="ACTIVE", size=1):
    bpy.ops.mesh.primitive_cube_add(size=size, location=location, rotation=(0.4, 0.7, 0.2))
    bpy.ops.rigidbody.object_add(type=kind)
    return bpy.context.object


@pytest.fixture
def pile(addon):
    """Three boxes that fall on each other and tumble down a slope."""
    body((0, 0, -12), "PASSIVE", 20).rotation_euler = 0.6, 0, 0
    bpy.context.scene.frame_end = LAST
    bpy.context.scene.gravity.z = -30
    return [body((0.3 * level, 0.2 * level, 2 + 1.8 * level)) for level in range(3)]


@pytest.fixture
def cloth(addon):
    bpy.ops.mesh.primitive_cube_add(size=0.6)
    bpy.context.object.modifiers.new("Collision", "COLLISION")
    bpy.ops.object.empty_add(location=(0.1, 0, 0.6), rotation=(0.2, 0, 1))
    holder = bpy.context.object
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=5, y_subdivisions=5)
    sheet = bpy.context.object
    sheet.name, sheet.parent = "Table cloth.001", holder
    sheet.modifiers.new("Cloth", "CLOTH")
    sheet.modifiers.new("Smooth", "SUBSURF")
    bpy.context.scene.frame_end, bpy.context.scene.render.fps = 16, 30
    return sheet


def played(read, last=None):
    rows = []
    for frame in range(1, (last or bpy.context.scene.frame_end) + 1):
        scenes.go_to(frame)
        rows.append(read())
    return np.array(rows)


def places(objects):
    return [np.array(item.matrix_world) for item in objects]


def assert_keys_play_as(objects, wanted, first=1):
    """Backwards and under another gravity, where no simulation could give the same."""
    bpy.context.scene.gravity.x = 50
    for frame in range(len(wanted), first - 1, -1):
        scenes.go_to(frame)
        assert np.array(places(objects)) == pytest.approx(wanted[frame - 1], rel=1e-5, abs=1e-4), frame


def keys(item):
    curves = scenes.curves(item.animation_data.action)
    return {(it.data_path, it.array_index): [key.co[:] for key in it.keyframe_points] for it in curves}


def bake():
    scenes.go_to(1)
    bpy.ops.ptcache.bake_all(bake=True)


def test_two_bakes_agree_with_each_other_and_with_playing(pile, tmp_path):
    names = [item.name for item in pile]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "pile.blend"), copy=True)
    wanted = played(lambda: places(pile))
    assert abs(wanted[-1] - wanted[0])[:, :3, :3].max() > 1
    scenes.go_to(17)
    result = run("simulate")
    assert [entry["name"] for entry in result["rigid_bodies"]] == names
    first = [keys(item) for item in pile]
    assert_keys_play_as(pile, wanted)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "pile.blend"))
    assert run("simulate") == result
    assert [keys(bpy.data.objects[name]) for name in names] == first


@pytest.mark.parametrize("mode", ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"])
def test_a_spinning_body_takes_the_short_way_between_its_keys(addon, mode):
    bpy.ops.object.empty_add()
    spinner, item = bpy.context.object, body((0, 0, 0))
    scenes.key(spinner, "rotation_euler", {1: (0, 0, 0), 9: (1.5, 1, 0.7)})
    scenes.key(item.rigid_body, "kinematic", {1: True, 6: False})
    item.parent, item.rotation_mode, bpy.context.scene.frame_end = spinner, mode, 70
    run("simulate")
    turns = []
    for half in range(2, 141):
        scenes.go_to(half / 2)
        turns.append(item.matrix_world.to_quaternion())
    steps = 2 * np.arccos(abs(np.sum(np.array(turns[1:]) * turns[:-1], axis=-1)).clip(max=1))
    assert steps.sum() > 4 * np.pi and steps.max() < 0.3


def test_boxes_that_land_on_their_sides_are_keyed_exactly(addon):
    body((0, 0, -10), "PASSIVE", 20).rotation_euler = 0, 0, 0
    boxes = [body((2 * place - 5, 0, 1)) for place in range(6)]
    for place, item in enumerate(boxes):
        item.rotation_euler = place, 1.3, 0.3
    bpy.context.scene.frame_end = LAST
    wanted = played(lambda: places(boxes))
    assert abs(wanted[-1, :, 2, 0]) == pytest.approx(1, abs=1e-5)
    run("simulate")
    assert_keys_play_as(boxes, wanted)


def test_parents_scale_deltas_constraints_and_drivers_end_up_in_the_keys(pile):
    bpy.ops.object.empty_add(location=(0.2, 0, 0.5), rotation=(0, 0, 1))
    carrier = bpy.context.object
    carrier.scale = 1.2, 1.2, 1.2
    scenes.key(carrier, "location", {1: (0.2, 0, 0.5), LAST: (3, 1, 0)})
    bpy.ops.object.empty_add()
    squashed = bpy.context.object
    squashed.scale = 1, 0.5, 1
    rig = scenes.chain("arm")
    scenes.key(rig.pose.bones["arm"], "location", {1: (0, 0, 0), LAST: (1, 1, 0)})
    odd = [body((4 * place - 9, 0, 3)) for place in range(6)]
    pile[0].parent, pile[0].scale = carrier, (1, 0.5, 0.7)
    pile[1].parent = squashed
    pile[2].parent, pile[2].parent_type, pile[2].parent_bone = rig, "BONE", "arm"
    odd[0].parent = rig
    odd[2].delta_location, odd[2].delta_rotation_euler, odd[2].delta_scale = (0, 1, 1), (1, 0, 0), (1, 2, 1)
    odd[3].scale.y = -1
    odd[4].constraints.new("COPY_ROTATION").target = carrier
    odd[5].driver_add("location", 2).driver.expression = "4"
    wanted = played(lambda: places(pile + odd))
    result = run("simulate")
    assert [entry["name"] for entry in result["rigid_bodies"] if entry["unparented"]] == [pile[1].name]
    assert (pile[0].parent, pile[2].parent, odd[0].parent) == (carrier, rig, rig)
    assert_keys_play_as(pile + odd, wanted, first=2)  # Until it is simulated, one is sheared.
    assert_keys_play_as(odd, wanted[:, 3:])


def test_a_body_that_hangs_from_another_falls_as_it_would_alone(pile):
    wanted = played(lambda: places(pile))
    scenes.go_to(1)
    for child, parent in (pile[2], pile[1]), (pile[1], pile[0]):
        child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    run("simulate")
    assert [item.parent for item in pile] == [None, *pile[:2]]
    for frame in range(12, 0, -1):  # Later, collisions magnify the rounding of the parents' matrices.
        scenes.go_to(frame)
        assert np.array(places(pile)) == pytest.approx(wanted[frame - 1], abs=1e-3)


def test_a_thrown_body_keeps_its_throw_its_other_keys_and_its_earlier_action(pile):
    thrown, carried, _ = pile
    scenes.key(thrown, "location", {1: (-5, 0, 2), 12: (-2, 0, 5)})
    scenes.key(thrown.rigid_body, "kinematic", {1: True, 7: False})
    scenes.key(thrown, "color", {1: (1, 0, 0, 1), LAST: (0, 0, 1, 1)})
    carried.rigid_body.kinematic = True
    earlier, before = thrown.animation_data.action, keys(thrown)
    wanted = played(lambda: places(pile))
    assert wanted[-1, 0, 0, 3] > 0
    assert carried.name not in [entry["name"] for entry in run("simulate")["rigid_bodies"]]
    assert keys(thrown)["color", 2] == before["color", 2]
    assert earlier.use_fake_user and len(scenes.curves(earlier)) == len(before)
    assert_keys_play_as(pile, wanted)


def test_the_users_own_bake_is_what_is_keyed_and_it_stays(pile):
    cache = bpy.context.scene.rigidbody_world.point_cache
    cache.frame_end = 30
    bake()
    wanted = played(lambda: places(pile))
    bpy.context.scene.gravity.z = -2
    assert run("simulate")["caches"] == [{"of": "the rigid bodies", "was_baked": True}]
    assert cache.is_baked
    assert_keys_play_as(pile, wanted)


def test_a_cache_is_baked_from_its_start_and_past_its_default_end(addon):
    item, scene = body((0, 0, 0)), bpy.context.scene
    cache = scene.rigidbody_world.point_cache
    scene.gravity.z, scene.frame_start, scene.frame_end, cache.frame_end = -0.1, 245, 260, 260
    scene.frame_start = 1
    wanted = played(lambda: places([item]))
    scene.frame_start, cache.frame_end = 245, 250
    run("simulate")
    assert (cache.frame_end, cache.is_baked) == (250, False)
    assert_keys_play_as([item], wanted, first=245)


def test_a_cache_that_the_user_cut_short_stays_short_with_a_warning(pile, addon):
    bpy.context.scene.rigidbody_world.point_cache.frame_end = 10
    wanted = played(lambda: places(pile))
    run("simulate")
    assert "ends at frame 10" in addon("ui").last_messages[0][1]
    assert [frame for frame, _ in keys(pile[0])["location", 2]][-2:] == [10, LAST]
    assert_keys_play_as(pile, wanted)


def test_only_the_bodies_change(pile):
    bpy.ops.object.empty_add()
    scenes.key(bpy.context.object, "location", {1: (0, 0, 0), LAST: (1, 0, 0)})
    scenes.go_to(9)
    bpy.context.object.location.z = 5
    pile[0].hide_viewport = True
    with changing("data actions", "fake users", *(f"object {item.name}" for item in pile)):
        run("simulate")
    assert pile[0].hide_viewport and len(keys(pile[0])["location", 2]) > 20


def test_cloth_read_back_from_alembic_is_the_simulation_both_times(cloth, tmp_path):
    def points(item):
        return [item.matrix_world @ point for point in scenes.vertices(item)]

    wanted = played(lambda: points(cloth))
    assert np.ptp((wanted[-1] - wanted[0])[:, 2]) > 0.2
    scenes.go_to(5)
    cloth.hide_set(True)
    for name in "one.abc", "twö #.ABC":
        with changing():
            assert run("simulate", alembic=tmp_path / name)["alembic"]["read_back_cm"] < 1e-3
    cache = cloth.modifiers["Cloth"].point_cache
    assert (cache.is_baked, cache.frame_end) == (False, 250)
    files = []
    for path in tmp_path.iterdir():
        scenes.empty()
        bpy.context.scene.render.fps = 30
        bpy.ops.wm.alembic_import(filepath=str(path))
        (imported,) = bpy.context.scene.objects
        files.append(played(lambda: points(imported), 16))  # noqa: B023
    assert np.array_equal(*files)
    assert files[0] == pytest.approx(wanted, abs=1e-5)


def test_what_cannot_be_done_is_refused_and_changes_nothing(cloth, addon, tmp_path, monkeypatch):
    refused("simulate", "Table cloth.001.*Give --alembic")
    refused("simulate", "ends in .abc", alembic=tmp_path / "cloth.usd")
    (tmp_path / "mine.abc").write_text("mine")
    refused("simulate", "mine.abc exists", alembic=tmp_path / "mine.abc")
    namesake = cloth.copy()
    namesake.name = "Table_cloth_001"
    bpy.context.scene.collection.objects.link(namesake)
    refused("simulate", "one name in Alembic", alembic=tmp_path / "cloth.abc")
    bpy.data.objects.remove(namesake)
    monkeypatch.setattr(addon("physics.command"), "has_alembic", lambda: False)
    refused("simulate", "built without Alembic", alembic=tmp_path / "cloth.abc")
    cloth.modifiers.clear()
    refused("simulate", "no active rigid body, cloth or soft body")
    body((0, 0, 0))
    refused("simulate", "no cloth", alembic=tmp_path / "cloth.abc")
    bpy.context.scene.rigidbody_world.enabled = False
    refused("simulate", "switched off")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_cancel_leaves_no_file_no_bake_and_no_keys(cloth, addon, tmp_path):
    def cancel(doing, _share):
        if doing == "Writing keys":
            raise addon("errors").Refusal("cancelled")

    body((5, 0, 0))
    addon("progress").listen(cancel)
    try:
        refused("simulate", "cancelled", alembic=tmp_path / "cloth.abc")
    finally:
        addon("progress").listen(None)
    assert not (bpy.context.scene.rigidbody_world.point_cache.is_baked or [*tmp_path.iterdir()])
