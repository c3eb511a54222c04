"""Which object and Action a command judges or mends."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import bpy
from bpy.types import ID, Action, FCurve, Object

from ..errors import Refusal, require
from .actions import curves_of, keyed_bones
from .choice import find_armature, scene_armatures
from .object_keys import is_shake
from .suspend import own_action


class Keyed(NamedTuple):
    owner: ID
    curve: FCurve

    def plays(self) -> bool:
        return not (self.curve.mute or (self.curve.group and self.curve.group.mute))

    def is_own_movement(self) -> bool:
        return self.plays() and not is_shake(self.curve)


@dataclass(frozen=True, eq=False)
class Subject:
    item: Object
    actions: dict[ID, Action]
    """The object's Action, and then that of its data, which has a camera's lens. Either may be missing."""

    @property
    def action(self) -> Action:
        return next(iter(self.actions.values()))

    def keyed(self) -> list[Keyed]:
        found = (
            Keyed(owner, it) for owner, action in self.actions.items() for it in curves_of(action, owner)
        )
        return [it for it in found if len(it.curve.keyframe_points)]

    def curves(self) -> list[FCurve]:
        """Those to judge: its own movement, or else its shake."""
        playing = [it for it in self.keyed() if it.plays()]
        return [it.curve for it in [it for it in playing if it.is_own_movement()] or playing]


def find_subject(
    armature: str | None,
    name: str | None,
    action_name: str | None,
    note: Callable[[str], None],
    may_be_empty: bool = False,
) -> Subject:
    choices = f"Choose with --action: {', '.join(bpy.data.actions.keys()) or 'the file has none'}"
    action = bpy.data.actions.get(action_name) if action_name else None
    if action_name and action is None:
        raise Refusal(f'there is no Action "{action_name}". {choices}')
    item = find_object(armature, name, action)
    owners = _owners(action) if action and item.pose and not keyed_bones(action, item) else []
    if action and len(owners) == 1 and owners[0] != item and not owners[0].pose:
        note(f'"{action.name}" keys no bones and belongs to "{owners[0].name}", so that is the object')
        item = owners[0]
    actions = own_actions(item)
    if action and action not in actions.values():
        actions = {owner: action for owner in _with_data(item) if _fits(action, owner)} or {item: action}
    if not actions and may_be_empty:
        return Subject(item, {})
    if not actions:
        raise Refusal(f'"{item.name}" has no Action. {choices}')
    subject = Subject(item, actions)
    if not (subject.keyed() or may_be_empty):
        raise Refusal(
            f'the Action "{subject.action.name}" has no keys for "{item.name}". Choose another with --action'
        )
    require(subject.curves() or may_be_empty, f'every curve of "{subject.action.name}" is muted')
    _check_bones(subject, note)
    return subject


def find_object(armature: str | None, name: str | None, action: Action | None = None) -> Object:
    """The object of that name; else the one that the Action is for; else the rig, or what alone is keyed."""
    scene = bpy.context.scene
    if armature:
        return find_armature(armature)
    if name:
        candidates, problem = [it for it in scene.objects if it.name == name], f'there is no object "{name}"'
    elif action:
        candidates, problem = _owners(action), f'"{action.name}" is not the Action of just one object'
        if not candidates and any(keyed_bones(action, rig) for rig in scene_armatures()):
            return find_armature(None)
    else:
        candidates, problem = [it for it in scene.objects if own_actions(it)], "several objects have Actions"
        if not candidates or any(it.type == "ARMATURE" for it in candidates):
            return find_armature(None)
    active = bpy.context.view_layer.objects.active
    if active not in candidates and len(candidates) != 1:
        listed = candidates or [it for it in scene.objects if own_actions(it)] or scene.objects
        raise Refusal(f"{problem}. Choose with --object: {', '.join(it.name for it in listed[:20])}")
    chosen = active if active in candidates else candidates[0]
    return find_armature(chosen.name) if chosen.type == "ARMATURE" else chosen


def _with_data(item: Object) -> tuple[ID, ...]:
    return (item, item.data) if item.type in ("CAMERA", "LIGHT") else (item,)


def own_actions(item: Object) -> dict[ID, Action]:
    return {owner: action for owner in _with_data(item) if (action := own_action(owner))}


def _fits(action: Action, owner: ID) -> bool:
    if hasattr(action, "slots"):
        return bool(curves_of(action, owner))
    return bool(action.id_root == owner.id_type)


def _owners(action: Action) -> list[Object]:
    """Those that play the Action; else those that have it in their NLA, or that it is named after."""
    objects = bpy.context.scene.objects
    if playing := [it for it in objects if action in own_actions(it).values()]:
        return playing
    slots = {slot.name_display for slot in getattr(action, "slots", ())}

    def has_had(item: Object) -> bool:
        tracks = item.animation_data.nla_tracks if item.animation_data else ()
        in_nla = any(strip.action == action for track in tracks for strip in track.strips)
        return in_nla or item.name in slots or action.name.startswith(f"{item.name}Action")

    return [it for it in objects if has_had(it)]


def _check_bones(subject: Subject, note: Callable[[str], None]) -> None:
    item, action = subject.item, subject.action
    keyed = keyed_bones(action, item) if item in subject.actions else set()
    missing = sorted(name for name in keyed if not item.pose or name not in item.pose.bones)
    problem = f'"{action.name}" keys bones that "{item.name}" lacks, such as {", ".join(missing[:3])}'
    if missing and len(missing) == len(keyed):
        raise Refusal(f"{problem}. Choose its own rig with --armature")
    if missing:
        note(f"warning: {problem}. Their movement is not judged")
