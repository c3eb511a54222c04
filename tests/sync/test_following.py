"""Following other programs' timecode and beats, and taking their MIDI. The benchmark measures how closely."""

import re
import subprocess
import time

import numpy as np
import pytest
from support import clocks, ltc
from support.binary import refusal, run, spawn, wait_for
from support.clocks import feed, ramp_show
from support.dancer import write_take
from support.desk import Desk
from support.documents import ramp, save
from support.show import Operator
from support.songs import band, steady, write_song
from support.sound import Machine
from support.stream import Listener, free_port

SET = [{"name": name, "beats": 200, "timecode": f"0{hour}:00:00:00"} for hour, name in enumerate("abc", 1)]


@pytest.fixture
def machine(cleanup):
    machine = Machine(cleanup)
    machine.start_jack()
    return machine


def test_noisy_ltc_from_libltc_chooses_the_song_and_the_place_until_it_stops(cleanup, tmp_path, machine):
    listener, parts = (
        Listener(cleanup),
        [ltc.encode(start, 2, 1.001) for start in [(3, 0, 20, 0), (1, 0, 40, 0)]],
    )
    desk = Desk(cleanup, machine.env, [ltc.with_noise(np.concatenate(parts), 20)])
    show = ramp_show(tmp_path, [{"osc": listener.port}], SET, freewheel_ms=500)
    operator = Operator(cleanup, listener, "show", show, "--follow", "ltc:jack:input:1", env=machine.env)
    feed(machine, "desk:sound_0", [])
    desk.play()
    operator.until(lambda status: 20 < status.seconds < 22.5, song="c", state="playing")
    assert abs(operator.until(song="a", state="paused").seconds - 42.5) < 0.2
    listed = run("devices", env=machine.env).stdout
    assert all(
        it in listed for it in ["audio-in  jack:input", "midi-in   desk:midi_out", "midi-out  desk:midi_in"]
    )
    assert "LTC from jack:input: locked" in operator.quit()


def test_mtc_locates_and_then_runs(cleanup, tmp_path, machine):
    def piece(quarter):
        seconds, frames = divmod(10 * 30 + quarter // 8 * 2, 30)
        value = [frames, seconds, 0, 0x62][quarter % 8 // 2]
        return 1 + quarter / 120, [0xF1, quarter % 8 << 4 | (value >> 4 if quarter % 2 else value & 15)]

    located = (0, [0xF0, 0x7F, 0x7F, 1, 1, 0x62, 0, 10, 0, 0xF7])
    listener, desk = Listener(cleanup), Desk(cleanup, machine.env, midi=[located, *map(piece, range(240))])
    show = ramp_show(tmp_path, [{"osc": listener.port}], SET, follow="mtc:desk")
    operator = Operator(cleanup, listener, "show", show, env=machine.env)
    wait_for(lambda: "   desk:midi_out" in machine.ask("jack_lsp", "-c"))
    desk.play()
    operator.until(song="b", state="paused", seconds=10)
    operator.until(lambda status: 10.5 < status.seconds < 12, song="b", state="playing")
    operator.quit()


def test_a_motion_runs_on_midi_clock_and_stops_with_it(cleanup, tmp_path, machine):
    listener, messages = Listener(cleanup), [*clocks.midi_clock(180, 6, 0.002), (2.5, [0xFC])]
    desk, motion = Desk(cleanup, machine.env, midi=messages), save(tmp_path / "m.json", ramp(64))
    flags = "--motion", motion, "--osc", listener.port, "--follow", "midi-clock:desk"
    operator = Operator(cleanup, listener, *flags, env=machine.env)
    wait_for(lambda: "   desk:midi_out" in machine.ask("jack_lsp", "-c"))
    desk.play()
    operator.until(lambda status: abs(status.bpm - 180) < 3)
    assert abs(operator.until(lambda status: status.pip > 64, state="paused").pip / 64 - 6) < 0.9
    pips = [frame.pip for frame in listener.frames()]
    assert pips == sorted(pips)
    operator.quit()


def test_midi_operates_the_show_and_a_port_that_was_unplugged_is_taken_up_again(cleanup, tmp_path, machine):
    listener, rules = (
        Listener(cleanup),
        [{"program": "any", "command": "song {}"}, {"note": 36, "command": "go"}],
    )
    show = ramp_show(
        tmp_path, [{"osc": listener.port}], SET, midi_inputs=[{"port": "desk", "msc": 3, "map": rules}]
    )
    operator = Operator(cleanup, listener, "show", show, env=machine.env)
    for messages, song in ([[0xC0, 1], [0x90, 36, 90]], "b"), ([b"\xf0\x7f\x03\x02\x10\x013\xf7"], "c"):
        desk = Desk(cleanup, machine.env, midi=[(0, message) for message in messages])
        wait_for(lambda: "   desk:midi_out" in machine.ask("jack_lsp", "-c"))
        desk.play()
        operator.until(song=song, state="playing")
        desk.finish()
    operator.quit()


def test_a_dancer_idles_until_music_is_heard_and_then_dances_the_takes_to_it(cleanup, tmp_path):
    machine, listener = Machine(cleanup), Listener(cleanup, port=9640)
    machine.start_pulseaudio()
    song, take = (
        write_song(tmp_path / "song.wav", band(steady(132, 60))),
        write_take(tmp_path / "takes/salsa.bvh"),
    )
    flags = "--follow", "audio:test.monitor", "--takes", take.parent, "--web", free_port(1)
    operator = Operator(cleanup, listener, "dance", *flags, env=machine.env)
    # Other tests may be sending to the usual port too.
    idle = operator.until(lambda status: status.pip > 128, song="live", bpm=120, state="playing")
    spawn(cleanup, ["paplay", song], env=machine.env, stderr=subprocess.DEVNULL)
    heard = operator.until(lambda status: abs(status.bpm - 132) < 2, song="live").pip
    operator.until(lambda status: status.pip > heard + 13 * 64, song="live")
    assert "the music on test.monitor: locked" in operator.quit()
    frames = [it for it in listener.frames() if it.run == idle.run]
    pips, steps = [it.pip for it in frames], np.abs(np.diff([it.values for it in frames], axis=0))
    assert pips == sorted(pips) and 0 < 2 * steps[: idle.pip].mean() < steps[-100:].mean()


def test_taps_start_the_dance_and_the_corrections_change_its_tempo(cleanup, tmp_path):
    listener, motion = Listener(cleanup), save(tmp_path / "m.json", ramp(64))
    operator = Operator(cleanup, listener, "--motion", motion, "--osc", listener.port, "--follow", "tap")
    operator.until(state="paused")
    for _ in range(4):
        operator.send("/player/tap")
        time.sleep(0.4)
    operator.until(lambda status: 130 < status.bpm < 165, state="playing")
    operator.send("/player/half")
    operator.until(lambda status: 65 < status.bpm < 83)
    operator.quit()


@pytest.mark.parametrize("leads", [False, True])
def test_it_follows_and_leads_another_programs_link_session(cleanup, tmp_path, leads):
    poses, session = clocks.link_session(cleanup, tmp_path, leads)
    wait_for(lambda: round(session[-1][1]) == 97 and len(poses) > 50)
    wait_for(lambda: abs(np.median(clocks.off_the_session(poses[-50:], session))) < 0.005)


def test_what_cannot_be_followed_is_refused(tmp_path):
    assert "timecode has no beats" in refusal("dance", "--follow", "mtc:x")
    assert "leave the song out" in refusal("dance", "song.wav", "--follow", "tap")
    show = ramp_show(tmp_path, [{"osc": 9640}], [{"beats": 8}, {"beats": 8}])
    assert "no timecode can choose Song 2" in refusal("show", show, "--follow", "mtc:x")


def test_check_warns_of_a_midi_command_that_names_nothing_and_keeps_a_start_in_beats(tmp_path):
    commands = "song 9", "queue chrous", "launch nobody x", "launch main clpa", "song 1"
    inputs = [{"port": "x", "map": [{"note": 1, "command": command} for command in commands]}]
    show = ramp_show(tmp_path, [{"osc": 9640}], [{"start": 32, "end": 48, "beats": 64}], midi_inputs=inputs)
    done = run("check", show, "--follow", "tap")
    assert re.findall(r"has no such (\w+)", done.stderr) == ["song", "section", "rig", "clip"]
    assert "0:08.0, following taps" in done.stdout
