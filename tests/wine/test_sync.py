"""When a pose arrives, against when its place in the song is heard."""

import os
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from support.binary import spawn, wait_for
from support.documents import ramp, save
from support.paths import PLAYER
from support.sound import QUIET, Machine

from tools.benchmarks.material import RATE, Material
from tools.benchmarks.stage import PERIOD
from tools.benchmarks.sync import BEATS, SECONDS, measure


def test_poses_keep_time_with_the_sound(
    cleanup: ExitStack, machine: Machine, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    driver = ["-d", "dummy", "-r", RATE, "-p", PERIOD]
    jack = spawn(cleanup, ["jackd", "-n", "player_wine", "-R", "-P", 70, "-S", *driver], **QUIET)
    cleanup.callback(lambda: (jack.terminate(), jack.wait(10)))
    wait_for(lambda: machine.succeeds("jack_lsp"))
    machine.start_pulseaudio_into_jack()
    material, motion = Material(tmp_path), save(tmp_path / "ramp.json", ramp(256, channels=2669))
    beat_map, beats = material.wandering_beats(BEATS)
    pip_times = np.interp(np.arange(64 * BEATS) / 64, np.arange(BEATS + 1), beats)
    files = ["--motion", motion, "--audio", material.ruler(SECONDS), "--beat-map", beat_map]
    late = measure([PLAYER, *files, "--loop", "--osc", "PORT"], pip_times)
    median, scatter = np.median(late), np.abs(late - np.median(late))
    with capsys.disabled():
        print(
            f"\n{len(late)} poses: {median:+.2f} ms late; 99% within {np.percentile(scatter, 99):.2f} ms of"
            f" that, worst {scatter.max():.2f} ms; load {os.getloadavg()[0]:.1f}"
        )
    assert len(late) > 64 * BEATS / 2
    assert abs(median) < 40 and np.median(scatter) < 2
