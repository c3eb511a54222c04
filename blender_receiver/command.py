"""What `player blender COMMAND`, or a job that a button started, runs inside Blender.

The request waits in a temporary folder. Notes and the result
go back as lines of JSON in a file there, apart from all that Blender prints.
"""

import inspect
import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy

from . import progress
from .animator.preflight import preflight
from .audit.command import audit
from .baking.command import apply, bake
from .bridge.capture import capture_action
from .bridge.catalogue import catalogue
from .bridge.export import export_profile
from .bridge.import_source import import_source
from .bridge.record import record
from .cameras.command import camera
from .dayz.command import txa
from .errors import Refusal, printable
from .formats.documents import Json
from .jobs.handover import write_new_actions
from .physics.command import simulate
from .posing.command import pose
from .preview.command import preview
from .refine.command import refine
from .retarget.command import retarget
from .scene.blend import check_new_blend, open_blend, save_new_blend, show_all_actions

_BRIDGE = export_profile, capture_action, import_source, catalogue, record, apply, bake
_ANIMATOR = preflight, retarget, pose, refine, audit, camera, simulate, preview, txa
_COMMANDS: dict[str, Any] = {it.__name__.replace("_", "-"): it for it in (*_BRIDGE, *_ANIMATOR)}


def _reply(folder: Path, **message: object) -> None:
    with (folder / "replies.jsonl").open("ab") as file:
        file.write(json.dumps(message).encode() + b"\n")


def _run(folder: Path) -> Json:
    """The request is the path of the binary, and an object with the `command` and its options."""
    player, request = json.loads((folder / "request.json").read_bytes())
    options: Json = {name: value for name, value in request.items() if value is not None}
    command, job = _COMMANDS[options.pop("command")], options.pop("job", None)
    blend, save = (Path(options.pop(name)) if name in options else None for name in ("blend", "save"))
    wanted = inspect.signature(command).parameters
    options |= {
        name: Path(options[name]) for name in options if wanted[name].annotation in (Path, Path | None)
    }
    services = {
        "player": player,
        "note": lambda text: _reply(folder, note=printable(text)),
        "interrupted": (folder / "interrupt").exists,
    }
    if save:
        check_new_blend(save)
    open_blend(blend, use_scripts=bool(job and job["use_scripts"]))
    earlier = set(bpy.data.actions)
    if job:
        progress.listen(lambda doing, share: _report_progress(folder, doing, share))
    result = command(**options, **{name: value for name, value in services.items() if name in wanted})
    if save:
        if blend is None:
            show_all_actions()
        save_new_blend(save)
        result["path"] = str(save)
    return {"result": result} | ({"assigned": write_new_actions(folder, earlier)} if job else {})


def _report_progress(folder: Path, doing: str, share: float) -> None:
    if (folder / "interrupt").exists():
        raise Refusal("cancelled")
    _reply(folder, doing=doing, share=share)


def main(folder: Path) -> None:
    """Carry out the request in `folder`, and end the process."""
    status = 1
    try:
        try:
            _reply(folder, **_run(folder))
        except Refusal as problem:
            _reply(folder, refusal=str(problem))
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        # Some builds of the bpy module crash or hang in their own shutdown.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
