"""How well and how quickly beats are heard, beside librosa."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from . import rendered_pieces
from .beat_scores import Beats, Scores, overall, read_beats, score, truth_of
from .material import Material
from .processes import PLAYER, ROOT, call, cost

PUBLIC = ROOT.parent / "shared/public/beats"
MODELS = {"with BeatNet": ROOT / ".tools/beat-model", "without": Path("none")}
LIBROSA = ROOT / ".tools/librosa/bin/python", Path(__file__).with_name("librosa_beats.py")


def hear(song: Path, model: Path) -> tuple[Beats, str]:
    """Its beats, and the player's verdict on them."""
    with tempfile.TemporaryDirectory() as folder:
        beats = Path(folder, "found.beats")
        done = subprocess.run(
            [PLAYER, "beats", song, "--model", model, "--list", beats], capture_output=True, text=True
        )
        if "no beat here" in done.stderr:
            return read_beats(""), "no beat"
        done.check_returncode()
        return read_beats(beats.read_text()), done.stdout.split("verdict")[1].split("(")[0].strip()


def accuracy(material: Material) -> None:
    os.environ["PLAYER_CACHE"] = str(material.folder / "cache")
    sets = {name: rendered_pieces.pieces(name) for name in rendered_pieces.SETS}
    if PUBLIC.is_dir():
        sets["public"] = sorted(PUBLIC.glob("*.ogg"))
    for name, songs in sets.items():
        print(f"\n{f'{name}, {len(songs)} pieces':34}beat F  downbeat F  AMLt  error, ms")
        for label, model in MODELS.items():
            heard = [hear(song, model) for song in songs]
            scores = [score(truth_of(song), beats) for song, (beats, _) in zip(songs, heard, strict=True)]
            _print(f"player, {label}", scores)
            for verdict in ("sure", "fairly sure", "unsure", "no beat"):
                _print(
                    f"  {verdict}",
                    [it for it, (_, said) in zip(scores, heard, strict=True) if said == verdict],
                )
            _print(
                "  exact grids (lmms)",
                [it for it, song in zip(scores, songs, strict=True) if song.match("lmms_*")],
            )
        lines = call(*LIBROSA, *songs).splitlines()
        found = (Beats(np.array(line.split(), float), np.zeros(0)) for line in lines)
        _print(
            "librosa, which finds no bars",
            [score(truth_of(song), it) for song, it in zip(songs, found, strict=True)],
        )


def _print(label: str, scores: list[Scores]) -> None:
    if scores:
        print(
            "{:29}{:3}{:8.3f}{:12.3f}{:6.3f}{:11.1f}".format(label, len(scores), *overall(scores)), flush=True
        )


def speed(material: Material) -> None:
    """Stereo MP3s at 44.1 kHz, of one rendered piece again and again."""
    piece, cache = rendered_pieces.pieces("untuned")[0], material.folder / "cache"
    songs = {minutes: material.folder / f"{minutes}.mp3" for minutes in (4, 60)}
    for minutes, song in songs.items():
        call(
            *["ffmpeg", "-v", "error", "-stream_loop", "-1", "-i"],
            piece,
            "-t",
            60 * minutes,
            *["-ar", "44100", "-ac", "2", "-b:a", "192k"],
            song,
        )
    # Nothing can be kept under a file, so every run listens afresh.
    os.environ["PLAYER_CACHE"] = str(songs[4])
    for label, model in MODELS.items():
        short, long = (
            cost([PLAYER, "beats", song, "--model", model], 5 if minutes == 4 else 1)
            for minutes, song in songs.items()
        )
        print(f"player, {label:14}4 min {short.seconds:5.2f} s {short.megabytes:4.0f} MB", end="   ")
        print(f"60 min {long.seconds:5.1f} s {long.megabytes:4.0f} MB   x {long.seconds / short.seconds:.1f}")
    os.environ["PLAYER_CACHE"] = str(cache)
    call(PLAYER, "beats", songs[4], "--model", MODELS["with BeatNet"])
    for label, command in (
        ("player, cached", [PLAYER, "beats", songs[4], "--model", MODELS["with BeatNet"]]),
        ("librosa", [*LIBROSA, songs[4]]),
    ):
        again = cost(command, 3)
        print(f"{label:22}4 min {again.seconds:5.2f} s {again.megabytes:4.0f} MB")
