"""`stagger`: followers start late, pass through each story pose on its frame, and swing on past it."""

import math
from collections import Counter
from itertools import pairwise

from ..formats.documents import Json
from ..rig.faults.finding import Finding
from ..rig.faults.survey import Survey
from ..rig.limbs import leaders_of
from .chains import lags_of
from .curve import GENERATED, SAME_VALUE, Curve, Key
from .draft import Draft
from .spacing import respace
from .swing import SHORTEST_MOVE, Swing, stops, swing_past

_ROUNDS = 7
_SETTLE = 5
_NEAR = 6
"""How many frames from a story pose its follow-through can cause a fault."""
# Each row: the shares of its lag over one frame, and of its follow-through, that a bone keeps at a pose.
_GENTLER = (1, 1), (0.5, 0.6), (0.25, 0.3), (0.25, 0)
_MOST_FAVOUR = 0.25

_Place = tuple[str | None, float]
"""A bone and the frame of a story pose."""


def stagger(draft: Draft, most: float, follow_through: float) -> Json:
    """Returns each bone's lag. Where a try causes a fault that was not there, the next is gentler."""
    before, start, story = draft.survey(), draft.snapshot(), draft.story_frames()
    moving = [curve for curve in draft.curves if curve.moves()]
    lags = lags_of(moving, before, most)
    gentler: Counter[_Place] = Counter()
    favours: Counter[tuple[str, str, float]] = Counter()
    trailing = {it.details["twin"] for it in before.findings if it.kind == "twinning"}
    best, leaders_swing = (math.inf, start), False
    for _ in range(_ROUNDS):
        draft.revert(start)
        for curve, lag in lags.items():
            if lag:
                # Of two twins, one swings further and takes longer to settle.
                more = 1.3 if curve.bone in trailing else 1
                swing = Swing(follow_through * min(lag / most, 1) * more, lag, _SETTLE * more)
                _delay(curve, swing, before, gentler)
            elif leaders_swing and not curve.is_dense():
                _swing_on_time(curve, follow_through / 3, before, gentler)
        _part_twins(moving, favours, story, before)
        respace(moving, before, before.legs | before.anchors)
        survey = draft.survey()
        twinned = [it for it in survey.findings if it.kind == "twinning"]
        caused = [it for it in survey.findings if _is_new(it, before)]
        is_stiff = "overshoot_ratio" in survey.faults("polish")
        best = min(best, (len(twinned) + len(caused) + is_stiff / 2, draft.snapshot()), key=lambda it: it[0])
        if not (twinned or caused or (is_stiff and not leaders_swing)):
            break
        leaders_swing |= is_stiff
        favours.update(
            {
                (str(it.bone), it.details["twin"], first)
                for it in twinned
                for first, last in pairwise([*story, math.inf])
                if first < it.last_frame and it.frame < last
            }
        )
        gentler.update({place for finding in caused for place in _blamed(finding, survey, moving, story)})
    draft.revert(best[1])
    by_name: Json = {}
    for curve, lag in sorted(lags.items(), key=lambda it: it[1]):
        if curve.keys != start[curve] or not lag:
            by_name[curve.bone or curve.property] = lag
    return by_name


def _is_new(finding: Finding, before: Survey) -> bool:
    if finding.kind in ("twinning", "frozen_hold", "euler_wrap"):
        return False
    alike = (it for it in before.findings if (it.kind, it.bone) == (finding.kind, finding.bone))
    return not any(it.frame - _NEAR <= finding.frame <= it.last_frame + _NEAR for it in alike)


def _blamed(finding: Finding, survey: Survey, moving: list[Curve], story: list[float]) -> list[_Place]:
    bones = {finding.bone}
    if finding.kind in ("floor", "through_body", "foot_slide", "broken_arc") and finding.bone:
        limbs = [it for it in survey.limbs if finding.bone in (*it.controls, *survey.paths.ik_controls[it])]
        for name in (finding.bone, *(limb.joints[2] for limb in limbs)):
            bones |= {name, *leaders_of(survey.item, name)}
    near = [frame for frame in story if finding.frame - _NEAR <= frame <= finding.last_frame + 2]
    near = near or [frame for frame in story if frame < finding.frame][-1:]
    return [(bone, frame) for bone in bones & {curve.bone for curve in moving} for frame in near]


def _delay(curve: Curve, swing: Swing, survey: Survey, gentler: Counter[_Place]) -> None:
    lag = swing.peak
    if curve.is_dense():  # Its keys are no poses, so they all simply come later.
        if not survey.stands_on(curve.bone, curve.keys[0].frame, curve.keys[-1].frame):
            curve.keys = [key._replace(frame=key.frame + lag) for key in curve.keys]
        return
    stopping, story = stops(curve), [key for key in curve.keys if key.type != GENERATED]
    for before, key, after in zip([None, *story], story, [*story[1:], None], strict=False):
        level = gentler[curve.bone, key.frame]
        if level >= len(_GENTLER) or survey.stands_on(curve.bone, key.frame, key.frame + lag + _SETTLE):
            continue
        room = after.frame - key.frame if after else math.inf
        # A quick move has less time to spare. The order down the chain is kept.
        late = round(1 + (lag - 1) * _GENTLER[level][0] * min(max(room - SHORTEST_MOVE, 1) / 8, 1), 2)
        at = curve.index_at(key.frame) or 0
        is_followed = at + 1 < len(curve.keys) and curve.keys[at + 1].type == GENERATED
        if is_followed:
            _postpone(curve, at, late)
        elif key.frame in stopping:
            swing_past(curve, key.frame, Swing(swing.share * _GENTLER[level][1], late, swing.settle))
        elif after and room > SHORTEST_MOVE and _is_start(before, key, after):
            curve.put(key._replace(frame=key.frame + late, type=GENERATED))
            curve.keys[at] = key._replace(slope_out=0.0)


def _swing_on_time(curve: Curve, share: float, survey: Survey, gentler: Counter[_Place]) -> None:
    """For a leader, when its followers are too few to keep the Action from looking stiff."""
    for frame in stops(curve):
        if not (gentler[curve.bone, frame] or survey.stands_on(curve.bone, frame, frame + _NEAR)):
            swing_past(curve, frame, Swing(share, 1, _SETTLE))


def _is_start(before: Key | None, key: Key, after: Key) -> bool:
    is_resting = before is None or abs(key.value - before.value) <= SAME_VALUE
    return is_resting and abs(after.value - key.value) > SAME_VALUE


def _postpone(curve: Curve, at: int, frames: float) -> None:
    """Move the overshoot or the breakdown that follows a pose, as far as the next pose leaves room."""
    keys, end = curve.keys, at + 1
    while end < len(keys) and keys[end].type == GENERATED:
        end += 1
    if end < len(keys):
        frames = min(frames, (keys[end].frame - keys[end - 1].frame) / 3)
    keys[at + 1 : end] = [key._replace(frame=key.frame + frames) for key in keys[at + 1 : end]]
    if abs(keys[at + 1].slope_in) < SAME_VALUE:  # The swing is as far as it was, and so is slower.
        span = keys[at + 1].frame - keys[at].frame
        keys[at] = keys[at].sloped(keys[at].slope_out * (span - frames) / span)


def _part_twins(
    curves: list[Curve], favours: Counter[tuple[str, str, float]], story: list[float], survey: Survey
) -> None:
    """In a slow move a lag does not show. A breakdown holds one side back, or also hurries the other."""
    following = dict(pairwise([*story, math.inf]))
    for (left, right, first), tries in favours.items():
        for curve in curves:
            strength = {right: -tries, left: tries - 2 if tries > 2 else 0}.get(curve.bone or "", 0)
            for start, end in pairwise(list(curve.keys)) if strength and not curve.is_dense() else ():
                middle, span = (start.frame + end.frame) / 2, end.frame - start.frame
                is_move = abs(end.value - start.value) > SAME_VALUE and span >= SHORTEST_MOVE
                if (
                    is_move
                    and first <= middle < following[first]
                    and not survey.stands_on(curve.bone, middle, middle)
                ):
                    curve.pin(middle)
                    key = curve.keys[curve.index_at(middle) or 0]
                    favour = math.copysign(min(abs(strength) * max(span / 300, 0.04), _MOST_FAVOUR), strength)
                    curve.put(key._replace(value=key.value + favour * (end.value - start.value)))
