"""The limits of docs/formats.md."""

import pytest
from limits.capped import MIB, refused, sparse, written
from support.documents import beat_map, canonical, ramp, recording, save


@pytest.mark.parametrize("command", ["inspect", "channels", "beats", "--motion"])
def test_64_mib(folder, command):
    assert "64 MiB" in refused(command, sparse(folder / "a.json", 64 * MIB + 1))
    assert "64 MiB" in refused(command, sparse(folder / "a.json", 100_000 * MIB))
    assert "64 MiB" in refused(command, "/dev/zero")


@pytest.mark.parametrize("rows", ["[" + "0," * 2**23 + "0]", "[0]," * 2**23 + "[0]"], ids=["wide", "long"])
def test_rows_times_channels(folder, rows):
    text = canonical(recording(["x"], "ROWS")).replace('"ROWS"', f"[{rows}]")
    assert "8388608 values" in refused("--motion", written(folder / "a.json", text))


@pytest.mark.parametrize("item", ["0", '{"a":0}', "[[[[[[0]]]]]]"])
def test_values_outside_the_rows(folder, item):
    items = f"{item}," * (63 * MIB // (len(item) + 1))
    path = written(folder / "a.json", f'{{"provenance":[{items}0]}}')
    assert "8388608 values" in refused("inspect", path, mebibytes=768)


@pytest.mark.parametrize("start", ["", '{"samples":', '{"samples":[[0,'])
@pytest.mark.parametrize("level", ["[", '{"a":'])
def test_nesting(folder, start, level):
    message = refused("inspect", written(folder / "a.json", start + level * 10_000_000))
    assert "200 levels" in message or "recursion limit" in message


@pytest.mark.parametrize("place", ['{"version":%s}', '{"samples":[[%s]]}'])
def test_a_number_of_endless_digits(folder, place):
    assert "line 1" in refused("inspect", written(folder / "a.json", place % ("9" * 60 * MIB)))


@pytest.mark.parametrize(
    ("field", "value", "limit"),
    [
        ("name", "a" * 129, "128"),
        ("bone", "a" * 1025, "1024"),
        ("data_path", "a" * 2049, "2048"),
        ("unit", "a" * 129, "128"),
        ("array_index", 1025, "1024"),
        ("maximum", 1e11, "1e11"),
    ],
    ids=lambda value: str(value)[:11],
)
def test_a_channel(folder, field, value, limit):
    profile = ramp(1)["profile"]
    profile["channels"][0] |= {"value_type": "integer", "interpolation": "step", field: value}
    assert limit in refused("channels", save(folder / "a.json", profile))


@pytest.mark.parametrize(
    "field", ["model", "type_uri", "format", "name", "bone", "data_path", "interpolation"]
)
def test_an_endless_text_is_not_repeated_in_the_message(folder, field):
    profile = ramp(1)["profile"]
    (profile if field in profile else profile["channels"][0])[field] = "a" * 10 * MIB
    assert field in refused("channels", save(folder / "a.json", profile))


def test_pips_of_32_bits(folder):
    for start in (2**31 - 1, 2**31, -(2**31) - 1):
        message = refused("--motion", save(folder / "a.json", recording(["x"], [[0], [0]], start)))
        assert "32 bits" in message or "2147483647" in message


def test_anchors(folder):
    anchors = ",".join(f'{{"beat":{index},"seconds":{index}}}' for index in range(2**20 + 1))
    path = written(folder / "a.json", canonical(beat_map([])).replace("[]", f"[{anchors}]"))
    assert "1048576" in refused("beats", path, mebibytes=512)


@pytest.mark.parametrize("seconds", [f"{2**128}", f"1/{2**128}", "1e400", "1e999999999", "9" * MIB], ids=len)
def test_fractions_of_128_bits(folder, seconds):
    assert "anchor 2" in refused("beats", save(folder / "a.json", beat_map([(0, 0), (seconds, 1)])))
