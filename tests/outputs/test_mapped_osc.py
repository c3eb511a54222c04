"""Chosen channels at other tools' addresses, decoded by python-osc."""

import itertools

import pytest
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_message import OscMessage
from support.binary import refusal, run
from support.documents import ramp, ramp_value, save
from support.paths import CONFORMANCE
from support.show import rehearsed, write_show
from support.stream import Listener


def mapped(*rules, **keys):
    return {"osc": 7000, **keys, "map": list(rules)}


def frames(show):
    """Each frame's time, and its messages by address."""
    by_time = itertools.groupby(rehearsed(show), key=lambda line: line[0])
    return [(at, {line[2]: OscMessage(line[3]).params for line in lines}) for at, lines in by_time]


def values(pip, *channels):
    return pytest.approx([ramp_value(pip, channel) for channel in channels], abs=1e-5)


def test_channels_are_chosen_by_number_name_bone_or_pattern_and_share_a_message_by_address(show):
    rules = [
        {"address": "/numbers", "channels": [5, "1-2"]},
        {"address": "/{rig}/{name}/{number}", "channel": "C3"},
        {"address": "/{bone}/{property}", "channels": "bone*"},
        {"address": "/{bone}/{property}/{axis}", "channels": ["bone0/location/z", "bone1/location/2"]},
        {"address": "/labelled", "text": "{bone}", "channels": "bone1"},
        {"address": "/numbers", "channels": 6},
    ]
    sent = frames(show(mapped(*rules)))
    assert len(sent) >= 128
    for pip, (_, frame) in enumerate(sent[:128]):
        assert frame.pop("/labelled")[0] == "bone1"
        assert frame == {
            "/numbers": values(pip, 5, 1, 2, 6),
            "/main/c3/3": values(pip, 3),
            "/bone0/location": values(pip, 1, 2, 3),
            "/bone1/location": values(pip, 4, 5, 6),
            "/bone0/location/z": values(pip, 3),
            "/bone1/location/z": values(pip, 6),
        }


def test_ranges_scale_clamp_and_reverse_and_integers_round(show):
    ranges = [{"to": [0, 1]}, {"from": [0, 2]}, {"from": [-5, 0], "to": [127, 0], "type": "int"}]
    sent = frames(show(mapped(*[{"address": "/v", "channel": 1, **keys} for keys in ranges])))
    for pip, (_, frame) in enumerate(sent[:128]):
        value, (whole_range, clamped, reverse) = ramp_value(pip), frame["/v"]
        assert [whole_range, clamped] == pytest.approx(
            [value / 20 + 0.5, min(max(value / 2, 0), 1)], abs=1e-6
        )
        assert isinstance(reverse, int)
        assert abs(reverse - max(value / -5, 0) * 127) <= 0.5001


def test_the_clock_runs_on_after_the_motion_has_ended_and_counts_change_on_the_beat(show):
    rules = [
        {"address": "/clock", "channels": ["@beat", "@bar", "@phase", "@Bar_Phase", "@tempo"]},
        {"address": "/count", "channels": "@bar_phase", "to": [1, 4], "type": "int"},
    ]
    sent = frames(show(mapped(*rules), pips=8, beats=7, beats_per_bar=3))
    for pip in range(7 * 64):
        expected = [pip / 64, pip / 192, pip % 64 / 64, pip % 192 / 192, 120]
        assert sent[pip][1] == {"/clock": pytest.approx(expected), "/count": [pip // 64 % 3 + 1]}


def test_on_change_sends_only_what_changed_and_everything_at_each_refresh(show):
    rules = {"address": "/beat", "channel": "@beat", "type": "int"}, {"address": "/bpm", "channel": "@tempo"}
    sent = frames(show(mapped(*rules, on_change=True, refresh_ms=1200), beats=8))
    start = sent[0][0]
    times = {key: [round(at - start, 1) for at, frame in sent if key in frame] for key in ("/beat", "/bpm")}
    assert times["/bpm"] == [0, 1.2, 2.4, 3.6]
    assert times["/beat"] == sorted({*times["/bpm"], *(beat / 2 for beat in range(8))})


def test_bundles_are_flat_immediate_and_at_most_1400_bytes_and_the_rate_is_kept(show):
    path = show(mapped({"address": "/{name}", "channels": "*"}, bundle=True, rate_hz=30), channels=1500)
    lines = rehearsed(path)
    assert 1350 < max(len(data) for *_, data in lines) <= 1400
    assert all(data[:16] == b"#bundle\0" + bytes(7) + b"\1" for *_, data in lines)
    assert 30 <= len({at for at, *_ in lines}) <= 32
    first = [message for at, *_, data in lines if at == lines[0][0] for message in OscBundle(data)]
    assert [message.address for message in first] == [f"/c{n}" for n in range(1, 1501)]
    assert [message.params[0] for message in first] == values(0, *range(1, 1501))


def test_names_from_a_file_become_plain_addresses(tmp_path):
    clip = {"motion": str(CONFORMANCE / "valid/plain.motion.json"), "at": 0}
    output = mapped(
        {"address": "/{bone}/{property}/{axis}", "channels": ["épaule*/*/w", "arm/IK_FK", "頭/*/y"]}
    )
    sent = frames(write_show(tmp_path, [output], [{"bpm": 120, "clips": [clip]}]))
    assert list(sent[0][1]) == ["/_paule.L__/rotation_quaternion/w", "/arm/IK_FK", "/_/rotation_euler/y"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"address": "opacity", "channel": 1}, "address: an address starts with /"),
        ({"address": "/my layer", "channel": 1}, "an address cannot hold ' '"),
        ({"address": "/{bones}", "channel": 1}, "{bones} is not a placeholder; there is {rig}, {bone}"),
        ({"address": "/a"}, "channels is missing"),
        ({"address": "/a", "chanel": 1}, "did you mean channel?"),
        ({"address": "/a", "channel": 0}, "channel: must be from 1"),
        ({"address": "/a", "channel": 1501}, "there is no channel 1501; ramp has 1 to 1500"),
        ({"address": "/a", "channel": "phase"}, 'the nearest is "@phase"'),
        ({"address": "/a", "channel": "bone1/locaton"}, 'the nearest is "bone1/location"'),
        ({"address": "/a", "channel": "@bpm"}, "there is @beat, @bar, @phase, @bar_phase and @tempo"),
        ({"address": "/a", "channel": "@tempo", "to": [0, 1]}, "@tempo has no range of its own"),
        ({"address": "/a", "channel": 1, "from": [1, 1]}, "the two ends of `from` must differ"),
        ({"address": "/a", "channel": 1, "to": [0, 0, 5]}, "two numbers with decimal points"),
        ({"address": "/a", "channel": "*"}, "the message /a would pass 1400 bytes"),
        ({"address": "/{name}", "channel": "*"}, "may send 1000 separate messages"),
        ({"address": "/{bone}", "channels": ["*"] * 3}, "may send 4096 values"),
    ],
)
def test_a_wrong_rule_is_refused_at_its_line_before_the_show_starts(show, rule, message):
    path = show(mapped(rule), pips=2, channels=1500)
    for command in "check", "show":
        errors = run(command, path, status=2).stderr
        assert message in errors
        assert any(f"show.toml: line {line}: " in errors for line in range(4, 9))


def test_one_flag_maps_channels_beside_the_pose_stream(cleanup, tmp_path):
    stream, tool = Listener(cleanup), Listener(cleanup)
    motion = save(tmp_path / "ramp.json", ramp(64))
    rules = f"{tool.port} /light 2 from=-5..5 to=0..1000 type=int", f"{tool.address} /light @beat"
    log = run("--motion", motion, "--osc", stream.port, "--map", rules[0], "--map", rules[1]).stderr
    assert f"mapped: /light if to {tool.address}" in log
    messages = [arguments for _, arguments in tool.finish().messages("/light")]
    assert len(messages) == len(tool.datagrams) > 10
    assert all(level == round(ramp_value(beat * 64, 2) * 100 + 500) for level, beat in messages)
    assert stream.finish().frames()
    assert "as in" in refusal("--motion", motion, "--map", "7000")
    assert "write a range as in" in refusal("--motion", motion, "--map", "7000 /a 1 to=0...1")
    assert "with a point" in refusal("--motion", motion, "--map", "7000 /a 1 to=0..0,5")
    assert 'error: --map "7000 /a 9": there is no channel 9' in refusal(
        "--motion", motion, "--map", "7000 /a 9"
    )
