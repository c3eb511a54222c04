"""A pose that is being solved. Its state is kept in its own collection, so it survives undo and saving."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix

from ..errors import Refusal
from ..formats.documents import Json
from ..rig.figure import PosedBody, humanoid_of
from ..scene.scratch import show_scene
from ..vectors import length
from . import arms, attachment, fk, objects
from .fingers import HANDS, Grip, is_untouched
from .prop import own_socket, rigid

SCRATCH = "Player pose scratch"


def scratch_collection() -> Collection | None:
    return bpy.data.collections.get(SCRATCH)


class PoseSession:
    def __init__(self, player: str) -> None:
        if (collection := scratch_collection()) is None:
            raise Refusal("no pose is being solved. Start one with Pose")
        self._state = state = collection.get("state", {})
        self.targets: dict[str, Object] = dict(state.get("targets", {}))
        parts = [state.get("rig"), state.get("holder"), state.get("origin"), *self.targets.values()]
        if not (state.get("scene") and all(part and part.name in state["scene"].objects for part in parts)):
            raise Refusal(f'part of "{SCRATCH}" has been deleted. Press Cancel, and start again')
        show_scene(state["scene"])
        self.rig: Object = state["rig"]
        if self.rig.mode == "EDIT":
            raise Refusal(f'"{self.rig.name}" is in Edit Mode. Leave it first')
        self._resting = self.body = humanoid_of(self.rig, player)
        self.holder, self.origin, self.prop_file = state["holder"], state["origin"], Path(state["prop"])
        self._player = player
        self.character: dict[Object, str] = {item: name for name, item in state["character"].items() if item}
        self.original: Object | None = state.get("original")
        side = state["side"]
        self.arms = {side: ("grip", "elbow")}
        if "foregrip" in self.targets:
            self.arms["L" if side == "R" else "R"] = "foregrip", "support-elbow"
        self._grips: dict[str, Grip] = {}
        bpy.context.view_layer.update()

    @property
    def prop_parts(self) -> list[Object]:
        return [item for item in self.origin.children_recursive if item not in self.targets.values()]

    def sockets(self) -> dict[str, Matrix]:
        """Where the hands are to be, in the prop's own space."""
        sockets = {"grip": rigid(self.origin.matrix_basis.inverted_safe())}
        if foregrip := self.targets.get("foregrip"):
            sockets["foregrip"] = rigid(foregrip.matrix_basis)
        return sockets

    def set_fingers(self, amounts: dict[str, float]) -> None:
        self._state["fingers"] = amounts

    def solve(self) -> Json:
        """Returns the pose as the registry holds it, and leaves the rig in exactly that pose."""
        held = self._arm_bones()
        rotations, switches = fk.read(self.rig, held)
        closed = self._close_fingers(rotations)
        fk.replay(self.rig, rotations, switches)
        self.place_arms()
        rotations, switches = fk.read(self.rig, [*held, *closed])
        fk.replay(self.rig, rotations, switches)
        self._state["fitted"] = {name: rotations[name] for name in closed}
        standing = attachment.upright(self.rig, self.body) if self.original else self.rig.matrix_world
        prop = attachment.on_bone(self.rig, self.holder, standing)
        own, grip = own_socket(self.prop_parts, "grip"), self.sockets()["grip"]
        if not (own and np.allclose(rigid(own.matrix_world), self.holder.matrix_world, atol=1e-4)):
            prop["socket"] = attachment.placement(grip)
        return {"rotations": rotations, "switches": switches, "fitted": closed, "prop": prop}

    def _close_fingers(self, rotations: Json) -> list[str]:
        """Put the fingers into `rotations`, and return their bones. One that the user has turned is kept."""
        fitted, fits = self._state["fitted"].to_dict(), self._state["fits"]
        closed = [name for name in fitted if name in rotations]
        fk.replay(self.rig, {}, {})
        meshes = objects.visible_meshes(self.rig, without=self.prop_parts)
        for side, (target, _) in self.arms.items():
            socket = self.origin.matrix_world @ self.sockets()[target]
            grip = self._grips[side] = Grip(self.rig, self._resting, side, meshes, self.prop_parts, socket)
            bones = grip.bones()
            closed = [name for name in closed if not any(name in own for own in bones.values())]
            free = [name for name, own in bones.items() if is_untouched(own, rotations, fitted)]
            shares = {name: self._state["fingers"][f"{name}.{side}"] for name in free}
            # The search is not repeated for the same question, so what is approved is what was seen.
            question = repr((shares, attachment.placement(self.sockets()[target])))
            if fits.get(side, {}).get("question") != question:
                fits[side] = {
                    "question": question,
                    "rotations": grip.close(shares),
                    "seat": grip.seat.tolist(),
                }
            fit = fits[side].to_dict()
            grip.seat = np.array(fit["seat"])
            rotations |= {bone: (0, 0, 0) for name in free for bone in bones[name]} | fit["rotations"]
            closed += dict.fromkeys(bone for name in free if shares[name] for bone in bones[name])
            self.body = grip.seated(self.body)
        self.holder.matrix_world = arms.grip_frame(self.rig, self.body, self._state["side"])
        return closed

    def _arm_bones(self) -> list[str]:
        return [name for side in self.arms for name in arms.arm_controls(self.rig, self.body, side)]

    def place_arms(self) -> None:
        fk.replay(self.rig, *fk.read(self.rig, self._arm_bones()))
        # The support hand goes second, since its target moves with the prop.
        for side, names in self.arms.items():
            socket, elbow = (self.targets[name].matrix_world for name in names)
            seat = self.body.palms[side].middle
            arms.reach(self.rig, self._resting, side, seat, socket, elbow, self._player)

    def hands(self) -> Json:
        """How the hands lie after `solve`."""
        posed, report = PosedBody(self.rig, self.body), {}
        for side, (target, _) in self.arms.items():
            miss = length(posed.palm(side) - np.array(self.targets[target].matrix_world.translation))
            report[HANDS[side]] = {
                "target": target,
                "distance_mm": round(1000 * float(miss), 2),
                "wrist": posed.at(f"hand.{side}").round(5).tolist(),
                "palm": posed.palm(side).round(5).tolist(),
                "gaps_mm": self._grips[side].gaps(),
            }
        return report
