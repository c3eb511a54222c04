"""Songs that are played on the beats that are heard in them."""

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage
from support.binary import refusal, run
from support.documents import ramp, save, tone, write_wav
from support.show import Operator, rehearsed, write_show
from support.songs import band, steady, write_song
from support.stream import Listener

BEATS = steady(140, 48, 0.3)
OUTPUTS = [{"osc": 9640, "map": [{"address": "/bar", "channel": "@bar_phase"}]}]
CLIPS = [{"motion": "ramp.json", "at": 0, "loop": True}]


@pytest.fixture
def folder(tmp_path):
    write_song(tmp_path / "waltz.wav", band(BEATS, 3))
    save(tmp_path / "ramp.json", ramp(64))
    return tmp_path


def bar_lines(folder, **keys):
    """The seconds of the song at which the phase of the bar goes back to 0."""
    show = write_show(folder, OUTPUTS, [{"audio": "waltz.wav", "find_beats": True, **keys, "clips": CLIPS}])
    times, phases = np.array(
        [(it[0], *OscMessage(it[3]).params) for it in rehearsed(show) if it[2] == "/bar"]
    ).T
    return (times - times[0])[1:][np.diff(phases) < 0]


@pytest.mark.parametrize(
    ("keys", "lines"),
    [
        ({}, BEATS[:-1:3]),
        ({"beats_per_bar": 4}, BEATS[:-1:4]),
        ({"half": True}, BEATS[:-1:6]),
        ({"shift": 1, "tempo_hint": 135}, BEATS[1:-1:3]),
    ],
)
def test_a_show_keeps_the_bars_that_are_heard(folder, keys, lines):
    assert bar_lines(folder, **keys)[: len(lines)] == pytest.approx(lines, abs=0.002)


def test_the_flag_plays_on_the_songs_beats_and_is_suggested_without_it(folder):
    flags = "--motion", folder / "ramp.json", "--audio", folder / "waltz.wav", "--device", "none"
    flags += "--loop", "--start", 20.5
    assert "tempo: 140 BPM, beat 0 at 0:00.3" in run(*flags, "--find-beats").stderr.replace(
        "0:00.299", "0:00.3"
    )
    assert "tempo: 70 BPM" in run(*flags, "--find-beats", "--half").stderr
    said = run(*flags).stderr
    assert "tempo: 120 BPM" in said and "--find-beats hears" in said


def test_a_later_song_is_heard_while_the_first_plays(cleanup, folder):
    listener = Listener(cleanup)
    songs = [{"bpm": 200, "beats": 8, "then": "continue"}, {"audio": "waltz.wav", "find_beats": True}]
    show = write_show(folder, [{"osc": listener.address}], [{**it, "clips": CLIPS} for it in songs])
    operator = Operator(cleanup, listener, "show", show, "--device", "none", "--go")
    assert operator.until(lambda status: abs(status.bpm - 140) < 0.01).state == "playing"
    assert "warning" not in operator.quit()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"audio": "waltz.wav", "find_beats": True, "bpm": 99}, "takes the place of"),
        ({"find_beats": True}, "add audio"),
        ({"bpm": 99, "tempo_hint": 99}, "add find_beats = true"),
        ({"bpm": 99, "half": True}, "change the bpm"),
        ({"audio": "waltz.wav", "find_beats": True, "half": True, "double": True}, "either half or double"),
        ({"audio": "waltz.wav", "find_beats": True, "tempo_hint": 9}, "from 40 to 240"),
        ({"audio": "hum.wav", "find_beats": True}, "hum.wav: no beat here"),
        ({"audio": "waltz.wav", "beat_map": "waltz.wav"}, "find_beats = true in a show"),
    ],
)
def test_keys_that_cannot_work_are_refused_with_their_line(folder, keys, cause):
    write_wav(folder / "hum.wav", tone(5))
    done = run("check", write_show(folder, OUTPUTS, [{**keys, "clips": CLIPS}]), status=2)
    assert cause in done.stdout + done.stderr and "line " in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        (["--find-beats"], "--audio"),
        (["--audio", "a", "--find-beats", "--bpm", 99], "cannot be used with"),
        (["--audio", "a", "--find-beats", "--beat-map", "b"], "cannot be used with"),
        (["--audio", "a", "--tempo-hint", 99], "--find-beats"),
        (["--bpm", 99, "--half"], "--find-beats"),
        (["--track", "a"], "--beat-map"),
    ],
)
def test_flags_that_would_do_nothing_are_refused(flags, wanted):
    assert wanted in refusal("--motion", "dance.json", *flags)
