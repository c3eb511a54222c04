"""The binary in real time, with a standby, pages and a sound server."""

import statistics
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from . import material
from .faults import Faults
from .stage import STANDBY, Stage
from .usage import is_flat, usage_of

LONGEST_CALM = 6
REPORT_EVERY = 600


def soak(folder: Path, seconds: float, seed: int) -> bool:
    """Every fault comes once before any comes twice, and after each the show must be as good as new."""
    with ExitStack() as cleanup:
        stage, name = Stage(cleanup, material.write(folder)), "the start"
        faults, due, samples, lateness = Faults(stage, seed), list[str](), [], []
        try:
            stage.until("the pages", lambda: all(page.poses and page.state for page in stage.pages))
            stage.hand_to(STANDBY)
            stage.lateness()
            started, reports = time.monotonic(), 0
            while time.monotonic() < started + seconds or due:
                due = due or faults.random.sample(list(faults.all()), len(faults.all()))
                name = due.pop()
                faults.all()[name]()
                faults.operate(faults.random.randrange(4))
                stage.back_to_the_top()
                lateness.append(stage.lateness())
                time.sleep(faults.random.uniform(0, LONGEST_CALM))
                stage.check()
                samples.append(usage_of(stage.main.pid))
                if time.monotonic() - started > REPORT_EVERY * (reports + 1):
                    reports += 1
                    print(
                        f"minute {reports * REPORT_EVERY // 60}: {samples[-1].megabytes:.1f} MB", flush=True
                    )
            stage.quit()
        except Exception as fault:
            fault.add_note(
                f"{stage.last_words()}\nWith seed {seed} it failed at fault {len(samples) + 1}, {name}."
            )
            raise
    print(f"{(time.monotonic() - started) / 60:.1f} minutes, {len(samples)} faults")
    checked = stage.judge.checked + Counter({"poses for pages": sum(page.poses for page in stage.pages)})
    assert len(checked) == 4, f"something was never sent: {checked}"
    print("right: " + ", ".join(f"{count} {kind}" for kind, count in checked.items()))
    middle, worst = (1e3 * it(map(abs, lateness)) for it in (statistics.median, max))
    print(f"pose against sound after each fault: median {middle:.2f} ms, worst {worst:.2f} ms")
    print(f"{stage.remeasured} of those seconds were out of tolerance, and were measured again")
    return is_flat(samples)
