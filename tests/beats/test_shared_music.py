"""Other people's music, scored by mir_eval."""

import pytest
from beats.hearing import WHEELS, Heard
from support.paths import SHARED

from tools.benchmarks.beat_scores import overall, read_beats, score, truth_of

SONGS = sorted((SHARED / "public/beats").glob("*.ogg"))


@pytest.mark.parametrize(
    ("model", "least"),
    [(WHEELS, (0.86, 0.65, 0.92)), ("none", (0.78, 0.45, 0.88))],
    ids=["beatnet", "built-in"],
)
def test_beats_and_downbeats_are_found_and_exact_grids_are_met(tmp_path, model, least):
    scores = {
        it.stem: score(truth_of(it), read_beats(Heard(it, model=model, folder=tmp_path).text)) for it in SONGS
    }
    found = overall(list(scores.values()))
    assert len(scores) >= 35 and all(got >= wanted for got, wanted in zip(found[:3], least, strict=True)), (
        found
    )
    assert overall([it for name, it in scores.items() if name.startswith("lmms_")]).error_ms < 2
