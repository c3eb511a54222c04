"""Tempo files that are easily misread, each with its right answer or with the refusal that it may get."""

import csv
import json
import re

import dancerudiments_authoring as reference
import pytest
from support.binary import refusal, run
from support.paths import SHARED

CASES = SHARED / "cases"
ANSWERS = {
    name: answer
    for name, _, answer, _ in csv.reader(
        (CASES / "CASES.tsv").read_text().splitlines(), "excel-tab", quoting=csv.QUOTE_NONE
    )
    if name.startswith(("midi/", "beats/", "formats/"))
}
REFUSED = {
    "beats/reaper_markers_timecode.csv": "is timecode",
    "beats/premiere_numbered.csv": "is timecode",
    "beats/premiere.csv": "is timecode",
    "beats/reaper_markers_bars.csv": "is a bar and a beat, so there are no times",
    "beats/one_row.csv": "one beat to a line",
    "beats/sheet_bar_per_row.csv": "one beat to a line",
}


@pytest.mark.parametrize("name", sorted(ANSWERS.keys() - REFUSED.keys()))
def test_a_case_gives_its_right_answer(name, tmp_path):
    run("beats", CASES / name, "--output", tmp_path / "map.json")
    beat_map = reference.BeatMap.from_dict(json.loads((tmp_path / "map.json").read_text()))
    wanted = re.findall(r"beat ([\d.]+) = ([\d.]+) s", ANSWERS[name])
    assert len(wanted) >= 2
    for beat, seconds in wanted:
        assert float(beat_map.seconds_fraction(float(beat))) == pytest.approx(float(seconds), abs=1e-5)


@pytest.mark.parametrize("name", REFUSED)
def test_a_case_that_stays_ambiguous_is_refused_with_its_cause(name):
    assert "refus" in ANSWERS[name]
    assert REFUSED[name] in refusal("beats", CASES / name)
