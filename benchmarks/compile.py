"""Compiling a full-size capture, whole process, beside the reference and beside ten times as much.

python benchmarks/compile.py [CAPTURE]
"""

import math
import multiprocessing
import random
import sys
import tempfile
from pathlib import Path

from load import PLAYER, REFERENCE, measure

CLOCK = ["--source-bpm", "120", "--source-beat-zero", "0", "--bpm", "120", "--overwrite"]


def write_capture(path: Path) -> None:
    """20 s of the 2,669-channel wolf at 30 frames a second, with three bones in ten swaying."""
    import dancerudiments_authoring as reference  # type: ignore[import-untyped]

    profile, rng = reference.load_builtin_profile("Animals.wolf"), random.Random(1)
    times = [frame / 30 for frame in range(601)]
    lags = {bone: rng.random() for bone in sorted({channel.bone for channel in profile.channels})}
    columns = []
    for channel in profile.channels:
        sways = [0.2 * math.sin(math.pi * time + 20 * lags[channel.bone]) for time in times]
        if lags[channel.bone] > 0.3 or channel.value_type != "float":
            columns.append([channel.neutral] * len(times))
        elif channel.interpolation == "quaternion":
            share = (0, 2 / 7, 3 / 7, 6 / 7)[channel.array_index]
            columns.append([share * math.sin(sway) if share else math.cos(sway) for sway in sways])
        else:
            middle = (channel.minimum + channel.maximum) / 2
            columns.append([middle + sway * (channel.maximum - middle) for sway in sways])
    reference.write_capture(path, reference.RigCapture(profile, times, list(zip(*columns, strict=True))))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        capture = Path(sys.argv[1]) if len(sys.argv) > 1 else folder / "capture.json"
        if len(sys.argv) == 1:
            # A child's peak memory starts at its parent's, so this process must stay small.
            maker = multiprocessing.Process(target=write_capture, args=[capture])
            maker.start()
            maker.join()
        short = ["compile", str(capture), f"{folder}/motion.json", *CLOCK, "--samples", "2560"]
        long = [
            "compile",
            str(capture),
            f"{folder}/long",
            *CLOCK,
            "--samples",
            "25600",
            "--motion-rate",
            "1/10",
        ]
        ours, theirs = measure([str(PLAYER), *short], 5), measure([str(REFERENCE), *short], 1)
        tenfold = measure([str(PLAYER), *long], 3)
    print(f"{'':34}{'seconds':>8}{'MB':>8}")
    for title, (seconds, megabytes) in {
        "player, 2,560 pips": ours,
        "reference, 2,560 pips": theirs,
        "  reference over player": (theirs[0] / ours[0], theirs[1] / ours[1]),
        "player, 25,600 pips, as a package": tenfold,
        "  over 2,560 pips": (tenfold[0] / ours[0], tenfold[1] / ours[1]),
    }.items():
        print(f"{title:34}{seconds:8.2f}{megabytes:8.1f}")


if __name__ == "__main__":
    main()
