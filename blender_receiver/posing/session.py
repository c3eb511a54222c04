"""A pose that is being solved. Its state is kept in its own collection, so it survives undo and saving."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.choice import find_armature
from ..rig.figure import PosedBody, humanoid_of, is_rigify
from ..rig.mannequin import ensure_mesh
from ..scene.data_blocks import all_data_blocks, select_only
from ..scene.scratch import leave_scratch_scene, scratch_scene, show_scene
from ..vectors import length
from . import arms, attachment, fk, objects

_SCRATCH = "Player pose scratch"
_HANDS = {"L": "left", "R": "right"}

_MARK = "_player_pose_scratch"


def scratch_collection() -> Collection | None:
    return bpy.data.collections.get(_SCRATCH)


def begin(
    character: Path | None,
    armature: str | None,
    prop: Path,
    side: str,
    rotations: Json,
    switches: Json,
    player: str,
) -> "PoseSession":
    """Build the scratch scene, with the character in the given pre-pose, and show it."""
    if scratch_collection():
        raise Refusal(
            f'the collection "{_SCRATCH}" is left from an earlier pose. '
            "Press Approve or Cancel in the Animate panel, or delete it"
        )
    original = None if character else find_armature(armature)
    meshes, layer = objects.visible_meshes(original) if original else [], bpy.context.view_layer.name
    with scratch_scene() as scratch:
        backup = {"original": original, "keepsake": original.copy()} if original else {}
        scratch.scene.name, collection = _SCRATCH, bpy.data.collections.new(_SCRATCH)
        scratch.scene.collection.children.link(collection)
        holder, foregrip = objects.import_prop(prop, collection)
        if character:
            rig, parts = objects.import_character(character, collection)
        else:
            rig, parts = objects.copy_character(original, meshes, collection)
        try:
            body = humanoid_of(rig, player)
        except Refusal as problem:
            raise Refusal(f"{character}: {problem}" if character else str(problem)) from None
        if not is_rigify(rig) and "ORG-hand.L" in rig.data.bones:
            raise Refusal(
                f"{character or rig.name} has Rigify's bones without its constraints, so posing would not "
                "move the mesh. Give the rig with --blend, or export its deforming bones only"
            )
        ensure_mesh(rig)
        fk.replay(rig, rotations, switches)

        to_foregrip = np.array(foregrip.matrix_world.translation) if foregrip else None
        size, targets = 0.06 * body.leg_length * max(rig.matrix_world.to_scale()), {}
        for name, matrix in arms.first_targets(rig, body, side, to_foregrip).items():
            targets[name] = objects.new_empty(
                f"Target {name}", collection, "ARROWS" if name == "grip" else "SPHERE", size
            )
            targets[name].matrix_world = matrix
        if foregrip:
            targets["foregrip"] = objects.new_empty("Target foregrip", collection, "ARROWS", size)
            targets["foregrip"].parent = holder
            targets["foregrip"].matrix_basis = Matrix.LocRotScale(
                *foregrip.matrix_world.decompose()[:2], None
            )
        hand = f"DEF-hand.{side}" if f"DEF-hand.{side}" in rig.pose.bones else body.roles[f"hand.{side}"]
        holder.parent, holder.parent_type, holder.parent_bone = rig, "BONE", hand
        bpy.context.view_layer.update()
        holder.matrix_world = arms.grip_frame(rig, body, side)
        select_only(targets["grip"])

        # These keys are saved in .blend files, so they must keep their spelling.
        collection["state"] = {
            **{
                "home": scratch.user_scene,
                "layer": layer,
                "scene": scratch.scene,
                "rig": rig,
                "holder": holder,
            },
            **{"side": side, "prop": str(prop.absolute()), "targets": targets},
            **backup,
            "character": {str(number): item for number, item in enumerate(parts)},
        }
        for item in (made := scratch.made()):
            item[_MARK] = True
        scratch.keep(*made)
    return PoseSession(player)


def end() -> None:
    """Go back to the user's scene, and remove all that `begin` made."""
    collection = scratch_collection()
    state = collection.get("state", {}) if collection else {}
    others = [scene for scene in bpy.data.scenes if not scene.get(_MARK)]
    user_scene = state.get("home") or (others[0] if others else bpy.data.scenes.new("Scene"))
    layer = user_scene.view_layers.get(state.get("layer", ""), user_scene.view_layers[0])
    is_away = state.get("keepsake") and bpy.context.scene != user_scene
    temporary = [item for item in all_data_blocks() if item.get(_MARK) or item == collection]
    leave_scratch_scene(
        user_scene, layer, temporary, {state["original"]: state["keepsake"]} if is_away else {}
    )


@contextlib.contextmanager
def unmarked() -> Iterator[None]:
    """Hide our marks from an export, which would write them out as custom properties."""
    marked = [item for item in all_data_blocks() if item.get(_MARK)]
    for item in marked:
        del item[_MARK]
    try:
        yield
    finally:
        for item in marked:
            item[_MARK] = True


class PoseSession:
    def __init__(self, player: str) -> None:
        if (collection := scratch_collection()) is None:
            raise Refusal("no pose is being solved. Start one with Pose")
        state = collection.get("state", {})
        self.targets: dict[str, Object] = dict(state.get("targets", {}))
        parts = [state.get("rig"), state.get("holder"), *self.targets.values()]
        if not (state.get("scene") and all(part and part.name in state["scene"].objects for part in parts)):
            raise Refusal(f'part of "{_SCRATCH}" has been deleted. Press Cancel, and start again')
        show_scene(state["scene"])
        self.rig: Object = state["rig"]
        if self.rig.mode == "EDIT":
            raise Refusal(f'"{self.rig.name}" is in Edit Mode. Leave it first')
        self.body, self.holder, self._prop = humanoid_of(self.rig, player), state["holder"], state["prop"]
        self._player = player
        self.character: list[Object] = [item for item in state["character"].values() if item]
        side = state["side"]
        self._arms = {side: ("grip", "elbow")}
        if "foregrip" in self.targets:
            self._arms["L" if side == "R" else "R"] = "foregrip", "support-elbow"
        bpy.context.view_layer.update()

    def solve(self) -> Json:
        """Returns the pose as the registry holds it, and leaves the rig in exactly that pose."""
        held = [name for side in self._arms for name in arms.arm_controls(self.rig, self.body, side)]
        fk.replay(self.rig, *fk.read(self.rig, held))
        # The support hand goes second, since its target moves with the prop.
        for side, names in self._arms.items():
            socket, elbow = (self.targets[name].matrix_world for name in names)
            arms.reach(self.rig, self.body, side, socket, elbow, self._player)
        rotations, switches = fk.read(self.rig, held)
        fk.replay(self.rig, rotations, switches)
        grip = attachment.on_bone(self.rig, self.holder, attachment.upright(self.rig, self.body))
        return {"rotations": rotations, "switches": switches, "prop": {"file": self._prop, **grip}}

    def hands(self) -> Json:
        posed, report = PosedBody(self.rig, self.body), {}
        for side, (target, _) in self._arms.items():
            miss = length(posed.palm(side) - np.array(self.targets[target].matrix_world.translation))
            report[_HANDS[side]] = {
                "target": target,
                "distance_mm": round(1000 * float(miss), 2),
                "wrist": posed.at(f"hand.{side}").round(5).tolist(),
                "palm": posed.palm(side).round(5).tolist(),
            }
        return report
