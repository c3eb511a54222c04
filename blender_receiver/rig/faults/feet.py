"""When each foot is on the floor, and whether it slides there or sinks through."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from bpy.types import Object

from ...vectors import UP, Array, across, length, runs, unit
from ..figure import Humanoid
from ..limbs import FOOT, Limb, leaders_of
from .finding import Finding
from .paths import Paths

# Shares of the figure's size. For a person of 1.7 m, a hundredth is 1.7 cm.
TOUCHING = 0.009
_LEAST_SLIDE = 0.018
_LEAST_SLIP = 0.0002
_LEAST_DEPTH = 0.015
_HOVERING = 0.02, 0.2
_MOST_RISE_FLAT = 0.0015
_MOST_RISE_TILTED = 0.0003
_SHORTEST_CONTACT = 4


@dataclass(frozen=True, eq=False)
class Foot:
    limb: Limb | None
    words: str
    controls: list[str]
    """The bone that moves it, at each frame."""
    supports: set[str]
    """Every bone whose movement would move it."""
    sole: Array
    """The paths of points under it, with heights from the floor: the ankle's, the ball's and the ends'."""
    floor: float
    grounded: Array
    """For each point and frame, whether it touches the floor."""

    @property
    def planted(self) -> Array:
        return np.asarray(self.grounded.any(axis=0))


def foot_bones(item: Object, body: Humanoid | None) -> list[str]:
    """The bones whose paths `feet_of` needs, apart from the limbs' joints."""
    if body:
        return [body.roles[role] for role in ("toe.L", "toe.R") if role in body.roles]
    bones = item.data.bones if item.type == "ARMATURE" else ()
    feet = {bone.name for bone in bones if bone.use_deform and FOOT.search(bone.name)}
    lowest = min(
        (min(bone.head_local.z, bone.tail_local.z) for bone in bones if bone.name in feet), default=0
    )
    tips = [bones[name] for name in sorted(feet) if not any(it.name in feet for it in bones[name].children)]
    return [it.name for it in tips if min(it.head_local.z, it.tail_local.z) < lowest + it.length]


def feet_of(
    item: Object, body: Humanoid | None, paths: Paths, size: float, floor: float | None
) -> list[Foot]:
    legs = [limb for limb in paths.ik_controls if limb.is_leg]
    if body:
        soles, stands = [_sole(item, body, leg, paths) for leg in legs], _stands_on_origin(item, body)
    else:
        names = foot_bones(item, body)
        bones = [item.data.bones[name] for name in names]
        ends = [min(bone.head_local, bone.tail_local, key=lambda end: end.z) for bone in bones]
        soles, stands = [paths.carried(*end)[None] for end in zip(names, ends, strict=True)], False
    if not soles:
        return []
    if floor is None:
        floor = float(paths.world[:, 2, 3].min())
        if not stands:
            floor = float(np.median(np.concatenate([sole[:2] for sole in soles])[..., 2].min(axis=0)))
        elif -size / 2 < floor < 0:  # The whole rig has sunk.
            floor = 0.0
    feet = []
    for place, sole in enumerate(soles):
        limb, sole = legs[place] if body else None, sole - floor * UP
        if limb:
            words = f"The {limb.words} foot"
            controls = [paths.control(limb, index, 2) for index in range(len(paths.frames))]
        else:
            words, controls = names[place], [names[place]] * len(paths.frames)
        supports = {each for name in set(controls) for each in (name, *leaders_of(item, name))}
        feet.append(Foot(limb, words, controls, supports, sole, floor, sole[..., 2] < TOUCHING * size))
    return feet


def _rest(item: Object, name: str) -> Array:
    return np.array(item.data.bones[name].head_local)


def _stands_on_origin(item: Object, body: Humanoid) -> bool:
    """Some rigs rest with their hips at the origin, and only their Action shows where the floor is."""
    hip, ankle = (_rest(item, body.roles[role]) @ body.facing.up for role in ("thigh.L", "foot.L"))
    return bool(0 <= ankle < 0.25 * (hip - ankle))


def _sole(item: Object, body: Humanoid, leg: Limb, paths: Paths) -> Array:
    foot, toe = leg.joints[2], body.roles.get(f"toe.{leg.side}")
    up, ankle = body.facing.up, _rest(item, foot)
    span = float(length(ankle - _rest(item, leg.joints[0])))
    ball = _rest(item, toe) if toe else ankle + span * (0.15 * body.facing.forward - 0.06 * up)
    level = 0.0 if _stands_on_origin(item, body) else min(ball @ up, ankle @ up)
    ankle, ball = (across(point, up) + level * up for point in (ankle, ball))
    onward = unit(ball - ankle) * 0.07 * span
    points = (foot, ankle), (foot, ball), (foot, ankle - onward), (toe or foot, ball + onward)
    return np.array([paths.carried(*point) for point in points])


def slides(foot: Foot, frames: Array, size: float, centimetres: float) -> Iterator[Finding]:
    """A foot may roll and pivot, so at each frame its slowest point on the floor is what counts."""
    steps = across(np.diff(foot.sole, axis=1), UP)
    rises = np.abs(np.diff(foot.sole[..., 2], axis=1)) / size
    is_flat = foot.grounded[:2, 1:].all(axis=0) & foot.grounded[:2, :-1].all(axis=0)
    # A foot that brushes the floor as it swings, lands or leaves does not keep its height.
    is_level = rises < np.where(is_flat, _MOST_RISE_FLAT, _MOST_RISE_TILTED)
    speeds = np.where(foot.grounded[:, 1:] & foot.grounded[:, :-1], length(steps), np.inf)
    slowest = speeds.argmin(axis=0), np.arange(len(frames) - 1)
    slips = steps[slowest]
    # A pivot is seldom just on one of the points, but it is near the line through them.
    turning = length(steps[0] - steps[-1]) / 4
    is_down = np.isfinite(speeds[slowest]) & is_level[slowest]
    sliding = is_down & (length(slips) > np.maximum(turning, _LEAST_SLIP * size))
    for run in runs(sliding):
        distance = float(length(np.cumsum(slips[run], axis=0)).max())
        if len(run) >= _SHORTEST_CONTACT and distance > _LEAST_SLIDE * size:
            details = {"frames": len(run), "cm": round(distance * centimetres, 1)}
            text = f"{foot.words} slides {details['cm']:g} cm along the floor in {len(run)} frames"
            yield Finding("foot_slide", foot.controls[run.start], int(frames[run.start]), text, details)


def walks_in_place(feet: list[Foot], found: list[Finding], frames: Array, size: float) -> bool:
    """In such a cycle the feet end where they began, and all slide one way, as the ground would pass."""
    ways = []
    for foot in feet:
        own = [it for it in found if it.bone in foot.controls]
        if not own or length(foot.sole[0, -1] - foot.sole[0, 0]) > 2 * _LEAST_SLIDE * size:
            return False
        ways += [foot.sole[-1, [it.frame - frames[0], it.last_frame - frames[0]]] for it in own]
    directions = unit(np.diff(ways, axis=1)[:, 0])
    return len(feet) > 1 and bool((directions @ directions[0] > 0.9).all())


def sinkings(
    words: str,
    controls: list[str] | list[None],
    heights: Array,
    frames: Array,
    size: float,
    centimetres: float,
) -> Iterator[Finding]:
    for run in runs(heights < -_LEAST_DEPTH * size):
        worst = run.start + int(np.argmin(heights[run]))
        depth = round(-float(heights[worst]) * centimetres, 1)
        text = f"{words} goes {depth:g} cm through the floor"
        yield Finding("floor", controls[worst], int(frames[worst]), text, {"cm": depth})


def hovering(feet: list[Foot], frames: Array, size: float, centimetres: float) -> Iterator[Finding]:
    """Feet that come near the floor and never reach it. A figure that is higher is taken to be flying."""
    foot = min(feet, key=lambda it: it.sole[..., 2].min())
    heights = foot.sole[..., 2].min(axis=0)
    lowest = int(np.argmin(heights))
    if _HOVERING[0] * size < heights[lowest] < _HOVERING[1] * size:
        gap = round(float(heights[lowest]) * centimetres, 1)
        text = f"The feet stay {gap:g} cm above the floor"
        yield Finding("floor", foot.controls[lowest], int(frames[lowest]), text, {"cm": -gap})
