"""Paths as Windows writes them, and the programs that `scripts/check-wine` has built."""

import os
from pathlib import Path

PROGRAMS = Path(os.environ["PLAYER_WINDOWS_FOLDER"])
DRIVE_C = Path(os.environ["WINEPREFIX"]) / "drive_c"
# No code page of Windows has all of these letters.
AWKWARD = "Zoë's 曲 (живой) & co"


def windows(path: Path) -> str:
    """With a drive letter and backslashes."""
    whole = f"C:/{path.relative_to(DRIVE_C)}" if path.is_relative_to(DRIVE_C) else f"Z:{path}"
    return whole.replace("/", "\\")


def names_in(folder: Path) -> list[str]:
    return sorted(it.name for it in folder.iterdir())
