"""The options by which the Refine and Audit dialogs choose an Action and its floor."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty
from bpy.types import Context, Event

from ...formats.documents import Json
from ...ui import InDialog, OnArmature, action_picker, name_picker
from ..choice import scene_armatures
from ..subject import own_actions


def _animated_names(_operator: Any, context: Context) -> list[str]:
    return [it.name for it in context.scene.objects if it.type == "ARMATURE" or own_actions(it)]


class OnAction(InDialog, OnArmature):
    # mypy takes no call as an annotation, which is how Blender declares a property.
    object: name_picker("Object", "A rig, a camera or any other object", _animated_names)  # type: ignore[valid-type]
    action: action_picker("Action", "Leave empty for the object's own")  # type: ignore[valid-type]
    use_floor: BoolProperty(name="Set the floor", description="Otherwise it is where the rig stands")  # type: ignore[valid-type]
    floor: FloatProperty(name="Floor", description="Its height", unit="LENGTH")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Any:
        """Open on the active object, or else on the first that has an Action, with its own Action."""
        active = context.view_layer.objects.active
        candidates = (active, active and active.parent, *scene_armatures(), *context.scene.objects)
        self.object = next((it.name for it in candidates if it and own_actions(it)), "")
        self.armature = self.action = ""
        return super().invoke(context, event)

    def draw_floor(self) -> None:
        self.draw_options("use_floor", *["floor"] * self.use_floor)

    def action_arguments(self) -> Json:
        given = {name: getattr(self, name) for name in ("armature", "object", "action")}
        return given | {"floor": self.floor if self.use_floor else None}
