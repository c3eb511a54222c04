"""Plays a track's notes, on a SoundFont or on a synthesiser."""

from functools import cache, lru_cache
from pathlib import Path
from random import Random

import numpy as np
import tinysoundfont

from . import drums, synths
from .score import Track
from .synths import RATE, Instrument, Samples
from .timing import Timing

PROGRAMS = {
    "piano": (0, 0, 0, 1, 2, 3),
    "keys": (4, 5, 6, 7, 11, 12, 16, 17, 18, 21, 23),
    "guitar": (24, 25, 25, 26, 27, 28, 46, 105),
    "driven": (27, 28, 29, 30),
    "bass": tuple(range(32, 40)),
    "strings": (40, 41, 42, 44, 45, 48, 48, 49, 50, 52),
    "brass": tuple(range(56, 64)),
    "wind": tuple(range(64, 80)),
    "any": tuple(range(112)),
}
KITS = (0, 0, 8, 16, 24, 25, 32, 40, 48)
LONGEST_NOTE = 4 * RATE


class SoundFont:
    def __init__(self, path: Path) -> None:
        self._synth = tinysoundfont.Synth(samplerate=RATE)
        self._font = self._synth.sfload(str(path))
        self.note = lru_cache(4000)(self._note)

    def _note(self, program: int, pitch: int, is_drum: bool) -> Samples:
        self._synth.program_select(0, self._font, 0, program, is_drum)
        self._synth.noteon(0, pitch, 100)
        stereo = np.frombuffer(self._synth.generate(2 * RATE if is_drum else LONGEST_NOTE), np.float32)
        self._synth.sounds_off()
        self._synth.generate(RATE // 10)
        return stereo[::2] + stereo[1::2]


def play(
    rng: Random, font: SoundFont, track: Track, timing: Timing, start: float, count: int, seed: int
) -> Samples:
    """`count` samples from the second `start` on. Tracks with one `seed` and instrument share its sound."""
    is_drums = track.role.endswith("drums")
    instrument = _kit(rng, font, track.instrument) if is_drums else _pitched(Random(seed), font, track)
    starts = timing.seconds([note.at for note in track.notes]) - start + rng.gauss(0, timing.looseness / 2)
    ends = timing.seconds([note.at + note.length for note in track.notes]) - start
    release = synths.decay(int(RATE * rng.choice((0.03, 0.06, 0.15, 0.5))), 1)
    release = np.linspace(1, 0, len(release), dtype=np.float32) ** 2
    pedal = Random(seed).choice((0, 0, 0.2, 0.6)) if track.instrument == "piano" else 0
    unevenness = timing.looseness * 16
    # A singer or a soloist is freer than the band.
    strays = rng.uniform(0.01, 0.035) if track.role == "tune" and rng.random() < 0.3 else timing.looseness
    out = np.zeros(count, np.float32)
    for note, begins, finishes in zip(track.notes, starts, ends, strict=True):
        if begins < -2 or begins * RATE >= count or rng.random() < timing.looseness * 2:
            continue
        held = min(int(max(finishes - begins + pedal, 0.03) * RATE), LONGEST_NOTE - len(release))
        sound = instrument(note.pitch, held + len(release)) * (
            note.velocity**1.5 * rng.lognormvariate(0, unevenness)
        )
        if not is_drums:
            sound[held:] *= release
        first = round((begins + rng.gauss(0, strays)) * RATE)
        sound = sound[max(-first, 0) : max(count - first, 0)]
        out[max(first, 0) : max(first, 0) + len(sound)] += sound
    return out


def _pitched(rng: Random, font: SoundFont, track: Track) -> Instrument:
    if track.instrument == "voice":
        octave, glide = rng.choice((0, 12, 12)), rng.choice((1, 2, 5))
        return lambda pitch, count: synths.syllable(rng, pitch - octave, count, glide)
    if track.instrument in ("synth", "pad"):
        own = Random(f"{rng.random()} {track.role}")
        whole = cache(synths.synthesiser(own, track.role == "bass", track.instrument == "pad"))
        return lambda pitch, count: whole(pitch, 1 << count.bit_length())[:count]
    program = rng.choice(PROGRAMS[track.instrument])
    return lambda pitch, count: font.note(program, pitch, False)[:count]


def _kit(rng: Random, font: SoundFont, kind: str) -> Instrument:
    @cache
    def drum(pitch: int) -> Samples:
        if kind == "machine" and rng.random() < 0.75:
            sound = synths.machine_drum(rng, pitch)
        else:
            sampled = font.note(rng.choice(KITS), pitch, True)
            places = np.arange(0, len(sampled), rng.uniform(0.8, 1.25))
            sound = np.interp(places, np.arange(len(sampled)), sampled).astype(np.float32)
            sound = sound * synths.decay(len(sound), 2 if pitch == drums.CRASH else rng.choice((0.1, 0.3, 1)))
        peak = float(np.abs(sound).max()) + 1e-9
        level = 1 if pitch in (drums.KICK, drums.SNARE, 40, drums.CLAP, *drums.TOMS) else 0.35
        audible = np.flatnonzero(np.abs(sound) >= peak / 300)
        return sound[: audible[-1] + 1 if len(audible) else 1] * (level * rng.lognormvariate(0, 0.4) / peak)

    return lambda pitch, _count: drum(pitch)
