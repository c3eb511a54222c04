"""mixed_faults.py FOLDER SEED STEPS: one run of test_mixed_faults.py, in the laptop's network namespace."""

import contextlib
import os
import random
import signal
import socket
import sys
import time
from pathlib import Path

from support.binary import wait_for
from support.documents import ramp, save, write_wav
from support.network import ThisComputer, plug_in, unplug
from support.show import Operator, write_show
from support.sound import Machine, jack_patch, patch_by_hand, suspend
from support.stream import Listener
from support.sync import assert_in_sync, sawtooth
from support.terminal import PseudoTerminal

LIT, SAFE = 200, 7
PATCH = [[3], [4]]


class Scenario:
    def __init__(self, cleanup, folder, seed):
        self.folder, self.seed, self.random = folder, seed, random.Random(seed)
        self.machine, self.terminal, listener = Machine(cleanup), PseudoTerminal(cleanup), Listener(cleanup)
        self.server = self.machine.start_jack(outputs=4)
        write_wav(folder / "saw.wav", sawtooth(60))
        save(folder / "m.json", ramp(64))
        os.mkfifo(folder / "hung.wav")
        clips = [{"motion": "m.json", "at": 0, "loop": True}, {"motion": "m.json", "name": "solo", "fade": 1}]
        song = {"bpm": 120, "then": "continue", "sections": {"verse": 0, "tail": 118}, "clips": clips}
        songs = [
            song | {"name": name, "audio": f"{it}.wav"}
            for name, it in zip("ABC", ["saw", "saw", "hung"], strict=True)
        ]
        lights = {"sacn": "multicast", "universe": 1, "map": [{"slot": 1, "value": LIT, "safe": SAFE}]}
        on_audio_loss = self.random.choice(["hold", "freewheel"])
        show = write_show(folder, [{"osc": listener.address}, lights], songs, on_audio_loss=on_audio_loss)
        flags = ["--go", "--device", "jack:output"]
        self.desk = Operator(
            cleanup, listener, "show", show, *flags, terminal=self.terminal, env=self.machine.env
        )
        self.desk.until(state="playing")
        patch_by_hand(self.machine, PATCH)
        time.sleep(0.5)

    def restart_jack(self):
        self.server.kill()
        self.server.wait()
        self.server = self.machine.start_jack(outputs=4)

    def flood(self):
        for _ in range(3000):
            self.desk.send("/player/seek", self.random.uniform(0, 59))

    def faults(self):
        return {
            "stall the terminal": self.terminal.stall,
            "read the terminal": self.terminal.resume,
            "pull the cable": lambda: unplug(ThisComputer()),
            "plug the cable in": lambda: plug_in(ThisComputer(), 1),
            "stop the player for 80 ms": lambda: suspend(self.desk.player, 0.08),
            "stall JACK": lambda: suspend(self.server, 0.5),
            "restart JACK": self.restart_jack,
            "choose the song that hangs": lambda: self.desk.send("/player/song/3", 1.0),
            "flood": self.flood,
            "junk": lambda: self.desk.send_bytes(self.random.randbytes(200)),
        }

    def control(self):
        beat, pick = self.random.uniform(0, 119), self.random.choice
        if self.random.random() < 0.3:
            return self.terminal.press(pick([b" ", b"p", b"s", b"l", b"]", b"1", b"-", b">", b"\x1b"]))
        messages = [[f"/player/{name}"] for name in ("go", "play", "pause", "stop", "panic", "loop/release")]
        messages += [
            ["/player/song", pick([1, 2])],
            ["/player/seek/beat", beat],
            ["/player/loop", beat, beat + 1],
        ]
        messages += [
            ["/player/section/tail"],
            ["/rig/*/launch/solo"],
            ["/player/lead", self.random.uniform(-300, 300)],
        ]
        return self.desk.send(*pick(messages))

    def disturb(self, steps):
        """Every fault comes once before any comes twice."""
        faults, due = self.faults(), []
        for step in range(steps):
            if step % 4 == 0:
                due = due or self.random.sample(list(faults), len(faults))
                print(due[-1], end=", ")
                faults[due.pop()]()
            self.control()
            time.sleep(0.3 * self.random.random() ** 2)
            assert self.desk.player.poll() is None

    def node_heard(self, *last_lines):
        wait_for(
            lambda: (
                (self.folder / "node.log").read_text().splitlines()[-len(last_lines) :] == list(last_lines)
            )
        )

    def assert_as_good_as_new(self):
        plug_in(ThisComputer(), 1)
        # The rate limit forgets a flood in a quarter of a second.
        time.sleep(0.5)
        for message in [["/player/lead", 0], ["/player/volume", 1], ["/player/song", 1], ["/player/stop"]]:
            self.desk.send(*message)
        self.desk.until(state="stopped", song="A", pip=0)
        self.desk.send("/player/play")
        self.desk.until(lambda status: status.seconds > 1, state="playing", song="A")
        assert list(jack_patch(self.machine).values()) == PATCH
        assert_in_sync(self.machine, self.desk, output=3)
        self.node_heard(f"10.0.0.1 {LIT} live")

    def assert_panics_and_exits(self):
        self.terminal.stall()
        self.terminal.press(b"\x1b")
        self.node_heard(f"10.0.0.1 {SAFE} live")
        self.desk.until(state="stopped")
        player, started = self.desk.player, time.monotonic()
        endings = [self.terminal.hang_up, player.terminate, lambda: self.desk.send("/player/quit")]
        endings += [lambda: self.terminal.press(b"qq"), lambda: player.send_signal(signal.SIGINT)]
        endings[self.seed % len(endings)]()
        assert player.wait(10) == 0
        print(f"ended in {time.monotonic() - started:.2f} s")
        self.node_heard(*[f"10.0.0.1 {SAFE} ended"] * 3)
        with socket.socket(type=socket.SOCK_DGRAM) as again:
            again.bind(("127.0.0.1", self.desk.port))


with contextlib.ExitStack() as cleanup:
    scenario = Scenario(cleanup, Path(sys.argv[1]), int(sys.argv[2]))
    scenario.disturb(int(sys.argv[3]))
    scenario.assert_as_good_as_new()
    scenario.assert_panics_and_exits()
