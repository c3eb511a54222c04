"""`refine` as an operator on the open scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Operator, UILayout

from ..errors import Refusal
from ..formats.documents import Json
from ..jobs.operators import LongWork
from ..rig.actions import keyed_bones, replace_animation
from ..rig.subject import animated_names, offer_active
from ..rig.suspend import own_action, why_nothing_shows
from ..ui import InDialog, OnArmature, action_picker, as_typed, file_picker, given_paths, listed, name_picker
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


class Refine(InDialog, LongWork, OnArmature, Operator):
    """Take an Action through an animation pass, as a new Action"""

    bl_idname = "player.refine"
    bl_label = "Refine"
    bl_options = {"UNDO"}

    work = staticmethod(refine)

    object: name_picker("Object", "A rig, a camera or any other object", lambda *_: animated_names())
    action: action_picker("Action", "Leave empty for the object's own")
    step: EnumProperty(
        name="Pass",
        items=[*((it, it.title(), _HINTS[it]) for it in STEPS), ("all", "All four", "One after the other")],
    )
    action_name: StringProperty(name="New Action", description="Leave empty for the old name and the pass")
    use_floor: BoolProperty(name="Set the floor", description="Otherwise it is where the rig stands")
    floor: FloatProperty(name="Floor", description="Its height", unit="LENGTH")
    frames: StringProperty(name="Story poses", description="Their frames, as in 1, 13, 25")
    sheet: file_picker("Sheet", "A CSV file of poses on beats")
    registry: file_picker("Pose registry", "If the sheet names poses that Pose has stored")
    beat_map: file_picker("Tempo file", "Where the song's beats are, if its tempo is not steady")
    bpm: FloatProperty(name="Tempo", description="Beats a minute", default=120, min=1, max=1000)
    overshoot: _number(
        "overshoot", "Overshoot", "How far a move passes its pose", default=0, subtype="PERCENTAGE"
    )
    overshoot_on: name_picker("On bones", "Names with commas between; * matches any text", _keyed_bones)
    overshoot_at: StringProperty(name="At frames", description="Those of story poses, as in 13, 25")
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
        offer_active(self)
        self.action_name = ""
        return set(super().invoke(context, event))

    def _steps(self) -> list[str]:
        return [*STEPS] if self.step == "all" else [self.step]

    def draw(self, context: Context) -> None:
        layout, steps = self.layout, self._steps()
        layout.row().prop(self, "step", expand=True)
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "object")
        layout.prop(self, "action", placeholder="Its own")
        layout.prop(self, "action_name", placeholder="The old name and the pass")
        if "block" in steps:
            self._draw_block(layout.column())
        if "spline" in steps:
            self._draw_spline(layout.column(), bool(_keyed_bones(self, context)))
        for name in ("lag", "follow_through") * ("stagger" in steps) + ("drift",) * ("hold" in steps):
            layout.prop(self, name)
        if self.step != "block":
            layout.prop(self, "use_floor")
            if self.use_floor:
                layout.prop(self, "floor")

    def _draw_block(self, layout: UILayout) -> None:
        layout.prop(self, "sheet", placeholder="None")
        if not self.sheet:
            layout.prop(self, "frames", placeholder="Found from the keys")
            return
        layout.prop(self, "registry", placeholder="None")
        layout.prop(self, "beat_map", placeholder="None")
        if not self.beat_map:
            layout.prop(self, "bpm")

    def _draw_spline(self, layout: UILayout, has_bones: bool) -> None:
        layout.prop(self, "overshoot")
        if self.overshoot:
            layout.prop(self, "settle")
            layout.prop(self, "overshoot_at", placeholder="Every stop")
            if has_bones:
                layout.prop(self, "overshoot_on", placeholder="All")
        if has_bones:
            layout.prop(self, "leave_limbs")

    def arguments(self, context: Context) -> Json:
        steps, item = self._steps(), context.scene.objects.get(self.armature or self.object)
        self._hidden = why_nothing_shows(item)
        given: Json = {name: getattr(self, name) for name in ("armature", "object", "action", "action_name")}
        given |= {"step": steps, "floor": self.floor if self.use_floor else None}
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
            replace_animation(item.data, action)

    def summary(self, context: Context, result: Json) -> str:
        if self._hidden:
            self.say("WARNING", self._hidden)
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
