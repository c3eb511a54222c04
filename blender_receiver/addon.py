"""Registering everything with Blender, and taking it all away again."""

import bpy
from bpy.app import handlers
from bpy.props import StringProperty

from .animator import operators as animator
from .audit import operators as audit
from .baking import operators as baking
from .bridge import operators as bridge
from .bridge.playing import stop_playing
from .cameras import operators as cameras
from .dayz import operators as dayz
from .errors import Refusal
from .jobs import operators as jobs
from .live import operators as live
from .live import runtime
from .live.panel import LivePanel
from .physics import operators as physics
from .posing import operators as posing
from .preview import operators as preview
from .refine import operators as refine
from .retarget import operators as retarget
from .scene import context
from .settings import Preferences, RigLink, preferences, scene_settings
from .ui import REPORT

_TOOLS = (
    live,
    jobs,
    bridge,
    baking,
    retarget,
    posing,
    refine,
    cameras,
    physics,
    preview,
    dayz,
    animator,
    audit,
)
_CLASSES = Preferences, RigLink, LivePanel, *(cls for tool in _TOOLS for cls in tool.CLASSES)
_DATA_REPLACED = handlers.load_post, handlers.undo_post, handlers.redo_post
_HANDLERS = [
    *((event, runtime.release) for event in (handlers.save_pre, *_DATA_REPLACED)),
    *((event, context.refresh) for event in _DATA_REPLACED),
]
# Reloading scripts discards this module, so the address is kept in `driver_namespace` meanwhile.
_RESUME = "player_receiver_address"


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for name, setting in scene_settings().items():
        setattr(bpy.types.Scene, name, setting)
    setattr(bpy.types.WindowManager, REPORT, StringProperty())
    for event, handler in _HANDLERS:
        event.append(handlers.persistent(handler))
    address = bpy.app.driver_namespace.pop(_RESUME, None)
    if __package__ in bpy.context.preferences.addons and not bpy.app.background:
        address = address or (preferences().listen_on_start and preferences().address)
    if address:
        try:
            runtime.start(address)
        except Refusal as problem:
            print(f"Player Receiver: {problem}")


def unregister() -> None:
    if runtime.session:
        bpy.app.driver_namespace[_RESUME] = runtime.session.address
    try:
        jobs.end_job()
        stop_playing()
        runtime.stop()
    finally:
        for event, handler in _HANDLERS:
            if handler in event:
                event.remove(handler)
        for name in scene_settings():
            delattr(bpy.types.Scene, name)
        delattr(bpy.types.WindowManager, REPORT)
        for cls in reversed(_CLASSES):
            bpy.utils.unregister_class(cls)
