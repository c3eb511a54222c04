"""`player blender COMMAND`, as a whole process."""

import json
import math
import os
import signal
import sys
import zipfile
from pathlib import Path

import bpy
import pytest
from blender.sender import free_port
from blender.tools import player, player_refuses

from blender import scenes, tools


def reopen(path, name="rig"):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.data.objects[name]


def poses(blend, frames):
    rig = reopen(blend)
    return [value for frame in frames for value in (scenes.go_to(frame) or scenes.matrices(rig))]


def test_the_zip_is_a_valid_extension_with_its_licence(extension_zip):
    validator = next(Path(bpy.utils.resource_path("LOCAL")).rglob("blender_ext.py"))
    tools.run(sys.executable, validator, "validate", extension_zip)
    with zipfile.ZipFile(extension_zip) as archive:
        assert b"GNU GENERAL PUBLIC LICENSE" in archive.read("player_receiver/LICENSE")
        version = tools.run(tools.PLAYER, "--version").stdout.split()[-1]
        assert f'\nversion = "{version}"' in archive.read("player_receiver/blender_manifest.toml").decode()
    assert "--overwrite" in player_refuses("blender", "extension", "--output", extension_zip)


def test_our_capture_comes_back_unchanged_through_their_compiler_and_our_bake(
    human_blend, human_motion, tmp_path
):
    before = human_blend.read_bytes()
    result = player(
        "blender", "bake", "--blend", human_blend, "--motion", human_motion, "--save", tmp_path / "b.blend"
    )
    assert (result["armature"], result["pips"], result["frame_start"]) == ("rig", 512, 1)
    frames = range(1, 96, 3)  # Every third frame is also a pip.
    assert poses(tmp_path / "b.blend", frames) == pytest.approx(poses(human_blend, frames), abs=1e-5)
    rig = reopen(tmp_path / "b.blend")
    assert rig.animation_data.action.name == result["action"] != "rigAction"
    assert "rigAction" in bpy.data.actions
    assert human_blend.read_bytes() == before


def test_we_bake_what_the_reference_captured(human_blend, tmp_path):
    profile, capture, saved = tmp_path / "p.json", tmp_path / "c.json", tmp_path / "b.blend"
    tools.reference_bridge(human_blend, "export-profile", "--model", "theirs", "--output", profile)
    tools.reference_bridge(human_blend, "capture-action", "--profile", profile, "--output", capture)
    motion = tools.compile_capture(capture, tmp_path / "m.json", 320)
    options = "--armature", "rig", "--action-name=-Théirs 💃", "--frame-start", -9
    player("blender", "bake", "--blend", human_blend, "--motion", motion, "--save", saved, *options)
    assert poses(saved, [-9, 18, 48]) == pytest.approx(poses(human_blend, [1, 28, 58]), abs=1e-5)
    assert reopen(saved).animation_data.action.name == "-Théirs 💃"


def test_compiled_modules_are_kept_for_the_next_command_unless_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYER_CACHE", str(tmp_path))
    command = (
        "blender",
        "apply",
        "--motion",
        tmp_path / "absent.json",
        "--pip",
        0,
        "--save",
        tmp_path / "a.blend",
    )
    refusal = player_refuses(*command)
    (entry,) = (tmp_path / "bytecode").iterdir()
    whole, written_as = entry.read_bytes(), entry.stat().st_ino
    assert (player_refuses(*command), entry.stat().st_ino) == (refusal, written_as)
    entry.write_bytes(whole[:-1])
    assert (player_refuses(*command), entry.stat().st_size) == (refusal, len(whole))


def test_apply_without_a_scene_builds_the_rig(human_motion, tmp_path):
    player("blender", "apply", "--motion", human_motion, "--pip", 400, "--save", tmp_path / "new" / "a.blend")
    rig = reopen(tmp_path / "new" / "a.blend")
    wanted = tools.sample(human_motion, 400)
    assert scenes.controls(rig, tools.read(human_motion)["profile"]) == pytest.approx(wanted, abs=1e-6)
    assert [child.type for child in rig.children] == ["MESH"]


def test_import_source_saves_a_scene_at_the_takes_rate(tmp_path):
    (tmp_path / "take.bvh").write_text(scenes.BVH)
    result = player("blender", "import-source", "take.bvh", "--save", "take.blend", cwd=tmp_path)
    assert (result["armatures"], result["frame_end"]) == (["take"], 3)
    reopen(tmp_path / "take.blend", "take")
    assert (bpy.context.scene.render.fps, bpy.data.objects.keys()) == (50, ["Camera", "Light", "take"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bake --blend {blend} --motion {motion} --save {blend}", "a .blend file is never replaced"),
        ("bake --blend {motion} --motion {motion} --save new.blend", "motion.json does not open"),
        (
            "bake --blend {blend} --motion {capture} --save new.blend",
            "`player compile` turns it into a motion",
        ),
        (
            "apply --blend {blend} --motion {motion} --pip 0 --armature x --save new.blend",
            "--armature: metarig, rig",
        ),
        ("record --listen 0 --save {motion}/new.blend", "is not a folder that can be written to"),
        ("export-profile --blend {blend} --model a --output {motion}", "replace it with --overwrite"),
        ("export-profile --blend {blend} --model a --output {blend} --overwrite", "is also an input"),
        ("export-profile --blend {blend} --model a/ --output p.json", 'the model "a/" is not an identifier'),
        ("capture-action --blend {blend} --profile {motion} --output c.json --frame-end -5", "are no range"),
        ("capture-action --blend {blend} --profile {motion} --output c.json --frame-step 0,5", "as in 0.5"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(human_blend, human_motion, tmp_path, arguments, cause):
    files = {"blend": human_blend, "motion": human_motion, "capture": human_motion.with_name("capture.json")}
    assert cause in player_refuses(
        "blender", *(word.format(**files) for word in arguments.split()), cwd=tmp_path
    )
    assert not list(tmp_path.iterdir())


def test_a_replaced_profile_keeps_its_link_and_its_permissions(human_blend, tmp_path):
    kept, link = tmp_path / "kept.json", tmp_path / "link.json"
    kept.write_text("old")
    kept.chmod(0o640)
    link.symlink_to(kept)
    player(
        "blender", "export-profile", "--blend", human_blend, "--model", "a", "--output", link, "--overwrite"
    )
    assert link.is_symlink()
    assert json.loads(kept.read_text())["channels"]
    assert kept.stat().st_mode & 0o777 == 0o640


def test_blender_is_found_on_path_and_an_unfit_one_is_explained(tmp_path):
    def refusal(**variables):
        environment = {k: v for k, v in os.environ.items() if k != "PLAYER_BLENDER"} | variables
        return player_refuses("blender", "catalogue", "--output-dir", tmp_path / "out", env=environment)

    assert "does not start" in refusal(PLAYER_BLENDER=str(tmp_path / "nothing"))
    assert "cannot import bpy" in refusal(PLAYER_BLENDER=str(Path(sys.base_prefix, "bin", "python3")))
    (tmp_path / "blender").write_text('#!/bin/sh\necho "crashed on $1 $2"; exit 11\n')
    (tmp_path / "blender").chmod(0o755)
    assert "crashed on --background --factory-startup" in refusal(PATH=str(tmp_path))


@pytest.mark.parametrize("ending", ["seconds", "player", "interrupt"])
def test_record_keeps_every_pip_that_the_player_sent(human_blend, human_motion, tmp_path, ending):
    address, saved = f"127.0.0.1:{free_port()}", tmp_path / "take.blend"
    options = ("--seconds", 1.5, "--blend", human_blend, "--armature", "rig") if ending == "seconds" else ()
    with tools.running("blender", "record", "--listen", address, "--save", saved, *options) as recorder:
        assert "Listening" in recorder.stderr.readline()
        with tools.playing(human_motion, address, "--bpm", 120, "--beat-zero", 0):
            assert "Recording" in recorder.stderr.readline()
            if ending == "interrupt":
                recorder.send_signal(signal.SIGINT)
            assert recorder.wait(60) == 0
        result = json.loads(recorder.stdout.read())
    low, high = {"seconds": (1.3, 1.5), "player": (3.8, 4.5), "interrupt": (0.1, 3.8)}[ending]
    assert low < result["seconds"] <= high
    rig = reopen(saved)
    assert bpy.context.scene.frame_end == (97 if options else math.ceil(1 + 24 * result["seconds"]))
    hand = scenes.curves(rig.animation_data.action).find('pose.bones["hand_ik.R"].location', index=2)
    motion = tools.read(human_motion)
    channel = next(c for c in motion["profile"]["channels"] if c["name"].endswith("hand_ik_r_location_2"))
    sent = [10 * row[channel["number"] - 1] for row in motion["recording"]["samples"]]
    assert len(hand.keyframe_points) > 64 * result["seconds"]
    assert all(min(abs(key.co.y - value) for value in sent) < 1e-6 for key in hand.keyframe_points)


def test_record_refuses_the_wrong_rig(human_motion, tmp_path):
    scenes.empty()
    scenes.chain("root")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "chain.blend"), copy=True)
    address = f"127.0.0.1:{free_port()}"
    with tools.playing(human_motion, address, "--loop"):
        files = "--blend", tmp_path / "chain.blend", "--save", tmp_path / "take.blend"
        assert "the armature has no bone" in player_refuses("blender", "record", "--listen", address, *files)
