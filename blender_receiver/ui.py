"""What every operator and panel shares."""

import contextlib
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event, UILayout

from . import progress
from .errors import Refusal
from .formats.documents import Json

REPORT = "player_report"
"""The window manager's property that has the last result. It is not saved, so the file stays as it was."""

_PIXELS_PER_CHARACTER = 6.2
_MARGIN_PIXELS = 60

last_messages: list[tuple[str, str]] = []
"""The level and text of all that the last button said. The status bar shows only one, and briefly."""

_refused: dict[tuple[type, str], Json] = {}


def name_picker(label: str, description: str, names: Callable[[Any, Context], Iterable[str]]) -> Any:
    """A name from a list. `names` gets the operator and the context. Scripts give it as text."""
    return StringProperty(
        name=label, description=description, search=lambda self, context, _typed: [*names(self, context)]
    )


def object_picker(label: str, description: str, *types: str) -> Any:
    """One of the scene's objects, of any type unless `types` are given."""
    return name_picker(
        label,
        description,
        lambda _, context: (it.name for it in context.scene.objects if not types or it.type in types),
    )


def action_picker(label: str, description: str) -> Any:
    return name_picker(label, description, lambda *_: bpy.data.actions.keys())


def file_picker(label: str, description: str = "", default: str = "") -> Any:
    """A path with a button that browses. That works in a dialog, but not in a file browser's sidebar."""
    return _path_property("FILE_PATH", name=label, description=description, default=default)


def folder_picker(label: str, description: str = "", default: str = "") -> Any:
    return _path_property("DIR_PATH", name=label, description=description, default=default)


def _path_property(subtype: str, **words: str) -> Any:
    # From 4.5 on, Blender marks a path that starts with // as wrong unless it is told to expect one.
    options = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
    return StringProperty(subtype=subtype, options=options, **words)


class Reporting:
    """Mix into an operator, and write `run` in place of `execute`. Bad input then gives no traceback."""

    def run(self, context: Context) -> str:
        """Do the work, and return what to tell the user."""
        raise NotImplementedError

    def note(self, text: str) -> None:
        self.say("WARNING" if text.startswith("warning: ") else "INFO", text.removeprefix("warning: "))

    def say(self, level: str, text: str) -> None:
        operator: Any = self
        if operator.options.is_invoke:
            text = _in_dialog_words(operator, text)
        last_messages.append((level, text[:1].upper() + text[1:]))
        operator.report({level}, text)

    def execute(self, context: Context) -> set[str]:
        last_messages.clear()
        is_from_button = self.options.is_invoke  # type: ignore[attr-defined]
        with _progress_on_the_cursor(context) if is_from_button else contextlib.nullcontext():
            return self.conclude(lambda: self.run(context))

    def conclude(self, work: Callable[[], str]) -> set[str]:
        try:
            level, message = "INFO", work()
        except Refusal as problem:
            level, message = "ERROR", str(problem)
            _keep_choices(self)
        if message:
            self.say(level, message)
        redraw()
        return {"FINISHED" if level == "INFO" else "CANCELLED"}


@contextlib.contextmanager
def _progress_on_the_cursor(context: Context) -> Iterator[None]:
    """Nothing is drawn during work that is no job, but the cursor can still count."""
    manager = context.window_manager
    manager.progress_begin(0, 1)
    progress.listen(lambda _doing, share: manager.progress_update(share))
    try:
        yield
    finally:
        progress.listen(None)
        manager.progress_end()


def _keep_choices(operator: Any) -> None:
    """Blender forgets a dialog's options when it fails, which is when they are most wanted again."""
    if operator.options.is_invoke:
        names = filter(operator.properties.is_property_set, operator.properties.keys())
        values = {name: getattr(operator, name) for name in names}
        _refused[type(operator), bpy.data.filepath] = {
            k: v for k, v in values.items() if isinstance(v, str | int | float)
        }


def _in_dialog_words(operator: Any, text: str) -> str:
    """A message names a command's flags. One who used a dialog saw the label of the same option."""

    def label(flag: re.Match[str]) -> str:
        found = operator.properties.bl_rna.properties.get(flag[1].replace("-", "_"))
        return f'"{found.name}"' if found else flag[0]

    return re.sub(r"(?<![\w-])--([a-z][a-z-]*)", label, text)


class OnArmature(Reporting):
    # mypy takes no call as an annotation, which is how Blender declares a property.
    armature: object_picker("Armature", "Leave empty for the active or only rig", "ARMATURE")  # type: ignore[valid-type]


class InDialog:
    """Mix in to ask for the options first."""

    def invoke(self, context: Context, _event: Event) -> Any:
        for name, value in _refused.pop((type(self), bpy.data.filepath), {}).items():
            setattr(self, name, value)
        label = self.bl_label  # type: ignore[attr-defined]
        return context.window_manager.invoke_props_dialog(self, width=460, confirm_text=label)

    def draw_options(self, *names: str) -> None:
        """For a `draw` that shows only some of them."""
        layout = self.layout  # type: ignore[attr-defined]
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in names:
            # An empty field shows what it stands for.
            about = self.properties.bl_rna.properties[name].description  # type: ignore[attr-defined]
            meaning = re.search(r"[Ll]eave empty (?:for|to) ([^.]+)", about)
            layout.prop(self, name, placeholder=meaning[1][0].upper() + meaning[1][1:] if meaning else "")


class InSidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Player"


def paragraph(layout: UILayout, context: Context, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap by themselves, and would hide the end of every explanation."""
    pixels = context.region.width / (context.preferences.system.ui_scale or 1) - _MARGIN_PIXELS
    width = max(int(pixels / _PIXELS_PER_CHARACTER) - (0 if icon == "NONE" else 4), 16)
    for number, line in enumerate(textwrap.wrap(text, width, max_lines=24)):
        layout.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)


def redraw() -> None:
    """A bulk write evaluates a rig, but does not by itself draw it."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def publish(context: Context, result: Json) -> None:
    """Keep a tool's whole result for Copy report, and print it to the console."""
    text = json.dumps(result, indent=2)
    setattr(context.window_manager, REPORT, text)
    print(text)


def user_path(text: str) -> Path:
    return Path(bpy.path.abspath(text))


def given_paths(operator: Any, *names: str) -> Json:
    """Those of the operator's paths that are filled in, by name."""
    return {name: user_path(text) for name in names if (text := getattr(operator, name))}


def needed_path(operator: Any, name: str) -> Path:
    if not getattr(operator, name):
        raise Refusal(f'Choose a file or folder for "{operator.properties.bl_rna.properties[name].name}"')
    return user_path(getattr(operator, name))


def listed(text: str) -> list[str]:
    """Items that were typed with commas or semicolons between them."""
    return [item.strip() for item in re.split("[,;]", text) if item.strip()]


def as_typed(number: float) -> float:
    """Blender's properties are 32-bit, so 0.1 comes out of one as 0.10000000149."""
    return float(f"{number:.7g}")
