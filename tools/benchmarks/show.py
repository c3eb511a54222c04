"""Eight 2,669-channel rigs, always crossfading, for ten minutes, under 1,000 control messages a second."""

import math
import sys
import time

from pythonosc.udp_client import SimpleUDPClient

from .material import Material
from .processes import PLAYER, Meter, await_line, running
from .stage import DEVICE, receiver, sound_server, spare_port

RIGS = 8
MINUTES = 10


def run(material: Material) -> None:
    with sound_server(), receiver() as poses:
        outputs = [{"rig": f"rig{rig}", "osc": poses.port} for rig in range(RIGS)]
        # Songs run on into each other, so that loading and freeing are measured too.
        show, control = material.show(RIGS, MINUTES + 2, outputs), spare_port()
        with (
            running(PLAYER, "show", show, "--go", *DEVICE, "--control", control) as player,
            running(sys.executable, "-m", "tools.benchmarks.alarm", 60 * MINUTES) as alarm,
        ):
            await_line(player, "playing from")
            desk, began, meter = SimpleUDPClient("127.0.0.1", control), time.monotonic(), Meter(player.pid)
            memory = []
            for tick in range(MINUTES * 60_000):
                time.sleep(max(0, began + tick / 1000 - time.monotonic()))
                if tick % 10 == 0:
                    desk.send_message("/player/play", [])
                else:
                    desk.send_message("/player/volume", 0.75 + 0.25 * math.sin(tick / 500))
                if tick % 60_000 == 30_000:
                    memory.append(round(meter.megabytes()))
            share, in_kernel = meter.percent(), meter.kernel_share()
            desk.send_message("/player/quit", [])
            log, floor = player.communicate()[0].splitlines(), alarm.communicate()[0].strip()
    print(
        *(line for line in log if line.startswith(("refused", "warning", "error", "NO AUDIO", "done"))),
        sep="\n",
    )
    print(f"meanwhile, a thread that only wakes: {floor}")
    print(
        f"{share:.1f}% of a core, {in_kernel:.0%} of that in the kernel; megabytes in each minute: {memory}"
    )
