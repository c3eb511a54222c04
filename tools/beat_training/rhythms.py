"""Where the notes of a part fall."""

import math
from random import Random

from .score import Metre

# Sixteenths of a bar of four, or of two bars.
FIGURES = (
    "x..x..x.x..x..x.",
    "x..x..x...x.x...",
    "x..x..x..x..x.x.",
    "x.....x.....x...",
    "x.....x.x.....x.",
    "x.....x.........",
    "x...x.x...x.x.x.",
    "x...x.x.x...x.x.",
    "x.xxx.xxx.xxx.xx",
    "xxx.xxx.xxx.xxx.",
    ".xxx.xxx.xxx.xxx",
    "..xx..xx..xx..xx",
    "x..xx.x.x..xx.x.",
    "xx.xx.x.xx.xx.x.",
    "x..xx..xx..xx..x",
    "x.x...x...x...x.",
    "x...x...x..x..x.",
    "x.....x.....x.......x...x.......",
    "x...x.....x...x...x.....x...x...",
    "x.....x.....x.....x.....x...x...",
)
# Ways to fill one beat, or two.
DUPLE_CELLS: tuple[list[float], ...] = (
    [0],
    [0],
    [0],
    [0, 0.5],
    [0, 0.5],
    [0, 0.5],
    [],
    [0.5],
    [0, 0.75],
    [0, 0.5, 0.75],
    [0, 0.25, 0.5],
    [0, 0.25, 0.5, 0.75],
    [0, 0.25, 0.75],
    [0, 1.5],
    [0, 1.5],
    [0, 0.5, 1.5],
    [0, 0.75, 1.5],
    [0.5, 1, 1.5],
)
TRIPLE_CELLS: tuple[list[float], ...] = (
    [0],
    [0],
    [0, 2 / 3],
    [0, 2 / 3],
    [0, 1 / 3, 2 / 3],
    [],
    [2 / 3],
    [0, 1 / 2, 2 / 3],
    [0, 5 / 3],
)


def every(step: float, length: float, first: float = 0) -> list[float]:
    return [first + index * step for index in range(math.ceil((length - first) / step - 0.001))]


def figure(rng: Random, metre: Metre, length: int) -> list[float]:
    if metre.is_triple:
        return weighted(rng, metre, length, 1.0, 0.2)
    text = rng.choice(FIGURES)
    period = metre.beats * len(text) // 16
    return [at for at in every(0.25, length) if text[int(at % period * 4) % len(text)] == "x"]


def weighted(rng: Random, metre: Metre, length: int, density: float, syncopation: float) -> list[float]:
    """Strong places are the likeliest, and some notes come ahead of their beat."""
    places = set()
    ahead = metre.step / rng.choice((1, 1, 2))
    for at in every(metre.step / 2, length):
        if rng.random() < min(density * metre.weight(at), 0.95):
            is_early = at > 0 and at % 1 == 0 and rng.random() < syncopation
            places.add(round(at - ahead * is_early, 4))
    return sorted(places) or [0]


def from_cells(rng: Random, metre: Metre, length: int, syncopation: float, shortest: float) -> list[float]:
    """A few cells are used again and again, as in a tune. Long notes mostly start a bar."""
    cells = [cell for cell in (TRIPLE_CELLS if metre.is_triple else DUPLE_CELLS) if _finest(cell) >= shortest]
    cells = rng.choices(cells, k=rng.randint(2, 5))
    places: list[float] = []
    beat = 0
    while beat < length:
        cell, span = rng.choice(cells), 1
        if metre.weight(beat) > 0.7 and rng.random() < 0.35:
            cell, span = [0.0], rng.choice((1, 2, 2, 3))
        elif cell and cell[-1] > 1:
            cell, span = (cell, 2) if metre.weight(beat) > 0.7 else ([0.0], 1)
        for within in cell:
            at = beat + within
            is_free = not places or places[-1] < at - metre.step - 0.01
            places.append(
                at - metre.step if within == 0 and beat and is_free and rng.random() < syncopation else at
            )
        beat += span
    return [at for at in places if at < length] or [0]


def _finest(cell: list[float]) -> float:
    return 0.25 if any(round(at * 12) % 6 and round(at * 12) % 4 for at in cell) else 0.5
