"""The pose stream of the real binary on the silent clock, decoded by python-osc."""

import gzip
import hashlib
import json
import signal
import statistics
from itertools import pairwise

import pytest
from support.binary import refusal, run, start, wait_for
from support.documents import beat_map, ramp, ramp_value, recording, save, tone, write_wav
from support.stream import Listener, free_port


@pytest.fixture
def play(tmp_path, cleanup):
    """Plays a motion to its end, and gives the listener and what the player said."""

    def play(motion, *flags):
        listener = Listener(cleanup)
        done = run("--motion", save(tmp_path / "m.json", motion), "--osc", listener.address, *flags)
        assert done.stdout == ""
        return listener.finish(), done.stderr

    return play


@pytest.fixture
def song(tmp_path):
    return ["--audio", write_wav(tmp_path / "tune.wav", tone(2)), "--device", "none"]


def assert_shows(frames, row_of=lambda pip: pip):
    assert frames
    for frame in frames:
        expected = [ramp_value(row_of(frame.pip), channel) for channel in range(1, len(frame.values) + 1)]
        assert frame.values == pytest.approx(expected, abs=1e-6)


def test_a_large_rig_arrives_whole_and_in_order_with_its_profile(play):
    motion = ramp(160, channels=2669, start_pip=-32)
    listener, said = play(motion)
    frames = listener.frames()
    assert_shows(frames)
    assert [frame.sequence for frame in frames] == list(range(len(frames)))
    assert [frame.pip for frame in frames] == sorted(frame.pip for frame in frames)
    assert frames[0].pip < 0 and frames[-1].pip == 127
    assert {(frame.fingerprint, len(frame.values)) for frame in frames} == {(motion["profile_sha256"], 2669)}
    assert max(len(datagram) for _, datagram in listener.datagrams) <= 1400
    assert all(arguments[5] % 3 == 1 for _, arguments in listener.messages("/rig/main/pose"))
    chunks = {index: (count, blob) for _, (_, index, count, blob) in listener.messages("/rig/main/profile")}
    assert {count for count, _ in chunks.values()} == {len(chunks)}
    profile = gzip.decompress(b"".join(chunks[index][1] for index in range(len(chunks))))
    assert hashlib.sha256(profile).hexdigest() == motion["profile_sha256"]
    assert "120 BPM" in said and "nominal clock" in said and "covers only" not in said


def test_the_status_follows_a_changing_tempo_and_ends_stopped(play, song, tmp_path):
    tempo = save(tmp_path / "beats.json", beat_map([(0, 0), (1, 1), ("3/2", 2)]))
    listener, said = play(ramp(192), *song, "--beat-map", tempo)
    statuses = listener.statuses()
    assert statuses[0].state == "playing" and statuses[-1].state == "stopped"
    assert {(status.run, status.song) for status in statuses} == {(listener.frames()[0].run, "tune")}
    assert {(status.pip >= 64, status.bpm) for status in statuses} == {(False, 60), (True, 120)}
    assert "60 to 120 BPM" in said and "beats.json" in said


def test_a_short_motion_is_warned_of_and_holds_its_edge_poses(play, song):
    listener, said = play(ramp(32), *song, "--bpm", 120, "--beat-zero", "0.75")
    assert "the motion covers only 0:00.8 to 0:01.0 of a song that ends at 0:02.0" in said
    frames = listener.frames()
    assert_shows(frames, lambda pip: min(max(pip, 0), 31))
    assert frames[0].pip < -64 and frames[-1].pip == 159
    assert len([frame for frame in frames if not 0 <= frame.pip < 32]) <= 22


def test_a_loop_repeats_the_motion_from_a_start_to_the_end_of_the_song(play, song):
    listener, said = play(ramp(24, start_pip=-8), *song, "--loop", "--start", "0:01.5")
    frames = listener.frames()
    assert_shows(frames, lambda pip: (pip + 8) % 24 - 8)
    assert frames[0].pip >= 192 and frames[-1].pip == 255 and "covers only" not in said


def test_a_bounded_map_is_warned_of_and_holds_its_last_pip(play, song, tmp_path):
    tempo = save(tmp_path / "beats.json", beat_map([(0, 0), (0.5, 1)], extrapolate=False))
    listener, said = play(ramp(256), *song, "--beat-map", tempo)
    assert "the beat map covers only" in said and listener.frames()[-1].pip == 64


def test_a_beat_offset_moves_the_beats_later(play):
    assert "beat 0 at 0:00.125" in play(ramp(8), "--beat-zero", 0.1, "--beat-offset", 25)[1]


def test_a_send_rate_thins_the_stream_and_still_ends_on_the_last_pose(play):
    frames = play(ramp(128), "--send-rate", 20)[0].frames()
    assert_shows(frames)
    assert len(frames) <= 23 and frames[-1].pip == 127
    assert statistics.median(b.pip - a.pip for a, b in pairwise(frames)) >= 6


@pytest.mark.parametrize("lead", [-300, 300])
def test_a_signed_lead_still_plays_to_the_last_pip(play, lead):
    listener, _ = play(ramp(64), "--lead", lead)
    assert listener.frames()[-1].pip == 63 and listener.statuses()[-1].state == "stopped"


def test_a_bare_recording_plays_under_a_profile_made_for_it(play):
    listener, _ = play(recording(["pan", "tilt"], [[0.25, -1]] * 32))
    assert listener.frames()[-1].values == [0.25, -1]
    profile = json.loads(gzip.decompress(listener.messages("/rig/main/profile")[0][1][3]))
    assert profile["type_uri"] == "syn://type/player/recording"
    bindings = [(it["bone"], it["data_path"], it["minimum"], it["unit"]) for it in profile["channels"]]
    assert bindings == [("root", '["pan"]', -1, "unitless"), ("root", '["tilt"]', -1, "unitless")]


def test_every_destination_gets_the_stream_and_a_dead_one_picks_up(tmp_path, cleanup):
    by_address, by_name, six, dead = (
        Listener(cleanup),
        Listener(cleanup),
        Listener(cleanup, "::1"),
        free_port(),
    )
    addresses = [f"127.0.0.1:{dead}", by_address.address, f"localhost:{by_name.port}", six.address]
    motion = save(tmp_path / "m.json", ramp(64, channels=600))
    player = start(cleanup, "--motion", motion, "--loop", *(f"--osc={address}" for address in addresses))
    assert any("nothing is listening" in line for line in player.stderr)
    revived = Listener(cleanup, port=dead)
    wait_for(revived.frames)
    player.terminate()
    assert player.wait() == 0
    streams = [[frame[1:] for frame in it.finish().frames()] for it in (by_address, by_name, six, revived)]
    assert streams[0] == streams[1] == streams[2] and streams[3] == streams[0][-len(streams[3]) :]
    assert [sequence for _, _, sequence, _, _ in streams[0]] == list(range(len(streams[0])))


def test_ctrl_c_ends_an_endless_loop_with_a_stopped_status(tmp_path, cleanup):
    listener = Listener(cleanup)
    player = start(
        cleanup, "--motion", save(tmp_path / "m.json", ramp(8)), "--loop", "--osc", listener.address
    )
    wait_for(lambda: any(frame.pip > 64 for frame in listener.frames()))
    player.send_signal(signal.SIGINT)
    assert player.wait() == 0 and listener.finish().statuses()[-1].state == "stopped"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--bpm", "0"], "must be from 1"),
        (["--bpm", "120,5"], "as in 120.5"),
        (["--lead", "nan"], "expected a number"),
        (["--lead", "5000"], "must be from -2000 to 2000"),
        (["--send-rate", "0"], "must be from 0.1"),
        (["--osc", "127.0.0.1"], "HOST:PORT"),
        (["--start", "9"], "past the end of ramp"),
        (["--beat-map", "b.json", "--bpm", "120"], "cannot be used with"),
        (["--beat-map", "m.json"], "this is a rig motion, not a beat map"),
        (["--audio", "m.json"], "m.json: it is not a kind of audio file"),
        (["--audio", "none.wav"], "none.wav: No such file"),
    ],
)
def test_a_bad_flag_is_refused_with_its_cause(tmp_path, flags, cause):
    assert cause in refusal("--motion", save(tmp_path / "m.json", ramp(8)), *flags, cwd=tmp_path)


def test_a_damaged_song_is_reported_before_anything_is_sent(song, tmp_path, cleanup):
    listener, wav = Listener(cleanup), song[1]
    wav.write_bytes(wav.read_bytes()[: 44 + 2 * 60_000])
    message = refusal("--motion", save(tmp_path / "m.json", ramp(8)), *song, "--osc", listener.address)
    assert "tune.wav: damaged at 0:01.2" in message and not listener.finish().datagrams
