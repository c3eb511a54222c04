"""Pitched parts: basses, chords and tunes, each for one section."""

from dataclasses import dataclass
from random import Random

from . import rhythms
from .harmony import Harmony
from .score import Metre, Note, repeat


@dataclass(frozen=True)
class Section:
    metre: Metre
    length: int
    harmony: Harmony
    bpm: float
    syncopation: float
    kicks: list[float]

    @property
    def fastest(self) -> float:
        return self.metre.step / (2 if self.bpm < (100 if self.metre.is_triple else 175) else 1)


def _places(rng: Random, kind: str, section: Section) -> list[float]:
    metre, length = section.metre, section.length
    period = metre.beats * rng.choice((1, 1, 2, 2, 4))
    match kind:
        case "held":
            return section.harmony.changes
        case "kick" if section.kicks:
            return section.kicks
        case "beats" | "walk":
            return rhythms.every(1, length)
        case "strong":
            return [at for at in rhythms.every(1, length) if metre.weight(at) > 0.7]
        case "weak":
            return [at for at in rhythms.every(1, length) if metre.weight(at) < 0.7]
        case "off":
            return rhythms.every(1, length, 1 - metre.step)
        case "eighths":
            return rhythms.every(metre.step, length)
        case "running":
            return rhythms.every(rng.choice((section.fastest, section.fastest, metre.step)), length)
        case "figure" if rng.random() < 0.15 and not metre.is_triple:
            # Dotted notes cross the beat until the phrase starts again.
            places = rhythms.every(rng.choice((0.75, 0.75, 1.5)), period)
        case "figure":
            places = rhythms.figure(rng, metre, period)
        case "cells":
            places = rhythms.from_cells(rng, metre, period, section.syncopation, section.fastest)
        case _:
            places = rhythms.weighted(rng, metre, period, rng.uniform(0.7, 2.5), section.syncopation)
    return [note.at for note in repeat([Note(at, 0, 0, 0) for at in places], period, length)]


def _timed(rng: Random, places: list[float], section: Section, is_short: bool) -> list[Note]:
    """Notes that have all but their pitch."""
    share = rng.choice((1, 1, 0.9, 0.7, 0.45))
    longest = rng.uniform(0.15, 0.5) if is_short else rng.choice((1, 2, 16, 16))
    accent = rng.uniform(0, 0.45)
    notes = []
    for at, following in zip(places, [*places[1:], section.length], strict=False):
        weight = max(section.metre.weight(at), min(following - at, 1) * 0.8)
        length = min((following - at) * share, 16 if places is section.harmony.changes else longest)
        notes.append(Note(at, length, 0, 1 - accent * (1 - weight)))
    return notes


def bass(rng: Random, kind: str, section: Section, lowest: int) -> list[Note]:
    metre, harmony = section.metre, section.harmony
    steps = rng.choice(((0,), (0,), (0, 0, 0, 7, 4), (0, 0, 2, 4, 6, 7, -1, 3)))
    shape = [rng.choice(steps) for _ in range(metre.beats * 12 * rng.choice((1, 2)))]
    if kind == "walk":
        shape = [rng.choice((1, 2, 2, 4, 4, 5, 7, -1)) for _ in range(section.length * 12)]
    jumps_octaves = kind == "eighths" and rng.random() < 0.25
    notes = []
    for note in _timed(rng, _places(rng, kind, section), section, kind == "off"):
        above = shape[round(note.at * 12) % len(shape)]
        if note.at in harmony.changes or note.at % metre.beats == 0:
            above = 0
        elif kind in ("strong", "beats") and len(steps) > 1:
            above = -3 if (note.at % metre.beats) in (metre.middle, 1, 3) else 0
        elif jumps_octaves:
            above = 7 * (note.at % 1 > 0)
        notes.append(note._replace(pitch=harmony.bass(note.at, lowest, above)))
    return notes


def chords(rng: Random, kind: str, section: Section) -> list[Note]:
    if kind == "riff":
        roots = bass(rng, rng.choice(("eighths", "running", "figure", "cells", "kick", "held")), section, 38)
        fifths = [
            note._replace(pitch=note.pitch + 7) for note in roots if note.length > 0.3 or note.velocity > 0.9
        ]
        return roots + fifths
    if kind == "broken":
        return _broken_chords(rng, section)
    lowest, size, strum = rng.randint(50, 66), rng.choice((3, 3, 4)), rng.choice((0, 0, 0.01, 0.02))
    is_short = kind in ("off", "weak") or rng.random() < 0.2
    return [
        note._replace(at=note.at + (index - 1) * strum, pitch=pitch)
        for note in _timed(rng, _places(rng, kind, section), section, is_short)
        for index, pitch in enumerate(section.harmony.chord(note.at, lowest, size))
    ]


def _broken_chords(rng: Random, section: Section) -> list[Note]:
    metre = section.metre
    step = rng.choice((metre.step, section.fastest, 1 if section.bpm > 140 else metre.step))
    per_bar = round(metre.beats / step)
    size = rng.choice(
        [3, *(size for size in (2, 3, 4, 4, 6, 8, 12, per_bar, per_bar) if per_bar % size == 0)]
    )
    rising, arch = list(range(size)), [min(index, size - index) for index in range(size)]
    shape = rng.choice((rising, arch, [0, 2, 1, 2] * size, [0, *rng.choices(range(1, 6), k=size)]))
    lowest, ring = rng.randint(43, 68), rng.choice((0.6, 1, 1, 3))
    notes = []
    for index, note in enumerate(_timed(rng, rhythms.every(step, section.length), section, False)):
        octave, place = divmod(shape[index % per_bar % size] % 7, 3)
        pitch = section.harmony.chord(note.at, lowest)[place] + 12 * octave
        notes.append(note._replace(pitch=pitch, length=step * ring))
    return notes


def tune(rng: Random, kind: str, section: Section) -> list[Note]:
    metre, harmony = section.metre, section.harmony
    phrase = metre.beats * rng.choice((2, 2, 4))
    places: list[float] = []
    for start in range(0, section.length, phrase):
        if start == 0 or rng.random() < 0.4:
            motif = _motif(rng, kind, section, phrase)
        places += [start + at for at in motif if start + at < section.length]
    centre = degree = rng.randint(7, 16)
    direction, notes = 1, []
    for note in _timed(rng, places, section, False):
        if rng.random() < 0.3 or (degree - centre) * direction > 6:
            direction = -direction
        degree += direction * rng.choice((1, 1, 1, 1, 2, 0, 3) if kind != "running" else (1, 1, 1, 1, 1, 2))
        is_in_chord = (degree - harmony.root(note.at)) % 7 in (0, 2, 4)
        if not is_in_chord and (metre.weight(note.at) > 0.6 or note.length > 0.9) and rng.random() < 0.8:
            degree += direction
        notes.append(note._replace(pitch=min(max(harmony.pitch(degree), 40), 98)))
    if rng.random() < 0.2:
        below = rng.choice((12, 9, 4))
        notes += [note._replace(pitch=note.pitch - below) for note in notes]
    return notes


def _motif(rng: Random, kind: str, section: Section, length: int) -> list[float]:
    if kind == "running":
        return rhythms.every(section.fastest, length)
    if kind == "figure":
        return rhythms.figure(rng, section.metre, length)
    places = rhythms.from_cells(rng, section.metre, length, section.syncopation, section.fastest)
    rest_from = length - rng.choice((0, 1, section.metre.beats - 0.1, section.metre.beats - 0.1))
    pickup = rng.choice(([], [], [length - 1.0], [length - section.metre.step]))
    return sorted({at for at in places if at < rest_from} | set(pickup)) or [0]
