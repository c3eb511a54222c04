"""`player beats TAKE`, `compile --find-beats`, and loops of a body."""

import json
import re

import numpy as np
import pytest
from support.binary import refusal, run
from support.dancer import write_take
from support.documents import ramp, save
from support.show import write_show

from tools.benchmarks.dance_scores import runs, slides
from tools.benchmarks.exported import Exported


def listed(take, *more):
    done = run("beats", take, "--list", take.with_name("found.list"), "--overwrite", *more)
    return np.loadtxt(take.with_name("found.list"))[:, 0], done


@pytest.mark.parametrize(("bpm", "fps"), [(84, 30), (120, 60), (141, 120)])
def test_a_takes_beats_are_found_after_its_t_pose(tmp_path, bpm, fps):
    beats, done = listed(write_take(tmp_path / "take.bvh", bpm, fps=fps, calibrates=2))
    true = (beats - 2.25) * bpm / 60
    assert np.abs(true - true.round()).max() < 0.08 and set(np.diff(true.round())) == {1}
    assert re.search(r"verdict  (fairly )?sure", done.stdout) and "dances   from 0:02." in done.stdout


def test_a_tempo_file_beside_a_take_wins_over_its_name_and_that_over_its_movement(tmp_path):
    take = write_take(tmp_path / "Take_60bpm.bvh", 120)
    assert np.allclose(np.diff(listed(take)[0]), 1, atol=1e-3)
    assert np.allclose(np.diff(listed(take, "--double")[0]), 0.5, atol=1e-3)
    (tmp_path / "take_60bpm.txt").write_text("Shot on Tuesday.\n")
    assert np.allclose(np.diff(listed(take)[0]), 1, atol=1e-3)
    (tmp_path / "take_60bpm.BEATS").write_text("".join(f"{0.1 + 0.7 * it}\n" for it in range(12)))
    beats, done = listed(take)
    assert (
        np.allclose(beats, 0.1 + 0.7 * np.arange(12))
        and "take_60bpm.BEATS, which lies beside it" in done.stderr
    )


def test_a_take_that_does_not_dance_has_no_beat(tmp_path):
    assert "still.bvh: no beat here" in refusal(
        "beats", write_take(tmp_path / "still.bvh", seconds=0, calibrates=6)
    )


@pytest.fixture(scope="module")
def on_mannequin(tmp_path_factory):
    """A take that calibrates for 10 beats and then travels, as a capture and as a motion."""
    folder = tmp_path_factory.mktemp("mannequin")
    take = write_take(folder / "take.bvh", drift=4, calibrates=4.75)
    run("retarget", take, "--character", "mannequin", "--output", folder / "capture.json")
    run(
        "compile",
        folder / "capture.json",
        folder / "motion.json",
        "--source-bpm",
        120,
        "--source-beat-zero",
        0,
    )
    return folder


def test_compile_finds_a_captures_beats(on_mannequin, tmp_path):
    run("compile", on_mannequin / "capture.json", tmp_path / "motion.json", "--find-beats")
    recording = json.loads((tmp_path / "motion.json").read_text())["recording"]
    assert recording["clock"]["bpm"] == pytest.approx(120, rel=0.005)
    assert recording["provenance"]["source_time_range_seconds"][0] == pytest.approx(5, abs=0.04)


@pytest.mark.parametrize(
    ("flags", "bpm", "start"),
    [
        (["--track", "slow"], 60, 6),
        (["--track", "fast", "--half"], 75, 6),
        (["--track", "slow", "--double", "--shift", 1], 120, 6.5),
    ],
)
@pytest.mark.parametrize("is_beside", [False, True])
def test_compile_chooses_and_corrects_a_files_beats(on_mannequin, tmp_path, is_beside, flags, bpm, start):
    capture, motion, beats = (tmp_path / name for name in ("it.capture.json", "motion.json", "it.jams"))
    capture.symlink_to(on_mannequin / "capture.json")
    tracks = [
        {
            "namespace": "beat",
            "annotation_metadata": {"annotator": {"name": name}},
            "data": [{"time": 6 + beat * gap, "duration": 0, "value": None} for beat in range(9)],
        }
        for name, gap in [("slow", 1), ("fast", 0.4)]
    ]
    beats.write_text(json.dumps({"annotations": tracks}))
    source = ["--find-beats"] if is_beside else ["--source-beat-map", beats]
    assert "--track" in refusal("compile", capture, motion, *source)
    run("compile", capture, motion, *source, *flags, "--beats", 2)
    recording = json.loads(motion.read_text())["recording"]
    assert recording["clock"]["bpm"] == pytest.approx(bpm)
    assert recording["provenance"]["source_time_range_seconds"][0] == pytest.approx(start)


def test_compile_does_not_correct_a_typed_tempo():
    assert "--half" in refusal("compile", "a", "b", "--source-bpm", 90, "--source-beat-zero", 0, "--half")


def exported(folder, clips, beats=24):
    show = write_show(folder, [{"osc": 9}], [{"bpm": 120, "beats": beats, "clips": clips}])
    run("export", show, "--character", "mannequin", "--output", folder / "it.glb", "--overwrite")
    return Exported(folder / "it.glb")


def worst_slide(export):
    return max(
        steps[it].sum()
        for touches, steps in (slides(export, side) for side in ("Left", "Right"))
        for it in runs(touches)
    )


def jolts(export):
    return np.linalg.norm(np.diff(export.at("LeftHand", "RightHand", "Head"), 2, axis=0), axis=2).max(axis=1)


def test_a_loop_is_of_the_dancing_keeps_its_speed_and_plants_its_feet(on_mannequin, tmp_path):
    found = {}
    for name, more in ("closed", []), ("pose", ["--pose-only"]):
        # A quarter of a beat late, the seam falls where the arms are fast.
        late = tmp_path / "late.json"
        run(
            "compile",
            on_mannequin / "capture.json",
            late,
            "--source-bpm",
            120,
            "--source-beat-zero",
            0.125,
            "--overwrite",
        )
        answer = json.loads(run("loop", late, tmp_path / f"{name}.json", "--beats", 8, *more).stdout)
        assert answer["start_beat"] >= 10
        found[name] = exported(tmp_path, [{"motion": f"{name}.json", "at": 0, "loop": True}])
    at_seam = {name: jolts(it)[510:514].max() / np.percentile(jolts(it), 99) for name, it in found.items()}
    assert at_seam["closed"] < 1.5 < at_seam["pose"]
    assert worst_slide(found["closed"]) < 0.012 < worst_slide(found["pose"])


def test_a_join_carries_on_from_where_the_clip_before_ends_and_a_fade_does_not(on_mannequin, tmp_path):
    motion = str(on_mannequin / "dancing.json")
    run(
        "compile",
        on_mannequin / "capture.json",
        motion,
        "--source-bpm",
        120,
        "--source-beat-zero",
        5,
        "--beats",
        9,
    )
    joined, faded = (
        exported(tmp_path, [{"motion": motion, "at": 0}, {"motion": motion, "at": 8, key: 1}], 16)
        for key in ("join", "fade")
    )
    travel = [it.at("Hips")[-1, 0, 2] - it.at("Hips")[0, 0, 2] for it in (joined, faded)]
    own = worst_slide(exported(tmp_path, [{"motion": motion, "at": 0}], 9))
    assert travel[0] > 1.7 * travel[1] and worst_slide(joined) < own + 0.01 < worst_slide(faded)


@pytest.mark.parametrize(
    ("clip", "rig", "words"),
    [
        ({"join": 1, "fade": 1}, {}, "either fade or join"),
        ({"join": 9}, {}, "must be from 0 to 8"),
        ({}, {"stage": [4]}, "as [4, 3]"),
        ({}, {"stage": [4, 0]}, "must be from 0.1 to 1000"),
    ],
)
def test_a_wrong_join_or_stage_is_refused_at_its_line(tmp_path, clip, rig, words):
    save(tmp_path / "ramp.json", ramp(64))
    song = {"bpm": 120, "clips": [{"motion": "ramp.json", "at": 0} | clip]}
    show = write_show(tmp_path, [{"osc": 9}], [song], rigs=[{"name": "main", "stage": [4, 3]} | rig])
    assert re.search(rf"show.toml: line \d+: .*{re.escape(words)}", refusal("rehearse", show))
