"""What is danced, measured on exported GLB files."""

import re

import numpy as np
import pytest
from dance.dancing import clips_in, contents, dance, show_in
from support import avatars
from support.binary import run
from support.dancer import write_take
from support.documents import write_wav
from support.songs import RATE, band, steady, write_song

from tools.benchmarks.dance_scores import BODY, score
from tools.benchmarks.exported import Exported


@pytest.fixture(scope="module", params=["takes", "built-in"])
def danced(request, tmp_path_factory, song, takes):
    folder = tmp_path_factory.mktemp("dance")
    dance(folder, song, *["--takes", takes] * (request.param == "takes"))
    return folder, score(folder, run), Exported(folder / "show.glb")


def speed(export, start, end):
    return 60 * np.linalg.norm(np.diff(export.at(*BODY)[60 * start : 60 * end], axis=0), axis=2).mean()


def test_joins_neither_jolt_nor_slide_and_the_dance_is_on_the_beat_and_on_the_stage(danced):
    _, scores, _ = danced
    assert scores.joins >= 16 and scores.jolt <= 1 and scores.slide < 0.01, scores
    assert scores.reach[0] < 2 and scores.reach[1] < 1.5, scores
    assert scores.bailando[0] > scores.bailando[1] + 0.2 and scores.fact[0] > scores.fact[1] + 0.2, scores


def test_the_dancer_idles_follows_the_sections_and_ends_in_a_pose(danced):
    folder, _, export = danced
    names = {clip["at"]: clip["name"] for clip in clips_in(folder)}
    assert all(names[at].startswith("idle") for at in (0, 8)) and not names[16].startswith("idle")
    assert names[max(names)].startswith("finish")
    assert [names[at] for at in range(48, 72, 8)] == [names[at] for at in range(112, 136, 8)]
    assert len({name.split()[0] for at, name in names.items() if 16 <= at < 80}) >= 3
    idle, verse, chorus, last = (speed(export, *it) for it in ((1, 7), (9, 23), (25, 39), (71, 72)))
    assert 0 < idle < verse / 3 and chorus > 1.3 * verse and last < verse / 3


@pytest.mark.parametrize(("level", "is_danced"), [(0.01, False), (0.3, True)])
def test_a_long_part_with_no_beat_is_danced_with_a_warning_if_it_is_loud(tmp_path, level, is_danced):
    time = np.arange(20 * RATE) / RATE
    drone = (
        sum(np.sin(2 * np.pi * 55 * part * time) / part**0.5 for part in (1, 2, 3, 5, 8, 13, 21, 34, 55)) / 2
    )
    mix = np.concatenate([band(steady(120, 40)), level * drone * np.minimum(1, 3 * np.hanning(len(time)))])
    done = dance(tmp_path / "out", write_song(tmp_path / "song.wav", mix))
    (clip,) = (it for it in clips_in(tmp_path / "out") if it["at"] <= 60 < it["at"] + it["beats"])
    assert (not clip["name"].startswith("idle"), "no beat is heard from 0:2" in done.stderr) == (
        is_danced,
    ) * 2


def test_the_dancer_faces_the_audience(danced):
    left, right = danced[2].at("LeftUpperLeg", "RightUpperLeg").transpose(1, 0, 2)
    assert np.median((left - right)[:, 0] / np.linalg.norm(left - right, axis=1)) > 0.9


def test_a_roaming_take_is_kept_on_a_small_stage_and_one_that_cannot_fit_is_left_out(tmp_path, song):
    write_take(tmp_path / "takes/roaming.bvh", seconds=30, drift=5)
    write_take(tmp_path / "takes/running_120bpm.bvh", bpm=240, style=1, drift=16)
    done = dance(tmp_path / "out", song, "--takes", tmp_path / "takes", "--stage", "2.6x1.9")
    assert "left out running_120bpm: it needs a larger --stage" in done.stderr
    across, deep = score(tmp_path / "out", run).reach
    assert across < 1.3 and deep < 0.95


def test_a_seed_gives_the_same_folder_with_or_without_the_cache(tmp_path, song, takes, monkeypatch):
    monkeypatch.setenv("PLAYER_CACHE", str(tmp_path / "cache"))
    for name, seed in ("one", 7), ("same", 7), ("other", 8):
        dance(tmp_path / name, song, "--takes", takes, "--seed", seed)
    assert contents(tmp_path / "one") == contents(tmp_path / "same")
    assert clips_in(tmp_path / "one") != clips_in(tmp_path / "other")


def test_a_mirrored_phrase_is_the_image_of_the_plain_one(tmp_path):
    take = write_take(tmp_path / "only.bvh", seconds=5.6)
    silence = write_wav(tmp_path / "silence.wav", np.zeros(8000 * 40), 8000)
    dance(tmp_path / "out", silence, "--bpm", 120, "--takes", take)
    image = next(
        it
        for it in (tmp_path / "out/phrases").glob("only*_mirrored.*")
        if it.with_name(it.name.replace("_mirrored", "")).exists()
    )
    places = []
    for motion in image, image.with_name(image.name.replace("_mirrored", "")):
        run("export", motion, "--character", "mannequin", "--output", tmp_path / "it.glb", "--overwrite")
        places.append(Exported(tmp_path / "it.glb").at("LeftHand", "RightHand", "LeftToes", "RightToes"))
    assert np.abs(places[0] - places[1][:, [1, 0, 3, 2]] * [-1, 1, 1]).max() < 0.001


def test_there_are_at_least_16_built_in_moves(tmp_path):
    dance(tmp_path / "out", write_wav(tmp_path / "long.wav", np.zeros(8000 * 500), 8000), "--bpm", 116)
    names = {clip["name"].removesuffix(" mirrored") for clip in clips_in(tmp_path / "out")}
    assert len({name for name in names if not name.startswith(("idle", "finish"))}) >= 16


@pytest.mark.parametrize(
    ("bpm", "per_bar", "beats_in_a_phrase"), [(60, 4, 4), (180, 4, 16), (100, 3, 6), (120, 5, 10)]
)
def test_phrases_are_whole_bars_at_any_tempo_and_metre(tmp_path, takes, bpm, per_bar, beats_in_a_phrase):
    beats = steady(bpm, 17 * per_bar)
    (tmp_path / "song.txt").write_text(
        "".join(f"{it}\t{index % per_bar + 1}\n" for index, it in enumerate(beats))
    )
    song = write_song(tmp_path / "song.wav", band(beats, per_bar))
    for name, more in ("own", ["--takes", takes]), ("built-in", []):
        done = dance(tmp_path / name, song, "--beat-map", tmp_path / "song.txt", *more)
        clips = clips_in(tmp_path / name)
        assert max(clip["beats"] for clip in clips[:-1]) == beats_in_a_phrase
        assert all(clip["at"] % per_bar == 0 for clip in clips) and clips[-1]["at"] == 16 * per_bar
        assert all(70 < int(it) < 142 for it in re.findall(r"at (\d+)% of its speed", done.stdout))
        assert run("rehearse", tmp_path / name / "show.toml").stderr == ""


def test_any_character_dances_and_the_folder_holds_it(tmp_path, short_song, takes):
    for index, character in enumerate(avatars.write_characters(tmp_path)):
        folder = tmp_path / f"out{index}"
        dance(folder, short_song, "--character", character, *["--takes", takes / "wild.bvh"] * (index % 2))
        character.unlink()
        assert show_in(folder)["rigs"][0]["character"] == f"character/{character.name}"
        run("export", folder / "show.toml", "--output", folder / "dance.glb", "--fps", 30)
        export = Exported(folder / "dance.glb")
        places = export.at(*(name for name in export.names if name))
        steps = np.linalg.norm(np.diff(places, axis=0), axis=2)
        assert 0.02 < steps.max() < 0.3 and np.abs(places[..., ::2]).max() < 2
