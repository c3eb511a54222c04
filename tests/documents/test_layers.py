"""The extension's packages, and the binary's modules, depend on each other in one direction only."""

import graphlib
import re

from support.paths import ROOT


def test_no_two_packages_of_the_extension_import_each_other():
    imports = {
        package.parent.name: {
            name
            for module in package.parent.glob("*.py")
            for name in re.findall(r"^\s*from \.\.(\w+)", module.read_text(), re.M)
        }
        for package in (ROOT / "blender_receiver").glob("*/__init__.py")
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("formats") < order.index("rig") < order.index("bridge")


def test_no_two_modules_of_the_binary_use_each_other():
    source, uses = ROOT / "player/src", {}
    for file in source.rglob("*.rs"):
        path = file.relative_to(source).with_suffix("")
        # This one file joins the engine to the console and to OSCQuery, which both show the engine's view.
        module = "live" if path.parts == ("engine", "live") else path.parts[0]
        code = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
        for one, several in re.findall(r"\bcrate::(?:(\w+)|\{([^}]*)\})", code):
            uses.setdefault(module, set()).update({one, *re.findall(r"\w+", several)} - {"", module})
    order = list(graphlib.TopologicalSorter(uses).static_order())
    assert order.index("system") < order.index("engine") < order.index("show") < order.index("commands")
