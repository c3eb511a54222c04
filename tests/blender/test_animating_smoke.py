"""Each of the animator's tools works, and leaves the scene as it was, on success and on failure.

This file also runs in the oldest Blender.
"""

import bpy
import pytest
from blender.animating import changing, refused, run
from blender.videos import clicks_in, write_clicks

from blender import animating, figures, tools


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    figures.write_prop(folder / "prop.glb")
    figures.write_exported(folder / "walk.fbx", naming=figures.mixamo, unit=100, y_up=True)
    figures.write_exported(folder / "character.glb", animated=False)
    figures.write_bvh(folder / "walk.bvh")
    write_clicks(folder / "clicks.wav")
    (folder / "broken.glb").write_bytes(b"glTF")
    return folder


@pytest.fixture
def rig(files, human):
    animating.at_work(human)
    yield human
    bpy.context.preferences.edit.use_keyframe_insert_needed = False


@pytest.fixture
def broken(addon, monkeypatch):
    """Makes one of the extension's functions fail, in the middle of a command's work."""

    def fail(*_, **__):
        raise addon("errors").Refusal("the disk is full")

    return lambda module, name: monkeypatch.setattr(addon(module), name, fail)


def test_preflight(rig, files):
    with changing():
        result = run("preflight")
    assert (result["auto_key"], result["only_insert_needed"], result["frame_current"]) == (True, True, 7)
    assert [each["rig_match"]["matches"] for each in result["armatures"] if each["name"] == "rig"] == [True]
    refused("preflight", "not valid JSON", profile=files / "broken.glb")


@pytest.mark.parametrize("name", ["walk.bvh", "walk.fbx"])
def test_retarget(rig, files, name):
    with changing("data actions", "fake users", "object rig"):
        result = run("retarget", filepath=files / name)
    assert sorted(bpy.data.actions.keys()) == ["rigAction", "walk"]
    assert (rig.mode, rig.animation_data.action.name) == ("POSE", "walk")
    assert result["limb_error_degrees"]["mean"] < 5
    assert result["foot_slide_cm"] < 2


def test_the_file_that_retarget_saves_differs_only_by_the_take(rig, files, tmp_path):
    blend, saved = tmp_path / "in.blend", tmp_path / "out.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend), copy=True)
    tools.player("blender", "retarget", "--blend", blend, "--source", files / "walk.fbx", "--save", saved)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    with changing("data actions", "fake users", "object rig"):
        bpy.ops.wm.open_mainfile(filepath=str(saved))


def test_the_context_holds_no_freed_scene_after_another_file_is_opened(rig, files, human_blend):
    """Blender 4.2 would read it in the next glTF import, and crash now and then."""
    run("retarget", filepath=files / "walk.bvh")
    bpy.ops.wm.open_mainfile(filepath=str(human_blend))
    assert bpy.context.id_data in (None, bpy.context.scene)


def test_retarget_fails(rig, files, broken):
    refused("retarget", "broken.glb: the file ends inside its header", filepath=files / "broken.glb")
    refused("retarget", "no animation", filepath=files / "character.glb")
    broken("retarget.command", "measure")
    refused("retarget", "disk is full", filepath=files / "walk.fbx")


@pytest.mark.parametrize("character", ["", "character.glb"])
def test_pose(rig, files, character, tmp_path):
    options = {"prop": files / "prop.glb", "registry": tmp_path / "poses.json", "pose_name": "aim"}
    with changing():
        run("pose", character=character and files / character, **options)
        assert bpy.context.scene.name in bpy.context.object.users_collection[0].name == "Player pose scratch"
        run("pose_approve", export=tmp_path / "out.glb")
    assert "aim" in tools.read(tmp_path / "poses.json")["poses"]
    hands = ["LeftHand", "RightHand"] if character else ["DEF-hand.L", "DEF-hand.R"]
    left, right = animating.wrists(animating.import_glb(tmp_path / "out.glb", "aim"), hands)
    assert 0.2 < sum((left - right) ** 2) ** 0.5 < 0.27


def test_pose_is_cancelled_or_fails(rig, files, broken, tmp_path):
    options = {"prop": files / "prop.glb", "registry": tmp_path / "poses.json", "pose_name": "aim"}
    with changing():
        run("pose", **options)
        broken("formats.registry", "write_document")
        refused("pose_approve", "disk is full", export=tmp_path / "out.glb")
        run("pose_cancel")
    assert [path.name for path in tmp_path.iterdir()] == ["poses.still.png"]
    refused("pose", "no skeleton", character=files / "prop.glb", **options)
    broken("scene.rendering", "side_by_side")
    refused("pose", "disk is full", **options)


def test_a_list_of_groups_on_a_bone_outlasts_a_pose(rig, files, addon, tmp_path):
    rig.pose.bones[0]["tags"] = [{"a": 1}]
    assert "tags" not in addon("scene.saved_pose").read(rig)["bones"][0]["switches"]
    run("pose", prop=files / "prop.glb", registry=tmp_path / "poses.json", pose_name="aim")
    run("pose_cancel")
    assert [group.to_dict() for group in rig.pose.bones[0]["tags"]] == [{"a": 1}]


def test_audit(rig, broken):
    other = rig.animation_data.action.copy()
    with changing():
        result = run("audit", action=other.name, palm_forward="left:1-5", no_scale_keys=True)
    assert [gate["passed"] for gate in result["gates"]] == [True, False]
    broken("audit.gates", "degrees_between")
    refused("audit", "disk is full", action=other.name, palm_forward="left:1-5")


def test_preview(rig, files, human_motion, broken, tmp_path):
    song = {"audio": files / "clicks.wav"}
    if not bpy.app.build_options.audaspace:  # The 4.2 module, unlike the 4.2 program.
        refused("preview", "built without sound", output_dir=tmp_path / "own", **song)
        song = {}
    with changing():
        result = run("preview", output_dir=tmp_path / "own", width=64, **song)
    assert (len(result["stills"]), result["video"]["frames"]) == (4, 12)
    assert not song or clicks_in(result["video"]["path"]) == pytest.approx([0.37], abs=0.025)
    assert animating.figure(result["stills"][1]["path"]).any()
    options = {"motion": human_motion, "no_video": True, "width": 64, "beats": "2"}
    with changing():
        run("preview", output_dir=tmp_path / "motion", **options)
    refused("preview", "there is no beat 99", output_dir=tmp_path / "failed", **options | {"beats": "99"})
    broken("preview.shots", "dot")
    refused("preview", "disk is full", output_dir=tmp_path / "failed", **options)
    assert not any((tmp_path / "failed").iterdir())
