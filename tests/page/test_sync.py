"""A followed clock and a standby, on the page."""

from page.test_run import press
from playwright.sync_api import expect
from support.page import Served
from support.stream import free_port


def test_the_page_shows_the_source_and_the_standby_and_operates_both(cleanup, visit, plain_show):
    port = free_port()
    main = Served(cleanup, "show", plain_show, "--follow", "tap", "--control", port)
    page = visit(main.link + "#run")
    source, standby = (page.get_by_role("status", name=name) for name in ("Source", "Standby"))
    expect(source).to_have_text("WAITING, offset +0 ms: taps")
    for _ in range(4):
        press(page, "Tap")
        page.wait_for_timeout(300)
    press(page, "Offset up")
    expect(source).to_contain_text("offset +5 ms")
    Served(cleanup, "show", plain_show, "--follow", "tap", "--standby-for", port)
    expect(standby).to_have_text("ACTIVE, and the standby is ready")
    press(page, "Hand over")
    expect(page.locator(".headline")).to_have_text("STANDBY")
    press(page, "Take over")
    expect(page.locator(".headline")).to_have_text("PLAYING")
