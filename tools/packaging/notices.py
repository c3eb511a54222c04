"""The licence notices of all that the binary links, from the crates' own files."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# Anything else needs a person's judgement before it is shipped.
ACCEPTED = {"0BSD", "Apache-2.0", "BSD-3-Clause", "ISC", "MIT", "MPL-2.0", "Unicode-3.0", "Unlicense", "Zlib"}
INTRODUCTION = """\
player is MIT OR Apache-2.0. It carries the Blender extension as data: that is GPL-3.0-or-later, and
player_receiver.zip has its licence and all of its source.

BeatNet-1.1.3-py3-none-any.whl is BeatNet, unmodified, by Mojtaba Heydari, Frank Cwitkowitz and Zhiyao Duan
("BeatNet: CRNN and Particle Filtering for Online Joint Beat, Downbeat and Meter Tracking", ISMIR 2021), from
https://github.com/mjhydri/BeatNet. It is under CC BY 4.0, https://creativecommons.org/licenses/by/4.0/, with
no warranty. The player reads its weights and runs none of its code.

The binary links the Rust standard library (MIT OR Apache-2.0, copyright The Rust Project Developers) and the
crates below, all unmodified. Their source, which MPL-2.0 entitles you to, is published under these names and
versions in Cargo's public registry, and at the addresses given.
"""

Crate = dict[str, Any]


def output_of(*command: str | Path, quiet: bool = False) -> str:
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE if quiet else None, encoding="utf-8"
    )
    if done.returncode:
        raise SystemExit(f"{done.stderr or ''}error: {' '.join(map(str, command))} failed")
    return done.stdout


def linked_crates(features: list[str]) -> list[Crate]:
    """`cargo metadata` has the details, but only `cargo tree` leaves out what this build does not link."""
    edges = ["--package", "player", "--edges", "normal,no-proc-macro", "--prefix", "none"]
    tree = output_of("cargo", "tree", "--locked", *edges, *features)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    known = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", *features))[
        "packages"
    ]
    return [crate for crate in known if crate["source"] and (crate["name"], f"v{crate['version']}") in linked]


def is_accepted(expression: str) -> bool:
    return all(
        ACCEPTED.intersection(re.split(r" OR |/", part.strip("()"))) for part in expression.split(" AND ")
    )


def texts(crate: Crate) -> list[str]:
    found = [path for path in Path(crate["manifest_path"]).parent.iterdir() if LICENCE_FILE.match(path.name)]
    files = sorted(file for path in found for file in (path, *path.rglob("*")) if file.is_file())
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in files] or [
        standard_text(crate)
    ]


def standard_text(crate: Crate) -> str:
    """For a crate that names its licence and ships no copy of it."""
    if crate["license"] == "Unlicense":
        return "Released into the public domain under the Unlicense."
    if "MIT" not in crate["license"]:
        raise SystemExit(f"error: {crate['name']} ships no text of its licence, {crate['license']}")
    holders = ", ".join(crate["authors"]) or f"the authors of {crate['name']}"
    ours = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8").strip()
    return re.sub(r"(?m)^Copyright .*$", lambda _: f"Copyright (c) {holders}", ours)


def notices(features: list[str], page_licences: str) -> str:
    """A list of the crates, and then each distinct text once."""
    rows, users = [], defaultdict(list)
    for crate in linked_crates(features):
        title = f"{crate['name']} {crate['version']}"
        if not is_accepted(crate["license"] or ""):
            raise SystemExit(f"error: the licence of {title}, {crate['license']}, is not an accepted one")
        rows.append(f"{title:40} {crate['license']:40} {crate['repository'] or ''}".rstrip())
        for text in texts(crate):
            users[text].append(title)
    sections = [f"{'=' * 100}\n{', '.join(titles)}\n\n{text}\n" for text, titles in users.items()]
    page = f"{'=' * 100}\nThe page that the binary serves includes these libraries.\n\n{page_licences}"
    return "\n".join([INTRODUCTION, *rows, "", *sections, page])
