"""A motion as Actions: one for the armature, and one for each other thing that it moves."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field

import bpy
from bpy.types import ID, Action, Object

from ..scene.data_blocks import animatable
from ..scene.timeline import play_this_frame
from . import suspend
from .actions import assign_action
from .binding import Binding
from .other_curves import copy_other_curves
from .scene_properties import is_cut

_OUR_CUTS = "_player_cuts"
_BLENDING = "action_influence", "action_blend_type", "action_extrapolation"


@dataclass
class Performance:
    """It holds names but no Blender data, so it can be assigned after an undo."""

    binding: Binding
    body: str | None = None
    """The name of the armature's Action."""
    others: dict[str, str] = field(default_factory=dict)
    """The name of each other Action, by the `repr` of the data-block that it is for."""
    cuts: dict[int, str] = field(default_factory=dict)
    """The camera that is cut to, by frame."""

    @property
    def actions(self) -> list[Action]:
        names = filter(None, (self.body, *self.others.values()))
        return [bpy.data.actions[name] for name in names if name in bpy.data.actions]

    @property
    def action(self) -> Action:
        """The armature's, or else the first."""
        return self.actions[0]

    def _users(self, armature: Object | None) -> dict[ID, Action]:
        # A library override and the linked original have one `repr`.
        names = {it: self.others.get(repr(it)) for it in animatable() if self.others and not it.library}
        names |= {armature: self.body} if armature and self.body else {}
        return {it: bpy.data.actions[name] for it, name in names.items() if name and name in bpy.data.actions}

    def _carry_over(self, users: dict[ID, Action]) -> None:
        """A thing has one Action, so the new one also needs the keys for which the motion has no channel."""
        of_scene = {place.animated for place, _ in self.binding.scene.places()}
        for owner, action in users.items():
            if owner in of_scene and action.name != self.body:
                copy_other_curves(owner, action)

    def assign(self, armature: Object | None) -> None:
        """Let these Actions alone move their things. The earlier Actions and NLA tracks stay in the file."""
        suspend.restore_all()
        users = self._users(armature)
        self._carry_over(users)
        for owner, action in users.items():
            assign_action(owner, action)
        for place, channels in self.binding.scene.places():
            if not is_cut(channels[0]):
                suspend.mute_what_overrides(place)
        if self.cuts:
            self._replace_earlier_cuts()
        self._cut()
        play_this_frame()

    @contextlib.contextmanager
    def shown(self, armature: Object | None) -> Iterator[None]:
        """Assign for a while. Afterwards everything has its own animation, values and cuts again."""
        suspend.restore_all()
        users, markers = self._users(armature), bpy.context.scene.timeline_markers
        blending = {it: [getattr(it.animation_data, name, None) for name in _BLENDING] for it in users}
        earlier_cuts = {marker: marker.camera for marker in markers}
        self._carry_over(users)
        try:
            if armature:
                suspend.suspend_animation(armature)
                for keys in self.binding.shape_keys:
                    if keys.owner:
                        suspend.suspend_shape_keys(armature, keys.owner, keys.names)
            suspend.suspend_properties([place for place, _ in self.binding.scene.places()])
            for owner, action in users.items():
                assign_action(owner, action)
            self._cut()
            play_this_frame()
            yield
        finally:
            for marker in [*markers]:
                if marker in earlier_cuts:
                    marker.camera = earlier_cuts[marker]
                elif self.cuts:
                    markers.remove(marker)
            for owner, values in blending.items():
                if None in values:
                    owner.animation_data_clear()
                    continue
                owner.animation_data.action = None
                for name, value in zip(_BLENDING, values, strict=True):
                    setattr(owner.animation_data, name, value)
            suspend.restore_all()

    def _replace_earlier_cuts(self) -> None:
        """Remove those of the last bake or take, unless they were moved or renamed, and list ours."""
        scene, markers = bpy.context.scene, bpy.context.scene.timeline_markers
        earlier = json.loads(scene.get(_OUR_CUTS, "[]"))
        for marker in [it for it in markers if it.camera and [it.frame, it.name] in earlier]:
            markers.remove(marker)
        scene[_OUR_CUTS] = json.dumps([*self.cuts.items()])

    def _cut(self) -> None:
        """Markers that cut to a camera stay as plain markers, since their cuts were for another tempo."""
        scene = bpy.context.scene
        for marker in scene.timeline_markers if self.cuts else ():
            marker.camera = None
        for frame, name in self.cuts.items():
            scene.timeline_markers.new(name, frame=frame).camera = scene.objects.get(name)
