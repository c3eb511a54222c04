"""What a save leaves on the disk, and a show of full size."""

import contextlib
import http.client
import os
import random
import threading
import time
import tomllib

import pytest
from playwright.sync_api import expect
from support.documents import ramp, save
from support.page import Served
from support.show import write_show
from support.stream import free_port


def rename(name):
    return {"do": "set", "table": [["songs", 0]], "values": {"name": name}}


def large_show(folder):
    save(folder / "ramp.json", ramp(256))
    clips = [{"motion": "ramp.json", "at": 4 * it, "fade": 1} for it in range(67)]
    return write_show(
        folder,
        [{"osc": free_port()}],
        [{"name": f"Song {it + 1}", "bpm": 120, "clips": clips} for it in range(30)],
    )


def test_a_change_made_elsewhere_is_neither_overwritten_nor_undone(cleanup, plain_show):
    served = Served(cleanup, "show", plain_show).unlocked()
    version = served.change(rename("Ours"))[1]["version"]
    theirs = plain_show.read_text().replace("Encore", "Theirs")
    plain_show.write_text(theirs)
    for edit in {"changes": [rename("Again")]}, {"undo": {}}:
        status, text = served.ask("api/show", {"version": version, **edit})
        assert status == 409 and "changed elsewhere" in text
    assert not served.ask("api/show")[1]["canUndo"] and plain_show.read_text() == theirs


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_a_person_wrote_it_keeps_its_form(cleanup, tmp_path, encoding):
    save(tmp_path / "ramp.json", ramp(256))
    first = "# The opener.\n[[Songs]]\nBPM   = 120  # Agreed.\n\n"
    first += '  [[Songs.clips]]\n  motion = "ramp.json"\n  at = 0\n\n'
    second = '# The encore.\n[[Songs]]\nbpm = 90\nclips = [{ motion = "ramp.json", at = 0 }]\n\n'
    show, top = tmp_path / "show.toml", f"version = 1\n[[outputs]]\nosc = {free_port()}\n\n"
    show.write_text(top + first + second, encoding, newline="\r\n")
    served = Served(cleanup, "show", show).unlocked()
    assert served.change({"do": "set", "table": [["songs", 0]], "values": {"bpm": 121.5}})[0] == 200
    first = first.replace("120", "121.5")
    assert show.read_bytes().decode() == (top + first + second).replace("\n", "\r\n")
    assert served.change({"do": "move", "table": [["songs", 0]], "to": 1})[0] == 200
    assert show.read_text() == top + second + first
    status, text = served.change({"do": "set", "table": [["songs", 0]], "values": {"bpm": "fast"}})
    assert status == 422 and "bpm" in text and show.read_text() == top + second + first


def test_a_kill_during_a_save_leaves_a_whole_file(cleanup, tmp_path):
    show, chance, names = large_show(tmp_path), random.Random(1), set()
    for attempt in range(6):
        served = Served(cleanup, "show", show).unlocked()

        def keep_saving(served=served, attempt=attempt):
            with contextlib.suppress(OSError, http.client.HTTPException):
                for count in range(10_000):
                    served.change(rename(f"{attempt} {count}"))

        saver, files = threading.Thread(target=keep_saving), set(os.listdir(tmp_path))
        saver.start()
        # The kill is aimed at the moment when the new file is being written beside the old one.
        time.sleep(0.3 + chance.random() / 4)
        while set(os.listdir(tmp_path)) == files:
            assert saver.is_alive()
        served.player.kill()
        saver.join()
        songs = tomllib.loads(show.read_text())["songs"]
        assert [len(it["clips"]) for it in songs] == [67] * 30
        names.add(songs[0]["name"])
    assert len(names) > 1


def test_thirty_songs_of_two_thousand_clips_open(cleanup, visit, tmp_path):
    page = visit(Served(cleanup, "show", large_show(tmp_path)).link + "#edit")
    page.get_by_role("button", name="30 Song 30").click()
    expect(page.get_by_role("option")).to_have_count(67)
