"""From BVH to a loop. tests/blender compares the poses with Blender's own importer."""

import dancerudiments_authoring as reference
import numpy as np
import pytest
from authoring.tools import ABOUT, STEADY, VALID, player, read, theirs
from support.binary import refusal, run
from support.documents import fingerprint, save
from support.mocap import write_bvh


def motion_of(folder, name, **take):
    capture, motion = folder / f"{name}.capture.json", folder / f"{name}.motion.json"
    run("import", write_bvh(folder / f"{name}.bvh", **take), "--output", capture)
    run("compile", capture, motion, *STEADY, "--name", name)
    return motion


def test_the_choices_are_printed_as_options_that_give_the_same_capture(tmp_path):
    take = write_bvh(tmp_path / "a.bvh", seconds=1)
    said = run("import", take, "--output", tmp_path / "a.json").stderr
    options = [word for line in said.splitlines()[1:] for word in line.split()[:2]]
    assert " ".join(options) == "--up y --scale 0.01 --offsets replace --first-frame keep --fps 30"
    run("import", take, "--output", tmp_path / "b.json", *options)
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    assert (
        theirs("rig", "compile", tmp_path / "a.json", tmp_path / "m.json", *STEADY, "--samples", 129)[
            "channels"
        ]
        == 63
    )


def test_each_choice_can_be_overruled(tmp_path):
    options = "--up", "-Z", "--scale", 0.02, "--offsets", "add", "--first-frame", "drop", "--fps", 60
    printed = player(
        "import", write_bvh(tmp_path / "a.bvh", seconds=1), "--output", tmp_path / "a.json", *options
    )
    wanted = {
        "up": "-z",
        "scale": 0.02,
        "offsets": "add",
        "first_frame": "drop",
        "fps": 60,
        "seconds": 29 / 60,
    }
    assert wanted.items() <= printed.items()


def test_a_take_too_long_for_a_capture_is_thinned_and_says_so(tmp_path):
    head, frames = write_bvh(tmp_path / "a.bvh", seconds=0.999, fps=1000).read_text().split("0.001000\n")
    (tmp_path / "a.bvh").write_text(head.replace("Frames: 1000", "Frames: 100000") + "0.01\n" + frames * 100)
    assert "keeps 1 in 2" in run("import", tmp_path / "a.bvh", "--output", tmp_path / "a.json").stderr
    assert read(tmp_path / "a.json")["frame_times_seconds"][-2:] == [999.96, 999.98]


def test_takes_on_one_skeleton_go_into_one_package(tmp_path):
    motions = motion_of(tmp_path, "one", seconds=1), motion_of(tmp_path, "two", seconds=2, fps=50, style=2)
    assert len(player("package", "create", "--output", tmp_path / "both", *ABOUT, *motions)["clips"]) == 2


def test_bvh_where_a_document_belongs_is_sent_to_import(tmp_path):
    assert "`player import`" in refusal("--motion", write_bvh(tmp_path / "a.bvh", seconds=0))


def test_a_loop_stays_in_place_and_its_seam_is_a_step_like_any_other(tmp_path):
    motion, loop = motion_of(tmp_path, "walk"), tmp_path / "loop.json"
    printed = player("loop", motion, loop, "--beats", 8)
    assert printed["travel"] == pytest.approx(0.8)
    assert printed["seam_before"]["degrees"] > 25
    assert printed["seam_before"]["distance"] > 0.79
    assert printed["seam_after"]["degrees"] < 1.7
    assert printed["seam_after"]["distance"] < 0.002
    assert reference.load_rig_motion(loop).profile.fingerprint == printed["profile_sha256"]
    recording = read(loop)["recording"]
    assert (recording["name"], recording["clock"]["start_pip"]) == ("walk_loop", 0)
    rows = np.array(recording["samples"])
    steps = np.abs(rows - np.roll(rows, 1, axis=0)).max(axis=1)
    assert len(rows) == 512
    assert steps[0] <= steps[1:448].max()
    # Holding the feet moves the hips by a few millimetres. A channel of 1 is 10 m.
    assert np.ptp(rows[:, 0]) < 1e-3
    player("loop", motion, loop, "--beats", 8, "--pose-only", "--overwrite")
    assert np.ptp(np.array(read(loop)["recording"]["samples"])[:, 0]) < 1e-8


def test_a_loop_takes_a_start_a_package_and_a_bare_recording(tmp_path):
    flags = "--beats", 1, "--start-beat", 1, "--overwrite"
    player("loop", VALID / "package.zip", tmp_path / "a.json", "--clip", "pickup", *flags)
    wanted = read(VALID / "pickup.motion.json")["recording"]["samples"][96]
    assert read(tmp_path / "a.json")["recording"]["samples"][0] == pytest.approx(wanted, abs=2e-12)
    assert player("loop", VALID / "plain.recording.json", tmp_path / "a.json", *flags)["samples"] == 64
    assert "--beats 4 or fewer" in refusal(
        "loop", VALID / "plain.motion.json", tmp_path / "b.json", "--beats", 5
    )


def test_a_malformed_bone_is_an_error_where_bones_are_needed_and_nowhere_else(tmp_path):
    sound = motion_of(tmp_path, "walk", seconds=2)
    document = read(sound)
    bone = document["profile"]["source"]["skeleton"][1]
    bone["rest_matrix"].pop()
    document["profile_sha256"] = fingerprint(document["profile"])
    motion, profile = save(tmp_path / "bad.json", document), save(tmp_path / "rig.json", document["profile"])
    assert (
        player("inspect", motion)["profile_sha256"] == reference.load_rig_motion(motion).profile.fingerprint
    )

    fault = f'profile, source, skeleton, bone 2, "{bone["name"]}", rest_matrix: expected 16 values, found 15'
    assert f"bad.json: {fault}" in refusal("loop", motion, tmp_path / "loop.json", "--beats", 1)
    run("package", "create", "--output", tmp_path / "walks", *ABOUT, sound)
    assert f"rig.json: {fault}" in refusal("package", "inspect", tmp_path / "walks", "--profile", profile)
