"""Taking a changed show file while it plays."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from pythonosc.udp_client import SimpleUDPClient
from soak.usage import usage_of
from support.binary import run, wait_for
from support.clocks import Logged
from support.documents import ramp, ramp_value, save, write_wav
from support.show import Operator, write_show
from support.sound import Machine
from support.stream import Listener, free_port
from support.sync import RATE, SAW_PEAK, sawtooth


@pytest.fixture
def written(tmp_path, cleanup):
    stream = Listener(cleanup)
    for name, offset in ("old", 0), ("new", 500):
        save(tmp_path / f"{name}.json", ramp(256, offset=offset))
    write_wav(tmp_path / "saw.wav", sawtooth(60), RATE)
    song = {"audio": "saw.wav", "bpm": 120, "clips": [{"motion": "old.json", "at": 0, "loop": True}]}
    return write_show(tmp_path, [{"osc": stream.port}], [song]), stream


def is_new(frame):
    return frame.values[0] == pytest.approx(ramp_value(frame.pip % 256 + 500), abs=1e-4)


@pytest.mark.idle
def test_the_dance_changes_on_a_bar_line_and_the_sound_and_the_stream_have_no_gap(cleanup, written):
    (show, stream), machine = written, Machine(cleanup)
    machine.start_pulseaudio()
    desk = Operator(cleanup, stream, "show", show, "--go", env=machine.env)
    desk.until(lambda it: it.seconds > 1, state="playing")
    finish = machine.record_pulseaudio()
    show.write_text(show.read_text().replace("old.json", "new.json"))
    wait_for(lambda: "the show file has changed" in desk.player.stderr.readline())
    assert not any(map(is_new, stream.frames()))
    desk.send("/player/reload")
    wait_for(lambda: sum(map(is_new, stream.frames()[-40:])) == 40)
    steps = np.diff(finish()[:, 0]) * RATE / SAW_PEAK
    frames = stream.frames()
    assert "is reloaded" in desk.quit()
    # The file has 16 bits, so a step is 0 to 2 of them. A sample that is lost or added moves a second's end.
    assert np.abs(steps[steps > -RATE / 2]).max() < 3 and set(np.diff(np.flatnonzero(steps < -RATE / 2))) <= {
        RATE
    }
    change = next(index for index, it in enumerate(frames) if is_new(it))
    assert frames[change].pip // 256 == frames[change - 1].pip // 256 + 1 and all(
        map(is_new, frames[change:])
    )
    assert len({it.run for it in frames}) == 1 and set(np.diff([it.sequence for it in frames])) == {1}


def test_a_faulty_file_is_reported_and_the_show_goes_on(cleanup, written):
    show, stream = written
    desk, good = Operator(cleanup, stream, "show", show, "--go", "--device", "none"), show.read_text()
    for text, cause in ("version = ", "line 1"), (good.replace("old.json", "gone.json"), "gone.json"):
        show.write_text(text)
        desk.send("/player/reload")
        line = wait_for(lambda: "not reloaded" in (line := desk.player.stderr.readline()) and line)
        assert cause in line
        desk.until(state="playing")
    more = Listener(cleanup)
    show.write_text(f"{good}\n[[outputs]]\nosc = {more.port}\n")
    desk.send("/player/reload")
    wait_for(more.frames)
    desk.quit()


def test_reloading_again_and_again_takes_no_more_memory(cleanup: ExitStack, tmp_path: Path) -> None:
    run("demo", "--band", tmp_path)
    song = {
        "bpm": 120,
        "beats": 128,
        "clips": [{"motion": "grapevine.motion.json", "at": 0, "loop": True, "join": 1}],
    }
    show, port = write_show(tmp_path, [{"osc": Listener(cleanup).port}], [song]), free_port()
    player, megabytes = Logged(cleanup, "show", show, "--control", port).said("waiting for GO"), []
    for count in range(1, 9):
        SimpleUDPClient("127.0.0.1", port).send_message("/player/reload", [])
        megabytes.append(usage_of(player.said("is reloaded", count).player.pid).megabytes)
    assert min(megabytes[-2:]) < max(megabytes[:2]) + 8, megabytes
