"""Putting rows on the scene's rig as new Actions, or on a rig that is built for them."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import bpy
from bpy.types import Object

from .. import progress
from ..formats.documents import Json
from ..formats.profile import Profile
from ..formats.values import Values
from ..rig.actions import ALIGNED, set_choices
from ..rig.binding import bind, require_binding
from ..rig.create import rig_for
from ..rig.performance import Performance
from ..rig.rows import held, write_rows
from ..rig.suspend import why_nothing_shows
from ..scene.data_blocks import all_curves, new_data
from .editable import Errors, SmoothFit


class Rows(NamedTuple):
    profile: Profile
    origin: str
    """The file that they came from."""
    start_pip: int
    values: Values
    frames: Values


def key_rows(
    rows: Rows, name: str, armature: str | None, note: Callable[[str], None], errors: Errors | None = None
) -> Json:
    """With `errors` the keys are few and smooth. A failure changes nothing."""
    progress.report("Writing keys", 0)
    with new_data(keep=True):
        rig = rig_for(rows.profile, armature, note)
        not_shown = why_nothing_shows(rig)
        binding = require_binding(rig, rows.profile, rows.origin, note)
        fit = SmoothFit(errors, _cm_per_unit(rig)) if errors else None
        performance = write_rows(name, binding, rows.values, rows.frames, fit or held)
    curves = [curve for action in performance.actions for curve in all_curves(action)]
    for curve in curves if fit else ():
        # The handles are in line already. As aligned ones they stay so when an animator drags one.
        for side in "handle_left_type", "handle_right_type":
            set_choices(curve, side, ALIGNED)
    performance.assign(rig)
    result = {
        "armature": rig.name if rig else None,
        "action": performance.action.name,
        "other_actions": performance.others,
        "start_pip": rows.start_pip,
        "pips": len(rows.frames),
        "frame_start": float(rows.frames[0]),
        "frame_end": float(rows.frames[-1]),
        "keys": sum(len(curve.keyframe_points) for curve in curves),
    }
    error = fit and {unit: round(worst, 5) for unit, worst in fit.worst.items()}
    optional = {"error": error, "cuts": [*performance.cuts.items()], "not_shown": not_shown}
    return result | {key: value for key, value in optional.items() if value}


def assign_again(result: Json, profile: Profile) -> None:
    """Put to use in this file the Actions that `key_rows` made in a job's copy of it."""
    rig = bpy.data.objects.get(result["armature"] or "")
    body, cuts = result["armature"] and result["action"], dict(result.get("cuts", ()))
    Performance(bind(rig, profile), body, result["other_actions"], cuts).assign(rig)


def _cm_per_unit(rig: Object | None) -> dict[str, float]:
    """A bone moves in the armature's units, and an object in its parent's. FBX files often scale those."""
    scene = bpy.context.scene

    def size(item: Object | None) -> float:
        scale = max(map(abs, item.matrix_world.to_scale())) if item else 1
        return float(100 * scene.unit_settings.scale_length * (scale or 1))

    bpy.context.view_layer.update()
    return defaultdict(lambda: size(rig), {f"object:{it.name}": size(it.parent) for it in scene.objects})
