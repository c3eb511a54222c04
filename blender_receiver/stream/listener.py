"""The non-blocking UDP socket that feeds a receiver."""

import contextlib
import errno
import re
import select
import socket
import sys
import time

from ..errors import Refusal
from .receiver import Receiver

DEFAULT_ADDRESS = "127.0.0.1:9640"

_ADDRESS = re.compile(r"(?:(?:\[(.+)\]|([^:\s]*)):)?([0-9]{1,5})")
_BUFFER_SIZES = (4 << 20, 1 << 20)  # Linux caps a request that is too large; macOS refuses it.
_KERNEL_BYTES_PER_DATAGRAM = 1024
_MAX_DATAGRAMS_PER_DRAIN = 20_000  # More than the buffer holds, so only a flood meets it.
_FRESH_FRAME_SECONDS = 0.12  # A paused player repeats its pose every 0.1 s.


class PortInUse(Refusal):
    pass


def _bind(address: str) -> socket.socket:
    parts = _ADDRESS.fullmatch(address.strip())
    if not parts or not 0 < int(parts[3]) < 65536:
        raise Refusal(f'"{address}" is not an address. Give a port, or HOST:PORT such as {DEFAULT_ADDRESS}')
    host, port = parts[1] or parts[2] or "127.0.0.1", int(parts[3])
    try:
        choices = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
        family, kind, _, _, place = min(choices, key=lambda choice: choice[0] != socket.AF_INET)
        with contextlib.ExitStack() as on_failure:
            bound = on_failure.enter_context(socket.socket(family, kind))
            if sys.platform == "win32":
                bound.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            bound.bind(place)
            on_failure.pop_all()
        return bound
    except (OSError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise PortInUse(
                f"Port {port} is in use by another program, such as a second Blender or player monitor. "
                "Close that, or choose another port here and in the player's --osc"
            ) from None
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"Cannot listen on {address}: {cause}. Give an address of this computer") from None


class Listener:
    def __init__(self, address: str) -> None:
        self.socket = _bind(address)
        self.socket.setblocking(False)
        for size in _BUFFER_SIZES:
            with contextlib.suppress(OSError):
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, size)
                break
        self.receiver = Receiver(time.monotonic())

    def close(self) -> None:
        self.socket.close()

    def wait(self, seconds: float) -> None:
        select.select([self.socket], [], [], seconds)

    def poll(self) -> float:
        """Bring the receiver up to date. Returns the time that it is up to."""
        held = self._drain()
        if held > self.socket.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF) // 2:
            self._await_fresh_frames()
        now = time.monotonic()
        self.receiver.settle(now)
        return now

    def _drain(self) -> int:
        """Returns roughly how much of the socket's buffer was taken."""
        now, held = time.monotonic(), 0
        for _ in range(_MAX_DATAGRAMS_PER_DRAIN):
            try:
                datagram = self.socket.recv(65535)
            except BlockingIOError:
                break
            held += len(datagram) + _KERNEL_BYTES_PER_DATAGRAM
            self.receiver.receive(datagram, now)
        return held

    def _await_fresh_frames(self) -> None:
        """A full buffer drops the newest datagrams, so the last thing in it may be seconds old."""
        stale = [(feed, feed.frames, feed.frames.newest) for feed in self.receiver.feeds.values()]
        deadline = time.monotonic() + _FRESH_FRAME_SECONDS
        while (left := deadline - time.monotonic()) > 0 and not all(
            feed.silent or feed.frames is not frames or frames.has_frame_after(newest)
            for feed, frames, newest in stale
        ):
            self.wait(left)
            self._drain()
