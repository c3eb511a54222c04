"""One stream to many computers, in network namespaces."""

import json
import re
import sys
from pathlib import Path

import pytest
from pythonosc.osc_message import OscMessage
from support.binary import refusal, run, wait_for
from support.documents import ramp, ramp_value, save
from support.network import network
from support.paths import PLAYER, ROOT

GROUP = "239.255.96.40:9640"
CHANNELS = 900
MEMBER = Path(__file__).with_name("group_member.py")


def play_and_pause(cleanup, tmp_path, loss):
    """What three receivers have after a pause."""
    sender, *hosts = network(cleanup, 4)
    members = []
    for n, host in enumerate(hosts, 2):
        host.lose(loss, 9640)
        members.append(host.start(sys.executable, MEMBER, ROOT, f"{GROUP}@10.0.0.{n}"))
    assert [member.stdout.readline() for member in members] == ["\n"] * 3
    motion = save(tmp_path / "ramp.json", ramp(128, CHANNELS))
    player = sender.start(
        PLAYER, "--motion", motion, "--loop", "--osc", GROUP, "--interface", "stage", "--control", 9000
    )
    wait_for(lambda: "playing from" in player.stderr.readline())
    sender.shell("sleep 1.5; oscsend 127.0.0.1 9000 /player/pause")
    results = [json.loads(member.communicate(timeout=60)[0]) for member in members]
    for result in results:
        messages = [OscMessage(bytes.fromhex(datagram)) for datagram in result["datagrams"]]
        result["slices"] = {
            (it.params[2], it.params[5]): it.dgram for it in messages if it.address.endswith("/pose")
        }
        paused = [
            it.params[3] for it in messages if it.address == "/player/status" and it.params[1] == "paused"
        ]
        assert result["pip"] == paused[-1] > 64
        expected = [ramp_value(result["pip"] % 128, channel) for channel in range(1, CHANNELS + 1)]
        assert result["values"] == pytest.approx(expected, abs=1e-5)
    return [result["slices"] for result in results]


def test_three_computers_receive_the_same_frames(cleanup, tmp_path):
    received = play_and_pause(cleanup, tmp_path, loss=0)
    last = min(max(slices) for slices in received)
    first, *others = [{key: data for key, data in slices.items() if key <= last} for slices in received]
    assert others == [first, first]
    assert {sequence for sequence, _ in first} == set(range(last[0] + 1))


def test_with_5_percent_loss_each_ends_on_the_right_pose_after_a_pause(cleanup, tmp_path):
    for slices in play_and_pause(cleanup, tmp_path, loss=5):
        sent = (max(slices)[0] + 1) * len({first for _, first in slices})
        assert 0.85 < len(slices) / sent < 0.99


@pytest.mark.parametrize("group", [GROUP, "[ff15::9640]:9640"])
def test_two_monitors_on_one_computer_join_a_group_that_is_sent_with_its_ttl(cleanup, show, group):
    sender, host = network(cleanup, 2)
    host.shell(
        "nft add table inet ttl; nft 'add chain inet ttl in { type filter hook input priority 0; }';"
        "nft add rule inet ttl in udp dport 9640 ip ttl != 7 drop;"
        "nft add rule inet ttl in udp dport 9640 ip6 hoplimit != 7 drop"
    )
    monitors = [
        host.start(PLAYER, "monitor", "--listen", group, "--interface", it) for it in ("stage", "10.0.0.2")
    ]
    assert all("listening on" in monitor.stderr.readline() for monitor in monitors)
    run("show", show({"osc": group, "interface": "10.0.0.1", "ttl": 7}), "--go", through=sender.through)
    for monitor in monitors:
        monitor.terminate()
        assert re.search(r"rig main  pip \d+ .* 6 channels", monitor.communicate(timeout=30)[0])


def test_a_group_that_cannot_be_reached_says_what_to_give(cleanup, show):
    (host,) = network(cleanup, 1)
    assert "name the interface" in run("check", show({"osc": GROUP}), status=2, through=host.through).stderr
    log = run("check", show({"osc": GROUP, "interface": "eth9"}), status=2, through=host.through).stderr
    assert "has no interface eth9; there is lo (127.0.0.1), stage (10.0.0.1)" in log
    assert "without --interface" in refusal("monitor", "--listen", GROUP, through=host.through)
    assert "is for a multicast group" in refusal("monitor", "--interface", "stage", through=host.through)


@pytest.mark.parametrize("group", ["ff02::9640", "ff15::9640"])
def test_the_receiver_joins_an_ipv6_group_on_a_named_interface(cleanup, show, group):
    sender, host = network(cleanup, 2)
    member = host.start(sys.executable, MEMBER, ROOT, f"[{group}%stage]:9640")
    assert member.stdout.readline() == "\n", member.stderr.read()
    run("show", show({"osc": f"[{group}]:9640", "interface": "stage"}), "--go", through=sender.through)
    assert json.loads(member.communicate(timeout=30)[0])["pip"] == 127
