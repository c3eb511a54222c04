"""What is measured on a whole dance of the mannequin, from GLB files that `player export` wrote.

The dance is exported twice: as it is, and with a plain cut in place of each join. The second shows what the
phrases did before they were joined.
"""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .exported import Array, Exported

FPS = 60
SIDES = "Left", "Right"
TRUNK = "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"
LIMBS = "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"
BODY = *TRUNK, *(side + part for side in SIDES for part in LIMBS)
Mask = NDArray[np.bool_]


class DanceScores(NamedTuple):
    joins: int
    # The worst joint's hardest acceleration in any join, over its own 99th percentile elsewhere.
    jolt: float
    # The most that the joins add to the slide of any one contact, in metres.
    slide: float
    # How far any joint goes from the middle of the stage, sideways and in depth, in metres.
    reach: tuple[float, float]
    # Beat Align in Bailando's form and in FACT's, each with its score for beats of a random phase.
    bailando: tuple[float, float]
    fact: tuple[float, float]


def runs(mask: Mask) -> list[slice]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(start, end) for start, end in edges.reshape(-1, 2)]


def slides(dance: Exported, side: str) -> tuple[Mask, Array]:
    """From each frame to the next: whether the foot touches, and how far its steadier point moves."""
    points = dance.at(side + "Foot", side + "Toes")
    low = points[..., 1] < np.percentile(points[..., 1], 5, axis=0) + 0.03
    touches, steps = low[1:] & low[:-1], np.linalg.norm(np.diff(points[..., ::2], axis=0), axis=2)
    counted = touches | ~touches.any(axis=1, keepdims=True)
    return np.asarray(touches.any(axis=1)), np.where(counted, steps, np.inf).min(axis=1)


def added_slide(joined: Exported, cut: Exported, cuts: Array) -> Array:
    """For each contact of the phrases as they were danced."""
    added = []
    for side in SIDES:
        (touches, own), (still_touches, now) = slides(cut, side), slides(joined, side)
        # The keys are a pip apart, so a cut is spread over two frames.
        whole = np.abs(cut.times[1:, None] - 0.5 / FPS - cuts).min(axis=1, initial=1) > 1.6 / FPS
        added += [((now * still_touches - own) * whole)[contact].sum() for contact in runs(touches & whole)]
    return np.array(added)


def beat_align(places: Array, beats: Array) -> tuple[tuple[float, float], tuple[float, float]]:
    speeds = np.linalg.norm(np.diff(places, axis=0), axis=2).mean(axis=1)
    bell = np.exp(-0.5 * (np.arange(-20, 21) / 5) ** 2)
    smooth = np.convolve(np.pad(speeds, 20, "reflect"), bell, "valid")
    dips = np.flatnonzero((smooth[1:-1] < smooth[:-2]) & (smooth[1:-1] < smooth[2:])) + 1.5
    windows = np.lib.stride_tricks.sliding_window_view(speeds, 21)
    rests = np.flatnonzero(windows[:, 10] < np.delete(windows, 10, axis=1).min(axis=1)) + 10.5

    def nearness(these: NDArray[np.floating], those: NDArray[np.floating]) -> float:
        return float(np.exp(-(np.abs(these[:, None] - those).min(axis=1) ** 2) / 18).mean())

    frames, gaps = beats[:-1] * FPS, np.diff(beats) * FPS
    phases = [frames + gaps * share for share in np.arange(50) / 50]
    bailando, fact = [nearness(it, dips) for it in phases], [nearness(rests, it) for it in phases]
    return (bailando[0], float(np.mean(bailando))), (fact[0], float(np.mean(fact)))


def exports(folder: Path, run: Callable[..., object]) -> tuple[Exported, Exported]:
    """With its joins, and without. `run` runs the player."""
    # A fade of one pip is a cut that leaves out the clip's pickup.
    (folder / "cut.toml").write_text(
        re.sub(r"\njoin = .*", "\nfade = 0.016", (folder / "show.toml").read_text())
    )
    for name in "show", "cut":
        run(
            "export", folder / f"{name}.toml", "--output", folder / f"{name}.glb", "--fps", FPS, "--overwrite"
        )
    return Exported(folder / "show.glb"), Exported(folder / "cut.glb")


def joins_of(folder: Path) -> tuple[Array, Array]:
    """The seconds of the first song's beats, and of each join's start, middle and end."""
    song = tomllib.loads((folder / "show.toml").read_text())["songs"][0]
    beats, places = np.loadtxt(folder / song["beat_map"], skiprows=1).T
    numbers = np.arange(len(beats)) - np.argmax(places == 1)
    joined = [clip for clip in song["clips"] if "join" in clip]
    spans = [[clip["at"] + clip["join"] * share for share in (-0.5, 0, 0.5)] for clip in joined]
    return beats, np.interp(spans, numbers, beats)


def score(folder: Path, run: Callable[..., object], true_beats: Array | None = None) -> DanceScores:
    (joined, cut), (beats, joins) = exports(folder, run), joins_of(folder)
    places, times = joined.at(*BODY), joined.times[1:-1, None]
    in_a_join = ((times >= joins[:, 0]) & (times <= joins[:, 2])).any(axis=1)
    accelerations = np.linalg.norm(np.diff(places, 2, axis=0), axis=2)
    jolts = accelerations[in_a_join].max(axis=0) / np.percentile(accelerations[~in_a_join], 99, axis=0)
    across, _, deep = np.abs(joined.at(*(name for name in joined.names if name))).max(axis=(0, 1))
    beats = beats if true_beats is None else true_beats
    aligned = beat_align(places, beats[beats < joined.times[-1]])
    slide = added_slide(joined, cut, joins[:, 1]).max()
    return DanceScores(len(joins), float(jolts.max()), float(slide), (float(across), float(deep)), *aligned)
