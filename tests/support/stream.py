"""Receives the pose stream, and decodes it with python-osc."""

import socket
import threading
import time
from collections import defaultdict, namedtuple

from pythonosc.osc_message import OscMessage

Frame = namedtuple("Frame", "arrival fingerprint run sequence pip values")
Status = namedtuple("Status", "arrival run state song pip bpm seconds")


def free_port(kind=socket.SOCK_DGRAM):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Listener:
    def __init__(self, cleanup, host="127.0.0.1", port=0):
        self._socket = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
        cleanup.enter_context(self._socket)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self._socket.bind((host, port))
        self._socket.settimeout(0.02)
        self.port = self._socket.getsockname()[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.datagrams = []
        self._listening = True
        self._thread = threading.Thread(target=self._receive)
        self._thread.start()
        cleanup.callback(self.finish)

    def _receive(self):
        while True:
            try:
                datagram = self._socket.recv(65536)
                self.datagrams.append((time.monotonic(), datagram))
            except TimeoutError:
                if not self._listening:
                    return

    def finish(self):
        """Takes in what is still queued, once the sender has ended."""
        self._listening = False
        self._thread.join()
        return self

    def messages(self, address):
        prefix = address.encode() + b"\0"
        return [(at, OscMessage(data).params) for at, data in self.datagrams[:] if data.startswith(prefix)]

    def statuses(self):
        return [Status(at, *arguments) for at, arguments in self.messages("/player/status")]

    def frames(self, rig="main"):
        """The frames of which every slice arrived."""
        slices = defaultdict(list)
        for at, (fingerprint, run, sequence, pip, count, first, *values) in self.messages(f"/rig/{rig}/pose"):
            slices[fingerprint, run, sequence, pip, count].append((first, at, values))
        frames = []
        for (*header, count), parts in slices.items():
            values = []
            for first, _, part in sorted(parts):
                values += part if first == len(values) + 1 else []
            if len(values) == count:
                frames.append(Frame(parts[0][1], *header, values))
        return frames
