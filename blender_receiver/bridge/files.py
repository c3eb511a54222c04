"""The files that the Bridge panel's buttons hand on to each other."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..errors import Refusal
from ..scene.blend import open_file
from ..ui import InDialog, file_picker, needed_path, user_path

_last: dict[tuple[str, str], str] = {}


def usual_path(kind: str, ending: str = "") -> str:
    """The last file of this kind that was written for the open file, or else one named after it."""
    blend = open_file() or Path.home() / "untitled.blend"
    return _last.get((bpy.data.filepath, kind), str(blend.with_suffix(f".{ending or kind}.json")))


def remember(kind: str, path: Path) -> None:
    _last[bpy.data.filepath, kind] = str(path)


class WritesDocument(InDialog):
    """Mix in for the file to write. A dialog replaces one only when asked, and a script always does."""

    # mypy takes no call as an annotation, which is how Blender declares a property.
    filepath: file_picker("Save as")  # type: ignore[valid-type]
    overwrite: BoolProperty(name="Replace that file", options={"SKIP_SAVE"})  # type: ignore[valid-type]
    # Scripts may pass these two, as they would to any operator that has a file browser.
    check_existing: BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]
    filter_glob: StringProperty(default="*.json;*.zip", options={"HIDDEN"})  # type: ignore[valid-type]

    def draw_output(self) -> None:
        self.draw_options("filepath", *["overwrite"] * user_path(self.filepath).is_file())

    def output(self) -> Path:
        operator: Any = self
        path = needed_path(self, "filepath")
        if operator.options.is_invoke and path.is_file() and not self.overwrite:
            raise Refusal(f"{path.name} exists. Choose another name, or tick --overwrite")
        return path
