"""Putting an imported prop in an armature's hand while the stream holds a pose that has it.

What is changed is saved on the object itself, as in `rig.suspend`, so that undo keeps the two in step.
"""

import time
from typing import Any, NamedTuple

import bpy
from bpy.types import Object
from mathutils import Matrix

from ..errors import Refusal, printable
from ..stream.prop import HeldProp
from .prop_search import find_prop, matrix_of, outer_matrix
from .report import PanelState
from .session import LiveSession

# These names and the keys inside them are in auto-saved files, so they must keep their spelling.
_SAVED = "_player_prop"
_SHOWN = "_player_prop_shown"

_RECHECK_SECONDS = 1.0
_DRIVEN = PanelState.LIVE, PanelState.HOLDING, PanelState.NO_PACKETS


class _Attachment(NamedTuple):
    prop: HeldProp
    armature: int
    """Its `session_uid`, since undo reallocates objects."""
    checked: float
    line: str
    is_attached: bool


_attachments: dict[str, _Attachment] = {}


def lines(rig_name: str) -> tuple[str, ...]:
    """What the panel says of a rig's prop."""
    return (_attachments[rig_name].line,) if rig_name in _attachments else ()


def update(session: LiveSession) -> bool:
    """Call it after each of the session's ticks. Returns whether there is anything new to draw."""
    wanted = {
        name: (stream.prop, armature)
        for name, stream in session.streams.items()
        if stream.prop and (armature := _driven_armature(session, name))
    }
    # A render reads the objects from another thread.
    if not (wanted or _attachments) or bpy.app.is_job_running("RENDER"):
        return False
    now, has_changed = time.monotonic(), False
    for name in _attachments.keys() - wanted.keys():
        give_back(name)
        has_changed = True
    for name, (prop, armature) in wanted.items():
        earlier = _attachments.get(name)
        if earlier and earlier[:2] == (prop, armature.session_uid):
            if now - earlier.checked < _RECHECK_SECONDS:
                continue
            if earlier.is_attached and any(_holder(it) == name for it in bpy.context.scene.objects):
                _attachments[name] = earlier._replace(checked=now)
                continue
        give_back(name)
        try:
            _attach(name, prop, armature)
            line, is_attached = f"Holding {printable(prop.file)}", True
        except Refusal as problem:
            line, is_attached = str(problem), False
        _attachments[name] = _Attachment(prop, armature.session_uid, now, line, is_attached)
        has_changed |= is_attached or not earlier or earlier.line != line
    return has_changed


def give_back(rig_name: str | None = None) -> None:
    """Put one rig's prop, or all, where it was. The next update attaches those that are still held."""
    for name in [*_attachments] if rig_name is None else [rig_name]:
        _attachments.pop(name, None)
    # `bpy.data` has no objects while Blender starts up or shuts down.
    for item in (it for it in getattr(bpy.data, "objects", ()) if not it.library):
        if _SAVED in item and rig_name in (None, _holder(item)):
            saved = item[_SAVED]
            item.parent = saved.get("parent")
            item.parent_type, item.parent_bone = saved["type"] if item.parent else "OBJECT", saved["bone"]
            item.matrix_parent_inverse = Matrix([row.to_list() for row in saved["inverse"]])
            del item[_SAVED]
        if _SHOWN in item and rig_name in (None, item[_SHOWN]["rig"]):
            for way in item[_SHOWN]["ways"].split():
                _set_hidden(item, way, True)
            del item[_SHOWN]


def _holder(item: Object) -> Any:
    return item[_SAVED]["rig"] if _SAVED in item else None


def _driven_armature(session: LiveSession, name: str) -> Object | None:
    link, report = bpy.context.scene.player_links.get(name), session.rig_reports.get(name)
    return link.armature if link and report and report.state in _DRIVEN else None


def _attach(rig_name: str, prop: HeldProp, armature: Object) -> None:
    if (bone := armature.data.bones.get(prop.bone)) is None:
        raise Refusal(f'{prop.file} belongs on the bone "{prop.bone}", which "{armature.name}" does not have')
    tops, grip = find_prop(prop, _not_props())
    if any(it.mode == "EDIT" for it in (armature, *tops)):
        raise Refusal(f"{prop.file} will be attached once you leave Edit Mode")
    # A child hangs from its bone's tail, unless the bone has Relative Parenting.
    head = bone.matrix_local if bone.use_relative_parent else Matrix.Translation((0, -bone.length, 0))
    own_size = Matrix.Diagonal((*armature.matrix_world.to_scale(), 1)).inverted_safe()
    to_hand = head @ matrix_of(prop.on_bone) @ own_size @ grip.inverted()
    for item, outer in [(it, outer_matrix(it)) for it in tops]:
        item[_SAVED] = {
            "rig": rig_name,
            "type": item.parent_type,
            "bone": item.parent_bone,
            "inverse": [list(row) for row in item.matrix_parent_inverse],
            **({"parent": item.parent} if item.parent else {}),
        }
        item.parent, item.parent_type, item.parent_bone = armature, "BONE", bone.name
        item.matrix_parent_inverse = to_hand @ outer
    _show(rig_name, [it for top in tops for it in (top, *top.children_recursive) if it.type != "EMPTY"])


def _not_props() -> set[Object]:
    """The rigs, what they hang from or deform, and the props that are in other hands."""
    rigs = {link.armature for link in bpy.context.scene.player_links if link.armature}
    taken = set()
    for item in bpy.context.scene.objects:
        if _SAVED in item:
            taken |= {item, *item.children_recursive}
        elif item in rigs or any(it.type == "ARMATURE" and it.object in rigs for it in item.modifiers):
            while item:
                taken.add(item)
                item = item.parent
    return taken


def _show(rig_name: str, parts: list[Object]) -> None:
    """A prop that is hidden as a whole shows while it is held."""
    ways = [
        way for way in ("eye", "hide_viewport", "hide_render") if all(_is_hidden(it, way) for it in parts)
    ]
    for item in parts if ways else ():
        item[_SHOWN] = {"rig": rig_name, "ways": " ".join(ways)}
        for way in ways:
            _set_hidden(item, way, False)


def _is_hidden(item: Object, way: str) -> bool:
    return bool(item.hide_get() if way == "eye" else getattr(item, way))


def _set_hidden(item: Object, way: str, is_hidden: bool) -> None:
    if way in ("hide_viewport", "hide_render"):
        setattr(item, way, is_hidden)
    elif item.name in bpy.context.view_layer.objects:
        item.hide_set(is_hidden)
