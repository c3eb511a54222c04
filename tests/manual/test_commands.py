"""Runs the manual's commands as they are written, on a computer with a sound server and no way out.

The pages about Blender are run in tests/blender.
"""

import json
import re
import shutil
import signal
import threading
from pathlib import Path

import pytest
from support import manual
from support.binary import run
from support.dancer import write_take
from support.documents import MIDI, beat_map, save
from support.mocap import write_bvh
from support.network import network
from support.paths import PLAYER, ROOT
from support.songs import band, steady, write_song
from support.sound import Machine
from support.take_files import Gltf

PAGES = ["README.md", *(page.relative_to(ROOT).as_posix() for page in sorted((ROOT / "docs").rglob("*.md")))]
IN_BLENDER = [
    f"docs/{it}.md"
    for it in ("animating", "baking", "blender", "cameras", "dayz", "passes", "props", "scenes")
]
STEADY = "--source-bpm", 120, "--source-beat-zero", 0


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """What the manual's reader is supposed to have."""
    folder = tmp_path_factory.mktemp("inputs")
    write_take(folder / "takes/salsa.bvh")
    run("import", write_bvh(folder / "dance.bvh", seconds=26), "--output", folder / "dance.capture.json")
    early = "--source-beat-offset", 1, "--start-pip", -64, "--beats", 8
    run("compile", folder / "dance.capture.json", folder / "dance.json", *STEADY, *early)
    save(folder / "scene.profile.json", json.loads((folder / "dance.json").read_bytes())["profile"])
    for name in "song.wav", "song.flac", "song.mp3":
        write_song(folder / name, band(steady(120, 40)))
    (folder / "song.txt").write_text("".join(f"{0.2 + beat / 2}\t{beat % 4 + 1}\n" for beat in range(40)))
    for name in "song.mid", "take.mid":
        (folder / name).write_bytes(MIDI)
    pack = {"format": "dancerudiments.compiled-pack", "schema_version": 1, "pips_per_beat": 64}
    save(
        folder / "pack.json",
        pack | {"patterns": [{"name": "name", "period_pips": 1, "samples": [[0, 0, 0]]}]},
    )
    save(folder / "song.beats.json", beat_map([(0, 0), (1, 2)]))
    (folder / "me.vrm").write_bytes(Gltf().humanoid("VRMC_vrm").glb())
    (folder / "moves.glb").write_bytes(Gltf().wave().glb())
    return folder


@pytest.fixture
def host(cleanup, tmp_path, inputs, monkeypatch):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    machine, (host,) = Machine(cleanup), network(cleanup, 1)
    machine.start_pulseaudio()
    host.shell("ip link set stage down; ip link set stage name eth0; ip link set eth0 up")
    monkeypatch.chdir(tmp_path)
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    return host


def perform(cleanup, host, command):
    """Runs to the end, or interrupts a command that plays once it is ready. Gives what it printed."""
    if command[0] in ("import", "beats") and "--output" in command:
        Path(command[command.index("--output") + 1]).unlink(missing_ok=True)
    plays = command[0] in ("--motion", "dance", "demo", "show", "monitor")
    if not plays or {"--export", "--band", "--no-play"} & {*command}:
        done = run(*command, through=host.through)
        return (done.stdout + done.stderr).splitlines()
    player, log = host.start(PLAYER, *command), []
    # With no song, it only waits for files on its page, and is interrupted as any other command is.
    is_empty = command == ["dance"]
    ready = "page: " if is_empty else "playing from|waiting for GO at|paused at"
    # A show names its control port before it catches interrupts, so only the monitor is ready by then.
    ready = "listening on" if command[0] == "monitor" else ready
    # A command that never gets ready must fail the test, and not hold it for ever.
    patience = threading.Timer(120, player.kill)
    cleanup.callback(patience.cancel)
    patience.start()
    while not re.search(ready, "".join(log)):
        log.append(player.stderr.readline())
        assert log[-1], f"{command}: {''.join(log)}"
    player.send_signal(signal.SIGINT)
    assert player.wait(30) == (-signal.SIGINT if is_empty else 0)
    return player.stdout.read().splitlines() + log


@pytest.mark.parametrize("page", [page for page in PAGES if page.startswith("docs/guides/")])
def test_a_guides_commands_print_what_it_shows(cleanup, host, page):
    steps = list(manual.steps(page))
    assert len(steps) >= 4
    for command, printed in steps:
        if isinstance(command, str):
            Path(command).write_text(f"{Path(command).read_text()}\n{printed}")
        elif command[0] == "cp":
            shutil.copy(*command[1:])
        else:
            lines = perform(cleanup, host, command[1:])
            assert manual.has_printed(printed, lines), (command, lines)


@pytest.mark.parametrize("page", [page for page in PAGES if manual.commands(page) and page not in IN_BLENDER])
def test_a_pages_commands_work_in_their_order(cleanup, tmp_path, host, page):
    for command in manual.commands(page):
        perform(cleanup, host, [word.replace("~", str(tmp_path)) for word in command])


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in (ROOT / "README.md").read_text()] == []
