"""The page that the Windows player serves, in Chromium."""

import tomllib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from page.test_edit import Editor, clips
from playwright.sync_api import Page, expect
from support.binary import run
from support.dancer import write_take
from support.page import Served, until
from support.sound import Machine
from support.stream import Listener
from wine.windows import AWKWARD, names_in, windows

IS_DANCING = "player.drawn.places()[0] && player.drawn.pip > 0"


def test_a_dance_opens_its_page_and_dances_there_to_the_sound(
    machine: Machine, serve_dance: Callable[..., Served], visit: Callable[..., Page], song: Path
) -> None:
    machine.start_pulseaudio()
    served = serve_dance(song.name, device="pulseaudio", cwd=song.parent)
    until(visit(served.link), IS_DANCING)
    served.said("output: wasapi:")


def test_files_that_are_given_to_an_empty_page_become_a_dance(
    serve_dance: Callable[..., Served], visit: Callable[..., Page], song: Path, folder: Path
) -> None:
    take, home = write_take(folder / "salsa é.bvh"), folder / "home"
    home.mkdir()
    page = visit(serve_dance(cwd=home).link)
    for label, path in ("Choose a song", song), ("Choose takes", take):
        page.get_by_label(label).set_input_files(path)
        expect(page.get_by_role("listitem").filter(has_text=path.name)).to_be_visible()
    page.get_by_role("button", name="Make the dance").click()
    until(page, IS_DANCING)
    (show,) = home.glob("*/show.toml")
    assert tomllib.loads(show.read_text())["songs"][0]["audio"] == f"songs/{AWKWARD}.wav"
    assert names_in(show.parent / "takes") == [take.name]


def test_an_edit_is_saved_and_undone(
    cleanup: ExitStack, visit: Callable[..., Page], song: Path, folder: Path, stream: Listener
) -> None:
    show = folder / "gig" / "show.toml"
    run("dance", windows(song), "--output", windows(show.parent), "--no-play")
    show.write_text(show.read_text().replace("9640", str(stream.port)), newline="\r\n")
    original, editor = show.read_bytes(), Editor(cleanup, visit, show)
    editor.clip(1).click()
    assert clips(editor.saving(editor.page.get_by_role("switch", name="Pinned").click))[0]["pin"]
    editor.press("Undo")
    assert show.read_bytes() == original
