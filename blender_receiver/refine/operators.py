"""`refine` as an operator on the open scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator

from ..errors import Refusal
from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..rig.actions import assign_action, keyed_bones
from ..rig.faults.options import OnAction
from ..rig.suspend import own_action, why_nothing_shows
from ..ui import as_typed, file_picker, given_paths, listed, name_picker
from .command import NUMBERS, STEPS, refine

_HINTS = {
    "block": "Stepped keys on every channel at each story pose",
    "spline": "Smooth curves that ease in and out, with overshoot where you ask",
    "stagger": "Followers come later down each chain, and follow through",
    "hold": "A slow drift across each long hold",
}


def _number(name: str, label: str, description: str, **more: Any) -> Any:
    least, usual, most = NUMBERS[name]
    return FloatProperty(
        name=label, description=description, min=least, max=most, precision=1, **{"default": usual} | more
    )


def _keyed_bones(operator: "Refine", context: Context) -> list[str]:
    item = context.scene.objects.get(operator.armature or operator.object)
    action = item and (bpy.data.actions.get(operator.action) or own_action(item))
    return sorted(keyed_bones(action, item)) if action else []


class Refine(LongWork, OnAction, Operator):
    """Take an Action through an animation pass, as a new Action"""

    bl_idname = "player.refine"
    bl_label = "Refine"
    bl_options = {"UNDO"}

    work = staticmethod(refine)

    step: EnumProperty(
        name="Pass",
        items=[*((it, it.title(), _HINTS[it]) for it in STEPS), ("all", "All four", "One after the other")],
    )
    action_name: StringProperty(name="New Action", description="Leave empty for the old name and the pass")
    frames: StringProperty(
        name="Story poses", description="As in 1, 13, 25. Leave empty to find them from the keys"
    )
    sheet: file_picker("Sheet", "A CSV file of poses on beats. Leave empty for none")
    registry: file_picker("Pose registry", "The poses that Pose has stored. Leave empty for none")
    beat_map: file_picker("Tempo file", "Where the song's beats are. Leave empty for a steady tempo")
    bpm: FloatProperty(name="Tempo", description="Beats a minute", default=120, min=1, max=1000)
    overshoot: _number(
        "overshoot", "Overshoot", "How far a move passes its pose", default=0, subtype="PERCENTAGE"
    )
    overshoot_on: name_picker(
        "On bones", "Names with commas between; * matches any text. Leave empty for all", _keyed_bones
    )
    overshoot_at: StringProperty(
        name="At frames", description="Those of story poses, as in 13, 25. Leave empty for every stop"
    )
    settle: _number("settle", "Settle", "The frames that an overshoot lasts")
    leave_limbs: BoolProperty(
        name="Leave limbs alone", description="Add no steps, and no ways round the body"
    )
    lag: _number("lag", "Lag", "How many frames late the end of a chain is")
    follow_through: _number(
        "follow_through", "Follow-through", "How far the end of a chain swings on", subtype="PERCENTAGE"
    )
    drift: _number("drift", "Drift", "As a share of the move before the hold", subtype="PERCENTAGE")

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.action_name = ""
        return set(super().invoke(context, event))

    def _steps(self) -> list[str]:
        return [*STEPS] if self.step == "all" else [self.step]

    def draw(self, context: Context) -> None:
        steps, has_bones = self._steps(), bool(_keyed_bones(self, context))
        shown = ["object", "action", "action_name"]
        if "block" in steps and self.sheet:
            shown += ["sheet", "registry", "beat_map", *["bpm"] * (not self.beat_map)]
        elif "block" in steps:
            shown += ["sheet", "frames"]
        if "spline" in steps:
            details = ["settle", "overshoot_at", *["overshoot_on"] * has_bones] if self.overshoot else []
            shown += ["overshoot", *details, *["leave_limbs"] * has_bones]
        shown += ["lag", "follow_through"] * ("stagger" in steps) + ["drift"] * ("hold" in steps)
        self.layout.row().prop(self, "step", expand=True)
        self.draw_options(*shown)
        if self.step != "block":
            self.draw_floor()

    def arguments(self, context: Context) -> Json:
        item = context.scene.objects.get(self.armature or self.object)
        steps, self._not_shown = self._steps(), why_nothing_shows(item)
        given = self.action_arguments() | {"step": steps, "action_name": self.action_name}
        numbers = ["lag", "follow_through"] * ("stagger" in steps) + ["drift"] * ("hold" in steps)
        if "block" in steps and self.sheet:
            given |= given_paths(self, "sheet", "registry", "beat_map")
            numbers += [] if self.beat_map else ["bpm"]
        elif "block" in steps:
            given["frames"] = _frames("--frames", self.frames)
        if "spline" in steps:
            given["leave_limbs"] = self.leave_limbs
        if "spline" in steps and self.overshoot:
            given["overshoot_on"] = listed(self.overshoot_on)
            given["overshoot_at"] = _frames("--overshoot-at", self.overshoot_at)
            numbers += ["overshoot", "settle"]
        return given | {name: as_typed(getattr(self, name)) for name in numbers}

    def adopt(self, context: Context, result: Json) -> None:
        item, action = (
            context.scene.objects.get(result["object"]),
            bpy.data.actions.get(result["data_action"] or ""),
        )
        if item and action:
            assign_action(item.data, action)

    def summary(self, context: Context, result: Json) -> str:
        if self._not_shown:
            self.say("WARNING", self._not_shown)
        faults = len(result["faults"])
        left = f"{faults} kind{'s' * (faults > 1)} of fault" if faults else "no fault"
        poses = len(result["story_poses"])
        return f'Made "{result["action"]}", with {poses} story poses and {left} at {result["stage"]}'


def _frames(flag: str, text: str) -> list[float]:
    try:
        return [float(word) for word in listed(text.replace(" ", ","))]
    except ValueError:
        raise Refusal(f'{flag} is "{text}". Write frames with commas between, as in 1, 13, 25') from None


CLASSES = (Refine,)
