"""Songs on a computer with no ffmpeg, and the cache from which long ones are played."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from support.binary import run
from support.documents import ramp, save, tone, write_wav
from support.paths import ROOT
from support.show import write_show

CASES = ROOT / "audio/tests/cases"


def show_of(folder, *songs):
    save(folder / "ramp.json", ramp(64))
    clips = [{"motion": "ramp.json", "at": 0, "loop": True}]
    songs = [{"audio": str(it), "bpm": 120, "clips": clips} for it in songs]
    return write_show(folder, [{"osc": 9}], songs, device="none")


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("opus.opus", 2, "needs ffmpeg to read this Opus file"),
        ("opus.webm", 2, "needs ffmpeg to read this WebM or Matroska file"),
        ("rf64.wav", 2, "needs ffmpeg to read this RF64 file"),
        ("size_zero.wav", 2, "install ffmpeg, or export the song as WAV or FLAC"),
        ("joined.mp3", 0, "a second part has been joined on at 0:01.50, and is not played; with ffmpeg"),
        ("joined_after_id3v1.mp3", 0, "a second part has been joined on"),
        ("id3v1_after.flac", 0, "it stops at 0:01.44, a moment before its header says; with ffmpeg"),
        ("alac.caf", 0, "0:01.5"),
        ("sox_pipe.wav", 0, "0:01.5"),
    ],
)
def test_without_ffmpeg_nothing_is_left_out_in_silence(tmp_path, name, status, words):
    done = run("check", show_of(tmp_path, CASES / name), env=os.environ | {"PATH": ""}, status=status)
    assert words in done.stdout + done.stderr


def test_an_ffmpeg_that_cannot_run_holds_up_only_the_songs_that_need_it(tmp_path):
    env = os.environ | {"PLAYER_FFMPEG": str(tmp_path)}
    assert "a second part has been" in run("check", show_of(tmp_path, CASES / "joined.mp3"), env=env).stderr
    assert (
        "ffmpeg cannot be run"
        in run("check", show_of(tmp_path, CASES / "opus.opus"), env=env, status=2).stderr
    )


def test_a_bound_for_the_cache_that_cannot_be_read_is_named(tmp_path):
    env = os.environ | {"PLAYER_SOUND_CACHE_GB": "1,5"}
    said = run("check", show_of(tmp_path, CASES / "alac.caf"), env=env).stderr
    assert "PLAYER_SOUND_CACHE_GB is not used: write decimals with a point, as in 1.5" in said


def test_a_playlist_that_is_named_as_a_song_is_not_followed(tmp_path):
    write_wav(tmp_path / "other.wav", tone(1))
    (tmp_path / "song.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    assert "not a kind of audio file" in run("check", show_of(tmp_path, "song.wav"), status=2).stderr


def test_the_cache_keeps_its_bound_is_never_stale_and_can_be_done_without(tmp_path):
    def hear(name, cache=tmp_path / "cache"):
        env = os.environ | {"PLAYER_CACHE": str(cache), "PLAYER_SOUND_CACHE_GB": "0.01"}
        done = run("rehearse", show_of(tmp_path, name), env=env)
        return json.loads(done.stdout), done.stderr

    for name in "abc":
        write_wav(tmp_path / f"{name}.wav", tone(23, hz=ord(name), rate=44_100), 44_100)
    first = hear("a.wav")
    assert hear("a.wav") == first != hear("b.wav")
    hear("c.wav")
    assert [it.stat().st_size for it in (tmp_path / "cache/sounds").iterdir()] == [23 * 48_000 * 4] * 2

    # The same size, times and ends.
    before, song = hear("c.wav"), tmp_path / "c.wav"
    stamp, samples = song.stat(), tone(23, hz=ord("c"), rate=44_100)
    write_wav(song, np.where(np.arange(len(samples)) == 500_000, 0.9, samples), 44_100)
    os.utime(song, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert hear("c.wav") != before

    totals, warning = hear("a.wav", cache=song)
    assert totals == first[0] and "held whole in memory, because the cache cannot be written" in warning


@pytest.mark.parametrize("suffix", ["ogg", "opus"])
@pytest.mark.parametrize("zeroed", [(0.5, 1), (0.5, 0.51), (0.97, 0.98)])
def test_a_hole_in_an_ogg_file_is_refused_at_its_time(tmp_path, suffix, zeroed):
    song = tmp_path / f"song.{suffix}"
    subprocess.run(["ffmpeg", "-v", "0", "-f", "lavfi", "-i", "anoisesrc=d=20:seed=1", song], check=True)
    data = bytearray(song.read_bytes())
    start, end = (int(share * len(data)) for share in zeroed)
    song.write_bytes(data[:start] + bytes(end - start) + data[end:])
    said = run("check", show_of(tmp_path, song), status=2).stderr
    assert abs(float(re.search(r"damaged at 0:([\d.]+)", said)[1]) - 20 * zeroed[0]) < 1.5
