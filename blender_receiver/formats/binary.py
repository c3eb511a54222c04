"""Asking the `player` program, which reads motions, tempo files, songs and takes, and solves bodies.

The questions are listed in `blender/src/questions.rs`.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import Refusal
from .documents import Json, parse_json
from .values import Values

_PROTOCOL = "5"


def ask(
    player: str,
    note: Callable[[str], None],
    question: str,
    numbers: Values | None = None,
    /,
    **details: object,
) -> tuple[Any, memoryview]:
    """Returns the answer's JSON, and the bytes of any numbers after it.

    `numbers` follow the question in the same way. An empty `player` is looked for on PATH.
    Warnings go to `note`.
    """
    program = find_player(player)
    request = json.dumps({"question": question, **details}, default=_encode_path).encode()
    request += b"\n" + (b"" if numbers is None else np.asarray(numbers, "<f8").tobytes())
    try:
        done = subprocess.run([program, "blender-ask", _PROTOCOL], input=request, capture_output=True)
    except OSError as error:
        raise Refusal(f"{program} does not run: {error.strerror}") from None
    end = done.stdout.find(b"\n")
    if done.returncode or end < 0 or not done.stdout.startswith((b'{"answer":', b'{"refusal":')):
        raise Refusal(
            f"{program} is not the player that this extension came with. "
            "Install the zip from its `player blender extension`"
        )
    reply = parse_json(done.stdout[:end])
    if "refusal" in reply:
        raise Refusal(" ".join(reply["refusal"].splitlines()))
    for warning in reply["warnings"]:
        note(f"warning: {warning}")
    return reply["answer"], memoryview(done.stdout)[end + 1 :]


def tempo_file(path: Path | None, origin: str | None) -> Json | None:
    """A tempo file, as the `tempo` of a question."""
    return {"path": path, "origin": origin or "downbeat"} if path else None


def _encode_path(path: Path) -> Json:
    """As serde writes an `OsString`, since a file's name need not be Unicode."""
    if sys.platform == "win32":
        return {"Windows": memoryview(str(path).encode("utf-16-le", "surrogatepass")).cast("H").tolist()}
    return {"Unix": list(os.fsencode(path))}


def find_player(player: str) -> str:
    found = shutil.which(os.path.expanduser(player) or "player")
    if found is None:
        place = f"at {player}" if player else "on PATH"
        raise Refusal(f"The player program is not {place}. Set its path in this extension's preferences")
    return found
