"""A preview's floor, its choice of stills, its songs, and cancelling it."""

import bpy
import numpy as np
import pytest
from blender.animating import changing, figure, pixels, refused, run
from blender.dances import all_keys, motion_of_the_scene, slide, write_show
from blender.videos import clicks_in, write_clicks

from blender import figures, scenes, tools

SMALL = {"width": 48, "no_video": True}


def add_camera():
    bpy.ops.object.camera_add(location=(0, -9, 1.5), rotation=(np.pi / 2, 0, 0))
    bpy.context.scene.camera = bpy.context.object


@pytest.fixture
def box(addon):
    """It leaves the floor at frame 1, is highest at 7, lands at 13 and slides until 19."""
    add_camera()
    bpy.ops.mesh.primitive_cube_add(size=1)
    box, bpy.context.scene.frame_end = bpy.context.object, 24
    scenes.key(box, "location", {1: (0, 0, 0.5), 7: (0, 0, 2), 13: (0, 0, 0.5), 19: (2, 0, 0.5)})
    for key in all_keys(box):
        key.interpolation = "LINEAR"
    scenes.go_to(1)
    return box


def chosen(result):
    return {it["beat"]: it.get("kind") for it in result["stills"]}


def test_stills_are_at_the_first_beat_the_contacts_and_the_extremes_unless_beats_are_given(box, tmp_path):
    with changing():
        result = run("preview", output_dir=tmp_path / "chosen", **SMALL)
    assert chosen(result) == {0: None, 0.5: "extreme", 1: "contact", 1.583: "extreme"}
    assert [it["why"] for it in result["stills"] if it["beat"] == 1] == ['"Cube" lands'] * 2
    assert chosen(run("preview", output_dir=tmp_path / "given", beats="0.25", **SMALL)) == {0.25: None}


def test_a_walkers_contacts_are_where_each_foot_comes_down(addon, tmp_path):
    rig = figures.armature()
    run("retarget", filepath=figures.write_bvh(tmp_path / "walk.bvh"))
    stills = run("preview", output_dir=tmp_path, **SMALL | {"width": 16})["stills"]
    contacts = {(it["why"], 1 + round(12 * it["beat"])) for it in stills if it.get("kind") == "contact"}
    assert {why for why, _ in contacts} == {"the left foot lands", "the right foot lands"}
    for why, frame in contacts:
        ankle, heights = rig.pose.bones["LeftFoot" if "left" in why else "RightFoot"], []
        for at in frame - 4, frame, frame + 3:
            scenes.go_to(at)
            heights.append((rig.matrix_world @ ankle.head).z)
        assert heights[0] - 0.03 > heights[1] == pytest.approx(heights[2], abs=0.01)


def test_there_is_a_floor_unless_the_scene_has_its_own_or_none_is_wanted(box, tmp_path):
    def floor_is_chequered(name, **options):
        result = run("preview", output_dir=tmp_path / name, beats="0", **SMALL, **options)
        return np.ptp(pixels(result["stills"][0]["path"])[-3:, :12, 0]) > 0.03

    assert floor_is_chequered("added")
    assert not floor_is_chequered("unwanted", no_floor=True)
    bpy.ops.mesh.primitive_plane_add(size=30, location=(0, 0, -0.01))
    assert not floor_is_chequered("own")


def test_a_song_of_a_show_and_a_loop_show_the_pose_of_each_beat(addon, tmp_path):
    def places(name, **options):
        stills = run("preview", output_dir=tmp_path / name, **SMALL, **options)["stills"]
        columns = (np.nonzero(figure(it["path"]))[1] for it in stills if it["view"] == "camera")
        return [(each.mean() - 23.5) * 9 * 36 / 50 / 48 for each in columns]

    show = write_show(scenes.chain("a", "b"), tmp_path)
    add_camera()
    with changing():
        assert places("show", show=show, song="2", rig="lead", beats="3, 7") == pytest.approx(
            [0.5, -2], abs=0.15
        )
    looped = places("loop", motion=tmp_path / "back.json", loop=True, to_beat=8, beats="4, 7")
    assert looped == pytest.approx([-1, -1.5], abs=0.15)
    refused("preview", "there is no beat 9", output_dir=tmp_path, show=show, song="2", rig="lead", beats="9")


def test_a_shape_key_moves_and_gets_its_own_animation_back(box, tmp_path):
    box.animation_data_clear()
    box.shape_key_add()
    shape = box.shape_key_add(name="Smile")
    for point in shape.data:
        point.co *= 3
    scenes.key(shape, "value", {1: 0, 13: 1})
    motion = motion_of_the_scene(tmp_path, "smile", 2, covers="scene_only")
    scenes.key(shape, "value", {13: 0})
    own = box.data.shape_keys.animation_data.action
    with changing():
        stills = run("preview", output_dir=tmp_path, motion=motion, beats="0, 1", no_floor=True, **SMALL)[
            "stills"
        ]
    pictures = [pixels(it["path"])[..., 0] for it in stills if it["view"] == "camera"]
    small, large = ((abs(it - it[0, 0]) > 0.03).sum() for it in pictures)
    assert large > 5 * small > 0
    assert box.data.shape_keys.animation_data.action == own


def test_a_video_reports_each_frame_and_a_cancel_stops_it_and_leaves_nothing(box, addon, tmp_path):
    reports = []

    def cancel(doing, share):
        reports.extend([(doing, share)] * doing.startswith("Rendering"))
        if len(reports) >= 3:
            raise addon("errors").Refusal("cancelled")

    addon("progress").listen(cancel)
    try:
        refused("preview", "cancelled", output_dir=tmp_path, width=16)
    finally:
        addon("progress").listen(None)
    assert reports == [(f"Rendering frame {done + 1} of 24", done / 24) for done in range(3)]
    assert not list(tmp_path.iterdir())


def test_a_baked_scenes_video_has_its_sound_strip_and_a_motions_does_not(addon, tmp_path):
    def streams(name, **options):
        video = run("preview", output_dir=tmp_path / name, width=16, beats="0", to_beat=1, **options)["video"]
        kinds = "-v", "error", "-show_entries", "stream=codec_type", "-of", "csv=p=0"
        return tools.run("ffprobe", *kinds, video["path"]).stdout.split()

    motion = slide(scenes.chain("a", "b"), tmp_path, "out", 0, 1)
    run("bake", filepath=motion, audio=write_clicks(tmp_path / "clicks.wav"))
    with changing():
        assert streams("motion", motion=motion) == ["video"]
        # The 4.2 module, unlike the 4.2 program, has no sound.
        assert streams("own") == ["video", "audio"][: 1 + bpy.app.build_options.audaspace]
    if bpy.app.build_options.audaspace:
        assert clicks_in(tmp_path / "own/preview.mp4") == pytest.approx([0.37], abs=0.025)
