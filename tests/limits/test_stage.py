"""The limits of docs/dance.md, band.md, sync.md, lights.md and page.md."""

import http.client
import select
from contextlib import ExitStack
from pathlib import Path

import pytest
from limits.capped import MIB, cap, refused, written
from support.binary import run, wait_for
from support.documents import ramp, save, tone, write_wav
from support.mocap import write_bvh
from support.page import Served
from websockets.exceptions import InvalidStatus

OUTPUT = "[[outputs]]\nosc = 7000\n"
SONG = "[[songs]]\nbpm = 120\nclips = [{ motion = 'a.json', at = 0 }]\n"
TOO_MUCH = {
    "64 stems": lambda count: OUTPUT + SONG + "[[songs.stems]]\naudio = 'a.wav'\n" * count,
    "256 vamps": lambda count: (
        OUTPUT + SONG + "".join(f"[[songs.vamps]]\nfrom = {n}\nto = {n + 1}\n" for n in range(count))
    ),
    "16 MIDI ports": lambda count: SONG + "[[outputs]]\nmidi = 'a'\nsend = ['mtc']\n" * count,
    "16 MIDI ports each way": lambda count: SONG + OUTPUT + "[[midi_inputs]]\nport = 'a'\nmsc = 1\n" * count,
}


def show(folder: Path, text: str) -> Path:
    save(folder / "a.json", ramp(4))
    return written(folder / "show.toml", f"version = 1\n{text}")


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_what_a_show_lists(folder: Path, limit: str) -> None:
    for count in int(limit.split()[0]) + 1, 20_000:
        assert limit in refused("rehearse", show(folder, TOO_MUCH[limit](count)), mebibytes=512)


def test_a_curve(folder: Path) -> None:
    lamp = "[[outputs]]\nartnet = '127.0.0.1'\nuniverse = 1\nmap = [{ slot = 1, channel = 1, curve = 11 }]"
    assert "0.1 to 10" in refused("rehearse", show(folder, SONG + lamp), mebibytes=512)


def test_20_trackers(folder: Path) -> None:
    run("import", write_bvh(folder / "a.bvh", 1), "--output", folder / "capture.json")
    tempo = "--source-bpm", 120, "--source-beat-zero", 0, "--bpm", 120
    run("compile", folder / "capture.json", folder / "body.json", *tempo)
    rig = (
        "[[rigs]]\nname = 'main'\ncharacter = 'mannequin'\n[[outputs]]\npsn = '127.0.0.1'\ntrackers = ['*']\n"
    )
    path = show(folder, rig + SONG.replace("a.json", "body.json"))
    assert "20 trackers" in refused("rehearse", path, mebibytes=512)


def dance(folder: Path, *flags: object, seconds: int = 4) -> str:
    song = write_wav(folder / "a.wav", tone(seconds, 100, rate=1000), rate=1000)
    return refused("dance", song, "--no-play", "--output", folder / "out", *flags, mebibytes=1024)


def test_2000_takes(folder: Path) -> None:
    (folder / "takes").mkdir()
    for number in range(2001):
        written(folder / f"takes/{number}.bvh", "HIERARCHY")
    assert "the limit is 2000" in dance(folder, "--bpm", 120, "--takes", folder / "takes")


def test_a_take_of_over_half_an_hour(folder: Path) -> None:
    take = write_bvh(folder / "a.bvh", seconds=61)
    written(take, take.read_text().replace("Frame Time: 0.033333", "Frame Time: 1"))
    assert "it lasts over 30:00" in dance(folder, "--bpm", 120, "--takes", take)


@pytest.mark.parametrize("bpm", [15, 500])
def test_20_to_400_bpm(folder: Path, bpm: int) -> None:
    assert "20 to 400" in dance(folder, "--bpm", bpm, seconds=40)


def test_5000_bars(folder: Path) -> None:
    beats = written(folder / "beats.txt", "".join(f"{n * 0.05:.2f}\t{n % 2 + 1}\n" for n in range(10_020)))
    assert "the limit is 5000" in dance(folder, "--beat-map", beats, seconds=501)


def test_64_pages_and_8_gib_of_uploads(folder: Path, cleanup: ExitStack) -> None:
    served = Served(cleanup, "show", show(folder, OUTPUT + SONG), through=cap(1024))
    served.said("waiting for GO")
    pages = [cleanup.enter_context(served.socket(close_timeout=0)) for _ in range(64)]
    with pytest.raises(InvalidStatus, match="503"):
        served.socket()
    pages[0].send('{"lock": false}')
    wait_for(lambda: '"isLocked":false' in str(pages[0].recv(30)))
    # An upload counts from when it states its size, so none of these has to be sent.
    uploads = [http.client.HTTPConnection("127.0.0.1", served.web, timeout=30) for _ in range(17)]
    for upload in uploads:
        cleanup.callback(upload.close)
        upload.request("PUT", "/api/upload?name=a.wav", headers={"Content-Length": str(512 * MIB)})
    [answered], _, _ = select.select([it.sock for it in uploads], [], [], 15)
    assert b" 413 " in answered.recv(100)
