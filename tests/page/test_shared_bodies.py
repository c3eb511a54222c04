"""Other people's characters on the page, with a real dance."""

import numpy as np
import pytest
from page.bodies import distance_from_the_stream
from support.avatars import MILLIMETRE
from support.binary import run
from support.page import Served, until
from support.paths import SHARED

CHARACTERS = [*sorted((SHARED / "public/characters").iterdir()), SHARED / "public/glb/CesiumMan.glb"]


@pytest.mark.parametrize("character", CHARACTERS, ids=lambda it: it.stem)
def test_each_joint_is_within_a_millimetre_of_the_streams(cleanup, visit, character, tmp_path):
    capture, motion = tmp_path / "dab.capture.json", tmp_path / "dab.json"
    run("retarget", SHARED / "public/bvh/fair_dab_zup.bvh", "--character", character, "--output", capture)
    run("compile", capture, motion, "--source-bpm", 120, "--source-beat-zero", 0, "--beats", 4)
    assert distance_from_the_stream(cleanup, visit, motion, character) < MILLIMETRE


def test_a_vrms_hair_swings(cleanup, visit, dance):
    dance.write_text(
        dance.read_text().replace('"mannequin"', f'"{SHARED}/public/characters/godette_vrm0.vrm"')
    )
    page = visit(
        Served(cleanup, "show", dance, "--go").link + "#bare", {"viewport": {"width": 200, "height": 200}}
    )
    seen = [until(page, f"player.drawn.pip > {30 * it} && player.drawn.places()[0]") for it in range(12)]
    places = np.array([list(it.values()) for it in seen])
    is_humanoid = np.array([it.islower() or it[:-2].islower() for it in seen[0]])
    # The dance moves only humanoid joints, so any other that does not swing stays as far from one of them.
    distances = np.linalg.norm(places[:, ~is_humanoid, None] - places[:, None, is_humanoid], axis=3)
    assert np.ptp(distances, axis=0).min(axis=1).max() > MILLIMETRE
