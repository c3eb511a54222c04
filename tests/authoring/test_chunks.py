"""Motions past the format's limits."""

import gzip
import json

import dancerudiments_authoring as reference
import numpy as np
import pytest
from authoring.tools import ABOUT, STEADY, VALID, player, read, wide_capture
from support import documents
from support.binary import refusal, run
from support.stream import Listener


def chunk(package, clip):
    return json.loads(gzip.decompress((package / clip["path"]).read_bytes()))


def test_too_many_values_become_contiguous_chunks_that_the_reference_opens(tmp_path):
    capture, package = wide_capture(tmp_path / "c.json", moving=False), tmp_path / "dance.motion.json"
    flags = (
        *STEADY,
        "--name",
        "dance",
        "--motion-rate",
        "1/25",
        "--source-beat-offset",
        "1/25",
        "--start-pip",
        -64,
    )
    printed = player("compile", capture, package, *flags)
    assert (printed["samples"], printed["chunks"]) == (3201, 5)
    theirs, clips = reference.MotionPackage(package), read(package / "manifest.json")["clips"]
    assert [clip["id"] for clip in clips] == [f"dance_part_00000{n}" for n in range(1, 6)]
    assert [clip["start_pip"] for clip in clips] == [-64, 704, 1472, 2240, 3008]
    source = documents.fingerprint(read(capture))
    common = {
        "timing_kind": "music",
        "original_clip_id": source,
        "chunk_count": 5,
        "total_sample_count": 3201,
    }
    assert [clip["metadata"] for clip in clips] == [common | {"chunk_index": n} for n in range(5)]
    assert theirs.load("dance_part_000005") is not None
    titled = player("package", "create", package, "--output", tmp_path / "titled.zip", *ABOUT)
    assert (titled["title"], titled["clips"]) == ("Steps", clips)
    assert player("sample", package, "--pip", 3136, "--channel", 1)["channels"][0]["value"] == pytest.approx(
        read(capture)["frames"][-1][0]
    )
    # One pip needs only its own chunk.
    wanted = [player("sample", package, "--pip", pip) for pip in (704, 1471)]
    for other in clips[0], *clips[2:4]:
        (package / other["path"]).unlink()
    assert [player("sample", package, "--pip", pip) for pip in (704, 1471)] == wanted
    assert "is missing" in refusal("sample", package, "--pip", 703)
    assert "the motion has pips -64 to 3136" in refusal("sample", package, "--pip", 3137)


def test_too_many_bytes_do_too_and_a_rotation_keeps_its_sign_from_chunk_to_chunk(tmp_path):
    capture, package = wide_capture(tmp_path / "c.json", moving=True), tmp_path / "m.json"
    assert player("compile", capture, package, *STEADY, "--motion-rate", "1/18")["chunks"] == 4
    clips = read(package / "manifest.json")["clips"]
    before, after = chunk(package, clips[2])["samples"][-1], chunk(package, clips[3])["samples"][0]
    assert 0 < np.abs(np.subtract(before, after)).max() < 0.002


@pytest.fixture
def halves(tmp_path):
    """A package of one motion in two chunks, and another in one."""
    motions = []
    for name, start, offset in ("a_part_000002", 40, 0), ("a_part_000001", -8, 0), ("b", 0, 500):
        motion = documents.ramp(48, start_pip=start, offset=offset, bpm=240.0)
        motion["recording"]["name"] = name
        motions.append(documents.save(tmp_path / f"{name}.json", motion))
    run("package", "create", "--output", tmp_path / "folder", *ABOUT, *motions)
    run("package", "export", tmp_path / "folder", tmp_path / "package.zip")
    return tmp_path


@pytest.mark.parametrize("form", ["folder", "folder/manifest.json", "package.zip"])
def test_chunks_play_as_one(cleanup, halves, form):
    listener = Listener(cleanup)
    run("--motion", halves / form, "--clip", "a", "--osc", listener.address)
    frames = [frame for frame in listener.finish().frames() if frame.pip < 88]
    assert frames[0].pip < 40 < frames[-1].pip
    for frame in frames:
        assert frame.values == pytest.approx(
            [documents.ramp_value(frame.pip, n) for n in (1, 2, 3)], abs=1e-5
        )


def test_a_clip_must_be_chosen_and_be_whole(halves):
    assert "give --clip one of a, b" in refusal("--motion", halves / "folder")
    assert 'no clip "c"' in refusal("--motion", halves / "folder", "--clip", "c")
    assert player("sample", halves / "folder", "--clip", "a_part_000002", "--pip", 40)["pip"] == 40
    assert "not a package" in refusal("--motion", halves / "b.json", "--clip", "a")
    late = documents.ramp(8, start_pip=41)
    late["recording"]["name"] = "a_part_000002"
    motions = halves / "a_part_000001.json", documents.save(halves / "late.json", late)
    run("package", "create", "--output", halves / "gap", *ABOUT, *motions)
    assert "starts at pip 41, and the chunk before it leads to pip 40" in refusal("--motion", halves / "gap")


@pytest.mark.parametrize("form", ["package", "package.zip"])
def test_the_reference_s_package_gives_its_motion_s_values(form):
    wanted = player("sample", VALID / "pickup.motion.json", "--pip", -3)
    assert player("sample", VALID / form, "--clip", "pickup", "--pip", -3) == wanted


def test_a_command_for_one_document_says_which_take_a_package():
    assert "`player package`" in refusal("inspect", VALID / "package.zip")
