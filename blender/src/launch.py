"""The script that Blender starts. It sits in a scratch folder, beside the extension and the request."""

import gc
import importlib
import json
import marshal
import signal
import sys
import zipimport
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType
from typing import cast

folder = Path(__file__).parent
# `player` keeps this file in its cache from one command to the next. Any Python can read its outer layer.
bytecode_file = folder / "bytecode"
bytecode: dict[tuple[bytes, str], bytes] = marshal.loads(bytecode_file.read_bytes() or marshal.dumps({}))


class CachingZipImporter(zipimport.zipimporter):
    """Python's own importer compiles each module twice at every start, once only to learn its file's name."""

    def get_code(self, fullname: str) -> CodeType:
        if (key := (MAGIC_NUMBER, fullname)) not in bytecode:
            name = Path(self.get_filename(fullname)).relative_to(folder)
            code = compile(self.get_source(fullname) or "", name, "exec", dont_inherit=True)
            bytecode[key] = marshal.dumps(code)
            bytecode_file.write_bytes(marshal.dumps(bytecode, 2))
        return cast(CodeType, marshal.loads(bytecode[key]))

    def get_filename(self, fullname: str) -> str:
        name = fullname.rpartition(".")[2]
        file = Path(name, "__init__.py") if self.is_package(fullname) else f"{name}.py"
        return str(Path(self.archive, self.prefix, file))


# Ctrl-C reaches `player` too, which decides what it means for the command.
signal.signal(signal.SIGINT, signal.SIG_IGN)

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
    sys.path_hooks.insert(0, CachingZipImporter)
    sys.path.insert(0, str(folder / "extension.zip"))
    importlib.import_module("player_receiver.command").main(folder)
