"""What real buttons send, by liblo and python-osc, and the feedback that a controller gets."""

import subprocess

import pytest
from support.binary import wait_for
from support.documents import ramp_value
from support.paths import PLAYER
from support.show import Operator
from support.stream import Listener
from support.terminal import PseudoTerminal


@pytest.fixture
def desk(show, listener, cleanup):
    path = show({"osc": listener.address, "name": "wall"}, motions=["m.json"] * 2)
    return Operator(cleanup, listener, "show", path, "--go")


def oscsend(desk, message):
    subprocess.run(["oscsend", "127.0.0.1", str(desk.port), *message.split()], check=True)


def test_buttons_that_send_words_values_or_only_floats_act(desk):
    for message, expected in [
        ("/player/pause s bang", {"state": "paused"}),
        ("/player/section sf chorus_2 1", {"pip": 4096}),
        ("/player/section/verse f 1", {"pip": 0}),
        ("/player/song/2 f 1", {"song": "Song 2"}),
        ("/player/song/song_1 i 127", {"song": "Song 1"}),
        ("/player/pl* ii 4 1", {"state": "playing"}),
    ]:
        oscsend(desk, message)
        desk.until(**expected)
    for message in "/player/song/2 f 0", "/rig/*/{launch,start}/big_solo f 1", "/output/w[a-z]ll/lead f 20":
        oscsend(desk, message)
    desk.until(song="Song 1", state="playing")
    assert "refused" not in desk.quit()


@pytest.mark.parametrize("arguments", ["s 1", "f 0", "sfT go nan", "c x", "m 00903c7f"])
def test_a_panic_is_obeyed_whatever_its_arguments(desk, arguments):
    oscsend(desk, f"/player/panic {arguments}")
    desk.until(state="stopped")


def test_a_panic_is_obeyed_in_a_datagram_that_is_refused(desk):
    desk.send("/player/panic", "x" * 5000)
    desk.until(state="stopped")
    assert "more than 1536 bytes" in desk.quit()


def test_an_underscore_stands_for_a_letter_beyond_ascii_and_a_sign_only_for_itself(listener, cleanup, show):
    path = show({"osc": listener.address})
    path.write_text(path.read_text().replace("Song 1", "Déjà vu+"))
    desk = Operator(cleanup, listener, "show", path, "--go")
    desk.send("/player/song", "Déjà vu*")
    desk.send("/player/song/D_j__vu_", 1.0)
    assert desk.quit().count("refused") == 1


def test_the_player_does_not_subscribe_to_itself(desk):
    desk.send("/player/subscribe", desk.port)
    desk.until(lambda status: status.seconds > 1, state="playing")
    assert "refused" not in desk.quit()


def test_a_subscriber_gets_the_position_until_it_asks_for_no_more(desk, cleanup):
    tablet = Listener(cleanup)
    for _ in range(2):
        oscsend(desk, f"/player/subscribe i {tablet.port}")
    for address, arguments in [
        ("/player/pause", []),
        ("/player/seek/beat", [69]),
        ("/player/loop", [64, 72]),
    ]:
        desk.send(address, *arguments)
    expected = [1, "chorus_2", 18, 2, 1, 64, 72, 600]
    wait_for(lambda: [values for _, values in tablet.messages("/player/position")][-1:] == [expected])
    assert tablet.statuses()[-1].state == "paused"
    assert abs(len(tablet.statuses()) - len(tablet.messages("/player/position"))) <= 1
    oscsend(desk, f"/player/unsubscribe i {tablet.port}")
    desk.send("/player/play")
    desk.until(lambda status: status.pip > 70 * 64, state="playing")
    assert tablet.statuses()[-1].state == "paused"
    frame = desk.listener.frames()[-1]
    assert frame.values[0] == pytest.approx(ramp_value(frame.pip % 64), abs=1e-5)


def test_the_typed_line_says_how_to_cancel_it_and_help_lists_every_command(show, listener, cleanup):
    terminal = PseudoTerminal(cleanup)
    terminal.start(PLAYER, "show", show({"osc": listener.address}), "--go")
    wait_for(lambda: b"PLAYING" in terminal.shown)
    terminal.press(b":stop")
    wait_for(lambda: b"Ctrl-U" in terminal.shown)
    terminal.press(b"\x15:help\r")
    wait_for(lambda: b"unqueue" in terminal.shown)
    terminal.press(b"\r")
    wait_for(lambda: b"exit" in terminal.shown)
    assert listener.statuses()[-1].state == "playing"
