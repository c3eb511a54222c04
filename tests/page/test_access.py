"""Who may see and drive the page, and which files it may touch."""

import http.client
import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from support.network import network
from support.page import Served
from websockets.exceptions import InvalidStatus

from tools.benchmarks.page import CHROMIUM_FLAGS


@pytest.fixture
def unlocked(cleanup, dance):
    return Served(cleanup, "show", dance).unlocked()


def test_no_other_site_gets_an_answer(unlocked):
    assert unlocked.link.startswith("http://127.0.0.1:")
    own = unlocked.link.rstrip("/")
    assert (
        unlocked.ask("api/show", Origin=own)[0]
        == unlocked.ask("", Host=f"localhost:{unlocked.web}")[0]
        == 200
    )
    for path in "", "api/show", "api/model/0":
        assert unlocked.ask(path, Host=f"other.example:{unlocked.web}")[0] == 403
        for origin in "http://other.example", "null", "http://127.0.0.1:1":
            assert unlocked.ask(path, Origin=origin)[0] == 403
    assert unlocked.ask("api/glb/0/0", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    with pytest.raises(InvalidStatus, match="403"):
        unlocked.socket(origin="http://other.example")


def test_it_touches_no_file_outside_the_shows_folder(unlocked, dance, song):
    outside, original = dance.parent.parent / "outside.json", dance.read_text()
    shutil.copy(min(dance.parent.glob("phrases/*")), outside)
    (dance.parent / "link.json").symlink_to(outside)
    for motion in "../outside.json", str(outside), "link.json":
        answers = [
            unlocked.change(
                {"do": "set", "table": [["songs", 0], ["clips", 0]], "values": {"motion": motion}}
            ),
            unlocked.ask(f"api/preview?rig=0&motion={motion}"),
        ]
        assert all(status == 422 and "outside the show's folder" in text for status, text in answers)
    assert "link.json" not in unlocked.ask("api/library")[1] and dance.read_text() == original
    assert unlocked.ask("show.toml")[0] == unlocked.ask("..%2Fshow.toml")[0] == 404

    before = set(dance.parent.parent.rglob("*"))
    paths = [
        unlocked.ask(f"api/upload?name={it}", song.read_bytes(), "PUT")[1]["path"]
        for it in ("song.wav", "..%2F..%2Fx.wav")
    ]
    assert paths[0] == "songs/song 2.wav" and paths[1].count("/") == 1
    assert set(dance.parent.parent.rglob("*")) - before == {dance.parent / it for it in paths}


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(unlocked):
    connection = http.client.HTTPConnection("127.0.0.1", unlocked.web, timeout=30)
    connection.request("PUT", "/api/upload?name=big.wav", headers={"Content-Length": str(513 << 20)})
    with connection.getresponse() as reply:
        assert reply.status == 413 and b"512 MiB" in reply.read()
    connection.close()


def test_another_computer_needs_a_token_and_the_second_one_only_watches(
    cleanup, chromium, visit, plain_show, tmp_path
):
    desk, tablet = network(cleanup, 2)
    served = Served(cleanup, "show", plain_show, web="0.0.0.0:9642", through=desk.through)
    watching = served.said(r"to watch: (\S+)")[1]
    assert served.link.startswith("http://10.0.0.1:9642/?token=") and watching != served.link
    launcher = tmp_path / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {" ".join(tablet.through)} chromium "$@"\n')
    launcher.chmod(0o755)
    browser = cleanup.enter_context(chromium.launch(executable_path=launcher, args=CHROMIUM_FLAGS))

    for link in "http://10.0.0.1:9642/", "http://10.0.0.1:9642/api/model/0?token=0":
        expect(visit(link, allowed=["401", "404"], browser=browser).locator("body")).to_contain_text(
            "with its token"
        )
    watcher = visit(watching + "#run", allowed=["403"], browser=browser)
    expect(watcher.get_by_text("Watching only")).to_be_visible()
    expect(watcher.locator(".go")).to_be_disabled()
    assert watcher.evaluate("fetch('/api/links' + location.search).then((it) => it.status)") == 403
    answer = watcher.evaluate("""new Promise((resolve) => {
      const socket = new WebSocket(`ws://${location.host}/api/socket${location.search}`);
      socket.onopen = () => socket.send(JSON.stringify({ command: ["go", 1e12] }));
      socket.onmessage = ({ data }) => String(data).includes("refused") && resolve(data);
    })""")
    assert "can only watch" in answer and "playing from" not in served.log

    operator = visit(served.link + "#run", browser=browser)
    operator.locator(".go").click()
    expect(watcher.locator(".headline")).to_have_text("PLAYING")
    operator.get_by_role("button", name="Link to watch").click()
    expect(operator.locator("figcaption")).to_have_text(watching)
    operator.get_by_label("QR code").screenshot(path=tmp_path / "code.png")
    assert (
        subprocess.check_output(
            ["zbarimg", "-q", "--raw", "--nodbus", tmp_path / "code.png"], text=True
        ).strip()
        == watching
    )
