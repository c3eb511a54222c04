"""What a piece is made of before it is played. Places and lengths are in beats."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Note(NamedTuple):
    at: float
    length: float
    pitch: int
    velocity: float


@dataclass(frozen=True)
class Metre:
    beats: int
    is_triple: bool

    @property
    def step(self) -> float:
        """The usual division of a beat."""
        return 1 / 3 if self.is_triple else 1 / 2

    @property
    def middle(self) -> int:
        """The bar's second strongest beat, or 0 if it has none."""
        return {4: 2, 5: 3, 6: 3, 7: 4}.get(self.beats, 0)

    def weight(self, at: float) -> float:
        """How strong a place is, from 1 at the bar line down."""
        within = round(at % self.beats, 4)
        if within == 0:
            return 1.0
        if within == self.middle:
            return 0.8
        if within % 1 == 0:
            return 0.65
        return 0.35 if abs(within / self.step - round(within / self.step)) < 0.01 else 0.12


@dataclass
class Track:
    role: str
    instrument: str
    notes: list[Note] = field(default_factory=list)


@dataclass
class Score:
    tracks: list[Track]
    bar_lines: list[int]
    length: int
    metre: Metre


def pick(rng: Random, odds: Mapping[T, float]) -> T:
    return rng.choices(list(odds), list(odds.values()))[0]


def pick_word(rng: Random, words: str) -> str:
    """A word that is written twice is twice as likely."""
    return rng.choice(words.split())


def repeat(notes: list[Note], period: float, length: float) -> list[Note]:
    starts = [turn * period for turn in range(int(length / period) + 1)]
    return [
        note._replace(at=start + note.at)
        for start in starts
        for note in notes
        if start + note.at < length - 0.01
    ]
