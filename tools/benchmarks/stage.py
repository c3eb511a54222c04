"""A private JACK server with no hardware, an ear on its output, and a receiver for the poses."""

import os
import socket
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .material import RATE
from .processes import await_line, call, running

PERIOD = 256
DEVICE = "--device", "jack:output"
_SO_TIMESTAMPNS = 35


@contextmanager
def sound_server(outputs: int = 2) -> Iterator[None]:
    name = "player_benchmark"
    os.environ.update(JACK_DEFAULT_SERVER=name, JACK_NO_AUDIO_RESERVATION="1", JACK_NO_START_SERVER="1")
    driver = f"-d dummy -r {RATE} -p {PERIOD} -P {outputs}"
    with running("sh", "-c", f"exec jackd -n {name} -R -P 70 -S {driver} >/dev/null 2>&1"):
        call("jack_wait", "-w", "-t", 5)
        yield


class Ear:
    """Notes the first sample of each period that reaches the first speaker."""

    def __init__(self) -> None:
        import jack  # type: ignore[import-untyped]

        self._client = jack.Client("ear", no_start_server=True)
        self._port = self._client.inports.register("in")
        self._periods: list[tuple[int, float]] = []
        self._xruns: list[int] = []
        self._client.set_process_callback(self._hear)
        self._client.set_xrun_callback(lambda _: self._xruns.append(len(self._periods)))
        self._client.activate()

    def _hear(self, _frames: int) -> None:
        self._periods.append((time.time_ns(), float(self._port.get_array()[0])))

    def attach(self) -> None:
        """Waits for a program to connect to the speaker."""
        while not (feeds := self._client.get_all_connections("system:playback_1")):
            time.sleep(0.001)
        self._client.connect(feeds[0], self._port)

    def close(self, since_ns: int) -> tuple[Any, Any, Any]:
        """For each period: its time from `since_ns` in seconds, its sample, and whether no xrun is near."""
        self._client.close()
        woke = np.array([at - since_ns for at, _ in self._periods]) / 1e9
        grid, reach = np.arange(len(woke)) * PERIOD / RATE, RATE // 4 // PERIOD
        # A wake-up can be late but never early, so the earliest of its neighbours shows the server's clock.
        starts = grid + sliding_window_view(np.pad(woke - grid, reach, "edge"), 2 * reach + 1).min(axis=1)
        is_sure = np.ones(len(woke), bool)
        for xrun in self._xruns:
            is_sure[max(0, xrun - reach) : xrun + 2 * reach] = False
        # A synchronous server's dummy driver plays a period one period after it starts.
        return starts + PERIOD / RATE, np.array([sample for _, sample in self._periods]), is_sure


def spare_port(kind: socket.SocketKind = socket.SOCK_DGRAM) -> int:
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Receiver:
    """Reads every datagram in a process of its own, so that it never keeps the ear waiting."""

    def __init__(self, process: Any, port: int) -> None:
        self._process, self.port = process, port

    def arrivals(self) -> dict[int, int]:
        """Once the stream has ended: the kernel's time, in nanoseconds, for each pip's first datagram."""
        return {int(pip): int(at) for pip, at in map(str.split, self._process.stdout)}


@contextmanager
def receiver(keeps_times: bool = False) -> Iterator[Receiver]:
    port = spare_port()
    with running(sys.executable, "-m", "tools.benchmarks.stage", port, int(keeps_times)) as process:
        await_line(process, "listening")
        yield Receiver(process, port)


def _receive(port: int, keeps_times: bool) -> None:
    listener, arrivals = socket.socket(type=socket.SOCK_DGRAM), dict[int, int]()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
    listener.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
    listener.bind(("127.0.0.1", port))
    print("listening", flush=True)
    while not keeps_times:
        listener.recv(2048)
    try:
        while True:
            datagram, stamps, _, _ = listener.recvmsg(2048, 64)
            address, tags = datagram.split(b"\0", 1)[0], datagram[datagram.index(b",") :].split(b"\0", 1)[0]
            if address.endswith(b"/pose"):
                (pip,) = struct.unpack_from(">i", datagram, len(datagram) - 4 * (tags.count(b"f") + 3))
                seconds, nanoseconds = struct.unpack("qq", stamps[0][2])
                arrivals.setdefault(pip, seconds * 10**9 + nanoseconds)
                listener.settimeout(1)
    except TimeoutError:
        print("".join(f"{pip} {at}\n" for pip, at in arrivals.items()), end="")


if __name__ == "__main__":
    _receive(int(sys.argv[1]), sys.argv[2] == "1")
