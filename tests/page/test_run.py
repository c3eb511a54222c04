"""Running a show from the page."""

import signal
import time

from playwright.sync_api import expect
from support.binary import wait_for
from support.page import Served, send
from support.sound import Machine

from show import test_holds


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_state(page, headline):
    expect(page.locator(".headline")).to_have_text(headline)


def test_every_button_does_what_the_terminals_key_does(cleanup, visit, plain_show, stream, size):
    served = Served(cleanup, "show", plain_show)
    page = visit(served.link + "#run", size)
    expect(page.get_by_role("heading", level=1)).to_have_text("1. <img src=x onerror=alert(1)>")
    for button in ".go", ".panic":
        expect(page.locator(button)).to_be_in_viewport(ratio=1)
    page.locator(".go").click()
    wait_for(lambda: stream.statuses()[-1].state == "playing")
    press(page, "chorus")
    wait_for(lambda: stream.statuses()[-1].pip >= 64 * 64)
    expect(page.get_by_label("Position")).to_contain_text("chorus")
    press(page, "Loop")
    expect(page.get_by_text("Looping from beat 64 to 128")).to_be_visible()
    press(page, "Loop")
    expect(page.get_by_text("Looping from")).to_be_hidden()
    press(page, "Launch solo")
    expect(page.get_by_role("group", name="main").locator("p")).to_contain_text("solo")
    for name, shown in ("Volume", "1.05"), ("Lead of all", "+5 ms"), ("Lead of wall", "+5 ms"):
        press(page, f"{name} up")
        expect(page.get_by_role("group", name=name)).to_contain_text(shown)
    press(page, "2 Encore ready")
    assert stream.statuses()[-1].song != "Encore"
    press(page, "Go there")
    wait_for(lambda: stream.statuses()[-1].song == "Encore")
    press(page, "PANIC")
    expect_state(page, "PANIC")
    assert page.evaluate("document.querySelector('main').scrollWidth <= innerWidth")
    assert page.locator("img").count() == 1


def test_the_keyboard_runs_it_and_space_is_go_even_after_a_click(cleanup, visit, plain_show, stream):
    served = Served(cleanup, "show", plain_show)
    page = visit(served.link + "#run")
    press(page, "Stop")
    for key, headline in ("Space", "PLAYING"), ("p", "PAUSED"), ("s", "READY"):
        page.keyboard.press(key)
        expect_state(page, headline)
    page.keyboard.press("]")
    expect(page.get_by_label("Position")).to_contain_text("Bar 17")
    for key in "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("2. Encore")
    send(page, "dance wildly")
    expect(page.get_by_text("dance wildly is no command")).to_be_visible()
    page.keyboard.type(":seek 1")
    page.keyboard.press("Escape")
    expect_state(page, "PANIC")


def test_a_pose_is_held_and_let_go(cleanup, visit, tmp_path, stream):
    show = test_holds.write(
        tmp_path, stream.port, {"rotations": {"XYZ": [0, 0, 0]}, "switches": {"free": {"IK_FK": 1}}}
    )
    hold = visit(Served(cleanup, "show", show, "--go").link + "#run").get_by_role("button", name="Hold Rifle")
    for is_held, switch in ("true", 1), ("false", 0.5):
        hold.click()
        expect(hold).to_have_attribute("aria-pressed", is_held)
        wait_for(lambda switch=switch: stream.frames()[-1].values[-1] == switch)


def test_a_lost_player_is_told_at_once_gets_no_go_later_and_is_found_again(cleanup, visit, plain_show):
    served = Served(cleanup, "show", plain_show)
    page = visit(served.link + "#run", allowed=["WebSocket"])
    expect_state(page, "READY")
    served.player.send_signal(signal.SIGSTOP)
    # The first GO is already on the wire when the page finds out, and the second never leaves.
    page.keyboard.press("g")
    expect(page.get_by_role("alert")).to_contain_text("The player is lost")
    expect(page.locator(".go")).to_be_disabled()
    time.sleep(1)
    page.keyboard.press("g")
    expect(page.get_by_text("go was not sent")).to_be_visible()
    served.player.send_signal(signal.SIGCONT)
    expect_state(page, "READY")
    send(page, "seek 5")
    expect(page.get_by_label("Position")).to_contain_text("0:05.0")
    assert "playing from" not in served.log

    press(page, "Quit")
    press(page, "Really quit the player?")
    assert served.player.wait(30) == 0
    expect_state(page, "LOST")
    Served(cleanup, "show", plain_show, "--go", web=served.web)
    expect_state(page, "PLAYING")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_lost_sound_is_an_alarm_in_every_view(cleanup, visit, dance):
    machine = Machine(cleanup)
    server = machine.start_jack()
    page = visit(Served(cleanup, "show", dance, device="jack:output", env=machine.env).link + "#run")
    expect_state(page, "READY")
    server.terminate()
    for view in "Run", "Edit", "Stage":
        page.get_by_role("link", name=view, exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("audio", ignore_case=True)
    expect_state(page, "NO AUDIO")
    assert page.title().startswith("ALARM")
