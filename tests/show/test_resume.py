"""Taking a show up again, and the flags that its file can stand in for."""

import signal
import urllib.request

import pytest
from support.binary import run, start, wait_for
from support.documents import ramp, save
from support.show import Operator, write_show
from support.stream import Listener, free_port


@pytest.fixture
def show(tmp_path, cleanup):
    def write(names, **settings):
        listener, clips = Listener(cleanup), [{"motion": "ramp.json", "at": 0, "loop": True}]
        save(tmp_path / "ramp.json", ramp(64))
        songs = [{"name": name, "bpm": 120, "beats": 400, "clips": clips} for name in names]
        return listener, "show", write_show(tmp_path, [{"osc": listener.port}], songs, **settings)

    return write


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP])
def test_resume_waits_for_go_where_the_show_was_cut_off_even_if_the_set_has_changed(cleanup, show, ending):
    operator = Operator(cleanup, *show("ab"), "--go")
    operator.send("/player/song", 2)
    operator.send("/player/seek", 90)
    was_at = operator.until(lambda status: status.seconds > 91, song="b").seconds
    operator.player.send_signal(ending)
    operator.player.wait()

    assert "the last run was cut off in song 3 (b) at 1:3" in Operator(cleanup, *show("cab")).quit()
    operator = Operator(cleanup, *show("cab"), "--resume")
    assert operator.until(song="b", state="stopped").seconds == pytest.approx(was_at, abs=1)
    operator.send("/player/go")
    assert operator.until(song="b", state="playing").seconds > 90
    assert "resuming song 3 (b) at 1:3" in operator.quit()

    operator = Operator(cleanup, *show("cab"), "--resume")
    assert operator.until(song="c").seconds == 0
    assert "no run of this show was cut off" in operator.quit()


def test_the_show_file_gives_the_device_and_the_ports_and_a_flag_wins(cleanup, show):
    control, web = free_port(), free_port()
    listener, *command = show("a", device="none", control=control, web=f"127.0.0.1:{web}")
    player = start(cleanup, *command)
    wait_for(listener.statuses)
    assert b"<html" in urllib.request.urlopen(f"http://127.0.0.1:{web}/").read()
    assert "in use" in run("check", command[1], status=2).stderr
    run("check", command[1], "--control", free_port())
    assert "no audio output matches" in run("check", command[1], "--device", "nothing", status=2).stderr
    player.terminate()
    assert f"control: listening on 127.0.0.1:{control}" in player.communicate()[1]
