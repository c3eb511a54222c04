"""The show file, through the real binary, which checks each one and rehearses those that pass."""

import contextlib
import random
import re
import shutil
import subprocess
import time
import wave
from pathlib import Path

from . import mutate
from .paths import DOCUMENTS, ROOT, TARGET

# A changed address must lead nowhere, so it has a network of its own.
_ALONE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
CONFINED = [*_ALONE, "prlimit", f"--as={2 << 30}"]


def build() -> Path:
    """In the profile of the tests, where an overflow panics."""
    subprocess.run(["cargo", "build", "--locked", "--package=player"], cwd=ROOT, check=True)
    return TARGET / "debug/player"


def shows() -> list[str]:
    """The examples, and each block of TOML in the manual, alone or added to an example."""
    examples = [path.read_text() for path in sorted(ROOT.glob("examples/**/*.toml"))]
    manual = "".join(page.read_text() for page in sorted(ROOT.glob("docs/*.md")))
    blocks = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    return examples + [block if "version =" in block else examples[0] + block for block in blocks]


def write_files(show: str, folder: Path) -> None:
    """Small ones stand for all that a show names."""
    for name in re.findall(r'motion = "([\w.-]+)"', show):
        shutil.copy(DOCUMENTS / "tiny.motion.json", folder / name)
    for name in re.findall(r'beat_map = "([\w.-]+)"', show):
        shutil.copy(DOCUMENTS / "constant.beats.json", folder / name)
    for name in re.findall(r'audio = "([\w.-]+)"', show):
        with wave.open(str(folder / name), "wb") as song:
            song.setparams((1, 2, 48_000, 0, "NONE", ""))
            song.writeframes(bytes(96_000))


def is_accepted(command: list[str | Path], folder: Path, seconds: float) -> bool:
    done = subprocess.run([*CONFINED, *command], cwd=folder, capture_output=True, timeout=seconds)
    said = (done.stdout + done.stderr).decode()
    if done.returncode not in (0, 2) or "panicked" in said or "\x1b" in said:
        raise SystemExit(f"{said!r}\n`player {command[1]}` failed on {folder}/show.toml")
    return done.returncode == 0


def fuzz(folder: Path, seconds: int) -> str:
    player, sources, rng = build(), shows(), random.Random()
    for show in sources:
        write_files(show, folder)
    deadline, tried, accepted = time.monotonic() + seconds, 0, 0
    while time.monotonic() < deadline:
        (folder / "show.toml").write_text(mutate.text(rng.choice(sources), rng))
        tried += 1
        if is_accepted([player, "check", "show.toml", "--device", "none"], folder, 20):
            accepted += 1
            # A show may rightly last for days.
            with contextlib.suppress(subprocess.TimeoutExpired):
                is_accepted([player, "rehearse", "show.toml"], folder, 1)
    assert accepted > 0, "no show was accepted"
    return f"{tried} files, {accepted} accepted"
