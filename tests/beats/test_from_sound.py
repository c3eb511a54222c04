"""`player beats SONG`, with BeatNet's weights and without."""

import subprocess

import numpy as np
import pytest
from beats.hearing import WHEELS, Heard
from support.binary import refusal
from support.songs import RATE, band, note, steady, write_song

pytestmark = pytest.mark.parametrize("model", ["none", WHEELS], ids=["built-in", "beatnet"])


@pytest.mark.parametrize(("bpm", "per_bar"), [(128, 4), (97.3, 4), (150, 3), (111.11, 3)])
def test_a_steady_song_gets_one_exact_grid_and_its_metre(tmp_path, model, bpm, per_bar):
    beats = steady(bpm, 30 * per_bar, 0.317)
    heard = Heard(write_song(tmp_path / "song.wav", band(beats, per_bar)), model=model)
    assert heard.errors(beats[:-1]).max() < 2
    assert heard.places_at(beats[:-1]) == [*range(1, per_bar + 1)] * 30
    (tempo,) = heard.lines("tempo")
    assert tempo.endswith("steady") and float(tempo.split()[0]) == pytest.approx(bpm, abs=0.01)
    assert heard.lines("verdict")[0].startswith("sure") and heard.warned == ""


@pytest.mark.parametrize(
    "tempi",
    [np.linspace(100, 135, 96), np.repeat([110, 138], 48), 120 + 4 * np.sin(np.arange(96) / 6)],
    ids=["ramp", "step", "drift"],
)
def test_a_changing_tempo_is_followed(tmp_path, model, tempi):
    beats = 0.2 + np.concatenate(([0], np.cumsum(60 / tempi)))
    heard = Heard(write_song(tmp_path / "song.wav", band(beats)), model=model)
    errors = heard.errors(beats[:-1])
    assert np.median(errors) < 2 and errors.max() < 15
    assert heard.places_at(beats[:-1]) == [1, 2, 3, 4] * 24


def test_the_grid_is_carried_back_through_an_intro_and_across_a_break(tmp_path, model):
    beats = steady(120, 128, 0.25)
    samples = band(beats)
    samples[: int(beats[24] * RATE)] = samples[int(beats[72] * RATE) : int(beats[88] * RATE)] = 0
    swell = 0.1 * note(57, 12) * np.hanning(12 * RATE)
    samples[: len(swell)] += swell
    heard = Heard(write_song(tmp_path / "song.wav", samples), model=model)
    assert heard.errors(beats[:-1]).max() < 2
    assert heard.places_at(beats[:-1]) == [1, 2, 3, 4] * 32
    intro, pause = heard.lines("listen")
    assert intro.startswith("to bars 1 to 6,") and "carried" in intro
    assert pause.startswith("to bars 19 to 22,")
    assert heard.lines("section")[0].startswith("intro")


def test_sections_are_found_with_their_energy_and_their_repeats(tmp_path, model):
    song = band(steady(124, 160), is_chorus=lambda bar: bar // 8 in (1, 3, 4))
    found = Heard(write_song(tmp_path / "song.wav", song), model=model).lines("section")
    assert [line.split(",")[0] for line in found] == [
        "A1: beat 0",
        "B1: beat 32",
        "A2: beat 64",
        "B2: beat 96",
    ]
    assert [line.partition("repeats ")[2] for line in found] == ["", "", "A1", "B1"]
    verse, chorus = (float(line.split("energy ")[1]) for line in found[:2])
    assert verse < 0.8 and chorus > 0.95


TALK = """The doors open at seven, and the band needs the stage cleared well before then. Has anybody seen the
spare cable? It was under the desk this morning, unless somebody took it for the other room. We could ask at
the front, I suppose, although they were not very helpful yesterday about the missing lamp. Never mind."""


def speech(path):
    subprocess.run(["espeak-ng", "-w", path, TALK], check=True)
    return path


BEATLESS = {
    "silence": lambda path: write_song(path, np.zeros(20 * RATE)),
    "noise": lambda path: write_song(path, np.random.default_rng(0).normal(0, 0.1, 20 * RATE)),
    "drone": lambda path: write_song(path, 0.2 * note(45, 20)),
    "instant": lambda path: write_song(path, np.ones(9) / 2),
    "speech": speech,
}


@pytest.mark.parametrize("kind", BEATLESS)
def test_sound_with_no_beat_is_told_so_and_nothing_is_written(tmp_path, model, kind):
    song = BEATLESS[kind](tmp_path / "sound.wav")
    assert "sound.wav: no beat here" in refusal("beats", song, "--model", model, "--list", tmp_path / "a")
    assert not (tmp_path / "a").exists()


def test_loudness_makes_no_difference(tmp_path, model):
    beats = steady(104, 64, 0.4)
    for level in (1, 0.01):
        heard = Heard(write_song(tmp_path / "song.wav", level * band(beats)), model=model)
        assert heard.errors(beats[:-1]).max() < 2


@pytest.mark.parametrize(
    ("name", "flags", "delay"),
    [
        ("a.mp3", [], 0),
        ("bare.mp3", ["-write_xing", "0"], 1105 / RATE),
        ("a.m4a", [], 0),
        ("a.ogg", ["-ar", "48000"], 0),
    ],
)
def test_beats_are_where_playback_has_them_in_every_format(tmp_path, model, name, flags, delay):
    beats = steady(122, 64, 0.4)
    wav = write_song(tmp_path / "song.wav", band(beats))
    subprocess.run(["ffmpeg", "-v", "error", "-i", wav, "-ac", "2", *flags, tmp_path / name], check=True)
    assert Heard(tmp_path / name, model=model).errors(beats[:-1] + delay).max() < 2
