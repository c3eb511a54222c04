"""A main on this computer and a standby on another, a JACK server for each, and a desk that operates them."""

import json
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
from pythonosc.osc_message_builder import build_msg
from support.binary import spawn
from support.network import Host, ThisComputer, plug_in
from support.paths import PLAYER, ROOT
from support.sound import QUIET, Machine
from support.stems import RATE
from support.sync import SYNC_TOLERANCE
from support.terminal import PseudoTerminal

from .judge import Judge
from .material import FULL_SCALE, PIPS_A_SECOND, SONG_STRIDE
from .pages import WEB, Page

MAIN, STANDBY = "10.0.0.1", "10.0.0.2"
CONTROL_PORT, OUTPUTS = 9641, 5
# Nothing here is timed, so a busy computer only makes the faults fewer.
PATIENCE = 180


class Stage:
    def __init__(self, cleanup: ExitStack, show: Path) -> None:
        self._cleanup, self.show, self.here = cleanup, show, ThisComputer()
        self.there = Host(cleanup, ["unshare", "--net"])
        self.there.through = ["nsenter", "--target", str(self.there.pid), "--net"]
        self.here.shell(f"ip link add stage type veth peer name stage netns {self.there.pid}")
        for number, host in enumerate([self.here, self.there], 1):
            host.shell("ip link set lo up; ip link set stage up")
            plug_in(host, number)
        self.machine, self._spare, self.terminal = Machine(cleanup), Machine(cleanup), PseudoTerminal(cleanup)
        # The tests' own server may be running meanwhile.
        self.machine.env["JACK_DEFAULT_SERVER"] = "player_soak"
        self._spare.env["JACK_DEFAULT_SERVER"] = "player_soak_standby"
        self._spare.start_jack(outputs=OUTPUTS)
        self.judge, self._desk = (
            Judge(cleanup, show),
            cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM)),
        )
        self.start_jack()
        self._command = [
            PLAYER,
            "show",
            show,
            "--device",
            "jack:output",
            "--control",
            f"0.0.0.0:{CONTROL_PORT}",
        ]
        self.main = self.terminal.start(*self._command, "--go", "--web", WEB, env=self.machine.env)
        self._log = cleanup.enter_context(show.parent.with_name("standby.log").open("a+"))
        self.start_standby()
        self.remeasured = 0
        self.pages = [Page(cleanup), Page(cleanup)]

    def start_jack(self) -> None:
        self.server = self.machine.start_jack(outputs=OUTPUTS)
        self.midi_monitor = spawn(self._cleanup, ["jack_midi_dump"], env=self.machine.env, **QUIET)

    def start_standby(self) -> None:
        command = [*self.there.through, *self._command, "--standby-for", f"{MAIN}:{CONTROL_PORT}"]
        settings = self._spare.env | {"PLAYER_CACHE": str(self.show.parent.with_name("standby-cache"))}
        self.standby = spawn(self._cleanup, command, env=settings, stdout=self._log, stderr=self._log)

    def send(self, address: str, *arguments: str | float, to: tuple[str, ...] = (MAIN, STANDBY)) -> None:
        self.send_bytes(build_msg(address, list(arguments)).dgram, to)

    def send_bytes(self, datagram: bytes, to: tuple[str, ...] = (MAIN, STANDBY)) -> None:
        for host in to:
            # The cable may be out.
            with suppress(OSError):
                self._desk.sendto(datagram, socket.MSG_DONTWAIT, (host, CONTROL_PORT))

    def check(self) -> None:
        """Nothing has died, and nothing was wrong."""
        self.terminal.shown = self.terminal.shown[-4000:]
        statuses = self.main.poll(), self.standby.poll()
        assert statuses == (None, None), f"a player has ended: the main and the standby gave {statuses}"
        assert all(it.thread.is_alive() for it in (self.judge, *self.pages)), "a receiver has ended"
        assert not self.judge.wrong, list(self.judge.wrong)
        assert not any(page.wrong for page in self.pages), "a page's pose is not that of its time"

    def until(
        self, goal: str, is_reached: Callable[[], object], urge: Callable[[], None] = lambda: None
    ) -> None:
        """Urges again and again, since a control may be lost, refused, or sent to the one that stands by."""
        deadline = time.monotonic() + PATIENCE
        while not is_reached():
            assert time.monotonic() < deadline, f"waited in vain for {goal}"
            self.check()
            urge()
            time.sleep(0.3)

    def hand_to(self, host: str) -> None:
        def urge() -> None:
            self.send("/player/handover", to=(STANDBY if host == MAIN else MAIN,))
            self.send("/player/play")

        self.until(f"{host} to play alone", lambda: self.judge.plays_alone(host), urge)

    def back_to_the_top(self) -> None:
        """After the set's last song, playing would only repeat that one."""
        if self.pages[0].state["song"]["next"] is None and self.judge.senders[MAIN].state == "stopped":
            self.send("/player/song", 1)

    def lateness(self) -> float:
        """How long after its sound the main's poses come, once that is within the tests' tolerance.

        A sound server without real-time priority stumbles on a busy computer, and is then measured again.
        """
        tries: list[float | None] = []

        def is_in_sync() -> bool:
            self.hand_to(MAIN)
            tries.append(self._median_lateness())
            return tries[-1] is not None and abs(tries[-1]) < SYNC_TOLERANCE

        try:
            self.until("the poses to be in sync", is_in_sync)
        except AssertionError as fault:
            fault.add_note(f"they were so many seconds late: {tries}")
            raise
        self.remeasured += len(tries) - 1
        return tries[-1] or 0.0

    def _median_lateness(self) -> float | None:
        tap = [sys.executable, ROOT / "tests/support/jack_tap.py", str(OUTPUTS)]
        try:
            periods = json.loads(
                subprocess.check_output(tap, env=self.machine.env, timeout=30, stderr=subprocess.DEVNULL)
            )
        except subprocess.SubprocessError:
            return None
        heard = np.array([it for it in periods if it[1] > 0]).reshape(-1, 2)
        errors = []
        for arrival, _, song, pip in self.judge.probes.copy():
            if len(heard) and heard[0, 0] < arrival < heard[-1, 0]:
                when, sample = heard[np.abs(heard[:, 0] - arrival).argmin()]
                seconds = (sample * FULL_SCALE - 1 - song * SONG_STRIDE) / RATE
                errors.append(float(seconds + arrival - when - pip / PIPS_A_SECOND))
        return statistics.median(errors) if len(errors) >= 32 else None

    def last_words(self) -> str:
        self._log.seek(0)
        state = json.dumps({key: self.pages[0].state.get(key) for key in ("log", "health", "sync")})
        shown, log = self.terminal.shown[-400:], self._log.read()[-1500:]
        return f"The main's page: {state}\nIts terminal: {shown!r}\nThe standby: {log}"

    def quit(self) -> None:
        """A player one of whose threads has died exits with 1."""
        self.check()
        self.judge.is_easing = True
        for player in self.standby, self.main:
            player.terminate()
            assert player.wait(PATIENCE) == 0
        self._log.seek(0)
        assert "panicked" not in self._log.read()
