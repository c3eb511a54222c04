"""The extension's imports point one way, and its protocol code needs no Blender."""

import ast
import graphlib
import sys
from collections import Counter

from blender.tools import run
from support.paths import ROOT

PACKAGE = ROOT / "blender_receiver"

# Each may import from the lines above its own, and not from its neighbours.
LAYERS = [
    "errors progress",
    "formats vectors",
    "stream",
    "scene ui settings",
    "rig",
    "jobs",
    "live bridge baking audit refine posing preview retarget cameras physics dayz",
    "animator",
    "addon command",
    "__init__",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
MODULES = [path.relative_to(PACKAGE).with_suffix("").parts for path in sorted(PACKAGE.rglob("*.py"))]


def imported_by(module):
    """The top-level parts of the extension that it imports."""
    for node in ast.walk(ast.parse(PACKAGE.joinpath(*module).with_suffix(".py").read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            for alias in node.names:
                yield [*module[: -node.level], *(node.module or alias.name).split(".")][0]


def test_imports_point_down_the_layers():
    assert {module[0] for module in MODULES} == LEVEL.keys()
    imports = {
        (module, target) for module in MODULES for target in imported_by(module) if target != module[0]
    }
    assert (("rig", "match"), "formats") in imports
    assert [(module, target) for module, target in imports if LEVEL[target] >= LEVEL[module[0]]] == []


def files_imported_by(module):
    for node in ast.walk(ast.parse(PACKAGE.joinpath(*module).with_suffix(".py").read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = (*module[: -node.level], *(node.module.split(".") if node.module else ()))
            for alias in node.names:
                yield next(it for it in ((*base, alias.name), base, (*base, "__init__")) if it in MODULES)


def test_no_files_import_each_other():
    imports = {module: set(files_imported_by(module)) for module in MODULES}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index(("live", "session")) < order.index(("live", "runtime")) < order.index(("addon",))


def test_no_two_classes_share_a_public_name():
    trees = (ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert names["Profile"] == 1
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_everything_below_the_scene_loads_without_blender():
    names = [".".join(("blender_receiver", *m)) for m in MODULES if LEVEL[m[0]] < LEVEL["scene"]]
    assert "blender_receiver.stream.listener" in names
    hidden = "sys.modules.update(bpy=None, mathutils=None, addon_utils=None)"
    run(sys.executable, "-c", f"import sys; {hidden}; import {', '.join(names)}", cwd=ROOT)
