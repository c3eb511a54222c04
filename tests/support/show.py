"""Writes show files, and operates a running player."""

import json
import os
import select
import socket

from pythonosc.udp_client import SimpleUDPClient

from .binary import run, start, wait_for
from .paths import PLAYER
from .stream import free_port


def is_tables(value):
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def toml(table, path=""):
    """Lists of tables become [[headers]], after the plain keys."""
    nested = {key: value for key, value in table.items() if is_tables(value)}
    lines = []
    for key, value in table.items():
        if isinstance(value, dict):
            lines += [f"{key}.{name} = {json.dumps(inner)}" for name, inner in value.items()]
        elif key not in nested:
            lines.append(f"{key} = {json.dumps(value)}")
    for key, tables in nested.items():
        lines += [f"[[{path}{key}]]\n{toml(inner, f'{path}{key}.')}" for inner in tables]
    return "\n".join(lines)


def rehearsed(show):
    """Each datagram as its time, its output's number, its address and its bytes."""
    run("rehearse", show, "--output", show.with_name("stream.txt"), "--overwrite")
    lines = map(str.split, show.with_name("stream.txt").read_text().splitlines())
    return [(float(time), int(output), address, bytes.fromhex(data)) for time, output, address, data in lines]


def write_show(folder, outputs, songs, **settings):
    path = folder / "show.toml"
    path.write_text(toml({"version": 1, **settings, "outputs": outputs, "songs": songs}) + "\n")
    return path


class Operator:
    """A player with a control port, and a listener on its pose stream."""

    def __init__(self, cleanup, listener, *arguments, terminal=None, **options):
        self.port, self.listener, self._logged = free_port(), listener, b""
        arguments = [*arguments, "--control", self.port]
        self.player = (
            terminal.start(PLAYER, *arguments, **options)
            if terminal
            else start(cleanup, *arguments, **options)
        )
        self.client = SimpleUDPClient("127.0.0.1", self.port)
        self._raw = cleanup.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        wait_for(lambda: listener.statuses() or self.player.poll() is not None)
        assert self.player.poll() is None, self.player.stderr.read()

    def send(self, address, *arguments):
        self.client.send_message(address, list(arguments))

    def send_bytes(self, datagram):
        self._raw.sendto(datagram, ("127.0.0.1", self.port))

    def until(self, condition=lambda status: True, **fields):
        """Waits for a status from now on that has these fields."""
        seen = len(self.listener.statuses())

        def fits(status):
            return all(getattr(status, name) == value for name, value in fields.items()) and condition(status)

        return wait_for(lambda: next(filter(fits, self.listener.statuses()[seen:]), None))

    def until_logged(self, words):
        """Waits for these words in the log, which `quit` still gives whole."""

        def is_logged():
            if select.select([self.player.stderr], [], [], 0)[0]:
                self._logged += os.read(self.player.stderr.fileno(), 1 << 16)
            return words.encode() in self._logged

        wait_for(is_logged)

    def quit(self):
        """Gives the player's log."""
        self.send("/player/quit")
        log = self.player.communicate(timeout=30)[1]
        assert self.player.returncode == 0, log
        return self._logged.decode() + (log or "")
