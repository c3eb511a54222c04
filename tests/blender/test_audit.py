"""`audit` and `preflight`."""

import json
import math
import os
import subprocess

import bpy
import numpy as np
import pytest
from blender.animating import changing, refused, run
from mathutils import Matrix

from blender import figures, robots, scenes, tools

RATIOS = "linear_ratio", "keyframe_unison_ratio", "overshoot_ratio"


def key_degrees(rig, name, values, axis=0, interpolation="BEZIER"):
    bone = rig.pose.bones[name]
    bone.rotation_mode = "XYZ"
    for frame, degrees in values.items():
        bone.rotation_euler[axis] = math.radians(degrees)
        bone.keyframe_insert("rotation_euler", index=axis, frame=frame)
    for point in scenes.curves(rig.animation_data.action)[-1].keyframe_points:
        point.interpolation = interpolation


def found(result):
    return [(each["kind"], each["bone"], each["frame"]) for each in result["findings"]]


@pytest.fixture
def rig(human):
    human.animation_data.action = None
    for bone in human.pose.bones:
        bone.matrix_basis = Matrix()
    return human


def test_linear_keys_in_lockstep_are_right_in_blocking_and_wrong_in_polish(rig):
    for name in ("chest", "neck", "head", "upper_arm_fk.L"):
        key_degrees(rig, name, {1: 0, 11: 10, 21: 40}, interpolation="LINEAR")
    polish = run("audit")
    assert [polish[name] for name in RATIOS] == [1, 1, 0]
    assert polish["faults"].keys() == {*RATIOS, "velocity_jump"}
    assert run("audit", stage="blocking")["faults"] == {}


def test_staggered_eased_keys_with_overshoot_score_the_other_way(rig):
    for lag, name in enumerate(("chest", "neck", "head", "upper_arm_fk.L")):
        key_degrees(rig, name, {1 + lag: 0, 9 + lag: 46, 15 + lag: 40})
    polish = run("audit")
    assert [polish[name] for name in RATIOS] == [0, 0, 1]
    assert (polish["findings"], polish["faults"]) == ([], {})
    assert run("audit", stage="blocking")["faults"].keys() == {"keyframe_unison_ratio"}


def test_each_fault_is_found_at_its_bone_and_frame_and_its_near_miss_is_not(rig):
    key_degrees(rig, "head", {1: 0, 10: 20, 17: 20, 26: 0, 32: 0, 41: 20})
    key_degrees(rig, "neck", {1: 0, 12: 30, 24: 0}, interpolation="LINEAR")
    arc = {frame: frame + (frame in (8, 10)) * 1.5 for frame in range(1, 42)}
    key_degrees(rig, "chest", arc, interpolation="LINEAR")
    key_degrees(rig, "hips", {1: 170, 41: -175}, axis=2)
    for side, sign in ("L", 1), ("R", -1):
        key_degrees(rig, f"upper_arm_fk.{side}", {5: 0, 20: 40 * sign}, axis=2)
        key_degrees(rig, f"thigh_fk.{side}", {5: 0, 20: 40 * sign})  # A stride, and no reflection.
        key_degrees(rig, f"forearm_fk.{side}", {5 + 3 * sign: 0, 16 + 3 * sign: 40})
    result = run("audit")
    assert result["faults"]["jitter"] == "1 found, the first on chest at frame 7"
    # The half turn of the hips also winds the legs through each other.
    assert [each for each in found(result) if each[0] != "through_body"] == [
        ("frozen_hold", "head", 10),
        ("velocity_jump", "neck", 12),
        ("velocity_jump", "neck", 24),
        ("jitter", "chest", 7),
        ("euler_wrap", "hips", 41),
        ("twinning", "upper_arm_fk.L", 5),
    ]


def test_a_finger_bent_off_its_axis_is_found_whatever_the_bones_own_axes(addon):
    rig = figures.armature(naming=figures.mixamo)
    for name, axis in ("LeftHandIndex2", "Y"), ("RightHandRing2", "Z"), ("RightHandIndex1", "Z"):
        bone = rig.pose.bones[figures.mixamo(name)]
        own = bone.bone.matrix_local.to_3x3()
        bent = (own.inverted() @ Matrix.Rotation(math.radians(50), 3, axis) @ own).to_quaternion()
        scenes.key(bone, "rotation_quaternion", {1: (1, 0, 0, 0), 12: bent})
    assert found(run("audit")) == [("finger_off_axis", "mixamorig:RightHandRing2", 12)]


def test_gates_set_the_exit_status_and_forward_is_the_characters_own(addon, tmp_path):
    rig = figures.armature()
    rig.rotation_euler.z = 2.0
    hand = rig.pose.bones["LeftHand"]
    own = hand.bone.matrix_local.to_3x3()
    # In a T-pose the palm is down. A quarter turn about the arm brings it to the front.
    turns = {
        f: Matrix.Rotation(math.radians(d), 3, "X") for f, d in {1: 0, 10: -65, 20: -90, 21: -55}.items()
    }
    scenes.key(
        hand, "rotation_quaternion", {f: (own.inverted() @ t @ own).to_quaternion() for f, t in turns.items()}
    )
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "good.blend"), copy=True)
    scenes.key(rig.pose.bones["Head"], "scale", {1: (1, 1, 1)})
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "bad.blend"), copy=True)

    def audit(name, frames, status):
        gates = "--palm-forward", f"left:{frames}", "--unkeyed", "Head*", "--no-scale-keys"
        done = tools.run(tools.PLAYER, "blender", "audit", "--blend", tmp_path / name, *gates, status=status)
        return {gate.pop("gate"): gate for gate in json.loads(done.stdout)["gates"]}

    assert audit("good.blend", "10-20", 0)["palm_forward"] == {
        "passed": True,
        "hand": "left",
        "frame": 10,
        "degrees": 25,
    }
    gates = audit("bad.blend", "10-21", 1)
    assert gates["palm_forward"] == {"passed": False, "hand": "left", "frame": 21, "degrees": 35}
    assert gates["unkeyed"] == {"passed": False, "pattern": "Head*", "bones": ["Head"]}
    assert gates["no_scale_keys"] == {"passed": False, "bones": ["Head"]}
    with pytest.raises(RuntimeError, match='"Haed" matches no bone'):
        run("audit", unkeyed="Haed")


@pytest.mark.parametrize(("bone", "status"), [("Head", 1), ("Hips", 0)])
def test_a_gates_verdict_outlasts_a_closed_pipe(addon, tmp_path, bone, status):
    scenes.key(figures.armature().pose.bones["Head"], "scale", {1: (1, 1, 1)})
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    reader, writer = os.pipe()
    os.close(reader)
    command = tools.PLAYER, "blender", "audit", "--blend", tmp_path / "a.blend", "--unkeyed", bone
    with open(writer, "wb") as closed:
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, timeout=300)
    assert (done.returncode, done.stderr) == (status, b"")


def test_preflight_tells_the_settings_the_actions_and_the_rig_match(human, tmp_path):
    scene = bpy.context.scene
    scene.render.fps, scene.render.fps_base, scene.tool_settings.use_keyframe_insert_auto = 30, 1.001, True
    other = scenes.chain("torso", "tail")
    for bone in other.pose.bones:
        scenes.key(bone, "location", {5: (0, 0, 1)})
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    result = tools.player("blender", "preflight", "--blend", tmp_path / "a.blend")
    assert (result["blender_version"], result["fps"]) == (
        bpy.app.version_string,
        pytest.approx(29.97, abs=0.001),
    )
    assert (result["frame_start"], result["frame_end"], result["auto_key"]) == (1, 97, True)
    rigs = {each["name"]: each for each in result["armatures"]}
    assert {name: (each["rigify"], each["humanoid"]) for name, each in rigs.items()} == {
        "rig": (True, True),
        "metarig": (False, True),
        "Armature": (False, False),
    }
    assert rigs["rig"]["rig_match"] == {"model": "Basic.basic_human", "matches": True, "detail": ""}
    assert rigs["rig"]["action"] == "rigAction"
    assert {a["name"]: a["missing_bones"] for a in rigs["rig"]["actions"]} == {
        "rigAction": [],
        "ArmatureAction": ["tail"],
    }

    (tmp_path / "wolf.json").write_text(json.dumps(tools.builtin("Animals.wolf")))
    match = next(
        a for a in run("preflight", profile=tmp_path / "wolf.json")["armatures"] if a["name"] == "rig"
    )["rig_match"]
    assert (match["model"], match["matches"], "bone" in match["detail"]) == ("Animals.wolf", False, True)


def test_twinning_is_found_on_stepped_keys(rig):
    for name in "upper_arm_fk.L", "upper_arm_fk.R":
        key_degrees(rig, name, {1: 0, 9: 30, 17: -10, 25: 40}, interpolation="CONSTANT")
    assert "twinning" in run("audit", stage="blocking")["faults"]


def test_an_action_for_another_skeleton_is_refused(rig):
    key_degrees(rig, "head", {1: 0, 9: 30})
    scenes.curves(rig.animation_data.action)[-1].data_path = 'pose.bones["Kopf"].rotation_euler'
    with pytest.raises(RuntimeError, match='keys bones that "rig" lacks, such as Kopf'):
        run("audit")


def of_kind(kind, **options):
    return [each for each in run("audit", **options)["findings"] if each["kind"] == kind]


def test_passed_says_what_passed_and_faults_can_be_a_gate(addon):
    robots.waving(robots.skeleton())
    result = run("audit")
    assert result["passed"]
    assert result["passed_means"].startswith(
        "Only that no gate failed, and none was asked for. The Action has"
    )
    assert "faults at polish: keyframe_unison_ratio, linear_ratio" in result["passed_means"]
    result = run("audit", no_faults=True)
    assert (result["passed"], result["gates"]) == (False, [{"gate": "no_faults", "passed": False}])


def test_a_cameras_action_is_judged_on_the_camera(addon):
    robots.waving(robots.skeleton())
    camera = robots.camera()
    scenes.go_to(5)
    camera.data.lens = 99  # Not keyed yet.
    bpy.context.view_layer.objects.active = bpy.data.objects["Armature"]
    with changing():
        result = run("audit", action=camera.animation_data.action.name)
    assert camera.data.lens == 99
    assert (result["object"], result["armature"], result["linear_ratio"]) == ("Camera", None, 1)
    assert found(result) == [
        ("frozen_hold", None, 25),
        *(("velocity_jump", None, frame) for frame in (25, 49)),
    ]
    assert result["findings"][1]["text"] == "Camera changes speed at once, by 15.6 cm a frame"
    assert run("audit", object="Camera")["findings"] == result["findings"]
    assert run("audit", armature="Armature", action=result["action"])["findings"] == result["findings"]
    refused("audit", 'there is no object "Kamera". Choose with --object: Armature, Camera', object="Kamera")
    refused("audit", '"Camera" is no armature', object="Camera", palm_forward="left:1")


def test_a_corner_breaks_an_arc_but_a_stop_or_a_bounce_does_not(addon):
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    cube = bpy.context.object
    scenes.key(cube, "location", {1: (0, 0, 1), 11: (1, 0, 1), 21: (1, 1, 1)})
    assert of_kind("broken_arc") == []
    robots.make_linear(cube)
    assert [(it["frame"], it["degrees"]) for it in of_kind("broken_arc")] == [(11, 90)]
    falling = {frame: (frame / 10, 0, 1.1 - ((frame + 9) % 20 - 10) ** 2 / 100) for frame in range(1, 22)}
    scenes.key(cube, "location", falling)
    assert of_kind("broken_arc") == []


def test_an_object_has_a_floor_only_where_there_is_one(addon):
    bpy.ops.mesh.primitive_cube_add(size=0.2)
    scenes.key(bpy.context.object, "location", {1: (0, 0, 1), 11: (0, 0, 0), 21: (0, 0, 1)})
    assert of_kind("floor") == []
    assert [it["cm"] for it in of_kind("floor", use_floor=True, floor=0.5)] == [60]
    bpy.ops.mesh.primitive_plane_add()
    assert [it["text"] for it in of_kind("floor")] == ["Cube goes 10 cm through the floor"]


def test_a_dragged_foot_slides_and_a_lifted_or_pivoting_one_does_not(rig):
    bones, frames = rig.pose.bones, (1, 11, 21)
    robots.move(bones["torso"], [1], [(0, 0, -0.1)])
    robots.move(bones["foot_ik.L"], frames, [(0, 0, 0), (0, -0.1, 0), (0, -0.2, 0)])
    robots.move(bones["foot_ik.R"], frames, [(0, 0, 0), (0, -0.1, 0.1), (0, -0.2, 0)])
    (slide,) = of_kind("foot_slide")
    assert (slide["bone"], slide["cm"]) == ("foot_ik.L", pytest.approx(20, abs=0.2))
    assert slide["text"].startswith("The left foot slides")
    assert "foot_slide" not in run("audit", stage="blocking")["faults"]
    robots.move(bones["foot_ik.L"], frames, [(0, 0, 0)] * 3)
    robots.turn(bones["foot_ik.L"], frames, [(0, 0, 0), (0, 0, 30), (0, 0, 60)])
    assert of_kind("foot_slide") == []


def test_a_cycle_that_walks_in_place_has_no_slide(rig):
    bones, frames = rig.pose.bones, (1, 7, 13, 19, 25)
    stride = [(0, -0.2, 0), (0, 0, 0), (0, 0.2, 0), (0, 0, 0.1)]
    robots.move(bones["torso"], [1], [(0, 0, -0.1)])
    robots.move(bones["foot_ik.L"], frames, [*stride, stride[0]])
    robots.make_linear(rig)
    assert [it["bone"] for it in of_kind("foot_slide")] == ["foot_ik.L"]
    robots.move(bones["foot_ik.R"], frames, [*stride[2:], *stride[:3]])
    robots.make_linear(rig)
    assert of_kind("foot_slide") == []


@pytest.mark.parametrize(("unit", "y_up", "stage"), [(1, False, 0), (100, True, 2)])
def test_the_floor_is_where_the_rig_stands_whatever_its_units(addon, unit, y_up, stage):
    rig = figures.armature(unit=unit, y_up=y_up)
    rig.location.z = stage
    up = np.array((0, 1, 0) if y_up else (0, 0, 1)) * unit
    robots.move(rig.pose.bones["Hips"], (1, 11, 21), [0 * up, -0.08 * up, 0 * up])
    assert [(it["bone"], it["frame"], it["cm"]) for it in of_kind("floor")] == [
        ("LeftFoot", 11, 8),
        ("RightFoot", 11, 8),
    ]
    robots.move(rig.pose.bones["Hips"], (1, 11, 21), [0.1 * up, 0.2 * up, 0.1 * up])
    assert [it["text"] for it in of_kind("floor")] == ["The feet stay 10 cm above the floor"]


def test_an_arm_through_the_trunk_is_found_and_one_at_the_side_is_not(addon):
    rig = robots.skeleton()
    for side, degrees in ("Left", 115), ("Right", -88):
        robots.turn(rig.pose.bones[f"{side}Arm"], (1, 21), [(0, 0, 0), (0, degrees, 0)])
    assert [(it["bone"], it["part"]) for it in of_kind("through_body")] == [("LeftArm", "trunk")]


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_bake_is_not_faulted_for_its_steps_but_is_for_a_pop(addon, is_recorded):
    rig = scenes.chain("a", "b")
    pips = 1 + np.arange(256) * 0.1875
    arrivals = pips + is_recorded * np.random.default_rng(1).uniform(-0.01, 0.01, len(pips))

    def audit_with(pop):
        rig.animation_data_clear()
        for name in "a", "b":
            degrees = 50 * np.sin(pips / 5) + pop * (pips > 30.5) * (name == "b")
            key_degrees(rig, name, dict(zip(arrivals, degrees, strict=True)), interpolation="CONSTANT")
        return run("audit")

    smooth = audit_with(0)
    assert (smooth["baked"], smooth["faults"]) == (True, {})
    assert {(kind, bone) for kind, bone, _ in found(audit_with(20))} >= {("velocity_jump", "b")}


def test_a_click_on_a_finding_goes_to_its_bone_and_frame(addon):
    rig = robots.waving(robots.skeleton())
    robots.camera()
    run("audit", object=rig.name)
    findings = bpy.context.window_manager.player_findings
    findings.active = next(at for at, row in enumerate(findings.rows) if row.name == "Frozen hold Head")
    assert (bpy.context.scene.frame_current, bpy.context.object, bpy.context.mode) == (13, rig, "POSE")
    assert rig.data.bones.active.name == "Head"
    assert [
        it.name for it in rig.pose.bones if getattr(it, "select", None) or getattr(it.bone, "select", None)
    ] == ["Head"]
    assert findings.rows[findings.active].text == "Head is quite still for 20 frames"
