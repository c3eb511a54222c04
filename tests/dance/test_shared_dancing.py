"""Other people's takes, music and characters."""

import json

import numpy as np
import pytest
from dance.dancing import dance
from support.binary import run
from support.paths import PLAYER

from tools.benchmarks.dance import PUBLIC, SONGS, public_takes, scores_of, seen_tempi
from tools.benchmarks.exported import Exported


def test_the_tempo_of_real_takes_is_seen_at_any_speed(tmp_path):
    assert sum(it.is_right for it in seen_tempi(tmp_path, 0, PLAYER)) >= 16
    seen = seen_tempi(tmp_path, 5, PLAYER)
    right, or_octave = np.mean([it[:2] for it in seen], axis=0)
    assert right >= 0.8 and or_octave >= 0.92
    assert np.mean([it.is_right for it in seen if it.verdict == "sure"]) >= 0.95


@pytest.mark.parametrize("song", SONGS)
def test_real_takes_are_joined_cleanly_and_danced_on_the_beat(tmp_path, song):
    scores = scores_of(song, tmp_path, public_takes(), player=PLAYER)
    assert scores.joins >= 6 and scores.jolt <= 1 and scores.slide < 0.01, scores
    assert scores.reach[0] < 2 and scores.reach[1] < 1.5, scores
    assert scores.bailando[0] > scores.bailando[1] + 0.08 and scores.fact[0] > scores.fact[1] + 0.08, scores


@pytest.mark.parametrize("character", sorted((PUBLIC / "characters").iterdir()), ids=lambda it: it.name)
def test_takes_of_every_format_dance_on_real_characters(tmp_path, character):
    done = dance(
        tmp_path, PUBLIC / "beats/lmms_esp.ogg", "--takes", PUBLIC / "takes", "--character", character
    )
    assert "wavefile" in done.stdout and "Dance" in done.stdout
    run("export", tmp_path / "show.toml", "--output", tmp_path / "dance.glb", "--fps", 60)
    export = Exported(tmp_path / "dance.glb")
    places = export.at(*(name for name in export.names if name))
    assert 0.01 < np.linalg.norm(np.diff(places, axis=0), axis=2).max() / np.ptp(places[0, :, 1]) < 0.2


def test_a_loop_of_the_salsa_leaves_out_its_t_pose(tmp_path):
    capture, motion = tmp_path / "capture.json", tmp_path / "motion.json"
    run("retarget", PUBLIC / "bvh/cmu_60_10_salsa_daz.bvh", "--character", "mannequin", "--output", capture)
    run("compile", capture, motion, "--source-bpm", 120, "--source-beat-zero", 0)
    assert json.loads(run("loop", motion, tmp_path / "loop.json", "--beats", 8).stdout)["start_beat"] >= 6
