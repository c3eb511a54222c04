"""Mapped OSC over UDP and TCP, to other people's servers and to peers that misbehave."""

import socket
import subprocess
import sys
import threading

import pytest
from pythonosc import osc_tcp_server, slip
from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_message import OscMessage
from support.binary import run, spawn, wait_for
from support.documents import ramp_value
from support.network import network
from support.paths import PLAYER
from support.show import Operator
from support.stream import Listener, free_port

# As a float, -2 starts with SLIP's END, and the integer ends with its ESC.
RULES = [
    {"address": "/v", "text": "hello", "channels": ["@beat", 1]},
    {"address": "/v", "text": "hello", "channels": 1, "to": [-2, -2]},
    {"address": "/v", "text": "hello", "channels": 1, "to": [0xDB, 0xDB], "type": "int"},
]


def check(messages):
    assert len(messages) > 10
    for text, beat, value, end, escape in messages:
        assert (text, end, escape) == ("hello", -2, 0xDB)
        assert value == pytest.approx(ramp_value(round(beat * 64)), abs=1e-5)


@pytest.mark.parametrize("bundle", [False, True])
@pytest.mark.parametrize("tcp", [None, "slip", "length"])
def test_liblo_reads_it(cleanup, tmp_path, show, tcp, bundle):
    port, dump = free_port(socket.SOCK_STREAM if tcp else socket.SOCK_DGRAM), tmp_path / "dump.txt"
    server = ["oscdump", "-L", f"osc.{'tcp' if tcp else 'udp'}://:{port}"]
    spawn(cleanup, server, stdout=cleanup.enter_context(dump.open("w")))
    wait_for(lambda: f":{port} " in subprocess.check_output(["ss", "-lntu"], text=True))
    output = {"osc": port, "bundle": bundle, **({"tcp": tcp} if tcp else {}), "map": RULES}
    run("show", show(output, pips=48), "--go")
    lines = [line.split()[1:] for line in dump.read_text().splitlines()]
    assert all(line[:2] == ["/v", "sfffi"] for line in lines)
    check([(text.strip('"'), *map(float, numbers)) for _, _, text, *numbers in lines])


@pytest.mark.parametrize("bundle", [False, True])
@pytest.mark.parametrize(("tcp", "mode"), [("slip", "1.1"), ("length", "1.0")])
def test_python_osc_reads_it_over_tcp(cleanup, show, tcp, mode, bundle):
    messages, dispatcher = [], Dispatcher()
    dispatcher.map("/v", lambda _, *arguments: messages.append(arguments))
    server = cleanup.enter_context(osc_tcp_server.BlockingOSCTCPServer(("127.0.0.1", 0), dispatcher, mode))
    thread = threading.Thread(target=server.handle_request, daemon=True)
    thread.start()
    output = {"osc": server.server_address[1], "tcp": tcp, "bundle": bundle, "map": RULES}
    run("show", show(output, pips=48), "--go")
    thread.join(30)
    check(messages)


def tcp_server(cleanup, port=0):
    server = cleanup.enter_context(socket.create_server(("127.0.0.1", port)))
    server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    server.settimeout(30)
    return server


def slip_messages(connection):
    stream = b""
    while chunk := connection.recv(1 << 16):
        *packets, stream = (stream + chunk).split(slip.END)
        yield from (OscMessage(slip.decode(slip.END + packet + slip.END)) for packet in packets if packet)


def test_a_peer_that_never_reads_and_a_closed_port_hold_up_nothing_and_rejoin_with_a_full_pose(cleanup, show):
    stream, deaf, closed = Listener(cleanup), tcp_server(cleanup), free_port(socket.SOCK_STREAM)
    rules = [{"address": "/{bone}", "channels": "*"}, {"address": "/tempo", "channel": "@tempo"}]
    keys = {"tcp": "slip", "on_change": True, "refresh_ms": 3_600_000, "map": rules}
    outputs = {"osc": deaf.getsockname()[1], **keys}, {"osc": closed, **keys}, {"osc": stream.port}
    operator = Operator(cleanup, stream, "show", show(*outputs, channels=300, loop=True, beats=999), "--go")
    wait_for(lambda: "not keeping up" in operator.player.stderr.readline())
    # A sender that waited for the peer would never get there.
    blocked_at = operator.until().pip
    operator.until(lambda status: status.pip > blocked_at + 64)
    for server in deaf, tcp_server(cleanup, closed):
        messages = slip_messages(cleanup.enter_context(server.accept()[0]))
        # The tempo never changes, so it comes only with a full pose: at the start, and after the gap.
        for _ in range(2 if server is deaf else 1):
            seen = set()
            while "/tempo" not in seen:
                seen.add(next(messages).address)
        assert len(seen) == 101
    operator.quit()
    sequences = [frame.sequence for frame in stream.finish().frames()]
    assert sequences == list(range(len(sequences)))


def test_a_peer_that_hangs_up_or_stays_stuck_is_connected_again(cleanup, show):
    stream, server = Listener(cleanup), tcp_server(cleanup)
    outputs = {"osc": server.getsockname()[1], "tcp": "slip"}, {"osc": stream.port}
    operator = Operator(cleanup, stream, "show", show(*outputs, channels=900, loop=True, beats=999), "--go")
    server.accept()[0].close()
    cleanup.enter_context(server.accept()[0])
    addresses = (message.address for message in slip_messages(cleanup.enter_context(server.accept()[0])))
    assert "/rig/main/pose" in addresses
    operator.quit()


PEER = """
import socket
server = socket.create_server(("10.0.0.2", 7000))
print(flush=True)
connections = []
while True:
    connections.append(server.accept()[0])
    print(connections[-1].recv(1024).hex(), flush=True)
"""


def test_after_a_pulled_cable_a_small_output_rejoins_with_current_values(cleanup, show):
    stage, desk = network(cleanup, 2)
    peer = desk.start(sys.executable, "-c", PEER)
    peer.stdout.readline()
    output = {
        "osc": "10.0.0.2:7000",
        "tcp": "length",
        "rate_hz": 10,
        "map": [{"address": "/b", "channel": "@beat"}],
    }
    player = stage.start(PLAYER, "show", show(output, beats=999), "--go")
    peer.stdout.readline()
    desk.shell(
        "nft add table ip cut; nft 'add chain ip cut in { type filter hook input priority 0; policy drop; }'"
    )
    wait_for(lambda: "it does not answer" in player.stderr.readline())
    desk.shell("nft delete table ip cut")
    assert OscMessage(bytes.fromhex(peer.stdout.readline())[4:16]).params[0] > 6


def test_check_warns_of_a_closed_tcp_port(show):
    port = free_port(socket.SOCK_STREAM)
    log = run("check", show({"osc": port, "tcp": "length", "map": RULES})).stderr
    assert f"line 3: nothing is listening at 127.0.0.1:{port} (TCP) yet" in log
