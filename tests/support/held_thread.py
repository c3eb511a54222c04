"""Stops one thread of a process in the middle of a library, as a busy computer may."""

import ctypes
import os
from contextlib import contextmanager
from pathlib import Path

SINGLE_STEP, DETACH, SEIZE, INTERRUPT = 9, 17, 0x4206, 0x4207
ANY_THREAD = 0x40000000


def _trace(request, thread):
    libc = ctypes.CDLL(None, use_errno=True)
    assert libc.ptrace(request, thread, None, None) == 0, os.strerror(ctypes.get_errno())
    if request in (SINGLE_STEP, INTERRUPT):
        os.waitpid(thread, ANY_THREAD)


@contextmanager
def held_inside(process, thread_name, library, steps):
    """It is stopped after so many of the library's instructions. The other threads run on."""
    folder = Path(f"/proc/{process.pid}")
    # The threads that it starts inherit its name.
    named = (it for it in folder.glob("task/*") if (it / "comm").read_text().strip() == thread_name)
    task = min(named, key=lambda it: int(it.name))
    mapped = (line.split()[0] for line in (folder / "maps").read_text().splitlines() if library in line)
    ranges = [range(*(int(end, 16) for end in it.split("-"))) for it in mapped]
    assert ranges, f"{library} is not loaded"
    thread = int(task.name)
    _trace(SEIZE, thread)
    try:
        _trace(INTERRUPT, thread)
        while steps:
            _trace(SINGLE_STEP, thread)
            place = int((task / "syscall").read_text().split()[-1], 16)
            steps -= any(place in it for it in ranges)
        yield
    finally:
        _trace(DETACH, thread)
