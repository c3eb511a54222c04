"""Few Bézier keys, on whole frames, for a smooth move that is known at every frame."""

from collections.abc import Iterator

import numpy as np

from ..rig.actions import BEZIER, KeyframeTrack
from ..vectors import Array

_LONGEST_TURN = np.radians(100)
"""Keys that are half a turn apart leave it open which way round was meant."""


def smooth_tracks(
    group: str, path: str, first_frame: int, rows: Array, tolerance: float
) -> Iterator[KeyframeTrack]:
    """A track for each column, within `tolerance` of it at every frame."""
    for index, values in enumerate(rows.T):
        slopes = np.gradient(values, edge_order=2 if len(values) > 2 else 1)
        keyed = _keyed_places(values, slopes, tolerance, _LONGEST_TURN if "euler" in path else np.inf)
        frames, gaps = first_frame + keyed, np.diff(keyed)
        # Handles a third of the way to the next key make the curve the cubic that was measured.
        reach = np.column_stack((-np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]])) / 3
        handles = np.stack(
            (frames[:, None] + reach, values[keyed, None] + slopes[keyed, None] * reach), axis=-1
        )
        yield KeyframeTrack(group, path, index, frames, values[keyed], BEZIER, handles)


def _keyed_places(values: Array, slopes: Array, tolerance: float, longest_step: float) -> Array:
    """Halve each span until one cubic fits it."""
    keyed, spans = [0], [(0, len(values) - 1)]
    while spans:
        start, end = spans.pop()
        t, step = np.linspace(0, 1, end - start + 1), values[end] - values[start]
        bend = (end - start) * t * (1 - t) * ((1 - t) * slopes[start] - t * slopes[end])
        error = abs(values[start] + step * t * t * (3 - 2 * t) + bend - values[start : end + 1]).max()
        if end - start == 1 or (error <= tolerance and abs(step) <= longest_step):
            keyed.append(end)
        else:
            spans += [((start + end) // 2, end), (start, (start + end) // 2)]
    return np.array(keyed)
