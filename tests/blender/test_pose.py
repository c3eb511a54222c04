"""`pose`, and its registry."""

import datetime
import json
import re

import bpy
import numpy as np
import pytest
from blender.animating import run

from blender import animating, figures, scenes, tools

HANDS = ["DEF-hand.L", "DEF-hand.R"]


@pytest.fixture(scope="module")
def prop(tmp_path_factory):
    return figures.write_prop(tmp_path_factory.mktemp("prop") / "prop.glb")


@pytest.fixture
def registry(tmp_path):
    return tmp_path / "poses.json"


def solved_wrists(result):
    return [result["hands"][side]["wrist"] for side in ("left", "right")]


def test_rigifys_hands_come_back_from_the_registry_and_from_the_glb(prop, human, human_blend, registry):
    exported = registry.with_name("out.glb")
    command = (
        "blender",
        "pose",
        "--blend",
        human_blend,
        "--prop",
        prop,
        "--registry",
        registry,
        "--name",
        "Aim",
    )
    command += "--rotate", "chest=10,0,-15", "--export", exported
    first = tools.player(*command)
    assert [path.name for path in registry.parent.iterdir()] == ["poses.still.png"]
    assert all(half.mean() > 0.05 for half in np.hsplit(animating.figure(first["still"]), 2))

    nudges = "--nudge", "grip=0.03,0,0.05", "--turn", "foregrip=0,40,0", "--nudge", "elbow=0.2,0,0"
    result = tools.player(*command, *nudges, "--description", "Zielen ✓", "--approve")
    for side, hand in result["hands"].items():
        assert hand["distance_mm"] < 1
        moved = np.subtract(hand["palm"], first["hands"][side]["palm"])
        assert moved == pytest.approx((-0.03, 0, 0.05), abs=0.006)
    palms = [hand["palm"] for hand in result["hands"].values()]
    assert np.linalg.norm(np.subtract(*palms)) == pytest.approx(np.hypot(0.22, 0.02), abs=0.001)

    document = tools.read(registry)
    pose = document["poses"]["Aim"]
    assert (document["format"], document["version"], pose["description"]) == ("player.poses", 1, "Zielen ✓")
    assert abs(datetime.date.fromisoformat(pose["date"]) - datetime.date.today()).days <= 1
    arms = {
        f"{part}.{side}" for part in ("shoulder", "upper_arm_fk", "forearm_fk", "hand_fk") for side in "LR"
    }
    arms |= {bone.name for bone in human.pose.bones if re.match("(upper_arm|forearm|hand)_tweak", bone.name)}
    assert (pose["rotations"].keys(), pose["rotations"]["chest"]) == ({"chest", *arms}, [10, 0, -15])
    assert all(angle == round(angle, 2) for angles in pose["rotations"].values() for angle in angles)
    assert pose["switches"] == {
        f"upper_arm_parent.{side}": {"IK_FK": 1, "FK_limb_follow": 0} for side in "LR"
    }

    animating.replay(human, pose)
    misses = [np.linalg.norm(animating.wrists(human, HANDS) - solved_wrists(result), axis=1).max()]
    rig = animating.import_glb(exported, "Aim")
    misses.append(np.linalg.norm(animating.wrists(rig, HANDS) - solved_wrists(result), axis=1).max())
    print(f"Rigify: {1000 * misses[0]:.3f} mm from the registry, {1000 * misses[1]:.3f} mm from the GLB")
    assert max(misses) < 0.001


def test_a_nameless_character_in_centimetres_holds_a_prop_that_lies_sideways(addon, registry, tmp_path):
    character = figures.write_exported(
        tmp_path / "c.glb", "A", figures.nameless, 100, y_up=True, animated=False
    )
    prop = figures.write_prop(tmp_path / "bar.glb", foregrip=(-0.35, 0, 0))
    run("pose", character=character, prop=prop, registry=registry, pose_name="bar", hand="left", fingers=0)
    targets = [
        bpy.data.objects[f"Target {name}"].matrix_world.translation[:] for name in ("grip", "foregrip")
    ]
    run("pose_approve")
    rig = animating.import_glb(character)
    animating.replay(rig, tools.read(registry)["poses"]["bar"])
    wrists = animating.wrists(rig, map(figures.nameless, ("LeftHand", "RightHand")))
    # A handle lies by the knuckles, 9 cm on from the wrist, and on top of the mannequin's thick palm.
    assert np.linalg.norm(wrists - targets, axis=1) == pytest.approx(0.1, abs=0.015)
    assert wrists[0, 0] > 0 > wrists[1, 0]


def test_the_user_moves_targets_sees_the_distance_and_approves(prop, human, addon, registry):
    def panel():
        return scenes.panel_text(addon("animator.operators").AnimatePanel)

    other = {"rotations": {"head": [20, 0, 0]}, "switches": {"torso": {"head_follow": 1}}, "tags": ["x"]}
    document = {"format": "player.poses", "version": 1, "by": "me", "poses": {"nod": other, "AIM": other}}
    registry.write_text(json.dumps(document), encoding="utf-8-sig")
    before = registry.read_bytes()
    assert "[Pose]" in panel()
    run("pose", prop=prop, registry=registry, pose_name="aim", pre_pose="Nod")
    with pytest.raises(RuntimeError, match="is left from an earlier pose"):
        run("pose", prop=prop, registry=registry, pose_name="again")

    grip = bpy.data.objects["Target grip"]
    grip.location.y -= 1
    run("pose_solve")
    assert "[Approve] [Cancel] Right hand " in panel()
    assert 60 < float(panel().split("Right hand ")[1].split(" cm short")[0]) < 100
    grip.location.y += 1
    with pytest.raises(RuntimeError, match=r'has a pose "AIM".*--overwrite'):
        run("pose_approve")
    assert registry.read_bytes() == before

    run("pose_approve", overwrite=True, pose_description="Aiming")
    stored = tools.read(registry)
    assert (stored["by"], list(stored["poses"]), stored["poses"]["nod"]) == ("me", ["nod", "aim"], other)
    pose = stored["poses"]["aim"]
    assert (pose["tags"], pose["rotations"]["head"], pose["switches"]["torso"]) == (
        ["x"],
        [20, 0, 0],
        {"head_follow": 1},
    )
    assert pose["prop"]["bone"] == "DEF-hand.R"


def test_one_socket_poses_one_arm_and_none_is_refused(addon, human_blend, registry, tmp_path):
    none, one = (figures.write_prop(tmp_path / f"{n}.glb", ["socket_grip"][:n]) for n in (0, 1))
    bpy.ops.wm.open_mainfile(filepath=str(human_blend))
    with pytest.raises(RuntimeError, match=r"0\.glb has no Socket_Grip"):
        run("pose", prop=none, registry=registry, pose_name="torch")
    with pytest.raises(RuntimeError, match="1 to 64 characters"):
        run("pose", prop=one, registry=registry, pose_name="x" * 65)
    with pytest.raises(RuntimeError, match="not valid JSON"):
        run("pose", prop=one, registry=one, pose_name="torch")
    run("pose", prop=one, registry=registry, pose_name="torch")
    run("pose_approve")
    pose = tools.read(registry)["poses"]["torch"]
    assert all(".R" in name for name in (*pose["rotations"], *pose["switches"]))


def test_a_glb_of_rigifys_bare_bones_is_refused(prop, human, registry, tmp_path):
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "all.glb"), export_animations=False)
    with pytest.raises(RuntimeError, match="export its deforming bones only"):
        run("pose", character=tmp_path / "all.glb", prop=prop, registry=registry, pose_name="aim")


def test_an_export_keeps_the_characters_own_properties_and_adds_none(addon, prop, registry, tmp_path):
    rig = animating.import_glb(figures.write_exported(tmp_path / "c.glb", animated=False))
    rig["team"] = "blue"
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "c.glb"), export_extras=True)
    files = "--character", tmp_path / "c.glb", "--prop", prop, "--registry", registry
    tools.player(
        "blender",
        "pose",
        *files,
        "--name",
        "aim",
        "--fingers",
        "open",
        "--approve",
        "--export",
        tmp_path / "out.glb",
    )
    exported = (tmp_path / "out.glb").read_bytes()
    assert b'"team":"blue"' in exported
    assert b"_player" not in exported
