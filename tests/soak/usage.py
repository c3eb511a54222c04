"""What a process holds, and whether that grows."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    megabytes: float
    threads: float
    descriptors: float


# The allocator keeps some of what is freed, so from one reload to the next the figure wanders by about this.
ALLOWED_GROWTH = Usage(megabytes=12, threads=0, descriptors=0)
FEWEST_SAMPLES = 8


def usage_of(pid: int) -> Usage:
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    kilobytes = sum(int(status[field].split()[0]) for field in ("RssAnon", "VmSwap"))
    return Usage(kilobytes / 1024, int(status["Threads"]), len(list((process / "fd").iterdir())))


def is_flat(samples: Sequence[Usage]) -> bool:
    """Prints the figures. The last quarter's median may not be above all that the second quarter had.

    In the first, caches fill. A median is not moved by a song that happens to be loading.
    """
    assert len(samples) >= FEWEST_SAMPLES, "the run is too short to tell whether anything grows"
    count, has_grown = len(samples), []
    quarters = [samples[count * it // 4 : count * (it + 1) // 4] for it in range(4)]
    print(f"{'median (highest) in quarter':28}" + "".join(f"{it:>15}" for it in range(1, 5)))
    for column, (name, allowed) in enumerate(ALLOWED_GROWTH._asdict().items()):
        values = [[sample[column] for sample in quarter] for quarter in quarters]
        has_grown.append(statistics.median(values[3]) > max(values[1]) + allowed)
        cells = "".join(f"{f'{statistics.median(it):.4g} ({max(it):.4g})':>15}" for it in values)
        print(f"{name:28}{cells}  {'GROWS' if has_grown[-1] else 'flat'}", flush=True)
    return not any(has_grown)
