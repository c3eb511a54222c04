"""`refine`: each pass by itself, and all four on robotic Actions."""

import math

import bpy
import numpy as np
import pytest
from blender.animating import at_work, changing, refused, run

from blender import robots, scenes

STEPS = "block", "spline", "stagger", "hold"
FRAMES = 1, 13, 33, 45, 57
ARM = "LeftArm", "LeftForeArm", "LeftHand"


def polish(item, frames, **options):
    """Through the four passes, to no fault and the same story poses."""
    poses = robots.rotations(item, frames)
    assert run("audit", object=item.name)["faults"].keys() >= {"linear_ratio"}
    results = {step: run("refine", step=step, object=item.name, **options) for step in STEPS}
    audit = run("audit", object=item.name)
    assert (audit["findings"], audit["faults"], results["hold"]["faults"]) == ([], {}, {})
    error = robots.degrees_apart(poses, robots.rotations(item, frames)).max()
    assert results["hold"]["story_error_degrees"] == pytest.approx(error, abs=0.05)
    assert error < 1
    return results


def keys(item):
    return {
        (it.data_path, it.array_index): [key.co[:] for key in it.keyframe_points]
        for it in robots.curves(item)
    }


def angles(rig, name, frames):
    """How far a bone has turned from where it is on the first of the frames."""
    rows = robots.rotations(rig, frames)[:, 1 + rig.pose.bones.find(name)]
    return robots.degrees_apart(rows, rows[0])


@pytest.mark.parametrize(
    ("mode", "frames"),
    [
        ("QUATERNION", FRAMES),
        ("XYZ", (1, 7, 19, 25, 31)),
        ("ZXY", (1, 49, 97, 145, 193)),
        ("AXIS_ANGLE", FRAMES),
    ],
)
def test_twinned_arms_on_a_plain_skeleton_are_polished(addon, mode, frames):
    rig = robots.waving(robots.skeleton(mode), frames)
    assert "twinning" in run("audit")["faults"]
    polish(rig, frames)


def test_a_rigify_dance_is_polished_and_its_planted_foot_never_moves(human):
    human.animation_data.action, bones = None, human.pose.bones
    for side in "LR":
        bones[f"upper_arm_parent.{side}"]["IK_FK"] = 1.0
    robots.move(
        bones["torso"], FRAMES, [(0, 0, -0.05), *[(0.1, 0, -0.15)] * 2, (-0.05, 0, -0.1), (0, 0, -0.05)]
    )
    robots.move(bones["foot_ik.L"], FRAMES, [(0, 0, 0), *[(0.15, -0.2, 0)] * 2, (0, 0, 0), (0, 0, 0)])
    robots.move(bones["foot_ik.R"], FRAMES, [(0, 0, 0)] * 5)
    robots.waving(
        human, FRAMES, ("upper_arm_fk", "forearm_fk", "hand_fk"), ("chest", "neck", "head"), ("{}.L", "{}.R")
    )
    assert "foot_slide" in run("audit")["faults"]
    results = polish(human, FRAMES)
    assert [(it["limb"], it["from"], it["for"]) for it in results["spline"]["detours"]] == [
        ("left leg", 1, "a step"),
        ("left leg", 33, "a step"),
    ]
    lags = results["stagger"]["lags"]
    chain = [lags[name] for name in ("torso", "chest", "upper_arm_fk.L", "forearm_fk.L", "hand_fk.L")]
    assert (chain, chain[:2], chain[-1]) == (sorted(set(chain)), [0, 1], 3)
    assert np.ptp(robots.path(human, "DEF-foot.R", range(1, 66)), axis=0).max() < 0.001
    assert np.ptp(robots.path(human, "DEF-foot.L", range(13, 34)), axis=0).max() < 0.001


def test_fk_feet_that_the_hips_would_drag_take_turns_to_step(addon):
    rig, frames = robots.skeleton(), (1, 25, 49)
    robots.move(rig.pose.bones["Hips"], frames, [(0, 0, 0), (0.15, 0, 0), (0, 0, 0)])
    robots.turn(rig.pose.bones["Head"], frames, [(0, 0, 0), (0, 0, 30), (0, 0, 0)])
    robots.make_linear(rig)
    assert run("refine", step="spline", leave_limbs=True)["faults"].keys() == {"foot_slide"}
    rig.animation_data.action = bpy.data.actions["ArmatureAction"]
    polish(rig, frames)
    left, right = (robots.path(rig, name, (1, 7, 19)) for name in ("LeftFoot", "RightFoot"))
    assert ((left[1:, 2] - left[0, 2] > 0.04).tolist(), (right[1:, 2] - right[0, 2] > 0.04).tolist()) == (
        [True, False],
        [False, True],
    )


def test_a_hand_goes_round_the_body(human):
    human.animation_data.action = None
    robots.move(human.pose.bones["hand_ik.L"], (1, 25), [(-0.62, -0.3, 0), (-0.62, 0.3, 0)])
    robots.make_linear(human)
    assert "through_body" in run("audit")["faults"]
    assert polish(human, (1, 25))["spline"]["detours"][0]["for"] == "the trunk"


def test_a_fault_in_a_story_pose_is_left_and_told(addon):
    rig = robots.skeleton()
    robots.turn(rig.pose.bones["LeftArm"], (1, 21), [(0, 0, 0), (0, 115, 0)])
    assert "through_body" in run("refine", step="all")["faults"]
    assert any("inside the trunk" in text for _, text in addon("ui").last_messages)


def test_a_camera_is_polished_with_its_lens(addon):
    camera = robots.camera()
    results = polish(camera, (1, 25, 49, 73))
    assert results["stagger"]["lags"] == {"location": 0, "rotation_euler": 1, "lens": 2}
    assert camera.data.animation_data.action.name == results["hold"]["data_action"]
    scenes.go_to(25)
    assert (camera.data.lens, *camera.location) == pytest.approx((60, 3, -4, 2), rel=0.01)


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("location", [(0, 0, 0), (2, 1, 1), (2, 1, 1), (0, 3, 0)]),
        ("location", [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 0)]),
        ("rotation_euler", [(0, 0, 0), (0, 0, math.tau), (0, 0, math.tau), (0, 1, math.tau)]),
    ],
)
def test_an_object_is_polished(addon, path, values):
    bpy.ops.mesh.primitive_cube_add()
    scenes.key(bpy.context.object, path, dict(zip((1, 25, 37, 49), values, strict=True)))
    robots.make_linear(bpy.context.object)
    polish(bpy.context.object, (1, 25, 37, 49))


def test_block_steps_every_channel_at_every_pose_and_types_the_keys(addon):
    rig = scenes.chain("a", "b")
    robots.turn(rig.pose.bones["a"], (1, 9, 21, 31), [(0, 0, 0), (15, 0, 0), (60, 0, 0), (0, 0, 0)])
    robots.move(rig.pose.bones["b"], (1, 22, 31), [(0, 0, 0), (0.2, 0, 0), (0, 0, 0)])
    before, poses = keys(rig), robots.rotations(rig, (1, 9, 21, 31))
    assert run("refine", step="block")["action"] == "ArmatureAction block"
    expected = [(1, "EXTREME"), (9, "BREAKDOWN"), (21, "EXTREME"), (31, "EXTREME")]
    assert keys(rig).keys() == before.keys()
    for curve in robots.curves(rig):
        assert [(key.co.x, key.type) for key in curve.keyframe_points] == expected
        assert {key.interpolation for key in curve.keyframe_points} == {"CONSTANT"}
    assert robots.degrees_apart(poses, robots.rotations(rig, (8, 20, 30, 31))).max() < 1e-3
    assert [it["frame"] for it in run("refine", step="block", frames="1, 21")["story_poses"]] == [1, 21]
    rig.animation_data.action = bpy.data.actions["ArmatureAction"]
    assert keys(rig) == before


def test_block_finds_the_extremes_of_mocap(addon):
    rig, frames = scenes.chain("a"), range(1, 62)
    robots.turn(
        rig.pose.bones["a"], frames, [(40 * math.cos((it - 1) * math.pi / 20), 0, 0) for it in frames]
    )
    found = [it["frame"] for it in run("refine", step="block")["story_poses"]]
    assert found == pytest.approx([1, 21, 41, 61], abs=2)


def test_nothing_spins_the_long_way_round(addon):
    rig = scenes.chain("a", "b")
    rig.pose.bones["a"].rotation_mode = "XYZ"
    scenes.key(rig.pose.bones["a"], "rotation_euler", {1: (0, 0, 3), 13: (0, 0, -3)})
    scenes.key(rig.pose.bones["b"], "rotation_quaternion", {1: (1, 0, 0, 0), 13: (-0.99, 0.14, 0, 0)})
    run("refine", step="spline")
    assert max(angles(rig, name, range(1, 14)).max() for name in "ab") < 16.3


def test_spline_eases_and_overshoots_only_where_asked(addon):
    rig = robots.waving(robots.skeleton())
    rig["level"] = 0
    scenes.key(rig, '["level"]', {1: 0, 13: 3})
    run("refine", step="spline", overshoot=10, overshoot_on="Left*Arm", overshoot_at="13", settle=6)
    kinds = {
        (it.data_path == '["level"]', key.interpolation)
        for it in robots.curves(rig)
        for key in it.keyframe_points
    }
    assert kinds == {(False, "BEZIER"), (True, "CONSTANT")}
    asked, other = (angles(rig, name, range(1, 34)) for name in ("LeftArm", "RightArm"))
    assert other[1] < other[12] / 12 / 3
    assert other.max() == pytest.approx(other[12], abs=1e-3)
    assert asked.max() / asked[12] == pytest.approx(1.1, abs=0.015)
    assert asked[18:] == pytest.approx(other[12], abs=1e-3)
    refused("refine", '"Tail" matches nothing that moves', step="spline", overshoot=5, overshoot_on="Tail")
    refused("refine", "Those are 1, 13, 33, 45, 57", step="spline", overshoot=5, overshoot_at="20")


def test_stagger_makes_each_follower_start_and_peak_a_frame_later(addon):
    rig = robots.skeleton()
    for name in "LeftShoulder", *ARM:
        robots.turn(rig.pose.bones[name], (1, 13, 33), [(0, 0, 0), (0, -20, 0), (0, -20, 0)])
    assert run("refine", step="stagger")["lags"] == {
        "LeftShoulder": 0,
        **dict(zip(ARM, (1, 2, 3), strict=True)),
    }
    for lag, name in enumerate(ARM, 1):
        turned = angles(rig, name, range(1, 34))
        assert (np.flatnonzero(turned > 0.01)[0], turned.argmax()) == (lag + 1, 12 + lag)
        assert (turned[12], turned[-1]) == pytest.approx((20, 20), abs=0.01)
        assert 20.4 < turned.max() < 22


def test_stagger_leaves_the_legs_that_stand_alone(addon):
    rig = robots.waving(robots.skeleton())
    bends = np.array([0, 30, 30, 10, 0])
    for name, times in ("UpLeg", -1), ("Leg", 2), ("Foot", -1):
        for side in "Left", "Right":
            robots.turn(rig.pose.bones[side + name], FRAMES, [(times * it, 0, 0) for it in bends])
    turns = np.radians(bends)
    robots.move(
        rig.pose.bones["Hips"],
        FRAMES,
        np.column_stack((0 * turns, -0.05 * np.sin(turns), 0.85 * (np.cos(turns) - 1))),
    )
    run("refine", step="spline")
    before = robots.path(rig, "LeftFoot", range(1, 66))
    run("refine", step="stagger")
    assert robots.path(rig, "LeftFoot", range(1, 66)) == pytest.approx(before, abs=1e-6)
    assert run("refine", step="hold")["faults"] == {}
    assert robots.path(rig, "LeftFoot", range(1, 66)) == pytest.approx(before, abs=0.005)


@pytest.mark.parametrize(("mode", "degrees"), [("QUATERNION", 110), ("XYZ", 8)])
def test_hold_drifts_across_seven_frames_and_not_across_six(addon, mode, degrees):
    rig = scenes.chain("a")
    rig.pose.bones["a"].rotation_mode = mode
    poses = [(it, 0, 0) for it in (0, degrees, degrees, 0, 0, degrees)]
    robots.turn(rig.pose.bones["a"], (1, 13, 20, 32, 38, 50), poses)
    (found,) = run("refine", step="hold")["holds"]
    assert (found["bone"], found["from"], found["to"], found["percent"]) == ("a", 13, 20, 1.5)
    drift = angles(rig, "a", range(13, 21))
    assert (np.diff(drift) > 0).all()
    assert drift[-1] == pytest.approx(0.015 * degrees, rel=0.03)
    assert angles(rig, "a", range(32, 39)).max() < 1e-4


def test_the_scene_stays_as_it_was_also_after_a_failure(human, addon, monkeypatch):
    at_work(human)
    bpy.context.preferences.edit.use_keyframe_insert_needed = False

    def fail(*_):
        raise addon("errors").Refusal("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(addon("refine.command"), "hold", fail)
        refused("refine", "the disk is full", step="all", armature="rig")
    with changing("data actions", "fake users", "object rig"):
        run("refine", step="block", armature="rig")
    assert bpy.data.actions.keys() == ["rigAction", "rigAction block"]


def test_a_shake_and_a_muted_curve_are_neither_refined_nor_judged(addon):
    camera = robots.camera()
    scenes.key(camera, "scale", {3: (1, 1, 1), 7: (3, 3, 3), 40: (3, 3, 3)})
    for curve in robots.curves(camera):
        curve.mute = curve.data_path == "scale"
    run("camera", shot="shake", camera=camera.name, frame_end=73)

    def others():
        return {name: it for name, it in keys(camera).items() if name[0] in ("scale", "delta_rotation_euler")}

    before = others()
    result = run("refine", step="all", object=camera.name)
    assert [it["frame"] for it in result["story_poses"]] == [1, 25, 49, 73]
    assert (others(), len(before)) == (before, 6)
    audit = run("audit", object=camera.name, no_scale_keys=True)
    assert (audit["faults"], audit["passed"]) == ({}, False)


def test_no_ratio_is_a_fault_that_no_pass_could_mend(addon):
    bpy.ops.object.light_add()
    lamp = bpy.context.object
    scenes.key(lamp, "rotation_euler", {1: (0, 0, 0), 13: (0, 0, 1)})
    assert run("refine", step="block")["faults"] == {}  # One curve is not scattered.
    for path, value in ("color", (0, 0.5, 0.2)), ("energy", 70):
        scenes.key(lamp.data, path, {1: getattr(lamp.data, path), 13: value})
    assert run("refine", step="all")["faults"] == {}
    turntable = run("camera", shot="turntable", subject=lamp.name, frame_end=48)["cameras"][0]["name"]
    assert run("audit", object=turntable)["faults"] == {}


@pytest.mark.parametrize(("end", "grows"), [(57, True), (40, False)])
def test_a_manual_range_that_had_the_last_pose_gets_its_follow_through(addon, end, grows):
    rig = robots.waving(robots.skeleton())
    rig.animation_data.action.use_frame_range, rig.animation_data.action.frame_range = True, (1, end)
    run("refine", step="stagger")
    action = rig.animation_data.action
    assert action.curve_frame_range[1] > 60
    assert action.frame_end == (action.curve_frame_range[1] if grows else end)
