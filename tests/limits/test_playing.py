"""The limits of docs/playing.md, shows.md and control.md, and those of the receiver."""

import json
import socket
import struct
import subprocess
import sys

import pytest
from limits.capped import MIB, cap, refused, sparse, written
from support.binary import run, spawn, wait_for
from support.documents import ramp, ramp_value, save
from support.paths import PLAYER, ROOT
from support.stream import Listener, free_port


@pytest.fixture
def play(folder):
    motion = save(folder / "a.json", ramp(4))
    return lambda *flags: refused("--motion", motion, "--device", "none", *flags, mebibytes=512)


def wav(path, frames, rate=48_000):
    """Mono, a byte to a frame."""
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 1, rate, rate, 1, 8)
    header = b"RIFF" + struct.pack("<I", 36 + frames) + b"WAVE" + form + b"data" + struct.pack("<I", frames)
    return sparse(path, len(header) + frames, header)


def test_a_song_of_two_hours_plays_its_last_beats_in_a_fraction_of_the_memory_of_its_samples(folder, cleanup):
    listener, song = Listener(cleanup), wav(folder / "a.wav", 7200 * 48_000)
    flags = ["--loop", "--bpm", 120, "--start", 7199, "--device", "none", "--osc", listener.address]
    run("--motion", save(folder / "a.json", ramp(64)), "--audio", song, *flags, through=cap(512))
    frames = listener.finish().frames()
    assert 7199 * 128 <= frames[0].pip < frames[-1].pip <= 7200 * 128
    assert all(frame.values[0] == pytest.approx(ramp_value(frame.pip % 64), abs=1e-5) for frame in frames)


def test_samples_in_the_file(folder, play):
    assert "2147483648 samples" in play("--audio", wav(folder / "a.wav", 2**31 + 2))


def test_samples_at_the_rate_of_the_device(folder, play):
    assert "2147483648 samples" in play("--audio", wav(folder / "a.wav", 2**31 // 48 + 2, rate=1000))


def test_samples_of_silence_in_an_edit_list(folder, play):
    path = folder / "a.m4a"
    late_tone = ["-itsoffset", "1", "-f", "lavfi", "-i", "sine=d=1"]
    subprocess.run(["ffmpeg", "-v", "error", *late_tone, path], check=True)
    song = bytearray(path.read_bytes())
    struct.pack_into(">I", song, song.rindex(b"elst") + 12, 2**32 - 1)
    assert "2147483648 samples" in play("--audio", written(path, song))


def test_a_song_within_the_limit_that_neither_the_cache_nor_the_memory_can_hold(folder, play, monkeypatch):
    monkeypatch.setenv("PLAYER_CACHE", "/dev/null")
    assert "not enough memory" in play("--audio", wav(folder / "a.wav", 3600 * 48_000))


@pytest.mark.parametrize("rate", [999, 768_001])
def test_sample_rates(folder, play, rate):
    assert "1 to 768 kHz" in play("--audio", wav(folder / "a.wav", 2**30, rate))


@pytest.mark.parametrize("lead", [2001, -2001])
def test_lead(play, lead):
    assert "2000" in play("--lead", lead)


def show(folder, rigs, outputs):
    save(folder / "a.json", ramp(4))
    text = "version = 1\n" + "".join(f"[[outputs]]\nrig = 'r0'\nosc = {20_000 + n}\n" for n in range(outputs))
    clips = (f"[[songs.clips]]\nrig = 'r{n}'\nmotion = 'a.json'\nat = 0\n" for n in range(rigs))
    return written(folder / "show.toml", text + "[[songs]]\n" + "".join(clips))


def test_a_show(folder):
    def rehearsed(path):
        return refused("rehearse", path, mebibytes=512, longest=10_000)

    assert "1 MiB" in rehearsed(sparse(folder / "show.toml", MIB + 1))
    assert "32 rigs" in rehearsed(show(folder, 33, 1))
    assert "256 outputs" in rehearsed(show(folder, 1, 257))
    assert "256 outputs" in rehearsed(show(folder, 1, 20_000))
    assert "show.toml" in rehearsed(written(folder / "show.toml", "a = " + "[" * 1_000_000))


def test_what_an_output_and_a_registry_hold(folder):
    def rehearsed(table):
        song = "[[songs]]\nbpm = 120\n[[songs.clips]]\nmotion = 'a.json'\nat = 0\n"
        path = written(folder / "show.toml", f"version = 1\n{song}[[outputs]]\n{table}")
        return refused("rehearse", path, mebibytes=512)

    def mapped(address, count, extra=""):
        entries = ", ".join(f"{{ address = '/{n}{address}', channels = '*' }}" for n in range(count))
        return rehearsed(f"osc = 7000\n{extra}map = [{entries}]")

    save(folder / "a.json", ramp(1, channels=1001))
    assert "1000 separate messages" in mapped("/{number}", 1)
    assert "4096 values" in mapped("/{bone}", 5, "bundle = true\n")
    assert "4096 entries" in mapped("/{bone}", 20_000, "bundle = true\n")
    for kind, universe, last in [("artnet", 32_768, "32767"), ("sacn", 64_000, "63999")]:
        assert last in rehearsed(
            f"{kind} = '127.0.0.1'\nuniverse = {universe}\nmap = [{{ slot = 1, value = 1 }}]"
        )
    assert "512" in rehearsed("sacn = '127.0.0.1'\nuniverse = 1\nmap = [{ slot = 1, channels = '1-513' }]")
    universes = ", ".join(f"{{ slot = 1, value = 1, universe = {n + 1} }}" for n in range(4096))
    assert "256" in rehearsed(f"sacn = '127.0.0.1'\nmap = [{universes}]")
    poses = {f"p{n}": {"rotations": {}} for n in range(1001)}
    save(folder / "poses.json", {"format": "player.poses", "version": 1, "poses": poses})
    assert "1000 poses" in rehearsed("osc = 7000\n[[rigs]]\nname = 'main'\nposes = 'poses.json'")


def test_control_datagrams(folder, cleanup):
    def bundled(packet, depth):
        for _ in range(depth):
            packet = b"#bundle\0" + struct.pack(">QI", 1, len(packet)) + packet
        return packet

    listener, port, log = Listener(cleanup), free_port(), folder / "log"
    flags = ["--motion", save(folder / "a.json", ramp(4)), "--osc", listener.address, "--control", port]
    player = spawn(cleanup, [*cap(1024), PLAYER, *flags], stderr=cleanup.enter_context(log.open("w")))
    wait_for(listener.statuses)
    desk, stop = cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM)), b"/player/quit\0\0\0\0,\0\0\0"
    for depth, words in [(3000, "1536 bytes"), (5, "more than 4 deep")]:
        desk.sendto(bundled(stop, depth), ("127.0.0.1", port))
        wait_for(lambda words=words: words in log.read_text())
    assert player.poll() is None
    desk.sendto(bundled(stop, 4), ("127.0.0.1", port))
    assert player.wait(30) == 0


RECEIVE = """
import json, zlib
from blender_receiver.stream.profiles import ProfileAssembler
from blender_receiver.stream.wire import ProfileChunk

packer, profiles = zlib.compressobj(9, wbits=31), ProfileAssembler()
first, later = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
packed = first + later * 1000
parts = [packed[start : start + 1200] for start in range(0, len(packed), 1200)]
for position, part in enumerate(parts):
    profiles.add(ProfileChunk("unzips", position, len(parts), part))
profiles.add(ProfileChunk("chunks", 0, 1025, parts[0]))
print(json.dumps(profiles.refused))
"""


def test_a_profile_in_the_stream():
    said = json.loads(subprocess.check_output([*cap(), sys.executable, "-c", RECEIVE], cwd=ROOT))
    assert "16 MiB" in said["unzips"] and "1024 chunks" in said["chunks"]
