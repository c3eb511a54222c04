"""A player that serves its page, and Debian's Chromium to look at it."""

import json
import re
import socket
import threading
import urllib.error
import urllib.request

from websockets.sync.client import connect

from .binary import start, wait_for
from .stream import free_port

DESKTOP = {"viewport": {"width": 1280, "height": 760}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


class Served:
    def __init__(self, cleanup, *arguments, web=None, device="none", **options):
        web = web or free_port(socket.SOCK_STREAM)
        self.player, self.lines = start(cleanup, *arguments, "--web", web, "--device", device, **options), []
        reader = threading.Thread(target=lambda: [self.lines.append(it) for it in self.player.stderr])
        reader.start()
        cleanup.callback(reader.join)
        cleanup.callback(self.player.kill)
        self.link, self.web = self.said(r"page: (\S+)")[1], web

    @property
    def log(self):
        return "".join(self.lines)

    def said(self, pattern):
        wait_for(lambda: re.search(pattern, self.log) or self.player.poll() is not None, 90)
        assert re.search(pattern, self.log), self.log
        return re.search(pattern, self.log)

    def ask(self, path, body=None, method=None, **headers):
        """The status, and the JSON or else the text. A body that is not bytes is sent as JSON."""
        if body is not None and not isinstance(body, bytes):
            body, headers = json.dumps(body).encode(), {"Content-Type": "application/json", **headers}
        request = urllib.request.Request(self.link + path, body, headers, method=method)
        try:
            reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=90)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            text = reply.read().decode(errors="replace")
        return reply.status, json.loads(text) if "json" in reply.headers.get("Content-Type", "") else text

    def socket(self, **options):
        return connect(f"ws://127.0.0.1:{self.web}/api/socket", proxy=None, max_queue=None, **options)

    def unlocked(self):
        self.said("waiting for GO")
        with self.socket() as socket:
            socket.send(json.dumps({"lock": False}))
            wait_for(lambda: '"isLocked":false' in str(socket.recv(30)))
        return self

    def change(self, *changes):
        return self.ask("api/show", {"version": self.ask("api/show")[1]["version"], "changes": changes})


def send(page, line):
    """Types a command into the Run view."""
    page.get_by_label("Command").fill(line)
    page.get_by_label("Command").press("Enter")


def until(page, expression):
    """Playwright's own wait evaluates a string, which the page's policy forbids."""
    return wait_for(lambda: page.evaluate(expression), 60)
