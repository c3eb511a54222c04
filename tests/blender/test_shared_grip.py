"""Real characters' hands on a rod."""

import pytest
from support.paths import PLAYER, SHARED

from blender import characters, grips, scenes

CHARACTERS = SHARED / "public" / "characters"
UNREAL = ("index", "middle", "ring", "pinky"), "thumb"


@pytest.mark.parametrize(
    ("name", "hand", "digits"),
    [
        ("quaternius_male_ue_names.glb", "left", UNREAL),
        ("quaternius_male_vrm1.vrm", "right", UNREAL),
    ],
)
def test_a_real_hand_closes_on_a_rod(addon, tmp_path, name, hand, digits):
    character, prop = CHARACTERS / name, grips.write_rod(tmp_path / "rod.glb")
    files = {"character": character, "prop": prop, "registry": tmp_path / "poses.json"}
    result = addon("posing.command").pose(player=str(PLAYER), name="hold", hand=hand, **files)
    scenes.empty()
    # A VRM's pose is measured from where its nodes rest.
    rig = characters.imported(character, guess_original_bind_pose=character.suffix != ".vrm")
    grips.assert_round_the_rod(rig, result, *digits, hand[0].upper())


@pytest.mark.parametrize(
    ("name", "amount"), [("quaternius_male_vrm1.vrm", "0.2"), ("godette_vrm0.vrm", "1"), ("kenney.fbx", "1")]
)
def test_a_loose_hand_or_a_mitten_stays_out_of_the_rod(addon, tmp_path, name, amount):
    files = {"character": CHARACTERS / name, "prop": grips.write_rod(tmp_path / "rod.glb")}
    files["registry"] = tmp_path / "poses.json"
    result = addon("posing.command").pose(player=str(PLAYER), name="hold", fingers=[amount], **files)
    assert -2 < min(result["hands"]["right"]["gaps_mm"].values()) < 2
