"""Playing an Action away from the user's scene."""

import contextlib
from collections.abc import Callable, Iterator

import bpy
from bpy.types import Object

from ...scene.scratch import ScratchScene, scratch_scene
from ..actions import curves_of, replace_animation
from ..choice import require_editable
from ..figure import humanoid_if_any
from ..subject import Subject
from ..suspend import own_action, restore
from .survey import Setting


@contextlib.contextmanager
def playing(
    subject: Subject, floor: float | None, player: str, note: Callable[[str], None]
) -> Iterator[tuple[ScratchScene, Setting]]:
    """A scratch scene in which the subject's Action alone moves it."""
    item, action = subject.item, subject.actions.get(subject.item)
    if action != own_action(item):
        require_editable(item)
    restore(item)  # The receiver may have set its Action aside.
    setting = Setting(humanoid_if_any(item, player, note) if item.pose else None, bpy.context.scene, floor)
    with _keeping_data(item), scratch_scene(item) as scratch:
        if action and not item.library:
            replace_animation(item, action)
        yield scratch, setting


@contextlib.contextmanager
def _keeping_data(item: Object) -> Iterator[None]:
    """Playing would replace a lens or a light's power that has been changed and not keyed yet."""
    data, kept = item.data, []
    action = data and own_action(data)
    for path in {curve.data_path for curve in curves_of(action, data)} if action else ():
        holder, _, name = path.rpartition(".")
        with contextlib.suppress(ValueError, AttributeError):  # It is a custom property, or has gone.
            owner = data.path_resolve(holder) if holder else data
            value = getattr(owner, name)
            kept.append((owner, name, value[:] if hasattr(value, "__len__") else value))
    try:
        yield
    finally:
        for owner, name, value in kept:
            if getattr(owner, name) != value:
                setattr(owner, name, value)
