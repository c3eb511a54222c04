"""A BVH file of a figure that walks on planted feet, with its arms in a given pose."""

import math

THIGH, SHIN, PACE = 40, 45, 50


# Name, offset in centimetres with Y up, and children.
def _side(side, x):
    def line(*joints, last=()):
        (name, offset), *rest = joints
        return side + name, offset, [line(*rest, last=last)] if rest else list(last)

    fingers = [
        line(
            (f"Hand{name}", (2 * x, 0, z / 3)),
            *((f"Hand{name}{n}", (d * x, 0, z * (n == 1))) for n, d in bones),
        )
        for name, z in (("Index", 2), ("Middle", 0.7), ("Ring", -0.7), ("Pinky", -2))
        for bones in [((1, 7), (2, 4), (3, 3))]
    ]
    arm = [
        ("Shoulder", (4 * x, 15, 0)),
        ("Arm", (14 * x, 0, 0)),
        ("ForeArm", (29 * x, 0, 0)),
        ("Hand", (26 * x, 0, 0)),
    ]
    leg = [
        ("UpLeg", (10 * x, -5, 0)),
        ("Leg", (0, -THIGH, 0)),
        ("Foot", (0, -SHIN, 0)),
        ("ToeBase", (0, -6, 13)),
    ]
    return line(*arm, last=fingers), line(*leg)


_ARMS, _LEGS = zip(_side("Left", 1), _side("Right", -1), strict=True)
_CHEST = "Chest", (0, 20, 0), [("Neck", (0, 20, 0), [("Head", (0, 10, 0), [])]), *_ARMS]
_HIPS = "Hips", (0, 0, 0), [("Spine", (0, 10, 0), [_CHEST]), *_LEGS]

# The left side's angles about X, Y and Z, which the right side mirrors.
ARMS_OUT = {"Arm": (0, 0, -50), "ForeArm": (0, -40, 0)}
ARMS_DOWN = {"Arm": (0, 0, -90), "ForeArm": (0, -10, 0)}
CLAP = {"Arm": (0, -70, 0), "ForeArm": (0, -80, 0)}


def _hierarchy(joint, order):
    name, offset, children = joint
    order.append(name)
    positions = "6 Xposition Yposition Zposition" if joint is _HIPS else "3"
    yield from [f"{'ROOT' if joint is _HIPS else 'JOINT'} {name}", "{", "OFFSET {} {} {}".format(*offset)]
    yield f"CHANNELS {positions} Zrotation Yrotation Xrotation"
    for child in children:
        yield from _hierarchy(child, order)
    yield from ["}"] if children else ["End Site", "{", "OFFSET 0 0 0", "}", "}"]


def _leg(seconds):
    """Angles for a stride of one second. The planted foot creeps by 4 cm, as in poor captures."""
    phase = seconds % 1
    lifted = max(phase - 0.6, 0) / 0.4
    ahead = PACE * (0.3 - phase + (1 - math.cos(math.pi * lifted)) / 2) + 6.5 * min(phase, 0.6) * (1 - lifted)
    return bent_leg(ahead, 80 - 10 * math.sin(math.pi * lifted))


def bent_leg(ahead, down):
    """Angles that put a flat foot's ankle this far from its hip."""
    span, lean = math.hypot(ahead, down), math.degrees(math.atan2(ahead, down))
    hip, ankle = (
        math.degrees(math.acos((near**2 + span**2 - far**2) / (2 * near * span)))
        for near, far in ((THIGH, SHIN), (SHIN, THIGH))
    )
    return {"UpLeg": (-lean - hip, 0, 0), "Leg": (hip + ankle, 0, 0), "Foot": (lean - ankle, 0, 0)}


def write_figure(path, frames, fps):
    """Each frame has the hips' place, and the angles about X, Y and Z of the joints that turn."""
    order = []
    lines = ["HIERARCHY", *_hierarchy(_HIPS, order), "MOTION", f"Frames: {len(frames)}"]
    lines.append(f"Frame Time: {1 / fps:.7f}")
    for place, turns in frames:
        row = [*place, *(it for name in order for it in reversed(turns.get(name, (0, 0, 0))))]
        lines.append(" ".join(f"{value:.4f}" for value in row))
    path.write_text("\n".join(lines) + "\n")
    return path


def write_walk(path, arms=ARMS_OUT, seconds=3, rise=lambda _: 0, fps=30):
    """`rise` gives the centimetres by which the whole figure is off the floor at each time."""
    frames = []
    for time in (frame / fps for frame in range(seconds * fps + 1)):
        turns = {}
        for side, sign, lag in ("Left", 1, 0), ("Right", -1, 0.5):
            for name, (x, y, z) in (arms | _leg(time + lag)).items():
                turns[side + name] = x, sign * y, sign * z
        frames.append(([0, 93 + rise(time), PACE * time], turns))
    return write_figure(path, frames, fps)
