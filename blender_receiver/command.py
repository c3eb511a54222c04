"""What `player blender COMMAND`, or a job that a button started, runs inside Blender.

The request waits in a temporary folder. Notes and the result go back as lines of JSON in a file there,
apart from all that Blender prints.
"""

import importlib
import inspect
import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy

from . import progress
from .errors import Refusal, printable
from .formats.documents import Json
from .jobs.handover import write_new_actions
from .scene.blend import check_new_blend, open_blend, save_new_blend, show_all_actions

# Only the one that is asked for is imported, since that is quicker.
_MODULES = {
    "export-profile": "bridge.export",
    "capture-action": "bridge.capture",
    "import-source": "bridge.import_source",
    "catalogue": "bridge.catalogue",
    "record": "bridge.record",
    "apply": "baking.command",
    "bake": "baking.command",
    "preflight": "animator.preflight",
    "retarget": "retarget.command",
    "pose": "posing.command",
    "refine": "refine.command",
    "audit": "audit.command",
    "camera": "cameras.command",
    "simulate": "physics.command",
    "preview": "preview.command",
    "txa": "dayz.command",
}


def _function(command: str) -> Any:
    return getattr(importlib.import_module(f".{_MODULES[command]}", __package__), command.replace("-", "_"))


def _reply(folder: Path, **message: object) -> None:
    with (folder / "replies.jsonl").open("ab") as file:
        file.write(json.dumps(message).encode() + b"\n")


def _run(folder: Path) -> Json:
    """The request is the path of the binary, and an object with the `command` and its options."""
    player, request = json.loads((folder / "request.json").read_bytes())
    options: Json = {name: value for name, value in request.items() if value is not None}
    command, job = _function(options.pop("command")), options.pop("job", None)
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
