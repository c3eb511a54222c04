"""Loading and compiling, as whole processes, beside the reference."""

from .material import AT_120_BPM, Material
from .processes import PLAYER, REFERENCE, Cost, cost


def compare(title: str, ours: Cost, baseline_title: str, baseline: Cost) -> None:
    for name, (seconds, megabytes) in (title, ours), (baseline_title, baseline):
        print(f"{name:40}{seconds:8.2f} s{megabytes:6.0f} MB")
    speed, memory = baseline.seconds / ours.seconds, ours.megabytes / baseline.megabytes
    print(f"  {speed:.3g} times as fast, in {memory:.0%} of the memory")


def load(material: Material) -> None:
    motion = material.motion()
    question = ["sample", motion, "--pip=0"]
    title = f"player sample, {motion.stat().st_size / 1e6:.0f} MB"
    compare(title, cost([PLAYER, *question], 9), "reference", cost([REFERENCE, *question], 3))


def compile_(material: Material) -> None:
    start = ["compile", material.capture(), *AT_120_BPM]
    short = [*start, material.folder / "short.json", "--samples", 2560]
    long = [*start, material.folder / "long", "--samples", 25_600, "--motion-rate", "1/10"]
    ours = cost([PLAYER, *short], 5)
    compare("player compile, 2,560 pips", ours, "reference", cost([REFERENCE, *short], 1))
    compare("25,600 pips, into a package", cost([PLAYER, *long], 3), "2,560 pips", ours)
