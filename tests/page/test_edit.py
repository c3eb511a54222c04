"""Editing a show on the page."""

import time
import tomllib

import numpy as np
import pytest
from playwright.sync_api import expect
from support.binary import run, wait_for
from support.page import DESKTOP, Served, until
from support.songs import band, steady, write_song
from support.stream import Listener


class Editor:
    def __init__(self, cleanup, visit, show, size=DESKTOP, allowed=()):
        self.show, self.served = show, Served(cleanup, "show", show)
        self.page = visit(self.served.link + "?camera=fixed#edit", size, allowed)
        expect(self.page.get_by_text("Locked for a performance")).to_be_visible()
        self.page.get_by_role("switch", name="Show lock").click()
        self.settle()

    def settle(self):
        expect(self.page.get_by_text("Saved", exact=True)).to_be_visible()
        expect(self.page.locator("[aria-busy=true], .timeline.empty")).to_have_count(0)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def saving(self, act):
        """Does something that changes the file, and gives the file."""
        before = self.show.read_text()
        act()
        wait_for(lambda: self.page.evaluate("true") and self.show.read_text() != before)
        self.settle()
        return tomllib.loads(self.show.read_text())

    def press(self, name):
        return self.saving(self.button(name).click)

    def fill(self, label, text, within=None):
        field = (within or self.page).get_by_label(label, exact=True)
        return self.saving(lambda: (field.fill(text), field.press("Enter")))

    def clip(self, bar):
        return self.page.locator(f".clip[aria-label$=', bar {bar}']")

    def drag(self, element, pixels):
        element.scroll_into_view_if_needed()
        box, mouse = element.bounding_box(), self.page.mouse
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        mouse.move(x + pixels, y, steps=3)
        mouse.up()

    def pixels_a_second(self):
        return self.page.locator(".sheet").bounding_box()["width"] / 32

    def beats(self):
        path = self.show.parent / tomllib.loads(self.show.read_text())["songs"][0]["beat_map"]
        return np.array([row.split() for row in path.read_text().splitlines() if row[0].isdigit()], float)


def clips(document):
    return {it["at"]: it for it in document["songs"][0]["clips"]}


def test_clips_are_moved_trimmed_pinned_swapped_and_added_and_all_of_it_undone(cleanup, visit, dance, size):
    editor, original = Editor(cleanup, visit, dance, size), dance.read_text()
    page, before, bar = editor.page, clips(tomllib.loads(original)), 2 * editor.pixels_a_second()
    now = clips(editor.saving(lambda: editor.drag(editor.clip(1), 2.2 * bar)))
    assert (now[0]["motion"], now[8]["motion"]) == (before[8]["motion"], before[0]["motion"])
    assert clips(editor.saving(lambda: editor.drag(editor.clip(1).locator(".handle"), -bar)))[0]["beats"] == 4
    editor.clip(3).click()
    assert clips(editor.saving(page.get_by_role("switch", name="Pinned").click))[8]["pin"]
    assert clips(editor.saving(lambda: editor.clip(3).press("ArrowLeft")))[4]["pin"]
    editor.button("Swap…").click()
    page.get_by_title(before[56]["motion"], exact=True).click()
    expect(page.get_by_text("Preview of")).to_be_visible()
    assert clips(editor.press("Swap into the chosen clip"))[4]["motion"] == before[56]["motion"]
    assert 0 not in clips(editor.saving(lambda: editor.clip(1).press("Delete")))
    editor.button("Library").click()
    page.get_by_title(before[16]["motion"], exact=True).click()
    assert clips(editor.press("Put at bar 1"))[0] == {"motion": before[16]["motion"], "at": 0, "join": 2}
    edited = dance.read_text()
    assert edited.startswith("# Our gig.\n") and "# The projector." in edited
    run("check", dance, "--device", "none")

    for _ in range(7):
        editor.press("Undo")
    assert dance.read_text() == original
    expect(editor.button("Undo")).to_be_disabled()
    assert (
        clips(editor.saving(lambda: page.keyboard.press("Control+Shift+Z")))[0]["name"] == before[8]["name"]
    )
    assert page.evaluate("document.querySelector('main').scrollWidth <= innerWidth")


def test_scrubbing_plays_snatches_and_leaves_the_song_where_the_pointer_is(cleanup, visit, dance):
    editor = Editor(cleanup, visit, dance)
    box, mouse, second = (
        editor.page.get_by_label("Waveform").bounding_box(),
        editor.page.mouse,
        editor.pixels_a_second(),
    )
    mouse.move(box["x"] + 2 * second, box["y"] + 40)
    mouse.down()
    mouse.move(box["x"] + 10 * second, box["y"] + 40)
    editor.served.said(r"playing from 0:(09.9|10.0)")
    mouse.up()
    until(editor.page, "!player.position().isPlaying && Math.abs(player.position().seconds - 10) < 0.06")


def test_a_section_is_choreographed_again_and_the_rest_stays(cleanup, visit, dance):
    editor, before = Editor(cleanup, visit, dance), clips(tomllib.loads(dance.read_text()))
    last = editor.page.get_by_role("group", name="Choreograph again").get_by_role("button").last
    start = tomllib.loads(dance.read_text())["songs"][0]["sections"][last.inner_text()]
    now = clips(editor.saving(last.click))
    assert start > 0 and now != before
    assert {at: it for at, it in now.items() if at < start} == {
        at: it for at, it in before.items() if at < start
    }


def test_the_beats_are_halved_doubled_shifted_dragged_and_tapped(cleanup, visit, dance):
    editor = Editor(cleanup, visit, dance)
    sections, page = tomllib.loads(dance.read_text())["songs"][0]["sections"], editor.page
    editor.button("Beats").click()
    assert editor.press("Halve")["songs"][0]["sections"] == {name: it / 2 for name, it in sections.items()}
    assert editor.beats()[:5] == pytest.approx(np.array([[0, 1], [1, 2], [2, 3], [3, 4], [4, 1]]), abs=0.01)
    editor.press("Double")
    editor.press("Bars a beat later")
    assert editor.beats()[:2] == pytest.approx(np.array([[0.5, 1], [1, 2]]), abs=0.01)
    editor.saving(lambda: editor.drag(editor.button("Bar 2, beat 2"), 0.2 * editor.pixels_a_second()))
    assert editor.beats()[4:7, 0] == pytest.approx([2.5, 3.2, 3.5], abs=0.04)
    editor.press("Undo")
    editor.press("Off-beat")
    assert editor.beats()[0, 0] == pytest.approx(0.75, abs=0.01)

    # Five taps on the song's true beats, from a bar line. Each is stamped with its time, as a key's press is.
    editor.button("Play").click()
    until(page, "player.position().isPlaying && player.position().seconds > 4.3")
    page.evaluate("""() => {
      const [now, seconds] = [performance.now(), player.position().seconds];
      const first = 2 * Math.floor(seconds / 2 - 1.1);
      for (const it of [0.02, 0.47, 1.03, 1.5, 1.98]) {
        const press = new KeyboardEvent("keydown", { key: "t" });
        const value = now + 1000 * (first + it - seconds);
        dispatchEvent(Object.defineProperty(press, "timeStamp", { value }));
      }
    }""")
    editor.saving(page.get_by_role("button", name="Use 12").click)
    times, positions = editor.beats().T
    assert (times + 0.1) % 2 == pytest.approx((positions - 1) / 2 + 0.1, abs=0.01)


def test_a_song_is_added_danced_and_moved_up(cleanup, visit, dance, tmp_path):
    editor = Editor(cleanup, visit, dance)
    encore = write_song(tmp_path / "Encore & more.wav", band(steady(100, 24)))
    editor.page.get_by_label("Add a song").set_input_files(encore)
    expect(editor.button("2 Encore & more")).to_have_attribute("aria-pressed", "true")
    editor.settle()
    songs = editor.press("Earlier")["songs"]
    assert [it["audio"] for it in songs] == ["songs/Encore & more.wav", "songs/song.wav"]
    assert all(len(it["clips"]) >= 2 for it in songs)
    editor.page.get_by_role("link", name="Run", exact=True).click()
    expect(editor.page.get_by_role("heading", level=1)).to_have_text("2. song")


def test_an_output_is_set_up_from_the_meters_and_sends_at_once(cleanup, visit, dance, size):
    editor, desk = Editor(cleanup, visit, dance, size), Listener(cleanup)
    editor.button("Outputs").click()
    editor.press("Add OSC")
    card = editor.page.get_by_role("region", name="Output 2")
    editor.fill("Send to", desk.address, card)
    card.get_by_role("button", name="Choose channels").click()
    card.get_by_label("Find a channel").fill("hips/location/x")
    entry = editor.saving(card.locator(".meter-row").click)["outputs"][1]["map"][0]
    assert entry["channel"] == "Hips/location/x"
    wait_for(lambda: desk.messages("/Hips/location/x"))
    editor.page.get_by_role("region", name="Output 2").get_by_label("Channels", exact=True).fill("Tail")
    editor.page.keyboard.press("Enter")
    expect(card.get_by_label("Findings")).to_contain_text("Tail")
    editor.press("Undo")
    for kind, key in ("VMC", "vmc"), ("Art-Net", "artnet"), ("sACN", "sacn"):
        assert key in editor.press(f"Add {kind}")["outputs"][-1]
    expect(editor.page.get_by_role("alert")).to_be_hidden()


def test_a_finding_shows_at_its_clip(cleanup, visit, dance):
    editor = Editor(cleanup, visit, dance)
    editor.clip(9).click()
    assert "join" not in clips(editor.fill("Join", ""))[32]
    expect(editor.clip(9).get_by_text("!")).to_be_visible()
    expect(editor.page.get_by_label("Findings")).to_contain_text("jump")
    assert editor.page.locator(".clip .doubt").count() == 1


def test_the_lock_keeps_every_page_from_editing(cleanup, visit, dance):
    editor, original = Editor(cleanup, visit, dance), dance.read_text()
    other = visit(editor.served.link + "#edit")
    other.get_by_role("switch", name="Show lock").click()
    expect(editor.button("Remove song")).to_be_disabled()
    expect(editor.page.get_by_text("Locked for a performance")).to_be_visible()
    editor.drag(editor.clip(1), 200)
    editor.drag(editor.page.get_by_label("Waveform"), 200)
    assert editor.served.change({"do": "set", "table": [], "values": {"name": "x"}})[0] == 423
    time.sleep(0.5)
    assert dance.read_text() == original and editor.page.evaluate("player.position().seconds") < 0.1


def test_a_faulty_file_is_shown_with_its_line_and_editing_goes_on_once_it_is_mended(cleanup, visit, dance):
    # The page may still be asking for its song when the file goes wrong, and that is refused.
    editor, original = Editor(cleanup, visit, dance, allowed=["422"]), dance.read_text()
    dance.write_text("colour = 1\n" + original)
    expect(editor.page.get_by_label("Findings")).to_contain_text("Fault, line 1")
    editor.button("Reload it").click()
    expect(editor.page.get_by_role("alert")).to_contain_text("the show goes on as it was")
    dance.write_text(original)
    expect(editor.clip(1)).to_be_visible()
    expect(editor.page.get_by_role("alert")).to_be_hidden()
