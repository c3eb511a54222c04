"""Plays a full show under seeded faults, on virtual time and then for real. A length of 0 leaves that out."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser("scripts/soak", description=__doc__)
    parser.add_argument("--virtual-hours", type=float, default=24)
    parser.add_argument("--real-minutes", type=float, default=120)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    # However it is ended, the players and the sound server must end with it.
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if ending != signal.SIGHUP or signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda *_: sys.exit("the soak was ended early"))
    with tempfile.TemporaryDirectory(prefix="player-soak-") as name:
        folder = Path(name)
        # The copies are safe from later builds. The tests' support reads its path when it is imported.
        for variable in "PLAYER_BINARY", "ENGINE_TESTS":
            os.environ[variable] = shutil.copy2(os.environ[variable], folder)
        os.environ.update(PLAYER_CACHE=f"{folder}/cache", DISPLAY="", WAYLAND_DISPLAY="")
        from . import real, virtual

        are_flat = []
        if args.virtual_hours:
            print("== On virtual time", flush=True)
            are_flat.append(virtual.soak(3600 * args.virtual_hours, args.seed))
        if args.real_minutes:
            print("== For real", flush=True)
            are_flat.append(real.soak(folder / "show", 60 * args.real_minutes, args.seed))
    sys.exit(None if all(are_flat) else "something has grown")


main()
