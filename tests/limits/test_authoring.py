"""The limits of docs/authoring.md: tempo files and BVH."""

import struct

import pytest
from limits.capped import MIB, refused, sparse, written

MOST_BEATS = 2**20
JOINT = "{ OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation\n"


def midi(tempo_changes):
    track = bytes.fromhex("01ff510307a120") * tempo_changes + bytes.fromhex("00ff2f00")
    return b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96) + b"MTrk" + struct.pack(">I", len(track)) + track


@pytest.mark.parametrize(
    "make",
    [
        lambda: "".join(f"{beat}\n" for beat in range(MOST_BEATS + 1)),
        lambda: "1\n" * (32 * MIB),
        lambda: str(list(range(3 * MOST_BEATS))),
        lambda: midi(9_000_000),
    ],
    ids=["list", "longest list", "JSON", "MIDI"],
)
def test_beats(folder, make):
    assert str(MOST_BEATS) in refused("beats", written(folder / "beats", make()))


def test_a_tempo_file_that_is_all_cells(folder):
    path = written(folder / "a.csv", ("x," * 64 + "\n") * 250_000)
    assert "no column of times" in refused("beats", path)


@pytest.mark.parametrize("gap", [6.1, 0.049])
def test_10_to_1200_bpm(folder, gap):
    path = written(folder / "a.txt", "".join(f"{beat * gap:.3f}\n" for beat in range(9)))
    assert "not beats in seconds" in refused("beats", path)


def imported(path, **cap):
    return refused("import", path, "--output", path.with_suffix(".json"), **cap)


def test_512_mib_of_bvh(folder):
    assert "512 MiB" in imported(sparse(folder / "a.bvh", 512 * MIB + 1))


@pytest.mark.parametrize("count", [2001, 500_000])
def test_joints(folder, count):
    text = f"HIERARCHY\nROOT a\n{JOINT}" + f"JOINT a\n{JOINT}" * (count - 1)
    assert "2000 joints" in imported(written(folder / "a.bvh", text))


def test_values_of_bvh(folder):
    head = f"HIERARCHY\nROOT a\n{JOINT}" + f"JOINT a\n{JOINT}}}\n" * 99 + "}\nMOTION\n"
    frames = "Frames: 1\nFrame Time: 0.01\n" + ("0 " * 300 + "\n") * (2**26 // 300 + 1)
    assert "67108864 values" in imported(written(folder / "a.bvh", head + frames))


def test_a_joint_with_endless_channels(folder):
    text = f"HIERARCHY\nROOT a\n{JOINT}" + "CHANNELS 1 Xrotation\n" * (5 * MIB)
    assert "line 4" in imported(written(folder / "a.bvh", text))
