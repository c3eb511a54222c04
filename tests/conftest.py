"""End-to-end tests of the binary. `scripts/test` builds it and installs what they need."""

import contextlib
import os
import signal
import tempfile

import pytest
from support.paths import SHARED

# Files named test_shared_*.py use third-party material that is not distributed with the project.
collect_ignore_glob = [] if SHARED.is_dir() else ["*test_shared_*.py"]
# A playing show asks the system bus to keep the computer awake, and tests must leave the real one alone.
os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = "unix:path=/nonexistent"
# Retargeted clips stay out of the user's own cache.
CACHE = tempfile.TemporaryDirectory(prefix="player-cache-")
os.environ["PLAYER_CACHE"] = CACHE.name
# A dance must not open its page in the user's own browser.
os.environ.update(DISPLAY="", WAYLAND_DISPLAY="")
# Weights that the user has installed must not change what a test hears.
os.environ["PLAYER_BEAT_MODEL"] = "none"
# A shell has its background jobs ignore Ctrl-C, and the players that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cleanup():
    """Ends the processes and closes the sockets that a test started."""
    with contextlib.ExitStack() as stack:
        yield stack
