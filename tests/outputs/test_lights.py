"""Lights on a dancer. Beams are rebuilt from the DMX as the manual says, and pypsn reads PosiStageNet."""

import csv
import io
import itertools
import re

import numpy as np
import pypsn
import pytest
from pythonosc.osc_message import OscMessage
from support.binary import run, wait_for
from support.show import Operator, rehearsed, write_show
from support.stream import Listener

ARTNET = {"artnet": "127.0.0.1:6000", "universe": 1}


@pytest.fixture(scope="module")
def band(tmp_path_factory):
    folder = tmp_path_factory.mktemp("band")
    run("demo", "--band", folder)
    return folder


@pytest.fixture
def dance(band, tmp_path):
    """Writes a show in which the mannequin travels to each side, in a verse and a chorus of 2 s each."""

    def write(*outputs, names=("one",)):
        clips = [{"motion": str(band / "grapevine.motion.json"), "at": 0}]
        song = {
            "bpm": 120,
            "start": 0,
            "beats": 8,
            "sections": {"verse": 0, "chorus": 4},
            "clips": clips,
            "then": "continue",
        }
        return write_show(tmp_path, list(outputs), [{"name": name, **song} for name in names])

    return write


def follow(show):
    """Each packet of the second output with its time, and the values that the first had sent by then."""
    values, frames = None, []
    for time, output, _, data in rehearsed(show):
        if output == 1:
            values = np.array(OscMessage(data).params)
        elif values is not None:
            frames.append((time, values, data))
    return frames


def slots(packet):
    return [None, *packet[18:]]


def about(axis, degrees):
    cos, sin, (one, other) = (
        np.cos(np.radians(degrees)),
        np.sin(np.radians(degrees)),
        [(1, 2), (2, 0), (0, 1)][axis],
    )
    matrix = np.eye(3)
    matrix[[one, one, other, other], [one, other, one, other]] = cos, -sin, sin, cos
    return matrix


HEADS = [
    {"place": [-2, -3, 4], "pan": 540, "tilt": 270},
    {"place": [0.1, 0.25, 5], "pan": [270, -270], "tilt": [-110, 110]},
    {"place": [0, 3, 0.3], "pan": 630, "tilt": 220, "mount": "standing", "turn": [0, 0, 180]},
    {"place": [4, 0, 2], "pan": [0, 540], "tilt": 270, "turn": [20, 90, 0]},
]


@pytest.mark.parametrize("head", HEADS, ids=["front", "overhead", "floor", "boom"])
def test_the_beams_of_a_row_of_heads_pass_within_5_cm_of_the_dancers_head_and_never_flip(dance, head):
    rule = {"slot": 1, "aim": "head", "count": 3, "step": 10, "spacing": [0, 0.4, 0], **head}
    show = dance({"osc": 9, "map": [{"address": "/head", "channels": "@at/head"}]}, ARTNET | {"map": [rule]})
    frames = follow(show)
    assert np.ptp([target[0] for _, target, _ in frames]) > 0.5
    for nth in range(3):
        misses, angles = [], []
        for _, target, packet in frames:
            levels = np.frombuffer(packet, ">u2", 2, 18 + 10 * nth) / 65535
            travels = [
                it if isinstance(it, list) else [-it / 2, it / 2] for it in (head["pan"], head["tilt"])
            ]
            angles.append(
                [np.interp(level, [0, 1], ends) for level, ends in zip(levels, travels, strict=True)]
            )
            beam = about(2, angles[-1][0]) @ about(0, angles[-1][1]) @ [0, 0, 1]
            beam = about(1, 0 if "mount" in head else 180) @ beam
            for axis, degrees in enumerate(head.get("turn", [])):
                beam = about(axis, degrees) @ beam
            way = target - head["place"] - [0, 0.4 * nth, 0]
            misses.append(np.linalg.norm(way - beam * max(0, way @ beam)))
        assert max(misses) < 0.05
        assert np.abs(np.diff(angles, axis=0)).max() < 45


def test_check_warns_of_a_head_that_would_swing_round_or_cannot_reach(dance):
    heads = [HEADS[1] | {"place": [0.1, 0, 5]}, HEADS[0] | {"mount": "standing", "tilt": 180}, *HEADS]
    rules = [{"slot": 1 + 4 * nth, "aim": "head", **head} for nth, head in enumerate(heads)]
    warnings = run("check", dance(ARTNET | {"map": rules})).stderr
    assert warnings.count("swings round") == warnings.count("where this head cannot point") == 1


def test_pypsn_reads_the_trackers_names_places_and_speeds(dance):
    probe = {"osc": 9, "map": [{"address": "/at", "channels": ["@at/head", "@at/hand.R", "@speed/hand.R"]}]}
    desk = {"psn": "127.0.0.1", "trackers": ["head", "hand.R"], "origin": [0, 1, 0]}
    frames = [
        (time, values, pypsn.parse_psn_packet(data)) for time, values, data in follow(dance(probe, desk))
    ]
    names = [it for *_, it in frames if isinstance(it, pypsn.psn_info_packet)]
    assert len(names) in (4, 5) and names[0].name.startswith(b"player: ")
    assert [(it.tracker_id, it.tracker_name) for it in names[0].trackers] == [
        (1, b"main head"),
        (2, b"main hand.R"),
    ]
    data = [frame for frame in frames if isinstance(frame[2], pypsn.psn_data_packet)][:230]
    assert np.diff([time for time, *_ in data]) == pytest.approx(1 / 60, abs=1e-4)
    assert {(b.info.frame_id - a.info.frame_id) % 256 for (*_, a), (*_, b) in itertools.pairwise(data)} == {1}
    for _, values, packet in data:
        head, hand = packet.trackers
        assert [head.pos.x, head.pos.z, head.pos.y - 1] == pytest.approx(values[:3], abs=1e-5)
        assert np.linalg.norm([hand.speed.x, hand.speed.y, hand.speed.z]) == pytest.approx(
            values[6], abs=1e-4
        )
        assert (head.id, hand.id, hand.status, packet.info.version_high) == (1, 2, 1, 2)


def test_values_are_ranged_by_what_the_show_does_and_curved_and_smoothed(dance):
    hips = {"channel": "@at/hips/x", "from": "auto"}
    rules = [hips, hips | {"curve": "square"}, {"channel": "@beat", "from": [0, 8], "smooth_ms": 250}]
    show = dance({"osc": 9, "map": [{"address": "/all", **rule} for rule in rules]})
    plain, curved, beat = np.array([OscMessage(data).params for *_, data in rehearsed(show)]).T
    assert (plain.min(), plain.max()) == pytest.approx((0, 1), abs=1e-3)
    assert curved == pytest.approx(plain**2, abs=1e-6)
    assert 8 * beat[448] == pytest.approx(7 - 0.5, abs=0.02), (
        "a steady rise is followed one time constant late"
    )


def test_an_entry_for_a_song_or_a_section_fades_in_over_the_general_one(dance):
    rules = [
        {"slot": 1, "value": 10},
        {"slot": 1, "value": 50, "song": "TWO"},
        {"slot": 1, "value": 210, "sections": ["Chorus"], "fade_ms": 1000},
        {"slot": 2, "value": 99, "section": "chorus", "song": 2, "count": 2},
    ]
    clock = {"osc": 9, "map": [{"address": "/beat", "channel": "@beat"}]}
    frames = follow(dance(clock, ARTNET | {"map": rules}, names=["one", "two"]))
    levels = lambda time: slots([data for at, _, data in frames if at <= time + 0.06][-1])[1:4]  # noqa: E731
    assert [levels(time) for time in (1, 3.5, 5, 7.5)] == [[10, 0, 0], [210, 0, 0], [50, 0, 0], [210, 99, 99]]
    assert levels(2.5)[0] == pytest.approx(110, abs=10)


def test_idle_blackout_and_panic_have_their_levels_and_a_head_keeps_aiming(cleanup, dance):
    listener, node = Listener(cleanup), Listener(cleanup)
    rules = [{"slot": 1, "value": 200, "idle": 40, "safe": 7}, {"slot": 2, "value": 90, "blackout": "keep"}]
    rules += [{"slot": 3, "aim": "hips", "fine_slot": 5, **HEADS[0]}]
    show = dance({"osc": listener.port}, {"artnet": node.address, "universe": 1, "map": rules})
    operator = Operator(cleanup, listener, "show", show)
    steps = [
        (["/player/loop", 0, 8], [40, 90]),
        (["/player/go"], [200, 90]),
        (["/player/blackout", 1], [0, 90]),
        (["/player/blackout", 0], [200, 90]),
        (["/player/panic"], [7, 0]),
        (["/player/play"], [200, 90]),
        (["/player/stop"], [40, 90]),
    ]
    for message, levels in steps:
        operator.send(*message)
        wait_for(lambda: node.datagrams and slots(node.datagrams[-1][1])[1:3] == levels)  # noqa: B023
    assert all(60 < level < 200 for _, packet in node.datagrams for level in slots(packet)[3:5])


@pytest.mark.parametrize("quits", [False, True])
def test_lamps_are_left_at_their_idle_levels_however_slow_their_fade(cleanup, dance, quits):
    listener, node, desk = Listener(cleanup), Listener(cleanup), Listener(cleanup)
    slow = {"idle": 40, "fade_ms": 60_000}
    lamps = {"artnet": node.address, "universe": 1, "map": [{"slot": 1, "value": 200, **slow}]}
    lamps["map"].append({"slot": 2, "value": 90})
    messages = {"osc": desk.port, "map": [{"address": "/level", "channel": "@tempo", "type": "int", **slow}]}
    show = dance({"osc": listener.port}, lamps, messages)
    if quits:
        operator = Operator(cleanup, listener, "show", show, "--go")
        wait_for(lambda: node.datagrams and slots(node.datagrams[-1][1])[1] > 40)
        operator.send("/player/quit")
    else:
        run("show", show, "--go", "--device", "none")
    wait_for(lambda: slots(node.datagrams[-1][1])[1:3] == [40, 90])
    wait_for(lambda: desk.datagrams[-1][1].endswith((40).to_bytes(4)))
    assert max(slots(packet)[1] for _, packet in node.datagrams) > 40


def test_channels_tells_what_moves_and_check_warns_of_a_map_that_does_not(band, dance):
    table = run("channels", band / "grapevine.motion.json", "--moving").stdout
    moving = {row["channel"]: row for row in csv.DictReader(io.StringIO(table))}
    assert float(moving["@at/hips/x"]["travel"]) > 0.5 and moving["@speed/hand.R"]["unit"] == "m/s"
    numbers = {int(row["number"]) for row in moving.values() if row["number"]}
    still = min(set(range(1, 200)) - numbers)
    rules = [
        {"address": f"/{n}", "channel": name, "from": "auto"} for n, name in enumerate(list(moving)[::9])
    ]
    rules += [
        {"address": "/still", "channel": still},
        {"address": "/solo", "channel": "@beat", "section": "solo"},
    ]
    warnings = run("check", dance({"osc": 9, "map": rules})).stderr
    assert (
        warnings.count("this entry's channels never move") == 1 and 'no song has a section "solo"' in warnings
    )


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        ([{"slot": 1, "aim": "hand.*", **HEADS[0]}], "matches several joints"),
        ([{"slot": 1, "aim": "heaad", **HEADS[0]}], "no role or bone matches"),
        ([{"slot": 1, "aim": "head", "pan": 540, "tilt": 270}], "place is missing"),
        ([{"slot": 1, "aim": "head", "count": 2, **HEADS[0]}], "spacing is missing"),
        ([{"slot": 500, "value": 1, "count": 5, "step": 4}], "slots 500 to 516 run past"),
        ([{"slot": 1, "value": 1, "bits": 16, "count": 2, "step": 1}], "slot 2 is also set by"),
        (
            [{"slot": 1, "value": 1, "section": ["a", "b"]}, {"slot": 1, "value": 2, "section": "B"}],
            "also set by",
        ),
        ([{"slot": 1, "value": 1, "song": "onne"}], 'did you mean "one"?'),
    ],
)
def test_a_mistake_in_a_lighting_map_is_named_with_its_line(dance, rules, fault):
    said = run("check", dance(ARTNET | {"map": rules}), status=2).stderr
    assert re.search(rf"line \d+: .*{re.escape(fault)}", said)


def test_the_example_band_is_ready_and_plays_through(band):
    done = run("check", band / "show.toml", "--device", "none")
    assert [line for line in done.stderr.splitlines() if "nothing is listening" not in line] == []
    assert {output for _, output, *_ in rehearsed(band / "show.toml")} == {1, 2, 3}
