"""A BVH file of a figure that steps, turns and waves at 120 BPM."""

import math


# Name, offset in centimetres with Y up, rotation order, and the children or the End Site.
def _side(name, x):
    foot = (f"{name}Foot", (0, -42, 0), "ZYX", (0, -5, 15))
    hand = (f"{name}Hand", (27 * x, 0, 0), "XZY", (16 * x, 0, 0))
    leg = (f"{name}UpLeg", (10 * x, -5, 0), "ZXY", [(f"{name}Leg", (0, -42, 0), "XYZ", [foot])])
    return leg, (f"{name}Arm", (19 * x, 22, 0), "YZX", [(f"{name}ForeArm", (29 * x, 0, 0), "YXZ", [hand])])


_LEGS, _ARMS = zip(_side("Left", 1), _side("Right", -1), strict=True)
_SPINE = ("Spine", (0, 24, 0), "ZXY", [("Head", (0, 34, 0), "ZYX", (0, 20, 0)), *_ARMS])
_HIPS = ("Hips", (0, 94, 0), "YXZ", [*_LEGS, _SPINE])


def _joints(joint):
    yield joint
    for child in joint[3] if isinstance(joint[3], list) else []:
        yield from _joints(child)


def _hierarchy(joint, six_channels):
    name, offset, order, below = joint
    positions = "6 Xposition Yposition Zposition" if six_channels or joint is _HIPS else "3"
    yield from [f"{'ROOT' if joint is _HIPS else 'JOINT'} {name}", "{", "OFFSET {} {} {}".format(*offset)]
    yield f"CHANNELS {positions} " + " ".join(f"{axis}rotation" for axis in order)
    if isinstance(below, list):
        yield from (line for child in below for line in _hierarchy(child, six_channels))
    else:
        yield from ["End Site", "{", "OFFSET {} {} {}".format(*below), "}"]
    yield "}"


def _frame(seconds, six_channels, style):
    for index, (name, offset, order, _) in enumerate(_joints(_HIPS)):
        if name == "Hips":
            yield from (20 * seconds, 93 + math.sin(4 * math.pi * seconds), 0)
        elif six_channels:
            yield from offset
        swing = 40 if "Arm" in name else 12
        wave = {axis: swing * math.sin(math.pi * seconds + style * index + n) for n, axis in enumerate("XYZ")}
        yield from (wave[axis] + (7 * seconds if (name, axis) == ("Hips", "Y") else 0) for axis in order)


def write_bvh(path, seconds=8, fps=30, six_channels=False, style=1):
    frames = [_frame(index / fps, six_channels, style) for index in range(round(seconds * fps) + 1)]
    lines = ["HIERARCHY", *_hierarchy(_HIPS, six_channels), "MOTION", f"Frames: {len(frames)}"]
    lines += [f"Frame Time: {1 / fps:.6f}", *(" ".join(f"{v:.4f}" for v in frame) for frame in frames)]
    path.write_text("\n".join(lines) + "\n")
    return path
