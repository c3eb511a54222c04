"""Builds the release archive for this system. `scripts/release` runs it."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .notices import ROOT, notices, output_of

# JACK is loaded on demand, so the binary runs without it.
FEATURES = ["--features", "jack"] if sys.platform == "linux" else []
PROFILE = os.environ.get("PLAYER_PROFILE", "release")


def build() -> tuple[Path, str]:
    """The binary, and the licences of the libraries in its page."""
    report = "--message-format=json-render-diagnostics"
    lines = output_of("cargo", "build", f"--profile={PROFILE}", "--locked", *FEATURES, report).splitlines()
    news = [json.loads(line) for line in lines]
    (binary,) = filter(None, (it.get("executable") for it in news))
    page = [Path(it["out_dir"], "web/dist/licences.txt") for it in news if "out_dir" in it]
    if not (licences := [it.read_text(encoding="utf-8") for it in page if it.exists()]):
        raise SystemExit("error: the page was not built; a release needs npm, and PLAYER_PAGE unset")
    return Path(binary), licences[0]


def fill(folder: Path, binary: Path, page_licences: str) -> None:
    shutil.copytree(ROOT / "docs", folder / "docs")
    # The manual links to these.
    for path in (ROOT / "blender_receiver/LICENSE", *ROOT.glob("examples/*/show.toml")):
        beside = folder / path.parent.relative_to(ROOT)
        beside.mkdir(parents=True)
        shutil.copy(path, beside)
    for path in (binary, ROOT / "README.md", ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE"):
        shutil.copy(path, folder)
    output_of(binary, "manuals", folder)
    output_of(binary, "blender", "extension", "--output", folder / "player_receiver.zip", quiet=True)
    output_of(binary, "demo", "--export", folder / "example-show", quiet=True)
    # The player finds BeatNet's wheel beside itself.
    wheel = "--no-deps", "--require-hashes", "--requirement", ROOT / "tools/packaging/beat-model.txt"
    output_of(sys.executable, "-m", "pip", "download", *wheel, "--dest", folder, quiet=True)
    (folder / "THIRD-PARTY-NOTICES.txt").write_text(notices(FEATURES, page_licences), encoding="utf-8")


def main(destination: Path) -> None:
    binary, page_licences = build()
    version = output_of(binary, "--version").split()[-1]
    system = output_of("rustc", "-vV").split("host: ")[1].split()[0]
    name = f"player-{version}-{system}"
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination) as scratch:
        fill(Path(scratch, name), binary, page_licences)
        kind = "zip" if sys.platform == "win32" else "gztar"
        made = Path(shutil.make_archive(f"{scratch}/{name}", kind, scratch, name, owner="root", group="root"))
        archive = made.replace(destination / made.name)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    print(archive)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).resolve())
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"error: {error}") from None
