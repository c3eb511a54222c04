"""Kinds of music. Each text lists choices, and `-` leaves the part out."""

from dataclasses import dataclass, field

COMMON_METRES = {4: 86.0, 3: 5.0, 5: 3.5, 6: 3.0, 7: 2.5}
FREE_METRES = {4: 42.0, 3: 36.0, 2: 14.0, 5: 3.0, 6: 5.0}


@dataclass(frozen=True)
class Style:
    odds: float
    bpm: tuple[float, float]
    grooves: str
    basses: str = "kick eighths cells figure held free beats"
    chords: str = "held held eighths figure broken cells free beats"
    tunes: str = "cells cells cells figure running -"
    band: str = "band"
    hand_drums: float = 0.15
    syncopation: float = 0.3
    swing: float = 0.1
    triple: float = 0.04
    rubato: float = 0.0
    metres: dict[int, float] = field(default_factory=lambda: COMMON_METRES)


FOUR, TWO = {4: 1.0}, {2: 1.0}
CLUB_BASS, CLUB_CHORDS = (
    "off off figure running eighths free held",
    "held figure figure off broken broken free",
)
STYLES = (
    Style(10, (76, 175), "rock rock rock rock stomp funk"),
    Style(5, (90, 215), "rock rock rock stomp", chords="riff riff eighths held", band="heavy", triple=0.08),
    Style(
        7, (105, 205), "double-bass double-bass rock two-step blast half-time", chords="riff", band="heavy"
    ),
    Style(
        4,
        (85, 128),
        "funk funk rock",
        "free free cells kick",
        "free figure off held",
        syncopation=0.55,
        swing=0.3,
    ),
    Style(3, (105, 135), "four", "eighths eighths free cells", hand_drums=0.4, metres=FOUR),
    Style(13, (112, 150), "four", CLUB_BASS, CLUB_CHORDS, band="synths", hand_drums=0.3, metres=FOUR),
    Style(3, (150, 215), "four four rock", CLUB_BASS, CLUB_CHORDS, band="synths", metres=FOUR),
    Style(7, (84, 165), "rock rock breaks funk four", band="synths"),
    Style(4, (74, 106), "funk rock breaks", "kick kick held free", band="synths", swing=0.4, metres=FOUR),
    Style(4, (126, 160), "half-time", "kick held figure free", band="synths", metres=FOUR),
    Style(4, (125, 182), "breaks", "kick held figure free", CLUB_CHORDS, band="synths", metres=FOUR),
    Style(2, (68, 125), "one-drop rock", "cells free", "off", swing=0.4, metres=FOUR),
    Style(2, (128, 190), "fast-one-drop", "cells free", "weak", swing=0.4, metres=FOUR),
    Style(2, (86, 125), "dembow", "figure kick held", CLUB_CHORDS, band="synths", metres=FOUR),
    Style(
        0.7,
        (170, 196),
        "fast-dembow",
        "cells kick held",
        "cells weak held broken",
        band="synths",
        metres=FOUR,
    ),
    Style(
        2,
        (84, 138),
        "samba",
        "beats kick",
        "figure free",
        hand_drums=0.8,
        syncopation=0.5,
        triple=0,
        metres=TWO,
    ),
    Style(
        2,
        (108, 165),
        "bossa",
        "kick strong",
        "figure free",
        band="acoustic",
        syncopation=0.5,
        triple=0,
        metres=FOUR,
    ),
    Style(
        3, (110, 200), "salsa four", "kick figure", "figure free", hand_drums=1, syncopation=0.55, metres=FOUR
    ),
    Style(
        6,
        (96, 215),
        "jazz jazz -",
        "walk walk strong",
        "free free beats weak",
        band="acoustic",
        swing=1,
        triple=0,
        metres={4: 7.0, 3: 2.0, 5: 1.0, 6: 0.5},
    ),
    Style(3, (60, 150), "rock rock stomp", "walk eighths kick cells", triple=1),
    Style(3, (84, 140), "two-step march -", "beats", "off", band="acoustic", metres={2: 1.0, 4: 1.0}),
    Style(3, (120, 210), "rock - jazz", "strong", "weak", band="acoustic", syncopation=0.12, swing=0.3),
    Style(
        4,
        (84, 205),
        "- - rock jazz",
        "strong",
        "weak weak broken",
        band="acoustic",
        syncopation=0.05,
        metres={3: 1},
    ),
    Style(6, (60, 92), "rock rock funk -", "held kick strong", "held broken broken beats", triple=0.12),
    Style(4, (70, 165), "-", "held strong cells -", band="acoustic", rubato=0.3, metres=FREE_METRES),
    Style(
        10,
        (56, 215),
        "-",
        "held strong strong beats cells",
        "broken broken weak beats eighths held cells",
        "cells cells running",
        "piano",
        hand_drums=0,
        syncopation=0.02,
        swing=0,
        triple=0.2,
        rubato=1,
        metres=FREE_METRES,
    ),
    Style(
        3,
        (66, 165),
        "- - march",
        "held strong beats cells",
        "held held eighths broken weak cells",
        "cells cells running",
        "orchestra",
        hand_drums=0,
        syncopation=0.04,
        swing=0,
        triple=0.15,
        rubato=0.6,
        metres=FREE_METRES,
    ),
    Style(
        5,
        (78, 150),
        "rock funk funk samba samba bossa salsa jazz -",
        "-",
        "-",
        "-",
        hand_drums=0.45,
        swing=0.2,
    ),
)

# Instruments for the bass, the chords and the tune.
BANDS = {
    "band": (
        "bass bass bass synth",
        "guitar guitar piano keys strings driven brass",
        "voice voice voice wind any",
    ),
    "heavy": ("bass", "driven", "driven voice voice"),
    "synths": ("synth synth synth bass", "synth synth synth pad piano strings any", "synth synth voice any"),
    "acoustic": (
        "bass bass piano",
        "piano piano guitar guitar keys strings",
        "wind brass voice piano strings any",
    ),
    "piano": ("piano", "piano", "piano"),
    "orchestra": ("strings strings brass", "strings strings wind brass", "strings wind brass any"),
}
