import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.binary import run
from support.documents import ramp, save
from support.page import DESKTOP, PHONE
from support.show import write_show
from support.songs import band, steady, write_song
from support.stream import Listener

from tools.benchmarks.page import CHROMIUM_FLAGS

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="module")
def browser(chromium):
    with chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS) as browser:
        yield browser


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def size(request):
    return request.param


@pytest.fixture
def visit(browser, cleanup):
    """Opens a page. The test fails if its console has an error that `allowed` is not part of."""
    errors = []

    def visit(link, size=DESKTOP, allowed=(), browser=browser):
        page = cleanup.enter_context(browser.new_context(**size)).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda it: errors.append(str(it)))
        is_error = lambda it: it.type == "error" and not any(part in it.text for part in allowed)  # noqa: E731
        page.on("console", lambda it: is_error(it) and errors.append(it.text))
        page.goto(link)
        return page

    yield visit
    assert errors == []


@pytest.fixture(scope="session")
def song(tmp_path_factory):
    mix = band(steady(120, 64), is_chorus=lambda bar: bar >= 8)
    return write_song(tmp_path_factory.mktemp("songs") / "song.wav", mix)


@pytest.fixture(scope="session")
def first_dance(tmp_path_factory, song):
    folder = tmp_path_factory.mktemp("dances") / "gig"
    run("dance", song, "--output", folder, "--no-play")
    show = folder / "show.toml"
    text = re.sub(r"(?m)^osc = .*", 'osc = "PROJECTOR"  # The projector.', show.read_text())
    show.write_text(f"# Our gig.\n{text}")
    return folder


@pytest.fixture
def dance(first_dance, tmp_path, cleanup):
    """The show file of a dance of the mannequin, with a comment at its top and one on its output."""
    show = shutil.copytree(first_dance, tmp_path / "gig") / "show.toml"
    show.write_text(show.read_text().replace("PROJECTOR", Listener(cleanup).address))
    return show


@pytest.fixture
def stream(cleanup):
    return Listener(cleanup)


@pytest.fixture
def plain_show(tmp_path, stream):
    """Two silent songs on a rig with no body, whose names look like markup."""
    save(tmp_path / "ramp.json", ramp(256))
    clips = [{"motion": "ramp.json", "at": 0, "loop": True}, {"motion": "ramp.json", "name": "solo"}]
    song = {"bpm": 120, "beats": 400, "sections": {"verse": 0, "chorus": 64, "outro": 128}, "clips": clips}
    songs = [{"name": name, **song} for name in ("<img src=x onerror=alert(1)>", "Encore")]
    return write_show(tmp_path, [{"osc": stream.port, "name": "wall"}], songs)
