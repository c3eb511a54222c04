"""The demo and shows, through WASAPI into a PulseAudio server."""

import socket
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from support.binary import refusal, run, start, wait_for
from support.documents import ramp, ramp_value, save
from support.show import Operator, write_show
from support.sound import STEREO, Machine
from support.stems import RATE, counting, stretches, write_floats
from support.stream import Listener, free_port
from support.terminal import PseudoTerminal
from wine.windows import AWKWARD, windows

QUAD = (*STEREO, "rear-left", "rear-right")


def looping_show(
    folder: Path, outputs: list[dict[str, object]], song: dict[str, object], **settings: object
) -> Path:
    for name, offset in ("old", 0), ("new", 500):
        save(folder / f"{name}.json", ramp(256, offset=offset))
    clips = [{"motion": "old.json", "at": 0, "loop": True}]
    return write_show(folder, outputs, [{"bpm": 120, "clips": clips, **song}], **settings)


def test_the_demo_is_heard_and_danced(cleanup: ExitStack, machine: Machine, stream: Listener) -> None:
    machine.start_pulseaudio()
    assert "wasapi:" in run("devices").stdout
    finish = machine.record_pulseaudio()
    desk = Operator(cleanup, stream, "demo", "--osc", stream.address)
    desk.until(lambda it: it.seconds > 4, state="playing")
    assert "wasapi:" in desk.quit()
    assert np.abs(finish()).max() > 0.1
    assert len({tuple(it.values) for it in stream.frames()}) > 100


def test_with_no_sound_card_the_demo_runs_silently(cleanup: ExitStack, stream: Listener) -> None:
    desk = Operator(cleanup, stream, "demo", "--osc", stream.address)
    desk.until(lambda it: it.seconds > 1, state="playing")
    desk.quit()
    assert stream.frames()


def test_stems_reach_their_outputs_on_the_sample_through_a_seek(
    cleanup: ExitStack, machine: Machine, stream: Listener, folder: Path
) -> None:
    machine.start_pulseaudio(f"format=float32le rate=48000 channels=4 channel_map={','.join(QUAD)}")
    (folder / "stems").mkdir()
    write_floats(folder / "stems" / f"{AWKWARD}.wav", counting(30, 1, -1))
    write_floats(folder / "bass.wav", counting(30, 0.5))
    stems = [{"audio": windows(folder / "bass.wav"), "bus": "bass"}]
    song = {"audio": f"stems\\{AWKWARD}.wav", "stems": stems, "click": True, "end": 46}
    show = looping_show(
        folder, [{"osc": stream.port}], song, buses={"main": [1, 2], "click": [3], "bass": [4]}
    )
    run("check", windows(show))
    desk = Operator(cleanup, stream, "show", windows(show))
    finish = machine.record_pulseaudio(4, positions=QUAD)
    desk.send("/player/go")
    desk.until(lambda it: it.seconds > 1)
    desk.send("/player/seek", 20.0)
    desk.until(lambda it: it.seconds > 20)
    desk.until(state="stopped")
    heard = finish()
    desk.quit()
    assert np.array_equal(heard[:, 1], -heard[:, 0]) and np.array_equal(heard[:, 3], heard[:, 0] / 2)
    assert heard[:, 2].max() > 0.3
    parts = stretches(heard[:, 0])
    assert parts[0][0] <= 0 and parts[-1][1] == 23 * RATE + 1
    assert not any(5 * RATE < end < 20 * RATE for _, end in parts)
    frames = stream.frames()
    assert [it.values[0] for it in frames] == pytest.approx(
        [ramp_value(it.pip % 256) for it in frames], abs=1e-4
    )


def test_a_show_that_notepad_saves_is_reloaded_while_it_plays(
    cleanup: ExitStack, machine: Machine, stream: Listener, folder: Path
) -> None:
    machine.start_pulseaudio()
    show = looping_show(
        folder, [{"osc": stream.port}], {"audio": write_floats(folder / "a.wav", counting(60, 1))}
    )
    desk = Operator(cleanup, stream, "show", windows(show), "--go")
    desk.until(state="playing")
    show.write_text(show.read_text().replace("old.json", "NEW.JSON"), "utf-8-sig", newline="\r\n")
    wait_for(lambda: "the show file has changed" in desk.player.stderr.readline())
    desk.send("/player/reload")
    wait_for(lambda: abs((it := stream.frames()[-1]).values[0] - ramp_value(it.pip % 256 + 500)) < 1e-4)
    assert "is reloaded" in desk.quit()
    assert set(np.diff([it.sequence for it in stream.frames()])) == {1}


def test_a_killed_show_resumes(cleanup: ExitStack, stream: Listener, folder: Path) -> None:
    show = windows(looping_show(folder, [{"osc": stream.port}], {"beats": 400}))
    desk = Operator(cleanup, stream, "show", show, "--go", "--device", "none")
    desk.send("/player/seek", 100.0)
    desk.until(lambda it: it.seconds > 103)
    desk.player.kill()
    desk.player.wait()
    stream.datagrams.clear()
    again = Operator(cleanup, stream, "show", show, "--resume", "--device", "none")
    again.until(lambda it: it.seconds > 95)
    again.quit()


def test_the_screen_is_drawn_and_its_keys_work(cleanup: ExitStack, stream: Listener, folder: Path) -> None:
    show, terminal = looping_show(folder, [{"osc": stream.port}], {"beats": 400}), PseudoTerminal(cleanup)
    desk = Operator(cleanup, stream, "show", windows(show), "--device", "none", terminal=terminal)
    wait_for(lambda: b"Outputs" in terminal.shown)
    terminal.press(b" ")
    desk.until(state="playing")
    terminal.press(b":seek 1:30\r")
    desk.until(lambda it: it.seconds >= 90)
    terminal.press(b"\x03")
    assert desk.player.wait(30) == 0


@pytest.mark.parametrize("kind", [socket.SOCK_DGRAM, socket.SOCK_STREAM], ids=["udp", "tcp"])
def test_a_receiver_that_starts_late_is_missed_and_then_reached(
    cleanup: ExitStack, stream: Listener, folder: Path, kind: socket.SocketKind
) -> None:
    port, is_tcp = free_port(kind), kind == socket.SOCK_STREAM
    late = {"osc": port, "tcp": "slip"} if is_tcp else {"osc": port}
    show = looping_show(folder, [{"osc": stream.port}, late], {"beats": 400})
    desk = Operator(cleanup, stream, "show", windows(show), "--go", "--device", "none")
    desk.until(lambda it: it.seconds > 3)
    receiver = cleanup.enter_context(socket.socket(type=kind))
    receiver.settimeout(30)
    receiver.bind(("127.0.0.1", port))
    if is_tcp:
        receiver.listen()
        receiver = cleanup.enter_context(receiver.accept()[0])
    wait_for(lambda: b"/rig/main/pose" in receiver.recv(65536))
    assert "listening" in desk.quit()


def test_a_port_that_is_taken_is_refused(stream: Listener) -> None:
    assert "cannot listen on" in refusal("monitor", "--listen", stream.address)


def test_the_monitor_reads_the_stream(cleanup: ExitStack, folder: Path) -> None:
    port = free_port()
    show = looping_show(folder, [{"osc": port}], {"beats": 400, "name": AWKWARD})
    start(cleanup, "show", windows(show), "--go", "--device", "none")
    assert AWKWARD in run("monitor", "--listen", port, "--seconds", 8).stdout
