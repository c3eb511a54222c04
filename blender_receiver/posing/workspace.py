"""Building and removing the scratch scene in which a pose is solved."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.choice import find_armature
from ..rig.figure import NotHumanoid, humanoid_of, is_rigify
from ..rig.mannequin import ensure_mesh
from ..scene.data_blocks import all_data_blocks, select_only
from ..scene.scratch import leave_scratch_scene, scratch_scene
from . import arms, fk, objects
from .fingers import amounts
from .hand import hand_scale
from .prop import import_prop
from .session import SCRATCH, PoseSession, scratch_collection
from .sockets import rake

_MARK = "_player_pose_scratch"


class PrePose(NamedTuple):
    rotations: Json
    switches: Json
    fitted: Json
    """The rotations that closed fingers on another prop. Unlike the user's own, they are fitted again."""


def begin(
    character: Path | None,
    armature: str | None,
    prop: Path,
    sockets: dict[str, Matrix | None],
    side: str,
    pre_pose: PrePose,
    player: str,
) -> PoseSession:
    """Build the scratch scene, with the character in the given pre-pose, and show it."""
    if scratch_collection():
        raise Refusal(
            f'the collection "{SCRATCH}" is left from an earlier pose. '
            "Press Approve or Cancel in the Animate panel, or delete it"
        )
    original = None if character else find_armature(armature)
    meshes, layer = objects.visible_meshes(original) if original else [], bpy.context.view_layer.name
    with scratch_scene() as scratch:
        backup = {"original": original, "keepsake": original.copy()} if original else {}
        scratch.scene.name, collection = SCRATCH, bpy.data.collections.new(SCRATCH)
        scratch.scene.collection.children.link(collection)
        if character:
            rig, parts = objects.import_character(character, collection)
        else:
            rig, parts = objects.copy_character(original, meshes, collection)
        try:
            body = humanoid_of(rig, player)
        except NotHumanoid as problem:
            raise Refusal(f"{character}: {problem}" if character else str(problem)) from None
        if not is_rigify(rig) and "ORG-hand.L" in rig.data.bones:
            raise Refusal(
                f"{character or rig.name} has Rigify's bones without its constraints, so posing would not "
                "move the mesh. Give the rig with --blend, or export its deforming bones only"
            )
        ensure_mesh(rig)
        holder, origin, placed = import_prop(prop, collection, sockets, side, hand_scale(body))
        fk.replay(rig, pre_pose.rotations, pre_pose.switches)

        foregrip = placed.get("foregrip")
        slant = rake(placed["grip"]) if "grip" in sockets else Matrix()
        to_foregrip = np.array(slant @ origin.matrix_basis @ foregrip.translation) if foregrip else None
        size, targets = 0.06 * body.leg_length * max(rig.matrix_world.to_scale()), {}
        for name, matrix in arms.first_targets(rig, body, side, to_foregrip).items():
            targets[name] = objects.new_empty(
                f"Target {name}", collection, "ARROWS" if name == "grip" else "SPHERE", size
            )
            targets[name].matrix_world = matrix
        targets["grip"].matrix_world @= slant
        if foregrip:
            targets["foregrip"] = objects.new_empty("Target foregrip", collection, "ARROWS", size)
            targets["foregrip"].parent, targets["foregrip"].matrix_basis = origin, foregrip
        hand = f"DEF-hand.{side}" if f"DEF-hand.{side}" in rig.pose.bones else body.roles[f"hand.{side}"]
        holder.parent, holder.parent_type, holder.parent_bone = rig, "BONE", hand
        bpy.context.view_layer.update()
        holder.matrix_world = arms.grip_frame(rig, body, side)
        select_only(targets["grip"])

        # These keys are saved in .blend files, so they must keep their spelling.
        collection["state"] = {
            "home": scratch.user_scene,
            "layer": layer,
            "scene": scratch.scene,
            "rig": rig,
            "holder": holder,
            "side": side,
            "prop": str(prop.absolute()),
            "targets": targets,
            "origin": origin,
            "fitted": pre_pose.fitted,
            "fits": {},
            "fingers": amounts(()),
            **backup,
            "character": {name: item for item, name in parts.items()},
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
