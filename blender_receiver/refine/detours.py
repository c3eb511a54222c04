"""Breakdowns between two sound poses, where the direct way drags a foot or crosses the floor or the body."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..formats.documents import Json
from ..rig.faults.feet import Foot
from ..rig.faults.spatial import intrusions
from ..rig.faults.survey import Survey
from ..rig.figure import Humanoid
from ..rig.limbs import Limb
from ..vectors import UP, Array, across, dot, length
from .curve import BREAKDOWN, GENERATED, Key
from .draft import Draft
from .reach import reach
from .spline import ease
from .swing import SHORTEST_MOVE

_KINDS = "foot_slide", "floor", "through_body"
_ROUNDS = 5
_FRAMES_FOR_TWO_STEPS = 12
_ROUND_TOP = 0.55
# Shares of the figure's size.
_LEAST_STEP = 0.006
_LONGEST_STEP = 0.7
_LEAST_LIFT = 0.025
_MARGIN = 0.015


class Detour(NamedTuple):
    limb: Limb
    poses: tuple[float, float]
    """The frames of the two story poses."""
    places: dict[float, Array]
    """Where the wrist or the ankle should be at some frames between them."""
    reason: str


def add_detours(draft: Draft) -> list[Json]:
    """Returns what was added. Each round deals with what the last one left, and the best round is kept."""
    body, spans = (
        draft.setting.body,
        [it for it in pairwise(draft.story_frames()) if it[1] - it[0] >= SHORTEST_MOVE],
    )
    if body is None:
        return []
    survey = draft.survey()
    added: dict[tuple[Limb, tuple[float, float]], str] = {}
    best = _badness(survey), draft.snapshot(), dict(added)
    for _ in range(_ROUNDS):
        detours = [it for span in spans for it in _steps(survey, span) if (it.limb, span) not in added]
        busy = {(it.limb, it.poses) for it in detours}
        detours += [
            it for span in spans for it in _ways_round(survey, body, span) if (it.limb, span) not in busy
        ]
        if not detours:
            break
        _key(draft, body, detours)
        added = {(it.limb, it.poses): it.reason for it in detours} | added
        survey = draft.survey()
        if _badness(survey) < best[0]:
            best = _badness(survey), draft.snapshot(), added
    draft.revert(best[1])
    return [
        {"limb": f"{limb.words} {'leg' if limb.is_leg else 'arm'}", "from": first, "to": last, "for": reason}
        for (limb, (first, last)), reason in sorted(best[2].items(), key=lambda it: it[0][1])
    ]


def _badness(survey: Survey) -> float:
    return sum(abs(it.details["cm"]) for it in survey.findings if it.kind in _KINDS)


def _key(draft: Draft, body: Humanoid, detours: list[Detour]) -> None:
    solved = [
        (detour, frame, reach(draft.item, body, detour.limb, frame, place))
        for detour in detours
        for frame, place in detour.places.items()
    ]
    story, touched = draft.story_frames(), set()
    for detour, frame, values in solved:
        for path, index, before, after in values:
            curve = draft.curve(draft.item, path, index, Key(story[0], before, BREAKDOWN))
            for pose in detour.poses if len(curve.keys) > 1 else story:
                curve.pin(pose, BREAKDOWN)
            curve.put(Key(frame, after))
            touched.add(curve)
    for curve in touched:
        ease(curve)
        # A knee lifts its foot by the square of its bend, so even handles would make the top a point.
        for at, key in enumerate(curve.keys):
            if key.type == GENERATED and not key.slope_in and curve.property != "location":
                curve.keys[at] = key._replace(reach_in=_ROUND_TOP, reach_out=_ROUND_TOP)


def _steps(survey: Survey, span: tuple[float, float]) -> Iterator[Detour]:
    """A foot that slides from one place to another steps there, and one that should stay is held."""
    start, end = map(survey.index, span)
    slides = [
        it
        for it in survey.findings
        if it.kind == "foot_slide" and it.frame < span[1] and it.last_frame > span[0]
    ]
    ankles = {
        foot: survey.paths.head(foot.limb.joints[2])
        for foot in survey.feet
        if foot.limb and any(it.bone in foot.controls for it in slides)
    }
    travel = {foot: across(path[end] - path[start], UP) for foot, path in ankles.items()}
    stepping = [
        it for it in ankles if length(travel[it]) / survey.size > _LEAST_STEP and _stays_down(it, start, end)
    ]
    # The foot on the side that they go to moves first, so that the legs do not cross.
    stepping.sort(key=lambda foot: -float(dot(ankles[foot][start], np.sum([*travel.values()], axis=0))))
    take_turns = len(stepping) == 2 and span[1] - span[0] >= _FRAMES_FOR_TWO_STEPS
    for foot, path in ankles.items():
        distance = float(length(travel[foot]))
        if foot.limb is None or distance > _LONGEST_STEP * survey.size:
            continue
        haste = min((span[1] - span[0]) / _FRAMES_FOR_TWO_STEPS, 1)
        lift = UP * (_LEAST_LIFT * survey.size + distance / 8) * haste
        # Each row: a share of the time, the share of the way that is done by then, and whether it is up.
        plan: list[tuple[float, float, bool]] = [(0.5, 0.5, True)]
        if not _stays_down(foot, start, end):
            plan = [(0.3, 0.1, True)] if foot.planted[start] else [(0.7, 0.9, True)]
        elif foot not in stepping:
            plan = [(time, time, False) for time in (0.25, 0.5, 0.75)]
        elif take_turns and foot is stepping[0]:
            plan = [(0.25, 0.5, True), (0.5, 1, False), (0.75, 1, False)]
        elif take_turns:
            plan = [(0.25, 0, False), (0.5, 0, False), (0.75, 0.5, True)]
        places = {
            float(round(span[0] + time * (span[1] - span[0]))): path[start]
            + way * (path[end] - path[start])
            + is_up * lift
            for time, way, is_up in plan
        }
        yield Detour(foot.limb, span, places, "a step" if any(row[2] for row in plan) else "a planted foot")


def _stays_down(foot: Foot, start: int, end: int) -> bool:
    return bool(foot.planted[start] and foot.planted[end])


def _ways_round(survey: Survey, body: Humanoid, span: tuple[float, float]) -> Iterator[Detour]:
    """Move a limb out where it is deepest in the floor or the body, unless it is in there at a pose."""
    start, end = map(survey.index, span)
    for limb in survey.limbs:
        path = survey.paths.head(limb.joints[2])
        obstacles = [
            (f"the {it.part}", it.depths, it.outward)
            for it in intrusions(limb, body, survey.paths, survey.size)
        ]
        for foot in (it for it in survey.feet if it.limb == limb):
            depths = -foot.sole[:2, :, 2].min(axis=0) - _MARGIN * survey.size
            obstacles.insert(0, ("the floor", depths, np.tile(UP, (len(depths), 1))))
        for reason, depths, outward in obstacles:
            if max(depths[start], depths[end]) <= 0 < depths[start : end + 1].max():
                at = int(np.clip(start + np.argmax(depths[start : end + 1]), start + 2, end - 2))
                place = path[at] + outward[at] * (1.3 * max(depths[at], 0) + _MARGIN * survey.size)
                yield Detour(limb, span, {float(survey.frames[at]): place}, reason)
                break
