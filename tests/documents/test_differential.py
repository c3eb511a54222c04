"""Seeded random documents, whole and spoiled, given both to the player and to the reference."""

import copy
import json
import math
import random
import struct
from fractions import Fraction
from importlib.metadata import entry_points

import dancerudiments_authoring as reference
import pytest
from support.binary import run
from support.documents import beat_map, ramp, recording, save
from support.stream import Listener

REFERENCE_MAIN = entry_points(group="console_scripts")["dancerudiments-rig"].load()
ODD_VALUES = [
    None,
    True,
    0,
    1,
    -1,
    2,
    64,
    1.0,
    0.5,
    -0.0,
    1e-13,
    1e11,
    2**31,
    "",
    " ",
    "a",
    "1",
    "4/3",
    "x" * 129,
]
ODD_VALUES += [
    [],
    {},
    [[1, "a"]],
    "step",
    "integer",
    "boolean",
    "quaternion",
    "XYZ",
    "QUATERNION",
    "estimated",
]


@pytest.fixture
def ask_reference(monkeypatch, capsys):
    def ask(*arguments):
        monkeypatch.setattr("sys.argv", ["dancerudiments-rig", *map(str, arguments)])
        try:
            status = REFERENCE_MAIN() or 0
        except SystemExit as stop:
            status = stop.code
        return status, capsys.readouterr().out

    return ask


def any_text(rng):
    return "".join(rng.choices('ab .L"\\/\t\n\x00\x7fé頭\u2028\uff5e💃', k=rng.randint(1, 6)))


def any_float(rng):
    bits = struct.unpack("d", rng.randbytes(8))[0]
    scaled = rng.choice([1, 2**-25, rng.random()]) * 10.0 ** rng.randint(-8, 18)
    return rng.choice([scaled, -scaled, bits if math.isfinite(bits) else -0.0])


def any_json(rng, depth=0):
    choices = [any_float(rng), any_text(rng), rng.randint(-(10**25), 10**25), rng.randint(-9, 9), None, True]
    if depth < 2:
        choices.append([any_float(rng) for _ in range(8)])
        choices.append({any_text(rng): any_json(rng, depth + 1) for _ in range(rng.randint(0, 4))})
    return rng.choice(choices)


def random_channels(rng):
    specs = []
    for index in range(rng.randint(1, 4)):
        bone, low = any_text(rng) + str(index), rng.randint(-1000, 1000)
        rotation = {"interpolation": "quaternion", "rotation_mode": "QUATERNION"}
        whole = {"value_type": "integer", "interpolation": "step"}
        choices = ((low, any_text(rng)), (low + 2, "b"), (low + 7, "c"))
        groups = [
            [("rotation_quaternion", axis, -1, 1, 0, rotation) for axis in range(4)],
            [("location", 0, low / 7, low / 7 + 10 ** rng.uniform(-3, 6), low / 7, {})],
            [('["count"]', -1, low, low + 10 ** rng.randint(0, 11), low, whole)],
            [('["parent"]', -1, low, low + 7, low, whole | {"enum_items": choices})],
            [('["pole"]', -1, 0, 1, 0, whole | {"value_type": "boolean"})],
        ]
        specs += [(bone, *spec) for group in rng.sample(groups, rng.randint(1, 5)) for spec in group]
    rng.shuffle(specs)
    return tuple(
        reference.RigChannel(number, f"c{number}", bone, path, index, "unit", low, high, neutral, **more)
        for number, (bone, path, index, low, high, neutral, more) in enumerate(specs, 1)
    )


def random_row(rng, channels):
    turns = {channel.bone: [rng.gauss(0, 1) for _ in range(4)] for channel in channels}
    row = []
    for channel in channels:
        if channel.interpolation == "quaternion":
            row.append(turns[channel.bone][channel.array_index] / math.hypot(*turns[channel.bone]))
        elif channel.value_type == "float":
            tie = (rng.randint(-999, 999) + 0.5) / 1e12
            row.append(rng.choice([rng.uniform(-1, 1), round(rng.uniform(-1, 1), 12), tie, -0.0, 1, -1]))
        else:
            low, high = int(channel.minimum), int(channel.maximum)
            whole = rng.choice(channel.enum_items)[0] if channel.enum_items else rng.randint(low, high)
            row.append(2 * (whole - low) / (high - low) - 1)
    return row


def random_motion(rng):
    channels = random_channels(rng)
    source = json.dumps({any_text(rng): any_json(rng) for _ in range(5)})
    profile = reference.RigProfile("syn://type/a-b/c_1", any_text(rng), channels, rng.randint(1, 9), source)
    rows = [random_row(rng, channels) for _ in range(rng.randint(1, 4))]
    rows = recording(
        list(profile.dimensions), rows, rng.randint(-99, 99), rng.uniform(20, 999), any_float(rng)
    )
    rows["provenance"] = {"samples": [[1, 2.0]], any_text(rng): any_json(rng)}
    identity = {"type_uri": "synny://type/a-b/c_1", "profile_sha256": profile.fingerprint}
    return json.loads(json.dumps(ramp(1) | identity | {"profile": profile.to_dict(), "recording": rows}))


def spoil(rng, document):
    """Changes, drops or adds one value, at any depth."""
    holder = document
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        inner = holder[key]
        if not (inner and isinstance(inner, dict | list) and rng.random() < 0.9):
            break
        holder = inner
    action = rng.random()
    if action < 0.15:
        del holder[key]
    elif action < 0.2 and isinstance(holder, dict):
        holder["extra"] = 1
    else:
        holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return document


@pytest.mark.parametrize("seed", range(60))
def test_a_random_motion_gets_the_references_answers_byte_for_byte(seed, tmp_path, ask_reference):
    rng, path = random.Random(seed), tmp_path / "motion.json"
    motion = random_motion(rng)
    text = json.dumps(motion, indent=rng.choice([None, 1, "\t"]), ensure_ascii=rng.random() < 0.5)
    path.write_text(
        text, encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]), newline=rng.choice(["\n", "\r\n"])
    )
    first, rows = motion["recording"]["clock"]["start_pip"], len(motion["recording"]["samples"])
    questions = [["inspect", path], ["sample", path, f"--pip={first}", "--channel=1"]]
    for question in questions + [["sample", path, f"--pip={first + row}"] for row in range(rows)]:
        assert (0, run(*question).stdout) == ask_reference(*question)


@pytest.mark.parametrize("seed", range(20))
def test_a_spoiled_motion_is_refused_exactly_when_the_reference_refuses_it(seed, tmp_path, ask_reference):
    rng = random.Random(seed)
    for _ in range(60):
        motion = random_motion(rng)
        spoil(rng, rng.choice([motion, motion["recording"], rng.choice(motion["profile"]["channels"])]))
        # With a stale fingerprint, every change to the profile would be refused for that alone.
        if "profile" in motion and rng.random() < 0.9:
            try:
                motion["profile_sha256"] = reference.RigProfile.from_dict(motion["profile"]).fingerprint
            except (ValueError, TypeError):
                assert (
                    "profile_sha256: the"
                    not in run("inspect", save(tmp_path / "m.json", motion), status=2).stderr
                )
        ours = run("inspect", save(tmp_path / "m.json", motion), status=None)
        status, answer = ask_reference("inspect", tmp_path / "m.json")
        assert (ours.returncode, ours.stdout) == (2 if status else 0, answer), ours.stderr


def random_map(rng):
    seconds, beat, anchors = Fraction(rng.randint(-20, 20), 7), Fraction(rng.randint(-8, 8), 3), []
    for _ in range(rng.randint(2, 6)):
        anchors.append((rng.choice([str(seconds), float(seconds)]), rng.choice([str(beat), float(beat)])))
        seconds, beat = seconds + Fraction(rng.randint(30, 90), 97), beat + Fraction(rng.randint(2, 6), 3)
    return beat_map(anchors)


@pytest.mark.parametrize("seed", range(10))
def test_a_random_beat_map_puts_the_references_pip_at_each_time(seed, tmp_path, cleanup):
    rng, listener = random.Random(seed), Listener(cleanup)
    document = random_map(rng)
    exact = reference.BeatMap.from_dict(document)
    start = Fraction(rng.randint(-4000, 4000), 1000)
    motion = save(tmp_path / "m.json", ramp(40, start_pip=exact.pip_at(start)))
    tempo = save(tmp_path / "beats.json", document)
    run("--motion", motion, "--beat-map", tempo, "--start", float(start), "--osc", listener.address)
    statuses = listener.finish().statuses()
    assert len(statuses) >= 2
    for status in statuses:
        assert exact.pip_at(status.seconds - 2e-5) <= status.pip <= exact.pip_at(status.seconds + 2e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_spoiled_beat_map_or_recording_is_refused_exactly_when_the_reference_refuses_it(seed, tmp_path):
    rng, motion = random.Random(seed), save(tmp_path / "m.json", ramp(1))
    for _ in range(30):
        bare = random_motion(rng)["recording"]
        for kind, document, flags in [
            (reference.BeatMap, random_map(rng), ["--motion", motion, "--beat-map"]),
            (reference.Recording, bare, ["--bpm", 120, "--motion"]),
        ]:
            path = save(tmp_path / "spoiled.json", spoil(rng, document))
            try:
                is_valid = bool(kind.from_dict(document))
            except (ValueError, TypeError):
                is_valid = False
            # The documents are read before the device is looked for.
            message = run(*flags, path, "--device", "jack:nowhere", status=2).stderr
            assert ("jack:nowhere" if is_valid else "spoiled.json") in message, document
