import json

import pytest
from support.binary import refusal, run, start
from support.documents import ramp, save
from support.paths import CONFORMANCE

MOTIONS = json.loads((CONFORMANCE / "expected.json").read_text())["motions"]


@pytest.mark.parametrize("name", MOTIONS)
def test_a_valid_motion_gets_the_references_answers(name):
    identity = json.loads(run("inspect", CONFORMANCE / name).stdout)
    del identity["provenance"]
    assert identity == MOTIONS[name]["inspect"]
    for pip, expected in MOTIONS[name]["samples"].items():
        channels = json.loads(run("sample", CONFORMANCE / name, "--pip", pip).stdout)["channels"]
        assert [repr(channel["value"]) for channel in channels] == list(map(repr, expected))


@pytest.mark.parametrize("path", sorted((CONFORMANCE / "invalid").iterdir()), ids=lambda path: path.name)
def test_an_invalid_motion_is_refused_in_one_line_that_names_it(path):
    for command in (["inspect", path], ["sample", path, "--pip", 0], ["--motion", path]):
        message = refusal(*command)
        assert message.startswith(f"error: {path}: ") and message.count("\n") == 1


def test_an_error_names_the_pip_the_channel_and_the_bone(tmp_path):
    motion = json.loads((CONFORMANCE / "valid/pickup.motion.json").read_text())
    motion["recording"]["samples"][2][3:7] = [1, 1, 0, 0]
    save(tmp_path / "dance.json", motion)
    assert refusal("inspect", "dance.json", cwd=tmp_path) == (
        "error: dance.json: pip -30, channel 4 (root rotation): not a unit quaternion, norm 1.41\n"
    )


@pytest.mark.parametrize(
    ("name", "kind", "command"),
    [
        ("all_kinds.capture.json", "a rig capture", "player compile"),
        ("all_kinds.profile.json", "a rig profile", "player channels"),
        ("constant.beats.json", "a beat map", "--beat-map"),
        ("plain.recording.json", "a bare recording", "player --motion"),
    ],
)
def test_the_wrong_kind_of_document_is_named_with_its_command(name, kind, command):
    message = refusal("inspect", CONFORMANCE / "valid" / name)
    assert f"this is {kind}, not a rig motion" in message and command in message


def test_a_pip_or_channel_that_is_not_there_is_answered_with_those_that_are():
    motion = CONFORMANCE / "valid/pickup.motion.json"
    assert "pips -32 to 127" in refusal("sample", motion, "--pip", 128)
    assert "1 to 20" in refusal("sample", motion, "--pip", 0, "--channel", 21)


def test_text_from_a_file_cannot_drive_the_terminal(tmp_path):
    motion = ramp(1)
    motion["profile"]["channels"][0] |= {"bone": "\x1b[2J", "neutral": 99}
    message = refusal("inspect", save(tmp_path / "m.json", motion))
    assert "\x1b" not in message and "[2J" in message


def test_a_missing_file_a_folder_and_an_endless_file_are_refused(tmp_path):
    assert "No such file" in refusal("inspect", tmp_path / "none.json")
    assert str(tmp_path) in refusal("inspect", tmp_path)
    assert "64 MiB" in refusal("inspect", "/dev/zero")


def test_a_closed_pipe_is_no_error(tmp_path, cleanup):
    player = start(cleanup, "sample", save(tmp_path / "m.json", ramp(1, channels=3000)), "--pip", 0)
    player.stdout.close()
    assert (player.wait(), player.stderr.read()) == (0, "")
