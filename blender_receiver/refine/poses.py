"""Finding the poses that a sheet names, and blocking them on its beats."""

import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import ID, Object
from mathutils import Euler

from ..errors import Refusal, naming, require
from ..formats.documents import Json
from ..formats.registry import Registry
from ..formats.tempo import MappedTempo, SteadyTempo
from ..rig.actions import bone_path, curves_of, keyed_bones
from ..rig.keys import rotation_tracks, switch_defaults
from ..scene.timeline import MOST_FRAMES, scene_fps
from .block import key_poses, sample
from .curve import SAME_FRAME, Curve, Key
from .draft import Draft
from .sheet import read_sheet

Pose = dict[tuple[ID, str, int], float]
"""A value for each owner, path and index."""

_FRAME = re.compile(r"(?:frame\s*)?(-?\d{1,7}(?:[.,]\d+)?)", re.I)


def block_sheet(
    draft: Draft,
    sheet: Path,
    registry: Path | None,
    tempo: SteadyTempo | MappedTempo,
    note: Callable[[str], None],
) -> None:
    """The song starts on the scene's first frame."""
    rows, stored = read_sheet(sheet, note), Registry(registry, must_exist=True) if registry else None
    found: dict[str, Pose] = {}
    for row in rows:
        with naming(f"{sheet}: line {row.line}"):
            found[row.pose] = found.get(row.pose) or _find(draft, row.pose, stored)
    entries = [(beat, row) for row in rows for beat in sorted({row.beat, row.beat + row.hold})]
    seconds = tempo.seconds_at([beat for beat, _ in entries])
    frames = (draft.setting.scene.frame_start + seconds * scene_fps()).round(3).tolist()
    with naming(sheet):
        require(frames[-1] - frames[0] < MOST_FRAMES, f"it would last over {MOST_FRAMES:,} frames")
        require((np.diff(frames) > 2 * SAME_FRAME).all(), "two of its poses fall on one frame")
    for owner, path, index in {channel: None for pose in found.values() for channel in pose}:
        draft.curve(owner, path, index, Key(frames[0], 0.0))
    require(draft.curves, f"{sheet}: every pose is the rest pose, so there is nothing to key")
    values = {}
    for curve in draft.curves:
        channel, resting = (curve.owner, curve.path, curve.index), _resting(curve)
        values[curve] = [found[row.pose].get(channel, resting) for _, row in entries]
    key_poses(draft, frames, values, [row.type for _, row in entries])


def _find(draft: Draft, name: str, stored: Registry | None) -> Pose:
    """In the registry, among the markers, or among the Actions; or else it is a frame's number."""

    def spelling(names: list[str]) -> str | None:
        return name if name in names else next((it for it in names if it.casefold() == name.casefold()), None)

    item, own = draft.item, draft.subject.actions.values()
    markers = {it.name: it.frame for it in draft.setting.scene.timeline_markers}
    markers |= {it.name: it.frame for action in own for it in action.pose_markers}
    markers = markers if draft.curves else {}
    actions = [it.name for it in bpy.data.actions if it not in own]
    if stored and stored.spelling(name):
        return dict(_from_registry(item, *stored.pose(name)))
    if known := spelling([*markers]):
        return _at_frame(draft, markers[known])
    if known := spelling(actions):
        return _from_action(item, known)
    if draft.curves and (number := _FRAME.fullmatch(name)):
        return _at_frame(draft, float(number[1].replace(",", ".")))
    if name.casefold() == "rest":
        return {}
    choices = ", ".join([*(stored.names() if stored else ()), *markers, *actions, "rest"][:30])
    raise Refusal(f'there is no pose "{name}" in a --registry, and no marker or Action. There are: {choices}')


def _at_frame(draft: Draft, frame: float) -> Pose:
    return {(it.owner, it.path, it.index): sample(it, [frame])[0] for it in draft.curves}


def _from_action(item: Object, name: str) -> Pose:
    """Its first frame, as a pose asset has it."""
    action = bpy.data.actions[name]
    missing = keyed_bones(action, item) - set(item.pose.bones.keys() if item.pose else ())
    require(
        not missing,
        f'the Action "{name}" keys bones that "{item.name}" lacks, such as {min(missing, default="")}',
    )
    curves = [curve for curve in curves_of(action, item) if len(curve.keyframe_points)]
    require(curves, f'the Action "{name}" has no keys for "{item.name}"')
    first = min(curve.range()[0] for curve in curves)
    return {(item, curve.data_path, curve.array_index): curve.evaluate(first) for curve in curves}


def _from_registry(
    item: Object, rotations: Json, switches: Json
) -> Iterator[tuple[tuple[ID, str, int], float]]:
    for name in (*rotations, *switches):
        require(
            item.pose and name in item.pose.bones, f'the pose has a bone "{name}", which "{item.name}" lacks'
        )
    for name, degrees in rotations.items():
        turn = np.array(Euler([*map(math.radians, degrees)], "XYZ").to_matrix())
        for track in rotation_tracks(item.pose.bones[name], np.zeros(1), [turn]):
            yield (item, track.path, track.array_index), float(track.values[0])
    for name, values in switches.items():
        for key, value in values.items():
            is_known = key in switch_defaults(item.pose.bones[name])
            require(is_known, f'the pose has a switch "{key}", which "{name}" lacks')
            yield (item, bone_path(name, key=key), 0), float(value)


def _resting(curve: Curve) -> float:
    """What a pose that does not mention a channel gives it: a bone's rest, or else the value that it has."""
    if curve.bone and (own := bpy.types.PoseBone.bl_rna.properties.get(curve.property)) and own.is_array:
        return float(own.default_array[curve.index])
    try:
        value = curve.owner.path_resolve(curve.path)
        return float(value[curve.index] if hasattr(value, "__len__") else value)
    except (ValueError, IndexError):
        return curve.keys[0].value
