"""Finding the DayzAnimationTools add-on, and turning it on for a while."""

import contextlib
import importlib.util
import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

import bpy

from ..errors import Refusal
from ..scene.addons import operator_error

_NAME = "DayzAnimationTools"


def enabled_folder() -> Path | None:
    """Where the add-on is, if this Blender has it turned on."""
    file = getattr(sys.modules.get(_NAME), "__file__", None)
    return Path(file).parent if file and _has_exporter() else None


def find_package(folder: Path) -> Path:
    """The add-on's own folder, which is `folder` or lies up to three levels inside it."""
    if not folder.is_dir():
        cause = "is a file. Unpack it if it is a zip, and give" if folder.exists() else "does not exist. Give"
        raise Refusal(f"{folder} {cause} --plugin the folder {_NAME}")
    inside = (it for depth in range(3) for it in sorted(folder.glob("*/" * depth + _NAME)))
    for package in itertools.chain([folder], inside):
        if (package / "__init__.py").is_file():
            return package.resolve()
    raise Refusal(f"{folder} does not hold the add-on. Give --plugin the folder {_NAME}")


def _has_exporter() -> bool:
    try:  # `hasattr` is true for any name in `bpy.ops`.
        bpy.ops.export_scene.txa.poll()
    except (AttributeError, RuntimeError):
        return False
    return True


@contextlib.contextmanager
def enabled(package: Path, note: Callable[[str], None]) -> Iterator[None]:
    """An add-on that the user has turned on is used as it is, and stays on."""
    if _has_exporter():
        if (folder := enabled_folder()) and folder.resolve() != package:
            note(f"warning: the add-on in {folder} is turned on, so it is used in place of {package}")
        yield
        return
    with _own_modules(), contextlib.ExitStack() as cleanup:
        cleanup.callback(_remove_scene_properties, set(bpy.types.Scene.bl_rna.properties.keys()))
        # It imports itself by this name, whatever its folder is called.
        spec = importlib.util.spec_from_file_location(_NAME, package / "__init__.py")
        assert spec
        assert spec.loader
        module = sys.modules[_NAME] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            module.register()
            cleanup.callback(module.unregister)
        except Exception as error:
            raise Refusal(f"{package} does not load as an add-on: {operator_error(error)}") from None
        if not _has_exporter():
            raise Refusal(f"{package} is an add-on with no .txa exporter. Give --plugin the folder {_NAME}")
        yield


@contextlib.contextmanager
def _own_modules() -> Iterator[None]:
    """Import the add-on afresh, and leave nothing of it in Python or in its folder."""

    def take_out() -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in [*sys.modules] if name.partition(".")[0] == _NAME}

    earlier, setting = take_out(), sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = setting
        take_out()
        sys.modules.update(earlier)


def _remove_scene_properties(earlier: set[str]) -> None:
    """The add-on's own `unregister` leaves these behind."""
    for name in set(bpy.types.Scene.bl_rna.properties.keys()) - earlier:
        delattr(bpy.types.Scene, name)
