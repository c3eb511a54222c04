"""This checkout against the first release, taking turns in one run."""

import os
import statistics
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from . import processor, sync
from .material import AT_120_BPM, Material
from .processes import PLAYER, TARGET, call, cost, empty_the_cache
from .stage import DEVICE, receiver, sound_server

COMMIT = "bd4403b"
FEW, MANY = 25, 250

Tables = list[tuple[str, dict[str, Any]]]


def released_binary() -> Path:
    if named := os.environ.get("PLAYER_RELEASED"):
        return Path(named).resolve()
    source = TARGET / "released"
    binary = source / "target/release/player"
    if not binary.exists():
        source.mkdir(parents=True, exist_ok=True)
        call("git", "archive", "--output", source / "source.tar", COMMIT)
        call("tar", "-xf", source / "source.tar", "-C", source)
        build = ["cargo", "build", "--release", "--locked", "--features=jack", "--target-dir=target"]
        subprocess.run(build, cwd=source, check=True)
    return binary


def compare(released: Path, title: str, rounds: int, measure: Callable[[Path], float]) -> list[float]:
    """Prints a row, and gives the median of this checkout and of the release."""
    figures: tuple[list[float], list[float]] = [], []
    for number in range(rounds):
        # Each goes first in turn, so that a computer that is slowing down favours neither.
        for side in (1, 0) if number % 2 else (0, 1):
            figures[side].append(measure((PLAYER, released)[side]))
    medians = [statistics.median(side) for side in figures]
    cells = [
        f"{statistics.median(side):9.3f} {f'({min(side):.3f} to {max(side):.3f})':20}" for side in figures
    ]
    print(f"{title:38}{''.join(cells)}{medians[0] / medians[1]:6.2f}", flush=True)
    return medians


def late_ms(scene: sync.Scene, player: Path) -> float:
    return float(np.percentile(np.abs(sync.measure([player, *scene.flags], scene.pip_times)), 99))


def share(arguments: list[object], player: Path) -> float:
    return processor.shares(player, *arguments)[0]


def seconds(arguments: list[object], player: Path) -> float:
    return cost([player, *arguments], 1, before_each=empty_the_cache).seconds


def with_own_lead(number: int) -> Tables:
    """The leads are spread over several pips, and no two fall on one instant."""
    output = {"osc": 20_000 + number, "lead_ms": round(0.37 * number, 2)}
    return [("outputs", output), ("outputs.map", {"address": "/hand", "channels": "hand_ik.L/location"})]


def universe(number: int) -> Tables:
    output = {"artnet": "127.0.0.1", "universe": number}
    return [("outputs", output), ("outputs.map", {"slot": 1, "channels": "hand_ik.L/location"})]


def rehearsal(material: Material, output: Callable[[int], Tables], count: int, beats: int) -> list[object]:
    """A song without sound, so that nearly all of the time goes on the outputs. Nothing is sent."""
    tables = [table for number in range(count) for table in output(number)]
    tables.append(("songs", {"bpm": 120, "beats": beats}))
    for at in range(0, beats, 2):
        motion = material.motion("Basic.basic_human", moving=1, seconds=1, seed=at // 2 % 2)
        tables.append(("songs.clips", {"motion": str(motion), "at": at, "loop": True, "fade": 2}))
    return ["rehearse", material.write_show(tables)]


def run(material: Material) -> None:
    row = partial(compare, released_binary())
    print(f"{'':38}{'now':>9}{'':21}{COMMIT:>9}{'':21}{'ratio':>6}")
    with sound_server():
        scene = sync.Scene(material)
        row("sync, 99% within, ms", 2, partial(late_ms, scene))
        with receiver() as poses:
            one = ["--motion", scene.motion, "--loop", "--audio", scene.song, *DEVICE, "--osc", poses.port]
            row("percent of a core, 2669 channels", 2, partial(share, one))
            show = material.show(4, 1, [{"rig": f"rig{rig}", "osc": poses.port} for rig in range(4)])
            row("the same, 4 rigs crossfading", 2, partial(share, ["show", show, "--go", *DEVICE]))
    row("load, s", 20, partial(seconds, ["sample", material.motion(), "--pip=0"]))
    files = material.capture(), material.folder / "short.json"
    row("compile, s", 12, partial(seconds, ["compile", *files, *AT_120_BPM, "--samples", 2560]))
    # The release takes seconds for each beat of the first case.
    for title, output, beats, rounds in (
        ("own leads", with_own_lead, 4, 2),
        ("DMX universes", universe, 16, 4),
    ):
        times = []
        for count in 1, FEW, MANY:
            measure = partial(seconds, rehearsal(material, output, count, beats))
            times.append(row(f"rehearse, {title} x {count}, s", rounds if count == MANY else 8, measure))
        for name, one_output, few, many in zip(("now", COMMIT), *times, strict=True):
            net = (many - one_output) / (few - one_output)
            print(f"  {name}: {MANY} take {many / few:.1f} times as long as {FEW}, or {net:.1f} net of one")
