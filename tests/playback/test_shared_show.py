"""A real dance and a real recording, through real servers, decoded by liblo."""

import json
import subprocess

import pytest
from support.binary import run, spawn, wait_for
from support.paths import SHARED
from support.sound import Machine
from support.stream import free_port

MOTION = SHARED / "public/show/dance.motion.json"
SONG = ["--audio", SHARED / "public/audio/candombe_excerpt.flac"]
SONG += ["--beat-map", SHARED / "public/show/song.beats.json"]


@pytest.mark.parametrize("device", ["jack:output", "pulseaudio:test"])
def test_it_plays_to_its_end_and_oscdump_decodes_the_stream(device, tmp_path, cleanup):
    machine, port, log = Machine(cleanup), free_port(), tmp_path / "dump.txt"
    machine.start_jack() if device.startswith("jack") else machine.start_pulseaudio()
    with log.open("w") as out:
        spawn(cleanup, ["oscdump", "-L", port], stdout=out, stderr=subprocess.STDOUT)
    run("--motion", MOTION, *SONG, "--device", device, "--osc", port, env=machine.env)
    wait_for(lambda: '"stopped"' in log.read_text())
    messages = [line.split() for line in log.read_text().splitlines()]
    assert {message[1] for message in messages} == {"/rig/main/pose", "/rig/main/profile", "/player/status"}
    identity = json.loads(run("inspect", MOTION).stdout)
    poses = {int(it[6]): it for it in messages if it[1] == "/rig/main/pose" and it[8] == "1"}
    inside = sorted(pip for pip in poses if identity["start_pip"] <= pip < identity["end_pip_exclusive"])
    assert len(inside) > 1000
    for pip in inside[::200]:
        channels = json.loads(run("sample", MOTION, "--pip", pip).stdout)["channels"]
        values = list(map(float, poses[pip][9:]))
        assert values == pytest.approx([channel["value"] for channel in channels[: len(values)]], abs=1e-5)
        assert poses[pip][3] == f'"{identity["profile_sha256"]}"'


def test_a_real_ogg_file_is_not_taken_for_damaged():
    song = SHARED / "public/audio/brahms_hungarian_dance_5.ogg"
    assert (
        "past the end"
        in run("--motion", MOTION, "--audio", song, "--device=none", "--start=999", status=2).stderr
    )
