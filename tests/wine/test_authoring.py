"""The commands that write files, with paths as Windows has them."""

import json
import os
import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest
from support import avatars
from support.binary import refusal, run
from support.dancer import write_take
from support.paths import PLAYER
from wine.windows import AWKWARD, DRIVE_C, names_in, windows

CREDIT = ["--license", "CC0-1.0", "--license-url", "https://example.org/", "--attribution", "Zoë"]
CREDIT += ["--source-url", "https://example.org/", "--timing-kind", "music", "--title", "Steps"]


@pytest.mark.parametrize("form", ["whole", "relative", "verbatim"])
def test_a_song_takes_and_a_character_become_a_folder_that_any_system_plays(
    folder: Path, song: Path, form: str
) -> None:
    def typed(path: Path) -> str:
        relative = f".\\{path.relative_to(folder)}".replace("/", "\\")
        return {"whole": windows(path), "relative": relative, "verbatim": "\\\\?\\" + windows(path)}[form]

    takes, gig = folder / "my takes", folder / "new" / "gig ü"
    write_take(takes / "día 1" / "salsa ñ.bvh")
    avatars.write_characters(folder)
    given = ["--takes", typed(takes) + "\\", "--character", typed(folder / "one.vrm")]
    run("dance", typed(song), *given, "--output", typed(gig), "--no-play", cwd=folder)
    first = (gig / "show.toml").read_text()
    assert tomllib.loads(first)["songs"][0]["audio"] == f"songs/{AWKWARD}.wav"
    assert "salsa" in first and "\\" not in first + (gig / ".written").read_text()
    run("dance", typed(gig), "--seed", 2, "--overwrite", "--no-play", cwd=folder)
    assert (gig / "show.toml").read_text() != first
    run("check", typed(gig / "show.toml"), "--device", "none", cwd=folder)
    run("export", typed(gig / "show.toml"), "--output", typed(folder / "gig.glb"), cwd=folder)
    assert avatars.gltf_json(folder / "gig.glb")["animations"]


def test_a_take_goes_all_the_way_to_an_installed_package(folder: Path) -> None:
    def at(name: str) -> str:
        return windows(folder / name)

    write_take(folder / "take.bvh")
    run("import", at("take.bvh"), "--output", at("capture.json"))
    run("retarget", at("capture.json"), "--output", at("body.json"))
    compile = ["compile", at("body.json"), at("motion.json"), "--source-bpm", 120, "--source-beat-zero", 0]
    run(*compile)
    assert "exists already" in refusal(*compile)
    run(*compile, "--overwrite")
    run("loop", at("motion.json"), at("loop.json"), "--beats", 4)
    create = ["package", "create", at("loop.json"), "--output", at("steps"), "--id", "steps", *CREDIT]
    run(*create)
    run(*create, "--overwrite")
    run("package", "export", at("steps"), at("steps.zip"))
    assert not any("\\" in it for it in zipfile.ZipFile(folder / "steps.zip").namelist())
    run("package", "install", at("steps.zip"), "--root", at("library"))
    assert "steps" in run("package", "list", "--root", at("library")).stdout
    installed, loose = (
        run("sample", at(it), "--pip", 5).stdout for it in ("library/steps/1.0.0", "loop.json")
    )
    assert json.loads(installed) == json.loads(loose)
    run("export", at("loop.json"), "--bpm", 120, "--output", at("loop.bvh"))
    assert (folder / "loop.bvh").read_text().startswith("HIERARCHY")
    assert not list(folder.rglob(".player-partial-*"))


def test_beats_are_heard_listed_and_drawn(song: Path, folder: Path) -> None:
    found = run("beats", windows(song), "--list", "a.beats", "--picture", "a.png", cwd=folder)
    assert "120" in found.stdout + found.stderr
    assert names_in(folder) == [song.name, "a.beats", "a.png"]


def test_an_input_is_not_replaced_under_other_capitals(folder: Path) -> None:
    take = write_take(folder / "take.bvh")
    assert "would replace the input" in refusal(
        "import", take.name, "--output", "TAKE.BVH", "--overwrite", cwd=folder
    )


def test_the_cache_is_in_the_local_application_data(monkeypatch: pytest.MonkeyPatch, song: Path) -> None:
    (local,) = DRIVE_C.glob("users/*/AppData/Local")
    shutil.rmtree(local / "player", ignore_errors=True)
    monkeypatch.delenv("PLAYER_CACHE")
    run("dance", windows(song), "--output", windows(song.with_name("gig")), "--no-play")
    assert list(local.glob("player/*/*.entry"))


def test_the_blender_extension_is_a_zip_that_any_system_unpacks(folder: Path) -> None:
    run("blender", "extension", cwd=folder)
    names = zipfile.ZipFile(folder / "player_receiver.zip").namelist()
    assert "player_receiver/blender_manifest.toml" in names and not any("\\" in it for it in names)


def test_a_reader_that_has_gone_is_no_error() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run([PLAYER, "catalogue"], stdout=pipe, stderr=subprocess.PIPE, timeout=90)
    assert (done.returncode, done.stderr) == (0, b"")
