"""Vamps, queued sections and the blackout, on the page."""

from page.test_run import press
from playwright.sync_api import expect
from support.binary import wait_for
from support.page import Served


def test_the_page_counts_down_to_what_is_armed(cleanup, visit, plain_show, stream):
    vamp = "beats = 400\nvamps = [{ from = 2, to = 6 }]"
    plain_show.write_text(plain_show.read_text().replace("beats = 400", vamp))
    page = visit(Served(cleanup, "show", plain_show).link + "#run")
    form = page.get_by_role("status", name="Form")
    expect(form).to_have_text("vamp 2-6in 2")
    page.locator(".go").click()
    expect(form).to_contain_text("VAMP 2-6, pass 2")
    expect(page.locator(".go")).to_contain_text("leave the loop")
    press(page, "Pause")
    press(page, "Queue outro")
    expect(form).to_contain_text("NEXT outro")
    press(page, "Play")
    wait_for(lambda: stream.statuses()[-1].pip >= 128 * 64)
    expect(form).to_have_text("")
    press(page, "Blackout")
    expect(page.get_by_role("button", name="BLACKOUT is on")).to_have_attribute("aria-pressed", "true")
