"""The animator's tools on other people's takes and characters."""

import bpy
import numpy as np
import pytest
from blender.importers import CALIBRATED
from blender.loop import Loop
from support.paths import SHARED

from blender import animating, figures, following, scenes, tools

BVH = SHARED / "public/bvh"
CESIUM_MAN = SHARED / "public/glb/CesiumMan.glb"

ROLES = "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe"
MOTION_BUILDER = "Arm ForeArm Hand UpLeg Leg Foot ToeBase", ("Left", "Right")
DAZ = "Shldr ForeArm Hand Thigh Shin Foot", ("l", "r")
XSENS = "Shoulder Elbow Wrist Hip Knee Ankle Toe", ("Left", "Right")
SPELLINGS = {"cmu_60": DAZ, "cmu_94": XSENS, "pybvh_": XSENS}


@pytest.mark.parametrize("bvh", sorted(BVH.iterdir()), ids=lambda path: path.stem)
def test_each_take_retargets_with_true_limbs_and_planted_feet(human, bvh):
    result = animating.run("retarget", filepath=bvh)
    parts, sides = SPELLINGS.get(bvh.name[:6], MOTION_BUILDER)
    names = {
        f"{role}.{side[0].upper()}": side + part
        for role, part in zip(ROLES, parts.split(), strict=False)
        for side in sides
    }
    assert names.items() <= result["bone_map"]["bones"].items()

    joints = following.bvh_joints(bvh, z_up="zup" in bvh.name, skip=bvh.name in CALIBRATED)
    theirs = {role: joints[name] for role, name in names.items()}
    assert len(theirs["hand.L"]) == result["frame_end"]
    errors, slides = following.compare(following.rig_joints(human, result["frame_end"]), theirs)
    print(
        f"{bvh.name}: limbs {np.mean(errors):.2f} degrees (worst bone {max(errors):.2f}), "
        f"{len(slides)} contacts, slide {100 * max(slides):.2f} cm; it reports "
        f"{result['limb_error_degrees']['mean']}, {result['contacts']} and {result['foot_slide_cm']}"
    )
    assert np.mean(errors) < 3 > result["limb_error_degrees"]["mean"]
    assert max(slides) < 0.01 > result["foot_slide_cm"] / 100
    assert min(len(slides), result["contacts"]) >= 2
    # Dancers do glide now and then, and the salsa's arm grazes its chest.
    counts = animating.run("audit")["counts"]
    assert (counts["floor"], counts["broken_arc"]) == (0, 0)
    assert counts["foot_slide"] <= 1
    assert counts["through_body"] <= 2 * ("salsa" in bvh.name)


def test_a_take_goes_through_retarget_capture_compile_and_play_to_a_receiver(addon, human_blend, tmp_path):
    saved, profile, capture, motion = (
        tmp_path / name for name in ("out.blend", "p.json", "c.json", "m.json")
    )
    source = "--source", BVH / "fair_dab_zup.bvh"
    result = tools.player(
        "blender", "retarget", "--blend", human_blend, "--armature", "rig", *source, "--save", saved
    )
    tools.run(tools.PLAYER, "profile", "Basic.basic_human", "--output", profile)
    captured = tools.player(
        "blender", "capture-action", "--blend", saved, "--profile", profile, "--output", capture
    )
    assert captured["frames"] == result["frame_end"] == 271
    tools.player("compile", capture, motion, "--source-bpm", 120, "--source-beat-zero", 0)

    names, seen = ["DEF-hand.L", "DEF-hand.R", "DEF-toe.L", "DEF-toe.R", "DEF-spine.006"], {}
    loop = Loop(addon)
    with tools.playing(motion, loop.address, "--loop", "--start", 2):
        loop.until(lambda: True)
        bpy.ops.player.create_rig()
        loop.tick()
        loop.until(
            lambda: (
                seen.update({loop.stream.pip: animating.wrists(bpy.data.objects["main"], names)})
                or len(seen) > 100
            )
        )
    bpy.ops.player.stop()
    bpy.ops.wm.open_mainfile(filepath=str(saved))
    for pip, received in seen.items():
        scenes.go_to(1 + pip % (64 * 22.5) * 24 / 128)
        assert np.abs(animating.wrists(bpy.data.objects["rig"], names) - received).max() < 0.005
    assert np.ptp(list(seen.values()), axis=0).max() > 0.1


def test_cesium_mans_hands_come_back_from_the_registry_and_from_the_glb(addon, tmp_path):
    prop, registry, exported = (
        figures.write_prop(tmp_path / "prop.glb"),
        tmp_path / "poses.json",
        tmp_path / "out.glb",
    )
    files = "--character", CESIUM_MAN, "--prop", prop, "--registry", registry, "--export", exported
    hands = tools.player("blender", "pose", *files, "--name", "aim", "--approve")["hands"]
    assert max(hand["distance_mm"] for hand in hands.values()) < 1
    names, solved = (
        ["Skeleton_arm_joint_L__2_", "Skeleton_arm_joint_R__3_"],
        [hands[s]["wrist"] for s in ("left", "right")],
    )

    rig = animating.import_glb(CESIUM_MAN)
    animating.replay(rig, tools.read(registry)["poses"]["aim"])
    misses = [np.linalg.norm(animating.wrists(rig, names) - solved, axis=1).max()]
    rig = animating.import_glb(exported, "aim")
    misses.append(np.linalg.norm(animating.wrists(rig, names) - solved, axis=1).max())
    print(f"CesiumMan: {1000 * misses[0]:.3f} mm from the registry, {1000 * misses[1]:.3f} mm from the GLB")
    assert max(misses) < 0.001
    assert sorted(rig.animation_data.nla_tracks.keys()) == ["Anim_0", "aim"]
    assert [item.name for item in rig.children] == ["Cesium_Man"]
