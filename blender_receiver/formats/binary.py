"""Asking the `player` binary, so that the extension needs no second reader of what it reads."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import Refusal
from .documents import parse_json


def run_player(
    player: str, command: str, options: dict[str, object], note: Callable[[str], None], *arguments: Path | str
) -> bytes:
    """Its standard output. An empty `player` is looked for on PATH. Options that are None are left out."""
    program = _find(player)
    flags = [f"--{flag}={value}" for flag, value in options.items() if value is not None]
    try:
        done = subprocess.run([program, command, *flags, "--", *arguments], capture_output=True, check=False)
    except OSError as error:
        raise Refusal(f"{program} does not run: {error.strerror}") from None
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    if done.returncode == 2 and complaint:
        raise Refusal(complaint.removeprefix("player: ").removeprefix("error: "))
    if done.returncode:
        raise _another_player(player)
    for warning in done.stderr.decode(errors="replace").splitlines():
        note(warning)
    return done.stdout


def header_and_body(player: str, output: bytes, magic: bytes) -> tuple[Any, memoryview]:
    """The binary's answers to the extension are a line that names the layout, a line of JSON, and numbers."""
    if not output.startswith(magic):
        raise _another_player(player)
    end = output.index(b"\n", len(magic))
    return parse_json(output[len(magic) : end]), memoryview(output)[end + 1 :]


def _find(player: str) -> str:
    found = shutil.which(os.path.expanduser(player) or "player")
    if found is None:
        place = f"at {player}" if player else "on PATH"
        raise Refusal(f"The player program is not {place}. Set its path in this extension's preferences")
    return found


def _another_player(player: str) -> Refusal:
    return Refusal(
        f"{_find(player)} is not the player that this extension came with. "
        "Install the zip from its `player blender extension`"
    )
