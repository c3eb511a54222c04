"""However a show is ended, its lights are told."""

import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from stage.test_endings import LIT, Lights
from support.binary import spawn, start, wait_for
from support.documents import ramp, save
from support.show import write_show
from support.songs import band, steady, write_song
from support.sound import Machine
from wine.windows import PROGRAMS, names_in, windows

STREAM_TERMINATED = 0x40
EVENTS = {"ctrl-c": 0, "ctrl-break": 1, "close": 2}


@pytest.fixture
def lights(cleanup: ExitStack, machine: Machine, tmp_path: Path) -> Lights:
    machine.start_pulseaudio()
    save(tmp_path / "m.json", ramp(64))
    song = {"bpm": 120, "beats": 1200, "click": True, "clips": [{"motion": "m.json", "at": 0, "loop": True}]}
    return Lights(cleanup, lambda output: windows(write_show(tmp_path, [output], [song])))


def assert_ended(lights: Lights, player: subprocess.Popen[bytes]) -> None:
    assert player.wait(30) == 0
    is_last = [bool(packet[112] & STREAM_TERMINATED) for _, packet in lights.node.finish().datagrams]
    assert is_last[-4:] == [False, True, True, True]


def test_ctrl_c_from_the_terminal_ends_a_show(cleanup: ExitStack, lights: Lights) -> None:
    player = spawn(cleanup, lights.command)
    lights.wait_for(LIT)
    player.send_signal(signal.SIGINT)
    assert_ended(lights, player)


@pytest.mark.parametrize("event", EVENTS)
def test_each_console_event_ends_a_show(cleanup: ExitStack, lights: Lights, event: str) -> None:
    line = subprocess.list2cmdline([windows(PROGRAMS / "player.exe"), *map(str, lights.command[1:])])
    command = ["wine", str(PROGRAMS / "console_event.exe"), str(EVENTS[event]), line]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as console:
        lights.wait_for(LIT)
        console.communicate(b"\n")
    assert_ended(lights, console)


def test_ctrl_c_leaves_nothing_half_written(cleanup: ExitStack, folder: Path) -> None:
    cache = folder / "cache"
    song = write_song(folder / "long.wav", band(steady(120, 32)).repeat(30))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYER_CACHE", windows(cache))
        motion = save(folder / "m.json", ramp(64))
        show = write_show(
            folder, [], [{"audio": song.name, "bpm": 120, "clips": [{"motion": motion.name, "at": 0}]}]
        )
        player = start(cleanup, "check", windows(show), "--device", "none")
    (partial,) = wait_for(lambda: list(cache.glob("sounds/.player-partial-*")))
    player.send_signal(signal.SIGINT)
    assert player.wait(30) == 130
    assert names_in(partial.parent) == []
