"""Shots are judged through Blender's own projection of every vertex, at every frame."""

import shutil
import time

import bpy
import numpy as np
import pytest
from blender.animating import changing, refused, run
from bpy_extras.object_utils import world_to_camera_view
from support import manual

from blender import figures, scenes, tools


@pytest.fixture
def box(addon):
    """A tumbling box that travels 12 m along a curve in 96 frames."""
    bpy.ops.mesh.primitive_cube_add(size=1)
    item = bpy.context.object
    item.scale = 0.5, 0.8, 1.7
    for frame, place, turn in (1, (0, 0, 1), 0), (40, (5, 3, 1.2), 0.6), (96, (12, -1, 1), 2):
        item.location, item.rotation_euler = place, (turn / 3, 0, turn)
        item.keyframe_insert("location", frame=frame)
        item.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.frame_end = 96
    scenes.go_to(1)
    return item


def add_camera(name, location=(0, -9, 2)):
    bpy.ops.object.camera_add(location=location, rotation=(1.4, 0, 0.7))
    bpy.context.object.name = name
    return bpy.context.object


def every_frame():
    scene = bpy.context.scene
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scenes.go_to(frame)
        yield frame


def reach(*meshes):
    """For each frame, how far from the middle of the picture the subject gets. The edge is at 1."""
    scene, furthest = bpy.context.scene, []
    for _ in every_frame():
        points = [mesh.matrix_world @ point for mesh in meshes for point in scenes.vertices(mesh)]
        seen = np.array([world_to_camera_view(scene, scene.camera, point) for point in points])
        assert scene.camera.data.clip_start < seen[:, 2].min() < seen[:, 2].max() < scene.camera.data.clip_end
        furthest.append(abs(2 * seen[:, :2] - 1).max())
    return np.array(furthest)


def views():
    return np.array([np.array(bpy.context.scene.camera.matrix_world) for _ in every_frame()])


def degrees_apart(first, second):
    return np.degrees(2 * np.arcsin(np.linalg.norm((first - second)[:, :3, :3], axis=(1, 2)) / 8**0.5))


def cuts():
    return sorted((it.frame, it.camera.name) for it in bpy.context.scene.timeline_markers if it.camera)


@pytest.mark.parametrize("shot", ["turntable", "track"])
@pytest.mark.parametrize(
    ("size", "options"),
    [((1920, 1080), {}), ((600, 1300), {"lens": 18, "angle": 70, "elevation": 50, "margin": 20})],
)
def test_a_shot_fills_the_picture_up_to_its_margin_and_never_beyond(box, shot, size, options):
    bpy.context.scene.render.resolution_x, bpy.context.scene.render.resolution_y = size
    (made,) = run("camera", shot=shot, **options)["cameras"]
    assert 0.93 < reach(box).max() / (1 - options.get("margin", 5) / 50) <= 1
    camera = bpy.context.scene.camera
    assert (camera.name, camera.parent, len(camera.constraints)) == (made["name"], None, 0)
    assert made["keys"] < 6 * 96 / 5


def test_a_turntable_goes_round_evenly_and_loops(box):
    run("camera", shot="turntable", turns=-2, elevation=0)
    bpy.context.scene.frame_end = 2 * 96
    seen = views()
    assert seen[96:] == pytest.approx(seen[:96], abs=1e-4)
    assert degrees_apart(seen[1:], seen[:-1]) == pytest.approx(720 / 96, abs=0.01)
    steps = np.diff(seen[:, :3, 3], axis=0)
    assert np.linalg.norm(steps, axis=1) == pytest.approx(np.linalg.norm(steps[0]), rel=0.01)
    for curve in scenes.curves(bpy.context.scene.camera.animation_data.action):
        if curve.data_path == "rotation_euler":  # Longer steps are what the audit calls a wrap.
            assert abs(np.diff([key.co.y for key in curve.keyframe_points])).max() < np.pi
    assert (np.cross(steps[:-1], steps[1:])[:, 2] < 0).all()


@pytest.mark.parametrize("scale", [0.002, 1, 500])
def test_a_small_quick_subject_does_not_become_a_speck(addon, scale):
    bpy.ops.mesh.primitive_cube_add(size=0.2 * scale)
    ball = bpy.context.object
    for frame in range(1, 50, 8):
        ball.location = frame / 4 * scale, 0, frame % 16 / 2 * scale
        ball.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_end = 49
    run("camera", shot="track")
    assert 0.3 < reach(ball).min() < reach(ball).max() <= 0.9


def test_a_dancer_is_filmed_from_the_front_with_what_they_carry(addon):
    rig = figures.armature()
    rig.rotation_euler.z += np.pi / 2
    bpy.ops.mesh.primitive_cube_add(size=0.3, location=(0, 0, 3))
    balloon = bpy.context.object
    bpy.ops.mesh.primitive_plane_add(size=100)
    unrendered = bpy.context.object
    unrendered.hide_render = True
    balloon.parent = unrendered.parent = rig
    bpy.context.scene.frame_end = 3
    assert run("camera", shot="track", elevation=0)["subject"] == rig.name
    assert 0.7 < reach(balloon).max() <= 0.9
    scene = bpy.context.scene
    assert scene.camera.matrix_world.col[2][:3] == pytest.approx((1, 0, 0), abs=0.02)
    for bone in rig.pose.bones:
        assert 0.05 < world_to_camera_view(scene, scene.camera, rig.matrix_world @ bone.head).y < 0.95


def test_a_collection_and_its_instance_are_subjects(box):
    group = bpy.data.collections.new("Props")
    bpy.context.scene.collection.children.link(group)
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 9))
    other = bpy.context.object
    for item in box, other:
        group.objects.link(item)
    first = run("camera", shot="turntable", subject="Props")
    assert 0.8 < reach(box, other).max() <= 0.9
    bpy.ops.object.collection_instance_add(collection="Props")
    bpy.context.object.name = "Instance"
    second = run("camera", shot="turntable", subject="Instance")
    assert second["cameras"][0]["distance_m"] == pytest.approx(first["cameras"][0]["distance_m"], abs=0.01)


def test_a_falling_subject_is_followed_and_its_physics_left_unbaked(addon):
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 30))
    bpy.ops.rigidbody.object_add()
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 20, 40
    run("camera", shot="track")
    assert not scene.rigidbody_world.point_cache.is_baked
    scene.frame_start = 1
    assert reach(bpy.context.object)[19:] == pytest.approx(0.7, abs=0.2)


def test_a_shot_leaves_the_frame_the_selection_and_unkeyed_changes(box):
    scenes.go_to(7.5)
    box.location.z = 40
    box.hide_viewport = True
    made = "data actions", "data cameras", "data objects", "fake users", "object Track"
    with changing("context", *made):
        run("camera", shot="track")
    box.hide_viewport = False
    assert 0.8 < reach(box).max() <= 0.9


def test_a_shake_follows_its_seed_and_replaces_the_one_before(box):
    run("camera", shot="turntable")
    steady = views()

    def shaken(seed):
        assert run("camera", shot="shake", seed=seed, strength=2)["cameras"][0]["name"] == "Turntable"
        return views()

    first, other, again = shaken(1), shaken(2), shaken(1)
    assert np.array_equal(first, again)
    assert degrees_apart(first, other).max() > 0.5
    angles = degrees_apart(first, steady)
    assert angles.max() == pytest.approx(2, rel=0.06)
    assert (angles[[0, -1]] < 1e-3).all() and np.median(angles) > 0.4
    assert first[:, :3, 3] == pytest.approx(steady[:, :3, 3])


@pytest.mark.parametrize("obstacle", ["constraint", "quaternion", "delta"])
def test_a_camera_that_cannot_take_the_keys_shakes_through_a_child(box, obstacle):
    scene, camera = bpy.context.scene, add_camera("Main")
    scene.camera = scene.timeline_markers.new("Cut", frame=1).camera = camera
    if obstacle == "constraint":
        camera.constraints.new("TRACK_TO").target = box
    elif obstacle == "quaternion":
        camera.rotation_mode = "QUATERNION"
    else:
        camera.delta_rotation_euler.x = 0.3
    steady = views()
    for _ in range(2):
        run("camera", shot="shake", camera="Main")
        assert degrees_apart(views(), steady).max() == pytest.approx(0.5, rel=0.06)
    assert cuts() == [(1, "Main shake")] and len(camera.children) == 1


def test_cuts_fall_on_the_bar_and_each_shows_the_whole_subject(box):
    bpy.context.scene.timeline_markers.new("Chorus", frame=30)
    run("camera", shot="cuts", bpm=250, beat_zero=0.1)
    names = ["Cut wide", "Cut left", "Cut right", "Cut high", "Cut wide"]
    assert cuts() == list(zip([3, 26, 49, 73, 96], names, strict=True))
    assert 0.4 < reach(box).min() < reach(box).max() <= 0.9
    assert np.flatnonzero(degrees_apart(views()[1:], views()[:-1]) > 30).tolist() == [24, 47, 71, 94]
    refused("camera", "frame 3 has a cut already", shot="cuts", bpm=200)
    order = [{"name": name, "use": name != "Cut wide"} for name in ("Cut left", "Cut wide", "Cut high")]
    run("camera", shot="cuts", bpm=360, beats_per_bar=3, bars=2, song_start=-5, cameras=order, overwrite=True)
    assert cuts() == list(zip([1, 19, 43, 67, 91], ["Cut left", "Cut high"] * 3, strict=False))
    assert "Chorus" in bpy.context.scene.timeline_markers


def test_cuts_follow_a_tempo_files_pickup_metre_and_tempo(box, tmp_path):
    places = [3, 4, 1, 2, 3, 4, 1, 2, 3, 1, 2, 3, 1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 1]
    seconds = 0.2 + np.cumsum([0, *np.linspace(0.5, 0.3, len(places) - 1)])
    tempo = tmp_path / "song.beats"
    tempo.write_text("".join(f"{time:.6f}\t{place}\n" for time, place in zip(seconds, places, strict=True)))
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base = 11, 290, 30, 1.001
    add_camera("A"), add_camera("B")
    frames = np.round(11 + seconds * 30 / 1.001).astype(int)
    lines = frames[np.array(places) == 1].tolist()
    for options, wanted in (
        ({}, [11, *lines]),
        ({"bars": 2}, lines[::2]),
        ({"beats_per_bar": 6}, frames[2::6].tolist()),
    ):
        run("camera", shot="cuts", beat_map=tempo, new_cameras=False, overwrite=True, **options)
        assert cuts() == list(zip(wanted, "AB" * 4, strict=False))


def test_what_a_buttons_job_made_comes_back_into_the_open_file(box, addon):
    def as_job(command, operator, **arguments):
        job = addon("jobs.process").Job(command, command, str(tools.PLAYER), arguments)
        while not job.poll():
            time.sleep(0.02)
        addon("jobs.handover").adopt_actions(job.folder, job.outcome()["assigned"])
        operator.adopt(None, bpy.context, job.outcome()["result"])
        job.close()

    bpy.ops.rigidbody.object_add()
    as_job("simulate", addon("physics.operators").Simulate)
    assert (box.rigid_body.type, box.animation_data.action.name) == ("PASSIVE", "Cube simulated")
    bpy.data.actions.new("Cut wide")  # Having no user, it is not in the job's copy of the file.
    as_job("camera", addon("cameras.operators").Camera, shot="cuts")
    assert cuts() == [(1, "Cut wide"), (49, "Cut left")]
    assert 0.3 < reach(box).min() < reach(box).max() <= 0.9 and box.location.z < -50


def test_bad_options_are_refused_and_change_nothing(box, tmp_path):
    refused("camera", 'nothing to film called "Ghost".*Cube', shot="track", subject="Ghost")
    refused("camera", "frames 9 to 3 hold no movement", shot="track", frame_start=9, frame_end=3)
    refused("camera", "too many", shot="track", frame_end=900_000)
    refused("camera", "1 to 24 --turns", shot="turntable", turns=0)
    refused("camera", "has no camera", shot="shake")
    refused("camera", "--frequency over 12", shot="shake", frequency=13)
    refused("camera", "no cut falls", shot="cuts", bpm=20)
    refused("camera", "two cameras or more", shot="cuts", new_cameras=False)
    refused("camera", "gone.mid", shot="cuts", beat_map=tmp_path / "gone.mid")


def test_the_command_refuses_an_option_that_would_do_nothing(addon):
    camera, refusal = addon("cameras.command").camera, addon("errors").Refusal
    with pytest.raises(refusal, match="--seed is for shake"):
        camera(player="", shot="track", seed=3)
    with pytest.raises(refusal, match="--lens is 0, and may be from 1"):
        camera(player="", shot="track", lens=0)
    with pytest.raises(refusal, match="--lens is for new cameras"):
        camera(player="", shot="cuts", lens=35, cameras=["A", "B"])


def test_the_manuals_commands_work_in_their_order(box, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bpy.ops.rigidbody.object_add()
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.modifiers.new("Cloth", "CLOTH")
    bpy.context.view_layer.objects.active = box
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "dance.blend"), copy=True)
    shutil.copy("dance.blend", "stage.blend")
    results = [tools.player(*command) for command in manual.commands("docs/cameras.md")]
    assert [result.get("shot") for result in results] == ["track", "shake", None]
    assert results[2]["rigid_bodies"] and (tmp_path / "cloth.abc").is_file()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shaken.blend"))
    assert bpy.context.scene.camera.animation_data.action.name == "Track shake"
