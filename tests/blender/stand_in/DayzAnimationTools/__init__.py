"""A stand-in for the DayzAnimationTools add-on. It has its exporter's operator and habits, not its axes.

The habits: constraints are off while it samples, a held value is one key, an offset of zero is not written,
the selection is `PoseBone.select`, and a failure is reported as an error of a finished operator.
"""

import re
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

_GRIP_BONES = {"IK1H": r"Right(Hand.|ForeArmD).*", "IK2H": r"(Left|Right)(Hand.|ForeArmD).*"}


def _transform(bone):
    """From the parent. A grip's `RightHandOrigin` is from the hand that it steers."""
    parent = bone.id_data.pose.bones["RightHand"] if bone.name == "RightHandOrigin" else bone.parent
    offset, turn, _ = (parent.matrix.inverted() @ bone.matrix if parent else bone.matrix).decompose()
    return {"q": turn[:]} | ({"t": offset[:]} if offset.length > 1e-4 else {})


def _is_held(values, key):
    return all(
        word in key and max(abs(a - b) for a, b in zip(now, key[word], strict=True)) < 1e-4
        for word, now in values.items()
    )


def _node(name, transforms):
    keys = []
    for frame, values in enumerate(transforms):
        if keys and _is_held(values, keys[-1][2]):
            keys[-1][1] = frame
        else:
            keys.append([frame, frame, values])
    yield f' $node "{name}" {{'
    yield "  $keys t q s {"
    for first, last, values in keys:
        yield f"   $frame {first}{f' {last}' * (last > first)} {{"
        yield from (f"    #{word} " + " ".join(f"{it:.7f}" for it in row) for word, row in values.items())
        yield "   }"
    yield from ("  }", " }")


def animation_text(rig, name, kind, only_selected):
    scene, action = bpy.context.scene, rig.animation_data.action
    first, last = map(int, action.frame_range)
    bones = [it for it in rig.pose.bones if re.fullmatch(_GRIP_BONES.get(kind, ".*"), it.name)]
    transforms = {bone: [] for bone in bones if not only_selected or bone.select}
    for constraint in (it for bone in rig.pose.bones for it in bone.constraints):
        constraint.enabled = False
    for frame in range(first, (first if kind in _GRIP_BONES else last) + 1):
        scene.frame_set(frame)
        for bone, rows in transforms.items():
            rows.append(_transform(bone))
    lines = [f'$animation "{name}" {{', f" #fps {scene.render.fps}", f" #numFrames {last - first + 1}"]
    lines += _node("Scene_Root", [{}]) if kind == "FB" else ()
    for bone, rows in transforms.items():
        lines += _node(bone.name, rows)
    events = [(it.frame, *it.name.split("|")) for it in action.pose_markers if it.name.count("|") == 2]
    lines += [" $events {", *('  #event {} "{}" "{}" {}'.format(*event) for event in events), " }", "}"]
    return "\n".join(lines) + "\n"


class Export(bpy.types.Operator):
    bl_idname = "export_scene.txa"
    bl_label = "Export Txa"

    filepath: StringProperty()
    eAnimType: EnumProperty(items=[(it, it, "") for it in ("FB", "IK1H", "IK2H", "RL", "ADD")])
    bExportSelectedBonesOnly: BoolProperty()

    def execute(self, context):
        path = Path(self.filepath)
        if text := animation_text(context.object, path.stem, self.eAnimType, self.bExportSelectedBonesOnly):
            path.write_text(text)
        else:
            self.report({"ERROR"}, "Nothing to export!")
        return {"FINISHED"}


def register():
    bpy.utils.register_class(Export)
    bpy.types.Scene.eventmanager_index = IntProperty()


def unregister():
    bpy.utils.unregister_class(Export)
