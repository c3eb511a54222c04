"""Armatures, files and numbers that no tutorial has."""

import json
import os

import bpy
import pytest
from blender.animating import refused, run
from blender.sender import profile_of, quaternion

from blender import figures, scenes, tools


@pytest.fixture(scope="module")
def prop(tmp_path_factory):
    return figures.write_prop(tmp_path_factory.mktemp("prop") / "prop.glb")


def test_an_unkeyed_change_to_an_array_property_outlasts_a_tool(addon):
    rig = figures.armature()
    hand = rig.pose.bones["LeftHand"]
    scenes.key(hand, '["curl"]', {1: [0.0, 0.0], 9: [1.0, 1.0]})
    hand["curl"] = [0.25, 0.75]
    run("audit", palm_forward="left:5")
    assert hand["curl"].to_list() == [0.25, 0.75]


def test_an_armature_without_bones_is_refused(addon, tmp_path):
    scenes.chain().keyframe_insert("location", frame=1)
    refused("audit", '"Armature" has no bones')
    refused("preview", '"Armature" has no bones', output_dir=tmp_path)


def test_a_pipe_is_never_replaced(addon, tmp_path):
    figures.armature()
    os.mkfifo(pipe := tmp_path / "profile.json")
    with pytest.raises(RuntimeError, match="is a device or a pipe"):
        bpy.ops.player.export_profile(filepath=str(pipe), model="a")
    assert pipe.is_fifo()


def test_a_skeleton_whose_joints_are_in_one_place_gets_a_mannequin(addon):
    rest = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    joints = [
        {"name": n, "parent": p, "rest_matrix": rest, "length": 0.5} for n, p in (("a", None), ("b", "a"))
    ]
    profile = profile_of(quaternion("a"), adapter="dancerudiments.skeletal-source-v1", skeleton=joints)
    (mesh,) = addon("rig.create").create_rig(addon("formats.profile").parse_profile(profile), "rig").children
    assert max(vertex.y for vertex in scenes.vertices(mesh)) == pytest.approx(0.5, abs=0.05)


def test_retarget_names_a_missing_root(human, tmp_path):
    human.data.bones["root"].name = "Root"
    refused("retarget", "lacks the bones root", filepath=figures.write_bvh(tmp_path / "walk.bvh"))


def test_a_capture_with_impossible_times_is_refused(human, tmp_path):
    path = tmp_path / "take.json"
    tools.player("import", figures.write_bvh(tmp_path / "walk.bvh"), "--output", path)
    capture = tools.read(path)
    for times, cause in (
        ([0, None], "frame 2: expected a finite number"),
        ([5, 0], "times must increase"),
        ([0, 10**400], "frame 2: .*number"),
        ([0, 1e308], "the limit is 50000"),
    ):
        path.write_text(json.dumps(capture | {"frame_times_seconds": times, "frames": capture["frames"][:2]}))
        refused("retarget", f"take.json.*{cause}", filepath=path)


def test_a_pre_pose_with_a_switch_that_blender_cannot_hold_is_refused(prop, human, tmp_path):
    poses = {"far": {"rotations": {}, "switches": {"torso": {"torso_parent": 1e30}}}}
    (registry := tmp_path / "poses.json").write_text(
        json.dumps({"format": "player.poses", "version": 1, "poses": poses})
    )
    options = {"prop": prop, "registry": registry, "pose_name": "aim", "pre_pose": "far"}
    refused("pose", '"torso_parent" of the bone "torso" cannot be 1e.30', **options)


def test_a_path_that_the_system_will_not_look_at_is_refused(addon, tmp_path):
    """A name too long fails as a closed folder does, but for root too."""
    scenes.chain("root")
    folder = tmp_path / ("x" * 300)
    refused("export_profile", "cannot be written", filepath=folder / "p.json")
    refused("import_source", "no such file", filepath=folder / "a.bvh")
    for write in (
        lambda: addon("scene.blend").save_new_blend(folder / "a.blend"),
        lambda: addon("formats.registry").Registry(folder / "poses.json").store("aim", {}),
    ):
        with pytest.raises(addon("errors").Refusal, match="cannot be written"):
            write()
