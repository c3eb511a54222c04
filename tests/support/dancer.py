"""A BVH file of a figure that dances at a known tempo. It arrives in a new pose on each beat."""

import math
import random

from .walker import bent_leg, write_figure

T_POSE = [0, 96, 0], {}


def pose(beat, style, size, drift):
    """The hips' place and each joint's angles. It steps on each beat, and `drift` is its travel in a beat."""
    whole, part = math.floor(beat), beat % 1
    eased = (1 - math.cos(math.pi * part)) / 2

    def wander(name, low, high):
        before, after = (
            random.Random(f"{style} {name} {it}").uniform(low, high) for it in (whole, whole + 1)
        )
        return (low + high) / 2 + size * (before + (after - before) * eased - (low + high) / 2)

    height, ahead = 91 - 3 * size * math.cos(2 * math.pi * beat), drift * (whole + eased)
    turns = {"Spine": (wander("bend", -5, 15), wander("turn", -25, 25), wander("lean", -10, 10))}
    for side, sign, lag in ("Left", 1, 0), ("Right", -1, 1):
        swings = (whole + lag) % 2 == 0
        start, end = (
            drift * it + 10 * random.Random(f"{style} {it}").uniform(-1, 1)
            for it in (whole - swings, whole + 1)
        )
        place = start + (end - start) * eased if swings else start
        lift = 12 * math.sin(math.pi * part) ** 2 * swings
        turns |= {side + name: angles for name, angles in bent_leg(place - ahead, height - 11 - lift).items()}
        turns[side + "Arm"] = 0, sign * wander(side + "swing", -70, 0), sign * wander(side + "raise", -75, 20)
        turns[side + "ForeArm"] = 0, sign * wander(side + "elbow", -110, -15), 0
    return [0, height, ahead], turns


def write_take(path, bpm=120, seconds=16, style=0, size=1.0, drift=0, calibrates=0, fps=60):
    """Its first beat is at a quarter of a second, after it has stood in a T-pose for `calibrates` seconds."""
    beats = ((frame / fps - 0.25) * bpm / 60 for frame in range(int(seconds * fps) + 1))
    frames = [T_POSE] * int(calibrates * fps) + [pose(beat, style, size, drift) for beat in beats]
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_figure(path, frames, fps)
