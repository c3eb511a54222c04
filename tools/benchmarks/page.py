"""What open pages cost the pose stream and the network, and how quick and how exact the page is."""

import json
import shutil
import socket
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from . import sync
from .material import Material
from .processes import PLAYER, ROOT, Meter, await_line, call, running
from .stage import DEVICE, receiver, sound_server, spare_port

# There is no graphics card, and the browser is to talk to nothing but the player.
CHROMIUM_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-proxy-server"]
CHARACTERS = ROOT.parent / "shared/public/characters"
ROUNDS = 3


def run(material: Material) -> None:
    song = material.ruler(sync.SECONDS)
    beat_map, beats = material.wandering_beats(sync.BEATS)
    show = material.folder / "dance/show.toml"
    call(PLAYER, "dance", song, "--beat-map", beat_map, "--output", show.parent, "--no-play")
    pip_times = np.interp(np.arange(64 * sync.BEATS) / 64, np.arange(sync.BEATS + 1), beats)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        _stream(browser, show, pip_times)
        _clock(browser, material)
        _drawing(browser, material)
        _opening(browser, show)


def _until(page: Page, expression: str) -> None:
    while not page.evaluate(f"!!({expression})"):
        time.sleep(0.01)


def _socket(port: int) -> ClientConnection:
    while True:
        with suppress(OSError):
            return connect(f"ws://127.0.0.1:{port}/api/socket", proxy=None)
        time.sleep(0.02)


def _stream(browser: Browser, show: Path, pip_times: np.ndarray) -> None:
    """The pages are open before the player starts, and find it as they would after a restart."""
    port, text = spare_port(socket.SOCK_STREAM), show.read_text().replace("9640", "PORT")
    playing = [PLAYER, "show", show, "--go", *DEVICE, "--web", port]
    marks: dict[str, list[float]] = {"no page": [], "ten clients": [], "ten browser pages": []}
    with sound_server():
        for _ in range(ROUNDS):
            for case, found in marks.items():
                with ExitStack() as stack:
                    readers = {"no page": -1, "ten clients": 10}.get(case, 0)
                    if case == "ten browser pages":
                        context = stack.enter_context(browser.new_context())
                        with running(PLAYER, "show", show, "--device", "none", "--web", port) as player:
                            await_line(player, "page: ")
                            for _ in range(10):
                                context.new_page().goto(f"http://127.0.0.1:{port}/#run")
                    stack.enter_context(running(sys.executable, "-m", "tools.benchmarks.page", port, readers))
                    late = sync.measure(playing, pip_times, (show, text))
                    found.append(float(np.percentile(np.abs(late), 99)))
    show.write_text(text.replace("PORT", str(spare_port())))
    print("99% of poses within, in ms; each case with pages also has one that never reads")
    for case, found in marks.items():
        print(f"  {case:20}{np.median(found):7.3f}   rounds: {np.round(found, 3)}")


def _clock(browser: Browser, material: Material) -> None:
    """Against the kernel's stamps on the pose stream, whose own error the part `sync` gives."""
    port, motion = spare_port(socket.SOCK_STREAM), material.motion(seconds=2)
    with receiver(keeps_times=True) as poses, browser.new_page() as page:
        flags = "--bpm", 120, "--loop", "--device", "none", "--osc", poses.port, "--web", port
        with running(PLAYER, "--motion", motion, *flags) as player:
            await_line(player, "page: ")
            page.goto(f"http://127.0.0.1:{port}/#run")
            _until(page, "player.position()?.seconds > 1")
            starts = []
            for _ in range(400):
                ask = "(performance.timeOrigin + performance.now()) / 1000 - player.position().seconds"
                starts.append(page.evaluate(ask))
                time.sleep(0.025)
        truth = np.median([at / 1e9 - pip / 128 for pip, at in poses.arrivals().items()])
    errors = np.abs(np.array(starts) - truth) * 1e3
    print(f"the page's position is out by {np.median(errors):.2f} ms, and at worst by {errors.max():.2f}")


def _drawing(browser: Browser, material: Material) -> None:
    print(f"{'at 180 BPM':34}kB a second   player, % of a core   script ms a frame: posing, with drawing")
    for index, character in enumerate([Path("mannequin"), *sorted(CHARACTERS.glob("*"))]):
        folder, port = material.folder / f"body{index}", spare_port(socket.SOCK_STREAM)
        body = [] if index == 0 else ["--character", character]
        call(PLAYER, "dance", material.ruler(60), "--bpm", 180, *body, "--output", folder, "--no-play")
        show = folder / "show.toml"
        show.write_text(show.read_text().replace("9640", str(spare_port())))
        with running(PLAYER, "show", show, "--go", "--device", "none", "--web", port) as player:
            await_line(player, "playing from")
            with _socket(port) as client:
                began, size, meter = time.monotonic(), 0, Meter(player.pid)
                while time.monotonic() < began + 6:
                    size += len(client.recv())
                share = meter.percent()
            with browser.new_page(viewport={"width": 320, "height": 240}) as page:
                page.goto(f"http://127.0.0.1:{port}/#bare")
                _until(page, "player.drawn.places()[0]")
                time.sleep(8)
                posing, whole = np.median(page.evaluate("player.drawn.scriptMs.slice(-40)"), axis=0)
        print(f"  {character.name:32}{size / 6e3:11.0f}{share:22.1f}{posing:28.2f}{whole:14.2f}")


def _opening(browser: Browser, dance: Path) -> None:
    motions = sorted(f"phrases/{it.name}" for it in dance.parent.glob("phrases/*"))
    song, port = dance.with_name("long.flac"), spare_port(socket.SOCK_STREAM)
    call("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=240", "-ac", 2, song)
    clips = "".join(
        f'[[songs.clips]]\nmotion = "{motions[it % len(motions)]}"\nat = {8 * it}\nbeats = 8\njoin = 2\n'
        for it in range(67)
    )
    songs = f'[[songs]]\naudio = "long.flac"\nbpm = 134\n{clips}' * 30
    show, rig = dance.with_name("large.toml"), '[[rigs]]\nname = "main"\ncharacter = "mannequin"\n'
    show.write_text(f"version = 1\n[[outputs]]\nosc = {spare_port()}\n{rig}{songs}")
    with browser.new_page() as page:
        began = time.monotonic()
        with running(PLAYER, "show", show, "--device", "none", "--web", port) as player:
            await_line(player, "page: ")
            page.goto(f"http://127.0.0.1:{port}/#edit")
            _until(page, "document.querySelectorAll('.clip').length == 67")
            from_the_command, began = time.monotonic() - began, time.monotonic()
            page.reload()
            _until(page, "document.querySelectorAll('.clip').length == 67")
            again = time.monotonic() - began
    print(f"30 songs of 2,010 clips are on the timeline {from_the_command:.2f} s after the command,", end=" ")
    print(f"and {again:.2f} s after the page is asked for")


def _watch(port: int, readers: int) -> None:
    """Pages with no browser, and one that never reads. The player is told to quit when its song has ended."""
    if readers < 0:
        time.sleep(sync.SECONDS + 1)
    deaf, clients = _socket(port), [_socket(port) for _ in range(max(0, readers))]
    with suppress(ConnectionClosed):
        deadline = time.monotonic() + (sync.SECONDS + 1 if readers >= 0 else 0)
        while time.monotonic() < deadline:
            for client in clients:
                client.recv()
            time.sleep(0 if clients else 0.1)
    with deaf, _socket(port) as client:
        client.send(json.dumps({"command": ["quit", 1e12]}))


if __name__ == "__main__":
    _watch(int(sys.argv[1]), int(sys.argv[2]))
