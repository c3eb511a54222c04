"""How well the tempo of a take is seen, how well a dance is joined, and what choreographing costs."""

import csv
import os
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .beat_scores import truth_of
from .dance_scores import DanceScores, score
from .material import Material
from .processes import PLAYER, ROOT, call, cost

PUBLIC = ROOT.parent / "shared/public"
SONGS = "lmms_esp", "lmms_reggaeton", "mdb_80srock", "osu_triangles", "warp_drift"


class SeenTempo(NamedTuple):
    is_right: bool
    is_right_or_octave: bool
    verdict: str


def public_takes() -> list[Path]:
    return sorted(
        it for pattern in ("dance/*.bvh", "bvh/cmu_*", "bvh/rokoko_*") for it in PUBLIC.glob(pattern)
    )


def retimed(take: Path, speed: float, copy: Path) -> Path:
    copy.write_text(
        re.sub(r"(?<=Frame Time:)\s*\S+", lambda it: f" {float(it[0]) / speed:.8f}", take.read_text())
    )
    return copy


def seen_tempi(folder: Path, copies: int, player: Path = PLAYER) -> list[SeenTempo]:
    """Of each take whose tempo is known, or of so many copies of each at a speed from 0.8 to 1.4."""
    seen, chance = [], random.Random(copies)
    for row in csv.DictReader((PUBLIC / "dance/TEMPO.tsv").read_text().splitlines(), delimiter="\t"):
        for speed in [chance.uniform(0.8, 1.4) for _ in range(copies)] or [1.0]:
            take = retimed(PUBLIC / "dance" / row["file"], speed, folder / "take.bvh")
            said = subprocess.run([player, "beats", take], capture_output=True, text=True).stdout
            found = re.search(r"tempo +([\d.]+).*verdict +(.*?) \(", said, re.S)
            ratio = float(found[1]) / float(row["bpm"]) / speed if found else 0
            fits = [abs(ratio / rate - 1) < 0.02 for rate in (1, 0.5, 2)]
            seen.append(SeenTempo(fits[0], any(fits), found[2] if found else "no beat"))
    return seen


def scores_of(
    song: str, folder: Path, takes: list[Path], seed: int = 1, player: Path = PLAYER
) -> DanceScores:
    audio, more = PUBLIC / f"beats/{song}.ogg", ["--takes", *takes] if takes else []
    call(player, "dance", audio, "--output", folder, "--overwrite", "--no-play", "--seed", seed, *more)
    return score(folder, lambda *words: call(player, *words), truth_of(audio).times)


def quality(material: Material) -> None:
    if not PUBLIC.is_dir():
        return print("This part needs the recordings in a folder `shared` beside the checkout.")
    os.environ["PLAYER_CACHE"] = str(material.folder / "cache")
    for label, copies in ("as recorded", 0), ("retimed", 20):
        seen = seen_tempi(material.folder, copies)
        right, or_octave = (sum(it[:2][column] for it in seen) for column in (0, 1))
        print(f"{label}: {right} of {len(seen)} right, {or_octave} with half and double")
        for verdict, count in sorted(Counter(it.verdict for it in seen).items()):
            print(f"  {verdict:12}{sum(it.is_right for it in seen if it.verdict == verdict):4} of {count}")
    every = sorted(it.stem for it in PUBLIC.glob("beats/*.ogg"))
    for label, takes in ("takes", public_takes()), ("built-in moves", []):
        print(f"\n{label:22}joins  jolt  slide, cm  reach, m     Beat Align and its control: Bailando, FACT")
        for song in SONGS:
            it = scores_of(song, material.folder / "dance", takes)
            print(f"{song:22}{it.joins:5}{it.jolt:6.2f}{100 * it.slide:11.2f}", end="")
            print("{:6.2f}{:5.2f}{:9.2f}{:5.2f}{:8.2f}{:5.2f}".format(*it.reach, *it.bailando, *it.fact))
        all_scores = [scores_of(song, material.folder / "dance", takes, seed=2) for song in every]
        passes = [
            (
                it.jolt <= 1,
                it.slide < 0.01,
                it.reach[0] < 2 and it.reach[1] < 1.5,
                it.bailando[0] - it.bailando[1] > 0.08,
            )
            for it in all_scores
        ]
        counts = [sum(it) for it in zip(*passes, strict=True)]
        jolt, slide = max(it.jolt for it in all_scores), max(it.slide for it in all_scores)
        print(f"of all {len(every)} songs, so many pass each of the four: {counts}")
        print(f"worst jolt {jolt:.2f}, worst slide {100 * slide:.1f} cm")


def speed(material: Material) -> None:
    if not PUBLIC.is_dir():
        return print("This part needs the recordings in a folder `shared` beside the checkout.")
    folder, takes = material.folder, public_takes()[-20:]
    song, model = folder / "song.mp3", ROOT / ".tools/beat-model"
    piece = PUBLIC / "beats/lmms_dr8.ogg"
    call(
        "ffmpeg",
        "-v",
        "error",
        "-y",
        "-stream_loop",
        -1,
        "-i",
        piece,
        "-t",
        240,
        "-ar",
        44100,
        "-ac",
        2,
        song,
    )
    for count in 20, 200:
        (folder / str(count)).mkdir()
        for index in range(count):
            retimed(takes[index % 20], 1 + index // 20 / 200, folder / f"{count}/{index}.bvh")

    def command(count: int, seed: int) -> list[object]:
        more = "--model", model, "--seed", seed, "--output", folder / "dance", "--overwrite", "--no-play"
        return [PLAYER, "dance", song, "--takes", folder / str(count), *more]

    # Nothing can be kept under a file, so every run starts afresh.
    os.environ["PLAYER_CACHE"] = str(song)
    few, many = cost(command(20, 1), 3), cost(command(200, 1), 1)
    os.environ["PLAYER_CACHE"] = str(folder / "cache")
    call(*command(20, 1))
    again = cost(command(20, 2), 3)
    load = cost([PLAYER, "check", folder / "dance/show.toml", "--device", "none"], 3)
    for label, it in (
        ("20 takes", few),
        ("200 takes", many),
        ("20 takes, another seed", again),
        ("checking the show", load),
    ):
        print(f"{label:24}{it.seconds:6.2f} s {it.megabytes:5.0f} MB   x {it.seconds / few.seconds:.2f}")
    size = sum(it.stat().st_size for it in (folder / "dance/phrases").iterdir())
    print(f"its phrases take {size / 1e6:.0f} MB")
    shutil.rmtree(folder / "dance")
