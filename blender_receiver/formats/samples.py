"""A motion's physical values and times, as the `player` binary works them out. It is the only sampler."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .binary import header_and_body, run_player
from .profile import Profile, parse_profile
from .values import Values

PIPS_PER_BEAT = 64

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
