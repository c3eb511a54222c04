"""Scenes to test on, and plain ways to read them that share no code with the extension."""

import json
from types import SimpleNamespace

import addon_utils
import bpy

BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  End Site
  {
    OFFSET 0 1 0
  }
}
MOTION
Frames: 3
Frame Time: 0.02
0 0 0 0 0 0
1 0 0 0 0 0
2 0 0 0 0 0
"""


def empty():
    bpy.ops.wm.read_homefile(use_empty=True)
    # Without the extension, 4.2 still has the freed scene in its context. This read replaces it.
    assert bpy.context.layer_collection


def basic_human():
    addon_utils.enable("rigify", default_set=True)
    bpy.ops.object.armature_basic_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    return bpy.data.objects["rig"]


def key(bone, path, values):
    for frame, value in values.items():
        if path.startswith("["):
            bone[json.loads(path)[0]] = value
        else:
            setattr(bone, path, value)
        bone.keyframe_insert(path, frame=frame)


def animate(rig):
    bones = rig.pose.bones
    key(bones["torso"], "location", {1: (0, 0, 0), 49: (0.2, 0.05, -0.2), 97: (0, 0, -0.1)})
    key(bones["hand_ik.R"], "location", {1: (0, 0, 0), 97: (0.1, -0.2, 0.3)})
    key(bones["upper_arm_fk.L"], "rotation_quaternion", {1: (1, 0, 0, 0), 97: (0.6, 0.8, 0, 0)})
    key(bones["shoulder.L"], "rotation_euler", {1: (0, 0, 0), 97: (0.3, 0, 0.2)})
    key(bones["upper_arm_parent.L"], '["IK_FK"]', {25: 0.0, 49: 1.0})
    key(bones["upper_arm_parent.L"], '["IK_parent"]', {1: 1, 49: 3})
    key(bones["upper_arm_parent.L"], '["pole_vector"]', {1: False, 49: True})
    bpy.context.scene.frame_end = 97
    bpy.context.scene.frame_set(1)


def chain(*names):
    """A plain armature whose unit bones stand one on another."""
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    bones, parent = rig.data.edit_bones, None
    bones.remove(bones[0])
    for height, name in enumerate(names):
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent = (0, 0.1 * (height % 2), height), (0, 0.05, height + 1), parent
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def go_to(frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)


def controls(rig, profile):
    """Every channel's value, read one at a time."""
    values = []
    for channel in profile["channels"]:
        bone, path = rig.pose.bones[channel["bone"]], channel["data_path"]
        value = bone[json.loads(path)[0]] if path.startswith("[") else getattr(bone, path)
        values.append(float(value if channel["array_index"] < 0 else value[channel["array_index"]]))
    return values


def matrices(rig):
    return [value for bone in rig.pose.bones for row in bone.matrix for value in row]


def vertices(mesh):
    evaluated = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [vertex.co.copy() for vertex in evaluated.data.vertices]


def curves(action):
    return action.layers[0].strips[0].channelbags[0].fcurves if hasattr(action, "slots") else action.fcurves


def inventory():
    kinds = "objects", "armatures", "meshes", "materials", "actions", "collections", "texts"
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


class _Layout:
    """Takes down what a panel draws, and checks what Blender would check as it drew."""

    def __init__(self):
        self.words = []

    def row(self, **_):
        return self

    column = box = row

    def label(self, text, icon="NONE", **_):
        assert icon in bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items
        self.words.append(text)

    def prop(self, owner, name, text="", **_):
        self.words.append(f"{text}={getattr(getattr(owner, name), 'name', getattr(owner, name))}")

    def operator(self, name, text=None, icon="NONE", **_):
        label = getattr(bpy.ops.player, name.removeprefix("player.")).get_rna_type().name
        self.label(f"[{text or label}]", icon)
        return SimpleNamespace()


def panel_text(panel):
    layout = _Layout()
    context = SimpleNamespace(
        scene=bpy.context.scene, preferences=bpy.context.preferences, region=SimpleNamespace(width=600)
    )
    panel.draw(SimpleNamespace(layout=layout), context)
    return " ".join(layout.words)
