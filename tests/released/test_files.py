"""Files of the first release open whole, and JSON answers keep their keys."""

import gzip
import json
import shutil
import zipfile

import pytest
from released.commands import OTHER_ANSWERS, READERS, WRITERS
from released.observe import FILES, assert_holds, expected, keys
from support.binary import run

KEYS, CONTENTS = expected("keys.json"), expected("contents.json")


def assert_keeps_its_keys(command, printed):
    if command in KEYS:
        assert set(KEYS[command]) <= keys(json.loads(printed)), command


def clips(package):
    """The recordings in a package's folder or ZIP."""
    root = package if package.is_dir() else zipfile.Path(package)
    return {clip.name: json.loads(gzip.decompress(clip.read_bytes())) for clip in (root / "clips").iterdir()}


@pytest.mark.parametrize("command", READERS)
def test_a_stored_file_holds_what_it_did(folder, command):
    assert_holds(json.loads(run(*command.split(), cwd=folder).stdout), CONTENTS[command])


@pytest.mark.parametrize("name", WRITERS)
def test_the_command_that_wrote_a_file_still_writes_its_contents(folder, name):
    """Each reads the stored files before it, so this shows that those are read whole."""
    again = folder / f"again.{name}"
    # A loop's speed jumped at its seam, which was a fault. The flag gives the released result.
    more = ["--pose-only"] * WRITERS[name].startswith("loop")
    done = run(*WRITERS[name].format(again.name).split(), *more, cwd=folder)
    assert_keeps_its_keys(WRITERS[name], done.stdout)
    if name.endswith(".json"):
        assert_holds(json.loads(again.read_bytes()), json.loads((FILES / name).read_bytes()))
    else:
        assert_holds(clips(again), clips(FILES / name))


def test_other_answers_keep_their_keys(folder):
    for command in OTHER_ANSWERS:
        assert_keeps_its_keys(command, run(*command.split(), cwd=folder).stdout)


def test_a_stored_zip_installs_whole(folder, tmp_path):
    run("package", "install", folder / "steps.zip", "--root", tmp_path)
    assert clips(tmp_path / "steps/1.0.0") == clips(FILES / "steps")


def test_every_built_in_profile_keeps_its_fingerprint():
    now = run("catalogue").stdout
    assert [
        fingerprint for fingerprint in expected("fingerprints.json").values() if fingerprint not in now
    ] == []


def test_the_exported_show_still_plays(tmp_path):
    """Small files stand in for the demo's own."""
    for name in "clap", "point", "v_step", "wave":
        shutil.copy(FILES / "flicker.motion.json", tmp_path / f"{name}.motion.json")
    shutil.copy(FILES / "song.wav", tmp_path / "demo.wav")
    shutil.copy(FILES / "song.beats.json", tmp_path / "demo.beats.json")
    answer = json.loads(run("rehearse", shutil.copy(FILES / "demo.show.toml", tmp_path)).stdout)
    assert answer["songs"] == 3
    assert answer["seconds"] == pytest.approx(8 * 60 / 100 + 2.6 + 16 * 60 / 80, abs=0.3)
