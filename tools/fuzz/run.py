"""Fuzzes each target on one core. Exits with 1 if any found a fault."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

from . import live_seeds, receiver, seeds, show_seeds
from .paths import ROOT, WORK

GUIDED = seeds.GUIDED | live_seeds.GUIDED | show_seeds.GUIDED
MUTATED = {"receiver": receiver.fuzz}
# A changed address in a show must lead nowhere, so each target has a network of its own.
ALONE = ["unshare", "--map-root-user", "--net"]
# What cargo-fuzz would give, less the sanitizer: that needs a nightly compiler, and no reader is unsafe code.
COVERAGE = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
]


def build_guided() -> Path:
    """In the profile of the tests, where an overflow panics. Naming the host keeps build scripts plain."""
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    command = ["cargo", "build", "--locked", "--package=player-fuzz", "--features=libfuzzer-sys"]
    settings = {"RUSTFLAGS": " ".join(COVERAGE), "CARGO_TARGET_DIR": str(WORK / "build")}
    subprocess.run([*command, f"--target={host}"], cwd=ROOT, env=os.environ | settings, check=True)
    return WORK / "build" / host / "debug/player-fuzz"


def guided(name: str, folder: Path, seconds: int) -> str:
    (folder / "corpus").mkdir(exist_ok=True)
    for index, seed in enumerate(GUIDED[name]()):
        (folder / "corpus" / f"seed-{index}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}", "-max_len=32768", "-timeout=10", "-rss_limit_mb=2048"]
    # Quick inputs get more turns, so that one slow kind does not use up the time.
    options = ["-artifact_prefix=found-", "-entropic_scale_per_exec_time=1"]
    if name in show_seeds.USE_WORDS:
        (folder / "words").write_text(show_seeds.dictionary())
        options.append("-dict=words")
    # In memory, since some targets save a file for each input.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        done = subprocess.run(
            [*ALONE, build_guided(), "corpus", *limits, *options],
            cwd=folder,
            env=os.environ | {"FUZZ_TARGET": name, "TMPDIR": scratch, "PLAYER_CACHE": scratch},
            stderr=subprocess.PIPE,
            errors="replace",
        )
    (folder / "log").write_text(done.stderr)
    if done.returncode or "an input was accepted" not in done.stderr:
        raise SystemExit("\n".join([*done.stderr.splitlines()[-12:], f"{name} failed; see {folder}"]))
    runs, edges = re.findall(r"#(\d+)\s+DONE\s+cov: (\d+)", done.stderr)[-1]
    return f"{runs} inputs, {edges} edges"


def main() -> None:
    known = [*GUIDED, *MUTATED]
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("--seconds", type=int, default=180, help="for each target")
    parser.add_argument("targets", nargs="*", default=known, metavar="TARGET", help=", ".join(known))
    args = parser.parse_args()
    if unknown := set(args.targets) - set(known):
        parser.error(f"there is no target {unknown.pop()}; there are {', '.join(known)}")
    for name in args.targets:
        folder = WORK / name
        folder.mkdir(parents=True, exist_ok=True)
        done = MUTATED[name](folder, args.seconds) if name in MUTATED else guided(name, folder, args.seconds)
        print(f"{name}: no fault in {args.seconds} s, {done}", flush=True)


if __name__ == "__main__":
    main()
