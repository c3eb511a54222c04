"""Programs that read what a page reads, and change the show as a page does."""

import json
import struct
import threading
import urllib.request
from contextlib import ExitStack, suppress
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from .material import PIPS_A_SECOND

WEB = "127.0.0.1:9642"
PATIENCE = 60
FRAME = struct.Struct("<ddiHH")


def open_socket(**options: Any) -> ClientConnection:
    return connect(f"ws://{WEB}/api/socket", proxy=None, open_timeout=PATIENCE, close_timeout=1, **options)


def ask(path: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"http://{WEB}/{path}", data, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        request, timeout=PATIENCE
    ) as reply:
        return bytes(reply.read())


def unlock() -> None:
    with open_socket() as socket:
        socket.send(json.dumps({"lock": False}))
        while '"isLocked":false' not in str(socket.recv(PATIENCE)):
            pass


class Page:
    """It connects again when it is dropped, as the real one does."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.state: dict[str, Any] = {}
        self.poses = self.wrong = 0
        self._is_over = threading.Event()
        self.thread = threading.Thread(target=self._watch)
        self.thread.start()
        cleanup.callback(self.thread.join)
        cleanup.callback(self._is_over.set)

    def _watch(self) -> None:
        while not self._is_over.wait(0.2):
            with suppress(OSError, WebSocketException), open_socket() as socket:
                while not self._is_over.is_set():
                    self._take(socket.recv(5))

    def _take(self, message: str | bytes) -> None:
        if isinstance(message, str):
            self.state |= json.loads(message).get("state", {})
            return
        (count,) = struct.unpack_from("<H", message, 4)
        for _, seconds, pip, _, _ in FRAME.iter_unpack(message[8 : 8 + count * FRAME.size]):
            self.poses += 1
            self.wrong += not -0.01 < seconds * PIPS_A_SECOND - pip < 1.01
