"""Seeded faults and controls, mixed at random, after which the show must be as good as new.

For a long run: FAULT_SEEDS=20 FAULT_STEPS=300 scripts/test tests/stage/test_mixed_faults.py -s
"""

import os
import sys
from pathlib import Path

import pytest
from support.network import add_wifi, network, plug_in
from support.paths import ROOT

pytestmark = pytest.mark.idle
SEEDS, STEPS = int(os.environ.get("FAULT_SEEDS", 2)), int(os.environ.get("FAULT_STEPS", 40))

NODE = """
import socket, sys
with socket.socket(type=socket.SOCK_DGRAM) as node, open(sys.argv[1], "w", buffering=1) as log:
    node.bind(("239.255.0.1", 5568))
    membership = socket.inet_aton("239.255.0.1") + socket.inet_aton("10.0.0.2")
    node.setsockopt(0, socket.IP_ADD_MEMBERSHIP, membership)
    print(flush=True)
    while True:
        packet, (source, _) = node.recvfrom(2048)
        print(source, packet[126], "ended" if packet[112] & 0x40 else "live", file=log)
"""


@pytest.mark.parametrize("seed", range(SEEDS))
def test_it_ends_in_sync_on_the_right_outputs_obeys_a_panic_and_exits_cleanly(cleanup, tmp_path, seed):
    laptop, node = network(cleanup, 2)
    add_wifi(cleanup, laptop, 1)
    plug_in(laptop, 1)
    assert node.start(sys.executable, "-c", NODE, tmp_path / "node.log").stdout.readline() == "\n"
    script = Path(__file__).with_name("mixed_faults.py")
    scenario = laptop.start(
        "env", f"PYTHONPATH={ROOT / 'tests'}", sys.executable, script, tmp_path, seed, STEPS
    )
    steps, errors = scenario.communicate(timeout=120 + 2 * STEPS)
    print(steps)
    assert scenario.returncode == 0, errors
