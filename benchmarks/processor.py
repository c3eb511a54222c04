"""The share of one core that playing takes, by the size of the rig and by the number of rigs."""

import sys
import time

from .material import WOLF, Material
from .processes import PLAYER, Meter, await_line, running
from .stage import DEVICE, receiver, sound_server

SECONDS = 8
RIGS = {"Basic.basic_human": 653, "human": 1967, WOLF: 2669}


def share(*command: object) -> float:
    with running(*command) as process:
        await_line(process, "playing from")
        time.sleep(1)
        meter = Meter(process.pid)
        time.sleep(SECONDS)
        return meter.percent()


def run(material: Material) -> None:
    song, steady = material.ruler(SECONDS + 2), material.steady_beats()
    with sound_server(), receiver() as poses:
        print(f"{'percent of a core':24}{'player':>8}{'baseline':>10}")
        for model, channels in RIGS.items():
            motion = material.motion(model, seconds=2)
            ours = share(PLAYER, "--motion", motion, "--loop", "--audio", song, *DEVICE, "--osc", poses.port)
            theirs = share(sys.executable, "-m", "benchmarks.baseline", motion, song, steady, poses.port)
            print(f"{f'{channels} channels':24}{ours:8.1f}{theirs:10.1f}")
        for rigs in 1, 2, 4, 8:
            show = material.show(rigs, 1, [{"rig": f"rig{rig}", "osc": poses.port} for rig in range(rigs)])
            print(f"{f'{rigs} x 2669, crossfading':24}{share(PLAYER, 'show', show, '--go', *DEVICE):8.1f}")
