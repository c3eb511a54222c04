"""The `txa` command."""

from collections.abc import Callable
from pathlib import Path

import bpy
from bpy.types import Action, Object

from ..errors import Refusal, require
from ..formats.documents import Json
from ..formats.output import check_output, write_document
from ..rig.actions import keyed_bones
from ..rig.choice import find_armature, require_editable, scene_armatures
from ..rig.dayz import is_dayz
from ..rig.suspend import own_action, restore
from ..scene.blend import open_file
from ..scene.timeline import scene_fps
from .advice import warnings
from .events import check_loop, loop_marks, other_events
from .export import export
from .plugin import enabled, find_package
from .rules import GRIPS, BrokenRule, choose_bones, some_of
from .sampling import ExportRange, sample
from .txa_file import TxaFile, with_ended_holds

_MOST_ERROR_DEGREES = 0.1


def txa(
    *,
    plugin: Path,
    kind: str,
    output: Path,
    armature: str | None = None,
    action: str | None = None,
    frame_start: int | None = None,
    frame_end: int | None = None,
    loop_start: int | None = None,
    loop_end: int | None = None,
    hold: float | None = None,
    drop_forbidden: bool = False,
    overwrite: bool = False,
    note: Callable[[str], None] = print,
) -> Json:
    kind, loop = kind.upper(), (loop_start, loop_end)
    _check_options(kind, output, loop, hold)
    check_output(output, overwrite, [open_file()])
    package, rig = find_package(plugin), find_rig(armature)
    require_editable(rig)
    restore(rig)  # The receiver may have set its Action aside.
    source = find_action(rig, action)
    frames = _frame_range(source, kind, frame_start, frame_end)
    events = [] if kind in GRIPS else other_events(source, frames, note)
    marks, broken_marks = ([], []) if kind in GRIPS else loop_marks(source, frames, loop, bool(hold))

    samples = sample(rig, source, frames)
    bones, broken = choose_bones(rig, kind, samples)
    if marks:
        poses = {name: rows for name, rows in samples.posed.items() if name in bones}
        broken += check_loop(marks, hold, kind == "ADD", poses, note)
    _enforce(broken + broken_marks, source, drop_forbidden, note)
    require(bones, f'nothing of "{source.name}" is left to write')

    events = sorted(events + marks)
    with enabled(package, note):
        text = with_ended_holds(export(rig, kind, samples, bones, events, f"{output.stem}.txa"))
    written = TxaFile.read(text)
    written.check(kind, samples, bones, events)
    error = written.turn_error(samples)
    write_document(output, [text.rstrip().encode()])

    if error > _MOST_ERROR_DEGREES:
        note(f"warning: the file turns a bone up to {error:.1f} degrees otherwise than the Action does")
    for warning in warnings(rig, source, kind, samples):
        note(f"warning: {warning}")
    return {
        "path": str(output),
        "anm": f"{output.stem}.anm",
        "type": kind,
        "armature": rig.name,
        "action": source.name,
        "scene_fps": round(frames.scene_fps, 3),
        "fps": written.fps,
        "frames": written.frames,
        "bones": list(written.rotations),
        "bones_left_out": [name for name in samples.posed if name not in written.rotations],
        "baked_bones": [name for name in written.rotations if name in samples.driven],
        "events": [event._asdict() for event in written.events],
        "turn_error_degrees": None if kind in GRIPS else round(error, 4),
    }


def find_rig(name: str | None) -> Object:
    """The add-on's files have a second armature, for the camera, which may be the active one."""
    rigs = [it for it in scene_armatures() if is_dayz(it)]
    return find_armature(name or (rigs[0].name if len(rigs) == 1 else None))


def find_action(rig: Object, name: str | None) -> Action:
    if action := bpy.data.actions.get(name) if name else own_action(rig):
        return action
    problem = f'the file has no Action "{name}"' if name else f'"{rig.name}" has no Action'
    others = [it.name for it in bpy.data.actions if keyed_bones(it, rig)]
    advice = f"Choose with --action: {some_of(others)}" if others else "Key the rig, or retarget a take to it"
    raise Refusal(f"{problem}. {advice}")


def _check_options(kind: str, output: Path, loop: tuple[int | None, int | None], hold: float | None) -> None:
    require(output.suffix.lower() == ".txa", f"{output}: --output needs a name that ends in .txa")
    require('"' not in output.name, f"{output}: the name goes into the file, where it cannot have a quote")
    require(hold is None or hold > 0, "--hold must be more than 0 seconds")
    if kind in GRIPS and (hold or loop != (None, None)):
        raise Refusal(str(BrokenRule("grip-pose", "a grip is one pose, so it has no hold and no loop marks")))


def _frame_range(action: Action, kind: str, start: int | None, end: int | None) -> ExportRange:
    first, last = action.frame_range
    if kind in GRIPS and start is not None:
        last = start
    frames = ExportRange(first if start is None else start, last if end is None else end, scene_fps())
    frames.check()
    return frames


def _enforce(broken: list[BrokenRule], action: Action, may_drop: bool, note: Callable[[str], None]) -> None:
    if standing := [rule for rule in broken if not (may_drop and rule.can_drop)]:
        way_out = ". To leave that out of the file, use --drop-forbidden"
        way_out = way_out if all(rule.can_drop for rule in standing) else ""
        raise Refusal(f'"{action.name}" is not exported. {". ".join(map(str, standing))}{way_out}')
    for rule in broken:
        note(f"warning: left out of the file. {rule}")
