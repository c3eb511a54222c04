"""`apply` and `bake` as operators."""

import json

import bpy
import numpy as np
import pytest

from blender import scenes, tools


def test_a_bake_is_a_new_action_of_constant_keys_that_replaces_all_else(human, human_motion):
    old, animation = human.animation_data.action, human.animation_data
    animation.nla_tracks.new().strips.new("Strip", 1, old.copy())
    animation.action_influence, animation.action_blend_type = 0.5, "ADD"
    bpy.ops.player.bake(filepath=str(human_motion), action_name="rigAction", frame_start=10.5)
    assert animation.action != old
    assert (old.name, old.use_fake_user, len(animation.nla_tracks)) == ("rigAction", True, 1)
    assert not animation.use_nla
    curves = scenes.curves(animation.action)
    assert len(curves) == 653
    assert {key.interpolation for curve in curves for key in curve.keyframe_points} == {"CONSTANT"}
    assert animation.action.frame_range[:] == (10.5, 10.5 + 511 * 0.1875)
    profile = tools.read(human_motion)["profile"]
    for pip in (0, 1, 255, 256, 511):
        scenes.go_to(10.5 + (pip + 0.5) * 0.1875)
        assert scenes.controls(human, profile) == pytest.approx(tools.sample(human_motion, pip), abs=1e-6)


def write_map(path, anchors, extrapolate):
    header = {"format": "dancerudiments.beat-map", "schema_version": 1, "pips_per_beat": 64}
    claims = {"source": "test", "bpm_status": "confirmed", "phase_status": "supplied"}
    points = [{"seconds": seconds, "beat": beat} for seconds, beat in anchors]
    path.write_text(
        json.dumps(
            header | claims | {"interpolation": "linear", "anchors": points, "extrapolate": extrapolate}
        )
    )
    return str(path)


def test_a_pickup_starts_at_the_start_frame_and_follows_the_target_map(human, human_motion, tmp_path):
    pickup = "--start-pip", -64, "--source-beat-offset", 2
    motion = tools.compile_capture(human_motion.with_name("capture.json"), tmp_path / "m.json", 129, *pickup)
    beats = write_map(tmp_path / "beats.json", [(5, -1), (6, 0), (6.25, 1)], extrapolate=False)
    bpy.ops.player.bake(filepath=str(motion), target_beat_map=beats)
    torso = scenes.curves(human.animation_data.action).find('pose.bones["torso"].location', index=0)
    frames = np.concatenate((1 + np.arange(64) * 24 / 64, 25 + np.arange(65) * 6 / 64))
    assert [key.co.x for key in torso.keyframe_points] == frames.tolist()


def test_an_applied_pose_holds_on_every_frame(human, human_motion):
    bpy.ops.player.apply(filepath=str(human_motion), pip=300)
    wanted = tools.sample(human_motion, 300)
    for frame in (1, 80):
        scenes.go_to(frame)
        assert scenes.controls(human, tools.read(human_motion)["profile"]) == pytest.approx(wanted, abs=1e-6)
    assert bpy.data.actions["rigAction"].use_fake_user


def test_a_failure_changes_nothing(human, human_motion, addon, tmp_path, monkeypatch):
    def state():
        animation = human.animation_data
        return scenes.inventory(), scenes.matrices(human), animation.action, animation.use_nla

    def refused(cause, operator=bpy.ops.player.bake, **options):
        before = state()
        with pytest.raises(RuntimeError, match=cause):
            operator(**{"filepath": str(human_motion), **options})
        assert state() == before

    refused("pip 512", bpy.ops.player.apply, pip=512)
    refused("missing.json", filepath=str(tmp_path / "missing.json"))
    refused('does not fit "metarig"', armature="metarig")
    refused(
        "short.json", target_beat_map=write_map(tmp_path / "short.json", [(0, 0), (1, 2)], extrapolate=False)
    )
    refused(
        "merges their keys",
        target_beat_map=write_map(tmp_path / "fast.json", [(0, 0), (1, 50)], extrapolate=True),
    )
    refused("--frame-start nearer zero", frame_start=2e6)
    with monkeypatch.context() as broken:
        broken.setattr(addon("rig.rows"), "channel_path", lambda _: "one path for all")
        refused("already exists")
    tools.preferences().player_path = str(tmp_path / "nowhere")
    refused("Set its path in this extension's preferences")


def test_the_binary_is_found_on_path(human, human_motion, monkeypatch):
    tools.preferences().player_path = ""
    monkeypatch.setenv("PATH", str(tools.PLAYER.parent))
    bpy.ops.player.bake(filepath=str(human_motion), action_name="Found")
    assert human.animation_data.action.name == "Found"
