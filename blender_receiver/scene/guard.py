"""The one guard under which the animator's tools work, so that each leaves the scene as it found it."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import ID, Object, Scene, ViewLayer

from ..errors import Refusal
from ..formats.channel import TRANSFORM_WIDTHS
from . import stance
from .scratch import everything, leave_edit_modes

# In the order in which they can be set.
_ANIMATION = (
    "action",
    "action_slot",
    "use_nla",
    "action_influence",
    "action_blend_type",
    "action_extrapolation",
)


class _ObjectState:
    """An object's place, pose and choice of animation, with any changes that are not keyed yet."""

    def __init__(self, item: Object) -> None:
        self._item, self._hidden = item, item.hide_viewport
        self._own = {path: getattr(item, path)[:] for path in TRANSFORM_WIDTHS}
        self._stance = stance.read(item) if item.pose else None
        animation = item.animation_data
        names = [name for name in (*_ANIMATION, "use_tweak_mode") if hasattr(animation, name)]
        self._animation: dict[str, Any] = {name: getattr(animation, name) for name in names}
        self._fake_user = bool(animation and animation.action and animation.action.use_fake_user)

    def adopt_pose(self, other: "_ObjectState") -> None:
        if self._item.pose.bones.keys() == other._item.pose.bones.keys():
            self._own, self._stance = other._own, other._stance

    def restore_animation(self) -> None:
        item, wanted = self._item, self._animation
        if item.animation_data and not wanted:
            item.animation_data_clear()
        elif any(getattr(item.animation_data, name) != value for name, value in wanted.items()):
            for name, value in wanted.items():
                # Tweak mode brings its own Action, and going back into it gives that back.
                if not (wanted["use_tweak_mode"] and name in _ANIMATION[:2]):
                    if getattr(item.animation_data, name) != value:
                        setattr(item.animation_data, name, value)
                elif name == "action":
                    item.animation_data.action = None
            if wanted["action"]:
                wanted["action"].use_fake_user = self._fake_user

    def restore_pose(self) -> None:
        item = self._item
        if item.hide_viewport != self._hidden:
            item.hide_viewport = self._hidden
        for path, value in self._own.items():
            if getattr(item, path)[:] != value:
                setattr(item, path, value)
        if self._stance:
            stance.write(item, self._stance)


class Workshop:
    """A scratch scene, which is the current one while the guard lasts."""

    def __init__(self, home: Scene, scene: Scene, before: set[int]) -> None:
        self.home, self.scene = home, scene
        self._before = before

    def made(self) -> list[ID]:
        return [item for item in everything() if item.session_uid not in self._before]

    def keep(self, *items: ID) -> None:
        """These outlast the guard. Call it last, when nothing more can fail."""
        self._before.update(item.session_uid for item in items)


def show_scene(scene: Scene, layer: ViewLayer | None = None) -> None:
    if bpy.context.window is None:
        raise Refusal("this needs a window's context. Run it from the sidebar, or with `player blender`")
    _refresh_context()
    bpy.context.window.scene = scene
    if layer:
        bpy.context.window.view_layer = layer
    _refresh_context()
    bpy.context.evaluated_depsgraph_get()  # Until then, Blender 4.2 evaluates the scene only on copies.


def _refresh_context() -> None:
    """In Blender 4.2 the context points at the scene where this was last read, and crashes if it is gone."""
    _ = bpy.context.layer_collection


@contextlib.contextmanager
def workshop(*guests: Object, copy: bool = False) -> Iterator[Workshop]:
    """Work in an empty scene with `guests` in it, or in a `copy` of the current scene.

    The user's frame, range, selection, mode and render settings are then never touched. Afterwards all
    new data goes, and the objects that were shared get their poses and their Actions back.
    """
    home, layer = bpy.context.scene, bpy.context.view_layer
    states = [_ObjectState(item) for item in {*home.objects, *guests}]
    before = {item.session_uid for item in everything()}
    scene = home.copy() if copy else _like(home)
    shop = Workshop(home, scene, before)
    resting = {it.data for it in guests if it.type == "ARMATURE" and it.data.pose_position == "REST"}
    try:
        for skeleton in resting:
            skeleton.pose_position = "POSE"
        for guest in guests:
            if guest.name not in scene.objects:
                scene.collection.objects.link(guest)
            if guest.hide_viewport:  # Blender would not evaluate it.
                guest.hide_viewport = False
        show_scene(scene)
        yield shop
    finally:
        for skeleton in resting:
            skeleton.pose_position = "REST"
        _leave(home, layer, shop.made(), states)


def go_home(home: Scene, layer: ViewLayer, scratch: list[ID], keepsakes: dict[Object, Object]) -> None:
    """Leave a scratch scene that has outlasted its guard, and remove its data.

    A driver can draw an armature into that scene, which loses its unkeyed pose. `keepsakes` has a copy of it.
    """
    states = {item: _ObjectState(item) for item in home.objects if item not in scratch}
    for item in states.keys() & keepsakes.keys():
        states[item].adopt_pose(_ObjectState(keepsakes[item]))
    _leave(home, layer, scratch, [*states.values()])


def _leave(home: Scene, layer: ViewLayer, scratch: list[ID], states: list[_ObjectState]) -> None:
    if bpy.context.view_layer.objects.active in scratch:
        leave_edit_modes()
    if bpy.context.scene != home:
        show_scene(home, layer)
    for state in states:
        state.restore_animation()
    bpy.data.batch_remove(scratch)
    layer.update()  # This plays the Actions again, over any pose that was not keyed.
    for state in states:
        state.restore_pose()
    layer.update()


def _like(home: Scene) -> Scene:
    scene = bpy.data.scenes.new("Player scratch")
    scene.render.fps, scene.render.fps_base = home.render.fps, home.render.fps_base
    scene.frame_current = home.frame_current
    return scene
