"""Keys and chords."""

from bisect import bisect_right
from dataclasses import dataclass
from random import Random

from .score import Metre, pick

MAJOR, MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)
SCALES = (
    MAJOR,
    MAJOR,
    MAJOR,
    MINOR,
    MINOR,
    (0, 2, 3, 5, 7, 8, 11),
    (0, 1, 3, 5, 7, 8, 10),
    (0, 2, 3, 5, 7, 9, 10),
)


@dataclass(frozen=True)
class Harmony:
    tonic: int
    scale: tuple[int, ...]
    changes: list[float]
    roots: list[int]

    def pitch(self, degree: int) -> int:
        """Degree 0 is the tonic below middle C."""
        return 48 + self.tonic + 12 * (degree // 7) + self.scale[degree % 7]

    def root(self, at: float) -> int:
        return self.roots[max(bisect_right(self.changes, at + 0.001) - 1, 0)]

    def chord(self, at: float, lowest: int, size: int = 3) -> list[int]:
        """The chord's notes within the octave from `lowest` up."""
        pitches = (self.pitch(self.root(at) + 2 * third) for third in range(size))
        return sorted(lowest + (pitch - lowest) % 12 for pitch in pitches)

    def bass(self, at: float, lowest: int, above: int = 0) -> int:
        root = self.pitch(self.root(at))
        return lowest + (root - lowest) % 12 + self.pitch(self.root(at) + above) - root


def progression(
    rng: Random, tonic: int, scale: tuple[int, ...], metre: Metre, bars: int, push: float
) -> Harmony:
    """`push` is how likely chords are to come just ahead of their bar line."""
    bars_per_chord = pick(rng, {1: 6, 2: 2, 4: 0.8})
    split = pick(rng, {0.0: 6, 0.25: 2, 0.9: 1.5}) if bars_per_chord == 1 else 0
    pushed = rng.choice((0.3, 0.6)) if rng.random() < push else 0
    changes: list[float] = []
    for bar in range(0, bars, bars_per_chord):
        changes.append(bar * metre.beats - metre.step * (bar % 4 > 0 and rng.random() < pushed))
        if rng.random() < split:
            within = metre.middle if metre.middle and rng.random() < 0.85 else metre.beats - 1
            changes.append(bar * metre.beats + within - metre.step * (rng.random() < pushed))
    loop = [0]
    for _ in range(rng.choice((1, 3, 3, 3, 7, 15))):
        loop.append(rng.choice([root for root in (0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 6) if root != loop[-1]]))
    if rng.random() < 0.07:
        loop = [0]
    return Harmony(tonic, scale, changes, [loop[index % len(loop)] for index in range(len(changes))])
