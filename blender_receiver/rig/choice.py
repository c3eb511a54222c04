"""Which armature a command works on."""

import bpy
from bpy.types import Object

from ..errors import Refusal


def scene_armatures() -> list[Object]:
    return [item for item in bpy.context.scene.objects if item.type == "ARMATURE"]


def has_rigify_id(armature: Object) -> bool:
    """Rigify gives one to each rig that it generates, and none to a metarig."""
    return "rig_id" in armature.data


def find_armature(name: str | None) -> Object:
    """The armature of that name; else the active or only one, preferring generated rigs to metarigs."""
    armatures = scene_armatures()
    if name:
        candidates = [armature for armature in armatures if armature.name == name]
    else:
        candidates = [armature for armature in armatures if has_rigify_id(armature)] or armatures
    active = bpy.context.view_layer.objects.active
    if active in candidates or len(candidates) == 1:
        chosen = active if active in candidates else candidates[0]
        if chosen.mode == "EDIT":
            raise Refusal(f'"{chosen.name}" is in Edit Mode. Leave it first')
        if not chosen.data.bones:
            raise Refusal(f'"{chosen.name}" has no bones. Choose another with --armature')
        return chosen
    if not armatures:
        raise Refusal("the scene has no armature. Open the file that has the rig, with --blend")
    problem = f'the scene has no armature "{name}"' if name else "the scene has several armatures"
    raise Refusal(f"{problem}. Choose with --armature: {', '.join(a.name for a in armatures)}")


def require_editable(armature: Object) -> None:
    if armature.library:
        raise Refusal(f'"{armature.name}" is linked from another file. Make a library override of it')
