"""The session's place in Blender's event loop: one timer and a few handlers. There is no thread."""

import traceback

import bpy
from bpy.types import Action

from ..errors import printable
from ..rig import suspend
from ..ui import redraw
from . import props
from .report import PanelReport, PanelState
from .session import LiveSession

_BUSY_SECONDS = 0.002
_IDLE_SECONDS = 0.05

session: LiveSession | None = None


def start(address: str) -> LiveSession:
    global session
    stop()
    session = LiveSession(address)
    bpy.app.timers.register(tick, persistent=True)
    return session


def stop() -> list[Action]:
    """Stop listening. Recordings in progress become Actions, which are returned."""
    global session
    ending, session = session, None
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    if ending is None:
        return []
    props.give_back()
    ending.close()
    return ending.finish_recording()


def tick() -> float | None:
    """The timer. Blender drops a timer that raises, so nothing may escape."""
    if session is None:
        return None
    try:
        if session.tick() | props.update(session):
            redraw()
    except Exception as error:
        report = PanelReport(PanelState.FAULT, (printable(f"{type(error).__name__}: {error}"),))
        if report != session.report:
            traceback.print_exc()
            session.report = report
            redraw()
    return _IDLE_SECONDS if all(stream.silent for stream in session.streams.values()) else _BUSY_SECONDS


def release(*_: object) -> None:
    """Give armatures their animation back, and props their places.

    A saved file needs them, and undo or loading replaces the objects.
    """
    props.give_back()
    if session:
        session.release()
    else:
        suspend.restore_all()
