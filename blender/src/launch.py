"""The script that Blender starts. It sits in a scratch folder, beside the extension and the request."""

import gc
import importlib
import json
import signal
import sys
import zipimport
from pathlib import Path


class SourceZipImporter(zipimport.zipimporter):
    """Python's own importer compiles each module twice, the first time only to learn its file's name."""

    def get_filename(self, fullname: str) -> str:
        name = fullname.rpartition(".")[2]
        file = Path(name, "__init__.py") if self.is_package(fullname) else f"{name}.py"
        return str(Path(self.archive, self.prefix, file))


# Ctrl-C reaches `player` too, which decides what it means for the command.
signal.signal(signal.SIGINT, signal.SIG_IGN)

folder = Path(__file__).parent
gc.disable()  # Importing Blender makes many objects and no garbage.
try:
    import bpy

    unfit = "" if bpy.app.version >= (4, 2) else f"is Blender {bpy.app.version_string}, which is too old"
except ImportError as error:
    unfit = f"cannot import bpy ({error})"

if unfit:
    (folder / "replies.jsonl").write_text(json.dumps({"unfit": unfit}) + "\n")
else:
    gc.freeze()
    gc.enable()
    sys.path_hooks.insert(0, SourceZipImporter)
    sys.path.insert(0, str(folder / "extension.zip"))
    importlib.import_module("player_receiver.command").main(folder)
