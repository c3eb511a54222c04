"""Few Bézier keys, on whole frames, for a smooth move that is known at every frame."""

from collections.abc import Iterator

import numpy as np

from ..rig.actions import BEZIER, KeyframeTrack
from ..vectors import Array


def smooth_tracks(
    group: str, path: str, first_frame: int, rows: Array, tolerance: float
) -> Iterator[KeyframeTrack]:
    """A track for each column, within `tolerance` of it at every frame. All have the same keyed frames."""
    slopes = np.gradient(rows, axis=0, edge_order=2 if len(rows) > 2 else 1)
    keyed = _keyed_rows(rows, slopes, tolerance)
    gaps = np.diff(keyed)
    # Handles a third of the way to the next key make the curve the cubic that `_keyed_rows` measured.
    reach = np.column_stack((-np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]])) / 3
    frames = first_frame + keyed
    for index, (values, slope) in enumerate(zip(rows[keyed].T, slopes[keyed].T, strict=True)):
        handles = np.stack((frames[:, None] + reach, values[:, None] + slope[:, None] * reach), axis=-1)
        yield KeyframeTrack(group, path, index, frames, values, BEZIER, handles)


def _keyed_rows(rows: Array, slopes: Array, tolerance: float) -> Array:
    keyed, spans = [0], [(0, len(rows) - 1)]
    while spans:
        start, end = spans.pop()
        t = np.linspace(0, 1, end - start + 1)[:, None]
        bend = (end - start) * t * (1 - t) * ((1 - t) * slopes[start] - t * slopes[end])
        cubic = rows[start] + (rows[end] - rows[start]) * t * t * (3 - 2 * t) + bend
        if end - start == 1 or abs(cubic - rows[start : end + 1]).max() <= tolerance:
            keyed.append(end)
        else:
            spans += [((start + end) // 2, end), (start, (start + end) // 2)]
    return np.array(keyed)
