"""How long it takes to start, and what a very long song costs."""

import statistics
import sys
import time
from pathlib import Path

import numpy as np

from .material import Material
from .processes import PLAYER, Meter, await_line, cost, running
from .stage import DEVICE, Ear, receiver, sound_server

RUNS = 5


def seconds_to_ready_and_sound(cue: str, *command: object) -> tuple[float, float]:
    """`cue` is in the line that the command prints once it has its song and its motion."""
    ear, began = Ear(), time.time_ns()
    with running(*command) as process:
        ear.attach()
        await_line(process, cue)
        ready = (time.time_ns() - began) / 1e9
        time.sleep(0.4)
        heard, samples, _ = ear.close(began)
    return ready, float(heard[np.flatnonzero(samples)[0]])


def first_sound(material: Material) -> None:
    small, large = material.motion("Basic.basic_human", seconds=2), material.motion()
    cases: list[tuple[str, Path, Path]] = [
        ("4 min of FLAC at 44.1 kHz, 2 s of a human", material.music(240), small),
        ("4 min of FLAC at 44.1 kHz, 20 s of a wolf", material.music(240), large),
        ("4 min of MP3 at 44.1 kHz, 20 s of a wolf", material.music(240, suffix="mp3"), large),
        ("10 s of WAV at 48 kHz, 20 s of a wolf", material.ruler(10), large),
    ]
    print(f"{'seconds':44}{'first sound':>12}{'after loading':>15}{'song alone':>12}{'motion alone':>14}")
    with sound_server(), receiver() as poses:
        for title, song, motion in cases:
            play = [PLAYER, "--motion", motion, "--loop", "--audio", song, *DEVICE, "--osc", poses.port]
            runs = [seconds_to_ready_and_sound("tempo:", *play) for _ in range(RUNS)]
            total = statistics.median(sound for _, sound in runs)
            after = statistics.median(sound - ready for ready, sound in runs)
            # A start past the end is refused once the song has been decoded and resampled.
            decode = [
                PLAYER,
                "--motion",
                material.motion(seconds=1, model="Basic.basic_human"),
                "--audio",
                song,
            ]
            alone = cost([*decode, "--device", "none", "--start", "99:00"], RUNS, status=2).seconds
            load = cost([PLAYER, "sample", motion, "--pip=0"], RUNS).seconds
            print(f"{title:44}{total:12.2f}{after:15.3f}{alone:12.2f}{load:14.2f}")
        baseline = [
            sys.executable,
            "-m",
            "tools.benchmarks.baseline",
            large,
            song,
            material.steady_beats(),
            poses.port,
        ]
        _, sound = seconds_to_ready_and_sound("playing from", *baseline)
        print(f"{'the last, by the baseline':44}{sound:12.2f}")


def long_song(material: Material) -> None:
    """It plays its last seconds to the end, once when it is new and once when it is known."""
    motion = material.motion(seconds=2)
    with sound_server(), receiver() as poses:
        for rate in 48_000, 44_100:
            song, options = material.music(7200, rate), ["--loop", "--start", "119:50", *DEVICE]
            for state in "new", "known":
                began = time.monotonic()
                with running(
                    PLAYER, "--motion", motion, "--audio", song, *options, "--osc", poses.port
                ) as process:
                    await_line(process, "playing from")
                    waited, meter = time.monotonic() - began, Meter(process.pid)
                    time.sleep(6)
                    most, shared = meter.megabytes("VmHWM"), meter.megabytes("RssShmem")
                    memory = f"{most:.0f} MB at most, of which {shared:.0f} are shared with JACK"
                    await_line(process, "ended at 120:00")
                print(f"two hours of stereo FLAC at {rate} Hz, {state}: starts in {waited:.2f} s, {memory}")
            song.unlink()
