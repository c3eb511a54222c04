"""`spline`: Bézier curves that ease into and out of each stop, with overshoot where it is asked for."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..errors import Refusal
from ..rig.actions import BEZIER, CONSTANT
from .curve import GENERATED, SAME_VALUE, Curve, Key
from .draft import Draft
from .rotations import take_short_ways
from .swing import Swing, stops, swing_past


def spline(draft: Draft) -> None:
    for curve in draft.curves:
        # What an earlier pass added was made for other curves than these will be.
        if len(story := [key for key in curve.keys if key.type != GENERATED]) > 1:
            curve.keys = story
    take_short_ways(draft)
    for curve in draft.curves:
        ease(curve)


def ease(curve: Curve) -> None:
    """A curve stops at its ends and wherever it turns back, and never passes a key by itself."""
    keys, kind = curve.keys, CONSTANT if curve.is_switch else BEZIER
    slopes = [0.0, *map(_slope, keys, keys[1:], keys[2:]), 0.0]
    curve.keys = [
        Key(*key[:3], interpolation=kind).sloped(slope) for key, slope in zip(keys, slopes, strict=False)
    ]


def _slope(before: Key, key: Key, after: Key) -> float:
    """The weighted harmonic mean of Fritsch and Butland, which keeps a cubic within its two keys."""
    rise, next_rise = key.value - before.value, after.value - key.value
    if rise * next_rise <= 0 or min(abs(rise), abs(next_rise)) <= SAME_VALUE:
        return 0.0
    run, next_run = key.frame - before.frame, after.frame - key.frame
    first, second = run + 2 * next_run, 2 * run + next_run
    return (first + second) / (first * run / rise + second * next_run / next_rise)


def overshoot(
    draft: Draft, share: float, settle: float, bones: Sequence[str], frames: Sequence[float]
) -> int:
    """Returns how many curves now pass a pose. Nothing that would move a planted foot does."""
    moving, survey = [curve for curve in draft.curves if curve.moves()], draft.survey()

    def matches(curve: Curve, pattern: str) -> bool:
        name = curve.bone or draft.item.name
        return name == pattern or fnmatchcase(name, pattern)

    for pattern in bones:
        if not any(matches(curve, pattern) for curve in moving):
            names = ", ".join(sorted({curve.bone or draft.item.name for curve in moving})[:20])
            raise Refusal(f'--overshoot-on "{pattern}" matches nothing that moves. These do: {names}')
    story = draft.story_frames()
    for frame in frames:
        if not any(abs(frame - it) <= 0.5 for it in story):
            listed = ", ".join(f"{it:g}" for it in story[:30])
            raise Refusal(f"--overshoot-at {frame:g} is not the frame of a story pose. Those are {listed}")
    changed = set()
    for curve in (it for it in moving if not bones or any(matches(it, pattern) for pattern in bones)):
        for frame in stops(curve):
            is_asked = not frames or any(abs(frame - it) <= 0.5 for it in frames)
            is_free = is_asked and not survey.stands_on(curve.bone, frame, frame + settle)
            if is_free and swing_past(curve, frame, Swing(share, settle / 3, settle * 2 / 3, is_exact=True)):
                changed.add(curve)
    return len(changed)
