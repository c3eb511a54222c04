"""What goes wrong in the real soak, and what its operator does.

Only the standby is ever killed, so that the main's one process lasts to the end.
"""

import json
import random
import time
from collections.abc import Callable
from contextlib import ExitStack

from support.network import plug_in, unplug
from support.sound import suspend

from . import pages
from .material import SONGS
from .stage import MAIN, STANDBY, Stage


class Faults:
    def __init__(self, stage: Stage, seed: int) -> None:
        self.stage, self.random = stage, random.Random(seed)

    def all(self) -> dict[str, Callable[[], None]]:
        stage = self.stage
        return {
            "a stalled terminal": lambda: self._meanwhile(stage.terminal.stall, stage.terminal.resume),
            "a lost address": lambda: self._meanwhile(
                lambda: unplug(stage.here), lambda: plug_in(stage.here, 1)
            ),
            "a pulled cable": lambda: self._meanwhile(lambda: self._cable("down"), lambda: self._cable("up")),
            "a stopped player": lambda: suspend(stage.main, self.random.choice([0.08, 0.4])),
            "a stalled JACK": lambda: suspend(stage.server, 0.5),
            "a killed JACK": lambda: self._meanwhile(self._kill_jack, stage.start_jack),
            "a killed player": self._kill_the_standby,
            "a missing stem": self._lose_a_stem,
            "a flood of controls and junk": self._flood,
            "a panic": self._panic,
            "pages that never read": self._deaf_pages,
            "an edit on the page": self._edit,
        }

    def operate(self, count: int) -> None:
        for _ in range(count):
            beat = self.random.uniform(0, 62)
            messages: list[tuple[str, list[str | float]]] = [
                *((f"/player/{name}", []) for name in ("go", "play", "pause", "stop", "loop/release")),
                ("/player/song", [self.random.randint(1, SONGS)]),
                ("/player/seek/beat", [beat]),
                ("/player/loop", [beat, beat + 2]),
                ("/player/section", ["chorus"]),
                ("/player/queue/section", ["verse"]),
                ("/rig/guest/launch", ["clap"]),
                ("/rig/guest/unlaunch", []),
                ("/output/avatar/lead", [self.random.uniform(-300, 300)]),
            ]
            address, arguments = self.random.choice(messages)
            self.stage.send(address, *arguments)
            time.sleep(self.random.random() ** 2)

    def _meanwhile(self, begin: Callable[[], object], end: Callable[[], object]) -> None:
        begin()
        time.sleep(0.5)
        self.operate(2)
        end()

    def _cable(self, state: str) -> None:
        self.stage.there.shell(f"ip link set stage {state}")

    def _kill_jack(self) -> None:
        for process in self.stage.server, self.stage.midi_monitor:
            process.kill()
            process.wait()

    def _kill_the_standby(self) -> None:
        stage = self.stage

        def main_says(words: str) -> bool:
            return words in stage.pages[0].state["sync"]["pair"]["text"]

        stage.until(
            "the main to stand by", lambda: main_says("ready to take over"), lambda: stage.hand_to(STANDBY)
        )
        stage.standby.kill()
        stage.standby.wait()
        killed_at = time.monotonic()
        stage.start_standby()
        stage.until("the main to take over", lambda: stage.judge.senders[MAIN].state_at > killed_at)
        # A standby that opened its files or its device during the next fault would refuse to start.
        stage.hand_to(STANDBY)

    def _lose_a_stem(self) -> None:
        song = self.random.randint(1, SONGS)
        stem = self.stage.show.with_name(f"count_{song}.wav")
        away = stem.rename(stem.with_suffix(".away"))
        self._meanwhile(lambda: self.stage.send("/player/song", song), lambda: away.rename(stem))
        self.stage.send("/player/song", song)

    def _flood(self) -> None:
        for _ in range(1500):
            self.stage.send("/player/seek", self.random.uniform(0, 31))
            self.stage.send_bytes(self.random.randbytes(200))

    def _panic(self) -> None:
        stage = self.stage
        stage.judge.is_easing = True
        stage.until("the panic", lambda: stage.judge.senders[MAIN].state == "stopped", self._send_a_panic)
        time.sleep(1)
        stage.hand_to(MAIN)
        time.sleep(1)
        stage.judge.is_easing = False

    def _send_a_panic(self) -> None:
        self.stage.send("/player/handover", to=(STANDBY,))
        self.stage.send("/player/panic")

    def _deaf_pages(self) -> None:
        with ExitStack() as open_pages:
            for _ in range(5):
                open_pages.enter_context(pages.open_socket(max_queue=1))
            pages.ask("api/model/0")
            self.operate(5)

    def _edit(self) -> None:
        stage, page = self.stage, self.stage.pages[0]
        before, values = page.state["health"]["revision"], {"click_db": self.random.randint(-12, 0)}
        change = {"do": "set", "table": [["songs", self.random.randrange(SONGS)]], "values": values}
        pages.unlock()
        pages.ask("api/show", {"version": json.loads(pages.ask("api/show"))["version"], "changes": [change]})
        stage.send("/player/reload", to=(STANDBY,))
        stage.until("the reload", lambda: page.state["health"]["revision"] > before)
