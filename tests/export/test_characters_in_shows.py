"""Clips that are put on a rig's character as they load, and the cache of them."""

import json
import os
import shutil
import time

import pytest
from export.staging import Rehearsal, faded_show
from support import avatars
from support.avatars import MILLIMETRE, furthest
from support.binary import refusal, run
from support.show import write_show
from support.stream import Listener


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "retargeted"


def stream_hash(show):
    return json.loads(run("rehearse", show).stdout)["stream_sha256"]


def physical_rows(motion):
    document = json.loads(motion.read_bytes())
    ranges = [(it["minimum"], it["maximum"]) for it in document["profile"]["channels"]]
    rows = document["recording"]["samples"]
    return [
        [low + (high - low) * (it + 1) / 2 for it, (low, high) in zip(row, ranges, strict=True)]
        for row in rows
    ]


def test_clips_of_different_skeletons_play_on_one_rig_as_player_retarget_puts_them(files, tmp_path):
    avatar = files.characters["one.vrm"]
    played = Rehearsal(faded_show(tmp_path, files, avatar), files.profile(avatar))
    for motion, rows, pips in (
        (files.spin, slice(128), slice(128)),
        (files.walk, slice(64, 256), slice(192, 384)),
    ):
        run("retarget", motion, "--character", avatar, "--output", tmp_path / "on.json", "--overwrite")
        wanted = avatars.solved(tmp_path, played.poses.profile, physical_rows(tmp_path / "on.json")[rows])
        assert furthest(played.poses.joints, wanted.joints, pips) < MILLIMETRE


def test_the_flags_put_a_motion_on_a_character_and_send_vmc(cleanup, files):
    poses, vmc = Listener(cleanup), Listener(cleanup)
    flags = "--bpm", 480, "--osc", poses.address, "--vmc", vmc.port, "--character", "mannequin"
    assert "VMC: 55 bones" in run("--motion", files.walk, *flags).stderr
    assert len(poses.finish().frames()[0].values) == len(files.profile("mannequin")["channels"])
    frame = avatars.vmc_frames([data for _, data in vmc.finish().datagrams[:30]])[0]
    assert len(frame["Bone/Pos"]) == 55


def test_the_cache_is_used_and_is_never_stale_and_may_be_damaged_deleted_or_unwritable(
    files, tmp_path, cache
):
    shutil.copy(files.characters["one.vrm"], tmp_path / "me.vrm")
    shutil.copy(files.spin, tmp_path / "clip.json")
    songs, rigs = (
        [{"bpm": 120, "clips": [{"motion": "clip.json", "at": 0}]}],
        [{"name": "main", "character": "me.vrm"}],
    )
    show = write_show(tmp_path, [{"osc": 9640}], songs, rigs=rigs)
    first = stream_hash(show)
    (entry,) = cache.iterdir()
    written, inode = entry.read_bytes(), entry.stat().st_ino
    assert (stream_hash(show), entry.stat().st_ino) == (first, inode)
    for damaged in written[:-7], written[:100] + bytes(40) + written[140:], b"":
        entry.write_bytes(damaged)
        assert (stream_hash(show), entry.read_bytes()) == (first, written)

    shutil.copy(files.walk, tmp_path / "clip.json")
    second = stream_hash(show)
    shutil.copy(files.characters["zero.vrm"], tmp_path / "me.vrm")
    third = stream_hash(show)
    assert len({first, second, third}) == len(list(cache.iterdir())) == 3
    shutil.rmtree(cache)
    cache.write_text("a file in the folder's place")
    assert stream_hash(show) == third


def test_the_cache_keeps_within_its_bound_by_deleting_what_was_used_longest_ago(files, tmp_path, cache):
    cache.mkdir(parents=True)
    for used, name in enumerate(["notes.txt", "old.entry", "newer.entry"]):
        with (cache / name).open("wb") as sparse:
            sparse.truncate(256 << 20)
        os.utime(cache / name, (time.time() - 100 + used,) * 2)
    stream_hash(faded_show(tmp_path, files, "mannequin"))
    names = {path.name for path in cache.iterdir()}
    assert len(names) == 4 and {"notes.txt", "newer.entry"} < names


def test_the_cache_drops_what_has_not_been_used_for_months(files, tmp_path, cache):
    cache.mkdir(parents=True)
    for name, days in ("notes.txt", 100), ("old.entry", 100), ("newer.entry", 80):
        (cache / name).touch()
        os.utime(cache / name, (time.time() - days * 86_400,) * 2)
    stream_hash(faded_show(tmp_path, files, "mannequin"))
    names = {path.name for path in cache.iterdir()}
    assert "old.entry" not in names and {"notes.txt", "newer.entry"} < names


def test_each_fault_says_what_to_do(files, tmp_path):
    def faults(show):
        return run("check", show, "--device", "none", status=2).stderr

    show = faded_show(tmp_path, files, "missing.vrm")
    text = show.read_text()
    line = 1 + text.splitlines().index('character = "missing.vrm"')
    assert faults(show).count(f"line {line}: {tmp_path / 'missing.vrm'}: ") == 1
    show.write_text(text.replace('character = "missing.vrm"', ""))
    assert 'or character = "me.vrm"' in faults(show)
    show.write_text(text + '[[rigs]]\nname = "main"\ncharacter = "mannequin"\n')
    assert f"line {line} gives this rig its character already" in faults(show)
    show.write_text(text.replace('[[rigs]]\nname = "main"\ncharacter = "missing.vrm"', ""))
    assert "or give the rig a `character`" in faults(show)

    run("demo", "--export", tmp_path / "demo")
    rigify = "--motion", min((tmp_path / "demo").glob("*.motion.json")), "--device", "none"
    for flags in ["--character", "mannequin"], ["--vmc", 39539], ["--map", "7000 /hand @at/hand.R"]:
        assert "capture-action --solved" in refusal(*rigify, *flags)
