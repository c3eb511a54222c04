"""How closely a rig follows a BVH file, measured with none of the extension's code."""

import re

import bpy
import numpy as np

_LIMBS = ("upper_arm", "forearm"), ("forearm", "hand"), ("thigh", "shin"), ("shin", "foot")
_STILL_METRES_A_SECOND = 0.15


def _about(axis, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn, (a, b) = np.tile(np.eye(3), (len(degrees), 1, 1)), ((axis + 1) % 3, (axis + 2) % 3)
    turn[:, a, a], turn[:, a, b], turn[:, b, a], turn[:, b, b] = cos, -sin, sin, cos
    return turn


def bvh_joints(path, z_up=False, skip=0):
    """Each joint's place at each of the scene's frames, with Z up, in the file's unit."""
    hierarchy, motion = path.read_text().split("MOTION")
    frame_time, *values = motion.split("Time:")[1].split()
    channels = sum(map(int, re.findall(r"CHANNELS\s+(\d)", hierarchy)))
    rows = np.array(values, float).reshape(-1, channels)[skip:]
    columns, tokens = iter(rows.T), iter(hierarchy.split())
    stack, places = [(np.eye(3), np.zeros(3))], {}
    for token in tokens:
        if token in ("ROOT", "JOINT", "End"):
            name = next(tokens)
            stack.append(stack[-1])
        elif token == "OFFSET":
            offset = np.tile([float(next(tokens)) for _ in range(3)], (len(rows), 1))
        elif token == "CHANNELS":
            turn, (above, start) = np.eye(3), stack[-1]
            for channel in [next(tokens) for _ in range(int(next(tokens)))]:
                if channel.endswith("position"):
                    offset[:, "XYZ".index(channel[0])] = next(columns)
                else:
                    turn = turn @ _about("XYZ".index(channel[0]), next(columns))
            places[name] = start + (above @ offset[..., None])[..., 0]
            stack[-1] = above @ turn, places[name]
        elif token == "}":
            stack.pop()
    times = np.arange(len(rows)) / round(1 / float(frame_time))
    wanted = np.arange(0, times[-1] + 1e-6, 1 / bpy.context.scene.render.fps)
    axes = np.eye(3) if z_up else np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
    return {n: np.array([np.interp(wanted, times, axis) for axis in axes @ p.T]).T for n, p in places.items()}


def rig_joints(rig, count):
    names = [
        f"{part}.{side}"
        for side in "LR"
        for part in ("upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe")
    ]
    rows = []
    for frame in range(1, count + 1):
        bpy.context.scene.frame_set(frame)
        rows.append([(rig.matrix_world @ rig.pose.bones[f"DEF-{name}"].head)[:] for name in names])
    return dict(zip(names, np.array(rows).transpose(1, 0, 2), strict=True))


def degrees(first, second):
    return np.degrees(
        np.arctan2(np.linalg.norm(np.cross(first, second), axis=-1), np.sum(first * second, axis=-1))
    )


def compare(ours, theirs):
    """Both by Rigify's names. The mean error of each limb bone, and the slide in metres in each contact."""
    errors = [
        degrees(*(joints[f"{end}.{side}"] - joints[f"{start}.{side}"] for joints in (ours, theirs))).mean()
        for start, end in _LIMBS
        for side in "LR"
    ]
    our_leg, their_leg = (
        sum(np.linalg.norm(joints[f"{end}.L"][0] - joints[f"{start}.L"][0]) for start, end in _LIMBS[2:])
        for joints in (ours, theirs)
    )
    slides = []
    for name in {"foot.L", "foot.R", "toe.L", "toe.R"} & theirs.keys():
        steps = np.linalg.norm(np.diff(theirs[name], axis=0), axis=1) * our_leg / their_leg
        still = "".join(
            "s" if step * bpy.context.scene.render.fps < _STILL_METRES_A_SECOND else " " for step in steps
        )
        for contact in re.finditer("s{2,}", still):
            places = ours[name][contact.start() : contact.end() + 1]
            slides.append(np.linalg.norm(np.ptp(places, axis=0)))
    return errors, slides
