"""Scores a tracker's beats against a piece's own, as mir_eval does, with the first 5 s left out."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import mir_eval
import numpy as np
from numpy.typing import NDArray

MATCH_SECONDS = 0.07


class Beats(NamedTuple):
    times: NDArray[np.float64]
    downbeats: NDArray[np.float64]


class Scores(NamedTuple):
    """A figure that a piece cannot give is NaN."""

    beat_f: float
    downbeat_f: float
    amlt: float
    error_ms: float


def read_beats(text: str) -> Beats:
    """Each line has seconds, and may have a position in the bar."""
    rows = [[float(cell) for cell in line.split()] for line in text.splitlines() if line.strip()]
    return Beats(np.array([row[0] for row in rows]), np.array([row[0] for row in rows if row[1:] == [1]]))


def truth_of(song: Path) -> Beats:
    return read_beats(song.with_suffix(".beats").read_text())


def score(truth: Beats, found: Beats) -> Scores:
    wanted, got, wanted_down, got_down = (
        mir_eval.beat.trim_beats(it) for it in (truth.times, found.times, truth.downbeats, found.downbeats)
    )
    pairs = mir_eval.util.match_events(wanted, got, MATCH_SECONDS)
    # mir_eval warns of a tracker that found nothing, and scores it 0.
    with warnings.catch_warnings(action="ignore"):
        return Scores(
            mir_eval.beat.f_measure(wanted, got, MATCH_SECONDS),
            mir_eval.beat.f_measure(wanted_down, got_down, MATCH_SECONDS) if len(wanted_down) else np.nan,
            mir_eval.beat.continuity(wanted, got)[3],
            float(np.median([abs(wanted[a] - got[b]) for a, b in pairs])) * 1000 if pairs else np.nan,
        )


def overall(pieces: Sequence[Scores]) -> Scores:
    """Means, but for the error, which is the median of the pieces' medians."""
    table = np.array(pieces)
    beat_f, downbeat_f, amlt = np.nanmean(table[:, :3], axis=0)
    return Scores(beat_f, downbeat_f, amlt, float(np.nanmedian(table[:, 3])))
