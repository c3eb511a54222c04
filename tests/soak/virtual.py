"""Runs the engine's own soak for as long as is asked, and watches its process."""

import os
import resource
import subprocess
from contextlib import ExitStack, suppress

from support.binary import spawn

from .usage import is_flat, usage_of


def soak(seconds: float, seed: int) -> bool:
    settings = os.environ | {"SOAK_SECONDS": str(seconds), "SOAK_SEED": str(seed)}
    command = [os.environ["ENGINE_TESTS"], "tests::soak::", "--nocapture"]
    samples, last, hours = [], "", 0
    with ExitStack() as cleanup:
        process = spawn(cleanup, command, env=settings, stdout=subprocess.PIPE, text=True)
        for line in process.stdout:
            if "soak: " in line:
                last = line.partition("soak: ")[2].strip()
                # It may have ended since it wrote the line.
                with suppress(KeyError, OSError):
                    samples.append(usage_of(process.pid))
                if int(last.split()[0]) // 3600 > hours:
                    hours += 1
                    print(f"hour {hours}: {samples[-1].megabytes:.1f} MB", flush=True)
            elif line.startswith("figure: "):
                print(line.removeprefix("figure: "), end="")
        if process.wait():
            raise SystemExit(f"with seed {seed} it failed after {last}")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{(used.ru_utime + used.ru_stime) / 60:.1f} minutes of one core")
    return is_flat(samples)
