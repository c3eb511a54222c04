"""`hold`: a slow drift across each long hold, onward in the direction of the move that led to it."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..formats.documents import Json
from ..rig.actions import BEZIER, CONSTANT
from ..rig.faults.local import LONGEST_HOLD, twins
from ..rig.faults.survey import Survey
from ..vectors import Array, across, length, unit
from .curve import GENERATED, MOVING_HOLD, SAME_FRAME, SAME_VALUE, Curve
from .draft import Draft
from .spacing import respace

_MOST_DEGREES = 0.9
"""How far the drift may take a bone from its story pose."""
_MOST_SHIFT = 0.002
"""How far one bone's drift may move a planted foot, as a share of the figure's size."""
_SIDES_APART = 0.0035, -0.0035, 0.005, -0.005
"""Twins that drifted alike would mirror each other, so the right side's share is tried with each of these."""
_LEAST_SPEED = 2e-6
_OFFSET = 3
"""The curves of one property may come to rest this many frames apart."""


def hold(draft: Draft, share: float) -> list[Json]:
    """Returns the holds."""
    before, start, tries = draft.survey(), draft.snapshot(), []
    for right_share in (share + it for it in _SIDES_APART if 0.01 <= round(share + it, 6) <= 0.02):
        draft.revert(start)
        found = _drift_all(draft, before, share, right_share)
        tries.append((_twinnings(draft.survey()), draft.snapshot(), found))
        if tries[-1][0] <= _twinnings(before):
            break
    _, best, found = min(tries, key=lambda it: it[0])
    draft.revert(best)
    return found


def _twinnings(survey: Survey) -> int:
    return sum(it.kind == "twinning" for it in survey.findings)


def _drift_all(draft: Draft, survey: Survey, share: float, right_share: float) -> list[Json]:
    """The story pose is in the middle of each drift, so that neither end is far from it."""
    found = []
    story = draft.story_frames() or survey.frames.tolist()
    rights = {right for _, right in twins(draft.item, survey.body)} if draft.item.pose else set()
    for curves in draft.parts():
        bone = curves[0].bone
        if bone in survey.anchors or not any(curve.moves() for curve in curves):
            continue
        own = right_share if bone in rights else share
        plans = [(span, _move(curves, *span)) for span in _holds(curves)]
        for (first, last), (pose, move) in plans:
            drift, degrees = _drift(curves[0].property, pose, move, own)
            limit = _limit(curves[0], survey, first, last, drift, degrees)
            # Less than this would be lost in the rounding of a key's value.
            limit = max(limit, _LEAST_SPEED * (last - first) / max(float(np.abs(drift).max()), 1e-12))
            # The Action's first pose and its last stay exact if they can, so that a loop still closes.
            lead = 0.5
            if degrees * limit <= _MOST_DEGREES:
                lead = 0 if first <= story[0] else 1 if last >= story[-1] else 0.5
            for curve, change in zip(curves, (drift * limit).tolist(), strict=True):
                if abs(change) > 1e-8:
                    _tilt(curve, first, last, change, lead)
            where = {
                "bone": bone,
                "property": curves[0].property,
                "from": round(first, 2),
                "to": round(last, 2),
            }
            found.append(where | {"percent": round(100 * own * limit, 2)})
    respace([it for it in draft.curves if it.bone in {each["bone"] for each in found}], survey)
    return found


def _holds(curves: list[Curve]) -> Iterator[tuple[float, float]]:
    """The spans of over six frames in which none of the curves changes."""
    moves = []
    for curve in curves:
        for start, end in pairwise(curve.keys):
            is_bowed = start.interpolation == BEZIER and max(abs(start.slope_out), abs(end.slope_in)) > 1e-6
            if abs(end.value - start.value) > SAME_VALUE or is_bowed:
                moves.append((end.frame if start.interpolation == CONSTANT else start.frame, end.frame))
    reached = min(curve.keys[0].frame for curve in curves)
    end_of_keys = max(curve.keys[-1].frame for curve in curves)
    for first, last in [*sorted(moves), (end_of_keys, end_of_keys)]:
        if first - reached > LONGEST_HOLD + SAME_FRAME:
            yield reached, first
        reached = max(reached, last)


def _move(curves: list[Curve], first: float, last: float) -> tuple[Array, Array]:
    """The held pose, and the move from the stop before it. A hold at the start has the move that follows."""

    def pose_at(frame: float) -> Array:
        return np.array([curve.at(frame) for curve in curves])

    pose, keys = pose_at((first + last) / 2), [key for curve in curves for key in curve.keys]
    for frames in (
        sorted({key.frame for key in keys if key.type != GENERATED}),
        sorted({key.frame for key in keys}),
    ):
        for sign, outward in (
            (1, [it for it in frames if it < first][::-1]),
            (-1, [it for it in frames if it > last]),
        ):
            move = np.zeros_like(pose)
            for frame in outward:
                further = pose - pose_at(frame)
                if length(move) > SAME_VALUE and (further - move) @ move <= 0.5 * length(move) * length(
                    further - move
                ):
                    break
                move = further
            if length(move) > SAME_VALUE:
                return pose, sign * move
    return pose, np.zeros_like(pose)


def _drift(name: str, pose: Array, move: Array, share: float) -> tuple[Array, float]:
    """The change of each curve, and the degrees that it comes to."""
    if name == "rotation_quaternion" and len(pose) == 4:
        half_angle = math.acos(min(abs(float(unit(pose) @ unit(pose - move))), 1))
        return unit(across(move, pose)) * length(pose) * half_angle * share, math.degrees(
            2 * half_angle * share
        )
    return move * share, math.degrees(length(move) * share) * name.startswith("rotation")


def _limit(curve: Curve, survey: Survey, first: float, last: float, drift: Array, degrees: float) -> float:
    """The share of a drift that keeps the story pose, and keeps planted feet where they are."""
    limit = min(2 * _MOST_DEGREES / max(degrees, 1e-9), 1)
    if survey.stands_on(curve.bone, first, last):
        shift = math.radians(degrees) / 2 if degrees else float(length(drift)) / survey.own_size
        limit = min(limit, 2 * _MOST_SHIFT / max(shift, 1e-12))
    return limit


def _tilt(curve: Curve, first: float, last: float, change: float, lead: float) -> None:
    """`lead` is the share of the change that comes before the story pose."""
    value = curve.at((first + last) / 2)

    def resting() -> list[int]:
        near = (at for at, key in enumerate(curve.keys) if first - _OFFSET <= key.frame <= last + _OFFSET)
        return [
            at
            for at in near
            if abs(curve.keys[at].value - value) <= SAME_VALUE and _is_flat(curve, at, first, last)
        ]

    if not any(curve.keys[at].frame <= first + SAME_FRAME for at in resting()):
        curve.pin(first)
    if not any(curve.keys[at].frame >= last - SAME_FRAME for at in resting()):
        curve.pin(last)
    places = resting()
    start, end = curve.keys[places[0]].frame, curve.keys[places[-1]].frame
    for at in places:
        key = curve.keys[at]
        key = key._replace(value=value + change * ((key.frame - start) / (end - start) - lead))
        curve.keys[at] = key.sloped(change / (end - start))._replace(type=key.type or MOVING_HOLD)


def _is_flat(curve: Curve, at: int, first: float, last: float) -> bool:
    """Whether nothing moves between this key and the hold."""
    low, high = min(curve.keys[at].frame, first), max(curve.keys[at].frame, last)
    between = (key for key in curve.keys if low <= key.frame <= high)
    return all(abs(key.value - curve.keys[at].value) <= 2 * SAME_VALUE for key in between)
