"""What `player beats` does around listening: corrections, the weights, the cache and its outputs."""

import json
import shutil
import subprocess

import dancerudiments_authoring as reference
import numpy as np
import pytest
from beats.hearing import WHEELS, Heard
from support.binary import refusal, run
from support.songs import band, steady, write_song

BEATS = steady(116, 64, 0.3)


@pytest.fixture
def song(tmp_path):
    return write_song(tmp_path / "song.wav", band(BEATS))


@pytest.mark.parametrize(
    ("flags", "beats"),
    [
        (["--half"], BEATS[:-1:2]),
        (["--double"], steady(232, 125, 0.3)),
        (["--shift", "1/2"], BEATS[:-2] + 30 / 116),
        (["--tempo-hint", 60], BEATS[:-1:2]),
        (["--tempo-hint", 225], steady(232, 125, 0.3)),
    ],
)
def test_a_correction_gives_other_beats(song, flags, beats):
    assert Heard(song, *flags).errors(beats).max() < 2


def test_a_whole_shift_moves_only_the_bar_lines(song):
    assert Heard(song, "--shift", 1).places_at(BEATS[:5]) == [4, 1, 2, 3, 4]


def test_what_is_written_is_read_back_by_the_player_and_by_the_reference(song, tmp_path):
    heard = Heard(song, "--output", tmp_path / "map.json")
    run("beats", tmp_path / "heard.beats", "--list", tmp_path / "again.beats")
    assert (tmp_path / "again.beats").read_text() == heard.text
    beat_map = reference.BeatMap.from_dict(json.loads((tmp_path / "map.json").read_text()))
    assert float(beat_map.seconds_fraction(40)) == pytest.approx(BEATS[40], abs=0.002)


def test_the_picture_has_a_red_line_on_each_downbeat(song, tmp_path):
    run("beats", song, "--picture", tmp_path / "song.png")
    decode = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        tmp_path / "song.png",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    pixels = np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(-1, 1600, 3)
    is_red = (pixels[330] == (200, 30, 40)).all(1)
    lines = np.flatnonzero(is_red[1:] & ~is_red[:-1]) + 1
    assert (lines - 56) / 1488 * 30 == pytest.approx(BEATS[BEATS < 30][::4], abs=0.03)


def test_the_cache_goes_by_content_and_survives_damage(song, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYER_CACHE", str(tmp_path / "cache"))
    first = Heard(song)
    assert Heard(shutil.copy(song, tmp_path / "copy.wav"), "--tempo-hint", 116).text == first.text
    (entry,) = (tmp_path / "cache/heard").iterdir()
    entry.write_bytes(entry.read_bytes()[:-9] + bytes(b ^ 1 for b in entry.read_bytes()[-9:]))
    assert Heard(song).text == first.text
    other = steady(100, 56, 0.1)
    assert Heard(write_song(song, band(other))).errors(other[:-1]).max() < 2


def test_the_weights_are_found_by_flag_by_setting_and_in_the_data_folder(song, tmp_path, monkeypatch):
    (wheel,) = WHEELS.glob("*.whl")
    monkeypatch.delenv("PLAYER_BEAT_MODEL")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert "network alone" in run("beats", song).stdout
    assert wheel.name in run("beats", song, "--model", wheel).stdout
    (tmp_path / "player").mkdir()
    installed = tmp_path / "player" / wheel.name
    shutil.copy(wheel, installed)
    assert str(installed) in run("beats", song).stdout
    installed.write_bytes(wheel.read_bytes()[:100_000])
    done = run("beats", song)
    assert "network alone" in done.stdout and f"{installed}: this is not BeatNet's wheel" in done.stderr
    assert "this is not BeatNet's wheel" in refusal("beats", song, "--model", installed)
    monkeypatch.setenv("PLAYER_BEAT_MODEL", str(WHEELS))
    assert str(wheel) in run("beats", song).stdout


def test_bad_input_is_refused_by_name_and_cause(song, tmp_path):
    (tmp_path / "a.txt").write_text("0\n0.5\n1\n")
    (tmp_path / "cut.wav").write_bytes(song.read_bytes()[:30])
    for arguments, cause in (
        ([song, "--tempo-hint", 500], "must be from 40 to 240"),
        ([song, "--half", "--double"], "cannot be used with"),
        ([song, "--model", tmp_path], "this folder has no BeatNet wheel"),
        ([song, "--picture", song, "--overwrite"], "would replace the input"),
        ([song, "--picture", tmp_path / "b", "--list", tmp_path / "b"], "name the same file"),
        ([tmp_path / "a.txt", "--tempo-hint", 100], "a.txt: this is a tempo file"),
        ([tmp_path / "cut.wav"], "cut.wav: "),
    ):
        assert cause in refusal("beats", *arguments)
