"""When each pose arrives, against when its place in the song is heard."""

import itertools
import json
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from .material import RATE, Material
from .processes import PLAYER, Command, running
from .stage import DEVICE, Ear, receiver, sound_server, spare_port

BEATS = 40
SECONDS = 22
EDGES_MS = [-np.inf, -5, -1, -0.5, -0.2, -0.1, -0.05, 0, 0.05, 0.1, 0.2, 0.5, 1, 5, np.inf]


class Scene:
    """The wolf, dancing to a song whose tempo wanders."""

    def __init__(self, material: Material) -> None:
        self.motion, self.song = material.motion(seconds=2), material.ruler(SECONDS)
        self.beat_map, beats = material.wandering_beats(BEATS)
        self.pip_times = np.interp(np.arange(64 * BEATS) / 64, np.arange(BEATS + 1), beats)
        files = "--motion", self.motion, "--audio", self.song, "--beat-map", self.beat_map
        self.flags = [*files, "--loop", *DEVICE, "--osc", "PORT"]

    def show(self, tables: list[str], song_keys: str = "") -> str:
        """The same as the text of a show file, with more tables."""
        lines = ["version = 1\n[[outputs]]\nosc = PORT", *tables, self._song_table(), song_keys]
        return "\n".join([*lines, _clip_table(self.motion, 0)])

    def eight_rigs(self, motions: list[Path], others_port: int) -> str:
        """A show of wolves that are always in a crossfade. The one that is sent last goes to `PORT`."""
        ports, lines = [*[others_port] * 7, "PORT"], ["version = 1"]
        lines += [f'[[outputs]]\nrig = "rig{rig}"\nosc = {port}' for rig, port in enumerate(ports)]
        lines.append(self._song_table())
        for rig, at in itertools.product(range(len(ports)), range(0, BEATS, 4)):
            lines += [_clip_table(motions[at // 4 % 2], at), f'rig = "rig{rig}"\nfade = 4']
        return "\n".join(lines)

    def _song_table(self) -> str:
        return f"[[songs]]\naudio = {json.dumps(str(self.song))}\nbeat_map = {json.dumps(str(self.beat_map))}"


def _clip_table(motion: Path, at: int) -> str:
    return f"[[songs.clips]]\nmotion = {json.dumps(str(motion))}\nat = {at}\nloop = true"


def run(material: Material) -> None:
    scene = Scene(material)
    motion, song, beat_map, pip_times = scene.motion, scene.song, scene.beat_map, scene.pip_times
    ours = [PLAYER, *scene.flags]
    show = material.folder / "sync.toml"
    playing = [PLAYER, "show", show, "--go", *DEVICE]
    with sound_server(outputs=3):
        errors = {"player": measure(ours, pip_times)}
        with running("sh", "-c", "while :; do :; done"), running("sh", "-c", "while :; do :; done"):
            errors["two busy loops, 40 ms lead"] = measure([*ours, "--lead", 40], pip_times) + 40
        with socket.create_server(("127.0.0.1", 0)) as deaf:
            dead = [deaf.getsockname()[1], spare_port(socket.SOCK_STREAM)]
            outputs = [f'[[outputs]]\nosc = {port}\ntcp = "slip"' for port in dead]
            text = scene.show([*outputs, f"[[outputs]]\nosc = {spare_port()}"])
            errors["beside three dead outputs"] = measure(playing, pip_times, (show, text))
        web, control = spare_port(socket.SOCK_STREAM), spare_port()
        text = scene.show(["[buses]\nmain = [1, 2]\ntimecode = [3]"], 'timecode = "01:00:00:00"')
        page = [sys.executable, "-m", "tools.benchmarks.page", web, 1]
        standby = [PLAYER, "show", show, "--device", "none", "--standby-for", f"127.0.0.1:{control}"]
        command = [*playing, "--web", web, "--control", control]
        errors["page, timecode and standby"] = measure(command, pip_times, (show, text), [page, standby])
        with receiver() as others:
            text = scene.eight_rigs(material.restless_motions(), others.port)
            errors["the last of eight rigs"] = measure(playing, pip_times, (show, text))
        baseline = [sys.executable, "-m", "tools.benchmarks.baseline", motion, song, beat_map, "PORT"]
        errors["baseline"] = measure(baseline, pip_times)
    print(f"{'milliseconds late':28}{'median':>8}{'99% within':>12}{'worst':>8}{'poses':>8}")
    for title, late in errors.items():
        sizes = np.abs(late)
        print(
            f"{title:28}{np.median(late):8.3f}{np.percentile(sizes, 99):12.3f}{sizes.max():8.3f}{len(late):8}"
        )
    histograms = [
        np.histogram(errors[title], EDGES_MS)[0] / len(errors[title]) for title in ("player", "baseline")
    ]
    print(f"\n{'milliseconds late':19}{'player':37}baseline")
    for low, high, *shares in zip(EDGES_MS, EDGES_MS[1:], *histograms, strict=False):
        print(f"{low:5} to {high:<5}", *(f"{share:7.1%} {'#' * round(28 * share):28}" for share in shares))


def measure(
    command: Command, pip_times: Any, template: tuple[Any, str] | None = None, beside: Sequence[Command] = ()
) -> Any:
    """Milliseconds late, for each pip but the first. `PORT`, in the command or a file, is filled in."""
    with ExitStack() as stack:
        poses, ear, began = stack.enter_context(receiver(keeps_times=True)), Ear(), time.time_ns()
        if template:
            template[0].write_text(template[1].replace("PORT", str(poses.port)))
        process = stack.enter_context(running(*(poses.port if word == "PORT" else word for word in command)))
        others = [stack.enter_context(running(*other)) for other in beside]
        ear.attach()
        if process.wait():
            raise SystemExit(process.communicate()[0])
        if failed := [other for other in others if other.poll()]:
            raise SystemExit(failed[0].communicate()[0])
        (heard, samples, is_sure), arrivals = ear.close(began), poses.arrivals()
    positions = np.round(samples * SECONDS * RATE) / RATE
    playing = slice(np.argmax(positions > 0), np.argmax(positions))
    heard, positions, is_sure = heard[playing], positions[playing], is_sure[playing]
    # A dropout above the server is silence, which has no place in the song.
    is_sure &= positions > 0
    positions = np.maximum.accumulate(positions)
    pips = np.array([pip for pip in range(1, len(pip_times)) if pip in arrivals])
    periods = np.searchsorted(positions, pip_times[pips]) - 1
    due = heard[periods] + pip_times[pips] - positions[periods]
    late = (np.array([arrivals[pip] - began for pip in pips]) / 1e9 - due) * 1e3
    return late[is_sure[periods]]
