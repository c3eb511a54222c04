import signal
import socket

from pythonosc.udp_client import SimpleUDPClient
from support.binary import refusal, run, start
from support.documents import ramp, save
from support.stream import Listener, free_port


def start_monitor(cleanup):
    port = free_port()
    monitor = start(cleanup, "monitor", "--listen", port)
    assert monitor.stderr.readline() == f"listening on 127.0.0.1:{port}\n"
    return monitor, port


def test_it_shows_the_players_rig_pip_and_state(tmp_path, cleanup):
    monitor, port = start_monitor(cleanup)
    run("--motion", save(tmp_path / "m.json", ramp(64, channels=600)), "--osc", port)
    assert any(line.startswith("stopped") for line in monitor.stdout)
    line = monitor.stdout.readline()
    assert line.startswith("rig main  pip 63  ") and "poses/s  loss 0.0%" in line and "600 channels" in line
    monitor.send_signal(signal.SIGINT)
    assert monitor.wait() == 0


def test_it_counts_lost_frames_and_survives_junk(cleanup):
    monitor, port = start_monitor(cleanup)
    client = SimpleUDPClient("127.0.0.1", port)
    for sequence in set(range(20)) - {3, 11}:
        client.send_message("/rig/lamp/pose", ["f", 1, sequence, sequence - 30, 1, 1, 0.5])
    client.send_message("/player/status", [1, "paused", "\x1b[2J", 0, 120.0, 0.0])
    nested = b""
    for _ in range(3000):
        nested = b"#bundle\0" + bytes(8) + len(nested).to_bytes(4, "big") + nested
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as raw:
        for junk in (nested, b"/rig/x/pose"):
            raw.sendto(junk, ("127.0.0.1", port))
    shown = []
    for line in monitor.stdout:
        shown.append(line)
        if line.startswith("2 datagrams"):
            break
    assert "rig lamp  pip -11" in shown[-2] and "loss 10.0% (2 of 20)" in shown[-2]
    assert shown[-3].startswith("paused") and "\x1b" not in shown[-3]


def test_it_says_when_nothing_arrives_or_the_port_is_taken(cleanup):
    assert run("monitor", "--listen", free_port(), "--seconds", 0.1).stdout == "nothing is arriving\n"
    assert "in use" in refusal("monitor", "--listen", Listener(cleanup).address)
