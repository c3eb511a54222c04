"""Time and memory to load and fully validate a motion: `player sample` against the reference's.

python benchmarks/load.py MOTION
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

PLAYER = Path(__file__).resolve().parents[1] / "target/release/player"
REFERENCE = Path(sys.executable).with_name("dancerudiments-rig")


def measure(command: list[str], runs: int) -> tuple[float, float]:
    """The median seconds of the whole process, and its peak megabytes."""
    seconds, megabytes = [], 0.0
    for _ in range(runs):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - started)
        if status != 0:
            raise SystemExit(f"{command[0]} failed")
        megabytes = max(megabytes, usage.ru_maxrss / 1024)
    return statistics.median(seconds), megabytes


def main(motion: str) -> None:
    first_pip = json.loads(subprocess.check_output([PLAYER, "inspect", motion]))["start_pip"]
    question = ["sample", motion, f"--pip={first_pip}"]
    ours, theirs = measure([str(PLAYER), *question], 9), measure([str(REFERENCE), *question], 3)
    print(f"player     {ours[0]:7.3f} s  {ours[1]:4.0f} MB")
    print(f"reference  {theirs[0]:7.3f} s  {theirs[1]:4.0f} MB")
    print(f"{theirs[0] / ours[0]:.0f} times as fast, in {ours[1] / theirs[1]:.0%} of the memory")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(sys.argv[1])
