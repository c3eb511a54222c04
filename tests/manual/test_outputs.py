"""The outputs in the manual are rehearsed, which sends nothing."""

import json
import re

import pytest
from support import avatars
from support.binary import run
from support.mocap import write_bvh
from support.paths import ROOT

PAGES = [(ROOT / "docs" / name).read_text() for name in ("outputs.md", "lights.md", "recipes.md")]
OUTPUTS = [block for page in PAGES for block in re.findall(r"```toml\n(.*?)```", page, re.S)]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run("demo", "--export", folder / "show")
    run("import", write_bvh(folder / "walk.bvh", seconds=3), "--output", folder / "walk.json")
    run(
        "compile",
        folder / "walk.json",
        folder / "show/mocap.json",
        "--source-bpm",
        120,
        "--source-beat-zero",
        0,
    )
    (folder / "show/me.vrm").write_bytes(avatars.vrm1().glb())
    return folder / "show"


@pytest.mark.parametrize("output", OUTPUTS, ids=range(len(OUTPUTS)))
def test_an_output_from_the_manual_sends_the_demos_dance(demo, output):
    motion = "mocap.json" if re.search("vmc|@at|aim|psn", output) else min(demo.glob("*.motion.json")).name
    song = f'[[songs]]\nbpm = 120\n[[songs.clips]]\nrig = "dancer"\nmotion = "{motion}"\nat = 0\n'
    (demo / "recipe.toml").write_text(f"version = 1\n{output}\n{song}")
    done = run("rehearse", demo / "recipe.toml")
    assert done.stderr == ""
    assert json.loads(done.stdout)["datagrams"] > 3
