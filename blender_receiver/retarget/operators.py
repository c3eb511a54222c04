"""`retarget` as an operator on the open scene."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Operator
from bpy_extras.io_utils import ImportHelper

from ..settings import player_program
from ..ui import OnArmature, given_paths, publish, user_path
from .command import retarget


class Retarget(OnArmature, ImportHelper, Operator):
    """Put a humanoid take on a Rigify human or any humanoid armature, as a new Action"""

    bl_idname = "player.retarget"
    bl_label = "Retarget"
    bl_options = {"UNDO"}

    filter_glob: StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf;*.vrma;*.vmd;*.json", options={"HIDDEN"})
    clip: StringProperty(name="Clip", description="Leave empty for the first that moves")
    bone_map: StringProperty(name="Bone map", description="The path of an edited map, or empty")
    action_name: StringProperty(name="Action", description="Leave empty for the take's name")
    up: EnumProperty(name="Up", items=[(a, a.title(), "") for a in ("auto", "x", "y", "z", "-x", "-y", "-z")])
    source_fps: FloatProperty(name="BVH frame rate", description="0 trusts the file", min=0, max=10_000)
    face_front: BoolProperty(name="Face front", description="Start facing the way that the rig does")

    def run(self, context: Context) -> str:
        result = retarget(
            player=player_program(),
            source=user_path(self.filepath),
            clip=self.clip or None,
            armature=self.armature,
            action_name=self.action_name,
            up=None if self.up == "auto" else self.up,
            source_fps=round(self.source_fps, 3) or None,
            face_front=self.face_front,
            note=self.note,
            **given_paths(self, "bone_map"),
        )
        publish(context, result)
        return (
            f"{result['frame_end']} frames. Limbs are {result['limb_error_degrees']['mean']} degrees off, "
            f"and feet slide up to {result['foot_slide_cm']} cm in {result['contacts']} contacts"
        )


CLASSES = (Retarget,)
