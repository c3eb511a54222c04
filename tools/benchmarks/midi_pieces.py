"""Other people's MIDI files as pieces of music with known beats, played by FluidSynth."""

from pathlib import Path

import mido
import numpy as np

from .processes import call

FROM_SECOND, SECONDS = 10, 35
ALL_SOUND_OFF = 120


def render(midi: Path, soundfont: Path, sound: Path) -> bool:
    """Writes `sound`, and its beats beside it. False if it is unreadable, short, or out of its own time."""
    try:
        song = mido.MidiFile(midi, clip=True)
    except mido.KeySignatureError:
        return False
    kept = mido.MidiTrack()
    tick, second, tempo = 0, 0.0, 500_000
    ticks, seconds, notes, metres = [0], [0.0], [], {0: (4, 4)}
    for message in mido.merge_tracks(song.tracks):
        tick += message.time
        second += mido.tick2second(message.time, song.ticks_per_beat, tempo)
        ticks.append(tick)
        seconds.append(second)
        if second > FROM_SECOND + SECONDS + 1:
            break
        kept.append(message)
        if message.type == "set_tempo":
            tempo = message.tempo
        elif message.type == "time_signature":
            metres[tick] = (message.numerator, message.denominator)
        elif message.type == "note_on" and message.velocity:
            notes.append(tick / song.ticks_per_beat)
    if second < FROM_SECOND + SECONDS or abs(np.exp(2j * np.pi * 12 * np.array(notes)).mean()) < 0.2:
        return False

    rows = []
    for (start, (count, note)), end in zip(metres.items(), [*list(metres)[1:], tick], strict=True):
        # 6/8 and its like are counted in dotted quarters, and 7/8 and its like have no even beat.
        per_beat = 3 if note >= 8 else 1
        if end > start and count % per_beat:
            return False
        for index, at in enumerate(range(start, end, song.ticks_per_beat * 4 * per_beat // note)):
            time = np.interp(at, ticks, seconds) - FROM_SECOND
            if 0 <= time < SECONDS:
                rows.append(f"{time:.4f}\t{index % (count // per_beat) + 1}\n")
    sound.with_suffix(".beats").write_text("".join(rows))

    # FluidSynth plays for as long as any note is held.
    kept += [mido.Message("control_change", channel=channel, control=ALL_SOUND_OFF) for channel in range(16)]
    start_only, whole = sound.with_suffix(".mid"), sound.with_suffix(".whole.wav")
    mido.MidiFile(ticks_per_beat=song.ticks_per_beat, tracks=[kept]).save(start_only)
    play = ["fluidsynth", "-niq", "-o", "synth.dynamic-sample-loading=1", "-r", "22050", "-F", whole]
    call(*play, soundfont, start_only)
    cut = ["ffmpeg", "-v", "error", "-y", "-ss", str(FROM_SECOND), "-t", str(SECONDS), "-i", whole]
    call(*cut, "-ac", "1", sound)
    start_only.unlink()
    whole.unlink()
    return True
