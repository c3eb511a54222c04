"""Two sets of other people's music from Debian's packages, rendered once into `.tools/beat-pieces`."""

import hashlib
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import midi_pieces
from .processes import ROOT

# The packages of each set's scores and of its SoundFont. The sets share no composer and no instrument.
SETS = {
    "tuning": ("freedoom", "timgm6mb-soundfont"),
    "untuned": ("simutrans-data", "musescore-general-soundfont-small"),
}


def pieces(name: str) -> list[Path]:
    folder = ROOT / ".tools/beat-pieces" / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            _render(SETS[name], Path(scratch)).rename(folder)
    return sorted(folder.glob("*.flac"))


def _render(packages: tuple[str, str], scratch: Path) -> Path:
    subprocess.run(["apt-get", "download", *packages], cwd=scratch, check=True, capture_output=True)
    for package in scratch.glob("*.deb"):
        subprocess.run(["dpkg", "--extract", package, scratch], check=True)
    (font,) = (path for path in scratch.rglob("*.sf[23]") if not path.is_symlink())
    scores = {path.stem[:24]: path.read_bytes() for path in sorted(scratch.rglob("*.mid"))}
    scores |= {
        f"{wad.stem}_{name}": data for wad in sorted(scratch.rglob("*.wad")) for name, data in _midi_in(wad)
    }
    folder, score = scratch / "pieces", scratch / "score.mid"
    folder.mkdir()
    for name, data in {hashlib.sha256(it[1]).digest(): it for it in scores.items()}.values():
        score.write_bytes(data)
        midi_pieces.render(score, font, folder / f"{name.replace('.', '')}.flac")
    return folder


def _midi_in(wad: Path) -> Iterator[tuple[str, bytes]]:
    """A WAD ends with a table of its parts' places, sizes and names."""
    data = wad.read_bytes()
    count, table = struct.unpack_from("<ii", data, 4)
    for start, size, name in struct.iter_unpack("<ii8s", data[table : table + 16 * count]):
        if data.startswith(b"MThd", start) and size:
            yield name.rstrip(b"\0").decode().lower(), data[start : start + size]
