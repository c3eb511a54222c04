"""Tests of the player for Windows, under Wine. `scripts/check-wine` builds it and runs them."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from page.conftest import browser, chromium, visit  # noqa: F401
from support.binary import wait_for
from support.page import Served
from support.songs import band, steady, write_song
from support.sound import Machine
from support.stream import Listener
from wine.windows import AWKWARD, DRIVE_C


@pytest.fixture
def folder() -> Iterator[Path]:
    """On the drive C:, while the tests run from Z:."""
    with tempfile.TemporaryDirectory(prefix=AWKWARD, dir=DRIVE_C) as name:
        yield Path(name)


@pytest.fixture(autouse=True)
def machine(cleanup: ExitStack, monkeypatch: pytest.MonkeyPatch) -> Machine:
    """Every program that a test starts finds this one's sound server, or none."""
    machine = Machine(cleanup)
    # The tests of the Linux player may be running too.
    machine.env["JACK_DEFAULT_SERVER"] = "player_wine"
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    return machine


@pytest.fixture
def serve_dance(
    cleanup: ExitStack, machine: Machine, monkeypatch: pytest.MonkeyPatch
) -> Callable[..., Served]:
    """Waits for the page to be opened, because Wine's browser hangs if the player is killed before that."""
    opened = machine.folder / "opened"
    monkeypatch.setenv("OPENED_LINK_FILE", str(opened))

    def serve(*arguments: str, **options: object) -> Served:
        served = Served(cleanup, "dance", *arguments, **options)
        assert wait_for(lambda: opened.exists() and opened.read_text()) == f"{served.link}\n"
        return served

    return serve


@pytest.fixture
def stream(cleanup: ExitStack) -> Listener:
    return Listener(cleanup)


@pytest.fixture
def song(folder: Path) -> Path:
    return write_song(folder / f"{AWKWARD}.wav", band(steady(120, 32)))
