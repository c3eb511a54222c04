"""Faults of the paths that hands, feet and objects take through the scene."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Object, Scene

from ...vectors import Array, across, degrees_between, dot, length, placed, runs, unit
from ..figure import Humanoid
from ..limbs import Limb
from .finding import Finding
from .paths import Paths

_LEAST_CORNER = 40
# Shares of the figure's size. The solids are thinner than a slim person, so that a touch is no fault.
_LEAST_SPEED = 0.004
_TRUNK_DEPTH = 0.04
_TRUNK_WIDTH = 0.055
_HEAD = 0.04
_THIGH = 0.022
_SHIN = 0.018


def corners(path: Array, size: float) -> dict[int, float]:
    """The frames at which a path turns sharply without slowing down, each with its angle."""
    if len(path) < 6:
        return {}
    steps = np.diff(path, axis=0)
    speeds, turns = length(steps), degrees_between(steps[1:], steps[:-1])
    found = {}
    for at in (2 + np.flatnonzero(turns[1:-1] > _LEAST_CORNER)).tolist():
        earlier, before, after, later = speeds[at - 2 : at + 2]
        is_at_speed = (
            min(before, after) > _LEAST_SPEED * size and before > 0.75 * earlier and after > 0.75 * later
        )
        is_alone = turns[at - 1] > 4 * max(turns[at - 2], turns[at])
        falls = steps[at - 2 : at + 1, 2]
        is_bounce = falls[1] < 1.02 * falls[0] < 0 < falls[2]
        if is_at_speed and is_alone and not is_bounce:
            found[at] = float(turns[at - 1])
    return found


def broken_arc(words: str, bone: str | None, frame: int, degrees: float) -> Finding:
    text = f"{words} turns a corner of {degrees:.0f} degrees at full speed"
    return Finding("broken_arc", bone, frame, text, {"degrees": round(degrees, 1)})


class Intrusion(NamedTuple):
    """How far a limb is inside a part of the body, at each frame."""

    part: str
    depths: Array
    outward: Array


def intrusions(limb: Limb, body: Humanoid, paths: Paths, size: float) -> Iterator[Intrusion]:
    def at(role: str) -> Array:
        return paths.head(body.roles[role])

    middle, end = (paths.head(name) for name in limb.joints[1:])
    points = [middle + share * (end - middle) for share in np.linspace(0, 1, 9)]
    if limb.is_leg:
        if limb.side == "L":  # Once is enough for a pair.
            yield _inside("right shin", points, at("shin.R"), at("foot.R"), _SHIN * size)
            yield _inside("right thigh", points, at("thigh.R"), at("shin.R"), _THIGH * size)
        else:
            yield _inside("left thigh", points, at("thigh.L"), at("shin.L"), _THIGH * size)
        return
    points.append(end + 0.25 * (end - middle))
    pelvis, collar = ((at(f"{part}.L") + at(f"{part}.R")) / 2 for part in ("thigh", "upper_arm"))
    sideways = unit(unit(at("thigh.L") - at("thigh.R")) + unit(at("upper_arm.L") - at("upper_arm.R")))
    yield _inside("trunk", points, pelvis, collar, _TRUNK_DEPTH * size, sideways)
    if "head" in body.roles:
        rest = body.rest("head")[:3, 3] + body.facing.up * 0.1 * body.leg_length
        skull = paths.carried(body.roles["head"], rest)
        yield _inside("head", points, skull, skull, _HEAD * size)


def _inside(
    part: str, points: list[Array], start: Array, end: Array, radius: float, sideways: Array | None = None
) -> Intrusion:
    """The part is a capsule, which is wider along `sideways`."""
    offsets, span = np.array(points) - start, end - start
    away = offsets - np.clip(dot(offsets, span) / np.maximum(dot(span, span), 1e-12), 0, 1)[..., None] * span
    if sideways is not None:
        level = across(away, sideways)
        away = level + (away - level) * _TRUNK_DEPTH / _TRUNK_WIDTH
    nearest = away[length(away).argmin(axis=0), np.arange(len(start))]
    return Intrusion(part, radius - length(nearest), unit(nearest))


def through_body(
    limb: Limb, body: Humanoid, paths: Paths, size: float, centimetres: float
) -> Iterator[Finding]:
    for part, depths, _ in intrusions(limb, body, paths, size):
        for run in runs(depths > 0):
            worst = run.start + int(np.argmax(depths[run]))
            depth = max(round(float(depths[worst]) * centimetres, 1), 0.1)
            words = f"The {limb.words} {'leg' if limb.is_leg else 'arm'}"
            text = f"{words} is at least {depth:g} cm inside the {part}"
            details = {"part": part, "cm": depth}
            yield Finding(
                "through_body", paths.control(limb, worst, 0), int(paths.frames[worst]), text, details
            )


def object_heights(item: Object, paths: Paths, scene: Scene, floor: float | None) -> Array | None:
    """How far the object's lowest point is above the floor: the highest flat mesh that it starts over."""
    vertices = item.data.vertices if item.type == "MESH" else ()
    points = [vertices[at].co for at in range(0, len(vertices), len(vertices) // 500 + 1)] or [(0, 0, 0)]
    lowest = np.min([paths.carried(None, np.array(point))[:, 2] for point in points], axis=0)
    if floor is None:
        start, levels = paths.world[0, :2, 3], []
        for other in (it for it in scene.objects if it.type == "MESH" and it != item and not it.parent):
            box = placed(other.matrix_world, np.array(other.bound_box))
            low, high = box.min(axis=0), box.max(axis=0)
            is_under = (low[:2] <= start).all() and (start <= high[:2]).all() and high[2] <= lowest[0] + 1e-3
            if is_under and high[2] - low[2] < 1e-3 * length(high - low):
                levels.append((high[2], low[:2], high[:2]))
        if not levels:
            return None
        floor, low, high = max(levels, key=lambda level: level[0])
        is_over = ((low <= paths.world[:, :2, 3]) & (paths.world[:, :2, 3] <= high)).all(axis=1)
        return np.where(is_over, lowest - floor, np.inf)
    return np.asarray(lowest - floor)
