"""A motion's physical values and times, as the `player` binary works them out. It is the only sampler."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import Refusal
from .documents import parse_json
from .profile import Profile, parse_profile
from .values import Values

_MAGIC = b"player-rows 2\n"


@dataclass(frozen=True)
class Samples:
    profile: Profile
    name: str
    start_pip: int
    seconds: Values
    """When each row starts, from the first."""
    rows: Values
    clock: tuple[float, float]
    """The nominal tempo, and the second of its beat 0."""


def find_player(preferred: str = "") -> str:
    found = shutil.which(os.path.expanduser(preferred) or "player")
    if found is None:
        place = f"at {preferred}" if preferred else "on PATH"
        raise Refusal(f"The player program is not {place}. Set its path in this extension's preferences")
    return found


def run_player(
    player: str, command: str, options: dict[str, object], note: Callable[[str], None], *arguments: Path | str
) -> bytes:
    """Its standard output. Options that are None are left out."""
    flags = [f"--{flag}={value}" for flag, value in options.items() if value is not None]
    try:
        done = subprocess.run([player, command, *flags, "--", *arguments], capture_output=True, check=False)
    except OSError as error:
        raise Refusal(f"{player} does not run: {error.strerror}") from None
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    if done.returncode == 2 and complaint:
        raise Refusal(complaint.removeprefix("player: ").removeprefix("error: "))
    if done.returncode:
        raise another_player(player)
    for warning in done.stderr.decode(errors="replace").splitlines():
        note(warning)
    return done.stdout


def another_player(player: str) -> Refusal:
    return Refusal(
        f"{player} is not the player that this extension came with. "
        "Install the zip from its `player blender extension`"
    )


def header_and_body(player: str, output: bytes, magic: bytes) -> tuple[Any, memoryview]:
    """The binary's answers to the extension are a line that names the layout, a line of JSON, and numbers."""
    if not output.startswith(magic):
        raise another_player(player)
    end = output.index(b"\n", len(magic))
    return parse_json(output[len(magic) : end]), memoryview(output)[end + 1 :]


def sample_motion(
    player: str, motion: Path, options: dict[str, object], note: Callable[[str], None]
) -> Samples:
    """`options` are flags of `player blender-rows`."""
    output = run_player(player, "blender-rows", {"motion": motion, **options}, note)
    header, body = header_and_body(player, output, _MAGIC)
    # Little-endian doubles: the seconds of every row, and the rows.
    numbers, count = np.frombuffer(body, "<f8"), header["rows"]
    seconds, rows = numbers[:count], numbers[count:].reshape(count, -1)
    profile, clock = parse_profile(header["profile"]), (header["bpm"], header["beat_zero"])
    return Samples(profile, header["name"], header["start_pip"], seconds, rows, clock)
