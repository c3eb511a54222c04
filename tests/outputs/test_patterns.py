"""The reference's packs of patterns, against its own sampler."""

import json
import random
from pathlib import Path

import dancerudiments_authoring as reference
import pytest
from pythonosc.osc_message import OscMessage
from support.binary import refusal, run
from support.documents import save
from support.show import rehearsed, write_show
from support.stream import Listener

PACKS = Path(reference.__file__).with_name("packs")


def oracle(pack, name):
    """Loading a whole pack takes the reference seconds, so it is given one pattern."""
    document = json.loads(pack.read_bytes())
    document["patterns"] = [pattern for pattern in document["patterns"] if pattern["name"] == name]
    # The reference has these built in as well, and must read this copy.
    document["patterns"][0]["name"] = "under_test"
    library = reference.CompiledPack.from_dict(document).to_native()
    return lambda pip: [getattr(library.sample("under_test", pip), axis) for axis in "xyz"]


def some_name(pack):
    return random.Random(pack.name).choice(json.loads(pack.read_bytes())["patterns"])["name"]


@pytest.mark.parametrize("pack", ["atlas", "club", "continuum", "dancefloor", "expansion", "initial"])
def test_a_pattern_of_each_pack_loops_in_a_show_as_the_reference_samples_it(tmp_path, pack):
    pack = PACKS / f"{pack}.json"
    name = some_name(pack)
    song = {"bpm": 120, "beats": 20, "clips": [{"motion": str(pack), "clip": name, "at": -16}]}
    lines = rehearsed(write_show(tmp_path, [{"osc": 9640}], [song]))
    poses = {
        it[3]: it[6:] for it in (OscMessage(line[3]).params for line in lines if line[2].endswith("/pose"))
    }
    assert set(poses) == set(range(-1024, 1280))
    sample = oracle(pack, name)
    assert all(values == pytest.approx(sample(pip + 1024), abs=1e-7) for pip, values in poses.items())


def test_a_pattern_plays_through_negative_pips_and_samples_exactly(cleanup):
    pack, listener = PACKS / "initial.json", Listener(cleanup)
    name = some_name(pack)
    sample = oracle(pack, name)
    operator_keys = "--clip", name, "--bpm", 999, "--start=-1", "--osc", listener.port
    run("--motion", pack, *operator_keys, status=None, through=["timeout", "-s", "INT", "2"])
    frames = listener.finish().frames()
    assert frames[0].pip < -1000
    assert all(frame.values == pytest.approx(sample(frame.pip), abs=1e-7) for frame in frames)
    for pip in -(2**31), -1, 0, 1000, 2**31 - 1:
        channels = json.loads(run("sample", pack, "--clip", name, "--pip", pip).stdout)["channels"]
        assert [channel["value"] for channel in channels] == pytest.approx(sample(pip), abs=1e-15)


def test_a_wrong_name_or_a_broken_pattern_is_explained(tmp_path):
    pattern = {"name": "sway", "period_pips": 2, "samples": [[0, 0, 0], [0, 1, 0]]}
    pack = {"format": "dancerudiments.compiled-pack", "schema_version": 1, "pips_per_beat": 64}

    def fault(*options, **changes):
        patterns = [pattern | changes, pattern | {"name": "bounce"}]
        return refusal("--motion", save(tmp_path / "pack.json", pack | {"patterns": patterns}), *options)

    assert "pack.json: give one of its 2 patterns as the clip, such as sway, bounce" in fault()
    assert 'no pattern is called "bonce"; the nearest are bounce, sway' in fault("--clip", "bonce")
    assert 'pattern "sway": period_pips is 3, but there are 2 samples' in fault(
        "--clip", "sway", period_pips=3
    )
    listed = json.loads(run("inspect", tmp_path / "pack.json").stdout)["patterns"]
    assert [(it["name"], it["period_pips"]) for it in listed] == [("sway", 3), ("bounce", 2)]
    assert "row 2: expected [x, y, z]" in fault("--clip", "sway", samples=[[0, 0, 0], [0]])
    assert "pip 1, channel 3 (z): the sample 2.0 is outside" in fault(
        "--clip", "sway", samples=[[0, 0, 0], [0, 0, 2]]
    )
