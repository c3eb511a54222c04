"""The extension's packages depend on each other in one direction only."""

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
