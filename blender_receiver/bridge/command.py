"""What `player blender COMMAND` runs inside Blender.

The binary has parsed the command line. It passes a JSON request, and reads the answer from a file,
because Blender's own chatter fills standard output.
"""

import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from ..errors import Refusal, printable
from ..formats.documents import Json
from .blend import check_new_blend, open_blend, save_new_blend
from .capture import capture_action
from .catalogue import catalogue
from .export import export_profile
from .playback import apply, bake
from .record import record
from .sources import import_source

_COMMANDS: dict[str, Callable[..., Json]] = {
    "export-profile": export_profile,
    "capture-action": capture_action,
    "apply": apply,
    "bake": bake,
    "import-source": import_source,
    "catalogue": catalogue,
    "record": record,
}
_PATHS = {"blend", "save", "path", "output", "output_dir", "previous", "profile", "motion", "target_beat_map"}


def run(request: Json, note: Callable[[str], None]) -> Json:
    """`request` has the `command`, the path of the `player`, and options by their names in Python."""
    options: Json = {
        key: Path(value) if key in _PATHS else value for key, value in request.items() if value is not None
    }
    command = _COMMANDS[options.pop("command")]
    save, services = options.pop("save", None), {"player": options.pop("player"), "note": note}
    if save:
        check_new_blend(save)
    open_blend(options.pop("blend", None))
    wanted = inspect.signature(command).parameters
    result = command(**options, **{name: value for name, value in services.items() if name in wanted})
    if save:
        save_new_blend(save)
        result["path"] = str(save)
    return result


def main(folder: Path) -> None:
    """Answer `request.json` in `answer.json`, and end the process."""

    # Blender and its importers write to standard error too, so notes carry a mark that lets them through.
    def note(text: str) -> None:
        print(f"\nplayer-note: {printable(text)}", file=sys.stderr, flush=True)

    status = 1
    try:
        try:
            answer: Json = {"result": run(json.loads((folder / "request.json").read_bytes()), note)}
        except Refusal as problem:
            answer = {"refusal": str(problem)}
        (folder / "answer.json").write_text(json.dumps(answer))
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        # Some builds of the bpy module crash or hang in their own shutdown.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
