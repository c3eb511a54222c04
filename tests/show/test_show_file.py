"""`player check` and `player rehearse`."""

import json
import os
import subprocess

import pytest
from pythonosc.osc_message import OscMessage
from support.binary import refusal, run
from support.documents import ramp, ramp_value, recording, save, tone, write_wav
from support.paths import ROOT
from support.show import rehearsed, write_show
from support.sound import Machine
from support.stream import Listener

SHOW = """\
version = 1

[[outputs]]
rig = "dancer"
osc = "127.0.0.1:9640"
lead_ms = 30

[[songs]]
name = "Opener"
audio = "tune.wav"
bpm = 120
sections = { verse = 0, chorus = 2 }
then = "wait"

[[songs.clips]]
rig = "dancer"
motion = "groove.json"
at = 0
loop = true
fade = 0.5
"""


@pytest.fixture
def folder(tmp_path):
    write_wav(tmp_path / "tune.wav", tone(2))
    save(tmp_path / "groove.json", recording(["level"], [[0.5]] * 64))
    (tmp_path / "show.toml").write_text(SHOW)
    return tmp_path


def rehearsed_poses(show):
    """For each output, its poses as time, pip and values."""
    poses = {}
    for time, output, address, datagram in rehearsed(show):
        if address.endswith("/pose"):
            arguments = OscMessage(datagram).params
            poses.setdefault(output, []).append((time, arguments[3], arguments[6:]))
    return poses


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("version = 1", "version = 2", "line 1: version 2 is not supported"),
        ("version = 1", "", "line 1: version is missing; add a line such as version = 1"),
        ("lead_ms = 30", "lead = 30", 'line 6: an output has no key "lead"; did you mean lead_ms?'),
        (
            "lead_ms = 30",
            'lead_ms = "30"',
            'line 6: lead_ms: expected a number, found "30"; take the quotes off',
        ),
        (
            '"dancer"\nosc',
            '"dancer"\nart-net',
            'line 5: an output has no key "art-net"; did you mean artnet?',
        ),
        ("lead_ms = 30", "lead_ms = nan", "line 6: lead_ms: must be from -2000 to 2000"),
        (
            '"dancer"\nosc',
            '"dacner"\nosc',
            'line 4: no clip has the rig dacner; did you mean rig = "dancer"?',
        ),
        (":9640", "", "line 5: osc: write HOST:PORT"),
        ('"Opener"', "Opener", "line 9: `name = Opener`: put text in quotes"),
        ('"Opener"', "\u201cOpener\u201d", "use straight quotes"),
        ('"tune.wav"', '"C:\\Users\\me.wav"', "write a path with /"),
        ('"tune.wav"', '"audio\\tune.wav"', "line 10: audio: a backslash"),
        ("tune.wav", "tun.wav", "line 10: tun.wav: No such file"),
        ("bpm = 120", 'bpm = 120\nbeat_map = "b.mid"', "line 11: a song has either beat_map, or bpm"),
        ("chorus = 2", 'chorus = "two"', "line 12: section chorus: expected a number"),
        ('"wait"', '"next"', 'line 13: then: expected "wait" or "continue", found "next"'),
        ("motion =", "moton =", 'line 17: a clip has no key "moton"; did you mean motion?'),
        ("at = 0\n", "", "line 15: this clip can never play"),
        ("loop = true", "loop = yes", "line 19: `loop = yes`: write true or false"),
        ("fade = 0.5", "fade = 0,5", "line 20: `fade = 0,5`: write decimals with a point"),
        ("fade = 0.5", "fade = 0.5\nfade = 1", "line 21: `fade = 1`: this key is set twice"),
        ('audio = "tune.wav"\n', "", "line 8: a song without audio needs a length"),
    ],
)
def test_a_mistake_is_shown_once_at_its_line_with_the_likely_fix(folder, right, wrong, message):
    (folder / "show.toml").write_text(SHOW.replace(right, wrong))
    said = refusal("show", "show.toml", "--device", "none", cwd=folder)
    assert message in said and said.count("error: ") == 1 and "error: show.toml: line" in said


def test_a_file_as_people_save_it_gives_the_same_stream(folder):
    expected = run("rehearse", folder / "show.toml").stdout
    shouted = SHOW.replace("bpm", "BPM").replace('"wait"', '"Wait"').replace("[[outputs]]", "[Outputs]")
    windows_path = SHOW.replace('"tune.wav"', "'.\\tune.wav'")
    for text, encoding in [(SHOW, "utf-8-sig"), (shouted, "utf-16"), (windows_path, "utf-8")]:
        (folder / "show.toml").write_text(text, encoding=encoding, newline="\r\n")
        assert run("rehearse", folder / "show.toml").stdout == expected


def test_check_reports_every_fault_at_once(folder, cleanup):
    (folder / "cut.wav").write_bytes((folder / "tune.wav").read_bytes()[:50_000])
    save(folder / "other.json", ramp(64))
    songs = [
        {"audio": "cut.wav", "bpm": 120, "clips": [{"motion": "groove.json", "at": 0, "fad": 1}]},
        {"audio": "tune.wav", "beat_map": "none.mid", "clips": [{"motion": "other.json", "at": 0}]},
    ]
    show, taken = write_show(folder, [{"osc": "127.0.0.1:9640"}], songs), Listener(cleanup).address
    said = run(
        "check", show, "--device", "alsa:gone", "--control", taken, status=2, env=Machine(cleanup).env
    ).stderr
    for fault in [
        "alsa:gone",
        "in use",
        "cut.wav: damaged at",
        "did you mean fade",
        "none.mid",
        "one profile",
    ]:
        assert fault in said
    assert said.endswith("is not ready: 6 faults, 0 warnings\n")


def test_check_warns_of_uncovered_beats_and_jumps_at_seams_and_sends_nothing(folder, cleanup):
    listener = Listener(cleanup)
    save(folder / "rise.json", recording(["level"], [[pip / 64] for pip in range(64)]))
    clips = [
        {"motion": "groove.json", "at": 0},
        {"motion": "rise.json", "at": 3, "beats": 2, "loop": True},
        {"motion": "groove.json", "at": 5, "fade": 0.5},
    ]
    show = write_show(folder, [{"osc": listener.address}], [{"bpm": 120, "beats": 8, "clips": clips}])
    done = run("check", show)
    assert done.stdout.endswith("is ready: 0 faults, 4 warnings\n") and not listener.finish().datagrams
    for warning in [
        "beats 1 to 3",
        "jumps by 0.5 where this clip starts",
        "by 0.98 each time",
        "beats 6 to 8",
    ]:
        assert warning in done.stderr


def test_a_rig_that_differs_only_in_case_is_pointed_out(folder):
    clips = [{"motion": "groove.json", "at": 0}, {"motion": "groove.json", "at": 4, "rig": "Main"}]
    show = write_show(folder, [{"osc": 9640}], [{"bpm": 120, "beats": 8, "clips": clips}])
    assert 'no output sends the rig Main; did you mean rig = "main"?' in run("check", show).stderr


def test_a_rehearsal_shows_clips_fades_gaps_leads_and_rates(folder):
    save(folder / "a.json", ramp(64))
    save(folder / "b.json", ramp(32, offset=500))
    clips = [
        {"rig": "one", "motion": "a.json", "at": 0, "loop": True},
        {"rig": "one", "motion": "b.json", "at": 2, "beats": 1, "loop": True, "fade": 0.5},
        {"rig": "two", "motion": "groove.json", "at": 0, "loop": True},
    ]
    outputs = [
        {"rig": "one", "osc": "9001"},
        {"rig": "one", "osc": "9002", "lead_ms": 40},
        {"rig": "two", "osc": "9001", "rate_hz": 25},
    ]
    poses = rehearsed_poses(write_show(folder, outputs, [{"audio": "tune.wav", "bpm": 120, "clips": clips}]))
    assert [pip for _, pip, _ in poses[1][:192]] == list(range(192))
    for _, pip, values in poses[1]:
        weight = min(max((pip - 128) / 32, 0), 1)
        expected = (1 - weight) * ramp_value(pip % 64) + weight * ramp_value(500 + min(pip, 191) % 32)
        assert values[0] == pytest.approx(expected, abs=1e-5)
    assert [a[0] - b[0] for a, b in zip(poses[1][:192], poses[2], strict=False)] == pytest.approx(
        [0.04] * 192, abs=2e-6
    )
    assert len(poses[3]) in (50, 51, 52)


def test_a_rehearsal_is_the_same_in_a_german_locale_and_an_hour_either_way(folder):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    german = os.environ | {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    runs = [
        {},
        {"env": german},
        {"through": ["faketime", "-f", "+1h"]},
        {"through": ["faketime", "-f", "-1h"]},
    ]
    assert len({run("rehearse", folder / "show.toml", **how).stdout for how in runs}) == 1


def test_a_rehearsal_replaces_no_input_and_leaves_no_part_of_a_stream(folder):
    assert "replace the input" in refusal(
        "rehearse", "show.toml", "--output", "tune.wav", "--overwrite", cwd=folder
    )
    (folder / "broken.json").write_text("{")
    (folder / "show.toml").write_text(SHOW + SHOW[SHOW.index("[[songs]]") :].replace("groove", "broken"))
    assert "broken.json" in refusal("rehearse", "show.toml", "--output", "stream.txt", cwd=folder)
    assert not (folder / "stream.txt").exists()


def test_the_example_show_runs_from_generated_files(tmp_path):
    run("demo", "--export", tmp_path)
    assert (tmp_path / "show.toml").read_text() == (ROOT / "examples/show/show.toml").read_text()
    checked = run("check", tmp_path / "show.toml", "--device", "none")
    assert checked.stdout.endswith("0 faults, 1 warning\n") and "click is on the main bus" in checked.stderr
    summary = json.loads(run("rehearse", tmp_path / "show.toml").stdout)
    assert summary["songs"] == 3 and 50 < summary["seconds"] < 54
