"""Loading and compiling, as whole processes, beside the reference."""

from .material import AT_120_BPM, Material
from .processes import PLAYER, REFERENCE, Cost, cost, empty_the_cache


def show(title: str, cost: Cost) -> None:
    print(f"{title:40}{cost.seconds:8.2f} s{cost.megabytes:6.0f} MB")


def compare(title: str, ours: Cost, baseline: Cost) -> None:
    show(title, ours)
    show("reference", baseline)
    speed, memory = baseline.seconds / ours.seconds, ours.megabytes / baseline.megabytes
    print(f"  {speed:.3g} times as fast, in {memory:.0%} of the memory")


def load(material: Material) -> None:
    motion = material.motion()
    question = ["sample", motion, "--pip=0"]
    baseline = cost([REFERENCE, *question], 3)
    title = f"player sample, {motion.stat().st_size / 1e6:.0f} MB"
    compare(title, cost([PLAYER, *question], 25, before_each=empty_the_cache), baseline)
    compare("the same, opened before", cost([PLAYER, *question], 50), baseline)


def compile_(material: Material) -> None:
    start = ["compile", material.capture(), *AT_120_BPM]
    short = [*start, material.folder / "short.json", "--samples", 2560]
    long = [*start, material.folder / "long", "--samples", 25_600, "--motion-rate", "1/10"]
    ours = cost([PLAYER, *short], 15)
    compare("player compile, 2,560 pips", ours, cost([REFERENCE, *short], 1))
    show("25,600 pips, into a package", cost([PLAYER, *long], 3))
