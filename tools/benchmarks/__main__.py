import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import beats, dance, files, page, processor, released, retarget, show, start, stems, sync
from .material import Material
from .processes import BLENDER_PYTHON, PLAYER, ROOT, stolen_and_all_ticks


def blender(_: Material) -> None:
    for module in "blender_pose", "blender_bake":
        subprocess.run([BLENDER_PYTHON, "-m", f"tools.benchmarks.{module}"], cwd=ROOT, check=True)


def exports(_: Material) -> None:
    settings = os.environ | {"PYTHONPATH": "tests", "PLAYER_BINARY": str(PLAYER)}
    subprocess.run([BLENDER_PYTHON, "-m", "blender.every_pair"], cwd=ROOT, env=settings, check=True)


def with_desks(part: str) -> Callable[[Material], None]:
    def measure(_: Material) -> None:
        settings = os.environ | {"PYTHONPATH": "tests", "PLAYER_BINARY": str(PLAYER)}
        subprocess.run([sys.executable, "-m", "sync.measure", part], cwd=ROOT, env=settings, check=True)

    return measure


PARTS: dict[str, Callable[[Material], None]] = {
    "sync": sync.run,
    "processor": processor.run,
    "show": show.run,
    "start": start.first_sound,
    "long-song": start.long_song,
    "stems": stems.run,
    "load": files.load,
    "compile": files.compile_,
    "blender": blender,
    "released": released.run,
    "retarget": retarget.speed,
    "following": retarget.following,
    "exports": exports,
    "beats": beats.accuracy,
    "listening": beats.speed,
    "dancing": dance.quality,
    "choreographing": dance.speed,
    "page": page.run,
    **{part: with_desks(part) for part in ("clocks", "live-beats", "standby", "standby-loss")},
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/benchmark", description="Run it on an otherwise idle Linux computer."
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"{unknown[0]} is not one of {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory(prefix="player-benchmark-") as folder:
        os.environ["PLAYER_CACHE"] = f"{folder}/cache"
        for part in parts:
            print(f"\n== {part}", flush=True)
            stolen_before, all_before = stolen_and_all_ticks()
            PARTS[part](Material(Path(folder)))
            stolen, all_ticks = stolen_and_all_ticks()
            if stolen:
                share = (stolen - stolen_before) / (all_ticks - all_before)
                print(f"(this is a virtual machine, and its host took {share:.1%} of the time)")


main()
