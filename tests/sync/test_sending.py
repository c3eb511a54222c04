"""Timecode and MIDI clock as other programs read them, beside the song's own samples."""

import time

import mido
import numpy as np
import pytest
from support import ltc, stems
from support.binary import refusal, run, wait_for
from support.clocks import ramp_show
from support.desk import Desk
from support.held_thread import held_inside
from support.show import Operator
from support.sound import Machine
from support.stems import RATE, counting, write_floats
from support.stream import Listener


@pytest.mark.parametrize("fps", ltc.RATES)
def test_libltc_reads_every_frame_with_its_edge_on_the_songs_sample(cleanup, tmp_path, fps):
    machine, listener, lead = Machine(cleanup), Listener(cleanup), 0.01 * (fps == 25)
    machine.start_jack()
    song = {"audio": write_floats(tmp_path / "song.wav", counting(12, 1)), "timecode": "01:00:50:00"}
    keys = {"buses": {"main": [1], "timecode": [2]}, "timecode_fps": fps, "ltc_lead_ms": 1000 * lead}
    show = ramp_show(tmp_path, [{"osc": listener.port}], [song], device="jack:output", **keys)
    operator = Operator(cleanup, listener, "show", show, env=machine.env)
    finish = machine.record_jack(2)
    operator.send("/player/go")
    operator.until(lambda status: status.seconds > 0.4)
    operator.send("/player/seek", 9.51)
    operator.until(lambda status: status.seconds > 10.5)
    heard = finish()
    operator.quit()

    sung, frames = heard[:, 0].astype(float) * stems.FULL_SCALE - 1, ltc.decode(heard[:, 1])
    places = np.array(
        [ltc.seconds_of(label, fps) - ltc.seconds_of((1, 0, 50, 0), fps) for label, _, _ in frames]
    )
    assert {is_drop for _, is_drop, _ in frames} == {fps == "29.97df"} and places[-1] > 10.4
    assert np.count_nonzero(np.round(np.diff(places) * ltc.RATES[fps]) != 1) == 1 and places[0] < 0.05
    edges, errors = np.flatnonzero(np.diff(heard[:, 1] > 0)), []
    for place, (_, _, start) in zip(places, frames, strict=True):
        edge = edges[np.abs(edges - start).argmin()]
        before, after = heard[edge : edge + 2, 1]
        there = sung[edge + round(lead * RATE) :][:2]
        if there[1] - there[0] == 1:
            errors.append(there[0] + before / (before - after) - place * RATE)
    # For the first frame after the jump, libltc's guess of the start may be nearer to another edge.
    assert np.count_nonzero(np.abs(errors) < 0.5) >= len(errors) - 1 > len(frames) - 5


def test_midi_clock_and_mtc_say_where_the_song_is_and_the_port_is_taken_up_again(cleanup, tmp_path):
    machine, listener = Machine(cleanup), Listener(cleanup)
    machine.start_jack()
    outputs = [{"osc": listener.port}, {"midi": "DESK:midi", "send": ["clock", "mtc"]}]
    show = ramp_show(tmp_path, outputs, [{"beats": 64, "timecode": "10:00:00:00"}])
    assert "no MIDI port" in run("check", show, env=machine.env).stderr
    operator = Operator(cleanup, listener, "show", show, env=machine.env)
    for _ in range(2):
        desk = Desk(cleanup, machine.env).play()
        wait_for(lambda: "   desk:midi_in" in machine.ask("jack_lsp", "-c"))
        operator.send("/player/seek/beat", 8)
        operator.send("/player/play")
        operator.until(lambda status: status.state == "playing" and 9 * 64 < status.pip < 12 * 64)
        operator.send("/player/pause")
        paused = operator.until(state="paused")
        operator.until()
        messages = [mido.Message.from_bytes(message) for _, message in desk.finish().midi]
        kinds = [message.type for message in messages]
        running = messages[kinds.index("continue") : kinds.index("stop")]
        assert [it.pos for it in messages[: kinds.index("continue")] if it.type == "songpos"][-1] == 32
        assert abs(8 + sum(it.type == "clock" for it in running) / 24 - paused.pip / 64) < 0.1
        pieces = [it.frame_value for it in messages if it.type == "quarter_frame"]
        assert pieces[:16] == [0, 0, 4, 0, 0, 0, 10, 2, 2, 0, 4, 0, 0, 0, 10, 2]
        assert (0x7F, 0x7F, 1, 1, 0x2A, 0, 4, 0) in [it.data for it in messages if it.type == "sysex"]
    operator.quit()


def test_a_port_that_comes_back_after_its_server_was_killed_is_sent_to(cleanup, tmp_path):
    machine, listener = Machine(cleanup), Listener(cleanup)
    server, outputs = machine.start_jack(), [{"osc": listener.port}, {"midi": "desk", "send": "clock"}]
    show = ramp_show(tmp_path, outputs, [{"beats": 640}], device="jack:output", on_audio_loss="freewheel")
    operator = Operator(cleanup, listener, "show", show, "--go", env=machine.env)
    wait_for(lambda: "player_midi" in machine.ask("jack_lsp"))
    # Reopening the sound must not free the client in the middle of a search for its port.
    with held_inside(operator.player, "midi", "libjack.so", steps=70):
        server.kill()
        server.wait()
        operator.until(state="no-audio")
        time.sleep(0.5)
    time.sleep(0.2)
    machine.start_jack()
    desk = Desk(cleanup, machine.env).play()
    wait_for(lambda: "   desk:midi_in" in machine.ask("jack_lsp", "-c"))
    since = operator.until(state="playing").pip
    operator.until(lambda status: status.pip > since + 64)
    assert b"\xf8" in [message for _, message in desk.finish().midi]
    operator.quit()


def test_check_gives_each_songs_timecode_and_refuses_an_overlap(tmp_path):
    def show(second):
        songs = [{"beats": 120, "timecode": "01:00:00:00"}, {"beats": 8, "timecode": second}]
        return ramp_show(tmp_path, [{"osc": 9640}], songs)

    assert "timecode 01:01:00:00 to 01:01:04:00" in run("check", show("1:01:00.00")).stdout
    assert (
        "(01:00:59:24 to 01:01:03:24) overlaps Song 1" in run("check", show("01:00:59:24"), status=2).stderr
    )
    assert "also starts at 01:00:00:00" in refusal("show", show("01:00:00:00"))
    assert "no frame is called 02:00:00:25" in refusal("show", show("02:00:00:25"))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"timecode_fps": 29.97}, 'line 2: timecode_fps: write 24, 25, "29.97df"'),
        ({"follow": "smpte"}, "line 2: follow: write ltc:INPUT"),
        ({"follow": "ltc:nowhere"}, "cannot listen to the audio input nowhere"),
        ({"midi_inputs": [{"port": "x"}]}, "line 2: this MIDI input does nothing"),
        ({"midi_inputs": [{"port": "x", "map": [{"note": 1, "command": "og"}]}]}, 'line 6: command: "og"'),
        ({"midi_inputs": [{"port": "x", "map": [{"note": "C3", "command": "go"}]}]}, "from 0 to 127"),
    ],
)
def test_a_wrong_key_is_refused_at_its_line(cleanup, tmp_path, keys, cause):
    show = ramp_show(tmp_path, [{"osc": 9640}], [{"beats": 8}], **keys)
    assert cause in refusal("show", show, env=Machine(cleanup).env)
