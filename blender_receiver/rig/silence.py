"""Setting an armature's Action, NLA and pose aside while the stream drives it.

What was set aside is noted on the object itself. Undo then keeps the note and the animation in step,
and the Action keeps a user, so that not even an auto-save loses it.
"""

import bpy
from bpy.types import Action, Object

from ..scene import stance

_NOTE = "_player_silenced"


def silence(armature: Object) -> bool:
    """Returns whether the armature had its own pose until now, as it has after a save."""
    was_own = _NOTE not in armature
    if was_own:
        # What is not keyed, such as an IK/FK switch, decides how the Action looks as much as its keys do.
        armature[_NOTE] = {"use_nla": False, "stance": stance.read(armature)}
    _set_animation_aside(armature)
    return was_own


def _set_animation_aside(armature: Object) -> None:
    """Cheap when there is nothing to do, since the user may assign an Action at any time."""
    animation = armature.animation_data
    if animation is None or not (animation.action or animation.use_nla):
        return
    animation.use_tweak_mode = False
    note = armature[_NOTE]
    note["use_nla"] = bool(note["use_nla"] or animation.use_nla)
    if animation.action:
        if note.get("action") not in (None, animation.action):
            note["action"].use_fake_user = True
        note["action"] = animation.action
        slot = getattr(animation, "action_slot", None)
        note["slot"] = slot.identifier if slot else ""
    animation.action = None
    animation.use_nla = False


def own_action(armature: Object) -> Action | None:
    """Even while it is set aside."""
    animation = armature.animation_data
    return (animation and animation.action) or armature.get(_NOTE, {}).get("action")


def restore(armature: Object) -> None:
    note = armature.get(_NOTE)
    if note is None or armature.library:
        return
    stance.write(armature, note["stance"])
    if note["use_nla"] or note.get("action"):
        animation = armature.animation_data_create()
        animation.use_nla = bool(note["use_nla"] or animation.use_nla)
    if action := note.get("action"):
        if animation.action:
            action.use_fake_user = True
        else:
            animation.action = action
            if hasattr(action, "slots"):
                animation.action_slot = action.slots.get(note["slot"])
    del armature[_NOTE]
    armature.update_tag(refresh={"TIME"})


def restore_all() -> None:
    # `bpy.data` has no objects while Blender starts up or shuts down.
    for item in getattr(bpy.data, "objects", ()):
        restore(item)
