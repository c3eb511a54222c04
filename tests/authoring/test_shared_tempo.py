"""Other people's tempo files."""

import csv
from fractions import Fraction

import dancerudiments_authoring as reference
import pytest
from authoring.tools import read
from support.binary import refusal, run
from support.paths import SHARED

TEMPO = SHARED / "public/tempo"
REGIONS = TEMPO / "audacity_labels_comma_decimal.txt"
EXPECTED = list(csv.DictReader((TEMPO / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t"))
PICKUPS = {"harmonix_0009_americanmusic.txt": 1, "stemlab_truth_beat_this.json": 2}


@pytest.mark.parametrize(
    "name", sorted({path.name for path in TEMPO.iterdir()} - {"EXPECTED.tsv", REGIONS.name})
)
def test_each_gives_the_expected_times(name, tmp_path):
    wanted = {int(row["beat"]): Fraction(row["seconds"]) for row in EXPECTED if row["file"] == name}
    assert len(wanted) >= 4
    for origin, pickup in ("first", 0), ("downbeat", PICKUPS.get(name, 0)):
        assert run("beats", TEMPO / name, "--origin", origin, "--output", tmp_path / origin).stderr == ""
        beat_map = reference.BeatMap.from_dict(read(tmp_path / origin))
        assert (
            max(abs(beat_map.seconds_fraction(beat - pickup) - time) for beat, time in wanted.items()) < 1e-4
        )


def test_regions_are_refused():
    assert "line 1: this label is a region" in refusal("beats", REGIONS)
