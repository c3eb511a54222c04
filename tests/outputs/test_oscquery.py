"""The OSCQuery server, read over HTTP and found by python-zeroconf."""

import http.client
import json
import socket
import sys

import pytest
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg
from support.binary import refusal, wait_for
from support.documents import ramp, save
from support.network import network
from support.paths import PLAYER
from support.show import Operator, write_show
from support.stream import Listener, free_port
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


@pytest.fixture
def served(cleanup, tmp_path):
    stream, port = Listener(cleanup), free_port(socket.SOCK_STREAM)
    save(tmp_path / "ramp.json", ramp(64))
    clips = [{"motion": "ramp.json", "at": 0, "loop": True}, {"motion": "ramp.json", "name": "solo"}]
    song = {"bpm": 120, "beats": 200, "sections": {"verse": 0, "chorus": 16}, "clips": clips}
    show = write_show(tmp_path, [{"osc": stream.port, "name": "wall", "lead_ms": 30}], [song, song])
    operator = Operator(cleanup, stream, "show", show, "--oscquery", port)

    def get(target):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        cleanup.callback(connection.close)
        connection.request("GET", target)
        reply = connection.getresponse()
        assert reply.getheader("Content-Type") == "application/json"
        return json.load(reply) if reply.status == 200 else reply.status

    wait_for(lambda: get("/") != 503)
    return operator, get, port


def methods(node):
    for name, child in node.get("CONTENTS", {}).items():
        assert child["FULL_PATH"] == f"{node['FULL_PATH'].rstrip('/')}/{name}"
        yield from methods(child)
    if "TYPE" in node:
        yield node


def test_a_client_can_build_every_control_from_the_tree(served):
    operator, get, _ = served
    info = get("/?HOST_INFO")
    assert (info["OSC_IP"], info["OSC_PORT"], info["OSC_TRANSPORT"]) == ("127.0.0.1", operator.port, "UDP")
    controls = {node["FULL_PATH"]: node for node in methods(get("/")) if node["ACCESS"] & 2}
    player = (
        "play pause stop go panic quit seek seek/seconds seek/beat song section lead volume loop loop/beats"
    )
    others = ["/player/reload", "/player/loop/release", "/rig/main/launch", "/output/wall/lead"]
    others += ["/player/blackout", "/player/queue/section", "/player/queue/cancel", "/rig/main/unlaunch"]
    assert set(controls) == {*(f"/player/{name}" for name in player.split()), *others}
    del controls["/player/quit"]
    for address, node in controls.items():
        ends = zip(node.get("RANGE", []), ["MIN", "MAX"], strict=False)
        values = [limits["VALS"][0] if "VALS" in limits else limits[end] for limits, end in ends]
        assert "".join({int: "i", float: "f", str: "s"}[type(value)] for value in values) == node[
            "TYPE"
        ].strip("N")
        operator.send(address, *(values or [None]))
    assert "refused" not in operator.quit()


def test_values_and_ranges_follow_the_show(served):
    operator, get, _ = served
    assert get("/player/section?RANGE") == {"RANGE": [{"VALS": ["verse", "chorus"]}]}
    assert get("/player/seek?RANGE") == {"RANGE": [{"MIN": 0, "MAX": 100}]}
    assert get("/output/wall/lead?VALUE") == {"VALUE": [30]}
    changes = {
        "/player/song": 2,
        "/player/section": "chorus",
        "/player/volume": 0.5,
        "/output/wall/lead": -20,
    }
    for address, value in changes.items():
        operator.send(address, value)
        wait_for(lambda address=address, value=value: get(address)["VALUE"] == [value])
    assert get("/player/%73eek/beat/?VALUE") == {"VALUE": [16]}
    assert get("/player/status")["VALUE"][1:] == ["stopped", "Song 2", 1024, 120, 8]


def test_bad_requests_get_their_status_and_an_idle_client_holds_up_no_other(served, cleanup):
    _, get, port = served
    cleanup.enter_context(socket.create_connection(("127.0.0.1", port)))
    assert [get(target) for target in ("/nothing", "/player/go?VALUE", "/player?COLOUR")] == [404, 204, 400]
    for request in b"POST / HTTP/1.1\r\n\r\n", b"\xff" * 100, b"GET /" + b"a" * 8187:
        client = cleanup.enter_context(socket.create_connection(("127.0.0.1", port), timeout=30))
        client.sendall(request)
        assert client.recv(100).startswith(b"HTTP/1.1 400")
    assert "--control" in refusal("demo", "--oscquery", port)
    busy = refusal("demo", "--device", "none", "--control", free_port(), "--oscquery", port)
    assert f"cannot serve OSCQuery on 127.0.0.1:{port}" in busy


BROWSER = """
import http.client, queue, zeroconf
found, mdns = queue.Queue(), zeroconf.Zeroconf(interfaces=["10.0.0.2"])
zeroconf.ServiceBrowser(mdns, "_oscjson._tcp.local.", handlers=[lambda name, **_: found.put(name)])
service = mdns.get_service_info("_oscjson._tcp.local.", found.get(timeout=30), 30_000)
connection = http.client.HTTPConnection(service.parsed_addresses()[0], service.port)
connection.request("GET", "/?HOST_INFO")
print(connection.getresponse().read().decode())
"""


@pytest.mark.parametrize("host", ["0.0.0.0", "10.0.0.1"])
def test_another_computer_finds_it_by_mdns(cleanup, show, host):
    stage, desk = network(cleanup, 2)
    stage.start(
        PLAYER, "show", show({"osc": 9640}), "--control", f"{host}:9000", "--oscquery", f"{host}:9001"
    )
    output, errors = desk.start(sys.executable, "-c", BROWSER).communicate(timeout=90)
    assert output, errors
    assert [json.loads(output)[key] for key in ("OSC_IP", "OSC_PORT")] == ["10.0.0.1", 9000]


def test_it_warns_when_other_computers_could_see_the_controls_but_not_use_them(cleanup, show):
    (host,) = network(cleanup, 1)
    player = host.start(PLAYER, "show", show({"osc": 9640}), "--control", 9000, "--oscquery", "0.0.0.0:9001")
    assert "--control 0.0.0.0:9000 lets them" in player.stderr.readline()


def test_the_websocket_sends_the_values_that_are_listened_to_and_takes_controls(served):
    operator, get, port = served
    assert get("/?HOST_INFO")["EXTENSIONS"]["LISTEN"]
    with connect(f"ws://127.0.0.1:{port}/", proxy=None) as client:
        client.send(json.dumps({"COMMAND": "LISTEN", "DATA": "/player/volume"}))
        assert OscMessage(client.recv(30)).params == [1]
        client.send(build_msg("/player/volume", 0.5).dgram)
        message = OscMessage(client.recv(30))
        assert (message.address, message.params) == ("/player/volume", [0.5])
        client.send(json.dumps({"COMMAND": "IGNORE", "DATA": "/player/volume"}))
        client.send(build_msg("/player/volume", 0.25).dgram)
        client.send(build_msg("/player/song", 2).dgram)
        assert json.loads(client.recv(30)) == {"COMMAND": "PATH_CHANGED", "DATA": "/"}
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://127.0.0.1:{port}/", origin="http://other.example", proxy=None)
    operator.quit()
