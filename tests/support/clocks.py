"""Sets up shows that keep time with other programs, for the tests and for the benchmark."""

import json
import re
import subprocess
import sys
import threading

import numpy as np

from .binary import spawn, start, wait_for
from .desk import RATE
from .documents import ramp, save
from .network import network
from .show import write_show

# Prints each pose's time, its sender's last byte, its run, its sequence and its pip.
RECEIVER = """
import socket, struct, time
listener = socket.socket(type=socket.SOCK_DGRAM)
listener.bind(("0.0.0.0", 9640))
print("[]", flush=True)
while True:
    data, (host, _) = listener.recvfrom(2048)
    if data.startswith(b"/rig/main/pose"):
        print([time.monotonic(), int(host.split(".")[3]), *struct.unpack(">3i", data[-32:-20])], flush=True)
"""
# Prints the time, and the Link session's tempo and place in the bar. It sets a tempo that it is given.
LINK_PEER = """
import asyncio, sys, time, aalink
async def main():
    link = aalink.Link(120)
    link.quantum, link.enabled = 4, True
    while True:
        if sys.argv[1:] and link.num_peers:
            link.tempo = float(sys.argv.pop())
        before, phase, after = time.monotonic(), link.phase, time.monotonic()
        if after - before < 1e-4:
            print([after, link.tempo, phase], flush=True)
        await asyncio.sleep(0.02)
asyncio.run(main())
"""


def ramp_show(folder, outputs, songs, **settings):
    save(folder / "ramp.json", ramp(64))
    usual = {"bpm": 120, "clips": [{"motion": "ramp.json", "at": 0, "loop": True}]}
    return write_show(folder, outputs, [usual | song for song in songs], **settings)


def lines_of(stream, read=str):
    """A list that grows as a process writes."""
    lines = []
    threading.Thread(target=lambda: [lines.append(read(it)) for it in stream], daemon=True).start()
    return lines


class Logged:
    """A running player, and its log."""

    def __init__(self, cleanup, *arguments, **options):
        self.player = start(cleanup, *arguments, **options)
        self.lines = lines_of(self.player.stderr)

    def said(self, text, times=1):
        wait_for(lambda: "".join(self.lines).count(text) >= times or self.player.poll() is not None)
        assert "".join(self.lines).count(text) >= times, "".join(self.lines)
        return self


def feed(machine, source, taken):
    """Waits for a player's first input that is not among those taken, and connects a port to it."""

    def unfed():
        ports = re.findall(r"^\S+:in_0$", machine.ask("jack_lsp"), re.M)
        return [port for port in ports if port not in taken]

    taken.append(wait_for(unfed)[0])
    wait_for(lambda: machine.succeeds("jack_connect", source, taken[-1]))


def midi_clock(bpm, beats, jitter=0.0):
    """A start at 0.5 s, and clocks that are each up to `jitter` early or late."""
    times = (
        0.5
        + np.arange(24 * beats) * 2.5 / bpm
        + np.random.default_rng(2).uniform(-jitter, jitter, 24 * beats)
    )
    return [(0.49, [0xFA]), *((at, [0xF8]) for at in times)]


def python_on(cleanup, host, script, *arguments):
    """Gives the rows that it prints, as they come."""
    command = [*host.through, sys.executable, "-c", script, *arguments]
    rows = lines_of(spawn(cleanup, command, stdout=subprocess.PIPE).stdout, json.loads)
    wait_for(lambda: rows)
    return rows


def link_session(cleanup, folder, leads):
    """A player and a peer at 97 BPM, on two computers. Gives the rows of `RECEIVER` and of `LINK_PEER`."""
    ours, theirs = network(cleanup, 2)
    for host in ours, theirs:
        host.shell("ip route add 224.0.0.0/4 dev stage")
    poses, session = (
        python_on(cleanup, theirs, RECEIVER),
        python_on(cleanup, theirs, LINK_PEER, *([] if leads else [97])),
    )
    keys = {"lead_link": True} if leads else {"follow": "link"}
    show = ramp_show(folder, [{"osc": "10.0.0.2:9640"}], [{"bpm": 97, "beats": 999}], **keys)
    Logged(cleanup, "show", show, "--go", through=ours.through).said("playing from")
    return poses, session


def off_the_session(poses, session):
    """For each pose of `RECEIVER`, how many seconds late it is by what `LINK_PEER` has said."""
    (times, tempi, phases), poses = np.array(session).T, np.array(poses)
    nearest = np.searchsorted(times, poses[:, 0]).clip(max=len(times) - 1)
    due = phases[nearest] + (poses[:, 0] - times[nearest]) * tempi[nearest] / 60
    return ((due - poses[:, 4] / 64 + 2) % 4 - 2) * 60 / tempi[nearest]


class Stage:
    """Three computers: a main, a standby, and one that receives the poses."""

    def __init__(self, cleanup, folder):
        self.hosts = network(cleanup, 3)
        self.show = ramp_show(folder, [{"osc": "10.0.0.3:9640"}], [{"beats": 20_000}])
        self.poses = python_on(cleanup, self.hosts[2], RECEIVER)
        self.poses.clear()

    def start(self, cleanup, number, *flags):
        flags = *flags, "--control", "0.0.0.0:9641", "--device", "none"
        return Logged(cleanup, "show", self.show, *flags, through=self.hosts[number - 1].through)

    def pair(self, cleanup):
        main = self.start(cleanup, 1, "--go").said("playing from")
        return main, self.start(cleanup, 2, "--standby-for", "10.0.0.1:9641").said("ready to take over")

    def cable(self, number, state):
        self.hosts[0].switch.shell(f"ip link set port{number} {state}")

    def send(self, number, address):
        self.hosts[2].shell(f"oscsend 10.0.0.{number} 9641 {address}")

    def next_from(self, number, count=20):
        """Waits until so many poses in a row have come from a computer, and gives them."""
        seen = len(self.poses)
        wait_for(
            lambda: len(self.poses) >= seen + count and {it[1] for it in self.poses[-count:]} == {number}
        )
        return np.array(self.poses[-count:])


def start_of(poses):
    """When pip 0 was due, by the earliest of these poses at 120 BPM. The first may have left late."""
    return (poses[1:, 0] - poses[1:, 4] / 128).min()


def frames_of(seconds):
    return np.asarray(seconds) * RATE
