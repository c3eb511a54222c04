"""Stems, the click and their buses, recorded from real sound servers. At 240 BPM a bar lasts a second."""

import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from support import stems
from support.binary import run, wait_for
from support.documents import ramp, save, tone, write_wav
from support.show import Operator, write_show
from support.sound import Machine
from support.stems import RATE, counting, stretches, write_floats
from support.stream import Listener

AUX = [f"aux{number}" for number in range(8)]
BUSES = {"main": [1, 2], "click": [3], "bass": [5], "keys": [8, 7]}
CROSSFADE = 240


def band_show(folder, port, songs, **settings):
    save(folder / "ramp.json", ramp(64))
    usual = {"bpm": 240, "clips": [{"motion": "ramp.json", "at": 0, "loop": True}]}
    return write_show(folder, [{"osc": port}], [usual | song for song in songs], **settings)


def eight_outputs(machine, server):
    """The device, and what starts a recording of it."""
    if server == "jack":
        machine.start_jack(outputs=8)
        return "jack:output", lambda: machine.record_jack(8)
    machine.start_pulseaudio(f"format=float32le rate=48000 channels=8 channel_map={','.join(AUX)}")
    return "pulseaudio:test", lambda: machine.record_pulseaudio(8, positions=AUX)


@pytest.mark.parametrize("server", ["jack", pytest.param("pulseaudio", marks=pytest.mark.idle)])
def test_each_stem_is_on_its_outputs_alone_and_on_the_sample_through_a_seek_a_vamp_and_a_song_change(
    cleanup, tmp_path, server
):
    machine, listener = Machine(cleanup), Listener(cleanup)
    device, record = eight_outputs(machine, server)
    # They are long enough to be played from the disk.
    files = {"audio": write_floats(tmp_path / "mix.wav", counting(30, 1, -1))}
    files["stems"] = [
        {"audio": write_floats(tmp_path / "bass.wav", counting(30, 0.5)), "bus": "Bass"},
        {"audio": write_floats(tmp_path / "keys.wav", counting(30, 0.25, -0.25)), "bus": "keys"},
    ]
    first = {"name": "a", "click": True, "count_in": 1, "vamps": [{"from": 84, "to": 88}], "end": 92}
    songs = [files | first | {"then": "continue"}, files | {"name": "b", "start": "0:10", "end": 42}]
    show = band_show(tmp_path, listener.port, songs, buses=BUSES, device=device)
    operator = Operator(cleanup, listener, "show", show, env=machine.env)
    finish = record()
    operator.send("/player/go")
    operator.until(lambda status: status.seconds > 0.2)
    operator.send("/player/seek", 20.5)
    wait_for(lambda: [frame.pip // 64 for frame in listener.frames()].count(84) > 64)
    operator.send("/player/go")
    operator.until(song="b", state="stopped")
    heard = finish()
    operator.quit()

    for output, scale in enumerate([1, -1, None, 0, 0.5, 0, -0.25, 0.25]):
        assert scale is None or np.array_equal(heard[:, output], scale * heard[:, 0]), output
    (start, _), sought, *laps, last_lap, second_song = stretches(heard[:, 0])
    assert start <= 0 and sought == (20.5 * RATE + CROSSFADE, 22 * RATE + 1)
    assert set(laps) <= {(21 * RATE + CROSSFADE, 22 * RATE + 1)}
    assert last_lap == (21 * RATE + CROSSFADE, 23 * RATE + 1)
    assert second_song == (10 * RATE + CROSSFADE, 10.5 * RATE + 1)
    clicks = np.flatnonzero(heard[:, 2] >= 0.3999)
    assert (clicks[:5] - np.flatnonzero(heard[:, 0])[0]).tolist() == [-48_000, -36_000, -24_000, -12_000, 0]
    assert clicks[-1] < np.flatnonzero(heard[:, 0] * stems.FULL_SCALE == 23 * RATE)[0]


@pytest.mark.idle
def test_a_disk_that_stalls_for_two_seconds_raises_an_alarm_and_is_not_heard(cleanup, tmp_path):
    machine, listener, shim = Machine(cleanup), Listener(cleanup), tmp_path / "stall.so"
    source = Path(stems.__file__).with_name("stalling_disk.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, source], check=True)
    machine.start_pulseaudio()
    song = {"audio": write_floats(tmp_path / "mix.wav", counting(30, 1)), "end": 28}
    env = machine.env | {"LD_PRELOAD": str(shim), "STALL": str(tmp_path / "stall")}
    operator = Operator(cleanup, listener, "show", band_show(tmp_path, listener.port, [song]), env=env)
    finish = machine.record_pulseaudio()
    operator.send("/player/go")
    operator.until(state="playing")
    (tmp_path / "stall").touch()
    time.sleep(2.4)
    (tmp_path / "stall").unlink()
    operator.until(state="stopped")
    assert [end for _, end in stretches(finish()[:, 0])] == [7 * RATE + 1]
    assert re.search("DISK: .* is too slow; the sound in memory lasts.*keeps up again", operator.quit(), re.S)


@pytest.mark.parametrize("command", ["check", "show"])
def test_a_bus_that_the_device_lacks_is_refused_whatever_channels_are_asked_for(cleanup, tmp_path, command):
    machine = Machine(cleanup)
    machine.start_jack(), machine.start_pulseaudio()
    show = band_show(tmp_path, 9, [{"click": True, "beats": 8}], buses={"click": [3]})
    for device in "jack:output", "pulseaudio:test":
        for flags in [], ["--device-channels", 4]:
            said = run(command, show, "--device", device, *flags, env=machine.env, status=2).stderr
            assert "line 2: the bus click is on output 3, and the audio output has 2" in said


def test_check_gives_the_loudness_that_ffmpeg_measures_and_warns_of_what_the_audience_would_hear(tmp_path):
    write_wav(tmp_path / "mix.wav", np.column_stack([tone(5), tone(5, hz=3000) / 2]))
    meter = [
        "ffmpeg",
        "-nostdin",
        "-i",
        tmp_path / "mix.wav",
        "-af",
        "volume=-3dB,ebur128",
        "-f",
        "null",
        "-",
    ]
    lufs = re.findall(r"I: +(\S+) LUFS", subprocess.run(meter, capture_output=True, text=True).stderr)[-1]
    loud = {"name": "loud", "stems": [{"audio": "mix.wav"}] * 3, "click": True, "click_bus": "ears"}
    songs = [{"audio": "mix.wav", "gain_db": -3, "click": True}, loud]
    done = run("check", band_show(tmp_path, 9, songs, buses={"ears": [2, 3]}, device="none"))
    assert f"on main: {lufs} LUFS, peak -9.0 dBFS" in done.stdout
    assert "the click is on the main bus" in done.stderr
    assert "the bus ears shares output 2 with the main bus" in done.stderr
    assert "loud clips on the bus main; lower gain_db by 3.5" in done.stderr


@pytest.mark.parametrize(
    ("song", "buses", "fault"),
    [
        ({"stems": [{"audio": "mix.wav", "bus": "clik"}]}, {"click": 3}, 'did you mean "click"?'),
        ({"bus": "subs"}, {}, "give it its outputs under [buses], as in subs = [3]"),
        ({}, {"main": [0, 1]}, "the bus main: must be from 1 to 256"),
        ({}, {"main": [1, 1]}, "has output 1 twice"),
        ({"start": 8, "end": "0:01"}, {}, "the song starts at 0:02.0 and ends at 0:01.0"),
        ({"start": "8"}, {}, 'expected a beat, or a time such as "1:02.5"'),
        ({"vamps": [{"from": 4, "to": 4}]}, {}, "must be greater than `from`"),
        ({"vamps": [{"from": 0, "to": 8}, {"from": 4, "to": 12}]}, {}, "starts inside the one at line"),
        ({"vamps": [{"from": 64, "to": 72}]}, {}, "outside the song, which has beats 0 to 20"),
    ],
)
def test_a_mistake_in_the_mix_or_the_form_is_named_with_its_line(tmp_path, song, buses, fault):
    write_wav(tmp_path / "mix.wav", tone(5))
    show = band_show(tmp_path, 9, [{"audio": "mix.wav"} | song], buses=buses, device="none")
    assert re.search(rf"show.toml: line \d+: .*{re.escape(fault)}", run("check", show, status=2).stderr)
