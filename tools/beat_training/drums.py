"""Drum parts. Pitches are those of General MIDI's kit."""

from random import Random

from . import rhythms
from .score import Metre, Note, pick_word, repeat

KICK, RIM, SNARE, CLAP, HAT, PEDAL, OPEN, CRASH, RIDE, BELL, SHAKER = (
    36,
    37,
    38,
    39,
    42,
    44,
    46,
    49,
    51,
    53,
    70,
)
TOMS = (50, 48, 47, 45, 43, 41)
HAND = (54, 56, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 73, 75, 76, 77, 82)
STRENGTH = {"X": 1.0, "x": 0.65, "o": 0.3}

# Sixteenths, repeated to fill four beats. Each voice takes one of its words, and `?` makes a line up.
BACKBEAT = "....X..."
HATS = "X.x. X.x. x.x. X... Xoxo ..X. x.X. x.xx"
GROOVES = {
    "rock": (
        "X....... X.......X.X..... X.....X.X....... X.X..... X.....X...X..... X..X....X.X..... X... ? ? ?",
        f"{BACKBEAT} {BACKBEAT} {BACKBEAT} {BACKBEAT} ....X.X.....X... ....X..o.o..X... ....X.......X..x",
        HATS,
    ),
    "stomp": ("X... X....... ?", f"X... . {BACKBEAT}", "X.x. X... ."),
    "two-step": ("X... X...X.x. X....x.. X...Xx..", "..X. ..X. ..X...X...X...XX ooXo", "X.x. X... ..x."),
    "double-bass": (
        "Xxxx Xxxx X.xx Xxx. X.X. ?",
        f"{BACKBEAT} {BACKBEAT} ..X. X... ........X.......",
        "X... X.x.",
    ),
    "blast": ("X.X. Xxxx", ".x.x X.x.", "X.x. X..."),
    "half-time": (
        "X............... X.....X......... X.........X...X. X..X............ ?",
        "........X.......",
        HATS,
    ),
    "funk": (
        "? ? X..X..X...X..... X.X.......XX.... X......X..X.....",
        f"{BACKBEAT} .o..X..o.o.oX..o ....X..x.x..X... ....X..o.o....X. ...X.....o..X...",
        "Xoxo X.x. xoXo x.xx",
    ),
    "four": (
        "X... X... X... X...X...X...X..x X...X...X...X.x.",
        f"{BACKBEAT} {BACKBEAT} . ?",
        "..X. ..X. xoXo x.X. .",
    ),
    "breaks": (
        "X.........X..... X.X.......X..... X.....X...X..... X.X.......XX.... ?",
        f"{BACKBEAT} ....X..o.o..X... ....X..x.x..X..x",
        HATS,
    ),
    "one-drop": ("....X... X... X.......", BACKBEAT, "x.X. xoXo x.xx"),
    "fast-one-drop": ("........X....... X....... ?", "........X.......", "x...X... x.o.X.o. x...X.x."),
    "dembow": ("X...", "...X..X. ...X..X. ...x..X....X..X.", "X.x. . xoxo"),
    "fast-dembow": ("X.......", "......X.....X...", "X... x.o. ."),
    "samba": (
        "x..oX..o x...X... X..x",
        "X..x..x...x..x.. x.x..x.x.x.xx.x. XooxXoox xoxXoxoX ?",
        "Xoox xooX ..X. x.xx",
    ),
    "bossa": (
        "X.....x.",
        "x.....x.....x.......x.....x..... ....x.....x.....x.....x.....x... ?",
        "X.x. x.o.X.o.",
    ),
    "salsa": (
        "......x.....X... X....... X...",
        "x.....x.....x.......x...x....... ....x.......x.x. ?",
        "X...x.x. X...",
    ),
    "jazz": ("o... . ?", ". ? ....x... ............x...", "x...X.x. x...X.x. x...X... x...X.x.x...X..."),
    "march": ("X... X.......", "X.xxX.x. X.xxXxxx x..xX... ..x. ?", ". X... ..x."),
}
# Which beats of a groove in four make a bar of another length.
BEAT_ORDERS = {
    2: ("01", "03"),
    3: ("011", "013", "021", "012"),
    5: ("01323", "01301", "01231"),
    6: ("022122", "013013", "012313"),
    7: ("0123013", "0123012"),
}


def groove(rng: Random, name: str, metre: Metre, length: int) -> list[Note]:
    kick, snare, cymbal = (pick_word(rng, words) for words in GROOVES[name])
    is_soft = name in ("samba", "bossa", "salsa", "one-drop", "fast-one-drop")
    snare_pitch = rng.choice((RIM, RIM, SNARE) if is_soft else (SNARE, SNARE, 40, 40, CLAP, RIM))
    cymbal_pitch = RIDE if name == "jazz" else rng.choice((HAT, HAT, HAT, HAT, OPEN, RIDE, BELL, SHAKER, 54))
    lines = [(KICK, kick), (snare_pitch, snare), (cymbal_pitch, cymbal)]
    if name in ("jazz", "bossa") or rng.random() < 0.1:
        lines.append((PEDAL, BACKBEAT))
    if name == "four" and rng.random() < 0.6:
        lines.append((OPEN, "..x."))
    order = rng.choice(BEAT_ORDERS.get(metre.beats, ("0123",)))
    bars = rng.choice((1, 2, 2, 4))
    notes = []
    for pitch, line in lines:
        if line != "?":
            notes += _written(pitch, line, order, metre, bars)
        elif pitch == KICK:
            free = rhythms.weighted(rng, metre, metre.beats * bars, rng.uniform(0.5, 1.2), 0.45)
            taken = {note.at for note in _written(SNARE, snare.replace("?", "."), order, metre, bars)}
            notes += [Note(at, 1, KICK, 0.4 if name == "jazz" else 0.95) for at in {0, *free} - taken]
        else:
            free = rhythms.weighted(rng, metre, metre.beats * bars, 0.9, 0.7)
            notes += [Note(at, 1, pitch, rng.uniform(0.3, 0.8)) for at in free]
    return repeat(notes, metre.beats * bars, length)


def _written(pitch: int, line: str, order: str, metre: Metre, bars: int) -> list[Note]:
    within = (0, 1 / 3, 2 / 3, None) if metre.is_triple else (0, 0.25, 0.5, 0.75)
    is_filled = metre.is_triple and line in ("X.x.", "x.x.")
    notes = []
    for beat in range(metre.beats * bars):
        source = beat // metre.beats * 16 + int(order[beat % metre.beats]) * 4
        for step, offset in enumerate(within):
            mark = "x" if is_filled and step == 1 else line[(source + step) % len(line)]
            if mark != "." and offset is not None:
                notes.append(Note(beat + offset, 1, pitch, STRENGTH[mark]))
    return notes


def varied(rng: Random, notes: list[Note], metre: Metre, length: int) -> list[Note]:
    """A drummer leaves strokes out and adds others."""
    freedom, places = rng.uniform(0.03, 0.25), rhythms.every(metre.step / 2, length)
    kept = [note for note in notes if rng.random() > freedom * (1.3 - note.velocity)]
    added = (at for at in places if rng.random() < freedom * 0.7)
    return kept + [
        Note(at, 1, rng.choice((KICK, SNARE, SNARE, OPEN, *TOMS[:2])), rng.uniform(0.2, 0.9)) for at in added
    ]


def hand_drums(rng: Random, metre: Metre, length: int) -> list[Note]:
    notes = []
    for _ in range(rng.randint(1, 3)):
        period = rng.choice((1, metre.beats, metre.beats, 2 * metre.beats))
        pitches = rng.sample(HAND + TOMS, rng.randint(1, 3))
        accents = rhythms.figure(rng, metre, period) if rng.random() < 0.6 else rhythms.every(1, period)
        line = [Note(at, 1, rng.choice(pitches), rng.uniform(0.6, 1)) for at in accents]
        if rng.random() < 0.5:
            between = rhythms.every(metre.step / rng.choice((1, 2)), period)
            line += [Note(at, 1, pitches[0], rng.uniform(0.2, 0.5)) for at in between if at not in accents]
        notes += repeat(line, period, length)
    return notes


def with_fill(rng: Random, notes: list[Note], metre: Metre, end: int) -> list[Note]:
    start = end - rng.choice((1, 1, 2, 2, metre.beats))
    places = rhythms.every(rng.choice((metre.step, metre.step / 2, metre.step / 2, 1 / 3)), end, start)
    drums = rng.choice(((SNARE,), (SNARE, *TOMS), TOMS, (KICK,)))
    fill = [
        Note(at, 1, drums[index * len(drums) // len(places)], rng.uniform(0.6, 1))
        for index, at in enumerate(places)
        if rng.random() < 0.85
    ]
    keeps_kick = rng.random() < 0.5
    return [
        note for note in notes if not start <= note.at < end or (keeps_kick and note.pitch == KICK)
    ] + fill
