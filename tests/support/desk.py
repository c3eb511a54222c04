"""Another program on the JACK server. It plays sound and MIDI to the sample, and records what it is sent.

Its ports are `desk:sound_N` and `desk:midi_out`, and `desk:ear` and `desk:midi_in`.
"""

import pickle
import subprocess
import sys
import time
from collections import deque, namedtuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 48_000
# `midi` has each message with its frame. `came_in` gives the time at which a frame reached an input.
Recording = namedtuple("Recording", "sound midi came_in")


class Desk:
    """`sound` has a row for each port, and `midi` has seconds and messages. Both wait for `play`."""

    def __init__(self, cleanup, env, sound=(), midi=()):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = cleanup.enter_context(subprocess.Popen([sys.executable, __file__], env=env, **pipes))
        cleanup.callback(self._process.kill)
        self._tell(([np.float32(it) for it in sound], [(round(at * RATE), bytes(it)) for at, it in midi]))
        assert self._process.stdout.readline() == b"ready\n"

    def _tell(self, value):
        pickle.dump(value, self._process.stdin)
        self._process.stdin.flush()

    def play(self):
        self._tell("play")
        return self

    def finish(self):
        """Closes its ports. Frames count from `play`."""
        self._tell("finish")
        woke, sound, midi = pickle.load(self._process.stdout)
        self._process.wait(30)
        period = len(sound) // len(woke)
        frames, reach = np.arange(len(woke)) * period, RATE // 4 // period
        # A wake-up can be late but never early, so the earliest of its neighbours shows the server's clock.
        starts = frames / RATE + sliding_window_view(
            np.pad(woke - frames / RATE, reach, "edge"), 2 * reach + 1
        ).min(axis=1)
        # What a period brings came in during the one before.
        return Recording(sound, midi, lambda frame: np.interp(frame, frames, starts) - period / RATE)


def _serve():
    import jack

    client, (sounds, to_send) = jack.Client("desk", no_start_server=True), pickle.load(sys.stdin.buffer)
    ports = [client.outports.register(f"sound_{number}") for number in range(len(sounds))]
    midi_out, midi_in = client.midi_outports.register("midi_out"), client.midi_inports.register("midi_in")
    ear, to_send, woke, heard, received, orders = (
        client.inports.register("ear"),
        deque(to_send),
        [],
        [],
        [],
        [],
    )

    @client.set_process_callback
    def process(frames):
        midi_out.clear_buffer()
        if not orders:
            return
        first = len(woke) * frames
        woke.append(time.monotonic())
        for port, sound in zip(ports, sounds, strict=True):
            block, out = sound[first : first + frames], port.get_array()
            out[: len(block)], out[len(block) :] = block, 0
        while to_send and to_send[0][0] < first + frames:
            frame, message = to_send.popleft()
            midi_out.write_midi_event(frame - first, message)
        heard.append(ear.get_array().copy())
        received.extend(
            (first + offset, bytes(message)) for offset, message in midi_in.incoming_midi_events()
        )

    with client:
        print("ready", flush=True)
        while "finish" not in orders:
            orders.append(pickle.load(sys.stdin.buffer))
    pickle.dump((np.array(woke[: len(heard)]), np.concatenate(heard), received), sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
