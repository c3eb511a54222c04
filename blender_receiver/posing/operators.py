"""`pose` as operators: start, solve again after moving the targets, and then approve or cancel."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..errors import Refusal
from ..formats.registry import Registry, check_name
from ..settings import player_program
from ..ui import (
    InDialog,
    OnArmature,
    Reporting,
    file_picker,
    given_paths,
    name_picker,
    needed_path,
    user_path,
)
from . import command, session, workspace
from .fingers import HANDS, amounts
from .still import default_still, render_still

_SOCKETS = [
    ("own", "The prop's own", "The prop has an empty called Socket_Grip"),
    ("one", "Add a grip if missing", "Look for a handle on the prop"),
    ("two", "Add grips for both hands if missing", "Look for two handles on the prop"),
]
_ADDED = {"own": [], "one": ["grip"], "two": ["grip", "foregrip"]}


def _amount(label: str, description: str) -> Any:
    return FloatProperty(name=label, description=description, default=1, min=0, max=1, subtype="FACTOR")


def _stored_poses(operator: Any, _context: Context) -> list[str]:
    try:
        return Registry(user_path(operator.registry)).names() if operator.registry else []
    except Refusal:  # Pressing the button reports it.
        return []


class _Solving(Reporting):
    fingers: _amount("Close fingers", "At 0 they stay open, and at 1 they lie on the prop")
    index: _amount("Trigger finger", "How far the gripping hand's index finger closes, as a share of that")
    thumbs: _amount("Thumbs", "How far the thumbs close, as a share of that")

    def solve(self, current: session.PoseSession) -> str:
        collection = session.scratch_collection()
        assert collection
        # Solve again keeps the amounts that it is not given.
        shares = collection.get("amounts", {})
        shares = collection["amounts"] = {
            name: getattr(self, name) if self.properties.is_property_set(name) else shares.get(name, 1.0)  # type: ignore[attr-defined]
            for name in ("fingers", "index", "thumbs")
        }
        hand, whole = HANDS[next(iter(current.arms))], shares["fingers"]
        choices = f"{whole}", f"{hand}-index={whole * shares['index']}", f"thumb={whole * shares['thumbs']}"
        current.set_fingers(amounts(choices))
        current.solve()
        still, hands = default_still(Path(collection["registry"])), current.hands()
        render_still(current, still)
        for problem in command.problems(hands):
            self.note(f"warning: {problem}")
        collection["report"] = ", ".join(
            f"{side} hand {report['distance_mm'] / 10:.1f} cm short"
            if report["distance_mm"] > command.CLOSE_ENOUGH_MM
            else f"{side} hand on the {report['target']}"
            for side, report in hands.items()
        )
        return f"{collection['report'].capitalize()}. The still is {still}"


class StartPose(InDialog, _Solving, OnArmature, Operator):
    """Solve the arms and fingers to hold a prop, in a scratch scene where you can move the targets"""

    bl_idname = "player.pose"
    bl_label = "Pose"
    bl_options = {"UNDO"}

    character: file_picker(
        "Character file", "A GLB, VRM or FBX file. Leave empty for an armature in the scene"
    )
    prop: file_picker("Prop", "A GLB or FBX file")
    socket: EnumProperty(name="Sockets", description="The empties that show where hands go", items=_SOCKETS)
    registry: file_picker("Pose registry", "The JSON file of poses, which need not exist yet")
    pose_name: StringProperty(name="Name", description="What to call the pose")
    hand: EnumProperty(name="Grip with", items=[("right", "Right hand", ""), ("left", "Left hand", "")])
    pre_pose: name_picker(
        "Start from",
        "A pose in the registry to take before solving. Leave empty for the rest pose",
        _stored_poses,
    )

    def invoke(self, context: Context, event: Event) -> Any:
        if not self.registry:
            self.registry = "//poses.json" if bpy.data.filepath else str(Path.home() / "poses.json")
        self.pose_name = self.pose_name or "hold"
        if not self.properties.is_property_set("socket"):
            self.socket = "one"
        return super().invoke(context, event)

    def draw(self, context: Context) -> None:
        self.draw_options("character", *([] if self.character else ["armature"]), "prop", "socket")
        self.layout.row().prop(self, "hand", expand=True)
        self.draw_options("fingers", *(["index", "thumbs"] if self.fingers else []))
        self.layout.separator()
        has_poses = self.pre_pose or _stored_poses(self, context)
        self.draw_options("registry", "pose_name", *(["pre_pose"] if has_poses else []))

    def run(self, context: Context) -> str:
        prop, registry = needed_path(self, "prop"), needed_path(self, "registry")
        character = given_paths(self, "character").get("character")
        check_name(self.pose_name)
        Registry(registry)
        current = command.start(
            player_program(),
            character,
            self.armature,
            prop,
            self.hand,
            registry,
            self.pre_pose,
            _ADDED[self.socket],
        )
        try:
            collection = session.scratch_collection()
            assert collection
            collection["registry"], collection["pose"] = str(registry), self.pose_name
            collection["inputs"] = [str(path) for path in (character, prop) if path]
            return self.solve(current)
        except BaseException:
            workspace.end()
            raise


class SolveAgain(_Solving, Operator):
    """Solve for the targets and the prop where they are now, and render the still"""

    bl_idname = "player.pose_solve"
    bl_label = "Solve again"
    bl_options = {"REGISTER", "UNDO"}

    def invoke(self, context: Context, _event: Event) -> set[str]:
        # The amounts show in Adjust Last Operation, and Blender would offer those of an earlier pose.
        for name, amount in (session.scratch_collection() or {}).get("amounts", {}).items():
            setattr(self, name, amount)
        return self.execute(context)

    def run(self, context: Context) -> str:
        return self.solve(session.PoseSession(player_program()))


class Approve(InDialog, Reporting, Operator):
    """Store the pose in the registry, and go back to your scene"""

    bl_idname = "player.pose_approve"
    bl_label = "Approve"
    bl_options = {"UNDO"}

    pose_description: StringProperty(name="Description", options={"SKIP_SAVE"})
    export: file_picker(
        "Export character",
        "A GLB file to write, with its Actions and the pose as clips. Leave empty for none",
    )
    export_prop: file_picker(
        "Export prop", "A GLB file to write, with a socket where each hand is. Leave empty for none"
    )
    overwrite: BoolProperty(
        name="Overwrite", description="Replace a pose of this name, and exported files", options={"SKIP_SAVE"}
    )

    def draw(self, _context: Context) -> None:
        self.draw_options("pose_description", "export", "export_prop", "overwrite")

    def run(self, context: Context) -> str:
        current, collection = session.PoseSession(player_program()), session.scratch_collection()
        assert collection
        registry, name = Path(collection["registry"]), collection["pose"]
        character, prop = (user_path(text) if text else None for text in (self.export, self.export_prop))
        command.check_outputs(
            registry, name, character, prop, self.overwrite, [*map(Path, collection["inputs"])]
        )
        command.store(
            current, current.solve(), registry, name, self.pose_description or None, character, prop
        )
        workspace.end()
        return f'Stored "{name}" in {registry}'


class Cancel(Reporting, Operator):
    """Store nothing, and go back to your scene"""

    bl_idname = "player.pose_cancel"
    bl_label = "Cancel"
    bl_options = {"UNDO"}

    def run(self, context: Context) -> str:
        workspace.end()
        return ""


CLASSES = StartPose, SolveAgain, Approve, Cancel
