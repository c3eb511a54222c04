"""A large motion is the same from the cache as from its file, whatever has happened to either."""

import os
import shutil
import subprocess

import pytest
from authoring.tools import STEADY, wide_capture
from support.binary import refusal, run
from support.paths import PLAYER


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("motion")
    capture = wide_capture(folder / "capture.json", moving=False)
    run("compile", capture, folder / "motion.json", *STEADY, "--start-pip", -8, "--source-beat-offset", "1/8")
    return folder / "motion.json"


@pytest.fixture
def motion(original, tmp_path):
    return shutil.copy(original, tmp_path)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def sample(motion, pip=5):
    return run("sample", motion, "--pip", pip).stdout


def entries(cache):
    return {path: path.stat().st_ino for path in cache.glob("motion*/*")}


def test_each_command_answers_from_the_cache_as_it_does_from_the_file(motion, cache, tmp_path):
    show = tmp_path / "show.toml"
    show.write_text(
        'version = 1\noutputs = [{osc = 9}]\n[[songs]]\nbpm = 120\nclips = [{motion = "motion.json", at = 1}]'
    )
    for question in ["sample", motion, "--pip", -8], ["inspect", motion], ["rehearse", show]:
        shutil.rmtree(cache, ignore_errors=True)
        first, kept = run(*question).stdout, entries(cache)
        assert run(*question).stdout == first
        # A miss would have put new files in their place.
        assert len(kept) == 2 and entries(cache) == kept


def test_what_is_wrong_is_still_refused(motion, cache):
    sample(motion)
    for pip in -9, 121, 2**31 - 1:
        assert "the motion has pips -8 to 120" in refusal("sample", motion, "--pip", pip)
    assert "leave out the clip" in refusal("sample", motion, "--pip", 0, "--clip", "other")


def test_a_change_that_keeps_the_size_and_the_times_is_seen(motion, cache):
    before, about = sample(motion, -8), os.stat(motion)
    with open(motion, "r+b") as file:
        place = file.read().index(b'"samples":[[-0.8') + len(b'"samples":[[-0.')
        os.pwrite(file.fileno(), b"7", place)
        os.utime(motion, ns=(about.st_atime_ns, about.st_mtime_ns))
        assert sample(motion, -8) != before
        os.pwrite(file.fileno(), b"3", place - 2)
    assert "outside -1..1" in refusal("sample", motion, "--pip", 5)


@pytest.mark.parametrize("kind", ["motions", "motion-facts"])
def test_a_damaged_cache_is_passed_over_and_mended(motion, cache, kind):
    right = sample(motion)
    (entry,) = (cache / kind).iterdir()
    whole = entry.read_bytes()
    for damaged in whole[:100], bytes(len(whole)), whole[24:] + whole[:24]:
        entry.write_bytes(damaged)
        assert sample(motion) == right
        assert entry.read_bytes() == whole


def test_a_motion_opens_when_the_cache_cannot_be_written(motion, cache):
    right = sample(motion)
    shutil.rmtree(cache)
    cache.write_text("a file in its place")
    assert sample(motion) == right


def test_the_cache_needs_no_more_than_the_limits_under_which_a_file_opens(motion, cache):
    def capped(limit):
        return ["prlimit", limit, "--core=0"]

    right = run("sample", motion, "--pip", 5, through=capped("--fsize=1000")).stdout
    starts = (
        it
        for it in range(32, 2048, 8)
        if subprocess.run([*capped(f"--as={it << 20}"), PLAYER, "-V"], capture_output=True).returncode == 0
    )
    little_memory = capped(f"--as={(next(starts) + 64) << 20}")
    for _ in "from the file", "from the cache":
        assert run("sample", motion, "--pip", 5, through=little_memory).stdout == right
