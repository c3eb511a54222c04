"""Fingers on a prop, the prop's sockets, and the Actions that an export keeps."""

import json
import struct

import addon_utils
import bpy
import numpy as np
import pytest
from blender.animating import run
from mathutils import Matrix
from support import manual
from support.paths import PLAYER

from blender import animating, characters, figures, grips, scenes, tools

FINGERS = "Index", "Middle", "Ring", "Pinky"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grip")
    grips.write_rod(folder / "rod.glb")
    grips.write_rifle(folder / "rifle.fbx")
    grips.write_handed(folder / "hero.glb")
    return folder


@pytest.fixture
def pose(addon, files, tmp_path, monkeypatch):
    """The command, in this Blender and without its still."""
    monkeypatch.setattr(addon("posing.command"), "render_still", lambda *_: None)
    monkeypatch.setattr(addon("posing.operators"), "render_still", lambda *_: None)

    def solve(**options):
        usual = {"character": files / "hero.glb", "prop": files / "rod.glb", "name": "hold"}
        usual |= {"registry": tmp_path / "poses.json", "approve": True, "note": solve.notes.append}
        return addon("posing.command").pose(player=str(PLAYER), **usual | options)

    solve.notes = []
    return solve


def document_of(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def clips_of(path):
    return sorted(clip["name"] for clip in document_of(path)["animations"])


@pytest.mark.parametrize(
    ("character", "figure", "prop", "rod"),
    [
        ("mixamo.fbx", ("A", figures.mixamo, 100, True), "rod.fbx", {}),
        ("hero.vrm", (), "tube.glb", {"ends": "NOTHING", "inverted": True}),
    ],
)
def test_fingers_and_thumb_close_on_a_rod(pose, tmp_path, character, figure, prop, rod):
    character, prop = (
        grips.write_handed(tmp_path / character, *figure),
        grips.write_rod(tmp_path / prop, **rod),
    )
    result = pose(character=character, prop=prop, registry=tmp_path / "show" / "poses.json")
    stored = tools.read(tmp_path / "show" / "poses.json")["poses"]["hold"]
    assert (pose.notes, stored["prop"]["file"], len(stored["fitted"])) == ([], f"../{prop.name}", 15)
    assert "socket" not in stored["prop"]
    assert all(abs(gap) < 1.5 for gap in result["hands"]["right"]["gaps_mm"].values())
    rig = characters.imported(character)
    grips.assert_round_the_rod(rig, stored, FINGERS, "Thumb")
    at_rest = grips.socket_in_scene(rig, stored["prop"], at_rest=True)
    assert stored["prop"]["rest"] == pytest.approx(np.ravel(at_rest), abs=0.001)


def test_rigifys_left_hand_closes_wherever_the_rig_stands(pose, addon):
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_human_metarig_add()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = bpy.context.object.data.edit_bones
    for bone in (*bones["face"].children_recursive, bones["face"], *bones["hand.R"].children_recursive):
        bones.remove(bone)  # For speed.
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.pose.rigify_generate()
    rig = bpy.data.objects["rig"]
    addon("rig.mannequin").add_mannequin(rig, True)
    rig.location, rig.rotation_euler = (3, 1, 0.5), (0, 0, 2)
    result = pose(character=None, armature="rig", hand="left")
    assert {"f_index.01_master.L", "thumb.03.L", "palm.L"} < set(result["fitted"]) < set(result["rotations"])
    grips.assert_round_the_rod(rig, result, ("index", "middle", "ring"), "thumb", "L")
    rig.matrix_world = Matrix()
    at_rest = grips.socket_in_scene(rig, result["prop"], at_rest=True)
    assert result["prop"]["rest"] == pytest.approx(np.ravel(at_rest), abs=0.001)


def test_fingers_close_by_the_amount_given_and_the_users_own_are_kept(pose):
    closed = pose()["rotations"]
    options = {"fingers": ["0.5", "Right-Thumb=open"], "rotate": [("RightHandPinky2", (10, 0, 0))]}
    result = pose(name="other", pre_pose="hold", **options)
    rotations = result["rotations"]

    def angle(degrees):
        return grips.matrix_of({"location": None, "rotation": degrees}).to_quaternion().angle

    assert angle(rotations["RightHandIndex2"]) == pytest.approx(angle(closed["RightHandIndex2"]) / 2, abs=0.1)
    assert not [name for name in rotations if "Thumb" in name]
    assert min(result["hands"]["right"]["gaps_mm"][name] for name in ("index", "middle", "ring")) > -1
    assert (rotations["RightHandPinky2"], rotations["RightHandPinky1"]) == (
        [10, 0, 0],
        closed["RightHandPinky1"],
    )
    assert not [name for name in result["fitted"] if "Pinky" in name]


def test_in_the_window_the_prop_moves_in_the_hand_and_amounts_last(pose, files, tmp_path):
    paths = {"character": files / "hero.glb", "prop": files / "rod.glb", "registry": tmp_path / "poses.json"}
    run("pose", **paths, pose_name="hold", index=0)
    bpy.data.objects["Prop"].location.z += 0.05
    run("pose_solve")
    run("pose_approve")
    stored = tools.read(paths["registry"])["poses"]["hold"]
    assert ("RightHandIndex1" in stored["rotations"], "RightHandRing1" in stored["rotations"]) == (
        False,
        True,
    )
    lower = grips.ROD @ Matrix.Translation((0, 0, -0.05))
    assert np.array(grips.matrix_of(stored["prop"]["socket"])) == pytest.approx(np.array(lower), abs=0.001)


def test_missing_sockets_go_on_the_handles_and_into_an_exported_prop(pose, files, tmp_path):
    options = {"prop": files / "rifle.fbx", "fingers": ["open"]}
    result = pose(**options, socket=["grip", "foregrip"])
    grip, foregrip = result["sockets"]["grip"], result["sockets"]["foregrip"]
    assert result["prop"]["socket"] == grip
    assert grip["location"] == pytest.approx((0, 0.01, -0.06), abs=0.02)
    assert grip["rotation"] == pytest.approx((15, 0, 0), abs=3)
    assert foregrip["location"][::2] == pytest.approx((0, 0.03), abs=0.003)
    assert -0.5 < foregrip["location"][1] < -0.26

    exported = tmp_path / "rifle.glb"
    result = pose(**options, socket=["grip=0,0.01,-0.06,15,0,0"], export_prop=exported, overwrite=True)
    assert (result["prop"]["file"], "socket" in result["prop"]) == ("rifle.glb", False)
    assert "socket" not in tools.read(tmp_path / "poses.json")["poses"]["hold"]["prop"]
    assert sorted(node["name"] for node in document_of(exported)["nodes"])[-2:] == [
        "Cylinder.001",
        "Socket_Grip",
    ]
    again = pose(prop=exported, fingers=["open"], approve=False)
    assert again["sockets"] == {"grip": {"location": [0, 0.01, -0.06], "rotation": [15, 0, 0]}}
    assert again["hands"]["right"]["gaps_mm"] == pytest.approx(result["hands"]["right"]["gaps_mm"], abs=0.5)


def test_a_socket_in_thin_air_is_warned_of(pose):
    pose(socket=["grip=1,0,0"], fingers=["open"])
    assert pose.notes == [
        "warning: the right hand does not touch the prop. Move the grip's socket onto a handle"
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fingers": ["2"]}, "--fingers 2: the amount is open, closed, or a number from 0 to 1"),
        ({"fingers": ["toe=1"]}, "--fingers toe=1: before the = goes left, right"),
        ({"socket": ["muzzle"]}, "the sockets are grip and foregrip"),
        ({"socket": ["grip=1,nan,0"]}, "give a place in metres"),
    ],
)
def test_a_bad_option_is_refused(pose, addon, options, message):
    with animating.changing(), pytest.raises(addon("errors").Refusal, match=message):
        pose(**options)


def test_a_prop_with_no_handle_needs_a_place_for_its_socket(pose, addon, tmp_path):
    bpy.ops.mesh.primitive_plane_add()
    prop = grips.export(tmp_path / "card.glb")
    with animating.changing(), pytest.raises(addon("errors").Refusal, match="nothing like a handle"):
        pose(prop=prop, socket=["grip"])


@pytest.mark.parametrize("suffix", [".fbx", ".vrm", ".blend"])
def test_an_export_keeps_the_other_actions(pose, files, tmp_path, suffix):
    rig = figures.armature()
    for name, bone in ("Nod", "Head"), ("Kick", "LeftUpLeg"):
        rig.animation_data_create().action = None
        scenes.key(rig.pose.bones[bone], "rotation_quaternion", {0: (1, 0, 0, 0), 12: (0.8, 0.6, 0, 0)})
        rig.animation_data.action.name, rig.animation_data.action.use_fake_user = name, True
        rig.pose.bones[bone].rotation_quaternion = 1, 0, 0, 0
    scenes.go_to(12)
    toe = animating.wrists(rig, ["LeftToeBase"])
    scenes.go_to(0)
    character = None if suffix == ".blend" else grips.export(tmp_path / f"hero{suffix}")
    with animating.changing():
        pose(
            character=character,
            prop=files / "rifle.fbx",
            socket=["grip=0,0,0"],
            fingers=["open"],
            export=tmp_path / "out.glb",
        )
    prefix = "Armature|" if suffix == ".fbx" else ""
    assert clips_of(tmp_path / "out.glb") == [f"{prefix}Kick", f"{prefix}Nod", "hold"]
    assert "Armature" in [node["name"] for node in document_of(tmp_path / "out.glb")["nodes"]]
    rig = animating.import_glb(tmp_path / "out.glb", f"{prefix}Kick")
    assert rig.animation_data.action.frame_range[:] == pytest.approx((0, 12))
    scenes.go_to(12)
    assert animating.wrists(rig, ["LeftToeBase"]) == pytest.approx(toe, abs=0.001)


def test_a_rigify_action_in_ik_is_exported_as_it_plays(pose, human, tmp_path):
    human.animation_data.action.use_fake_user, human.animation_data.action = True, None
    bpy.data.actions.remove(bpy.data.actions[0])
    for bone in human.pose.bones:
        bone.matrix_basis = Matrix()
    scenes.key(human.pose.bones["hand_ik.R"], "location", {0: (0, 0, 0), 3: (0.1, -0.2, 0.1)})
    human.animation_data.action.name = "wave"
    scenes.go_to(3)
    wrist = animating.wrists(human, ["DEF-hand.R"])
    pose(character=None, export=tmp_path / "out.glb")
    rig = animating.import_glb(tmp_path / "out.glb", "wave")
    scenes.go_to(3)
    # glTF cannot hold the shear of a stretched arm. In FK the hand would be 24 cm away.
    assert animating.wrists(rig, ["DEF-hand.R"]) == pytest.approx(wrist, abs=0.005)


def test_the_pages_commands_work(addon, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grips.write_rod(tmp_path / "torch.glb", socket=False)
    (tmp_path / "hero.vrm").write_bytes((files / "hero.glb").read_bytes())
    for command in manual.commands("docs/props.md"):
        tools.run(PLAYER, *command)
    assert len(tools.read(tmp_path / "poses.json")["poses"]["carry"]["fitted"]) == 15
    assert animating.pixels(tmp_path / "poses.still.png").shape == (540, 1920, 3)
