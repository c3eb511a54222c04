"""Playing an Action away from the user's scene."""

import contextlib
from collections.abc import Callable, Iterator

import bpy

from ...scene.scratch import ScratchScene, scratch_scene
from ..actions import replace_animation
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
    with scratch_scene(item) as scratch:
        if action and not item.library:
            replace_animation(item, action)
        yield scratch, setting
