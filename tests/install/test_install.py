"""Both ways of getting the player, used from outside the checkout. `scripts/check-install` runs this."""

import hashlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest
from support.binary import spawn
from support.paths import PROGRAM, ROOT, TARGET
from support.songs import band, steady, write_song
from support.stream import Listener, free_port

PROFILE = os.environ.get("PLAYER_PROFILE", "release")
LOCKED = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]


def output_of(*command, cwd=ROOT, **options):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def copy_built_dependencies(target):
    """Without our own crates: cargo would take them for the commit's, whatever they were built from."""
    folder = {"dev": "debug"}.get(PROFILE, PROFILE)
    ignore = shutil.ignore_patterns("player*", "libplayer*", "incremental")
    if (TARGET / folder).is_dir():
        shutil.copytree(TARGET / folder, target / folder, ignore=ignore)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it is now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    output_of("git", "init", "--bare", folder)
    git = ["git", "--git-dir", folder, "--work-tree", ROOT]
    output_of(*git, "add", "--all")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    output_of(*git, *author, "commit", "--no-gpg-sign", "--no-verify", "--message", "The checkout")
    return folder


def path_without_npm(folder):
    for directory in filter(os.path.isdir, os.get_exec_path()):
        for program in Path(directory).iterdir():
            if program.stem != "npm" and not os.path.lexists(folder / program.name):
                (folder / program.name).symlink_to(program)
    return str(folder)


@pytest.fixture(scope="module")
def source(tmp_path_factory, repository):
    """The options that tell cargo what to install, and the text by which it then records that."""
    if "libgit2: 1.5." not in output_of("cargo", "-vV"):
        commit = output_of("git", "--git-dir", repository, "rev-parse", "HEAD")
        return ["--git", repository.as_uri(), "player"], commit
    # Debian 12's cargo fails on every git URL with that libgit2, so the manual has it install from a clone.
    clone = tmp_path_factory.mktemp("clone")
    output_of("git", "clone", repository, clone)
    return ["--path", clone / "player"], clone.as_uri()


@pytest.fixture(scope="module")
def installed(tmp_path_factory, source):
    """It is installed with no npm first, into `bare`, and then again from the same build."""
    root = tmp_path_factory.mktemp("cargo")
    options, record = source
    command = ["cargo", "install", "--locked", *options, f"--profile={PROFILE}"]
    ours = [crate["name"] for crate in LOCKED if "source" not in crate]
    unoptimised = [f"--config=profile.dev.package.{name}.opt-level=0" for name in ours]
    with tempfile.TemporaryDirectory() as target:
        copy_built_dependencies(Path(target))
        bare = os.environ | {"PATH": path_without_npm(tmp_path_factory.mktemp("path"))}
        output_of(*command, *unoptimised, "--root", root / "bare", "--target-dir", target, cwd=root, env=bare)
        output_of(*command, *unoptimised, "--root", root, "--target-dir", target, cwd=root)
    assert record in (root / ".crates.toml").read_text()
    return root / "bin"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    archive = Path(output_of(shutil.which("bash"), "scripts/release", folder / "dist").splitlines()[-1])
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    assert Path(f"{archive}.sha256").read_text() == f"{digest}  {archive.name}\n"
    shutil.unpack_archive(archive, folder / "unpacked")
    (top,) = (folder / "unpacked").iterdir()
    return top


@pytest.fixture(params=["installed", "unpacked"])
def player(request):
    return request.getfixturevalue(request.param) / PROGRAM


def test_the_demo_dances_to_its_end(player, cleanup, tmp_path):
    listener = Listener(cleanup)
    output_of(player, "demo", "--device", "none", "--start", 31, "--osc", listener.address, cwd=tmp_path)
    statuses, frames = listener.finish().statuses(), listener.frames()
    assert statuses[-1].state == "stopped"
    assert max(status.seconds for status in statuses if status.state == "playing") > 34
    assert len({tuple(frame.values) for frame in frames}) > 50


def test_it_dances_to_a_song_and_serves_its_page(player, cleanup, tmp_path):
    write_song(tmp_path / "song.wav", band(steady(120, 16)))
    command = [player, "dance", "song.wav", "--device", "none", "--web", free_port(socket.SOCK_STREAM)]
    dance = spawn(cleanup, command, stderr=subprocess.PIPE, text=True, cwd=tmp_path)
    cleanup.callback(dance.communicate)
    cleanup.callback(dance.terminate)
    link = next(line.split()[1] for line in dance.stderr if line.startswith("page: "))
    assert any("song 1 (song): playing from" in line for line in dance.stderr)
    (script,) = re.findall(r'src="/(.*?\.js)"', urlopen(link).read().decode())
    assert b"PANIC" in urlopen(link + script).read()


def test_without_npm_it_still_dances_and_says_what_the_page_needs(installed, tmp_path):
    demo = [installed.parent / "bare/bin" / PROGRAM, "demo", "--device", "none", "--start", "34"]
    output_of(*demo, "--osc", free_port())
    refused = subprocess.run([*demo, "--web"], capture_output=True, text=True)
    assert refused.returncode != 0 and "npm was not found" in refused.stderr


def test_it_writes_the_whole_extension(player, repository, tmp_path):
    output_of(player, "blender", "extension", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "player_receiver.zip") as extension:
        assert extension.testzip() is None
        inside = {name.removeprefix("player_receiver/") for name in extension.namelist()}
    committed = output_of(
        "git", "--git-dir", repository, "ls-tree", "-r", "--name-only", "HEAD:blender_receiver"
    ).splitlines()
    assert inside >= {"blender_manifest.toml", "LICENSE", *committed}


def test_the_archive_has_the_extension_and_a_show_that_runs(unpacked, tmp_path):
    output_of(unpacked / PROGRAM, "blender", "extension", cwd=tmp_path)
    assert (unpacked / "player_receiver.zip").read_bytes() == (tmp_path / "player_receiver.zip").read_bytes()
    rehearsal = json.loads(output_of(unpacked / PROGRAM, "rehearse", "example-show/show.toml", cwd=unpacked))
    assert rehearsal["songs"] == 3 and rehearsal["datagrams"] > 1000


def test_the_archive_hears_beats_with_the_weights_that_it_ships_and_credits(unpacked, monkeypatch):
    monkeypatch.delenv("PLAYER_BEAT_MODEL")
    (wheel,) = unpacked.glob("*.whl")
    assert str(wheel) in output_of(unpacked / PROGRAM, "beats", min(unpacked.glob("example-show/*.wav")))
    notices = (unpacked / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
    assert f"{wheel.name} is BeatNet" in notices and "CC BY 4.0" in notices


def test_the_archive_has_every_file_that_its_manual_links_to(unpacked):
    links = [
        page.parent / target
        for page in unpacked.rglob("*.md")
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 100
    assert [link for link in links if not link.exists()] == []


def test_the_notices_name_every_crate_whose_path_is_in_the_binary(unpacked):
    notices = (unpacked / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
    binary = (unpacked / PROGRAM).read_bytes()
    folders = set(re.findall(rb"registry[/\\]src[/\\][^/\\]+[/\\]([^/\\]+)", binary))
    seen = [crate for crate in LOCKED if f"{crate['name']}-{crate['version']}".encode() in folders]
    assert len(seen) > 30
    texts = notices[notices.index("=====") :]
    assert [crate["name"] for crate in seen if f"{crate['name']} {crate['version']}" not in texts] == []
    assert "Mozilla Public License Version 2.0" in texts and "three.js authors" in texts


def test_bash_completes_the_commands_that_help_lists(unpacked):
    listed = output_of(unpacked / PROGRAM, "--help").split("Commands:\n")[1].split("\nOptions:")[0]
    ask = 'source completions/player.bash; COMP_WORDS=(player ""); COMP_CWORD=1; _player player "" player'
    offered = output_of(shutil.which("bash"), "-c", ask + '; echo "${COMPREPLY[@]}"', cwd=unpacked).split()
    assert {word for word in offered if word[0] != "-"} == {*re.findall(r"(?m)^  (\S+)", listed), "help"}
    assert "--motion" in offered


if sys.platform != "win32":

    def test_man_shows_the_pages_and_zsh_reads_its_completions(unpacked):
        assert "--beat-map" in output_of("man", "-M", unpacked / "man", "player")
        assert "--source-bpm" in output_of("man", "-M", unpacked / "man", "player-compile")
        output_of("zsh", "-n", unpacked / "completions/_player")
