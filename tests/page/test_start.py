"""From an empty page to a dance."""

import base64
import tomllib

from playwright.sync_api import expect
from support import avatars
from support.binary import run, wait_for
from support.dancer import write_take
from support.page import Served, until

DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
  }
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector("h1").dispatchEvent(drop);
}"""


def test_dropped_files_become_a_dance_and_a_bad_one_loses_nothing(cleanup, visit, song, tmp_path, size):
    mine, home = tmp_path / "mine", tmp_path / "home"
    take = write_take(mine / "salsa.bvh")
    avatars.write_characters(mine)
    (mine / "torn.bvh").write_text(take.read_text()[:300])
    (mine / "notes.txt").write_text("Remember the cables.")
    home.mkdir()
    page = visit(Served(cleanup, "dance", cwd=home).link, size, allowed=["422"])
    make = page.get_by_role("button", name="Make the dance")
    expect(make).to_be_disabled()
    dropped = [mine / "torn.bvh", take, mine / "notes.txt", mine / "one.vrm", mine / "zero.vrm"]
    page.evaluate(DROP, [[it.name, base64.b64encode(it.read_bytes()).decode()] for it in dropped])
    page.get_by_label("Choose a song").set_input_files(song)
    for kind, name in ("Song", "song.wav"), ("Takes", "salsa.bvh"), ("Character", "zero.vrm"):
        expect(page.get_by_role("region", name=kind).get_by_role("listitem")).to_have_text(f"{name}×")  # noqa: RUF001
    expect(page.locator(".fault")).to_contain_text(["torn.bvh: ", "notes.txt: "])
    make.click()
    until(page, "player.drawn.places()[0] && player.drawn.pip > 0")
    (show,) = home.glob("*/show.toml")
    document = tomllib.loads(show.read_text())
    assert document["rigs"][0]["character"] == "character/zero.vrm"
    assert any("salsa" in it["name"] for it in document["songs"][0]["clips"])
    assert [it.name for it in (show.parent / "takes").iterdir()] == ["salsa.bvh"]
    run("check", show, "--device", "none")
    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_role("switch", name="Show lock")).not_to_be_checked()


def test_a_dance_opens_its_page_where_there_is_a_display(cleanup, song, tmp_path, monkeypatch):
    opener = tmp_path / "xdg-open"
    opener.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/opened\n')
    opener.chmod(0o755)
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    served = Served(cleanup, "dance", song, "--output", tmp_path / "gig")
    served.said("playing from")
    assert (
        wait_for(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text())
        == f"{served.link}\n"
    )


def test_the_demo_dances_on_the_page_and_leaves_no_file(cleanup, visit, tmp_path, stream, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    served = Served(cleanup, "demo", "--osc", stream.address, cwd=tmp_path)
    page = visit(served.link + "#bare", {"viewport": {"width": 300, "height": 300}})
    until(page, "player.drawn.places()[0] && player.drawn.pip > 0")
    page.close()
    served.player.terminate()
    served.player.wait(30)
    assert stream.frames() and list(tmp_path.iterdir()) == []
