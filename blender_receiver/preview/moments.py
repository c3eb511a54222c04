"""Choosing the frames that are worth a still: contacts and extremes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..vectors import Array, length, runs
from .survey import PreviewSurvey

_MOST_OF_A_KIND = 4
_WINDOWS, _WINDOW_FRAMES = 4, 120
# Shares of the subject's size.
_DOWN, _LIFTED, _ANOTHER_POSE = 0.008, 0.025, 0.02


class Moment(NamedTuple):
    place: int
    """Among the survey's frames."""
    kind: str
    words: str


def frames_to_study(frames: Array) -> Array:
    """All of a short dance, and stretches spread through a long one, since each frame takes time."""
    if len(frames) <= _WINDOWS * _WINDOW_FRAMES:
        return frames
    starts = ((np.arange(_WINDOWS) + 0.5) * len(frames) / _WINDOWS - _WINDOW_FRAMES / 2).astype(int)
    return np.asarray(frames[(starts[:, None] + np.arange(_WINDOW_FRAMES)).ravel()])


def choose_moments(survey: PreviewSurvey, taken: float) -> list[Moment]:
    """The highest landings, and the turning points that differ most. The frame `taken` has a still."""
    if not survey.points.size:
        return []
    stretches = [np.arange(run.start, run.stop + 1) for run in runs(np.diff(survey.frames) == 1)]
    chosen = [Moment(int(np.argmin(abs(survey.frames - taken))), "", "")]
    landings = [sorted(_landings(survey, name, stretches), reverse=True) for name in survey.heights]
    # Each foot's highest step comes before any foot's second.
    in_turn = sorted((rank, -fall, it) for own in landings for rank, (fall, it) in enumerate(own))
    for *_, landing in in_turn:
        if len(chosen) <= _MOST_OF_A_KIND and all(abs(landing.place - it.place) > 1 for it in chosen):
            chosen.append(landing)
    turns = np.array([place for places in stretches for place in _turning_points(survey, places)], int)
    for _ in range(_MOST_OF_A_KIND if len(turns) else 0):
        shown = survey.poses[[it.place for it in chosen]]
        unlikeness = length(survey.poses[turns, None] - shown).mean(axis=2).min(axis=1)
        if unlikeness.max() > _ANOTHER_POSE * survey.size:
            chosen.append(Moment(int(turns[np.argmax(unlikeness)]), "extreme", "the movement turns or stops"))
    return sorted(chosen[1:])


def _landings(survey: PreviewSurvey, name: str, stretches: list[Array]) -> Iterator[tuple[float, Moment]]:
    """Each with the height of its fall. A landing is where a fall ends, near the lowest that it ever is."""
    heights = (survey.heights[name] - np.percentile(survey.heights[name], 2)) / survey.size
    for places in stretches:
        top = -np.inf
        for place in places:
            top, after = max(top, heights[place]), heights[min(place + 1, places[-1])]
            is_near = (
                heights[place] < max(_LIFTED, 0.15 * top) if place < places[-1] else heights[place] < _DOWN
            )
            if top - heights[place] > _LIFTED and is_near and after > heights[place] - _DOWN / 4:
                yield top - heights[place], Moment(int(place), "contact", f"{name} lands")
                top = -np.inf


def _turning_points(survey: PreviewSurvey, places: Array) -> Array:
    """Where the pose changes least. In a hold, that is its first frame."""
    steps = length(np.diff(survey.poses[places], axis=0)).mean(axis=1) / survey.size
    across = length(survey.poses[places[2:]] - survey.poses[places[:-2]]).mean(axis=1) / survey.size
    speeds = np.concatenate((2 * steps[:1], across, 2 * steps[-1:])).round(6)
    return np.asarray(places[1:][(speeds[1:] < speeds[:-1]) & (speeds[1:] <= np.append(speeds[2:], np.inf))])
