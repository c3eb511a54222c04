"""A motion's physical values and times, as the `player` binary works them out. It is the only sampler."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import Refusal
from .documents import parse_json
from .profile import Profile, parse_profile
from .values import Values

_MAGIC = b"player-rows 1\n"


@dataclass(frozen=True)
class Samples:
    profile: Profile
    name: str
    start_pip: int
    seconds: Values
    """When each row starts, from the first."""
    rows: Values


def find_player(preferred: str = "") -> str:
    found = shutil.which(os.path.expanduser(preferred) or "player")
    if found is None:
        place = f"at {preferred}" if preferred else "on PATH"
        raise Refusal(f"The player program is not {place}. Set its path in this extension's preferences")
    return found


def sample_motion(
    player: str, motion: Path, options: dict[str, object], note: Callable[[str], None]
) -> Samples:
    """`options` are flags of `player blender-rows`; those that are None are left out."""
    flags = [
        f"--{flag}={value}" for flag, value in {"motion": motion, **options}.items() if value is not None
    ]
    try:
        done = subprocess.run([player, "blender-rows", *flags], capture_output=True, check=False)
    except OSError as error:
        raise Refusal(f"{player} does not run: {error.strerror}") from None
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    if done.returncode == 2 and complaint:
        raise Refusal(complaint.removeprefix("player: ").removeprefix("error: "))
    if done.returncode or not done.stdout.startswith(_MAGIC):
        raise Refusal(
            f"{player} is not the player that this extension came with. "
            "Install the zip from its `player blender extension`"
        )
    for warning in done.stderr.decode(errors="replace").splitlines():
        note(warning)
    # One line of JSON, then little-endian doubles: the seconds of every row, and the rows.
    end = done.stdout.index(b"\n", len(_MAGIC))
    header = parse_json(done.stdout[len(_MAGIC) : end])
    numbers, count = np.frombuffer(done.stdout, "<f8", offset=end + 1), header["rows"]
    profile = parse_profile(header["profile"])
    return Samples(
        profile, header["name"], header["start_pip"], numbers[:count], numbers[count:].reshape(count, -1)
    )
