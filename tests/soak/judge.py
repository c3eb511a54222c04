"""Receives what both players send, and checks each pose as it comes. It keeps only the last few seconds."""

import math
import socket
import struct
import threading
import time
from collections import Counter, defaultdict, deque
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pythonosc.osc_message import OscMessage
from support.binary import run

from .material import PIPS, SONGS

PROBE, DANCER, STATUS = b"/rig/probe/pose", b"/rig/dancer/pose", b"/player/status"
SO_TIMESTAMPNS = 35
SACN_OPTIONS, HAS_ENDED, SACN_SLOTS, LIT = 112, 0x40, 126, 200
# After a jump the dancer differs from the rehearsal for so many pips. Its place on the floor, which is
# among its first values, glides for longer.
LIVE_JOIN, LONGEST_GLIDE, PLACE_BYTES = 64, 1024, 64
# Longer than the rigs take to ease out of a panic.
EASING = 1.5


class Probe(NamedTuple):
    arrival: float
    sender: str
    song: int
    pip: int


@dataclass
class Sender:
    state: str = ""
    state_at: float = -math.inf
    stopped_at: float = -math.inf
    pip: int = -1
    pip_at: float = -math.inf
    jumped_to: int = 0


def slice_of(datagram: bytes) -> tuple[int, int, bytes]:
    """The pip, the first channel and the values. python-osc would fall behind on a busy computer."""
    tags = datagram.index(b",siiiii")
    start = len(datagram) - 4 * (datagram.index(b"\0", tags) - tags - len(",siiiii"))
    pip, _, first = struct.unpack_from(">3i", datagram, start - 12)
    return pip, first, datagram[start:]


def without_the_place(pip: int, first: int, values: bytes) -> tuple[int, int, bytes]:
    return pip, first, values[PLACE_BYTES:] if first == 1 else values


def rehearsed(show: Path) -> set[int]:
    """A hash of each of the dancer's slices, in a performance that nothing disturbs."""
    stream = show.parent.with_name("stream.txt")
    run("rehearse", show, "--output", stream, timeout=None)
    with stream.open() as lines:
        rows = (line.split() for line in lines)
        slices = (slice_of(bytes.fromhex(row[-1])) for row in rows if row[2] == DANCER.decode())
        hashes = {hash(it) for whole in slices for it in (whole, without_the_place(*whole))}
    stream.unlink()
    return hashes


class Judge:
    def __init__(self, cleanup: ExitStack, show: Path) -> None:
        self.checked: Counter[str] = Counter()
        self.wrong: deque[str] = deque(maxlen=10)
        self.probes: deque[Probe] = deque(maxlen=4096)
        self.senders: defaultdict[str, Sender] = defaultdict(Sender)
        # From a panic until the show plays again, a pose is not that of its place.
        self.is_easing = False
        self._rehearsed, self._is_over = rehearsed(show), False
        self._socket = cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self._socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self._socket.settimeout(0.1)
        self._socket.bind(("", 9640))
        # The other outputs' port is open, and is not read.
        cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("", 9650))
        self.thread = threading.Thread(target=self._receive)
        self.thread.start()
        cleanup.callback(self.thread.join)
        cleanup.callback(setattr, self, "_is_over", True)

    def _receive(self) -> None:
        while not self._is_over:
            try:
                datagram, stamps, _, (host, _) = self._socket.recvmsg(2048, 64)
            except TimeoutError:
                continue
            seconds, nanoseconds = struct.unpack("qq", stamps[0][2])
            arrival = seconds + nanoseconds / 1e9 + time.monotonic() - time.time()
            self._check(datagram, host, arrival)

    def _check(self, datagram: bytes, host: str, arrival: float) -> None:
        sender = self.senders[host]
        if datagram.startswith(STATUS):
            sender.state, sender.state_at = OscMessage(datagram).params[1], arrival
        if self.is_easing or sender.state == "stopped":
            sender.stopped_at = arrival
        is_judged = arrival > sender.stopped_at + EASING
        if datagram.startswith(PROBE):
            pip, _, values = slice_of(datagram)
            song, place = struct.unpack(">2f", values)
            self.probes.append(Probe(arrival, host, round(4 * song), pip))
            if is_judged:
                self._count("poses", (4 * song in range(SONGS)) and place * PIPS == pip, host, pip)
        elif datagram.startswith(DANCER):
            pip, *_ = whole = slice_of(datagram)
            if pip - sender.pip not in (0, 1) or arrival > sender.pip_at + 0.5:
                sender.jumped_to = pip
            sender.pip, sender.pip_at = pip, arrival
            age = pip - sender.jumped_to
            if is_judged and age > LIVE_JOIN:
                known = whole if age > LONGEST_GLIDE else without_the_place(*whole)
                self._count("poses of the character", hash(known) in self._rehearsed, host, pip)
        elif datagram[4:].startswith(b"ASC-E1.17") and is_judged and not datagram[SACN_OPTIONS] & HAS_ENDED:
            lit, *levels = struct.unpack_from(">BHH", datagram, SACN_SLOTS)
            song, pip = (level / 65_535 * scale for level, scale in zip(levels, (4, PIPS), strict=True))
            is_right = lit == LIT and round(song) in range(SONGS) and abs(pip - round(pip)) < 0.05
            self._count("DMX frames", is_right, host, round(pip))

    def _count(self, kind: str, is_right: bool, host: str, pip: int) -> None:
        self.checked[kind] += 1
        if not is_right:
            self.wrong.append(f"one of the {kind} from {host} is wrong, at pip {pip}")

    def plays_alone(self, host: str) -> bool:
        """Whether the last quarter of a second of poses all came from there, and it says that it plays."""
        last, sender = list(self.probes.copy())[-32:], self.senders[host]
        is_fresh = time.monotonic() - sender.state_at < 0.5
        return is_fresh and sender.state == "playing" and {it.sender for it in last} == {host}
