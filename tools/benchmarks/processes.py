"""Running programs, and what they cost."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PLAYER = Path(os.environ.get("PLAYER_BINARY", TARGET / "release/player")).resolve()
BLENDER_PYTHON = ROOT / ".tools/blender-5.2/bin/python"
REFERENCE = Path(sys.executable).with_name("dancerudiments-rig")

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def call(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=ROOT)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def empty_the_cache() -> None:
    shutil.rmtree(os.environ["PLAYER_CACHE"], ignore_errors=True)


def cost(
    command: Command, runs: int, status: int = 0, before_each: Callable[[], None] = lambda: None
) -> Cost:
    """The median time of the whole process, and its peak memory."""
    seconds, peaks = [], []
    for _ in range(runs):
        before_each()
        started = time.perf_counter()
        # A child's peak memory starts at its parent's, so the parent is GNU time and not Python.
        done = subprocess.run(["time", "-f", "%M", *map(str, command)], capture_output=True, text=True)
        seconds.append(time.perf_counter() - started)
        if done.returncode != status:
            raise SystemExit(f"{command[0]} failed: {done.stderr}")
        peaks.append(int(done.stderr.split()[-1]) / 1024)
    return Cost(statistics.median(seconds), max(peaks))


@contextmanager
def running(*command: object) -> Iterator[subprocess.Popen[str]]:
    """Its `stdout` has all that it prints."""
    out, both = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(
        list(map(str, command)), stdin=subprocess.DEVNULL, stdout=out, stderr=both, text=True, cwd=ROOT
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def await_line(process: subprocess.Popen[str], text: str) -> None:
    lines = []
    for line in process.stdout or []:
        if text in line:
            return
        lines.append(line)
    raise SystemExit(f"{process.args!r} ended early: {''.join(lines)}")


def stolen_and_all_ticks() -> tuple[int, int]:
    ticks = [int(count) for count in Path("/proc/stat").read_text().split()[1:9]]
    return ticks[-1], sum(ticks)


class Meter:
    """A process's share of one core, from now on. Threads that end meanwhile are not counted."""

    def __init__(self, pid: int) -> None:
        self._process = Path(f"/proc/{pid}")
        self._since, self._used = time.monotonic(), self._seconds()

    def _seconds(self) -> dict[Path, float]:
        threads = self._process.glob("task/*")
        return {thread: int((thread / "schedstat").read_text().split()[0]) / 1e9 for thread in threads}

    def percent(self, thread_name: str | None = None) -> float:
        used = [
            seconds - self._used.get(thread, 0)
            for thread, seconds in self._seconds().items()
            if thread_name in (None, (thread / "comm").read_text().strip())
        ]
        return 100 * sum(used) / (time.monotonic() - self._since)

    def kernel_share(self) -> float:
        """Of all the processor time that it has had, from 0 to 1."""
        user, system = map(int, (self._process / "stat").read_text().rsplit(")", 1)[1].split()[11:13])
        return system / (user + system)

    def megabytes(self, field: str = "VmRSS") -> float:
        status = dict(line.split(":", 1) for line in (self._process / "status").read_text().splitlines())
        return int(status[field].split()[0]) / 1024
