"""A running show, operated over OSC by python-osc and from a real terminal."""

import glob
import os
import signal
import socket
import subprocess

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage
from support.binary import run, wait_for
from support.documents import ramp, recording, save
from support.network import network
from support.paths import PLAYER
from support.show import Operator, write_show
from support.stream import Listener, free_port


@pytest.fixture
def listener(cleanup):
    return Listener(cleanup)


@pytest.fixture
def show(tmp_path, listener):
    for name, level in [("groove", 0.5), ("solo", -1)]:
        save(tmp_path / f"{name}.json", recording(["level"], [[level]] * 64))
    clips = [
        {"motion": "groove.json", "at": 0, "loop": True},
        {"name": "solo", "motion": "solo.json", "loop": True},
    ]
    song = {"bpm": 240, "beats": 400, "sections": {"verse": 0, "chorus": 100}, "clips": clips}
    songs = [{"name": name, **song} for name in ("Opener", "Ballad", "Encore")]
    return write_show(tmp_path, [{"name": "wall", "osc": listener.address}], songs)


def test_every_control_does_what_it_says(show, listener, cleanup):
    desk = Operator(cleanup, listener, "show", show)
    desk.send("/player/go", 0.0)
    desk.send("/player/seek/beat", 8)
    desk.until(state="stopped", song="Opener", pip=512)
    desk.send("/player/go", 1.0)
    desk.send("/player/go", 1.0)
    desk.until(lambda status: status.pip > 600, state="playing", song="Opener")
    desk.send("/rig/main/launch", "solo")
    launched = wait_for(lambda: [frame for frame in listener.frames() if frame.values == [-1]])[0]
    assert max(frame.pip for frame in listener.frames() if frame.values == [0.5]) // 256 < launched.pip // 256
    for address, arguments, expected in [
        ("/player/pause", [], {"state": "paused"}),
        ("/player/section", ["chorus"], {"state": "paused", "pip": 6400}),
        ("/player/seek", [2.5], {"seconds": 2.5}),
        ("/player/song", [3.0], {"state": "stopped", "song": "Encore", "pip": 0}),
        ("/player/song", ["ballad"], {"song": "Ballad"}),
        ("/player/play", [], {"state": "playing", "song": "Ballad"}),
        ("/player/stop", [], {"state": "stopped", "pip": 0}),
    ]:
        desk.send(address, *arguments)
        desk.until(**expected)
    desk.send("/player/loop", 0, 0.5)
    desk.send("/player/play")
    assert max(desk.until(state="playing").pip for _ in range(5)) < 32
    desk.send("/player/loop/release")
    desk.until(lambda status: status.pip > 32)
    desk.send("/player/panic")
    wait_for(lambda: listener.frames()[-1].values == [0])
    assert OscMessage(desk.client.receive(5)).address == "/player/status"
    log = desk.quit()
    assert "song 1 (Opener): waiting for GO at" in log and "a second GO" in log and "\x1b" not in log


def test_junk_and_a_flood_are_refused_while_the_show_goes_on(show, listener, cleanup):
    desk = Operator(cleanup, listener, "show", show, "--go")
    nested = b"/player/stop\0\0\0\0,\0\0\0"
    for depth in range(1, 3001):
        nested = b"#bundle\0" + bytes(8) + len(nested).to_bytes(4, "big") + nested
        if depth in (20, 3000):
            desk.send_bytes(nested)
    for address, value in [("/player/song", 2.5), ("/player/song", float("nan")), ("/player/volume", "0,5")]:
        desk.send(address, value)
    desk.until(state="playing", song="Opener")
    desk.until(lambda status: status.seconds > 1.5)
    for _ in range(3000):
        desk.send_bytes(b"/player/volume\0\0,f\0\0\x3f\0\0\0")
    desk.until(state="playing", song="Opener")
    log = desk.quit()
    for cause in [
        "nested more than 4",
        "more than 1536 bytes",
        "whole number",
        "not as text",
        "messages a second",
    ]:
        assert cause in log


def test_one_motion_stays_as_a_service_and_plays_again(tmp_path, listener, cleanup):
    desk = Operator(
        cleanup, listener, "--motion", save(tmp_path / "m.json", ramp(64)), "--osc", listener.address
    )
    desk.until(state="stopped", pip=63)
    desk.send("/player/play")
    desk.until(lambda status: status.pip < 63, state="playing")
    desk.quit()


def test_a_set_that_continues_plays_through_and_exits(tmp_path, listener):
    save(tmp_path / "m.json", ramp(64))
    songs = [
        {"name": name, "bpm": 120, "then": "continue", "clips": [{"motion": "m.json", "at": 0}]}
        for name in "ABC"
    ]
    run("show", write_show(tmp_path, [{"osc": listener.address}], songs), "--go")
    statuses = listener.finish().statuses()
    assert list(dict.fromkeys(status.song for status in statuses)) == ["A", "B", "C"]
    assert statuses[-1].state == "stopped"


def test_setting_the_wall_clock_an_hour_either_way_does_not_move_the_song(show, listener, cleanup, tmp_path):
    offset = tmp_path / "offset"
    offset.write_text("+0")
    faked = {"LD_PRELOAD": glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")[0], "FAKETIME_NO_CACHE": "1"}
    faked |= {"FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    desk = Operator(cleanup, listener, "show", show, "--go", env=os.environ | faked)
    for shift in ("+1h", "-1h"):
        offset.write_text(shift)
        pips = [desk.until(state="playing", song="Opener").pip for _ in range(4)]
        assert pips == sorted(set(pips))
    desk.quit()


def test_a_hang_up_does_not_end_a_show_that_ignores_it(show, listener, cleanup):
    desk = Operator(
        cleanup,
        listener,
        "show",
        show,
        "--go",
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    )
    desk.player.send_signal(signal.SIGHUP)
    desk.until(lambda status: status.seconds > 1, state="playing")
    desk.quit()


class Terminal:
    def __init__(self, cleanup, folder, command):
        self._tmux = ["tmux", "-u", "-S", str(folder / "tmux"), "-f", "/dev/null"]
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", command)
        cleanup.callback(self.tmux, "kill-server")

    def tmux(self, *arguments):
        return subprocess.run([*self._tmux, *arguments], capture_output=True, text=True, check=True).stdout

    def press(self, *keys, shows):
        self.tmux("send-keys", *keys)
        return self.shows(shows)

    def shows(self, text):
        return wait_for(lambda: text in (screen := self.tmux("capture-pane", "-p")) and screen)


@pytest.mark.parametrize("ending", ["keys", "signal"])
def test_the_screen_fits_80_by_24_obeys_its_keys_and_restores_the_terminal(show, tmp_path, cleanup, ending):
    player = f"sh -c 'echo $$ > {tmp_path}/pid; exec {PLAYER} show {show}'"
    verdict = 'echo "status $?"; [ "$before" = "$(stty -g)" ] && echo restored'
    script = f"before=$(stty -g); {player}; {verdict}; sleep 99"
    terminal = Terminal(cleanup, tmp_path, script)
    screen = terminal.shows("ready")
    for part in [
        "READY",
        "Opener",
        "Encore",
        "240 BPM",
        "bar 1",
        "groove",
        "1 solo",
        "wall",
        "xruns",
        "q quit",
    ]:
        assert part in screen
    terminal.press("Space", shows="PLAYING")
    terminal.shows("99% within")
    terminal.press("1", shows="main  solo")
    terminal.press("l", shows="LOOP 0-100")
    terminal.press("p", shows="PAUSED")
    terminal.press("]", shows="bar 26")
    terminal.press("-", shows="volume 0.95")
    terminal.press(":lead wall 40", "Enter", shows="+40 ms")
    assert "1. Opener" in terminal.press("Down", "Down", "Up", shows="Enter goes")
    terminal.press("Enter", shows="2. Ballad")
    terminal.press("p", shows="PLAYING")
    assert "PLAYING" in terminal.press("C-s", "-", shows="volume 0.90")
    assert "2. Ballad" in terminal.press("Escape" if ending == "keys" else "M-Space", shows="PANIC")
    if ending == "keys":
        terminal.press("q", shows="again to quit")
        terminal.tmux("send-keys", "q")
    else:
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
    assert "status 0" in terminal.shows("restored")
    assert terminal.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"


def test_the_screen_keeps_the_pages_address_in_view(show, tmp_path, cleanup):
    port = free_port(socket.SOCK_STREAM)
    terminal = Terminal(cleanup, tmp_path, f"{PLAYER} show {show} --web {port}")
    assert f"page: http://127.0.0.1:{port}/" in terminal.shows("q quit")


def test_the_screen_shows_a_token_only_when_asked_with_a_code_that_scans(show, tmp_path, cleanup):
    (host,) = network(cleanup, 1)
    terminal = Terminal(
        cleanup, tmp_path, f"{' '.join(host.through)} {PLAYER} show {show} --web 0.0.0.0:9642"
    )
    assert "token" not in terminal.shows("w shows the page's links")
    link, *code = terminal.press("w", shows="to watch: ").split("to watch: ")[0].splitlines()
    rows = [[255 * (it in "█" + half) for it in line] for line in code for half in "▀▄"]
    pixels = np.kron(np.array(rows[:-1]), np.ones((4, 4))).astype(np.uint8)
    (tmp_path / "code.pgm").write_bytes(b"P5 %d %d 255\n" % pixels.shape[::-1] + pixels.tobytes())
    scanned = subprocess.check_output(
        ["zbarimg", "-q", "--raw", "--nodbus", tmp_path / "code.pgm"], text=True
    )
    assert f"page: {scanned.strip()}" == link
    terminal.press("Space", shows="PLAYING")
