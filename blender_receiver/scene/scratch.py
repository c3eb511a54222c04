"""The temporary scene in which the animator's tools work, so that the user's scene stays as it was."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy
from bpy.types import ID, Object, Scene, ViewLayer

from ..errors import Refusal
from . import context
from .data_blocks import all_data_blocks, leave_edit_modes
from .timeline import same_frame
from .unkeyed import Unkeyed

# Properties of animation data, in an order that Blender accepts: a slot needs its Action first.
_ANIMATION = (
    "action",
    "action_slot",
    "use_nla",
    "action_influence",
    "action_blend_type",
    "action_extrapolation",
)


class _ChoiceOfAnimation:
    """Which Action an object plays, and how."""

    def __init__(self, item: Object) -> None:
        self._item = item
        animation = item.animation_data
        names = [name for name in (*_ANIMATION, "use_tweak_mode") if hasattr(animation, name)]
        self._animation: dict[str, Any] = {name: getattr(animation, name) for name in names}
        self._fake_user = bool(animation and animation.action and animation.action.use_fake_user)

    def restore(self) -> None:
        item, wanted = self._item, self._animation
        if item.animation_data and not wanted:
            item.animation_data_clear()
        elif any(getattr(item.animation_data, name) != value for name, value in wanted.items()):
            for name, value in wanted.items():
                # Entering NLA tweak mode sets the Action and its slot, so those are left to it.
                if not (wanted["use_tweak_mode"] and name in _ANIMATION[:2]):
                    if getattr(item.animation_data, name) != value:
                        setattr(item.animation_data, name, value)
                elif name == "action":
                    item.animation_data.action = None
            if wanted["action"]:
                wanted["action"].use_fake_user = self._fake_user


class ScratchScene:
    """The temporary scene, which is the current one inside `scratch_scene`."""

    def __init__(self, user_scene: Scene, scene: Scene, before: set[int]) -> None:
        self.user_scene, self.scene = user_scene, scene
        self._before = before

    def made(self) -> list[ID]:
        return [item for item in all_data_blocks() if item.session_uid not in self._before]

    def keep(self, *items: ID) -> None:
        """Do not remove these at the end. Call it last, when nothing more can fail."""
        self._before.update(item.session_uid for item in items)


def show_scene(scene: Scene, layer: ViewLayer | None = None) -> None:
    if bpy.context.window is None:
        raise Refusal("this needs a window's context. Run it from the sidebar, or with `player blender`")
    context.refresh()
    bpy.context.window.scene = scene
    if layer:
        bpy.context.window.view_layer = layer
    context.refresh()
    bpy.context.evaluated_depsgraph_get()  # Until then, Blender 4.2 evaluates the scene only on copies.


@contextlib.contextmanager
def scratch_scene(*objects: Object, copy: bool = False) -> Iterator[ScratchScene]:
    """Work in an empty scene with `objects` in it, or in a `copy` of the current scene.

    The user's frame, range, selection, mode and render settings are then never touched. Afterwards all
    new data goes, and the objects that were shared get their Actions back, and all unkeyed changes return.
    """
    user_scene, layer = bpy.context.scene, bpy.context.view_layer
    shared = {*user_scene.objects, *objects}
    choices, unkeyed = [*map(_ChoiceOfAnimation, shared)], Unkeyed(shared)
    before = {item.session_uid for item in all_data_blocks()}
    scene = user_scene.copy() if copy else _empty_scene_like(user_scene)
    scratch = ScratchScene(user_scene, scene, before)
    resting = {it.data for it in objects if it.type == "ARMATURE" and it.data.pose_position == "REST"}
    try:
        for data in resting:
            data.pose_position = "POSE"
        for item in objects:
            if item.name not in scene.objects:
                scene.collection.objects.link(item)
            if item.hide_viewport:  # Blender would not evaluate it.
                item.hide_viewport = False
        show_scene(scene)
        yield scratch
    finally:
        for data in resting:
            data.pose_position = "REST"
        _leave(user_scene, layer, scratch.made(), choices, unkeyed)


@contextlib.contextmanager
def own_scene(*shown: Object) -> Iterator[None]:
    """Step through the user's own scene, since a copy would lack their bake of the rigid bodies.

    As after `scratch_scene`, new data goes, and the frame and any unkeyed poses come back.
    """
    layer = bpy.context.view_layer
    with scratch_scene(*shown) as scratch:
        show_scene(scratch.user_scene, layer)
        # Objects are evaluated there even if their own collections are switched off.
        holder = bpy.data.collections.new("Player scratch")
        for item in shown:
            holder.objects.link(item)
        scratch.user_scene.collection.children.link(holder)
        with same_frame():
            yield


def leave_scratch_scene(
    user_scene: Scene, layer: ViewLayer, temporary: list[ID], backups: dict[Object, Object]
) -> None:
    """Leave a scratch scene that was kept, and remove its data.

    A driver can make that scene evaluate the user's armature, which resets its unkeyed pose. `backups` maps
    each such armature to a copy that still has the pose.
    """
    unkeyed = Unkeyed(user_scene.objects, temporary)
    for armature, copy in backups.items():
        unkeyed.adopt_pose(armature, copy)
    _leave(user_scene, layer, temporary, [], unkeyed)


def _leave(
    user_scene: Scene,
    layer: ViewLayer,
    temporary: list[ID],
    choices: list[_ChoiceOfAnimation],
    unkeyed: Unkeyed,
) -> None:
    if bpy.context.view_layer.objects.active in temporary:
        leave_edit_modes()
    if bpy.context.scene != user_scene:
        show_scene(user_scene, layer)
    for choice in choices:
        choice.restore()
    bpy.data.batch_remove(temporary)
    unkeyed.restore()


def _empty_scene_like(user_scene: Scene) -> Scene:
    scene = bpy.data.scenes.new("Player scratch")
    scene.render.fps, scene.render.fps_base = user_scene.render.fps, user_scene.render.fps_base
    scene.frame_current = user_scene.frame_current
    return scene
