"""Puts parts together into a piece of sections."""

from random import Random

from . import drums, parts
from .harmony import SCALES, progression
from .score import Metre, Note, Score, Track, pick, pick_word
from .styles import BANDS, Style


def compose(rng: Random, style: Style, bpm: float, least_beats: float) -> Score:
    metre = Metre(pick(rng, style.metres), rng.random() < style.triple and bpm < 170)
    bass, chords, tune = BANDS[style.band]
    instruments = {"bass": bass, "chords": chords, "more chords": chords, "tune": tune}
    tracks = {role: Track(role, pick_word(rng, words)) for role, words in instruments.items()}
    tracks["drums"] = Track("drums", "machine" if style.band == "synths" or rng.random() < 0.1 else "kit")
    tracks["hand drums"] = Track("hand drums", "kit")
    tonic, scale = rng.randrange(12), rng.choice(SCALES)
    score = Score(list(tracks.values()), [], 0, metre)
    kinds: dict[str, str] = {}
    while score.length < least_beats:
        bars = pick(rng, {4: 5, 8: 5, 2: 0.7, 6: 0.3})
        length = bars * metre.beats
        kinds = {
            role: kinds[role] if kinds and rng.random() < 0.55 else new
            for role, new in _kinds(rng, style).items()
        }
        beat = [] if kinds["drums"] == "-" else drums.groove(rng, kinds["drums"], metre, length)
        harmony = progression(rng, tonic, scale, metre, bars, style.syncopation)
        kicks = sorted({note.at for note in beat if note.pitch == drums.KICK})
        section = parts.Section(metre, length, harmony, bpm, style.syncopation * rng.uniform(0, 1.6), kicks)
        played = _thin_out(rng, _write(rng, kinds, section, beat), length)
        # Now and then a bar is cut short, so that bars are heard and not merely counted.
        length -= 2 if metre.beats >= 4 and rng.random() < 0.03 else 0
        loudness = rng.uniform(0.5 if style.rubato else 0.8, 1)
        for role, notes in played.items():
            tracks[role].notes += [
                note._replace(at=score.length + note.at, velocity=note.velocity * loudness)
                for note in notes
                if note.at < length
            ]
        score.bar_lines += range(score.length, score.length + length, metre.beats)
        score.length += length
    return score


def _kinds(rng: Random, style: Style) -> dict[str, str]:
    groove = pick_word(rng, style.grooves)
    has_hand_drums = rng.random() < style.hand_drums or groove == style.chords == "-"
    second = "held held broken " + style.chords if style.chords != "-" and style.band != "piano" else "-"
    return {
        "drums": groove,
        "hand drums": "any" if has_hand_drums else "-",
        "bass": pick_word(rng, style.basses),
        "chords": pick_word(rng, style.chords),
        "more chords": pick_word(rng, second) if rng.random() < 0.5 else "-",
        "tune": pick_word(rng, style.tunes),
    }


def _write(
    rng: Random, kinds: dict[str, str], section: parts.Section, beat: list[Note]
) -> dict[str, list[Note]]:
    metre, length = section.metre, section.length
    if beat:
        if rng.random() < 0.35:
            beat = drums.varied(rng, beat, metre, length)
        for end in range(length, 0, -metre.beats * rng.choice((2, 4, 4, 8))):
            if rng.random() < 0.5:
                beat = drums.with_fill(rng, beat, metre, end)
        crashes = range(0, length, metre.beats * rng.choice((1, 2, 4, 4, 8, 8)))
        beat += [Note(at, 4, drums.CRASH, 0.8) for at in crashes if rng.random() < 0.5]
    played = {"drums": beat}
    for role, kind in kinds.items():
        if kind == "-" or role == "drums":
            continue
        if role == "hand drums":
            played[role] = drums.hand_drums(rng, metre, length)
        elif role == "bass":
            played[role] = parts.bass(rng, kind, section, rng.randint(28, 40))
        else:
            played[role] = (parts.tune if role == "tune" else parts.chords)(rng, kind, section)
    return {role: notes for role, notes in played.items() if notes}


def _thin_out(rng: Random, played: dict[str, list[Note]], length: int) -> dict[str, list[Note]]:
    """Intros and breaks leave parts out, and a band may stop before a new section."""
    kept = rng.choice((1, 1, 1, 0.85, 0.6, 0.4))
    thinned = {role: notes for role, notes in played.items() if rng.random() < kept} or played
    if "drums" in thinned and len(thinned) > 1 and rng.random() < 0.15:
        dropped = rng.choice(
            ((drums.KICK,), (drums.SNARE, drums.CLAP, 40), (drums.KICK, drums.SNARE, drums.CLAP, 40))
        )
        thinned["drums"] = [note for note in thinned["drums"] if note.pitch not in dropped]
    stop = length - rng.choice((0.9, 1.9, 3.9)) if rng.random() < 0.15 else length
    return {
        role: [note for note in notes if note.at < stop or role == "tune"] for role, notes in thinned.items()
    }
