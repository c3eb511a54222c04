"""Other people's characters on the page, with a real dance."""

import pytest
from page.bodies import distance_from_the_stream
from support.avatars import MILLIMETRE
from support.binary import run
from support.paths import SHARED

CHARACTERS = [*sorted((SHARED / "public/characters").iterdir()), SHARED / "public/glb/CesiumMan.glb"]


@pytest.mark.parametrize("character", CHARACTERS, ids=lambda it: it.stem)
def test_each_joint_is_within_a_millimetre_of_the_streams(cleanup, visit, character, tmp_path):
    capture, motion = tmp_path / "dab.capture.json", tmp_path / "dab.json"
    run("retarget", SHARED / "public/bvh/fair_dab_zup.bvh", "--character", character, "--output", capture)
    run("compile", capture, motion, "--source-bpm", 120, "--source-beat-zero", 0, "--beats", 4)
    assert distance_from_the_stream(cleanup, visit, motion, character) < MILLIMETRE
