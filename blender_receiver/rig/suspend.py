"""Setting aside an armature's Action, NLA, pose and face, or a scene's animation, while they are driven.

What was set aside is saved on the data-block itself. Undo then keeps that and the animation in step,
and the Action keeps a user, so that not even an auto-save loses it.
"""

import contextlib
import hashlib
import json
from typing import Any

import bpy
from bpy.types import ID, Action, FCurve, Key, Object

from ..formats.channel import TRANSFORM_WIDTHS
from ..scene import saved_pose
from ..scene.data_blocks import animatable
from .scene_properties import Place

# These names and the keys inside them are in auto-saved files, so they must keep their spelling.
_SAVED = "_player_silenced"
_SAVED_PROPERTIES = "_player_silenced_properties"
_FACE = "face "


def suspend_animation(armature: Object) -> bool:
    """Returns whether the armature had its own pose until now, as it has after a save."""
    was_own = _SAVED not in armature
    if was_own:
        # What is not keyed, such as an IK/FK switch, decides how the Action looks as much as its keys do.
        armature[_SAVED] = {"use_nla": False, "stance": saved_pose.read(armature)}
    _set_animation_aside(armature)
    return was_own


def suspend_shape_keys(armature: Object, owner: Key, names: list[str]) -> None:
    """Call it after `suspend_animation`. Restoring the armature restores these too."""
    if _SAVED not in owner:
        values = [{"name": it.name, "value": it.value} for it in owner.key_blocks if it.name in names]
        owner[_SAVED] = {"use_nla": False, "values": values}
        saved = armature[_SAVED]
        saved[f"{_FACE}{len(saved)}"] = owner
    _set_animation_aside(owner)


def why_nothing_shows(armature: Object | None) -> str:
    """What to add to the message of a tool that gives the armature an Action. Call it before the work."""
    if not (_SAVED in armature if armature else any(_SAVED_PROPERTIES in it for it in animatable())):
        return ""
    return (
        "The receiver is driving this rig, so the new Action will show after you press Stop in the Live panel"
    )


def suspend_properties(places: list[Place]) -> None:
    """Set aside whatever else moves these properties of the scene."""
    by_owner: dict[ID, list[Place]] = {}
    for place in places:
        by_owner.setdefault(place.animated, []).append(place)
    for owner, own in by_owner.items():
        if _SAVED_PROPERTIES not in owner:
            owner[_SAVED_PROPERTIES] = {"use_nla": False, "values": {}, "muted": "[]"}
        values = owner[_SAVED_PROPERTIES]["values"]
        for place in own:
            # A path may be longer than the name of a property can be.
            if (key := hashlib.md5(place.path.encode(), usedforsecurity=False).hexdigest()) not in values:
                where = {"holder": place.holder_path, "name": place.name, "is_custom": place.is_custom}
                values[key] = {**where, "value": place.get()}
                _note_muted(owner, mute_what_overrides(place))
        # A cut has no curve, so the scene's own Action can go on.
        if any(place.name != "camera" or place.is_custom for place in own):
            _set_animation_aside(owner, _SAVED_PROPERTIES)


def mute_what_overrides(place: Place) -> list[Any]:
    """Channels hold what drivers and constraints made of a property, so those must not act a second time."""
    owner = place.animated
    drivers = [it for it in _drivers_of(place) if not it.mute]
    moves_object = isinstance(owner, Object) and place.path in TRANSFORM_WIDTHS
    constraints = [it for it in owner.constraints if not it.mute] if moves_object else []
    for each in (*drivers, *constraints):
        each.mute = True
    return [*drivers, *constraints]


def _mutable(owner: ID) -> dict[str, Any]:
    """Its drivers and constraints, by name."""
    drivers = owner.animation_data.drivers if owner.animation_data else ()
    named = {f"driver {it.data_path} {it.array_index}": it for it in drivers}
    return named | {f"constraint {it.name}": it for it in getattr(owner, "constraints", ())}


def _note_muted(owner: ID, muted: list[Any]) -> None:
    if muted:
        saved, mutable = owner[_SAVED_PROPERTIES], _mutable(owner)
        names = [name for name, it in mutable.items() if it in muted]
        saved["muted"], saved["order"] = (
            json.dumps(json.loads(saved["muted"]) + names),
            json.dumps([*mutable]),
        )


def _unmute(owner: ID) -> None:
    """One that has been renamed since, or whose shape key or node has, is known by its place."""
    saved, mutable = owner[_SAVED_PROPERTIES], _mutable(owner)
    muted, order = json.loads(saved["muted"]), json.loads(saved.get("order", "[]"))
    earlier_names = dict(zip(mutable, order, strict=True)) if len(order) == len(mutable) else {}
    for name, each in mutable.items():
        if (name if name in order else earlier_names.get(name)) in muted:
            each.mute = False


def _drivers_of(place: Place) -> list[FCurve]:
    animation = place.animated.animation_data
    return [it for it in animation.drivers if it.data_path == place.path] if animation else []


def restore_properties() -> None:
    for owner in animatable():
        if _SAVED_PROPERTIES in owner and not owner.library:
            for entry in owner[_SAVED_PROPERTIES]["values"].values():
                # The user may have removed it since, or changed the kind of light that had it.
                with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
                    _restore_property(owner, entry)
            _unmute(owner)
            _give_animation_back(owner, _SAVED_PROPERTIES)
            owner.update_tag()


def _restore_property(owner: ID, entry: Any) -> None:
    holder = owner.path_resolve(entry["holder"]) if entry["holder"] else owner
    place, value = Place(holder, entry["name"], bool(entry["is_custom"])), entry.get("value")
    if not place.is_custom or place.name in holder:
        place.set(value.to_list() if hasattr(value, "to_list") else value)


def _set_animation_aside(owner: ID, record: str = _SAVED) -> None:
    """Runs at every pose, since the user may assign an Action at any time. It is cheap if they did not."""
    animation = owner.animation_data
    if animation is None or not (animation.action or animation.use_nla):
        return
    animation.use_tweak_mode = False
    saved = owner[record]
    saved["use_nla"] = bool(saved["use_nla"] or animation.use_nla)
    if animation.action:
        if saved.get("action") not in (None, animation.action):
            saved["action"].use_fake_user = True
        saved["action"] = animation.action
        slot = getattr(animation, "action_slot", None)
        saved["slot"] = slot.identifier if slot else ""
    animation.action = None
    animation.use_nla = False


def own_action(armature: Object) -> Action | None:
    """The armature's Action, even while it is set aside."""
    animation = armature.animation_data
    set_aside = (armature.get(record, {}).get("action") for record in (_SAVED, _SAVED_PROPERTIES))
    return (animation and animation.action) or next(filter(None, set_aside), None)


def restore(armature: Object) -> None:
    saved = armature.get(_SAVED)
    if saved is None or armature.library:
        return
    saved_pose.write(armature, saved["stance"])
    for owner in [owner for name, owner in saved.items() if name.startswith(_FACE)]:
        if owner and _SAVED in owner:
            for entry in owner[_SAVED]["values"]:
                if block := owner.key_blocks.get(entry["name"]):
                    block.value = entry["value"]
            _give_animation_back(owner)
    _give_animation_back(armature)
    armature.update_tag(refresh={"TIME"})


def _give_animation_back(owner: ID, record: str = _SAVED) -> None:
    saved = owner[record]
    if saved["use_nla"] or saved.get("action"):
        animation = owner.animation_data_create()
        animation.use_nla = bool(saved["use_nla"] or animation.use_nla)
    if action := saved.get("action"):
        if animation.action:
            action.use_fake_user = True
        else:
            animation.action = action
            if hasattr(action, "slots"):
                animation.action_slot = action.slots.get(saved["slot"])
    del owner[record]


def restore_all() -> None:
    # `bpy.data` has no objects while Blender starts up or shuts down.
    for item in getattr(bpy.data, "objects", ()):
        restore(item)
    restore_properties()
