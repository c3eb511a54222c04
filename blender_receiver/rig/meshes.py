"""The meshes that belong to an armature."""

import bpy
from bpy.types import Object


def meshes_of(armature: Object) -> list[Object]:
    """The meshes that the armature deforms, or that are its descendants."""
    carried = set(armature.children_recursive)
    return [
        item
        for item in bpy.context.scene.objects
        if item.type == "MESH"
        and (item in carried or any(m.type == "ARMATURE" and m.object == armature for m in item.modifiers))
    ]
